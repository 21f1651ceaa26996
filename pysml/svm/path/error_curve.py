"""The number of test errors as an exact step function of lambda."""

from typing import NamedTuple

import numpy as np

from ..._core.types import Floats, Ints
from .solution import RegularizationPath

_KNOTS_PER_BLOCK = 512


class ErrorCurve(NamedTuple):
    """A step function: the error count at `lambda_max`, and its change of +1 or -1 at `lambdas`."""

    initial_error_count: int
    lambdas: Floats
    changes: Ints


def compute_error_curve(
    path: RegularizationPath,
    kernel_rows: Floats,
    signs: Floats,
    lambda_max: float,
    lambda_min: float,
) -> ErrorCurve:
    """Return the error curve of the test rows that have `kernel_rows` and the labels `signs`.

    lambda * f is linear between knots, so each sign change is located exactly by interpolation.
    """
    interior_knots = path.lambdas[(path.lambdas < lambda_max) & (path.lambdas > lambda_min)]
    knots = np.concatenate([[lambda_max], interior_knots, [lambda_min]])
    initial_error_count, lambdas, changes = 0, [], []
    for start in range(0, len(knots) - 1, _KNOTS_PER_BLOCK):
        block = knots[start : start + _KNOTS_PER_BLOCK + 1]
        alpha, intercepts = path.interpolate_solution(block)
        values = (alpha * path.signs) @ kernel_rows.T + intercepts[:, None]
        is_error = (values > 0) != (signs > 0)
        initial_error_count += int(is_error[0].sum()) if start == 0 else 0
        knot, row = np.nonzero(is_error[:-1] != is_error[1:])
        fraction = values[knot, row] / (values[knot, row] - values[knot + 1, row])
        lambdas.append(block[knot] + fraction * (block[knot + 1] - block[knot]))
        changes.append(np.where(is_error[knot, row], -1, 1))
    return ErrorCurve(initial_error_count, np.concatenate(lambdas), np.concatenate(changes))


def sum_error_curves(
    curves: list[ErrorCurve], lambda_max: float, lambda_min: float
) -> tuple[Floats, Ints]:
    """Return decreasing lambdas, and the total error count between consecutive ones."""
    lambdas = np.concatenate([[lambda_max], *(curve.lambdas for curve in curves), [lambda_min]])
    changes = np.concatenate(
        [
            [sum(curve.initial_error_count for curve in curves)],
            *(curve.changes for curve in curves),
            [0],
        ]
    )
    order = np.argsort(-lambdas, kind="stable")
    lambdas, error_counts = lambdas[order], np.cumsum(changes[order])
    # Drop the intervals that rounding creates between rows that change sign at the same lambda.
    intervals = np.flatnonzero(lambdas[1:] < lambdas[:-1] * (1 - 1e-9))
    return np.append(lambdas[intervals], lambda_min), error_counts[intervals]
