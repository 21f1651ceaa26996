"""Conversion of the fields `frame`, `splits` and `csplit` that R saved to a tree.

Compiled code follows the indices in a tree without checking them, so each is validated here.
"""

import numpy as np

from ..._core.types import Array, Ints
from ...formula.r_frames import StoredFrame
from ...io.r_fields import RModelFields
from ...io.r_objects import RList, RVector
from ...io.r_vectors import decode_strings
from ...tree.cart.fitted_tree import CartTree
from ...tree.cart.parameters import MAX_DEPTH
from ...tree.cart.records import NODE_DTYPE, SPLIT_DTYPE
from ._tables import DIRECTION_OFFSET, SPLIT_COLUMNS

_COUNT_FIELDS = {"n": "row_count", "ncompete": "competitor_count", "nsurrogate": "surrogate_count"}
_FLOAT_FIELDS = {"wt": "weight", "dev": "risk", "yval": "value", "complexity": "complexity"}


def read_nodes(fields: RModelFields) -> Array:
    """Read the frame. Its node numbers must list a binary tree in preorder."""
    stored, frame = (
        StoredFrame.from_r_value(fields.require_field("frame")),
        fields.read_list("frame"),
    )
    if stored is None or stored.index.dtype.kind != "i" or not len(stored.index):
        fields.raise_conversion_error("its field 'frame' has no node numbers")
    nodes = np.zeros(len(stored.index), NODE_DTYPE)
    nodes["number"] = numbers = stored.index.to_numpy() + 1
    is_inner, pending = np.append(numbers[1:] == 2 * numbers[:-1], False), [1]
    for number, has_children in zip(numbers.tolist(), is_inner.tolist(), strict=True):
        if not pending or pending.pop() != number or number >> (MAX_DEPTH + 1):
            fields.raise_conversion_error("the node numbers of its field 'frame' are not a tree")
        pending += [2 * number + 1, 2 * number] * has_children
    if pending:
        fields.raise_conversion_error(f"its field 'frame' lacks node {pending[-1]}")
    for name, field in _COUNT_FIELDS.items():
        nodes[field] = frame.read_integers(name, len(nodes))
    for name, field in _FLOAT_FIELDS.items():
        nodes[field] = frame.read_numbers(name, len(nodes), require_finite=False)
    counts = is_inner + nodes["competitor_count"] + nodes["surrogate_count"]
    if counts[~is_inner].any():
        fields.raise_conversion_error("a leaf of its field 'frame' has splits")
    nodes["first_split"] = np.where(is_inner, counts.cumsum() - counts, -1)
    return nodes


def read_tree(
    fields: RModelFields,
    nodes: Array,
    details: Array,
    names: list[str],
    level_counts: Ints,
    surrogate_use: int,
) -> tuple[CartTree, Ints]:
    """Return the tree, and the row of `csplit` of each factor split."""
    is_inner = nodes["first_split"] >= 0
    split_count = int((is_inner + nodes["competitor_count"] + nodes["surrogate_count"]).sum())
    splits, rows, directions = np.zeros(0, SPLIT_DTYPE), np.zeros(0, np.int64), np.zeros(0, np.int8)
    if split_count:
        splits, rows = _read_splits(fields, split_count, names, level_counts)
    if len(rows):
        directions = _read_directions(fields, rows, level_counts[splits["feature"]])
    return CartTree(nodes, details, splits, directions, level_counts, surrogate_use), rows


def _read_splits(
    fields: RModelFields, split_count: int, names: list[str], level_counts: Ints
) -> tuple[Array, Ints]:
    table = fields.read_matrix("splits", (split_count, len(SPLIT_COLUMNS)), require_finite=False)
    counts, kinds, improvements, cuts, adjusted_agreements = table.T
    dimnames = fields.require_field("splits").attributes.get("dimnames")
    stored_labels = dimnames.values[0] if isinstance(dimnames, RList) else None
    labels: Array | list[str] = (
        decode_strings(stored_labels.values, None) if isinstance(stored_labels, RVector) else []
    )
    feature_by_name = {name: feature for feature, name in enumerate(names)}
    if len(labels) != split_count or not set(labels) <= feature_by_name.keys():
        fields.raise_conversion_error("the rows of its field 'splits' do not name its predictors")
    splits = np.zeros(split_count, SPLIT_DTYPE)
    splits["feature"] = [feature_by_name[label] for label in labels]
    sizes = level_counts[splits["feature"]]
    is_valid = np.where(sizes, kinds == sizes, np.abs(kinds) == 1) & np.isfinite(counts + cuts)
    if not is_valid.all():
        fields.raise_conversion_error("its field 'splits' does not match its predictors")
    splits["direction"], splits["threshold"] = np.where(sizes, 0, [kinds, cuts])
    splits["level_offset"], splits["row_count"] = sizes.cumsum() - sizes, counts
    splits["improvement"], splits["adjusted_agreement"] = improvements, adjusted_agreements
    return splits, cuts[sizes > 0].astype(np.int64) - 1


def _read_directions(fields: RModelFields, rows: Ints, level_counts: Ints) -> Array:
    table, sizes = fields.read_matrix("csplit") - DIRECTION_OFFSET, level_counts[level_counts > 0]
    is_in_range = rows.min() >= 0 and rows.max() < len(table) and sizes.max() <= table.shape[1]
    if not (is_in_range and np.isin(table, (-1, 0, 1)).all()):
        fields.raise_conversion_error("its field 'csplit' does not match its field 'splits'")
    return table[rows][np.arange(table.shape[1]) < sizes[:, None]].astype(np.int8)
