"""The impurity that remains after a binary split, computed from the totals of both sides.

Rounding decides between splits that are tied in exact arithmetic, so the order of the operations
in these functions is significant.
"""

import math

import numpy as np

from ..._core.jit.decorators import jit_entry, jit_inline
from ..._core.types import Floats

SQUARED_ERROR, ENTROPY, GINI = range(3)


@jit_entry
def fill_xlogx_table(table: Floats) -> None:
    """Set `table[k]` to k log k. numpy's vectorized logarithm can round differently."""
    table[0] = 0.0
    for count in range(1, len(table)):
        table[count] = count * math.log(count)


@jit_inline
def compute_xlogx(weight: float, table: Floats) -> float:
    """Return `weight` times its logarithm. `table` is empty unless all weights are counts."""
    if len(table):
        return table[np.uint64(np.int64(weight))]
    return weight * math.log(weight) if weight > 0 else 0.0


@jit_inline
def compute_squared_error(
    square_sum: float, total: float, left_total: float, left_weight: float, right_weight: float
) -> float:
    """Return the residual sum of squares around the mean of each side."""
    right_total = total - left_total
    left_term = left_total * left_total / left_weight
    return square_sum - left_term - right_total * right_total / right_weight


@jit_inline
def compute_class_deviance(
    left: Floats, right: Floats, left_weight: float, right_weight: float, table: Floats
) -> float:
    """Return the multinomial deviance, given the class weights `left` and `right`."""
    entropy = compute_xlogx(left_weight, table) + compute_xlogx(right_weight, table)
    for k in range(len(left)):
        entropy -= compute_xlogx(left[k], table) + compute_xlogx(right[k], table)
    return 2 * entropy


@jit_inline
def compute_purity(class_weights: Floats, weight: float) -> float:
    """Return the sum of the squared class proportions, which is 1 minus the Gini index."""
    purity = 0.0
    for k in range(len(class_weights)):
        proportion = class_weights[k] / weight
        purity += proportion * proportion
    return purity
