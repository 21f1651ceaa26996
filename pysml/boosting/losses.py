"""gbm's loss functions: the working response of a tree, the loss per row, and the leaf values.

Values that affect the next tree use the C library's exp and R's order of operations.
"""

import math
from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_helper
from .._core.jit.simd_exp import compute_exp
from .._core.types import Array, Floats
from .location_estimators import compute_median, compute_quantile, estimate_t_location

# Indexed by the loss codes below.
DISTRIBUTION_NAMES = (
    *("gaussian", "laplace", "tdist", "quantile", "bernoulli"),
    *("adaboost", "huberized", "poisson", "multinomial", "coxph"),
)
GAUSSIAN, LAPLACE, TDIST, QUANTILE, BERNOULLI = range(5)
ADABOOST, HUBERIZED, POISSON, MULTINOMIAL, COXPH = range(5, 10)


class Response(NamedTuple):
    """The loss function and the response, in the form that compiled code takes.

    For multinomial, `y` is the class code. For coxph it is the event indicator, and the rows are
    in order of decreasing time.
    """

    loss_code: int
    parameter: float  # alpha or df
    has_offset: bool
    y: Floats
    offset: Floats
    weights: Floats
    times: Floats  # for coxph: consecutive rows with equal values have the same risk set


@jit_helper
def fill_gradient(response: Response, f: Floats, rows: Array, z: Floats) -> None:
    """Store the negative gradient in `z`. As in R, adaboost and huberized reverse its sign."""
    loss_code, parameter = response.loss_code, response.parameter
    for index in rows:
        row = np.uint64(index)
        y, offset = response.y[row], response.offset[row]
        residual, sign = y - offset - f[row], 2 * y - 1
        if loss_code == GAUSSIAN:
            z[row] = residual
        elif loss_code == LAPLACE:
            z[row] = 1.0 if residual > 0 else -1.0
        elif loss_code == TDIST:
            z[row] = 2 * residual / (parameter + residual * residual)
        elif loss_code == QUANTILE:
            z[row] = parameter if y > f[row] + offset else -(1.0 - parameter)
        elif loss_code == BERNOULLI:
            z[row] = y - 1.0 / (1.0 + math.exp(-(f[row] + offset)))
        elif loss_code == ADABOOST:
            z[row] = -sign * math.exp(-sign * (f[row] + offset))
        elif loss_code == HUBERIZED:
            z[row] = -2 * sign * min(max(1 - sign * (f[row] + offset), 0.0), 2.0)
        else:
            z[row] = y - math.exp(f[row] + offset)


@jit_helper
def fill_probabilities(response: Response, f: Floats, out: Floats) -> None:
    """Store the multinomial probabilities in `out`, of shape (class_count, row_count).

    The weights cancel algebraically, but their rounding error affects R's results.
    """
    for row in range(out.shape[1]):
        total, max_link, offset = 0.0, -np.inf, response.offset[row]
        for k in range(len(out)):
            max_link = max(max_link, f[k, row] + offset)
        offset -= max_link if abs(max_link) > 700 else 0.0  # only where R's result is NaN
        for k in range(len(out)):
            out[k, row] = (response.weights[row] or 1.0) * math.exp(f[k, row] + offset)
            total += out[k, row]
        for k in range(len(out)):
            out[k, row] /= total


@jit_helper
def compute_multinomial_loss(f: Floats, probabilities: Floats, observed: int, row: int) -> float:
    """Return minus the log probability of the class `observed`, even if that underflows."""
    if probabilities[observed, row] > 1e-300:
        return -math.log(probabilities[observed, row])
    likeliest = 0
    for k in range(len(f)):
        likeliest = k if f[k, row] > f[likeliest, row] else likeliest
    return f[likeliest, row] - f[observed, row] - math.log(probabilities[likeliest, row])


@jit_helper
def _compute_huberized_loss(margin: float) -> float:
    return -4 * margin if margin < -1 else max(1 - margin, 0.0) ** 2


@jit_helper
def fill_losses(response: Response, f: Floats, out: Floats) -> None:
    """Store the loss of each row in `out`, for any distribution except multinomial and coxph."""
    loss_code, y, offset = response.loss_code, response.y, response.offset
    if loss_code == GAUSSIAN:
        for i in range(len(out)):
            out[i] = (y[i] - offset[i] - f[i]) ** 2
    elif loss_code == BERNOULLI:
        for i in range(len(out)):
            out[i] = compute_exp(-abs(f[i] + offset[i]))
        for i in range(len(out)):
            link = f[i] + offset[i]
            out[i] = 2 * (math.log(1 + out[i]) + max(link, 0.0) - y[i] * link)
    else:
        for i in range(len(out)):
            out[i] = _compute_row_loss(loss_code, response.parameter, y[i], f[i] + offset[i])


@jit_helper
def _compute_row_loss(loss_code: int, parameter: float, y: float, link: float) -> float:
    if loss_code == LAPLACE:
        return abs(y - link)
    if loss_code == TDIST:
        return math.log(parameter + (y - link) ** 2)
    if loss_code == QUANTILE:
        return max(parameter * (y - link), (parameter - 1) * (y - link))
    if loss_code == ADABOOST:
        return math.exp(-(2 * y - 1) * link)
    if loss_code == HUBERIZED:
        return _compute_huberized_loss((2 * y - 1) * link)
    return -2 * (y * link - math.exp(link))


@jit_helper
def compute_leaf_step(response: Response, f: Floats, z: Floats, rows: Array) -> float:
    """Return the value of the leaf with `rows`, under a classification loss or poisson."""
    loss_code, numerator, denominator = response.loss_code, 0.0, 0.0
    for index in rows:
        row = np.uint64(index)
        y, w, gradient = response.y[row], response.weights[row], z[row]
        if loss_code == BERNOULLI:
            numerator += w * gradient
            denominator += w * (y - gradient) * (1 - y + gradient)
        elif loss_code == MULTINOMIAL:
            numerator += w * gradient
            denominator += w * abs(gradient) * (1 - abs(gradient))
        elif loss_code == ADABOOST:
            numerator -= w * gradient
            denominator += w * abs(gradient)
        elif loss_code == HUBERIZED:
            margin = (2 * y - 1) * (f[row] + response.offset[row])
            hinge = max(1 - margin, 0.0)
            numerator -= w * gradient
            denominator += -4 * w * margin if margin < -1 else w * hinge * hinge
        else:
            numerator += w * y
            denominator += w * math.exp(f[row] + response.offset[row])
    if loss_code == POISSON:
        if numerator == 0:
            return -19.0
        return math.log(numerator / denominator) if denominator else 0.0
    if loss_code == MULTINOMIAL:
        return numerator / (denominator if denominator > 0 else 1e-8)
    return numerator / denominator if denominator else 0.0


@jit_helper
def compute_leaf_location(
    response: Response, f: Floats, rows: Array, scratch: Floats, indices: Array
) -> float:
    """Return the location estimate of the residuals of `rows`, for laplace, tdist and quantile."""
    residuals, weights = scratch[0, : len(rows)], scratch[1, : len(rows)]
    keys, total_weight = scratch[2, : len(rows)], 0.0
    for k in range(len(rows)):
        row = np.uint64(rows[k])
        residuals[k] = response.y[row] - response.offset[row] - f[row]
        weights[k], total_weight = response.weights[row], total_weight + response.weights[row]
    if not total_weight:  # the location is undefined, and R reads invalid memory
        return 0.0
    if response.loss_code == LAPLACE:
        return compute_median(residuals, weights, indices)
    if response.loss_code == QUANTILE:
        return compute_quantile(residuals, weights, indices, response.parameter)
    return estimate_t_location(residuals, weights, keys, indices, response.parameter)
