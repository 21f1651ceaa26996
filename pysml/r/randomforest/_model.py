"""The fitted forest, with R's methods."""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.html_display import render_html
from ..._core.input_validation import match_exact_option, match_option, validate_boolean
from ...ensemble.parameters import ForestData
from ...ensemble.results import ForestFit
from ...formula import Terms
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import Printable, PrintedFrame
from .._common.row_selection import RowSelection, reindex_with_missing
from . import _prediction
from ._arguments import reject_ignored_arguments
from ._encoding import PredictorEncoding
from ._fields import ForestFields
from ._printing import format_forest, summarize_fields

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .._common.frozen_estimators import FrozenClassifier, FrozenRegressor

_MATPLOT_COLOR_COUNT = 6


class RandomForest(ForestFields, Printable):
    """A fitted random forest, with the fields of R's randomForest object as properties.

    `randomForest`, `grow`, `combine` and `pysml.io.load_model` return it. The constructor is
    internal. A field that R omits is None.

    Parameters
    ----------
    fit : ForestFit
        The trees and their diagnostics.
    data : ForestData
        The encoded training and test data.
    encoding : PredictorEncoding
        The conversion of a table to predictors.
    classes : Factor or None
        The levels of the response, for classification.
    rows : RowSelection or None
        The fitted rows.
    test_index : pandas.Index or None
        The labels of the rows of `xtest`.

    Attributes
    ----------
    call : str or None
        The call of `randomForest`, in R's syntax.
    terms : Terms or None
        The terms of the formula.
    """

    def __init__(
        self,
        fit: ForestFit,
        data: ForestData,
        encoding: PredictorEncoding,
        classes: Factor | None,
        rows: RowSelection | None,
        test_index: pd.Index | None,
    ) -> None:
        self._fit, self._data, self._encoding, self._classes = fit, data, encoding, classes
        self._rows, self._test_index = rows, test_index
        self._has_normalized_votes, self._has_r_test_statistics = True, False
        self._saved_test_fields = {}
        self._call_length = 0
        self.call: str | None = None
        self.terms: Terms | None = None

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        type: str = "response",
        norm_votes: bool = True,
        predict_all: bool = False,
        proximity: bool = False,
        nodes: bool = False,
        cutoff: Any = None,
        *,
        n_jobs: int | None = None,
        r_encoding: bool = False,
        r_bias_correction: bool = False,
    ) -> pd.Series | pd.DataFrame | SimpleNamespace:
        """Predict new rows, or return the out-of-bag predictions.

        As in R, a tie between classes is broken with the next numbers of the shared generator, but
        the generator's later draws do not change.

        Parameters
        ----------
        newdata : DataFrame or array-like, optional
            The predictors. Columns and levels are matched by name, and a row with a missing value
            has a missing prediction. By default the result is out of bag.
        type : {"response", "class", "prob", "vote"}, default="response"
            The first two give classes or means. "prob" and "vote" give a column per class.
        norm_votes : bool, default=True
            Whether "vote" gives fractions instead of counts.
        predict_all : bool, default=False
            Whether to return `aggregate`, the prediction, and `individual`, a column per tree.
        proximity : bool, default=False
            Whether to return `predicted` and the `proximity` among the complete rows of `newdata`.
            Without `newdata`, the fields are `pred` and the model's `proximity`.
        nodes : bool, default=False
            Whether to add `nodes`, each complete row's leaf in each tree, as numbered by `getTree`.
            Without the two previous options, the prediction is then the field `fit`.
        cutoff : array-like or dict, optional
            The thresholds of the classes, as in `randomForest`. The default is the model's.
        n_jobs : int, optional
            Number of threads. R has no such argument.
        r_encoding : bool, default=False
            Whether to code text and factors as R does, which is wrong if their levels differ from
            the training levels.
        r_bias_correction : bool, default=False
            Whether to apply the correction of `corr_bias` to uncentered predictions, as R does.

        Returns
        -------
        pandas.Series, pandas.DataFrame or types.SimpleNamespace
            The predictions, with the row labels of the data.

        Raises
        ------
        InputError
            If the model is unsupervised or has no trees, or `newdata` has a new level or an
            infinite value.
        """
        kind = match_option("type", type, ("response", "prob", "vote", "class"))
        is_count = not validate_boolean("norm_votes", norm_votes) and kind == "vote"
        output = "counts" if is_count else "fractions" if kind in ("prob", "vote") else "response"
        if self.type == "unsupervised":
            raise InputError("An unsupervised forest has no response to predict.")
        if self.type == "regression" and output != "response":
            raise InputError(f"type={kind!r} requires a classification forest.")
        options = {"predict_all": predict_all, "proximity": proximity, "nodes": nodes}
        requested = {name for name, value in options.items() if validate_boolean(name, value)}
        cutoffs = _prediction.resolve_cutoffs(self, cutoff)
        if newdata is None:
            ignored = {"predict_all": (predict_all, False), "nodes": (nodes, False)}
            reject_ignored_arguments("without newdata", **ignored)
            cutoffs = None if cutoff is None else cutoffs
            return _prediction.predict_out_of_bag(self, output, cutoffs, bool(proximity))
        self._require_forest()
        table = self._encoding.read_table(newdata)
        x = self._encoding.encode_table(table, validate_boolean("r_encoding", r_encoding))
        index, is_complete = table.frame.index, ~np.isnan(x).any(axis=0)
        x, labels = (x, index) if is_complete.all() else (x[:, is_complete], index[is_complete])
        if cutoffs is None:
            is_uncentered = validate_boolean("r_bias_correction", r_bias_correction)
            result = pd.Series(_prediction.predict_means(self, x, is_uncentered, n_jobs), labels)
        else:
            votes, codes = _prediction.predict_classes(self, x, cutoffs, n_jobs)
            result = (
                self._label_predictions(codes, labels)
                if output == "response"
                else self._label_votes(votes, labels, output == "fractions")
            )
        result = reindex_with_missing(result, is_complete, index)
        if not requested:
            return result
        return _prediction.attach_tree_results(self, result, x, is_complete, index, requested)

    def summary(self) -> PrintedFrame:
        """List the fields, as R's default `summary` does.

        Returns
        -------
        pandas.DataFrame
            The `Length`, `Class` and `Mode` of each field in R.
        """
        return summarize_fields(self, self._call_length)

    @reject_unknown_arguments
    def plot(self, log: str = "", ax: Any = None) -> "Axes":
        """Plot the out-of-bag errors, and any test errors, against the number of trees.

        The curves have R's colors and line types, in the order of the columns of `err_rate`.

        Parameters
        ----------
        log : {"", "x", "y", "xy"}, default=""
            The axes that are logarithmic.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default a new figure is created, with a legend.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that contain the plot.

        Raises
        ------
        InputError
            If the model is unsupervised or combined, and so has no error curve.
        """
        from ...plots.forests import draw_forest_errors
        from ..graphics import palette

        test, curves = self.test, self.err_rate
        if self.mse is not None:
            curves = pd.DataFrame({"OOB": self.mse})
            curves = curves if test is None or test.mse is None else curves.assign(Test=test.mse)
        elif curves is None:
            raise InputError("An unsupervised or combined forest has no error curve to plot.")
        elif test is not None and test.err_rate is not None:
            test_curves = test.err_rate.add_prefix("Test, ").rename(columns={"Test, Test": "Test"})
            curves = pd.concat([curves, test_curves], axis=1)
        y_label = "error rate" if self.mse is None else "mean squared error"
        log = match_exact_option("log", log, ("", "x", "y", "xy", "yx"))
        ax = draw_forest_errors(curves, list(palette())[:_MATPLOT_COLOR_COUNT], y_label, ax)
        ax.set(**{f"{axis}scale": "log" for axis in log})
        return ax

    def to_estimator(self) -> "FrozenClassifier | FrozenRegressor":
        """Return the fitted model as a scikit-learn estimator.

        The estimator takes the data that `predict` takes. It is frozen: its `fit` changes nothing.

        Returns
        -------
        FrozenClassifier or FrozenRegressor
            A classifier or a regressor. A classifier gives a tie to the first class.

        Raises
        ------
        InputError
            If the model is unsupervised or has no trees.
        """
        from .._common.frozen_estimators import FrozenRegressor
        from ._estimator import FrozenForestClassifier

        if self.type == "unsupervised":
            raise InputError("An unsupervised forest has no response to predict.")
        self._require_forest()
        if self._classes is None:
            return FrozenRegressor(self, {})
        return FrozenForestClassifier(self, {}, list(self._classes.categories), True)

    def _get_fitted_values(self) -> pd.Series:
        return self.predict()

    def _get_residuals(self) -> pd.Series:
        if self.type != "regression":
            raise InputError("residuals() requires a regression forest.")
        predicted = self._get_fitted_values()
        assert self._rows is not None
        return self._rows.restore_excluded_rows(self.y) - predicted.to_numpy()

    def _format_text(self) -> str:
        return format_forest(self, self.call)

    def _repr_html_(self) -> str:
        properties: dict[str, Any] = {"Call": self.call} if self.call else {}
        properties |= {"Type": self.type, "Trees": self.ntree, "Predictors per split": self.mtry}
        tables = {}
        for label, result in (("Out-of-bag", self), ("Test", self.test)):
            if (mse := getattr(result, "mse", None)) is not None:
                properties[f"{label} mean squared error"] = float(mse[-1])
            if (error_rates := getattr(result, "err_rate", None)) is not None:
                properties[f"{label} error rate"] = float(error_rates.iloc[-1, 0])
            if (confusion := getattr(result, "confusion", None)) is not None:
                tables[f"{label} confusion matrix"] = confusion
        return render_html("Random forest", properties, tables | {"Importance": self.importance})
