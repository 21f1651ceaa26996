"""Quantities that describe a fitted forest, from its votes and proximities."""

import numpy as np

from .._core.types import Array, Floats, Ints


def compute_margins(votes: Array, y: Ints) -> Floats:
    """Return each row's fraction of `votes` for its class `y`, minus the largest other fraction."""
    with np.errstate(invalid="ignore"):
        fractions = votes / votes.sum(axis=1, keepdims=True)
    is_own_class = np.arange(votes.shape[1]) == y[:, None]
    return fractions[is_own_class] - np.where(is_own_class, 0, fractions).max(axis=1)


def compute_centered_log_votes(votes: Array) -> Floats:
    """Return the log fractions of `votes` minus their row means. As in R, 0 counts as 2^-52."""
    fractions = votes / votes.sum(axis=1, keepdims=True)
    logarithms = np.log(np.where(fractions > 0, fractions, np.finfo(np.float64).eps))
    return logarithms - logarithms.mean(axis=1, keepdims=True)


def scale_proximity(proximity: Floats, dimension_count: int) -> tuple[Floats, Floats]:
    """Return the classical scaling of the distances 1 - `proximity`, and its eigenvalues."""
    products = -0.5 * (1 - proximity) ** 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    eigenvalues, eigenvectors = np.linalg.eigh(products)
    eigenvalues, eigenvectors = eigenvalues[::-1], eigenvectors[:, ::-1]
    lengths = np.sqrt(np.maximum(eigenvalues[:dimension_count], 0))
    return eigenvectors[:, :dimension_count] * lengths, eigenvalues
