"""The model that `svm` returns, with e1071's methods, and its summary."""

from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Column
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.html_display import render_html
from ..._core.types import Bools, Floats, Matrix
from ...formula import NaAction
from ...svm.kernels import LINEAR
from ...svm.margins import Margins, compute_margins
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import find_incomplete_rows
from .._common.formatting import Printable
from .._common.row_selection import reindex_with_missing
from ..stats import na_pass
from ._fields import SVMFields
from ._format import format_model, format_summary, list_parameters, tabulate_classes, tabulate_folds

if TYPE_CHECKING:
    from .._common.frozen_estimators import FrozenClassifier, FrozenOutlierDetector, FrozenRegressor


class SVM(SVMFields):
    """Fitted support vector machine, with the fields of R's `svm` object.

    Instances come from `svm` or `pysml.io.load_model`; the constructor is internal. A field that
    R's object would omit is None. Classes are ordered by first appearance in the training data.

    Parameters
    ----------
    call : str
        The fitting call in R syntax.
    model : ScaledSVMModel
        The solver's result and the scaling of the data.
    training : object
        The design matrix, the row selection and the transformer of new data.
    classes : Factor or None
        The response of a classifier.
    class_weights : ndarray
        The cost multiplier of each level.
    scaled : ndarray of bool
        Whether each column is standardized.
    is_calibrated : bool
        Whether the model was fitted with `probability=True`.

    Attributes
    ----------
    call : str
        The fitting call in R syntax.
    type : int
        The SVM type: 0 for C-classification, 1 for nu-classification, 2 for one-classification, 3
        for eps-regression and 4 for nu-regression.
    kernel : int
        The kernel: 0 for linear, 1 for polynomial, 2 for radial and 3 for sigmoid.
    cost, nu, epsilon, gamma, coef0 : float
        The hyperparameters of the fit.
    degree : int
        The degree of the polynomial kernel.
    index : ndarray of shape (tot_nSV,)
        The 0-based row indices of the support vectors in the original data.
    SV : DataFrame or sparse matrix
        The support vectors, in scaled units.
    coefs : ndarray of shape (tot_nSV, nclasses - 1)
        The signed dual coefficients of the support vectors, in scaled units.
    rho : ndarray of shape (n_pairs,)
        The negative intercept of each decision function, in scaled units.
    tot_nSV : int
        The number of support vectors.
    nSV : ndarray of shape (nclasses,)
        The number of support vectors per class, in the order of `labels`. Zeros if there are no
        classes.
    nclasses : int
        The number of classes. As in R, it is 2 for regression and one-classification.
    levels : list of str or None
        The levels of the response.
    labels : ndarray of shape (nclasses,)
        The 1-based index in `levels` of each class. Zeros if there are no classes.
    sparse : bool
        Whether the training data were sparse.
    scaled : ndarray of bool
        Whether each column is standardized.
    x_scale, y_scale : SimpleNamespace or None
        The `scaled_center` and `scaled_scale` of the columns and of the response.
    fitted, residuals : Series or None
        The training predictions, and the residuals of a regression.
    decision_values : DataFrame or None
        The decision values of the training rows, in scaled units.
    compprob : bool
        Whether the model was fitted with `probability=True`.
    probA, probB : ndarray or None
        The slope and offset of Platt's sigmoid for each class pair.
    sigma : float or None
        The scale of the Laplace distribution fitted to a regression's cross-validated residuals, in
        scaled units.
    accuracies : ndarray or None
        The accuracy of each cross-validation fold, in percent.
    tot_accuracy : float or None
        The cross-validation accuracy over all rows, in percent.
    MSE : ndarray or None
        The mean squared error of each cross-validation fold of a regression.
    tot_MSE, scorrcoeff : float or None
        The cross-validated mean squared error, and the squared correlation between the response and
        the cross-validated predictions.
    terms, xlevels : object or None
        The terms of the formula, and the levels of its factor predictors.
    na_action : object or None
        The 0-based indices of the rows that were omitted for missing values.
    """

    @overload
    def predict(
        self,
        newdata: Any = ...,
        decision_values: Literal[False] = ...,
        probability: Literal[False] = ...,
        na_action: Any = ...,
    ) -> pd.Series: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        *,
        decision_values: Literal[True],
        probability: bool = ...,
        na_action: Any = ...,
    ) -> SimpleNamespace: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        decision_values: bool = ...,
        *,
        probability: Literal[True],
        na_action: Any = ...,
    ) -> SimpleNamespace: ...

    @overload
    def predict(
        self,
        newdata: Any = ...,
        decision_values: bool = ...,
        probability: bool = ...,
        na_action: Any = ...,
    ) -> pd.Series | SimpleNamespace: ...

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        decision_values: bool = False,
        probability: bool = False,
        na_action: Any = na_pass,
    ) -> pd.Series | SimpleNamespace:
        """Predict classes, inlier flags or numeric responses.

        Parameters
        ----------
        newdata : DataFrame, array-like or sparse matrix, optional
            The rows to predict. The default is the training data.
        decision_values : bool, default=False
            Whether to also return the decision values, in scaled units.
        probability : bool, default=False
            Whether to also return a classifier's class probabilities, and to predict the most
            probable class. The model must have been fitted with `probability=True`.
        na_action : callable or str, default=na_pass
            With `na_fail`, a missing predictor value raises `InputError`. With any other action,
            the row's prediction is missing.

        Returns
        -------
        Series or SimpleNamespace
            One prediction per row, with the index of `newdata`. With `decision_values` or
            `probability`, a namespace that holds this Series as `fit`, and the requested DataFrames
            as `decision_values` and `probabilities`.
        """
        returns_decisions = input_validation.validate_boolean("decision_values", decision_values)
        returns_probabilities = input_validation.validate_boolean("probability", probability)
        if newdata is None and not (returns_decisions or returns_probabilities):
            return self._get_fitted_values().copy()
        decisions, is_complete, index = self._compute_decisions(
            newdata, NaAction.from_argument(na_action)
        )
        predictions, extras = self._model.predict_from_decisions(decisions), {}
        if returns_decisions:
            extras["decision_values"] = pd.DataFrame(decisions, columns=self._get_pair_names())
        if returns_probabilities and self._classes is not None:
            svm = self._model.svm
            probabilities = svm.compute_probabilities(decisions)
            predictions = svm.classes[probabilities.argmax(axis=1)]
            names = [self._classes.levels[code] for code in svm.classes]
            extras["probabilities"] = pd.DataFrame(probabilities, columns=names)
        if is_complete.all():
            fit = self._to_series(predictions, index)
        else:
            fit = reindex_with_missing(self._to_series(predictions, None), is_complete, index)
        if not (returns_decisions or returns_probabilities):
            return fit
        return SimpleNamespace(
            fit=fit,
            **{
                name: reindex_with_missing(values, is_complete, index)
                for name, values in extras.items()
            },
        )

    def _compute_decisions(
        self, newdata: Any, na_action: NaAction
    ) -> tuple[Floats, Bools, pd.Index]:
        """Return the complete rows' decision values, the mask of those rows, and the full index."""
        if newdata is None:
            fit = self._get_fitted_values()
            if self._training_decisions is None:
                raise InputError("The R model holds no decision values. Pass the data to predict.")
            return self._training_decisions, fit.notna().to_numpy(), fit.index
        x, index = self._reader(newdata)
        is_complete = ~find_incomplete_rows(x)
        if not is_complete.all():
            if na_action is NaAction.FAIL:
                raise InputError("newdata has missing values (NA), and na_action is na_fail.")
            x = x[is_complete]
        return self._model.compute_decision_values(x), is_complete, index

    def _predict_column(self, x: Matrix) -> Column:
        """Predict from a design matrix without missing values, avoiding the overhead of pandas."""
        predictions = self._model.predict_from_decisions(self._model.compute_decision_values(x))
        if self._classes is not None:
            return replace(self._classes, codes=predictions)
        return predictions if self._svm_type.is_regression else Factor.from_booleans(predictions)

    def coef(self) -> pd.Series:
        """Return the intercept and the weights of a linear SVM.

        Returns
        -------
        Series
            The entry "(Intercept)" and one weight per column. As in R, they apply to the scaled
            data.

        Raises
        ------
        InputError
            If the kernel is not linear, or there are more than two classes.
        """
        if self.kernel != LINEAR or self.nclasses > 2:
            raise InputError("coef() needs a linear kernel and at most two classes.")
        weights = self._model.svm.weights
        weights = weights.toarray() if self.sparse else weights
        return pd.Series([-self.rho[0], *weights[0]], ["(Intercept)", *self._reader.names])

    def margins(self) -> Margins:
        """Compute the margin width, the slacks and the duality gap of a two-class fit.

        R has no equivalent method.

        Returns
        -------
        Margins
            An object with `width`, each training row's `slacks` and `distances`, the objectives
            `primal` and `dual`, and their difference `gap`, all in scaled units.

        Raises
        ------
        InputError
            If the model does not have two classes, was fitted with `fitted=False`, or was loaded
            from an R file.
        """
        svm, target = self._model.svm, self._target
        if len(svm.classes) != 2 or target is None or self._training_decisions is None:
            raise InputError("margins() needs a model with two classes, fitted with fitted=True.")
        coefs = np.zeros(len(target))
        coefs[svm.support] = svm.coefs[:, 0]
        signs = np.where(target == svm.classes[0], 1.0, -1.0)
        costs = svm.costs[0] * self._class_weights[target]
        return compute_margins(self._training_decisions[:, 0], signs, coefs, costs)

    def to_estimator(self) -> "FrozenClassifier | FrozenOutlierDetector | FrozenRegressor":
        """Return the fitted model as a scikit-learn estimator.

        The estimator takes the data that `predict` takes. It is frozen: its `fit` changes nothing.

        Returns
        -------
        FrozenClassifier, FrozenOutlierDetector or FrozenRegressor
            A classifier, a regressor, or for one-classification an outlier detector.
        """
        from .._common import frozen_estimators as frozen

        if self._svm_type.is_regression:
            return frozen.FrozenRegressor(self, {})
        if self._classes is None:
            return frozen.FrozenOutlierDetector(self, {})
        labels = [self._classes.categories[code] for code in self._model.svm.classes]
        return frozen.FrozenSVMClassifier(self, {}, labels, self.compprob)

    def summary(self) -> "SVMSummary":
        """Summarize the model.

        Returns
        -------
        SVMSummary
            An object with the model's fields. It prints R's summary, which adds the support vectors
            per class and any cross-validation scores.
        """
        return SVMSummary(self)

    @reject_unknown_arguments
    def plot(
        self,
        data: Any,
        formula: str | None = None,
        fill: bool = True,
        grid: int = 200,
        slice: dict[str, Any] | None = None,
        symbolPalette: list[str] | None = None,
        svSymbol: str = "x",
        dataSymbol: str = "o",
        col: list[str] | None = None,
        xlim: tuple[float, float] | None = None,
        ylim: tuple[float, float] | None = None,
        ax: Any = None,
    ) -> Any:
        """Plot the data with the predicted class regions, or with a regression's curve and tube.

        Parameters
        ----------
        data : DataFrame or array-like
            The rows to draw, usually the training data.
        formula : str, optional
            The axes, as "vertical ~ horizontal", or "~ horizontal" for a regression. It is required
            if the model has more predictors than the plot has predictor axes.
        fill : bool, default=True
            Whether to color the class regions.
        grid : int, default=200
            The number of prediction points along each axis, from 2 to 2000.
        slice : dict, optional
            The values of the predictors that are not axes. As in R, the default is 0 for a numeric
            predictor and the first level for a factor.
        symbolPalette : list of str, optional
            The point color of each class.
        svSymbol : str, default="x"
            The marker of the support vectors.
        dataSymbol : str, default="o"
            The marker of the other rows.
        col : list of str, optional
            The region color of each class.
        xlim, ylim : tuple of float, optional
            The axis limits. By default, the axes cover the data.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. By default, a new figure is created.

        Returns
        -------
        matplotlib.axes.Axes
            The axes with the plot.
        """
        from ...plots.svm import PlotStyle
        from ._plot import plot_svm

        style = PlotStyle(svSymbol, dataSymbol, symbolPalette, col, xlim, ylim)
        return plot_svm(self, self.predict, data, formula, fill, grid, slice or {}, style, ax)

    def _format_text(self) -> str:
        return format_model(self)

    def _repr_html_(self) -> str:
        return self._render_html("Support vector machine", {})

    def _render_html(self, title: str, extra_tables: dict[str, pd.DataFrame]) -> str:
        parameters = list_parameters(self, shows_gamma=self.kernel != LINEAR)
        properties = {"Call": self.call, **parameters, "Support vectors": self.tot_nSV}
        tables = {"Classes": tabulate_classes(self)}
        # Sparse data can have millions of columns, and `coef` would densify them.
        if self.kernel == LINEAR and self.nclasses == 2 and not self.sparse:
            tables["Coefficients (scaled units)"] = self.coef().to_frame("Estimate")
        return render_html(title, properties, tables | extra_tables)


class SVMSummary(Printable):
    """Summary of an `SVM`, which prints as R's `summary` does.

    Every public attribute of the model, such as `nSV`, `levels` and `tot_accuracy`, is also an
    attribute of the summary.

    Parameters
    ----------
    model : SVM
        The fitted model.
    """

    def __init__(self, model: SVM) -> None:
        self._svm = model

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._svm, name)

    def _format_text(self) -> str:
        return format_summary(self._svm)

    def _repr_html_(self) -> str:
        tables = {"Cross-validation": tabulate_folds(self._svm)}
        return self._svm._render_html("Summary of a support vector machine", tables)
