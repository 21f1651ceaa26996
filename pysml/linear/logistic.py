"""R's IRLS iterates for an unweighted logistic regression, on a subset of the rows of a matrix.

Resampling needs only coefficients. One pass over cache-sized blocks therefore computes the linear
predictor, the deviance and the normal equations together, and the subset is never copied.
"""

import math

import numpy as np
from scipy.linalg import lapack

from .._core.jit.decorators import jit_entry, jit_fastmath, jit_helper, to_jit_array
from .._core.jit.simd_exp import compute_exp
from .._core.jit.simd_scalar import allocate_aligned
from .._core.types import Floats, Ints
from .gram_matrix import MAX_TILED_COLUMN_COUNT, accumulate_upper_gram
from .irls import R_EPSILON, R_MAX_ITERATIONS
from .least_squares import factorize_gram

_BLOCK_ROW_COUNT = 256  # the product of this many factors of at most 2 cannot overflow
_BLOCK_STRIDE = _BLOCK_ROW_COUNT + 8  # a power of two would map all columns to the same cache sets
_MAX_LOGIT = 30.0  # beyond it, R saturates the link
_INITIAL_LOGIT = math.log(3)  # R starts from means of 1/4 and 3/4


def fit_logistic_coefficients(x: Floats, y: Floats, rows: Ints) -> Floats | None:
    """Return the intercept and the slopes for the 0/1 response `y`, fitted to `rows`.

    The result is None if the problem needs `fit_glm`: if it is wide, ill-conditioned or nearly
    separated. Column-major `x` is fastest.
    """
    if (order := x.shape[1] + 2) > MAX_TILED_COLUMN_COUNT:
        return None
    data = to_jit_array(x.T, np.float64), to_jit_array(y, np.float64), to_jit_array(rows, np.int64)
    workspace = allocate_aligned((order, _BLOCK_STRIDE)), allocate_aligned((3, _BLOCK_STRIDE))
    coef, gram = np.empty(0), np.empty((order, order))
    deviance = _scan_rows(*data, coef, *workspace, gram)
    for _ in range(R_MAX_ITERATIONS):
        if (r_factor := factorize_gram(gram)) is None:
            return None
        previous_coef, previous_deviance = coef, deviance
        coef = lapack.dtrtrs(r_factor[:-1, :-1], r_factor[:-1, -1])[0]
        # The quadratic model predicts convergence, after which no Gram matrix is needed.
        step = r_factor[:-1, :-1] @ (coef - previous_coef) if len(previous_coef) else np.inf
        is_last = np.sum(step**2) < R_EPSILON * deviance
        deviance = _scan_rows(*data, coef, *workspace, gram[:0] if is_last else gram)
        if math.isnan(deviance):
            return None
        if abs(deviance - previous_deviance) < R_EPSILON * (deviance + 0.1):
            return coef
        if is_last:
            _scan_rows(*data, coef, *workspace, gram)
    return None


@jit_entry
def _scan_rows(
    columns: Floats,
    y: Floats,
    rows: Ints,
    coef: Floats,
    block: Floats,
    scratch: Floats,
    gram: Floats,
) -> float:
    """Return the deviance at `coef`, or at the initial means if it is empty. NaN is saturation.

    Unless it is empty, `gram` receives the upper triangle for the weighted [1 x z], where z is the
    working response. `block` holds these columns for a few rows.
    """
    gram[:], block[0] = 0.0, 1.0
    deviance = 0.0
    for start in range(0, len(rows), _BLOCK_ROW_COUNT):
        indices = rows[start : start + _BLOCK_ROW_COUNT]
        eta, signs = block[-1, : len(indices)], scratch[0, : len(indices)]
        weights = scratch[1, : len(indices)]
        for k in range(len(indices)):
            signs[k] = 2 * y[np.uint64(indices[k])] - 1
            eta[k] = coef[0] if len(coef) else _INITIAL_LOGIT * signs[k]
        for j in range(len(columns)):
            slope = coef[j + 1] if len(coef) else 0.0
            _gather_column(columns[j], indices, slope, block[j + 1], eta)
        deviance += _convert_to_working_values(signs, eta, weights, scratch[2])
        if len(gram):
            accumulate_upper_gram(block, weights, 0, gram)
    return deviance


@jit_helper
def _gather_column(column: Floats, indices: Ints, slope: float, out: Floats, eta: Floats) -> None:
    """Store `column[indices]` in `out`, and add it to `eta` with the factor `slope`."""
    for k in range(len(indices)):
        out[k] = column[np.uint64(indices[k])]
    for k in range(len(indices)):
        eta[k] += slope * out[k]


@jit_helper
def _convert_to_working_values(signs: Floats, eta: Floats, weights: Floats, odds: Floats) -> float:
    """Replace `eta` by the working response, fill `weights`, and return the deviance or NaN."""
    for k in range(len(eta)):
        odds[k] = compute_exp(-abs(eta[k]))  # those of the less probable class
    deviance = _sum_deviance(signs, eta, odds)
    for k in range(len(eta)):
        total = 1 + odds[k]
        weights[k] = odds[k] / (total * total)
        eta[k] += signs[k] * total / (1.0 if signs[k] * eta[k] > 0 else odds[k])
    return deviance


@jit_fastmath
def _sum_deviance(signs: Floats, eta: Floats, odds: Floats) -> float:
    product, total, saturated_count = 1.0, 0.0, 0
    for k in range(len(eta)):
        product *= 1 + odds[k]
        total += abs(eta[k]) - signs[k] * eta[k]
        saturated_count += not abs(eta[k]) <= _MAX_LOGIT
    return math.nan if saturated_count else 2 * math.log(product) + total
