"""The model matrix of a penalized model, in mgcv's coordinates and in working coordinates.

In the working coordinates every penalty is diagonal. The unpenalized columns are then exactly
unpenalized however large a smoothing parameter is, and a penalty's determinant is a product.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import lapack

from ..._core import input_validation
from ..._core.blas import limit_blas_threads
from ..._core.dataframes import convert_time_columns
from ..._core.errors import InputError, suggest_name
from ..._core.types import Floats
from ...formula import Design, ModelFrame
from ...formula.design import validate_design_size
from ...linear.conditioning import ConditionedBasis, condition_design
from .basis import MAX_COLUMNS, Basis
from .side_constraints import apply_side_constraints
from .smooths import Smooth, Variables, build_smooths
from .specs import SmoothSpec

_RANK_TOLERANCE = 1e-10  # for dependent parametric columns
_MAX_CANCELLATION = 1e11  # predictions use mgcv's coordinates in float64, so five digits remain


@dataclass(frozen=True)
class SmoothDesign:
    """The layout of the model matrix: the parametric columns, then those of each smooth."""

    parametric: Design
    smooths: list[Smooth]

    @cached_property
    def smooth_slices(self) -> list[slice]:
        """The column range of each smooth."""
        start, slices = len(self.parametric.assign), []
        for smooth in self.smooths:
            slices.append(slice(start, start := start + smooth.basis.column_count))
        return slices

    @property
    def column_count(self) -> int:
        return self.smooth_slices[-1].stop if self.smooths else len(self.parametric.assign)

    @cached_property
    def names(self) -> list[str]:
        """The coefficient names."""
        smooth_names = (
            f"{smooth.label}.{index + 1}"
            for smooth in self.smooths
            for index in range(smooth.basis.column_count)
        )
        return [*self.parametric.names, *smooth_names]

    @cached_property
    def term_columns(self) -> dict[str, Any]:
        """The column indices by term label, for the parametric terms and then the smooths."""
        assign, labels = self.parametric.assign, self.parametric.predictors.terms.labels
        indices: dict[str, Any] = {
            label: np.flatnonzero(assign == term) for term, label in enumerate(labels, 1)
        }
        for smooth, columns in zip(self.smooths, self.smooth_slices, strict=True):
            label = smooth.label
            while label in indices:  # several smooths of the same variables
                label += "'"
            indices[label] = np.arange(columns.start, columns.stop)
        return indices

    @property
    def smooth_labels(self) -> list[str]:
        """The keys of the smooths in `term_columns`, which are unique."""
        return list(self.term_columns)[len(self.term_columns) - len(self.smooths) :]

    @cached_property
    def penalties(self) -> list[tuple[slice, Floats]]:
        """The column range and the matrix of each penalty."""
        pairs = zip(self.smooths, self.smooth_slices, strict=True)
        return [(columns, matrix) for smooth, columns in pairs for matrix in smooth.basis.penalties]

    @property
    def penalty_names(self) -> list[str]:
        counts = [(smooth.label, len(smooth.basis.penalties)) for smooth in self.smooths]
        return [
            label + (str(index + 1) if count > 1 else "")
            for label, count in counts
            for index in range(count)
        ]

    def build_matrix(self, variables: Variables, row_count: int) -> Floats:
        """Build the model matrix in mgcv's coordinates."""
        validate_design_size(row_count, self.column_count)
        parametric = self.parametric.build_matrix(dict(variables), row_count)
        return np.hstack([parametric, *(smooth.build_matrix(variables) for smooth in self.smooths)])


@dataclass(frozen=True)
class WorkingDesign:
    """The model matrix `x` in working coordinates, which is mgcv's matrix times `to_original`.

    Each row of `penalties` is the diagonal of one penalty. If `parametric_basis` is set, the
    parametric columns are expressed in it, both before and after `to_original`.
    """

    x: Floats
    penalties: Floats
    to_original: Floats
    from_original: Floats
    parametric_basis: ConditionedBasis | None


@limit_blas_threads()
def build_design(
    frame: ModelFrame, specs: Sequence[SmoothSpec], knots: Any, select: bool, weights: Floats
) -> tuple[SmoothDesign, WorkingDesign]:
    """Build the parametric columns of `frame` and the smooths in `specs`."""
    if not isinstance(knots := {} if knots is None else knots, Mapping):
        raise InputError("knots must be a dict that maps variable names to knots.")
    select = input_validation.validate_boolean("select", select)
    parametric, variables, row_count = (
        Design.from_predictors(frame.predictors),
        frame.variables,
        len(frame.row_indices),
    )
    labels = frame.predictors.terms.variable_labels
    smooth_labels = [labels[index] for spec in specs for index in spec.variables]
    for name in set(knots).difference(smooth_labels):
        advice = suggest_name(name, smooth_labels)
        raise InputError(f"knots has {name!r}, which is not a variable of any smooth. {advice}")
    knots = {name: _convert_time_knots(frame, name, values) for name, values in knots.items()}
    _validate_matrix_size(row_count, len(parametric.assign))
    parametric_matrix = parametric.build_matrix(variables, row_count)
    input_validation.validate_magnitudes(parametric_matrix, parametric.names, power=2)
    parametric_basis = None
    if conditioning := condition_design(
        parametric, frame, parametric_matrix, weights, _RANK_TOLERANCE, _MAX_CANCELLATION
    ):
        parametric_basis = conditioning[0]
        parametric_matrix = parametric_basis.transform_training_rows(
            parametric_matrix, conditioning[1]
        )
    smooths, raw_matrices, column_count = list[Smooth](), list[Floats](), parametric_matrix.shape[1]
    for spec in specs:
        term_smooths, raw_matrix = build_smooths(spec, variables, labels, knots, select)
        smooths += term_smooths
        raw_matrices += [raw_matrix] * len(term_smooths)
        column_count += len(term_smooths) * term_smooths[0].basis.column_count
        _validate_matrix_size(row_count, column_count)
    design = SmoothDesign(parametric, apply_side_constraints(smooths, variables, parametric_matrix))
    if not design.column_count:
        raise InputError(f"The formula {frame.predictors.terms.formula!r} has no terms.")
    return design, _build_working_design(
        design, variables, parametric_matrix, raw_matrices, parametric_basis
    )


def _convert_time_knots(frame: ModelFrame, name: str, values: Any) -> Any:
    scale = frame.predictors.get_time_scale(name.strip("`"))
    return values if scale is None else convert_time_columns(values, {0: scale})


def _validate_matrix_size(row_count: int, column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise InputError(f"The model has more than {MAX_COLUMNS:,} coefficients.")
    validate_design_size(row_count, column_count)


def _build_working_design(
    design: SmoothDesign,
    variables: Variables,
    parametric_matrix: Floats,
    raw_matrices: list[Floats],
    parametric_basis: ConditionedBasis | None,
) -> WorkingDesign:
    """Transform each smooth's columns. `raw_matrices` is emptied, to release its memory early."""
    x = np.empty((len(parametric_matrix), design.column_count), order="F")
    x[:, : parametric_matrix.shape[1]] = parametric_matrix
    penalties, start = np.zeros((len(design.penalties), design.column_count)), 0
    to_original, from_original = np.eye(design.column_count), np.eye(design.column_count)
    for smooth, columns in zip(design.smooths, design.smooth_slices, strict=True):
        transform, inverse, diagonals = _diagonalize_penalties(smooth.basis)
        np.matmul(
            (smooth.basis.transform @ transform).T, raw_matrices.pop(0).T, out=x[:, columns].T
        )
        smooth.apply_by_variable(x[:, columns], variables)
        to_original[columns, columns], from_original[columns, columns] = transform, inverse
        penalties[start : (start := start + len(diagonals)), columns] = diagonals
    return WorkingDesign(x, penalties, to_original, from_original, parametric_basis)


def _diagonalize_penalties(basis: Basis) -> tuple[Floats, Floats, Floats]:
    """Return a transform that diagonalizes all penalties, its inverse, and their diagonals.

    It exists because the penalties of a tensor product act on different margins. Its first
    `basis.null_space_dimension` columns are an orthonormal basis of the null space.
    """
    column_count, nullity = basis.column_count, basis.null_space_dimension
    penalty_count = len(basis.penalties)
    if not penalty_count:
        return np.eye(column_count), np.eye(column_count), np.zeros((0, column_count))
    if penalty_count == 1:
        eigenvalues, eigenvectors, _ = lapack.dsyevd(basis.penalties[0])
        eigenvalues[:nullity] = 0
        _align_null_space(eigenvectors[:, :nullity])
        return eigenvectors, eigenvectors.T, np.abs(eigenvalues)[None]
    norms = np.array([np.linalg.norm(penalty) for penalty in basis.penalties])
    normalized = np.array(basis.penalties) / norms[:, None, None]
    eigenvalues, eigenvectors = np.linalg.eigh(normalized.sum(axis=0))
    _align_null_space(eigenvectors[:, :nullity])
    whitening = eigenvectors[:, nullity:] / np.sqrt(np.abs(eigenvalues[nullity:]))
    whitened = whitening.T @ normalized @ whitening
    # These matrices commute, so a generic linear combination has their common eigenvectors.
    combination = np.tensordot(np.log(np.arange(penalty_count) + 1.0), whitened, 1)
    rotation = np.linalg.eigh(combination)[1]
    diagonals = np.zeros((penalty_count, column_count))
    diagonals[:, nullity:] = np.abs(((whitened @ rotation) * rotation).sum(axis=1)) * norms[:, None]
    for diagonal, rank in zip(diagonals, basis.ranks, strict=True):
        diagonal[diagonal.argsort()[: max(column_count - rank, 0)]] = 0
    transform = np.hstack([eigenvectors[:, :nullity], whitening @ rotation])
    return transform, np.linalg.inv(transform), diagonals


def _align_null_space(null_space: Floats) -> None:
    """Rotate the orthonormal columns of `null_space` in place, to lower trapezoidal form.

    LAPACK gives mgcv this basis. It determines which direction a rank-deficient fit drops, and so
    the constant in its REML score.
    """
    if null_space.shape[1] > 1:
        null_space[:] = null_space @ np.linalg.qr(null_space.T)[0]
