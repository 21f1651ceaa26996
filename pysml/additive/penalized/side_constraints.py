"""Identifiability constraints for smooths that have a variable in common.

The null spaces of their penalties can overlap. The later smooth then drops its dependent columns.
"""

from dataclasses import replace

import numpy as np
from scipy import linalg

from ..._core.types import Floats
from .smooths import Smooth, Variables

_RANK_TOLERANCE = float(np.finfo(float).eps) ** 0.5


def apply_side_constraints(
    smooths: list[Smooth], variables: Variables, parametric_matrix: Floats
) -> list[Smooth]:
    """Drop the columns that earlier smooths span, in order of increasing variable count."""
    smooths, earlier_indices = list(smooths), list[int]()
    for index in sorted(range(len(smooths)), key=lambda k: len(smooths[k].spec.variables)):
        smooth = smooths[index]
        if smooth.is_random_effect:
            continue
        others = [smooths[k] for k in earlier_indices if _has_common_variable(smooths[k], smooth)]
        if others and smooth.basis.null_space_dimension:
            has_constant = _has_constant_in_span(parametric_matrix)
            columns = _find_independent_columns(smooth, others, variables, has_constant)
            basis = smooth.basis.reparameterize_columns(
                np.eye(smooth.basis.column_count)[:, columns]
            )
            smooths[index] = replace(smooth, basis=basis)
        earlier_indices.append(index)
    return smooths


def _has_common_variable(first: Smooth, second: Smooth) -> bool:
    has_same_by = (first.spec.by, first.level) == (second.spec.by, second.level)
    return has_same_by and not set(first.spec.variables).isdisjoint(second.spec.variables)


def _has_constant_in_span(x: Floats) -> bool:
    ones = np.ones(len(x))
    return bool(x.shape[1]) and np.allclose(x @ np.linalg.lstsq(x, ones)[0], ones, 0, 1e-10)


def _compute_scaled_penalty_root(smooth: Smooth, columns: Floats) -> Floats:
    """Compute a root of the sum of the penalties, each scaled to the magnitude of `columns`."""
    total = np.zeros((smooth.basis.column_count,) * 2)
    magnitude = None
    for penalty in smooth.basis.penalties:
        is_penalized = np.abs(penalty).any(axis=0)
        magnitude = magnitude or np.abs(columns[:, is_penalized]).mean() ** 2
        total += penalty * magnitude / np.abs(penalty[np.ix_(is_penalized, is_penalized)]).mean()
    eigenvalues, eigenvectors = np.linalg.eigh(total)
    nullity = smooth.basis.null_space_dimension
    return (eigenvectors[:, nullity:] * np.sqrt(np.abs(eigenvalues[nullity:]))).T


def _find_independent_columns(
    smooth: Smooth, others: list[Smooth], variables: Variables, has_constant: bool
) -> list[int]:
    """Find the columns of `smooth` that are independent of `others`, by pivoted QR.

    The penalty roots are appended as rows, so that only unpenalized functions can be dependent.
    """
    terms = [*others, smooth]
    blocks = [term.build_matrix(variables) for term in terms]
    roots = [_compute_scaled_penalty_root(*pair) for pair in zip(terms, blocks, strict=True)]
    constant_count = int(has_constant)
    x = np.hstack([np.ones((len(blocks[0]), constant_count)), *blocks])
    augmented = np.vstack([x, linalg.block_diag(np.zeros((0, constant_count)), *roots)])
    column_count = smooth.basis.column_count
    residual_factor = np.linalg.qr(augmented, "r")[-column_count:, -column_count:]
    r_factor, pivots = linalg.qr(residual_factor, mode="r", pivoting=True)
    threshold = _RANK_TOLERANCE * np.linalg.norm(augmented[:, :-column_count], axis=0).max()
    rank = int(np.count_nonzero(np.abs(r_factor.diagonal()) > threshold))
    return sorted(pivots[: max(rank, column_count - smooth.basis.null_space_dimension)])
