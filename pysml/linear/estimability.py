"""Detection of the new rows that a rank-deficient fit cannot predict."""

import numpy as np

from .._core.types import Bools, Floats, Ints
from .conditioning import ConditionedBasis


def find_dependence_violations(
    new_x: Floats,
    training_x: Floats,
    weights: Floats,
    retained: Ints,
    aliased: Ints,
    tolerance: float,
) -> Bools:
    """Flag the entries of `new_x[:, aliased]` that violate the dependence in `training_x`."""
    root_weights = np.sqrt(weights)[:, None]
    q, r = np.linalg.qr(training_x[:, retained] * root_weights)
    implied = new_x[:, retained] @ np.linalg.solve(r, q.T @ (training_x[:, aliased] * root_weights))
    scales = np.abs(training_x[:, aliased]).max(axis=0) + np.abs(new_x[:, aliased])
    return np.abs(new_x[:, aliased] - implied) > tolerance * scales


def find_conditioned_dependence_violations(
    new_x: Floats,
    training_x: Floats,
    weights: Floats,
    basis: ConditionedBasis,
    aliased: Ints,
    tolerance: float,
) -> Bools:
    """Flag the entries of `new_x[:, aliased]` that far exceed those of `training_x`.

    Both matrices are expressed in `basis`, where an aliased column holds its residual.
    """
    thresholds = 10 * np.abs(training_x[:, aliased])[weights > 0].max(axis=0)
    scales = basis.centered_scales[aliased]
    return np.abs(new_x[:, aliased]) > thresholds + tolerance * scales
