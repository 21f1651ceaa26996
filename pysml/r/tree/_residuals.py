"""The errors of a tree on the rows that it describes."""

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.types import Ints
from ...tree.deviance.fitted_tree import DevianceTree
from ._data import TreeInputs


def compute_residuals(
    tree: DevianceTree, inputs: TreeInputs, row_nodes: Ints, residual_type: str = "usual"
) -> pd.Series:
    """Return each row's residual. A regression tree has the same one for every `residual_type`."""
    choices = ["usual", "pearson", "deviance"]
    residual_type = input_validation.match_option("type", residual_type, choices)
    values = inputs.response - tree.nodes["value"][row_nodes]
    if tree.class_count:
        observed = tree.probabilities[row_nodes, inputs.data.y.astype(np.int64)]
        with np.errstate(divide="ignore"):
            pearson, deviance = (1 - observed) / observed, -2 * np.log(observed)
        by_type = {"usual": values != 0, "pearson": pearson, "deviance": deviance}
        values = np.where(np.isnan(inputs.response), np.nan, by_type[residual_type])
    return pd.Series(values, inputs.index)


def sum_misclassified_weight(tree: DevianceTree, inputs: TreeInputs, row_nodes: Ints) -> float:
    return float(inputs.data.weights[tree.nodes["value"][row_nodes] != inputs.data.y].sum())
