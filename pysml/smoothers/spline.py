"""The cubic smoothing spline, with the knots and the parameter search of R's `smooth.spline`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.interpolate import BSpline

from .._core import input_validation
from .._core.errors import InputError
from .._core.types import Floats
from .banded import (
    RESPONSE,
    ROW_LENGTH,
    WEIGHT,
    compute_partial_trace,
    evaluate_rows,
    factorize_rows,
    solve_penalized,
)
from .brent import minimize_scalar
from .cubic_basis import compute_default_knot_count, fill_cubic_basis, fill_penalty
from .spar import (
    DF_TOLERANCE,
    SPAR_LIMITS,
    compute_lambda,
    is_df_attainable,
    search_spar,
    solve_spar,
)
from .spline_data import SplineData

_SPAR_INTERVAL = (-1.5, 1.5)  # the interval that R searches
_ENDPOINT_OFFSET = 1e-11  # R evaluates the leverage of the last x this far inside the unit interval
_MIN_DENOMINATOR = 1e-12  # if 1 - leverage is smaller, rounding error dominates a criterion
_MIN_IMPROVEMENT = 1e-4  # the relative rounding error of a criterion at `_MIN_DENOMINATOR`

# Returns the value of a selection criterion and its smallest denominator, before squaring.
_Criterion = Callable[[], tuple[float, float]]


class _SplineSolver:
    """The penalized problem, reduced to a row per coefficient so that each lambda is cheap.

    `lambda_`, `df` and `coef` belong to the most recent solution.
    """

    def __init__(self, data: SplineData, knot_count: int) -> None:
        n, coef_count = len(data.x), knot_count + 2
        self._data, self._total_weight = data, float(data.weights.sum())
        # The extra row is the last x at R's offset. It is used only for that leverage.
        unit_x = np.empty(n + 1)
        unit_x[:n] = (data.x - data.x[0]) / (data.x[-1] - data.x[0])
        unit_x[n] = 1 - _ENDPOINT_OFFSET
        knot_step = (n - 1) / (knot_count - 1)
        knot_indices = (1 + np.arange(knot_count) * knot_step).astype(np.int64) - 1
        self.knots = np.concatenate([np.zeros(3), unit_x[knot_indices[:-1]], np.ones(4)])

        rows, first_columns = np.zeros((n + 1, ROW_LENGTH)), np.empty(n + 1, np.int64)
        fill_cubic_basis(self.knots, unit_x, rows, first_columns)
        rows[:n, RESPONSE], rows[:n, WEIGHT] = data.y, data.weights
        rows[n, WEIGHT] = data.weights[-1]
        self._reduced_rows = np.zeros((coef_count, ROW_LENGTH))
        self._unpenalized_rss = data.within_sum_of_squares + factorize_rows(
            rows[:n], first_columns[:n], self._reduced_rows
        )
        self._penalty = np.zeros((knot_count, ROW_LENGTH))
        fill_penalty(self.knots, self._penalty)
        data_trace = compute_partial_trace(self._reduced_rows, 2, coef_count - 3)
        self.trace_ratio = data_trace / compute_partial_trace(self._penalty, 2, coef_count - 3)

        self._uses_endpoint_offset = True
        self._factor = np.empty((coef_count, ROW_LENGTH))
        self.coef, self._inverse = np.zeros(coef_count + 3), np.empty((coef_count, 4, 4))
        self._endpoint_output, reduced_output = np.empty((2, 2)), np.empty((2, coef_count))
        # The arguments of `evaluate_rows` are built once, because each step of a search needs them.
        solution, diagonal = (self.coef, self._inverse), np.arange(coef_count)
        self._reduced_arguments = self._reduced_rows, diagonal, *solution, reduced_output
        self._endpoint_arguments = rows[-2:], first_columns[-2:], *solution, self._endpoint_output
        self._data_arguments = rows[:n], first_columns[:n], *solution

    def solve_at_lambda(self, lambda_: float) -> float:
        """Solve the problem, and return the degrees of freedom."""
        solve_penalized(
            self._reduced_rows, self._penalty, lambda_, self._factor, self.coef, self._inverse
        )
        self._reduced_rss, trace = evaluate_rows(*self._reduced_arguments)
        evaluate_rows(*self._endpoint_arguments)
        leverage_change = float(self._endpoint_output[1, 1] - self._endpoint_output[1, 0])
        self._endpoint_error = leverage_change if self._uses_endpoint_offset else 0.0
        self.lambda_, self.df = lambda_, trace + self._endpoint_error
        return self.df

    def solve_at_spar(self, spar: float) -> float:
        return self.solve_at_lambda(compute_lambda(spar, self.trace_ratio))

    def compute_fitted_and_leverages(self) -> tuple[Floats, Floats]:
        out = np.empty((2, len(self._data.x)))
        evaluate_rows(*self._data_arguments, out)
        out[1, -1] += self._endpoint_error
        return out[0], out[1]

    def compute_gcv(self, df_offset: float, penalty: float) -> tuple[float, float]:
        """Return the generalized cross-validation score and its denominator, before squaring."""
        denominator = abs(1 - (df_offset + penalty * self.df) / self._total_weight)
        mean_square = (self._unpenalized_rss + self._reduced_rss) / self._total_weight
        return mean_square / denominator**2 if denominator else math.inf, denominator

    def compute_loo_error(self) -> tuple[float, float]:
        """Return the leave-one-out error and its smallest denominator, before squaring."""
        (fitted, leverages), data = self.compute_fitted_and_leverages(), self._data
        press = data.weights @ ((data.y - fitted) / (1 - leverages)) ** 2
        return float(data.within_sum_of_squares + press) / len(fitted), float(1 - leverages.max())

    def minimize_criterion(self, compute_criterion: _Criterion, tol: float) -> tuple[float, int]:
        """Return the spar that minimizes a criterion, and the number of evaluations."""

        def evaluate_spar(spar: float) -> float:
            self.solve_at_spar(spar)
            value, denominator = compute_criterion()
            is_usable = self._uses_endpoint_offset or denominator > _MIN_DENOMINATOR
            return value if is_usable else math.inf

        r_result = minimize_scalar(evaluate_spar, *_SPAR_INTERVAL, tol)
        if compute_criterion()[1] > _MIN_DENOMINATOR + 1000 * abs(self._endpoint_error):
            return r_result
        # Near interpolation, the error from R's offset dominates the denominator and can create a
        # spurious minimum. Search again without the offset.
        self._uses_endpoint_offset, r_lambda = False, self.lambda_
        value_at_r_spar = evaluate_spar(r_result[0])
        exact_result = minimize_scalar(evaluate_spar, *_SPAR_INTERVAL, tol)
        if compute_criterion()[0] < value_at_r_spar * (1 - _MIN_IMPROVEMENT):
            return exact_result
        self._uses_endpoint_offset = True
        self.solve_at_lambda(r_lambda)
        return r_result

    def match_df(self, df: float, tol: float) -> tuple[float, int]:
        """Return the spar that gives `df`, and the number of evaluations in R's search."""
        spar, evaluation_count = search_spar(self.solve_at_spar, df, _SPAR_INTERVAL, tol)
        is_matched = abs(self.df - df) <= DF_TOLERANCE * df
        return spar if is_matched else self._match_df_exactly(df), evaluation_count

    def _match_df_exactly(self, df: float) -> float:
        """Return the spar that gives `df`, which may lie outside the interval that R searches."""
        max_df, min_df = map(self.solve_at_spar, SPAR_LIMITS)
        weighted_count = int(np.count_nonzero(self._data.weights))
        if df > weighted_count:
            raise InputError(
                f"df = {df:g} cannot be reached: only {weighted_count} distinct x have a positive "
                "weight."
            )
        max_df = min(max_df, weighted_count)
        if not is_df_attainable(df, min_df, max_df):
            raise InputError(
                f"df = {df:g} cannot be reached: {len(self._penalty)} knots allow a df from 2 to "
                f"{max_df:.3g}. Pass all_knots=True for a knot at every distinct x."
            )
        return solve_spar(self.solve_at_spar, df, min_df, max_df)


@dataclass(frozen=True)
class SplineCurve:
    """A cubic spline on [start, start + width], extrapolated linearly. `knots` lie in [0, 1]."""

    knots: Floats
    coef: Floats
    start: float
    width: float

    def __call__(self, x: Floats, derivative: int = 0) -> Floats:
        unit_x = (x - self.start) / self.width
        spline = BSpline.construct_fast(self.knots, self.coef, 3)
        clipped_x = np.clip(unit_x, 0, 1)
        values, is_outside = spline(clipped_x, derivative), np.abs(unit_x - clipped_x) > 0
        if derivative == 0:
            boundary_slopes = spline(clipped_x[is_outside], 1)
            values[is_outside] += (unit_x - clipped_x)[is_outside] * boundary_slopes
        elif derivative > 1:
            values[is_outside] = 0.0
        return values / self.width**derivative


@dataclass(frozen=True)
class SplineFit:
    """A fitted smoothing spline.

    `fitted` and `leverages` have a value per distinct x. `score` is the GCV score or the
    leave-one-out error. `spar` is NaN if lambda was specified.
    """

    curve: SplineCurve
    fitted: Floats
    leverages: Floats
    spar: float
    lambda_: float
    trace_ratio: float
    score: float
    evaluation_count: int


def fit_spline(
    data: SplineData,
    *,
    df: Any,
    spar: Any,
    lambda_: Any,
    leave_one_out: bool,
    all_knots: Any,
    knot_count: Any,
    df_offset: float = 0.0,
    penalty: float = 1.0,
    spar_tol: float = 1e-4,
) -> SplineFit:
    """Fit a spline at `df`, `spar` or `lambda_`, or else minimize GCV or the leave-one-out error.

    As in R, the `spar` that a search returns is its best iterate, and all other fields belong to
    its last iterate.
    """
    if sum(value is not None for value in (df, spar, lambda_)) > 1:
        raise InputError("Specify only one of df, spar and lambda.")
    solver = _SplineSolver(data, _select_knot_count(len(data.x), all_knots, knot_count))
    if lambda_ is None and not solver.trace_ratio:
        raise InputError(
            "spar has no scale, because all interior values of x have zero weight. Specify lambda."
        )
    evaluation_count = 0
    with np.errstate(all="ignore"):
        if lambda_ is not None:
            solver.solve_at_lambda(
                input_validation.validate_float("lambda", lambda_, exclusive_minimum=0)
            )
        elif spar is not None:
            solver.solve_at_spar(
                input_validation.validate_float(
                    "spar", spar, minimum=SPAR_LIMITS[0], maximum=SPAR_LIMITS[1]
                )
            )
        elif df is not None:
            target_df = input_validation.validate_float("df", df, minimum=2, maximum=len(data.x))
            spar, evaluation_count = solver.match_df(target_df, spar_tol)
        else:
            compute_gcv = partial(solver.compute_gcv, df_offset, penalty)
            criterion = solver.compute_loo_error if leave_one_out else compute_gcv
            spar, evaluation_count = solver.minimize_criterion(criterion, spar_tol)
        fitted, leverages = solver.compute_fitted_and_leverages()
        gcv_df = df_offset + penalty * leverages.sum()
        score = _compute_score(data, fitted, leverages, leave_one_out, gcv_df)
    if not np.isfinite(fitted).all():
        raise InputError(
            "The fitted values of the spline overflowed. Rescale y, or use a less extreme spar or "
            "lambda."
        )
    curve = SplineCurve(solver.knots, solver.coef[:-3], data.x[0], data.x[-1] - data.x[0])
    spar = math.nan if spar is None else float(spar)
    return SplineFit(
        curve, fitted, leverages, spar, solver.lambda_, solver.trace_ratio, score, evaluation_count
    )


def _select_knot_count(unique_count: int, all_knots: Any, knot_count: Any) -> int:
    if input_validation.validate_boolean("all_knots", all_knots):
        if knot_count is not None:
            raise InputError("Specify all_knots or a number of knots, not both.")
        return unique_count
    if knot_count is None:
        return compute_default_knot_count(unique_count)
    return input_validation.validate_integer("the number of knots", knot_count, 4, unique_count)


def _compute_score(
    data: SplineData, fitted: Floats, leverages: Floats, leave_one_out: bool, gcv_df: float
) -> float:
    """Compute the criterion over the individual rows. The search computes it per distinct x."""
    indices = data.value_indices
    unit_leverages = (leverages / np.where(data.weights > 0, data.weights, 1))[indices]
    row_leverages = unit_leverages * data.row_weights if leave_one_out else gcv_df / len(indices)
    errors = (data.row_y - fitted[indices]) / (1 - row_leverages)
    return float(data.row_weights @ errors**2 / data.row_weights.sum())
