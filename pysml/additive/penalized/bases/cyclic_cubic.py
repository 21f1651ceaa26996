"""The basis "cc": cyclic cubic regression splines (Wood 2017, section 5.3)."""

from types import MappingProxyType

from .basis_type import Orders
from .cubic_spline import CubicSplineType


class CyclicCubicSpline(CubicSplineType):
    """A periodic cubic spline with k - 1 coefficients. Two `knots` set the ends of the period."""

    name = "cc"
    r_classes = MappingProxyType({"cyclic.smooth": "cc"})
    is_cyclic = True

    def get_minimum_k(self, orders: Orders, variable_count: int) -> int:
        return 4


BASIS_TYPE = CyclicCubicSpline()
