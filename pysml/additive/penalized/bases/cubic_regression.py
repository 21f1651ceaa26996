"""The basis "cr": natural cubic regression splines (Wood 2017, section 5.3)."""

from types import MappingProxyType

from .basis_type import Orders
from .cubic_spline import CubicSplineType


class CubicRegressionSpline(CubicSplineType):
    """A cubic spline that is linear beyond its outer knots."""

    name = "cr"
    r_classes = MappingProxyType({"cr.smooth": "cr"})
    multivariate_substitute = "tp"
    is_cyclic = False

    def get_minimum_k(self, orders: Orders, variable_count: int) -> int:
        return 3


BASIS_TYPE = CubicRegressionSpline()
