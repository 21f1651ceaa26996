"""Depth-first growth of a tree, with cost-complexity pruning as each subtree is completed.

The complexity of a node is the decrease in risk per split of its subtree. A node is split only if
an upper bound on its complexity exceeds `Limits.min_complexity`.
"""

from typing import Any

import numpy as np

from ..._core.jit.decorators import jit_entry, jit_helper
from ..._core.types import Array, Ints
from .node_splitting import can_split, evaluate_rows, split_node
from .primary_splits import find_primary_splits
from .records import Criterion, Features, GrowingTree, Limits, Scratch

FINISHED = -1  # the value of the cursor's `node` after the root is completed


@jit_helper
def _make_leaf(node: Any) -> None:
    node.first_split, node.competitor_count, node.surrogate_count = -1, 0, 0
    node.subtree_risk, node.subtree_split_count = node.risk, 0


@jit_helper
def _update_complexity(node: Any, left: Any, right: Any) -> None:
    node.subtree_risk = left.subtree_risk + right.subtree_risk
    node.subtree_split_count = left.subtree_split_count + right.subtree_split_count + 1
    node.complexity = (node.risk - node.subtree_risk) / node.subtree_split_count


@jit_helper
def _complete_subtree(nodes: Array, node: Any, min_complexity: float) -> None:
    """Set the complexity of `node`, for which a child of lower complexity counts as a leaf."""
    left, right = nodes[node.first_child], nodes[node.first_child + 1]
    _update_complexity(node, left, right)
    weaker_side = int(not left.complexity < right.complexity)
    for side in (weaker_side, 1 - weaker_side):
        child = nodes[node.first_child + side]
        if not child.complexity < node.complexity:
            break
        child.subtree_risk, child.subtree_split_count = child.risk, 0
        _update_complexity(node, left, right)
    if node.complexity <= min_complexity:
        _make_leaf(node)


@jit_helper
def _estimate_complexity(node: Any, left: Any, is_left_complete: bool) -> float:
    """Bound the complexity of `node` as if its unfinished subtrees had no risk."""
    estimate = node.risk
    if is_left_complete:
        per_split = (node.risk - left.subtree_risk) / (left.subtree_split_count + 1)
        estimate = max(per_split, node.risk - left.risk)
    return min(estimate, node.complexity_bound)


@jit_helper
def _create_root(
    tree: GrowingTree, all_orders: Array, folds: Ints, fold: int, criterion: Criterion, rows: Array
) -> None:
    """Select the training rows from `all_orders`, and evaluate them in order of row number."""
    root, row_count = tree.nodes[0], 0
    for row in range(len(folds)):
        rows[row_count] = tree.held_out_rows[row - row_count] = row
        row_count += folds[row] != fold
        tree.row_nodes[row] = 0
    for order_index in range(len(all_orders)):
        selected, count = tree.orders[order_index], np.uint64(0)
        for row in all_orders[order_index]:
            selected[count] = row
            count += np.uint64(folds[row] != fold)
    root.number, root.parent, root.visit_count, root.surrogate_count = 1, FINISHED, 0, 0
    root.begin, root.end, root.row_count = 0, row_count, row_count
    root.held_out_begin, root.held_out_end = 0, len(folds) - row_count
    root.value, root.risk, root.weight = evaluate_rows(criterion, rows[:row_count], tree.details[0])
    root.complexity_bound, tree.cursor[0].node_count = root.risk, 1


@jit_helper
def _resolve_pruned_nodes(nodes: Array, row_nodes: Array) -> None:
    """Limit each complexity to the parent's, and move the rows of pruned nodes to their leaves."""
    nodes[0].replacement = 0
    for index in range(1, len(nodes)):
        node, parent = nodes[index], nodes[nodes[index].parent]
        node.complexity = min(node.complexity, parent.complexity)
        is_retained = nodes[parent.replacement].first_split >= 0
        node.replacement = index if is_retained else parent.replacement
    for row in range(len(row_nodes)):
        row_nodes[row] = nodes[row_nodes[row]].replacement


@jit_entry
def grow_nodes(
    tree: GrowingTree,
    all_orders: Array,
    folds: Ints,
    fold: int,
    features: Features,
    criterion: Criterion,
    limits: Limits,
    scratch: Scratch,
    max_node_count: int,
    max_row_count: int,
) -> None:
    """Grow `tree` on the rows outside `fold`, until it is finished or has `max_node_count` nodes.

    It also returns, for a check for interrupts, after searching nodes with `max_row_count` rows.
    The next call continues the growth.
    """
    cursor, nodes, min_complexity = tree.cursor[0], tree.nodes, limits.min_complexity
    if cursor.node_count == 0:
        _create_root(tree, all_orders, folds, fold, criterion, scratch.rows)
    while cursor.node != FINISHED and cursor.node_count < max_node_count and max_row_count > 0:
        node = nodes[cursor.node]
        if node.visit_count == 0:
            node.first_split, split_count = cursor.split_count, 0
            if can_split(node, limits) and node.complexity_bound > min_complexity:
                split_count = find_primary_splits(tree, node, features, criterion, limits, scratch)
                max_row_count -= node.row_count
            if split_count == 0:
                _make_leaf(node)
                node.complexity, cursor.node = min_complexity, node.parent
                cursor.finished_row_count += node.row_count
                continue
            node.competitor_count = split_count - 1
            split_node(tree, cursor.node, features, criterion, limits, scratch)
        if node.visit_count < 2:
            estimate = _estimate_complexity(node, nodes[node.first_child], node.visit_count == 1)
            cursor.node = node.first_child + node.visit_count
            nodes[cursor.node].complexity_bound = estimate - min_complexity
            node.visit_count += 1
        else:
            _complete_subtree(nodes, node, min_complexity)
            cursor.node = node.parent
    if cursor.node == FINISHED:
        _resolve_pruned_nodes(nodes[: cursor.node_count], tree.row_nodes)
