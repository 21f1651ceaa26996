"""The result of `train`."""

import copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.input_validation import match_exact_option
from ...formula import NaAction
from .._common.arguments import reject_unknown_arguments, validate_argument_names
from .._common.formatting import Printable
from . import _plan, _plotting, _printing
from ._control import TrainControl
from ._data import Encoder
from ._interface import OUTCOME, Prediction, Settings
from ._methods import get_method
from ._preprocessing import PreProcess
from ._resampling import Search
from ._tuning import Tuning
from ._values import replace_codes

if TYPE_CHECKING:
    from .._common.frozen_estimators import FrozenClassifier, FrozenRegressor

_PREDICTION_OPTIONS = ["rankdeficient", "r_coupling", "r_bias_correction"]


class Train(Printable):
    """A tuned model, with the fields of R's train object. The constructor is internal.

    Parameters
    ----------
    method : str
        The name of the method.
    finalModel : object
        The model of the R interface that was fitted to all rows, with the selected parameters.
    preProcess : PreProcess or None
        The transformation of the predictors of `finalModel`.
    control : TrainControl
        The settings, with the rows and seeds of the resamples.
    maximize : bool
        Whether larger values of `metric` are better.
    trainingData : DataFrame or None
        The variables, with the outcome as ".outcome".
    times : dict
        The seconds that "everything" and the "final" fit took.
    tuning : Tuning
        The resampled measures.
    encoder : Encoder
        The encoder of new rows.
    settings : Settings
        The classes, and the options of predictions.

    Attributes
    ----------
    results : DataFrame
        A row per candidate, with the mean and the standard deviation of each measure.
    bestTune : DataFrame
        The selected parameters, with the label of their row in `results`.
    metric : str
        The measure that selected them.
    perfNames : list of str
        The names of the measures.
    resample, pred : DataFrame or None
        The measures by resample, and the held-out predictions.
    """

    def __init__(
        self,
        method: str,
        finalModel: Any,
        preProcess: PreProcess | None,
        control: TrainControl,
        maximize: bool,
        trainingData: pd.DataFrame | None,
        times: dict[str, float],
        tuning: Tuning,
        encoder: Encoder,
        settings: Settings,
    ) -> None:
        self.method, self.finalModel, self.preProcess = method, finalModel, preProcess
        self.control, self.maximize, self.times = control, maximize, times
        self.trainingData, self._encoder, self._settings = trainingData, encoder, settings
        self.results, self.bestTune, self.metric = tuning.results, tuning.bestTune, tuning.metric
        self.perfNames, self.resample, self.pred = tuning.perfNames, tuning.resample, tuning.pred
        self._confusion_counts, self._is_updated = tuning.confusion_counts, False

    @cached_property
    def _search(self) -> Search | None:
        """The data and options of `train`. As a cached property, they are not stored."""
        return None

    @property
    def modelType(self) -> str:
        """Either "Classification" or "Regression"."""
        return "Regression" if self._settings.classes is None else "Classification"

    @property
    def levels(self) -> list[str]:
        """The classes, of which a regression has none."""
        classes = self._settings.classes
        return [] if classes is None else list(classes.levels)

    @property
    def coefnames(self) -> list[str] | None:
        """For a formula, the columns of the design matrix."""
        return list(self._encoder.columns) if self._encoder.design else None

    def predict(
        self, newdata: Any = None, type: str = "raw", na_action: Any = NaAction.OMIT, **options: Any
    ) -> pd.Series | pd.DataFrame:
        """Predict with the final model, after the same preprocessing.

        Parameters
        ----------
        newdata : DataFrame or array-like, optional
            The predictors. The default is `trainingData`, or the out-of-bag rows after "oob".
        type : {"raw", "prob"}, default="raw"
            Whether to return numbers or classes, or else class probabilities.
        na_action : str, default=na_omit
            For a formula, the treatment of incomplete rows. By default the result lacks them.
        **options
            Arguments with which the final model's `predict` reproduces R, such as `r_coupling`.

        Returns
        -------
        Series or DataFrame
            The predictions, with the row labels of the data.
        """
        validate_argument_names("predict", options, ["newdata", "type", *_PREDICTION_OPTIONS])
        is_probability = match_exact_option("type", type, ("raw", "prob")) == "prob"
        classes = self._settings.classes
        if is_probability and classes is None:
            raise InputError('type="prob" requires a classification model.')
        settings = replace(self._settings.add_options(**options), with_probabilities=is_probability)
        if newdata is None and self.control.method == "oob":
            x, index = None, self.finalModel.predicted.index
        else:
            x = self._encode_rows(newdata, NaAction.from_argument(na_action))
            index = x.index
        values, probabilities = self._predict_rows(x, settings)
        if is_probability:
            return pd.DataFrame(probabilities, index, self.levels)
        result = values if classes is None else replace_codes(classes, values).to_pandas()
        return pd.Series(result, index)

    def _encode_rows(self, newdata: Any, na_action: NaAction) -> pd.DataFrame:
        if newdata is None:
            if self.trainingData is None:
                raise InputError("The model has returnData=False, so predict requires newdata.")
            newdata = self.trainingData.drop(columns=OUTCOME)
        x = self._encoder.encode_rows(newdata, na_action)
        return x if self.preProcess is None else self.preProcess._transform_frame(x)

    def _predict_rows(self, x: Any, settings: Settings) -> Prediction:
        """Rows that the model cannot evaluate get missing predictions."""
        method = get_method(self.method)
        if x is None:
            return method.predict_rows(self.finalModel, x, settings)
        is_usable = x.notna().to_numpy().all(axis=1) | method.handles_missing_values
        if len(x) and is_usable.all():
            return method.predict_rows(self.finalModel, x, settings)
        result = settings.build_missing_prediction(len(x))
        if is_usable.any():
            partial = method.predict_rows(self.finalModel, x[is_usable], settings)
            for target, values in zip(result, partial, strict=True):
                if target is not None:
                    target[is_usable] = values
        return result

    def _get_fitted_values(self) -> Any:
        return self.predict()

    def _get_residuals(self) -> pd.Series:
        if self._settings.classes is not None or self.trainingData is None:
            raise InputError("residuals require a regression model with returnData=True.")
        rows = self.trainingData.reset_index(drop=True)
        predicted = self.predict(rows.drop(columns=OUTCOME))
        residuals = self._encoder.evaluate_outcome(rows)[predicted.index] - predicted
        return residuals.set_axis(self.trainingData.index[predicted.index]).dropna()

    @reject_unknown_arguments
    def update(self, param: Any) -> "Train":
        """Fit the final model to all rows again, with other tuning parameters.

        Parameters
        ----------
        param : dict or DataFrame
            One value for each tuning parameter.

        Returns
        -------
        Train
            A copy with the new `finalModel` and `bestTune`. The resampled measures are unchanged.
        """
        if (search := self._search) is None:
            raise InputError(
                "update requires the training data, but the model was loaded, was unpickled or "
                "has returnData=False. Call train again."
            )
        if len(grid := _plan.read_grid(param, search.method, "param")) != 1:
            raise InputError(f"param must have one value per parameter, not {len(grid)}.")
        updated, candidate = copy.copy(self), grid.to_dict("records")[0]
        updated.finalModel, updated.preProcess = search.fit_model(search.sample, candidate)
        updated.bestTune, updated._is_updated = grid, True
        if candidate != self.bestTune.to_dict("records")[0]:
            updated._confusion_counts = None
        return updated

    def _select_best_result(self) -> pd.DataFrame:
        """Return the row of `results` for `bestTune`. After `update` there may be none."""
        values = self.results[self.bestTune.columns].to_numpy()
        return self.results[(values == self.bestTune.to_numpy()).all(axis=1)]

    def summary(self) -> Any:
        """Summarize the final model.

        Returns
        -------
        object
            The result of the `summary` method of `finalModel`.
        """
        if not hasattr(self.finalModel, "summary"):
            raise InputError(f"The final model of the method {self.method!r} has no summary.")
        return self.finalModel.summary()

    def plot(self, metric: str | None = None, *, highlight: bool = False, ax: Any = None) -> Any:
        """Plot a resampled measure against the tuning parameter that has the most values.

        Each combination of the other parameters is one curve.

        Parameters
        ----------
        metric : str, optional
            The measure. The default is that which selected the model.
        highlight : bool, default=False
            Whether to mark the selected candidate.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes of the plot.
        """
        return _plotting.plot_profile(_plotting.build_profile(self, metric), highlight, ax)

    def to_estimator(self) -> "FrozenClassifier | FrozenRegressor":
        """Return the final model with its preprocessing as a scikit-learn estimator.

        Returns
        -------
        FrozenClassifier or FrozenRegressor
            An estimator that takes the data that `predict` takes. Its `fit` changes nothing.
        """
        from ._estimator import FrozenCompleteRegressor, FrozenProbabilityClassifier

        options = {"na_action": NaAction.PASS}
        if (classes := self._settings.classes) is None:
            return FrozenCompleteRegressor(self, options)
        has_probabilities = self.control.classProbs or not self.method.startswith("svm")
        labels = list(classes.categories)
        return FrozenProbabilityClassifier(self, options, labels, has_probabilities)

    def _format_text(self) -> str:
        return _printing.format_training(self)

    def _repr_html_(self) -> str:
        selected = {name: values.iloc[0] for name, values in self.bestTune.items()}
        properties = {"Resampling": self.control._describe_resampling(), "Metric": self.metric}
        title = get_method(self.method).label
        return render_html(title, properties | selected, {"Resampling results": self.results})
