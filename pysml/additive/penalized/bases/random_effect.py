"""The basis "re": random intercepts and slopes, as indicator columns with a ridge penalty."""

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from ...._core.factor import Factor
from ...._core.types import Floats
from ....formula.design import compute_row_products, encode_with_default_contrasts
from ....formula.values import Value
from ..basis import Basis
from .basis_type import BasisType, Orders
from .validation import reject_r_feature, validate_product_size

if TYPE_CHECKING:
    from ....io.r_fields import RModelFields


class RandomEffect(BasisType):
    """One coefficient per combination of factor levels. `k`, `m` and `knots` have no effect."""

    name = "re"
    r_classes = MappingProxyType({"random.effect": "re"})
    is_multivariate = True
    accepts_factors = True
    is_random_effect = True

    def get_highest_power(self, orders: Orders, variable_count: int) -> int:
        return 1

    def build_basis(
        self, variables: Sequence[Value], k: int, orders: Orders, knots: Floats | None
    ) -> tuple[Basis, Floats]:
        return _build_random_effect(variables), evaluate_indicators(variables)

    def read_r_basis(self, fields: "RModelFields", templates: Sequence[Value]) -> Basis:
        if "xt" in fields:
            reject_r_feature(fields, "argument xt for a random effect")
        return _build_random_effect(templates)


def evaluate_indicators(variables: Sequence[Value]) -> Floats:
    """Evaluate the interaction of `variables`, with an indicator column for every factor level."""
    return compute_row_products(
        [encode_with_default_contrasts(value, uses_contrasts=False) for value in variables]
    )


def _build_random_effect(variables: Sequence[Value]) -> Basis:
    level_counts = [len(value.levels) for value in variables if isinstance(value, Factor)]
    identity = np.eye(validate_product_size(level_counts, len(variables[0])))
    return replace(Basis.from_penalty(evaluate_indicators, identity, 0), has_constant=False)


BASIS_TYPE = RandomEffect()
