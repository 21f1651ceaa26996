"""The construction that the cubic bases "cr" and "cc" share (Wood 2017, section 5.3)."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ...._core.errors import InputError
from ...._core.types import Floats
from ....formula.values import Value, to_numeric
from ..basis import Basis
from ..piecewise_polynomial import PiecewisePolynomial
from .basis_type import BasisType, Orders
from .validation import read_r_knots, validate_distinct_count

if TYPE_CHECKING:
    from ....io.r_fields import RModelFields


class CubicSplineType(BasisType):
    """A cubic spline whose coefficients are its values at the knots."""

    is_cyclic: ClassVar[bool]

    def get_highest_power(self, orders: Orders, variable_count: int) -> int:
        return 3

    def build_basis(
        self, variables: Sequence[Value], k: int, orders: Orders, knots: Floats | None
    ) -> tuple[Basis, Floats]:
        user_knots = None if knots is None else knots[:, 0]
        selected_knots = _select_knots(to_numeric(variables[0]), k, user_knots, self.is_cyclic)
        basis = _build_cubic_spline(selected_knots, self.is_cyclic)
        return basis, basis.functions(variables)

    def read_r_basis(self, fields: "RModelFields", templates: Sequence[Value]) -> Basis:
        return _build_cubic_spline(read_r_knots(fields, "xp"), self.is_cyclic)


def _select_knots(x: Floats, k: int, user_knots: Floats | None, is_cyclic: bool) -> Floats:
    """Return `user_knots`, or `k` quantiles of the distinct `x` and any endpoints of a cycle."""
    if user_knots is None or (is_cyclic and len(user_knots) == 2):
        distinct = np.unique(x if user_knots is None else np.append(x, user_knots))
        validate_distinct_count(len(distinct), k)
        return np.interp(np.linspace(0, len(distinct) - 1, k), np.arange(len(distinct)), distinct)
    if len(knots := np.unique(user_knots)) != k or len(user_knots) != k:
        raise InputError(f"it needs k = {k} distinct knots, and has {len(knots)}.")
    return knots


def _build_cubic_spline(knots: Floats, is_cyclic: bool) -> Basis:
    """Build the basis on `knots`. If `is_cyclic`, the first and last share a coefficient."""
    k = len(knots)
    spacings, column_count = np.diff(knots)[:, None], k - is_cyclic
    # For each interval, `left` and `right` select the coefficients of its two knots.
    left, right = (
        np.eye(column_count)[: k - 1],
        np.eye(column_count)[np.arange(1, k) % column_count],
    )
    # Continuity of the first derivative: tridiagonal @ second derivatives = differences @ values.
    secants, interior = (right - left) / spacings, slice(None) if is_cyclic else slice(1, -1)
    differences = ((left - right).T @ secants)[interior]
    tridiagonal = (
        left.T @ (spacings * (2 * left + right)) + right.T @ (spacings * (left + 2 * right))
    ) / 6
    second_derivatives = np.zeros((column_count, column_count))
    second_derivatives[interior] = np.linalg.solve(tridiagonal[interior, interior], differences)
    left_second, right_second = left @ second_derivatives, right @ second_derivatives
    linear = secants - spacings * (2 * left_second + right_second) / 6
    cubic = (right_second - left_second) / (6 * spacings)
    coefficients = np.stack([left, linear, left_second / 2, cubic], 1)
    functions = PiecewisePolynomial.from_interior_pieces(knots, coefficients, is_cyclic)
    penalty = differences.T @ second_derivatives[interior]
    return Basis.from_penalty(functions, (penalty + penalty.T) / 2, 2 - is_cyclic)
