"""Compiled loops for problems that use the random stream row by row."""

import math

from ..._core.jit.decorators import jit_entry, jit_helper
from ..._core.random.mersenne_twister import draw_uniform
from ..._core.random.variates import draw_normal
from ..._core.types import Array, Floats

# Each outer cluster is the inner half of a Cassini oval and the outer half of a convex one.
_INNER_FOCUS = 0.97
_OUTER_FOCUS = math.sqrt((1 + _INNER_FOCUS**2) / 3)
_OUTER_RADIUS = _OUTER_FOCUS * math.sqrt(2)
_HALF_WIDTH = math.sqrt(1 + _INNER_FOCUS**2)
_CLUSTER_OFFSET, _DISK_RADIUS = 1.1, 0.6


@jit_entry
def fill_mixed_rows(state: Array, uniform_count: int, out: Floats) -> None:
    """Fill each row with `uniform_count` uniform draws, and then with normal ones."""
    for row in range(out.shape[0]):
        for column in range(out.shape[1]):
            out[row, column] = draw_uniform(state) if column < uniform_count else draw_normal(state)


@jit_helper
def _compute_oval_height(x: float, radius: float, focus: float) -> float:
    return math.sqrt(max(math.sqrt(radius**4 + 4 * focus**2 * x**2) - focus**2 - x**2, 0.0))


@jit_entry
def fill_cassini_cluster(state: Array, side: int, out: Floats) -> None:
    """Draw by rejection from the lower cluster (`side` -1), the upper one (1) or the disk (0)."""
    half_width = _HALF_WIDTH if side else _DISK_RADIUS
    near, far = _CLUSTER_OFFSET - _DISK_RADIUS, _CLUSTER_OFFSET + 1
    low, high = (near, far) if side > 0 else (-far, -near) if side else (-half_width, half_width)
    count = 0
    while count < len(out):
        x = -half_width + 2 * half_width * draw_uniform(state)
        y = low + (high - low) * draw_uniform(state)
        if side:
            inner_height = _compute_oval_height(x, 1.0, _INNER_FOCUS)
            outer_height = _compute_oval_height(x, _OUTER_RADIUS, _OUTER_FOCUS)
            is_inside = -inner_height < side * y - _CLUSTER_OFFSET < outer_height
        else:
            is_inside = x**2 + y**2 < _DISK_RADIUS**2
        if is_inside:
            out[count, 0], out[count, 1] = x, y
            count += 1
