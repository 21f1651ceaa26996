"""Conversion of a fitted tree to R's fields `frame`, `splits` and `csplit`."""

import numpy as np
import pandas as pd

from ..._core.types import Bools, Floats, Ints
from ..._rlang.containers import Matrix
from ...tree.cart.fitted_tree import CartTree

LEAF_NAME = "<leaf>"
SPLIT_COLUMNS = ("count", "ncat", "improve", "index", "adj")
# `csplit` stores each direction plus this number: 1 for left, 2 for neither and 3 for right.
DIRECTION_OFFSET = 2


def strip_backticks(labels: list[str]) -> list[str]:
    """Remove the backticks that enclose a whole label, as R does in the fields of a tree."""
    return [label[1:-1] if label[0] == label[-1] == "`" else label for label in labels]


def list_split_variables(tree: CartTree, names: list[str]) -> list[str]:
    """Return the predictor of each node's primary split, or LEAF_NAME."""
    features = np.append(tree.splits["feature"], -1)[tree.nodes["first_split"]]
    return np.array([*names, LEAF_NAME], object)[features].tolist()


def build_frame(
    tree: CartTree, names: list[str], yval: Floats, yval2: Floats | None, is_class: bool
) -> pd.DataFrame:
    """Return a row per node. As in R's printed frame, `yval2` is spread over several columns."""
    nodes = tree.nodes
    columns = {
        "var": list_split_variables(tree, names),
        "n": nodes["row_count"],
        "wt": nodes["weight"],
        "dev": nodes["risk"],
        "yval": yval,
        "complexity": nodes["complexity"],
        "ncompete": nodes["competitor_count"],
        "nsurrogate": nodes["surrogate_count"],
    }
    if yval2 is not None:
        suffixes = [f"{'V' * is_class}{index + 1}" for index in range(yval2.shape[1])]
        suffixes[-1] = "nodeprob" if is_class else suffixes[-1]
        columns |= {f"yval2.{suffix}": yval2[:, k] for k, suffix in enumerate(suffixes)}
    return pd.DataFrame(columns, [str(number) for number in nodes["number"].tolist()])


def order_factor_splits(tree: CartTree, is_ordered: Bools | None) -> Ints:
    """Return the index of the split in each row of `csplit`.

    R lists the splits on the features with `is_ordered` last, until the tree is pruned.
    """
    features = tree.splits["feature"]
    indices = np.flatnonzero(tree.level_counts[features])
    if is_ordered is None:
        return indices
    return indices[np.argsort(is_ordered[features[indices]], kind="stable")]


def build_split_table(tree: CartTree, names: list[str], factor_splits: Ints) -> Matrix:
    splits = tree.splits
    kinds = tree.level_counts[splits["feature"]] + splits["direction"]
    cuts = splits["threshold"].copy()
    cuts[factor_splits] = np.arange(len(factor_splits)) + 1
    values = [splits["row_count"], kinds, splits["improvement"], cuts, splits["adjusted_agreement"]]
    labels = [names[feature] for feature in splits["feature"]]
    return Matrix(np.column_stack(values), pd.Index(labels, dtype=object), list(SPLIT_COLUMNS))


def build_direction_table(tree: CartTree, factor_splits: Ints, width: int) -> Ints:
    table = np.full((len(factor_splits), width), DIRECTION_OFFSET)
    for row, split in zip(table, tree.splits[factor_splits], strict=True):
        directions = tree.get_level_directions(split)
        row[: len(directions)] += directions
    return table
