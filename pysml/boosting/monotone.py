"""Enforcement of monotonicity constraints that the local check in the split search misses.

A monotone tree is unchanged. Otherwise the splits are unchanged, and leaves that violate a
constraint are pooled to their weighted mean.
"""

import numpy as np

from .._core.jit.decorators import jit_helper
from .._core.types import Array, Floats, Ints

# Rows of the scratch array.
_PARENT, _POOL, _POOL_WEIGHT = range(3)
# Bit flags for the branches that the path to a leaf takes at the splits on one feature.
_NON_MISSING, _MISSING = 1, 2


@jit_helper
def _intersect_intervals(
    nodes: Array, parents: Floats, leaves: tuple[int, int], j: int
) -> tuple[float, float, int]:
    """Return the intersection of the intervals of `leaves` on feature `j`, and the branch flags."""
    low, high, flags = -np.inf, np.inf, 0
    for node_index in leaves:
        while node_index:
            parent = nodes[int(parents[node_index])]
            if parent.feature == j:
                branch = node_index - parent.first_child
                flags |= _MISSING if branch == 2 else _NON_MISSING
                low = max(low, parent.threshold) if branch == 1 else low
                high = min(high, parent.threshold) if branch == 0 else high
            node_index = int(parents[node_index])
    return low, high, flags


@jit_helper
def _has_common_level(
    nodes: Array,
    parents: Floats,
    leaves: tuple[int, int],
    j: int,
    level_count: int,
    category_directions: Array,
) -> bool:
    for level in range(level_count):
        is_common = True
        for node_index in leaves:
            while node_index and is_common:
                parent = nodes[int(parents[node_index])]
                if parent.feature == j:
                    direction = category_directions[int(parent.threshold) + level]
                    is_common = direction == node_index - parent.first_child
                node_index = int(parents[node_index])
        if is_common:
            return True
    return False


@jit_helper
def _find_required_sign(
    nodes: Array,
    parents: Floats,
    a: int,
    b: int,
    level_counts: Ints,
    category_directions: Array,
    signs: Ints,
) -> int:
    """Return the required sign of leaf `b` minus leaf `a`; 0 unless one feature separates them."""
    separating_feature = -1
    for node_index in (a, b):
        while node_index:
            node_index = int(parents[node_index])
            j = nodes[node_index].feature
            low, high, flags = _intersect_intervals(nodes, parents, (a, b), j)
            if flags == _NON_MISSING | _MISSING:
                return 0
            if level_counts[j]:
                if flags == _NON_MISSING and not _has_common_level(
                    nodes, parents, (a, b), j, level_counts[j], category_directions
                ):
                    return 0
            elif low >= high:
                if separating_feature not in (-1, j):
                    return 0
                separating_feature = j
    if separating_feature < 0:
        return 0
    a_low = _intersect_intervals(nodes, parents, (a, a), separating_feature)[0]
    b_low = _intersect_intervals(nodes, parents, (b, b), separating_feature)[0]
    return signs[separating_feature] if a_low < b_low else -signs[separating_feature]


@jit_helper
def enforce_monotonicity(
    nodes: Array, level_counts: Ints, category_directions: Array, signs: Ints, scratch: Floats
) -> None:
    """Pool pairs of leaves until no pair violates the constraints in `signs`."""
    parents, pools, weights = scratch[_PARENT], scratch[_POOL], scratch[_POOL_WEIGHT]
    for node_index in range(len(nodes)):
        node = nodes[node_index]
        pools[node_index], weights[node_index] = node_index, node.weight if node.row_count else 0.0
        for branch in range(3 if node.feature >= 0 else 0):
            parents[node.first_child + branch] = node_index
    has_changed = True
    while has_changed:
        has_changed = False
        for a in range(len(nodes)):
            for b in range(a if nodes[a].feature < 0 else 0):
                difference = nodes[b].value - nodes[a].value
                if nodes[b].feature >= 0 or difference == 0:
                    continue
                sign = _find_required_sign(
                    nodes, parents, a, b, level_counts, category_directions, signs
                )
                if sign * difference < 0:
                    _merge_pools(nodes, pools, weights, int(pools[a]), int(pools[b]))
                    has_changed = True


@jit_helper
def _merge_pools(nodes: Array, pools: Floats, weights: Floats, a: int, b: int) -> None:
    """Set pools `a` and `b` to their weighted mean. A leaf without training rows has weight 0."""
    a, b = (a, b) if weights[a] >= weights[b] else (b, a)
    fraction = weights[b] / (weights[a] + weights[b]) if weights[a] else 0.5
    value = nodes[a].value + fraction * (nodes[b].value - nodes[a].value)
    weights[a] += weights[b]
    for node_index in range(len(nodes)):
        if int(pools[node_index]) in (a, b):
            pools[node_index], nodes[node_index].value = a, value
