"""The reference for a `smooth.spline` that R gets wrong: the exact fit at a certified lambda."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from ...core.call_translation import parse_constant_argument, parse_named_arguments
from ...core.case import ComparisonContext, IndependentReference
from ...core.comparison import (
    AUXILIARY,
    UNITS,
    Comparison,
    Quantities,
    are_passing,
    check_zero,
    compare_quantities,
    compare_quantity,
    list_quantity_names,
)
from ...core.tolerances import OPTIMALITY
from .exact_spline import ExactFit, ExactSpline
from .tolerances import DF_SEARCH, SPLINE

MISSED_DF = "R's `smooth.spline` silently misses a `df` that needs a spar outside -1.5 to 1.5."
LOST_DIGITS = (
    "With a heavy penalty or close knots, the normal equations of R's `smooth.spline` lose digits."
)
FALSE_MINIMUM = (
    "R's `smooth.spline` can stop at a false minimum of GCV or CV, where it almost interpolates."
)
DERIVATIVE_NAMES = ("predictions", "slope", "curvature")
_MAX_SPAR = 1.5
_LOG_LAMBDA_PER_SPAR = 3 * math.log(256)
# The search ends in an interval of at most 1.34e-4 in spar, so the criterion rises at twice that.
_SPAR_STEP = 3e-4


class _SplineProblem:
    """The rows and knots of R's fit, and the arguments of its call."""

    def __init__(self, context: ComparisonContext) -> None:
        data, self._context = context.r[AUXILIARY], context
        self._indices, self._y = data["indices"].astype(int), data["y"]
        self._weights = data["weights"] / data["weights"][data["weights"] > 0].mean()
        self._totals = np.bincount(self._indices, self._weights)
        divisors = np.where(self._totals > 0, self._totals, 1)
        self._shares = self._weights / divisors[self._indices]
        self._means = np.bincount(self._indices, self._shares * self._y)
        self._start, self._width = data["x"][0], np.ptp(data["x"])
        unit_x = (data["x"] - self._start) / self._width
        self._spline = ExactSpline(data["knots"], unit_x, self._means, self._totals)
        self.solve_at_lambda = cache(self._spline.solve_at_lambda)
        self.r_lambda, self._ratio = data["lambda"].item(), data["ratio"].item()
        self._is_leave_one_out = bool(self.get_argument("cv"))

    def get_argument(self, name: str) -> float | None:
        return parse_constant_argument(self._context.case.call, name)

    def to_spar(self, lambda_: float) -> float:
        return 1 / 3 + math.log(lambda_ / self._ratio) / _LOG_LAMBDA_PER_SPAR

    def compute_quantities(self, fit: ExactFit) -> Quantities:
        """Return the quantities that `fit` determines, among those that either side has."""
        fitted = self._means - fit.residuals
        quantities = {
            "fitted": fitted,
            "row_fitted": fitted[self._indices],
            "leverages": fit.leverages,
            "df": fit.leverages.sum(),
            "score": self._compute_score(fit),
        }
        if "new" in self._context.variables:
            x = (np.ravel(self._context.variables["new"]).astype(float) - self._start) / self._width
            for order, name in enumerate(DERIVATIVE_NAMES):
                if name in self._context.r:
                    values = self._spline.evaluate_curve(fit, x, order)
                    quantities[name] = values / self._width**order
        names = quantities.keys() & {*self._context.r, *self._context.python}
        return {name: quantities[name] for name in sorted(names)} | {UNITS: self._context.r[UNITS]}

    def compute_criterion(self, fit: ExactFit) -> float:
        """Return what the search minimizes. Unlike the score, it leaves out all rows of an x."""
        within = self._weights @ (self._y - self._means[self._indices]) ** 2
        if self._is_leave_one_out:
            return float(within + self._totals @ (fit.residuals / fit.complements) ** 2)
        residual_df = self._compute_residual_df(fit, int(np.count_nonzero(self._weights)))
        return float((within + self._totals @ fit.residuals**2) / residual_df**2)

    def _compute_score(self, fit: ExactFit) -> float:
        residuals = self._y - self._means[self._indices] + fit.residuals[self._indices]
        denominators = (
            1 - self._shares + self._shares * fit.complements[self._indices]
            if self._is_leave_one_out
            else self._compute_residual_df(fit, len(self._y)) / len(self._y)
        )
        return float(np.average((residuals / denominators) ** 2, weights=self._weights))

    def _compute_residual_df(self, fit: ExactFit, row_count: float) -> float:
        """Return `row_count` minus the penalized df, without cancellation near interpolation."""
        penalty, has_weight = self.get_argument("penalty") or 1, self._totals > 0
        limit = row_count - (self.get_argument("df.offset") or 0) - penalty * has_weight.sum()
        return float(limit + penalty * fit.complements[has_weight].sum())


@np.errstate(all="ignore")
def compute_spline_reference(context: ComparisonContext) -> IndependentReference | None:
    """Return the exact spline, if it shows that R's is wrong.

    After a search, lambda is pysml's. There is no reference unless the checks certify that it
    solves the search's problem.
    """
    if not context.r.get(AUXILIARY):
        return None
    problem, model = _SplineProblem(context), context.model
    is_fixed = bool({"spar", "lambda"} & parse_named_arguments(context.case.call).keys())
    lambda_ = problem.r_lambda if is_fixed else model.lambda_
    if not (0 < lambda_ < math.inf and 0 < problem.r_lambda < math.inf):
        return None
    uses_endpoint_offset, checks = True, []
    description = None if _is_r_accurate(problem, context.r) else LOST_DIGITS
    if not is_fixed and (df := problem.get_argument("df")):
        checks = [_check_df(problem, lambda_, df)]
        description = description if _check_df(problem, problem.r_lambda, df).passed else MISSED_DF
    elif not is_fixed:
        if _has_false_minimum(problem, lambda_):
            uses_endpoint_offset, description = False, FALSE_MINIMUM
        checks = [_check_minimum(problem, lambda_, uses_endpoint_offset)]
    if description is None:
        return None
    fit = problem.solve_at_lambda(lambda_, uses_endpoint_offset)
    quantities = problem.compute_quantities(fit)
    components = _build_model_components(fit, quantities)
    if not is_fixed:
        components |= {"lambda": lambda_, "spar": problem.to_spar(lambda_)}
    quantities["next_runif"] = context.r["next_runif"]
    if "spar" in context.r:
        quantities["log_lambda"] = math.log(lambda_)
        quantities["spar"] = context.r["spar"] if is_fixed else model.spar
        if not is_fixed:
            checks.append(
                check_zero("spar error", model.spar - problem.to_spar(lambda_), DF_SEARCH)
            )
    reference = IndependentReference(description, quantities, checks, model_components=components)
    return reference if are_passing(checks) else None


def _build_model_components(fit: ExactFit, quantities: Quantities) -> Quantities:
    """Return the components of R's `smooth.spline` object that `fit` determines."""
    names = {"y": "fitted", "df": "df", "cv.crit": "score"}
    components = {key: quantities[name] for key, name in names.items() if name in quantities}
    return components | {"lev": fit.leverages, "fit": {"coef": fit.coefficients.astype(float)}}


@np.errstate(all="ignore")
def check_exact_curve(context: ComparisonContext) -> list[Comparison]:
    """Compare a curve that is not R's with the exact one, so that R's noise cannot hide a fault."""
    tolerances = dict.fromkeys(sorted(context.r.keys() & {"fitted", "predictions"}), SPLINE)
    if not context.r.get(AUXILIARY) or are_passing(
        compare_quantities(tolerances, context.r, context.python)
    ):
        return []
    problem = _SplineProblem(context)
    exact = problem.compute_quantities(problem.solve_at_lambda(context.model.lambda_, True))
    rows = compare_quantities(tolerances, exact, context.python)
    return [replace(row, quantity=f"exact {row.quantity}") for row in rows]


def _is_r_accurate(problem: _SplineProblem, r: Quantities) -> bool:
    """Return whether R's quantities are those of the exact spline at R's own lambda."""
    exact = problem.compute_quantities(problem.solve_at_lambda(problem.r_lambda, True))
    return are_passing(
        compare_quantities(dict.fromkeys(list_quantity_names(exact), SPLINE), exact, r)
    )


def _check_df(problem: _SplineProblem, lambda_: float, df: float) -> Comparison:
    actual = problem.solve_at_lambda(lambda_, True).leverages.sum()
    return compare_quantity("requested df", df, actual, DF_SEARCH)


def _has_false_minimum(problem: _SplineProblem, lambda_: float) -> bool:
    """Return whether R's offset lowers its minimum, and `lambda_` is better without the offset."""
    with_offset, without_offset, alternative = (
        problem.compute_criterion(problem.solve_at_lambda(*arguments))
        for arguments in ((problem.r_lambda, True), (problem.r_lambda, False), (lambda_, False))
    )
    return max(with_offset, alternative) < without_offset * (1 - 1e-4)


def _check_minimum(
    problem: _SplineProblem, lambda_: float, uses_endpoint_offset: bool
) -> Comparison:
    """Check that the criterion is no lower on either side of `lambda_`, nor at R's lambda."""
    factor = math.exp(_LOG_LAMBDA_PER_SPAR * _SPAR_STEP)
    candidates = [
        candidate
        for candidate in (lambda_ / factor, lambda_ * factor)
        if abs(problem.to_spar(candidate)) <= _MAX_SPAR
    ]
    candidates += [problem.r_lambda] * (not 1 / factor < problem.r_lambda / lambda_ < factor)
    value, *others = (
        problem.compute_criterion(problem.solve_at_lambda(candidate, uses_endpoint_offset))
        for candidate in (lambda_, *candidates)
    )
    return compare_quantity("criterion excess", min([value, *others]), value, OPTIMALITY)
