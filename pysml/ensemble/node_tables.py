"""Conversion between a `Forest` and the padded matrices in which R stores a forest."""

from dataclasses import dataclass

import numpy as np

from .._core.errors import InputError
from .._core.types import Floats, Ints
from ..tree.nodes import NODE_DTYPE
from ..tree.tree_ensemble import TreeEnsemble
from .forest import Forest
from .parameters import MAX_LEVELS


@dataclass(frozen=True)
class NodeTables:
    """R's matrices of shape (max_node_count, tree_count), with one-based indices and 0 as padding.

    A right child directly follows its left sibling. A row goes left if its value is at most the
    split point or, for an unordered factor, if the bit of its level is set in the split point.
    """

    node_counts: Ints  # ndbigtree, of shape (tree_count,)
    left_children: Ints  # leftDaughter or treemap[, 1, ]; 0 for a leaf
    features: Ints  # bestvar; 0 for a leaf
    split_points: Floats  # xbestsplit
    predictions: Floats  # nodepred: the mean of any node, or the one-based class of a leaf


def build_node_tables(forest: Forest, tree_indices: slice = slice(None)) -> NodeTables:
    """Return R's matrices for the consecutive trees at `tree_indices`."""
    trees = forest.trees
    first_tree, end_tree, _ = tree_indices.indices(len(forest))
    offsets = trees.tree_offsets[first_tree : end_tree + 1]
    nodes, node_counts = trees.nodes[offsets[0] : offsets[-1]], np.diff(offsets)
    is_split = nodes["feature"] >= 0
    # The shared traversal tests `x < threshold`, so a threshold is the double after R's.
    split_points = np.where(is_split, np.nextafter(nodes["threshold"], -np.inf), 0.0)
    factor_splits = np.flatnonzero(trees.is_factor_split(nodes))
    starts = nodes["threshold"][factor_splits].astype(np.int64)
    level_counts = trees.level_counts[nodes["feature"][factor_splits]]
    masks = np.zeros(len(factor_splits))
    for level in range(level_counts.max(initial=0)):
        is_left = trees.category_directions.take(starts + level, mode="clip") == 0
        masks += (is_left & (level < level_counts)) * 2.0**level
    split_points[factor_splits] = masks
    values = np.where(is_split, 0.0, nodes["value"] + 1) if forest.class_count else nodes["value"]
    is_node = np.arange(node_counts.max()) < node_counts[:, None]
    tables = []
    for column in (nodes["first_child"] + 1) * is_split, nodes["feature"] + 1, split_points, values:
        table = np.zeros(is_node.shape, column.dtype)
        table[is_node] = column
        tables.append(table.T)
    return NodeTables(node_counts, *tables)


def build_forest(tables: NodeTables, level_counts: Ints, class_count: int) -> Forest:
    """Return the forest that `tables` describe. Its nodes have no row counts, weights or gains."""
    node_counts = np.asarray(tables.node_counts, np.int64)
    level_counts = np.array(level_counts, np.int64)
    columns = tables.left_children, tables.features, tables.split_points, tables.predictions
    shape = (len(tables.features), len(node_counts))
    if any(np.shape(column) != shape for column in columns) or np.any(node_counts > shape[0]):
        raise InputError("The forest is corrupt: its node matrices have inconsistent shapes.")
    is_node = np.arange(shape[0]) < node_counts[:, None]
    left_children, features, split_points, values = (np.asarray(c).T[is_node] for c in columns)
    is_split = left_children > 0
    if np.any(is_split & ((features < 1) | (features > len(level_counts)))):
        raise InputError("The forest is corrupt: a split refers to an unknown predictor.")
    nodes = np.zeros(len(is_split), NODE_DTYPE)
    nodes["feature"] = np.where(is_split, features - 1, -1)
    nodes["first_child"] = np.where(is_split, left_children - 1, 0)
    nodes["threshold"] = np.where(is_split, np.nextafter(split_points, np.inf), 0.0)
    nodes["value"] = np.where(is_split, 0, values - 1) if class_count else values
    factor_splits = np.flatnonzero(is_split & (level_counts[nodes["feature"]] > 0))
    widths = level_counts[nodes["feature"][factor_splits]]
    if np.any(widths > MAX_LEVELS):
        raise InputError(f"The forest is corrupt: a factor has more than {MAX_LEVELS} levels.")
    starts = np.cumsum(widths) - widths
    nodes["threshold"][factor_splits] = starts
    masks = np.repeat(split_points[factor_splits].astype(np.int64), widths)
    directions = 1 - (masks >> (np.arange(len(masks)) - np.repeat(starts, widths)) & 1)
    offsets = np.concatenate([[0], np.cumsum(node_counts)])
    trees = TreeEnsemble(level_counts, 1, nodes, offsets, directions.astype(np.uint8))
    return Forest(trees, class_count)
