"""A tree's predictions, and its sizes and deviances on new rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table
from ..._core.deviations import report_deviation
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats, Ints
from ...tree.deviance.fitted_tree import DevianceTree
from ...tree.deviance.losses import Loss, draw_classes
from .._common.data_arguments import evaluate_row_argument
from ._data import TreeInputs

TRUNCATION_DEFECT = "With split = TRUE, R's predict truncates the weights of the nodes to integers."


def predict_rows(
    tree: DevianceTree,
    training: TreeInputs,
    training_nodes: Ints,
    table: Table | None,
    prediction_type: str,
    averages_leaves: bool,
    as_in_r: bool,
) -> pd.Series | pd.DataFrame:
    """Predict the rows of `table`, or the training rows if it is None."""
    encoder = training.encoder
    if table is None:
        x, row_nodes, index = training.data.x, training_nodes, training.index
    else:
        x, index = encoder.encode_table(table, as_in_r), table.frame.index
        row_nodes = tree.find_nodes(x)
    if prediction_type == "where":
        return pd.Series(row_nodes, index, copy=True)
    if averages_leaves:
        values = tree.average_leaves(x, _select_node_weights(tree, as_in_r))
    else:
        values = tree.node_predictions.take(row_nodes, axis=0)
    if prediction_type == "class":
        return pd.Series(encoder.decode_response(draw_classes(values, get_shared_rng())), index)
    if encoder.classes is not None:
        return pd.DataFrame(values, index, list(encoder.classes.levels))
    if table is not None:
        return pd.Series(values[:, 0] + encoder.compute_offset(table, as_in_r), index)
    offset = training.offset if encoder.uses_offset(as_in_r) else 0.0
    return pd.Series(values[:, 0] + offset, index)


def _select_node_weights(tree: DevianceTree, as_in_r: bool) -> Floats:
    weights = tree.nodes["weight"]
    if not as_in_r and (weights % 1).any():
        report_deviation(TRUNCATION_DEFECT, as_in_r=True)
    return np.trunc(weights) if as_in_r else weights


def encode_new_rows(training: TreeInputs, table: Table, nwts: Any, as_in_r: bool) -> TreeInputs:
    """Encode `table` like `training`. If it lacks the response, every response is missing."""
    encoder = training.encoder
    y = encoder.encode_response(table, as_in_r)
    y = np.full(len(table), np.nan) if y is None else y
    weights = evaluate_row_argument("nwts", nwts, table)
    weights = input_validation.validate_weights("nwts", weights, len(table))
    x = encoder.encode_table(table, as_in_r)
    data = encoder.build_data(x, y, weights, training.data.is_ordered_in_r)
    return TreeInputs(encoder, data, y, encoder.compute_offset(table, as_in_r), table.frame.index)


def evaluate_tree(tree: DevianceTree, inputs: TreeInputs, eps: float) -> tuple[DevianceTree, Ints]:
    """Return `tree` with the sizes and deviances of `inputs`, and the index of each row's node."""
    loss = Loss(None, input_validation.validate_float("eps", eps, minimum=0, maximum=1))
    row_nodes, nodes = tree.find_nodes(inputs.data.x), tree.nodes.copy()
    weights = np.where(np.isnan(inputs.response), np.nan, inputs.data.weights)
    nodes["deviance"] = loss.evaluate_nodes(tree, row_nodes, inputs.data.y, weights).reaching
    if np.isnan(weights).all():
        nodes["deviance"] = np.nan
    nodes["weight"] = tree.sum_subtrees(np.bincount(row_nodes, minlength=len(tree)).astype(float))
    return replace(tree, nodes=nodes), row_nodes
