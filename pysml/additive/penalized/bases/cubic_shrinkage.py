"""The basis "cs": cubic regression splines with a penalty on linear functions too (Marra and Wood
2011, section 2.2).
"""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np

from ...._core.types import Floats
from ....formula.values import Value
from ..basis import Basis
from .basis_type import Orders
from .cubic_regression import CubicRegressionSpline

# Relative to the smallest positive eigenvalue, the penalties of the line that is zero at the first
# knot and of the line orthogonal to it. In mgcv, rounding error decides which line gets which.
_LINE_PENALTIES = np.array([0.1, 0.01])


class CubicShrinkageSpline(CubicRegressionSpline):
    """The basis "cr" with a penalty of full rank, so that a term can shrink to zero."""

    name = "cs"
    r_classes = MappingProxyType({"cs.smooth": "cs"})

    def build_basis(
        self, variables: Sequence[Value], k: int, orders: Orders, knots: Floats | None
    ) -> tuple[Basis, Floats]:
        basis, matrix = super().build_basis(variables, k, orders, knots)
        (penalty,) = basis.penalties
        eigenvalues, eigenvectors = np.linalg.eigh(penalty)
        first, second = eigenvectors[0, :2] / np.hypot(*eigenvectors[0, :2])
        lines = eigenvectors[:, :2] @ np.array([[second, first], [-first, second]])
        penalty = penalty + eigenvalues[2] * (lines * _LINE_PENALTIES) @ lines.T
        return Basis.from_penalty(basis.functions, penalty, 0), matrix


BASIS_TYPE = CubicShrinkageSpline()
