"""Conversion of the trees of a gbm object that R saved to a `TreeEnsemble`.

Compiled code follows an ensemble's indices without bounds checks, so each one is validated here.
"""

import numpy as np

from ..._core.types import Array, Floats, Ints
from ...io.r_fields import RModelFields
from ...io.r_objects import RList, RValue, RVector
from ...tree.nodes import NODE_DTYPE
from ...tree.tree_ensemble import TreeEnsemble

_TREE_COLUMN_COUNT = 8


def read_ensemble(fields: RModelFields, level_counts: Ints, output_count: int) -> TreeEnsemble:
    """Read `trees` and `c.splits`. `level_counts` is 0 except for unordered factors."""
    trees = _list_elements(fields, fields.require_field("trees"))
    if len(trees) % output_count:
        fields.raise_conversion_error(
            f"its {len(trees)} trees are not a multiple of its {output_count} classes"
        )
    columns, node_counts = _concatenate_trees(fields, trees)
    features, split_codes, *children, gains, weights, values = columns
    tree_offsets = np.append(0, np.cumsum(node_counts))
    roots, is_split = np.repeat(tree_offsets[:-1], node_counts), features >= 0
    if not np.isin(features, np.arange(-1, len(level_counts))).all():
        fields.raise_conversion_error("a tree splits on an unknown variable")
    if np.isnan(split_codes).any() or not np.isfinite(split_codes[~is_split]).all():
        fields.raise_conversion_error("a tree has a missing threshold or leaf value")
    # R lists nodes in preorder, but an ensemble stores the three children of a split consecutively.
    earlier_split_counts = np.cumsum(is_split) - is_split
    first_child = 1 + 3 * (earlier_split_counts - earlier_split_counts[roots])
    r_children = np.array(children)[:, is_split] + roots[is_split]
    ends = np.repeat(tree_offsets[1:], node_counts)[is_split]
    is_valid = (r_children > np.flatnonzero(is_split)) & (r_children < ends) & (r_children % 1 == 0)
    referenced_nodes = np.sort(np.append(r_children, tree_offsets[:-1]))
    order = np.arange(tree_offsets[-1])
    if not (is_valid.all() and np.array_equal(referenced_nodes, order)):
        fields.raise_conversion_error("the nodes of a tree do not form a tree")
    order[(roots + first_child)[is_split] + np.arange(3)[:, None]] = r_children
    nodes = np.zeros(tree_offsets[-1], NODE_DTYPE)
    nodes["feature"], nodes["first_child"] = features, np.where(is_split, first_child, -1)
    nodes["threshold"] = np.where(is_split, split_codes, 0)
    nodes["value"] = np.where(is_split, values, split_codes)
    nodes["gain"], nodes["weight"] = gains, weights
    category_directions = _link_factor_splits(fields, nodes, level_counts)
    return TreeEnsemble(level_counts, output_count, nodes[order], tree_offsets, category_directions)


def _list_elements(fields: RModelFields, value: RValue) -> list[RValue]:
    if not isinstance(value, RList | None):
        fields.raise_conversion_error("its trees and factor splits are not lists")
    return [] if value is None else value.values


def _concatenate_vectors(fields: RModelFields, vectors: list[RValue]) -> tuple[Floats, Ints]:
    """Return the concatenated values, and the length of each vector."""
    arrays = [
        vector.values
        for vector in vectors
        if isinstance(vector, RVector) and vector.type in ("integer", "double")
    ]
    if len(arrays) < len(vectors):
        fields.raise_conversion_error("its trees or factor splits are not numeric")
    return np.concatenate([np.empty(0), *arrays]), np.array(list(map(len, arrays)), np.int64)


def _concatenate_trees(fields: RModelFields, trees: list[RValue]) -> tuple[list[Floats], Ints]:
    """Return each column concatenated over `trees`, and the node count of each tree."""
    tables = [_list_elements(fields, tree) for tree in trees]
    if any(len(table) != _TREE_COLUMN_COUNT for table in tables):
        fields.raise_conversion_error(f"a tree does not have {_TREE_COLUMN_COUNT} columns")
    columns = [_concatenate_vectors(fields, list(column)) for column in zip(*tables, strict=True)]
    node_counts = columns[0][1]
    has_equal_lengths = all(np.array_equal(lengths, node_counts) for _, lengths in columns)
    if not (node_counts.all() and has_equal_lengths):
        fields.raise_conversion_error("the columns of a tree are empty or differ in length")
    return [values for values, _ in columns], node_counts


def _link_factor_splits(fields: RModelFields, nodes: Array, level_counts: Ints) -> Array:
    """Return the category directions, and set the thresholds of factor splits to their offsets."""
    signs, lengths = _concatenate_vectors(fields, _list_elements(fields, fields.get("c.splits")))
    is_factor = (nodes["feature"] >= 0) & (level_counts[nodes["feature"]] > 0)
    if not np.isin(nodes["threshold"][is_factor], np.arange(len(lengths))).all():
        fields.raise_conversion_error(
            "a tree refers to a factor split missing from its field 'c.splits'"
        )
    indices = nodes["threshold"][is_factor].astype(np.int64)
    if (lengths[indices] != level_counts[nodes["feature"][is_factor]]).any():
        fields.raise_conversion_error("a factor split does not have an entry for each level")
    nodes["threshold"][is_factor] = (np.cumsum(lengths) - lengths)[indices]
    return np.select([signs == -1, signs == 1], [0, 1], 2).astype(np.uint8)
