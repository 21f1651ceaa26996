"""R's `loess` and its fitted model."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.html_display import render_html
from ..._core.types import Floats
from ...formula import NaAction, model_frame
from ...formula.frame import Predictors
from ...formula.values import is_categorical, to_numeric
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import (
    build_newdata_table,
    evaluate_row_argument,
    read_formula_data,
    select_fitted_weights,
)
from .._common.formatting import Printable, format_model_call
from .._common.row_selection import RowSelection
from ._loess_summary import LoessSummary

if TYPE_CHECKING:  # these modules are slow to import
    from ...smoothers.local_regression import LocalRegression
    from .._common.frozen_estimators import FrozenRegressor

_DEFAULT_SPAN = 0.75


@reject_unknown_arguments
def loess(
    formula: str,
    data: Any,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = NaAction.OMIT,
    span: float | None = None,
    enp_target: float | None = None,
    degree: int = 2,
    normalize: bool = True,
    family: str = "gaussian",
    surface: str = "interpolate",
) -> "Loess":
    """Fit a local polynomial regression on one to four numeric predictors.

    The value at a point is that of a polynomial fitted to the nearest training rows, with tricube
    weights that decrease with distance.

    Parameters
    ----------
    formula : str
        An R formula with a numeric response and numeric predictors, without an offset.
    data : data frame or dict
        The variables of the formula.
    weights : array-like or str, optional
        The row weights: a value per row, a column name or an R expression.
    subset : array-like or str, optional
        The rows to fit: a boolean mask, row indices from 0, or an R condition.
    na_action : NaAction or str, default=na_omit
        How to handle rows with a missing value. `na_exclude` drops them as `na_omit` does, but pads
        fitted values and residuals with NaN.
    span : float, optional
        The fraction of the rows in each local fit, in (0, 1]. A larger span gives a smoother fit.
        The default is 0.75.
    enp_target : float, optional
        The approximate equivalent number of parameters, as an alternative to `span`.
    degree : {0, 1, 2}, default=2
        The degree of the local polynomials.
    normalize : bool, default=True
        Whether to divide each predictor by its 10% trimmed standard deviation, if there are
        several.
    family : {"gaussian", "symmetric"}, default="gaussian"
        "gaussian" fits by least squares. "symmetric" is robust to outliers: it iteratively
        downweights large residuals with the bisquare function, and needs at least 7 rows.
    surface : {"interpolate", "direct"}, default="interpolate"
        "interpolate" fits at the vertices of a k-d tree and interpolates between them. "direct"
        fits at every point, which is slower but can extrapolate.

    Returns
    -------
    Loess
        The fitted model, with `predict` and `summary`. `anova` compares several.

    Raises
    ------
    InputError
        If a variable is not numeric, if a predictor is constant, if the span includes too few
        distinct rows for `degree`, or if most residuals of a robust fit are zero.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> model = stats.loess("accel ~ times", datasets.load("mcycle"), span=0.3)
    >>> round(model.enp, 2)
    11.25
    >>> model.predict({"times": [20, 30]}).round(1).tolist()
    [-111.2, 30.6]
    """
    call = format_model_call(loess, locals())
    from ...smoothers.local_regression import LocalRegression

    table = read_formula_data(data)
    weights = evaluate_row_argument("weights", weights, table)
    frame = model_frame(formula, table, subset, na_action, weights=weights)
    terms = frame.predictors.terms
    if frame.response is None or terms.offsets or not terms.used_indices:
        raise InputError("The formula of loess needs a response and a predictor, and no offset.")
    names = [terms.variable_labels[index] for index in (0, *terms.used_indices)]
    values = [frame.response, *frame.variables.values()]
    if factor_names := [name for name, v in zip(names, values, strict=True) if is_categorical(v)]:
        raise InputError(
            f"loess needs numeric variables, but {quote_names(factor_names)} is a factor or text."
        )
    columns = np.column_stack([to_numeric(value) for value in values])
    input_validation.validate_finite(columns, names)
    input_validation.validate_magnitudes(columns[:, :1], names[:1])
    weights = select_fitted_weights(weights, frame)
    x, y = columns[:, 1:], columns[:, 0]
    span = _select_span(span, enp_target, x.shape[1], degree)
    fit = LocalRegression(x, y, span, weights, degree, family, surface, normalize)
    fit.validate_robust_scale()
    return Loess(
        fit, frame.predictors, RowSelection.from_model_frame(frame, table, na_action), columns, call
    )


def _select_span(
    span: float | None, enp_target: float | None, predictor_count: int, degree: int
) -> float:
    from ...smoothers.local_regression import convert_enp_to_span

    if enp_target is None:
        return _DEFAULT_SPAN if span is None else span
    if span is not None:
        report_deviation("R warns, and ignores enp.target beside span.", enp_target=None)
        raise InputError("Specify span or enp_target, not both. R ignores enp_target in that case.")
    return convert_enp_to_span(enp_target, predictor_count, degree)


class Loess(Printable):
    """A local regression fitted by `loess`.

    The statistics `s`, `enp`, `trace_hat`, `one_delta` and `two_delta` are computed on first use,
    which takes longer than the fit.

    Attributes
    ----------
    fitted, residuals : Series
        The fitted values and residuals at the training rows.
    x : ndarray of shape (n, n_predictors)
        The predictors at the training rows.
    y : ndarray of shape (n,)
        The response at the training rows.
    n : int
        The number of training rows.
    call : str
        The call, in R's syntax.
    """

    def __init__(
        self,
        fit: "LocalRegression",
        predictors: Predictors,
        row_selection: RowSelection,
        columns: Floats,
        call: str,
    ) -> None:
        self._fit, self.call, self.n = fit, call, len(columns)
        self._predictors, self._row_selection = predictors, row_selection
        self.x, self.y = columns[:, 1:], columns[:, 0]
        self.fitted = pd.Series(np.array(fit.outputs.fitted_values), row_selection.labels)
        self.residuals = self.y - self.fitted

    @property
    def s(self) -> float:
        """The residual standard error, or the robust scale estimate for the symmetric family."""
        return self._fit.residual_scale

    @property
    def enp(self) -> float:
        """The equivalent number of parameters."""
        return self._fit.statistics.enp

    @property
    def trace_hat(self) -> float:
        """The trace of the smoother matrix L."""
        return self._fit.statistics.trace_hat

    @property
    def one_delta(self) -> float:
        """R's approximation to the trace of (I - L)'(I - L), for the smoother matrix L."""
        return self._fit.statistics.one_delta

    @property
    def two_delta(self) -> float:
        """R's approximation to the trace of the square of (I - L)'(I - L)."""
        return self._fit.statistics.two_delta

    @property
    def pars(self) -> SimpleNamespace:
        """The `span`, `degree`, `family`, `surface` and `normalize` of the fit."""
        return SimpleNamespace(**self._fit.options)

    def summary(self) -> LoessSummary:
        """Summarize the complexity and the parameters of the fit.

        Returns
        -------
        LoessSummary
            The summary, which prints as in R.
        """
        return LoessSummary(
            self.call, self.n, self.pars, self.enp, self.s, self.trace_hat, self.x.shape[1]
        )

    def _label_training_rows(self, values: Any) -> pd.Series:
        """Index `values` by training row, with NaN for the rows that `na_exclude` dropped."""
        selection = self._row_selection
        return selection.restore_excluded_rows(pd.Series(np.asarray(values), selection.labels))

    def _get_fitted_values(self) -> pd.Series:
        return self._label_training_rows(self.fitted)

    def _get_residuals(self) -> pd.Series:
        return self._label_training_rows(self.residuals)

    @overload
    def predict(self, newdata: Any = None, se: Literal[False] = False) -> pd.Series: ...

    @overload
    def predict(self, newdata: Any = None, *, se: Literal[True]) -> SimpleNamespace: ...

    @overload
    def predict(self, newdata: Any = None, se: bool = False) -> pd.Series | SimpleNamespace: ...

    @reject_unknown_arguments
    def predict(self, newdata: Any = None, se: bool = False) -> pd.Series | SimpleNamespace:
        """Evaluate the fitted surface.

        Parameters
        ----------
        newdata : data frame or dict, optional
            The rows to predict. By default the training rows.
        se : bool, default=False
            Whether to also return standard errors.

        Returns
        -------
        Series or SimpleNamespace
            A prediction per row. It is NaN for a missing predictor and, unless the surface is
            "direct", outside the training range. With `se`, an object with the predictions `fit`,
            their standard errors `se_fit`, `residual_scale`, and the degrees of freedom `df` for
            t intervals.

        Raises
        ------
        InputError
            If `se` is requested for a model with more than 10,000 training rows.
        """
        label_rows: Callable[[Any], pd.Series]
        if newdata is None:
            x, label_rows = self.x, self._label_training_rows
        else:
            table = build_newdata_table(newdata, self._predictors.terms)
            x = np.column_stack(
                [to_numeric(v) for v in self._predictors.evaluate_variables(table).values()]
            )
            label_rows = partial(pd.Series, index=table.frame.index)
        if not input_validation.validate_boolean("se", se):
            return label_rows(self._fit.predict(x))
        fit, standard_errors = map(label_rows, self._fit.predict_with_standard_errors(x))
        # A fit that interpolates has no residual degrees of freedom.
        df = self.one_delta**2 / self.two_delta if self.two_delta else np.nan
        return SimpleNamespace(fit=fit, se_fit=standard_errors, residual_scale=self.s, df=df)

    def to_estimator(self) -> "FrozenRegressor":
        """Return the fitted model as a scikit-learn estimator.

        The estimator takes the same data as `predict`. It is frozen: its `fit` has no effect.

        Returns
        -------
        FrozenRegressor
            A regressor.
        """
        from .._common.frozen_estimators import FrozenRegressor

        return FrozenRegressor(self, {})

    def _format_text(self) -> str:
        return self.summary()._format_overview()

    def _repr_html_(self) -> str:
        return render_html("Local regression (loess)", self.summary()._collect_overview())
