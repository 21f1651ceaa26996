"""R's `smooth.spline` and its fitted model."""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..._core import input_validation
from ..._core.html_display import render_html
from ..._core.times import TimeScale
from ...smoothers.spline_data import SplineData, UniqueValues
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import Printable, concatenate_items, format_model_call
from .._common.scatter_data import find_x_time_scale, read_scatter_data, read_vector

if TYPE_CHECKING:  # these modules are slow to import
    from ...smoothers.spline import SplineFit
    from .._common.frozen_estimators import FrozenRegressor


@reject_unknown_arguments
def smooth_spline(
    x: Any,
    y: Any = None,
    w: Any = None,
    df: float | None = None,
    spar: float | None = None,
    lambda_: float | None = None,
    cv: bool = False,
    all_knots: bool = False,
    nknots: int | None = None,
    df_offset: float = 0,
    penalty: float = 1,
    tol: float | None = None,
) -> "SmoothSpline":
    """Fit a cubic smoothing spline.

    The spline f minimizes the weighted residual sum of squares plus `lambda_` times the integral of
    its squared second derivative, with `x` scaled to [0, 1]. Specify at most one of `df`, `spar`
    and `lambda_`. Without any, the smoothness is selected by cross-validation.

    Parameters
    ----------
    x : array-like
        The predictor, with at least four distinct values. If `y` is omitted, either two columns
        with the predictor and the response, or the response for the predictor 1, 2, and so on.
    y : array-like, optional
        The response.
    w : array-like, optional
        A non-negative weight per row, by default all 1. The positive weights are scaled to a mean
        of 1.
    df : float, optional
        The effective degrees of freedom, which is the trace of the smoother matrix. It ranges from
        2, a straight line, to the number of distinct `x`, if there are enough knots.
    spar : float, optional
        The scale-free smoothing parameter, from -2.5 to 4. It gives
        `lambda_ = ratio * 256 ** (3 * spar - 1)`, where `ratio` is a field of the result.
    lambda_ : float, optional
        The positive multiplier of the roughness penalty.
    cv : bool, default=False
        Whether the criterion is the leave-one-out error instead of generalized cross-validation
        (GCV).
    all_knots : bool, default=False
        Whether every distinct `x` is a knot.
    nknots : int, optional
        The number of knots, at least 4. It cannot be combined with `all_knots`. By default all
        distinct `x` are knots if there are fewer than 50, and otherwise a slowly growing subset.
    df_offset : float, default=0
        A constant that GCV adds to the degrees of freedom.
    penalty : float, default=1
        The factor by which GCV multiplies the degrees of freedom. A larger value selects a
        smoother fit.
    tol : float, optional
        The resolution at which values of `x` are treated as tied. By default 1e-6 times their
        interquartile range.

    Returns
    -------
    SmoothSpline
        The fitted model, with `predict` and R's fields such as `df` and `spar`.

    Raises
    ------
    InputError
        If `x` or `y` has missing values, if `x` has too few distinct values, or if the knots do not
        allow `df`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> mcycle = datasets.load("mcycle")
    >>> model = stats.smooth_spline(mcycle.times, mcycle.accel)
    >>> round(model.df, 2)
    12.21
    >>> print(model.predict([20, 30]).y.round(1))
    [-110.7   26.9]
    """
    call = format_model_call(smooth_spline, locals())
    from ...smoothers.spline import fit_spline

    x_values, y_values = read_scatter_data(x, y)
    input_validation.validate_magnitudes(y_values[:, None], ["y"])
    unique_x = UniqueValues(x_values, tol)
    data = SplineData(unique_x, y_values, input_validation.validate_weights("w", w, len(x_values)))
    fit = fit_spline(
        data,
        df=df,
        spar=spar,
        lambda_=lambda_,
        leave_one_out=input_validation.validate_boolean("cv", cv),
        all_knots=all_knots,
        knot_count=nknots,
        df_offset=input_validation.validate_float("df_offset", df_offset, minimum=0),
        penalty=input_validation.validate_float("penalty", penalty, exclusive_minimum=0),
    )
    index = x.index if isinstance(x, (pd.Series, pd.DataFrame)) else None
    return SmoothSpline(data, fit, bool(cv), w is not None, call, index, find_x_time_scale(x, y))


class SmoothSpline(Printable):
    """A cubic smoothing spline fitted by `smooth_spline`.

    The functions `fitted` and `residuals` of `pysml.r` give a value per training row.

    Attributes
    ----------
    x : ndarray
        The distinct values of the predictor, in ascending order.
    y : ndarray
        The fitted value at each of `x`.
    yin : ndarray
        The weighted mean response at each of `x`.
    w : ndarray
        The total weight at each of `x`.
    lev : ndarray
        The leverage at each of `x`.
    df : float
        The effective degrees of freedom, which is the sum of `lev`.
    spar : float
        The scale-free smoothing parameter, or NaN if `lambda_` was specified.
    lambda_ : float
        The multiplier of the roughness penalty.
    ratio : float
        The ratio of the traces of the weighted cross-product matrix and the penalty matrix, which
        converts `spar` to `lambda_`.
    cv : bool
        Whether `cv_crit` is the leave-one-out error instead of the GCV score.
    cv_crit : float
        The value of the cross-validation criterion.
    pen_crit : float
        The weighted sum of squares of `yin - y`.
    tol : float
        The resolution at which values of the predictor were treated as tied.
    n : int
        The number of training rows.
    call : str
        The call, in R's syntax.
    """

    _time_scale: TimeScale | None = None

    def __init__(
        self,
        data: SplineData,
        fit: "SplineFit",
        cv: bool,
        is_weighted: bool,
        call: str,
        index: Any,
        time_scale: TimeScale | None,
    ) -> None:
        self._time_scale = time_scale
        self._data, self._fit, self._is_weighted, self._index = data, fit, is_weighted, index
        self.x, self.y, self.w, self.yin = data.x, fit.fitted, data.weights, data.y
        self.lev, self.df, self.n = fit.leverages, float(fit.leverages.sum()), len(data.row_y)
        self.spar, self.lambda_, self.ratio = fit.spar, fit.lambda_, fit.trace_ratio
        self.cv, self.cv_crit, self.tol, self.call = cv, fit.score, data.tol, call
        self.pen_crit = float(self.w @ (self.yin - self.y) ** 2)

    @reject_unknown_arguments
    def predict(self, x: Any = None, deriv: int = 0) -> SimpleNamespace:
        """Evaluate the spline or one of its derivatives.

        Parameters
        ----------
        x : float or array-like, optional
            The evaluation points, by default the distinct training values. Outside the training
            range the spline is linear.
        deriv : int, default=0
            The order of the derivative, from 0 to 3.

        Returns
        -------
        SimpleNamespace
            The arrays `x`, of the evaluation points, and `y`, of the values there.
        """
        x_values = self.x if x is None else read_vector("x", x, self._time_scale)
        derivative = input_validation.validate_integer("deriv", deriv, maximum=3)
        return SimpleNamespace(x=x_values, y=self._fit.curve(x_values, derivative))

    def to_estimator(self) -> "FrozenRegressor":
        """Return the fitted model as a scikit-learn estimator.

        The estimator takes the same data as `predict`. It is frozen: its `fit` has no effect.

        Returns
        -------
        FrozenRegressor
            A regressor for an X of one column.
        """
        from .._common.frozen_estimators import FrozenSplineRegressor

        return FrozenSplineRegressor(self, {})

    def _get_fitted_values(self) -> pd.Series:
        return pd.Series(self.y[self._data.value_indices], self._index)

    def _get_residuals(self) -> pd.Series:
        return self._data.row_y - self._get_fitted_values()

    def _format_text(self) -> str:
        evaluation_count = self._fit.evaluation_count
        note = f"({evaluation_count} iterations)" if evaluation_count else ""
        lines = [
            f"Call:\n{self.call}\n",
            concatenate_items(
                "Smoothing Parameter  spar=", self.spar, " lambda=", self.lambda_, note
            ).rstrip(),
            concatenate_items("Equivalent Degrees of Freedom (Df):", self.df),
            concatenate_items(
                f"Penalized Criterion ({'weighted ' * self._is_weighted}RSS):", self.pen_crit
            ),
            concatenate_items("PRESS(l.o.o. CV):" if self.cv else "GCV:", self.cv_crit),
        ]
        return "\n".join(lines) + "\n"

    def _repr_html_(self) -> str:
        properties = {
            "Call": self.call,
            "Observations": self.n,
            "Degrees of freedom": self.df,
            "spar": self.spar,
            "lambda": self.lambda_,
            "Leave-one-out error" if self.cv else "GCV": self.cv_crit,
        }
        return render_html("Smoothing spline (smooth.spline)", properties)
