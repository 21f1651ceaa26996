"""Orthogonal polynomials, for `poly` and for the contrasts of ordered factors."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.types import Floats

# With more points, R's last bits depend on its BLAS's vectorization, and the powers lose accuracy.
MAX_HOUSEHOLDER_POINTS = 15


@dataclass(frozen=True)
class OrthogonalPolynomials:
    """The three-term recurrence of the polynomials that are orthonormal on a set of points."""

    shifts: Floats
    norms: Floats

    @classmethod
    def from_points(cls, points: Floats, degree: int) -> "OrthogonalPolynomials":
        """Compute the recurrence up to `degree` by Gram-Schmidt orthogonalization on `points`."""
        if not np.isfinite(points).all():
            raise InputError("missing or infinite values are not allowed; drop those rows first")
        input_validation.validate_magnitudes(points[:, None], ["its variable"])
        unique_count = len(np.unique(points))
        if degree >= unique_count:
            raise InputError(f"degree {degree} needs more than {unique_count} distinct values")
        center = points.mean()
        basis = np.empty((degree + 1, len(points)))
        basis[0] = len(points) ** -0.5
        shifts, norms = np.empty(degree), np.full(degree + 1, len(points) ** 0.5)
        for d in range(degree):
            next_vector = (points - center) * basis[d]
            shifts[d] = center + next_vector @ basis[d]
            for _ in range(2):  # the second pass restores orthogonality lost to rounding
                next_vector -= (basis[: d + 1] @ next_vector) @ basis[: d + 1]
            norms[d + 1] = np.linalg.norm(next_vector)
            basis[d + 1] = next_vector / norms[d + 1]
        return cls(shifts, norms)

    def __call__(self, x: Floats) -> Floats:
        """Evaluate the polynomials at `x`, with one column per degree starting at 1."""
        basis = [np.zeros_like(x), np.full_like(x, 1 / self.norms[0])]
        for d, shift in enumerate(self.shifts):
            basis.append(((x - shift) * basis[-1] - self.norms[d] * basis[-2]) / self.norms[d + 1])
        return np.column_stack(basis[2:])


@cache
def orthonormalize_powers(point_count: int) -> Floats:
    """Return the orthonormal polynomials on equally spaced points, with one column per degree.

    A Householder QR decomposition of the powers, with sequential sums, rounds as R's `contr.poly`
    does. The last bit matters, because it can decide a tie in an SVM solver.
    """
    points = np.arange(point_count) - (point_count - 1) / 2
    powers = np.vander(points, increasing=True).astype(np.float64)
    reflectors = []
    for index in range(point_count - 1):
        column = powers[index:, index]
        norm = math.hypot(*column) * (-1 if column[0] < 0 else 1)
        reflector = column * (1 / norm)
        reflector[0] += 1
        _reflect_columns(reflector, powers[index:, index + 1 :])
        powers[index, index] = -norm
        reflectors.append(reflector)
    basis = np.diag(powers.diagonal())
    for reflector in reversed(reflectors):
        _reflect_columns(reflector, basis[-len(reflector) :])
    return basis / np.sqrt([math.fsum(squares) for squares in basis.T**2])


def _reflect_columns(reflector: Floats, columns: Floats) -> None:
    products = np.cumsum(reflector[:, None] * columns, axis=0)[-1]
    columns -= np.outer(reflector, products / reflector[0])
