"""Fitting a penalized model: initialization, smoothness selection and convergence checks."""

import copy
import math
from dataclasses import replace

import numpy as np

from ..._core import input_validation
from ..._core.blas import limit_blas_threads
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.types import Floats
from ...linear.convergence import check_separation, report_nonconvergence
from ...linear.families import LINKS, Family
from ...linear.irls import Observations, compute_working_values
from ...linear.least_squares import compute_fast_r_factor
from .criteria import Criterion, Point
from .design import SmoothDesign, WorkingDesign
from .families import get_family_type
from .families.family_type import SaturatedLikelihood
from .identifiability import find_identifiable_subspace
from .pirls import IRLSSolution, IRLSSolver, LeastSquaresSolver
from .posterior import PenalizedFit, RebasedFit
from .settings import PenalizedFitSettings
from .smoothing_optimizer import (
    CONVERGED,
    OptimizationResult,
    minimize_least_squares_score,
    minimize_score,
    refine_optimum,
)
from .smoothing_parameters import compute_initial_parameters, resolve_fixed_parameters

_FIXED_SP_EPSILON = 1e-7  # the IRLS tolerance if no smoothing parameter is free
_RESTART_OFFSETS = (2.0, 5.0, 10.0)  # added to the log smoothing parameters
_EPS = float(np.finfo(float).eps)
# mgcv's fit is returned unless the response's unit loosens its tolerance by more than this factor,
# and that changes a fitted value by more than this fraction of the response's standard deviation.
_MAX_TOLERANCE_INFLATION, _MAX_UNIT_EFFECT = 10.0, 1e-3


@limit_blas_threads()
@np.errstate(all="ignore")
def fit_penalized_model(
    design: SmoothDesign,
    working: WorkingDesign,
    data: Observations,
    trials: Floats,
    family: Family,
    settings: PenalizedFitSettings,
) -> PenalizedFit:
    """Select the free smoothing parameters, and estimate the coefficients at them."""
    settings, x, link = settings.validate_values(), working.x, LINKS[family.link]
    _validate_response(data.y, family)
    is_least_squares = family.link == get_family_type(family).least_squares_link
    # mgcv has a separate optimizer for GCV and UBRE of a least-squares fit.
    is_least_squares_gcv = is_least_squares and not settings.uses_likelihood
    r_factor = _compute_initial_factor(x, data, family, is_least_squares)
    scaling_factor = r_factor
    if is_least_squares_gcv and not (data.weights == 1).all():  # its initial sp ignore the weights
        scaling_factor = compute_fast_r_factor(x, data.y, np.sign(data.weights))
    squared_norms = np.square(scaling_factor[:, :-1] @ working.from_original).sum(axis=0)
    sp = resolve_fixed_parameters(design, settings.sp, squared_norms)
    is_free, is_penalized = np.isnan(sp), working.penalties.any(axis=0)
    # Penalized columns come first, so that ML's Hessian is the leading block of REML's.
    subspace, null_space = find_identifiable_subspace(r_factor, is_penalized, is_least_squares_gcv)
    r_factor = _project_factor(r_factor, subspace)
    penalties, scale = working.penalties @ np.abs(subspace), settings.get_known_scale(family)
    nonzero_weight_count = int(np.count_nonzero(data.weights))
    row_count = len(x) if settings.count_zero_weights else nonzero_weight_count
    unpenalized_count = int(np.count_nonzero(~is_penalized))
    if not (settings.count_aliased_columns or scale):  # with a known scale it only adds a constant
        unpenalized_count -= null_space.shape[1]
    if (is_free.any() or not scale) and not settings.allow_nonconvergence:
        _validate_residual_df(nonzero_weight_count, subspace.shape[1] - int(is_penalized.sum()))
    solver: LeastSquaresSolver | IRLSSolver
    if is_least_squares:
        solver = LeastSquaresSolver(r_factor)
    else:
        epsilon = 0.0 if is_free.any() else _FIXED_SP_EPSILON
        identifiable_x = x.T[subspace.argmax(axis=0)].T
        solver = IRLSSolver(identifiable_x, data, family, settings.max_iterations, epsilon)
    criterion = Criterion(
        name=settings.method if settings.uses_likelihood else "UBRE" if scale else "GCV",
        solver=solver,
        penalties=penalties[is_free],
        fixed_penalty=sp[~is_free] @ penalties[~is_free],
        is_penalized=penalties.any(axis=0),
        unpenalized_count=unpenalized_count,
        row_count=nonzero_weight_count if is_least_squares_gcv else row_count,
        gamma=settings.gamma,
        scale=scale,
        saturated_likelihood=(
            _build_saturated_likelihood(data, trials, family) if settings.uses_likelihood else None
        ),
    )
    start = np.log(compute_initial_parameters(design, squared_norms))[is_free]

    def select_smoothness(criterion: Criterion) -> tuple[OptimizationResult, Floats]:
        result = _minimize_criterion(criterion, start, data, family, settings, is_least_squares_gcv)
        if len(start) and any(smooth.basis.has_arbitrary_sign for smooth in design.smooths):
            result = refine_optimum(result)
        return result, x @ (subspace @ result.point.solution.coef) + data.offset

    result, eta = select_smoothness(criterion)
    inflation = _estimate_tolerance_inflation(result.point, family, is_least_squares_gcv)
    if inflation > _MAX_TOLERANCE_INFLATION and not settings.r_stopping_rule:
        invariant_result, invariant_eta = select_smoothness(_make_unit_invariant(criterion))
        differences = np.abs(link.inverse_link(invariant_eta) - link.inverse_link(eta))[
            data.weights > 0
        ]
        if differences.max() > _MAX_UNIT_EFFECT * data.y[data.weights > 0].std() > 0:
            report_deviation("R stops early for a response in this unit.", r_stopping_rule=True)
            result, eta = invariant_result, invariant_eta
    sp[is_free] = np.exp(result.point.parameters[: len(start)])
    if isinstance(solution := result.point.solution, IRLSSolution):
        r_factor = _project_factor(
            compute_fast_r_factor(x, data.y, solution.weights.fisher), subspace
        )
    transforms = working.to_original @ subspace, subspace.T @ working.from_original
    fit = replace(
        PenalizedFit.from_optimum(design, result, r_factor[:-1, :-1], transforms, sp, is_free, eta),
        row_count=row_count,
        null_space=working.to_original @ null_space if null_space.size else None,
    )
    _check_convergence(fit, data, family, result, working, settings)
    if working.parametric_basis is None:
        return fit
    return RebasedFit.from_fit(fit, working.parametric_basis.coefficient_map)


def _validate_response(y: Floats, family: Family) -> None:
    input_validation.validate_magnitudes(y[:, None], ["the response"])
    if family.link == "log" and 0 < np.abs(y).mean() < 100 * _EPS:
        raise InputError(f"The log link gives no mean below {_EPS:.1e}. Rescale the response.")


def _validate_residual_df(row_count: int, unpenalized_rank: int) -> None:
    if row_count <= unpenalized_rank:
        raise InputError(
            f"The {unpenalized_rank} unpenalized coefficients interpolate the data (n_samples = "
            f"{row_count}), so no scale or smoothness can be estimated. Remove a term, or pass "
            "allow_nonconvergence=True."
        )


def _compute_initial_factor(
    x: Floats, data: Observations, family: Family, is_least_squares: bool
) -> Floats:
    """Compute the weighted R factor of `x` and the working response at the initial means."""
    if is_least_squares:
        return compute_fast_r_factor(x, data.y - data.offset, data.weights)
    mu = data.compute_initial_mean(family)
    return compute_fast_r_factor(
        x, *compute_working_values(data, family, LINKS[family.link].link(mu), mu)
    )


def _project_factor(r_factor: Floats, subspace: Floats) -> Floats:
    """Convert the R factor of [X y] to that of [X @ subspace, y]."""
    return np.linalg.qr(np.column_stack([r_factor[:, :-1] @ subspace, r_factor[:, -1]]), "r")


def _build_saturated_likelihood(
    data: Observations, trials: Floats, family: Family
) -> SaturatedLikelihood:
    has_weight = data.weights > 0
    return get_family_type(family).build_saturated_likelihood(
        family, data.y[has_weight], data.weights[has_weight], trials[has_weight]
    )


def _estimate_tolerance_inflation(
    point: Point, family: Family, is_least_squares_gcv: bool
) -> float:
    """Return the ratio of mgcv's stopping tolerance at `point` to the unit-invariant one.

    mgcv adds 1 to a sum of squares, and measures a log likelihood's change relative to its value.
    """
    criterion = point.criterion
    if not family.has_dispersion:
        return 1.0
    if not len(criterion.penalties):  # only the coefficients are iterated
        is_iterative = isinstance(criterion.solver, IRLSSolver)
        has_unit = get_family_type(family).is_deviance_unit_dependent and is_iterative
        return 1 + 1 / (point.solution.deviance or _EPS) if has_unit else 1.0
    if is_least_squares_gcv:
        return 1 + 1 / (abs(point.score) or _EPS)
    return point.score_magnitude / criterion.row_count if criterion.is_likelihood else 1.0


def _make_unit_invariant(criterion: Criterion) -> Criterion:
    solver = copy.copy(criterion.solver)
    if isinstance(solver, IRLSSolver):
        solver.deviance_floor = 0.0
    return replace(criterion, solver=solver, is_unit_invariant=True)


def _minimize_criterion(
    criterion: Criterion,
    start: Floats,
    data: Observations,
    family: Family,
    settings: PenalizedFitSettings,
    is_least_squares_gcv: bool,
) -> OptimizationResult:
    """Minimize `criterion` from the log smoothing parameters `start`."""
    if criterion.is_likelihood and not criterion.scale:
        null_scale = np.mean(
            data.weights * family.compute_unit_deviances(data.y, np.full(1, data.y.mean()))
        )
        if not null_scale > 0:
            raise InputError(f"The response is constant, so {criterion.name} has no optimum.")
        start = np.append(start, math.log(null_scale / 10))
    point = criterion.evaluate_point(start)
    if not len(start):
        return OptimizationResult(point)
    if point.score == math.inf:
        raise InputError(
            f"The {criterion.name} score cannot be computed (n_samples = {len(data.y)}). "
            "There are too few rows for this model, or the response is too large."
        )
    if is_least_squares_gcv:
        return minimize_least_squares_score(point, settings.gcv_tolerance)
    return _minimize_with_restarts(point, settings.newton_tolerance)


def _minimize_with_restarts(start: Point, tolerance: float) -> OptimizationResult:
    """Minimize the score, and restart from larger smoothing parameters if IRLS does not converge.

    An undersmoothed fit can put a mean on the boundary of its domain, where the optimizer stalls.
    """
    best, criterion = minimize_score(start, tolerance), start.criterion
    is_sp = np.arange(len(start.parameters)) < len(criterion.penalties)
    for offset in _RESTART_OFFSETS:
        if best.point.solution.converged or not is_sp.any():
            break
        point = criterion.evaluate_point(start.parameters + offset * is_sp)
        if point.solution.converged:
            best = min(
                best, minimize_score(point, tolerance), key=lambda result: result.point.score
            )
    return best


def _check_convergence(
    fit: PenalizedFit,
    data: Observations,
    family: Family,
    result: OptimizationResult,
    working: WorkingDesign,
    settings: PenalizedFitSettings,
) -> None:
    """Report separation and nonconvergence, as an error or a warning according to `settings`."""

    def find_largest_term() -> str:
        coef = working.from_original @ fit.coef
        ranges = {
            label: np.ptp(working.x[:, columns] @ coef[columns])
            for label, columns in fit.design.term_columns.items()
        }
        return max(ranges, key=ranges.__getitem__, default="the intercept")

    mu, is_allowed = LINKS[family.link].inverse_link(fit.eta), settings.allow_nonconvergence
    if check_separation(family, data, fit.eta, mu, find_largest_term, is_allowed):
        return
    if not result.point.solution.converged:
        message = "The coefficients did not converge. Increase maxit, or try another link."
        is_allowed = is_allowed or settings.has_explicit_iteration_limit
        # No argument reproduces R here, because each implementation stalls at a different point.
        if result.point.solution.is_on_boundary and not is_allowed:
            raise InputError(
                f"The coefficients did not converge, because the {family.link} link puts a mean on "
                f"the boundary of the range that {family.family} allows. Try another link. To get "
                "the last iterate, which can differ from R's, pass allow_nonconvergence=True."
            )
        report_nonconvergence(message, is_allowed)
    elif result.status != CONVERGED:
        gradient = np.abs(result.derivatives[0])
        # With a smaller gradient, only rounding error stopped the optimizer.
        if gradient.max() > 1e-5 * result.point.score_magnitude > 0:
            names = [*np.array(fit.design.penalty_names)[fit.is_free], "the scale"]
            message = (
                f"Smoothness selection did not converge ({result.status}). The gradient is "
                f"largest for {names[gradient.argmax()]}."
            )
            report_nonconvergence(message, is_allowed)
