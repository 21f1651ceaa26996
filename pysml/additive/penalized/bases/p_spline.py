"""The basis "ps": B-splines with a difference penalty (Wood 2017, section 5.3)."""

import math
from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from ...._core.errors import InputError
from ...._core.types import Floats
from ....formula.values import Value, to_numeric
from ..basis import Basis
from ..piecewise_polynomial import PiecewisePolynomial
from .basis_type import MAX_ORDER, BasisType, Orders
from .validation import read_r_knots, reject_r_feature, validate_distinct_count

if TYPE_CHECKING:
    from ....io.r_fields import RModelFields


class PSpline(BasisType):
    """A P-spline. Its orders are the spline's degree minus 1, and the order of the differences."""

    name = "ps"
    r_classes = MappingProxyType({"pspline.smooth": "ps"})
    multivariate_substitute = "tp"
    needs_tensor_reparameterization = True

    def resolve_orders(self, orders: Orders, variable_count: int) -> Orders:
        return (orders * 2 or (2, 2))[:2]

    def get_highest_power(self, orders: Orders, variable_count: int) -> int:
        return orders[0] + 1

    def build_basis(
        self, variables: Sequence[Value], k: int, orders: Orders, knots: Floats | None
    ) -> tuple[Basis, Floats]:
        user_knots = None if knots is None else knots[:, 0]
        basis = _build_p_spline(to_numeric(variables[0]), k, user_knots, orders[0] + 1, orders[1])
        return basis, basis.functions(variables)

    def read_r_basis(self, fields: "RModelFields", templates: Sequence[Value]) -> Basis:
        knots = read_r_knots(fields, "knots")
        for option in ("mono", "deriv"):
            if option in fields and fields.read_number(option):
                reject_r_feature(fields, f"P-spline option {option}")
        degree = int(fields.read_integers("m", None, 0, MAX_ORDER)[0]) + 1
        return _build_p_spline(knots, len(knots) - degree - 1, knots, degree, 0)


def _select_knots(x: Floats, k: int, user_knots: Floats | None, degree: int) -> Floats:
    """Return `user_knots`, or equally spaced knots around the range of `x` or of two knots."""
    if user_knots is None or len(user_knots) == 2:
        lower, upper = (x.min(), x.max()) if user_knots is None else np.sort(user_knots)
        validate_distinct_count(1 if lower == upper else k, k)
        if lower > x.min() or upper < x.max():
            raise InputError("its two knots must enclose the data.")
        lower, upper = lower - (upper - lower) / 1000, upper + (upper - lower) / 1000
        padding = degree * (upper - lower) / (k - degree)
        return np.linspace(lower - padding, upper + padding, k + degree + 1)
    if len(knots := np.unique(user_knots)) != k + degree + 1:
        raise InputError(f"it needs 2 or {k + degree + 1} distinct knots, and has {len(knots)}.")
    return knots


def _build_p_spline(
    x: Floats, k: int, user_knots: Floats | None, degree: int, difference_order: int
) -> Basis:
    from scipy.interpolate import BSpline

    if k <= (limit := max(degree, difference_order)):
        raise InputError(f"k must be greater than {limit} for a P-spline with this m.")
    knots = _select_knots(x, k, user_knots, degree)
    breaks, splines = knots[degree:-degree], BSpline(knots, np.eye(k), degree)
    terms = [splines(breaks[:-1], power) / math.factorial(power) for power in range(degree + 1)]
    functions = PiecewisePolynomial.from_interior_pieces(breaks, np.stack(terms, 1))
    differences = np.diff(np.eye(k), difference_order, axis=0)
    return Basis.from_penalty(functions, differences.T @ differences, difference_order)


BASIS_TYPE = PSpline()
