"""A penalized fit that R computed, and the quantities that pysml derives from its estimates."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._core.types import Floats, Ints
from .design import SmoothDesign
from .posterior import PenalizedFit

_NEGLIGIBLE_EIGENVALUE = 1e-14  # relative to a penalty's largest
_NEGLIGIBLE_SINGULAR_VALUE = 1e-10  # of a matrix with unit columns
_NEGLIGIBLE_ENTRY = 1e-7  # of a unit null vector


def _define_estimate(name: str) -> Any:
    return property(lambda fit: fit.estimates[name])


@dataclass(frozen=True)
class ImportedFit(PenalizedFit):
    """A fit whose `estimates` hold, by property name, the values that `PenalizedFit` computes."""

    estimates: dict[str, Any] = field(kw_only=True)

    rank = _define_estimate("rank")
    covariance = _define_estimate("covariance")
    frequentist_covariance = _define_estimate("frequentist_covariance")
    corrected_covariance = _define_estimate("corrected_covariance")
    edf = _define_estimate("edf")
    reference_df = _define_estimate("reference_df")
    corrected_edf = _define_estimate("corrected_edf")


def compute_penalty_root(design: SmoothDesign, sp: Floats) -> Floats:
    """Stack a root of each penalty times its `sp`. A sum would lose small penalties to rounding."""
    blocks = [np.zeros((0, design.column_count))]
    for (columns, penalty), multiplier in zip(design.penalties, sp, strict=True):
        eigenvalues, eigenvectors = np.linalg.eigh(penalty)
        is_positive = eigenvalues > _NEGLIGIBLE_EIGENVALUE * abs(eigenvalues[-1])
        block = np.zeros((np.count_nonzero(is_positive), design.column_count))
        scales = np.sqrt(multiplier * eigenvalues[is_positive])
        block[:, columns] = (eigenvectors[:, is_positive] * scales).T
        blocks.append(block)
    return np.vstack(blocks)


def find_null_space(design: SmoothDesign, r_factor: Floats, rank: int) -> Floats | None:
    """Find the directions that neither the data nor a penalty determine, given the fit's `rank`."""
    if rank == design.column_count:
        return None
    norms = np.linalg.norm(r_factor, axis=0)
    multipliers = [
        np.square(norms[columns]).max() / (np.abs(penalty).max() or 1.0)
        for columns, penalty in design.penalties
    ]
    augmented = np.vstack([r_factor, compute_penalty_root(design, np.array(multipliers))])
    norms = np.linalg.norm(augmented, axis=0)
    norms[norms == 0] = 1
    _, singular_values, vectors = np.linalg.svd(augmented / norms, full_matrices=False)
    # A dropped column need not be dependent: mgcv drops the intercept if a column is a timestamp.
    vectors = vectors[rank:][singular_values[rank:] < _NEGLIGIBLE_SINGULAR_VALUE].T
    if not vectors.size:
        return None
    return np.where(np.abs(vectors) < _NEGLIGIBLE_ENTRY, 0, vectors) / norms[:, None]


def compute_constraint_null_space(normal: Floats, columns: Ints, column_count: int) -> Floats:
    """Compute the null space of one constraint on `columns`, from its Householder vector `normal`.

    `normal` has LINPACK's scaling. The last of `columns` is the one that the constraint removes.
    """
    reflection = np.eye(len(columns)) - np.outer(normal, normal / normal[0])
    null_space = np.eye(column_count)
    null_space[np.ix_(columns, columns[:-1])] = reflection[:, 1:]
    return np.delete(null_space, columns[-1], axis=1)
