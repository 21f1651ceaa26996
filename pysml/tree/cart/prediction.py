"""The descent of new rows through a fitted tree."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..._core.jit.decorators import jit_entry, jit_helper, jit_inline, to_jit_array
from ..._core.jit.simd_scalar import prefetch_element
from ..._core.types import Array, Floats, Ints
from ..nodes import build_record_dtype
from .records import IGNORE_SURROGATES, RIGHT, UNDECIDED, USE_MAJORITY
from .routing import select_direction

_BLOCK_SIZE = 128
_ROWS_PER_INTERRUPT_CHECK = 2**21
_FAST_STEP_COUNT = 3  # between two removals of the finished rows
_VALUES_PER_CACHE_LINE = 8
# `children` has the node itself, and the next node for a value below `threshold` and for one at or
# above it. A leaf is its own child. A factor split has the threshold NaN, and left before right.
_STEP_DTYPE = np.dtype(
    [("threshold", np.float64), ("children", np.uint32, 3), ("first_split", np.int32)]
    + [(name, np.uint32) for name in ("feature", "is_inner")],
    align=True,
)
# `majority` is the direction of a row that no split decides.
_FALLBACK_DTYPE = build_record_dtype("first_surrogate surrogate_count majority", "")


class DescentTable(NamedTuple):
    """The data that a descent reads at each node, and those for the rows without a direction."""

    steps: Array
    fallbacks: Array


def build_descent_table(
    nodes: Array, children: Ints, splits: Array, surrogate_use: int
) -> DescentTable:
    steps, is_inner = np.zeros(len(nodes), _STEP_DTYPE), nodes["first_split"] >= 0
    primaries, pairs = splits[nodes["first_split"][is_inner]], children[is_inner]
    is_factor = primaries["direction"] == UNDECIDED
    steps["threshold"][is_inner] = np.where(is_factor, np.nan, primaries["threshold"])
    is_reversed = (primaries["direction"] == RIGHT)[:, None]
    steps["children"] = np.arange(len(nodes))[:, None]
    steps["children"][is_inner, 1:] = np.where(is_reversed, pairs[:, ::-1], pairs)
    steps["feature"][is_inner] = primaries["feature"]
    steps["first_split"], steps["is_inner"] = nodes["first_split"], is_inner
    fallbacks = np.zeros(len(nodes), _FALLBACK_DTYPE)
    fallbacks["first_surrogate"] = nodes["first_split"] + 1 + nodes["competitor_count"]
    fallbacks["surrogate_count"] = nodes["surrogate_count"] * (surrogate_use != IGNORE_SURROGATES)
    # Unlike growth, R's prediction compares the numbers of rows and not their weights.
    sizes = nodes["row_count"][children]
    fallbacks["majority"] = np.sign(sizes[:, 1] - sizes[:, 0]) * (surrogate_use == USE_MAJORITY)
    return DescentTable(steps, fallbacks)


def find_nodes(table: DescentTable, splits: Array, level_directions: Array, x: Floats) -> Ints:
    """Return the last node of each row of `x`, which is read in place in C or Fortran order."""
    out = np.empty(len(x), np.int64)
    is_row_major = not x.flags.f_contiguous
    values = to_jit_array(x if is_row_major else x.T, np.float64).reshape(-1)
    row_stride, feature_stride = (x.shape[1], 1) if is_row_major else (1, len(x))
    splits, level_directions = np.require(splits, None, ["C", "A", "W"]), level_directions.copy()
    workspace = np.empty((3, _BLOCK_SIZE), np.uint32)
    for first in range(0, len(x), _ROWS_PER_INTERRUPT_CHECK):
        _descend_rows(
            *table,
            splits,
            level_directions,
            values[first * row_stride :],
            row_stride,
            feature_stride,
            workspace,
            out[first : first + _ROWS_PER_INTERRUPT_CHECK],
        )
    return out


@jit_helper
def _apply_surrogates(
    fallback: Any, splits: Array, level_directions: Array, row_values: Floats, feature_stride: int
) -> int:
    for split in splits[fallback.first_surrogate :][: fallback.surrogate_count]:
        value = row_values[split.feature * feature_stride]
        direction = select_direction(split, level_directions, value)
        if direction != UNDECIDED:
            return direction
    return fallback.majority


@jit_inline
def _select_branch(value: float, threshold: float) -> int:
    return (value < threshold) + 2 * (value >= threshold)


@jit_entry
def _descend_rows(
    steps: Array,
    fallbacks: Array,
    splits: Array,
    level_directions: Array,
    values: Floats,
    row_stride: int,
    feature_stride: int,
    workspace: Array,
    out: Ints,
) -> None:
    """Advance each block of rows one level at a time, so that their memory accesses overlap.

    The fast steps have no branches, and leave a row at a factor split or a missing value.
    """
    rows, nodes, is_active = workspace[0], workspace[1], workspace[2]
    # The next block should be in the cache after about two rounds of fast steps.
    prefetch_stride = min(row_stride // (2 * _FAST_STEP_COUNT) + 1, _VALUES_PER_CACHE_LINE)
    for first in range(0, len(out), _BLOCK_SIZE):
        active_count = min(_BLOCK_SIZE, len(out) - first)
        for index in range(active_count):
            rows[index], nodes[index] = first + index, 0
        prefetch_index = (first + _BLOCK_SIZE) * row_stride
        while active_count:
            for _ in range(_FAST_STEP_COUNT):
                for index in range(active_count):
                    prefetch_element(values, prefetch_index)
                    prefetch_index += prefetch_stride
                    step = steps[nodes[index]]
                    offset = rows[index] * row_stride + step.feature * feature_stride
                    branch = _select_branch(values[np.uint64(offset)], step.threshold)
                    nodes[index] = step.children[branch]
            for index in range(active_count):
                row, node = rows[index], nodes[index]
                step = steps[node]
                value = values[np.uint64(row * row_stride + step.feature * feature_stride)]
                branch = _select_branch(value, step.threshold)
                if (math.isnan(value) | math.isnan(step.threshold)) and step.is_inner:
                    primary = splits[step.first_split]
                    direction = select_direction(primary, level_directions, value)
                    if direction == UNDECIDED:
                        row_values = values[row * row_stride :]
                        direction = _apply_surrogates(
                            fallbacks[node], splits, level_directions, row_values, feature_stride
                        )
                    is_second = (direction == RIGHT) != (primary.direction == RIGHT)
                    branch = (direction != UNDECIDED) * (1 + is_second)
                out[row] = nodes[index] = child = step.children[branch]
                is_active[index] = steps[child].is_inner & (child != node)
            count = np.uint64(0)
            for index in range(active_count):
                rows[count], nodes[count] = rows[index], nodes[index]
                count += is_active[index]
            active_count = np.int64(count)  # type: ignore[assignment]
