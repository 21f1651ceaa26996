"""The interface that each entry of the basis registry implements."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from ...._core.types import Floats
from ....formula.values import Value
from ..basis import Basis

if TYPE_CHECKING:
    from ....io.r_fields import RModelFields

Orders = tuple[int, ...]
MAX_ORDER = 10


class BasisType(ABC):
    """The defaults, construction and import from R of one value of `bs`.

    Attributes
    ----------
    name : str
        The value of `bs` in a formula.
    r_classes : mapping
        The value of `bs` by R's class of smooth, for each class that `read_r_basis` reads.
    is_multivariate : bool
        Whether one basis can take several variables.
    multivariate_substitute : str or None
        The basis that replaces this one in a tensor product margin of several variables.
    accepts_factors : bool
        Whether a variable may be a factor or text.
    is_random_effect : bool
        Whether the coefficients are random effects, which need no side constraints.
    needs_tensor_reparameterization : bool
        Whether a tensor product first converts the coefficients to function values (R's `np`).
    """

    name: ClassVar[str]
    r_classes: ClassVar[Mapping[str, str]]
    is_multivariate: ClassVar[bool] = False
    multivariate_substitute: ClassVar[str | None] = None
    accepts_factors: ClassVar[bool] = False
    is_random_effect: ClassVar[bool] = False
    needs_tensor_reparameterization: ClassVar[bool] = False

    def resolve_orders(self, orders: Orders, variable_count: int) -> Orders:
        """Validate the argument `m`, which is empty if omitted, and fill in its defaults."""
        return orders

    def get_minimum_k(self, orders: Orders, variable_count: int) -> int:
        """Return the basis dimension to which R raises a smaller `k`."""
        return 0

    def get_default_k(self, orders: Orders, variable_count: int) -> int:
        """Return the basis dimension of an `s()` term without `k`."""
        return 10

    @abstractmethod
    def get_highest_power(self, orders: Orders, variable_count: int) -> int:
        """Return the highest power of a variable in the basis or penalty, to detect overflow."""

    @abstractmethod
    def build_basis(
        self, variables: Sequence[Value], k: int, orders: Orders, knots: Floats | None
    ) -> tuple[Basis, Floats]:
        """Build the unconstrained basis, and its raw matrix at `variables`.

        `knots` has one column per variable, or is None if the user supplied none.
        """

    @abstractmethod
    def read_r_basis(self, fields: "RModelFields", templates: Sequence[Value]) -> Basis:
        """Rebuild the unconstrained basis of a smooth that R saved.

        `templates` has the type and levels of each variable. The caller replaces the penalties.
        """
