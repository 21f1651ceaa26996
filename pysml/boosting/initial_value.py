"""The constant from which gradient boosting starts, for each loss function."""

import math

import numpy as np

from .._core import elementwise
from .._core.errors import InputError
from .._core.jit.decorators import jit_entry
from .._core.types import Array, Floats
from .losses import (
    ADABOOST,
    COXPH,
    GAUSSIAN,
    HUBERIZED,
    MULTINOMIAL,
    POISSON,
    QUANTILE,
    Response,
    compute_leaf_location,
)


def compute_initial_value(response: Response, training_count: int, starts_from_odds: bool) -> float:
    """Return the initial fit. `starts_from_odds` selects R's value for the huberized loss."""
    loss_code, n = response.loss_code, training_count
    y, offset, w = response.y[:n], response.offset[:n], response.weights[:n]
    if loss_code in (MULTINOMIAL, COXPH):
        return 0.0
    if loss_code == GAUSSIAN:
        return _sum_in_order(w * (y - offset)) / _sum_in_order(w)
    if loss_code <= QUANTILE:
        rows, indices = np.arange(n, dtype=np.int32), np.empty(n, np.int32)
        return _compute_location(response, np.zeros(n), rows, np.empty((3, n)), indices)
    if loss_code == HUBERIZED:
        if starts_from_odds:
            return _sum_in_order(w * y) / _sum_in_order(w * (1 - y))
        return _minimize_huberized_loss(2 * y - 1, offset, w)
    if loss_code == ADABOOST:
        losses = w * elementwise.apply_unary("exp", offset * (1 - 2 * y))
        return 0.5 * math.log(_sum_in_order(losses * y) / _sum_in_order(losses * (1 - y)))
    if loss_code == POISSON:
        return math.log(
            _sum_in_order(w * y) / _sum_in_order(w * elementwise.apply_unary("exp", offset))
        )
    if not response.has_offset:
        return math.log(_sum_in_order(w * y) / (_sum_in_order(w) - _sum_in_order(w * y)))
    return _fit_logistic_intercept(y, offset, w)


def _minimize_huberized_loss(signs: Floats, offset: Floats, weights: Floats) -> float:
    """Return the constant that minimizes the loss. Without an offset it is the mean of `signs`."""
    if not offset.any():
        return _sum_in_order(weights * signs) / _sum_in_order(weights)
    from scipy.optimize import brentq

    def compute_score(constant: float) -> float:
        return _sum_in_order(weights * signs * np.clip(1 - signs * (constant + offset), 0, 2))

    # At each end of the bracket exactly one class has a positive loss, so the score changes sign.
    root = float(brentq(compute_score, -2 - offset.max(), 2 - offset.min(), xtol=1e-15))
    # The last bits of `root` depend on the solver, and resolve ties between splits. The quadratic
    # piece of the loss that contains it has its minimum in closed form.
    margins = signs * (root + offset)
    is_quadratic = np.abs(margins) <= 1
    targets = np.where(is_quadratic, signs - offset, 2 * signs * (margins < -1))
    curvature = _sum_in_order(weights * is_quadratic)
    return _sum_in_order(weights * targets) / curvature if curvature else root


def _fit_logistic_intercept(y: Floats, offset: Floats, w: Floats) -> float:
    """Take R's Newton steps from 0, limited in size because they diverge for a large offset."""
    intercept = 0.0
    for _ in range(1000):
        p = 1 / (1 + elementwise.apply_unary("exp", -(offset + intercept)))
        score, information = _sum_in_order(w * (y - p)), _sum_in_order(w * p * (1 - p))
        step = score / information if information else math.copysign(math.inf, score)
        intercept += step if abs(step) < 8 else math.copysign(1, step)
        if abs(step) <= 1e-4:
            return intercept
    raise InputError("The offset is too large for a log-odds.")


def _sum_in_order(values: Floats) -> float:
    return float(values.cumsum()[-1])


@jit_entry
def _compute_location(
    response: Response, f: Floats, rows: Array, scratch: Floats, indices: Array
) -> float:
    return compute_leaf_location(response, f, rows, scratch, indices)
