"""Conversion of decision values to class probabilities."""

import math

import numpy as np

from .._core.jit.decorators import jit_entry, jit_helper, to_jit_array
from .._core.types import Floats

_MIN_PROBABILITY = 1e-7
_HESSIAN_RIDGE = 1e-12


def fit_sigmoid(
    decisions: Floats, signs: Floats, ridge: float = _HESSIAN_RIDGE
) -> tuple[float, float]:
    """Return Platt's A and B for the model `P(+1) = 1 / (1 + exp(A * decision + B))`.

    `ridge` is added to the diagonal of the Hessian in each Newton step.
    """
    positive_count, negative_count = np.count_nonzero(signs > 0), np.count_nonzero(signs < 0)
    targets = np.where(
        signs > 0, (positive_count + 1) / (positive_count + 2), 1 / (negative_count + 2)
    )
    offset = math.log((negative_count + 1) / (positive_count + 1))
    return _minimize_loss(to_jit_array(decisions, np.float64), targets, offset, ridge)


@jit_entry
def _minimize_loss(
    decisions: Floats, targets: Floats, offset: float, ridge: float
) -> tuple[float, float]:
    """Run Newton's method with the line search and stopping rule of Lin, Lin and Weng (2007).

    Sums use the paper's order, because rounding determines the steps when all decision values are
    nearly equal.
    """
    slope, loss = 0.0, _compute_loss(decisions, targets, 0.0, offset)
    for _ in range(100):
        h_aa, h_bb, h_ab, gradient_a, gradient_b = ridge, ridge, 0.0, 0.0, 0.0
        for row, value in enumerate(decisions):
            logit = value * slope + offset
            odds = math.exp(-abs(logit))
            low, high = odds / (1 + odds), 1 / (1 + odds)
            variance, residual = low * high, targets[row] - (low if logit >= 0 else high)
            h_aa = h_aa + value * value * variance
            h_bb = h_bb + variance
            h_ab = h_ab + value * variance
            gradient_a, gradient_b = gradient_a + value * residual, gradient_b + residual
        if abs(gradient_a) < 1e-5 and abs(gradient_b) < 1e-5:
            break
        determinant, step_size = h_aa * h_bb - h_ab * h_ab, 1.0
        delta_a = (h_ab * gradient_b - h_bb * gradient_a) / determinant
        delta_b = (h_ab * gradient_a - h_aa * gradient_b) / determinant
        while step_size >= 1e-10:
            trial_loss = _compute_loss(
                decisions, targets, slope + step_size * delta_a, offset + step_size * delta_b
            )
            if trial_loss < loss + 1e-4 * step_size * (gradient_a * delta_a + gradient_b * delta_b):
                break
            step_size /= 2
        else:
            break
        slope, offset, loss = slope + step_size * delta_a, offset + step_size * delta_b, trial_loss
    return slope, offset


@jit_helper
def _compute_loss(decisions: Floats, targets: Floats, slope: float, offset: float) -> float:
    total = 0.0
    for row, value in enumerate(decisions):
        logit = value * slope + offset
        total += (targets[row] - (logit < 0)) * logit + math.log(1 + math.exp(-abs(logit)))
    return total


def evaluate_sigmoid(decisions: Floats, slope: Floats | float, offset: Floats | float) -> Floats:
    return np.exp(-np.logaddexp(0, decisions * slope + offset))


def couple_pairwise_probabilities(pairwise: Floats, class_count: int) -> Floats:
    """Combine pairwise probabilities by the second method of Wu, Lin and Weng (2004).

    As in R, the iteration for each row stops early, up to 1e-3 from the exact solution.
    """
    pairwise = np.clip(pairwise, _MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
    if class_count == 2:
        return np.column_stack([pairwise[:, 0], 1 - pairwise[:, 0]])
    # Limit the size of the (rows, classes, classes) work arrays.
    block_rows = max(2**20 // class_count**2, 1)
    starts = range(0, max(len(pairwise), 1), block_rows)
    return np.concatenate(
        [_couple_block(pairwise[start : start + block_rows], class_count) for start in starts]
    )


def _couple_block(pairwise: Floats, class_count: int) -> Floats:
    first, second = np.triu_indices(class_count, 1)
    win_probabilities = np.zeros((len(pairwise), class_count, class_count))
    win_probabilities[:, first, second] = pairwise
    win_probabilities[:, second, first] = 1 - pairwise
    q = -win_probabilities * win_probabilities.transpose(0, 2, 1)
    q[:, range(class_count), range(class_count)] = (win_probabilities**2).sum(axis=1)
    out = np.full((len(pairwise), class_count), 1 / class_count)
    rows = np.arange(len(pairwise))
    for _ in range(max(100, class_count)):
        p = out[rows]
        qp = np.einsum("nij,nj->ni", q, p)
        is_unconverged = (
            np.abs(qp - np.sum(p * qp, axis=1, keepdims=True)).max(axis=1) >= 0.005 / class_count
        )
        rows = rows[is_unconverged]
        q = q[is_unconverged]
        p = p[is_unconverged]
        qp = qp[is_unconverged]
        if not len(rows):
            break
        for t in range(class_count):
            change = (np.sum(p * qp, axis=1) - qp[:, t]) / q[:, t, t]
            p[:, t] += change
            qp = (qp + change[:, None] * q[:, t]) / (1 + change[:, None])
            p /= 1 + change[:, None]
        out[rows] = p
    return out


def estimate_laplace_scale(residuals: Floats) -> float:
    """Return the mean absolute residual, excluding those beyond five standard deviations."""
    absolute_residuals = np.abs(residuals)
    return float(
        absolute_residuals[
            absolute_residuals <= 5 * np.sqrt(2 * absolute_residuals.mean() ** 2)
        ].mean()
    )
