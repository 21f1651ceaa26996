"""Tensor products of marginal bases, for `te()` and `ti()`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np

from ...._core.types import Floats
from ....formula.design import compute_row_products
from ....formula.values import Value, to_numeric
from ..basis import Basis
from .validation import validate_product_size


@dataclass(frozen=True)
class TensorFunctions:
    """The row-wise Kronecker product of `margins`, which take `variable_counts` variables each."""

    margins: tuple[Basis, ...]
    variable_counts: tuple[int, ...]

    def __call__(self, variables: Sequence[Value]) -> Floats:
        values, pairs = iter(variables), zip(self.margins, self.variable_counts, strict=True)
        return compute_row_products(
            [margin(list(islice(values, count))) for margin, count in pairs][::-1]
        )


def reparameterize_margin(margin: Basis, variable: Value) -> Basis:
    """Make the coefficients function values at equally spaced points, if well conditioned."""
    x = to_numeric(variable)
    values = margin([np.linspace(x.min(), x.max(), margin.column_count)])
    is_well_conditioned = np.linalg.cond(values) < np.finfo(float).eps ** -0.66
    return margin.reparameterize_columns(np.linalg.inv(values)) if is_well_conditioned else margin


def build_tensor_product(
    margins: list[Basis], variable_counts: list[int], is_fixed: list[bool], row_count: int
) -> Basis:
    """Build the product with one penalty per margin that is not fixed.

    The column index of the last margin varies fastest.
    """
    column_counts = [margin.column_count for margin in margins]
    column_count = validate_product_size(column_counts, row_count)
    penalties, ranks, null_space_dimension = [], [], 1
    for index, margin in enumerate(margins):
        if is_fixed[index]:
            null_space_dimension *= margin.column_count
            continue
        null_space_dimension *= margin.null_space_dimension
        factors: list[Any] = [np.eye(count) for count in column_counts]
        factors[index] = margin.penalties[0] / np.linalg.eigvalsh(margin.penalties[0])[-1]
        penalties.append(reduce(np.kron, factors))
        ranks.append(column_count // margin.column_count * margin.ranks[0])
    return Basis(
        TensorFunctions(tuple(margins), tuple(variable_counts)),
        np.eye(column_count),
        tuple(penalties),
        tuple(ranks),
        null_space_dimension,
        has_constant=all(margin.has_constant for margin in margins),
    )
