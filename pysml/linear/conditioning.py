"""A well-conditioned basis for a design matrix whose predictors have a large offset from zero.

R drops a column if its residual after projection on the preceding columns is below 1e-7 of its
norm, so it aliases Unix timestamps that span a minute with the intercept. Here the residual is
compared with the norm that the column would have with centered predictors. Each nearly dependent
column is replaced by its residual, computed in double-double arithmetic. The change of basis is
unit upper triangular, so it preserves the span of every leading set of columns, and therefore the
sequential sums of squares.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack, solve_triangular

from .._core.errors import InputError
from .._core.extended_precision import add_exactly, multiply_exactly
from .._core.types import Bools, Floats
from ..formula import Design, ModelFrame
from ..formula.monomials import factorize_columns
from ..formula.values import MatrixValue
from .compensated import add_columns

# Bounds on |midrange| / range for a large offset. Above the upper bound, the range is treated as
# the rounding error of a constant.
_MIN_OFFSET_RATIO, _MAX_OFFSET_RATIO = 5.0, 1e13
_NEAR_DEPENDENCE_RATIO = 1e-4  # residual norm / column norm
_MAX_CANCELLATION = 1e26  # preserves 6 of double-double's 32 significant digits
_RELATIVE_ROUNDING_ERROR = 4 * float(np.finfo(float).eps)  # of a predictor after a few operations
_MAX_ELIMINATION_PASSES = 4
_SCREENING_ROW_COUNT = 8


@dataclass(frozen=True)
class ConditionedBasis:
    """A unit upper triangular change of basis for the columns of a design matrix.

    Attributes
    ----------
    elimination_steps : tuple of (int, ndarray)
        A column index, and the multiples of the preceding columns that are added to that column.
    is_aliased : ndarray of bool
        Whether each column is linearly dependent on the preceding columns.
    centered_scales : ndarray
        The root mean square that each column would have with centered predictors.
    """

    elimination_steps: tuple[tuple[int, Floats], ...]
    is_aliased: Bools
    centered_scales: Floats

    def transform_rows(self, x: Floats, rounding_errors: Floats | None = None) -> Floats:
        """Express `x + rounding_errors` in this basis. An aliased column becomes its residual."""
        high = np.array(x.T, order="C")
        low = (
            np.zeros_like(high)
            if rounding_errors is None
            else np.array(rounding_errors.T, order="C")
        )
        for column, multipliers in self.elimination_steps:
            add_columns(high, low, column, multipliers)
        return high.T

    def transform_training_rows(self, x: Floats, rounding_errors: Floats | None) -> Floats:
        """Transform the training rows, and zero the aliased columns so that solvers drop them."""
        return np.where(self.is_aliased, 0.0, self.transform_rows(x, rounding_errors))

    def transform_term(
        self, x: Floats, rounding_errors: Floats | None, means: Floats, is_term_column: Bools
    ) -> Floats:
        """Transform the columns of one term after subtracting their `means` without rounding."""
        centered, errors = add_exactly(x, -means)
        errors += 0.0 if rounding_errors is None else rounding_errors
        return self.transform_rows(
            np.where(is_term_column, centered, 0.0), np.where(is_term_column, errors, 0.0)
        )

    @cached_property
    def coefficient_map(self) -> Floats:
        """The matrix that maps coefficients in this basis to those of the original columns."""
        return self.transform_rows(np.eye(len(self.centered_scales)))


def compute_rounding_errors(factors: list[list[Floats]], x: Floats) -> Floats:
    """Compute the exact product of each column's `factors` minus its rounded value in `x`."""
    errors = np.zeros_like(x)
    for index, vectors in enumerate(factors):
        if len(vectors) > 1:
            high, low = vectors[0], 0.0
            for vector in vectors[1:]:
                product, error = multiply_exactly(high, vector)
                high, low = add_exactly(product, error + low * vector)
            errors[:, index] = (high - x[:, index]) + low
    return errors


def condition_design(
    design: Design,
    frame: ModelFrame,
    x: Floats,
    weights: Floats,
    tolerance: float,
    max_cancellation: float = _MAX_CANCELLATION,
) -> tuple[ConditionedBasis, Floats] | None:
    """Return a basis and the rounding errors of `x`, or None if `x` needs no conditioning."""
    rows = slice(None) if weights.all() else weights > 0
    if not _has_large_offset_predictor(frame, rows) or _is_well_conditioned(x[rows]):
        return None
    factors = factorize_columns(design, frame.variables, frame.table, frame.row_indices)
    rounding_errors = compute_rounding_errors(factors, x)
    scales, relative_errors, offset_counts = np.transpose(
        [_measure_column([vector[rows] for vector in vectors]) for vectors in factors]
    )
    cancellation = np.abs(x[rows]).max(axis=0) / np.where(relative_errors > 0, scales, np.inf)
    if not np.isfinite(rounding_errors).all() or cancellation.max() > max_cancellation:
        raise InputError(
            f"{design.names[cancellation.argmax()]} is too far from zero for its range: its "
            "variation is lost in rounding. Center its variables, or use poly()."
        )
    orthogonalizer = _Orthogonalizer(
        x[rows], rounding_errors[rows], scales, relative_errors, offset_counts > 1, tolerance
    )
    return orthogonalizer.build_basis(), rounding_errors


def _has_large_offset(values: Floats) -> bool:
    minimum, maximum = float(values.min()), float(values.max())
    ratio = abs(minimum + maximum) / (2 * (maximum - minimum) or math.nan)
    return _MIN_OFFSET_RATIO < ratio < _MAX_OFFSET_RATIO


def _has_large_offset_predictor(frame: ModelFrame, rows: slice | Bools) -> bool:
    for value in frame.variables.values():
        if isinstance(value, MatrixValue):
            columns = list(value.values[rows].T)
        else:
            columns = [value[rows]] if isinstance(value, np.ndarray) else []
        for column in columns:
            head = column[:_SCREENING_ROW_COUNT].tolist()  # excludes most columns without a scan
            is_candidate = abs(head[0]) > (_MIN_OFFSET_RATIO - 1) * (max(head) - min(head))
            if is_candidate and _has_large_offset(column):
                return True
    return False


@np.errstate(all="ignore")
def _is_well_conditioned(x: Floats) -> bool:
    gram = x.T @ x
    factor, error_code = lapack.dpotrf(gram)
    return not error_code and bool(
        (factor.diagonal() > _NEAR_DEPENDENCE_RATIO * gram.diagonal() ** 0.5).all()
    )


def _compute_rms(values: Floats) -> float:
    largest = float(np.abs(values).max())
    return largest * math.sqrt(np.mean((values / largest) ** 2)) if largest else 0.0


def _measure_column(factors: list[Floats]) -> tuple[float, float, int]:
    """Return a column's centered scale, relative error and count of large-offset `factors`."""
    product, relative_error, offset_count = np.ones(1), 0.0, 0
    for factor in factors:
        if _has_large_offset(factor):
            mean = factor.mean()
            factor, offset_count = factor - mean, offset_count + 1
            relative_error = max(
                relative_error, _RELATIVE_ROUNDING_ERROR * abs(mean) / _compute_rms(factor)
            )
        product = product * factor
    return _compute_rms(product), relative_error, offset_count


class _Orthogonalizer:
    """Gram-Schmidt orthogonalization that replaces only the nearly dependent columns.

    The arrays are transposed: each array row holds one matrix column.
    """

    def __init__(
        self,
        x: Floats,
        rounding_errors: Floats,
        centered_scales: Floats,
        relative_errors: Floats,
        is_product: Bools,
        tolerance: float,
    ) -> None:
        self._is_product, self._tolerance = is_product, tolerance
        self._high, self._low = np.array(x.T, order="C"), np.array(rounding_errors.T, order="C")
        self._centered_scales, self._relative_errors = centered_scales, relative_errors
        self._magnitudes = np.array([_compute_rms(column) for column in self._high])
        max_rank = min(x.shape)
        self._q_factor = np.empty((max_rank, len(x)))
        self._r_factor = np.zeros((max_rank, max_rank))
        self._retained_columns: list[int] = []
        self._elimination_steps: list[tuple[int, Floats]] = []

    def build_basis(self) -> ConditionedBasis:
        is_aliased = np.zeros(len(self._centered_scales), dtype=bool)
        for column in range(len(self._centered_scales)):
            projection, residual = self._project_column(column)
            if _compute_rms(residual) <= _NEAR_DEPENDENCE_RATIO * self._magnitudes[column]:
                multipliers = self._eliminate_projection(column, projection)
                projection, residual = self._project_column(column)
                threshold = self._compute_aliasing_threshold(column, multipliers)
                is_aliased[column] = _compute_rms(residual) <= threshold
            rank = len(self._retained_columns)
            is_aliased[column] |= rank == len(self._r_factor)
            if not is_aliased[column]:
                norm = _compute_rms(residual) * len(residual) ** 0.5
                self._r_factor[:rank, rank], self._r_factor[rank, rank] = projection, norm
                self._q_factor[rank] = residual / norm
                self._retained_columns.append(column)
        return ConditionedBasis(tuple(self._elimination_steps), is_aliased, self._centered_scales)

    def _project_column(self, column: int) -> tuple[Floats, Floats]:
        """Return the coordinates on the retained columns and the residual, reorthogonalized."""
        basis = self._q_factor[: len(self._retained_columns)]
        coordinates = basis @ self._high[column]
        residual = self._high[column] - coordinates @ basis
        correction = basis @ residual
        return coordinates + correction, residual - correction @ basis

    def _eliminate_projection(self, column: int, projection: Floats) -> Floats:
        """Subtract the `projection` from `column`, and return the accumulated multipliers.

        Each pass gains about 16 significant digits.
        """
        rank, total = len(self._retained_columns), np.zeros(column)
        for _ in range(_MAX_ELIMINATION_PASSES if projection.any() else 0):
            multipliers = np.zeros(column)
            multipliers[self._retained_columns] = -solve_triangular(
                self._r_factor[:rank, :rank], projection
            )
            add_columns(self._high, self._low, column, multipliers)
            self._elimination_steps.append((column, multipliers))
            total += multipliers
            projection, residual = self._project_column(column)
            if _compute_rms(self._high[column]) <= 2 * max(
                _compute_rms(residual), _RELATIVE_ROUNDING_ERROR * self._centered_scales[column]
            ):
                break
        self._magnitudes[column] = _compute_rms(self._high[column])
        return total

    def _compute_aliasing_threshold(self, column: int, multipliers: Floats) -> float:
        """Compute the largest residual that the tolerance or rounding of the data explains."""
        scale, preceding_scales = self._centered_scales[column], self._centered_scales[:column]
        contributions = np.abs(multipliers) * preceding_scales
        # In a model without an intercept, a large-offset predictor can act as one. Its variation
        # then determines the scale.
        acts_as_intercept = (np.abs(multipliers) * self._magnitudes[:column] > scale / 100) & (
            self._magnitudes[:column] > _MIN_OFFSET_RATIO * preceding_scales
        )
        scale = contributions[acts_as_intercept].min(initial=scale)
        # A product has the same rounding errors as the columns of its factors, so they cancel.
        propagated_error = (
            0.0 if self._is_product[column] else contributions @ self._relative_errors[:column]
        )
        rounding_bound = self._relative_errors[column] * scale + propagated_error
        return float(max(self._tolerance * scale, rounding_bound))
