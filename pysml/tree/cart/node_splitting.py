"""The evaluation of a node, and the distribution of its rows to two new children."""

import math
from typing import Any

from ..._core.jit.decorators import jit_entry, jit_helper
from ..._core.types import Array, Floats
from .impurity import evaluate_class
from .poisson import evaluate_rate
from .records import (
    IGNORE_SURROGATES,
    POISSON,
    RIGHT,
    SQUARED_ERROR,
    UNDECIDED,
    USE_MAJORITY,
    Criterion,
    Features,
    GrowingTree,
    Limits,
    Scratch,
)
from .routing import partition_rows, select_direction
from .squared_error import evaluate_mean
from .surrogates import find_surrogates


@jit_helper
def evaluate_rows(criterion: Criterion, rows: Array, details: Floats) -> tuple[float, float, float]:
    """Return the value, the risk and the weight of a node with `rows`, and fill its `details`."""
    if criterion.code == SQUARED_ERROR:
        return evaluate_mean(criterion, rows)
    if criterion.code == POISSON:
        return evaluate_rate(criterion, rows, details)
    return evaluate_class(criterion, rows, details)


@jit_entry
def compute_risk(criterion: Criterion, rows: Array, details: Floats) -> float:
    return evaluate_rows(criterion, rows, details)[1]


@jit_helper
def can_split(node: Any, limits: Limits) -> bool:
    """Return whether the size, the depth and the risk of `node` allow a split."""
    return (
        node.row_count >= limits.min_split_size
        and node.number <= limits.max_split_number
        and node.risk > limits.min_complexity
    )


@jit_helper
def _apply_primary_split(
    split: Any, level_directions: Array, column: Floats, rows: Array, row_directions: Array
) -> int:
    """Set the `row_directions` of `rows`, and return the number that are undecided."""
    undecided_count = 0
    for row in rows:
        row_directions[row] = direction = select_direction(split, level_directions, column[row])
        undecided_count += direction == UNDECIDED
    return undecided_count


@jit_helper
def _apply_surrogates(
    tree: GrowingTree,
    node: Any,
    x: Floats,
    rows: Array,
    row_directions: Array,
    default_direction: int,
    is_training: bool,
) -> None:
    """Route the undecided `rows` by the first surrogate that applies, or in `default_direction`."""
    first = node.first_split + 1 + node.competitor_count
    primary_column = x[tree.splits[node.first_split].feature]
    for row in rows:
        # A training row of weight 0 can have a level without a direction, and stays in the node.
        if row_directions[row] != UNDECIDED or (
            is_training and not math.isnan(primary_column[row])
        ):
            continue
        row_directions[row] = default_direction
        for split in tree.splits[first : first + node.surrogate_count]:
            direction = select_direction(split, tree.level_directions, x[split.feature, row])
            if direction != UNDECIDED:
                row_directions[row] = direction
                split.row_count += is_training
                break


@jit_helper
def _route_rows(
    tree: GrowingTree,
    node: Any,
    held_out_rows: Array,
    features: Features,
    criterion: Criterion,
    limits: Limits,
    scratch: Scratch,
) -> None:
    """Set the direction of each row of `node`. A fold finds surrogates only if a row needs them."""
    split, out = tree.splits[node.first_split], scratch.row_directions
    column, rows = (
        features.x[split.feature],
        tree.orders[0, node.begin : node.end],
    )
    undecided_count = _apply_primary_split(split, tree.level_directions, column, rows, out)
    undecided_count += _apply_primary_split(
        split, tree.level_directions, column, held_out_rows, out
    )
    is_needed = undecided_count > 0 and limits.surrogate_use != IGNORE_SURROGATES
    majority = UNDECIDED
    if limits.max_surrogate_count and (is_needed or limits.reports_surrogates):
        majority = find_surrogates(tree, node, features, criterion, limits, scratch)
    if is_needed:
        # Without a majority, R keeps a training row in the node and sends a held-out row right.
        for is_training in (True, False):
            default = majority if majority != UNDECIDED or is_training else RIGHT
            default *= limits.surrogate_use == USE_MAJORITY
            selected = rows if is_training else held_out_rows
            _apply_surrogates(tree, node, features.x, selected, out, default, is_training)


@jit_helper
def split_node(
    tree: GrowingTree,
    node_index: int,
    features: Features,
    criterion: Criterion,
    limits: Limits,
    scratch: Scratch,
) -> None:
    """Append the two children of a node that has a primary split, and evaluate them."""
    node, cursor, directions = tree.nodes[node_index], tree.cursor[0], scratch.row_directions
    held_out_rows = tree.held_out_rows[node.held_out_begin : node.held_out_end]
    _route_rows(tree, node, held_out_rows, features, criterion, limits, scratch)
    counts = partition_rows(tree.orders[0, node.begin : node.end], directions, scratch.rows)
    held_out_counts = partition_rows(held_out_rows, directions, scratch.rows)
    node.first_child, needs_orders = cursor.node_count, False
    cursor.node_count += 2
    for side in range(2):
        child_index = node.first_child + side
        child = tree.nodes[child_index]
        child.number, child.parent = 2 * node.number + side, node_index
        child.begin, child.row_count = node.begin + side * counts[0], counts[side]
        child.held_out_begin = node.held_out_begin + side * held_out_counts[0]
        child.visit_count = child.surrogate_count = 0
        child.end = child.begin + child.row_count
        child.held_out_end = child.held_out_begin + held_out_counts[side]
        rows = tree.orders[0, child.begin : child.end]
        details = tree.details[child_index]
        child.value, child.risk, child.weight = evaluate_rows(criterion, rows, details)
        for row in rows:
            tree.row_nodes[row] = child_index
        for row in tree.held_out_rows[child.held_out_begin : child.held_out_end]:
            tree.row_nodes[row] = child_index
        needs_orders |= can_split(child, limits)
    for order_index in range(1, len(tree.orders) if needs_orders else 0):
        partition_rows(tree.orders[order_index, node.begin : node.end], directions, scratch.rows)
