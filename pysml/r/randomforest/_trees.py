"""`getTree`, `treesize` and `varUsed`."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.factor import Factor
from ..._core.types import Ints
from ...ensemble.forest import Forest
from ...ensemble.node_tables import build_node_tables
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._model import RandomForest


def _get_forest(model: Any) -> Forest:
    return validate_model_type("randomForest", RandomForest, model)._require_forest()


@reject_unknown_arguments
def getTree(rfobj: RandomForest, k: int = 1, labelVar: bool = False) -> pd.DataFrame:
    """Return one tree as a table of its nodes.

    A row goes left if its value is at most the split point. For an unordered factor, the split
    point is the sum of 2 ** code over the zero-based codes of the levels that go left.

    Parameters
    ----------
    rfobj : RandomForest
        The fitted model.
    k : int, default=1
        The number of the tree, from 1.
    labelVar : bool, default=False
        Whether to show predictors and classes by name instead of by their number from 1.

    Returns
    -------
    pandas.DataFrame
        R's columns "left daughter", "right daughter", "split var", "split point", "status" (-1 for
        a leaf) and "prediction". A daughter is a node number, which is the row's index plus 1.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import randomforest
    >>> model = randomforest.randomForest("Species ~ .", datasets.load("iris"), maxnodes=2)
    >>> randomforest.getTree(model, 1)["status"].tolist()
    [1.0, -1.0, -1.0]
    """
    forest = _get_forest(rfobj)
    number = input_validation.validate_integer("k", k, minimum=1, maximum=len(forest))
    tables = build_node_tables(forest, slice(number - 1, number))
    left, features = tables.left_children[:, 0], tables.features[:, 0]
    columns = {
        "left daughter": left,
        "right daughter": np.where(left > 0, left + 1, 0),
        "split var": features,
        "split point": tables.split_points[:, 0],
        "status": rfobj._compute_status(left),
        "prediction": tables.predictions[:, 0],
    }
    table = pd.DataFrame(columns, dtype=np.float64)
    if input_validation.validate_boolean("labelVar", labelVar):
        names = np.array([None, *rfobj._encoding.names], object)[features]
        table["split var"] = Factor.from_values(names).to_pandas()
        if rfobj.type == "classification":
            codes = tables.predictions[:, 0].astype(np.int64)
            table["prediction"] = np.array([None, *(rfobj.classes or ())], object)[codes]
    return table


@reject_unknown_arguments
def treesize(x: RandomForest, terminal: bool = True) -> Ints:
    """Count the leaves or the nodes of each tree.

    Parameters
    ----------
    x : RandomForest
        The fitted model.
    terminal : bool, default=True
        Whether to count only the leaves.

    Returns
    -------
    ndarray of int
        One count per tree.
    """
    node_counts = np.diff(_get_forest(x).trees.tree_offsets)
    is_terminal = input_validation.validate_boolean("terminal", terminal)
    return (node_counts + 1) // 2 if is_terminal else node_counts


@reject_unknown_arguments
def varUsed(x: RandomForest, by_tree: bool = False, count: bool = True) -> Any:
    """Count the splits on each predictor, or list the predictors that are used.

    Parameters
    ----------
    x : RandomForest
        The fitted model.
    by_tree : bool, default=False
        Whether to give a result for each tree.
    count : bool, default=True
        Whether to return counts instead of the zero-based indices of the predictors.

    Returns
    -------
    ndarray or list of ndarray
        The counts, with a column per tree for `by_tree`, or the indices, with an array per tree.
    """
    trees = _get_forest(x).trees
    features, shape = trees.nodes["feature"], (len(trees.level_counts), trees.tree_count)
    cells = features * shape[1] + np.repeat(np.arange(shape[1]), np.diff(trees.tree_offsets))
    counts = np.bincount(cells[features >= 0], minlength=shape[0] * shape[1]).reshape(shape)
    is_counted = input_validation.validate_boolean("count", count)
    if input_validation.validate_boolean("by_tree", by_tree):
        return counts if is_counted else [np.flatnonzero(column) for column in counts.T]
    return counts.sum(axis=1) if is_counted else np.flatnonzero(counts.any(axis=1))
