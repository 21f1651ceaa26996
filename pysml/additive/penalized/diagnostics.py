"""Diagnostics of a fitted model: concurvity, basis dimensions, residual quantiles and R^2."""

import numpy as np

from ..._core.random.random_state import RRandomState
from ..._core.types import Bools, Floats, Ints
from ...formula.values import is_categorical, to_numeric
from ...linear.families import Family
from ...linear.irls import Observations
from ...linear.least_squares import compute_fast_r_factor
from .design import SmoothDesign
from .families import get_family_type
from .posterior import PenalizedFit
from .smooths import Variables

_NEIGHBOR_COUNT, _PERMUTATION_COUNT = 3, 10


def compute_unweighted_factor(design: SmoothDesign, variables: Variables, row_count: int) -> Floats:
    """Compute the R factor of the model matrix, without weights."""
    x = design.build_matrix(variables, row_count)
    return compute_fast_r_factor(x, np.zeros(row_count), np.ones(row_count))[:-1, :-1]


def compute_concurvity(r_factor: Floats, coef: Floats, columns: Ints, others: Ints) -> Floats:
    """Compute the fraction of the term at `columns` that lies in the span of the columns `others`.

    The three results are for the worst coefficients, for `coef`, and averaged over the basis.
    """
    if not len(others):
        return np.zeros(3)
    term = r_factor[:, columns]
    projected = np.linalg.qr(r_factor[:, others])[0].T @ np.hstack([term, np.linalg.qr(term)[0]])
    projected, cosines = np.hsplit(projected, 2)
    worst = np.linalg.norm(cosines, 2) ** 2
    observed = np.sum((projected @ coef[columns]) ** 2) / np.sum((term @ coef[columns]) ** 2)
    return np.array([worst, observed, np.sum(projected**2) / np.sum(term**2)])


def _find_neighbor_pairs(
    fit: PenalizedFit, smooth_index: int, columns: list[Floats]
) -> tuple[Ints, Ints]:
    """Return the row indices of neighboring points. For one variable they index the sorted rows."""
    from scipy.spatial import KDTree

    if len(columns) == 1:
        return np.arange(1, len(columns[0])), np.arange(len(columns[0]) - 1)
    smooth, points = fit.design.smooths[smooth_index], np.column_stack(columns)
    if smooth.spec.is_tensor_product:
        # The smooth is not isotropic, so scale each axis by its mean slope.
        coef, ranges = fit.coef[fit.design.smooth_slices[smooth_index]], np.ptp(points, axis=0)
        shifted = (smooth.basis(list((points + step).T)) for step in np.diag(ranges / 1000))
        changes = np.array([np.abs((x - smooth.basis(columns)) @ coef).mean() for x in shifted])
        points = (points - points.min(axis=0)) * changes / ranges**2
    rows = np.arange(len(points))
    nearest = KDTree(points).query(points, min(_NEIGHBOR_COUNT + 1, len(points)))[1]
    # With duplicate points a row need not be its own first neighbor, so sort it last and drop it.
    neighbors = np.take_along_axis(nearest, np.argsort(nearest == rows[:, None], kind="stable"), 1)
    return np.repeat(rows, nearest.shape[1] - 1), neighbors[:, :-1].ravel()


def compute_k_index(
    fit: PenalizedFit,
    smooth_index: int,
    variables: Variables,
    residuals: Floats,
    rng: RRandomState,
    permutation_count: int,
) -> tuple[float, float]:
    """Compute a smooth's k-index and its permutation p-value, or NaN if a variable is a factor.

    The k-index is the variance estimated from differences of neighboring residuals, divided by
    the mean squared residual.
    """
    values = [variables[index] for index in fit.design.smooths[smooth_index].spec.variables]
    if any(map(is_categorical, values)):
        return np.nan, np.nan
    first, second = _find_neighbor_pairs(fit, smooth_index, [to_numeric(value) for value in values])

    def estimate_variance(sequence: Floats) -> float:
        return float(np.mean((sequence[first] - sequence[second]) ** 2) / 2)

    n = len(residuals)
    order = np.argsort(to_numeric(values[0]), kind="stable") if len(values) == 1 else np.arange(n)
    observed = estimate_variance(residuals[order])
    smaller_count = sum(
        estimate_variance(residuals[rng.draw_sample(n, n)]) < observed
        for _ in range(permutation_count)
    )
    return observed / float(np.mean(residuals**2)), smaller_count / permutation_count


def simulate_quantile_responses(
    family: Family, mu: Floats, weights: Floats, scale: float, rng: RRandomState
) -> list[Floats]:
    """Simulate response vectors, by randomly assigning equally spaced probabilities to the rows."""
    n, family_type = len(mu), get_family_type(family)
    probabilities, responses = (np.arange(n) + 0.5) / n, []
    for _ in range(_PERMUTATION_COUNT):
        probabilities = probabilities[rng.draw_sample(n, n)]
        responses.append(family_type.compute_quantiles(probabilities, mu, weights, scale))
    return responses


def compute_adjusted_r_squared(
    data: Observations, mu: Floats, row_count: int, residual_df: float
) -> float:
    """Compute the adjusted R^2. Rows of zero weight count only if `row_count` includes them."""
    y, weights = data.y, data.weights
    rows = slice(None) if row_count == len(y) else weights > 0
    residual, total = (
        np.var((weights**0.5 * (y - mean))[rows]) for mean in (mu, np.average(y, weights=weights))
    )
    return float(1 - residual * (row_count - 1) / (total * residual_df)) if total else np.nan


def find_distant_points(grid: Floats, data: Floats, max_distance: float) -> Bools:
    """Flag the points of `grid` that are farther than `max_distance` from every row of `data`.

    Distances are measured with `grid` scaled to the unit square. A limit of 0 flags no point.
    """
    from scipy.spatial import KDTree

    ranges = np.ptp(grid, axis=0)
    return KDTree(data / ranges).query(grid / ranges)[0] > (max_distance or np.inf)
