"""`pretty_gbm_tree`: one tree of a model as a table."""

import pandas as pd

from ..._core import input_validation
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import PrintedFrame, format_data_frame
from ._model import GBM


@reject_unknown_arguments
def pretty_gbm_tree(object: GBM, i_tree: int = 1) -> pd.DataFrame:
    """Return one tree of a model as a table with a row per node.

    Parameters
    ----------
    object : GBM
        The fitted model.
    i_tree : int, default=1
        Index of the tree, counted from 1. A multinomial model has one tree per class and iteration.

    Returns
    -------
    pandas.DataFrame
        The nodes in preorder. As in R, node and predictor indices are zero-based. The columns are:

        - SplitVar: the index of the predictor, or -1 for a leaf.
        - SplitCodePred: the threshold, below which rows go left; for an unordered factor, an index
          into `c_splits`; for a leaf, its prediction.
        - LeftNode, RightNode, MissingNode: the indices of the children, or -1 for a leaf.
        - ErrorReduction: the gain of the split.
        - Weight: the total weight of the bag's rows in the node. An empty branch for missing
          values has the weight of its parent.
        - Prediction: the node's value, including the shrinkage.
    """
    trees = object.trees
    tree = trees[
        input_validation.validate_integer("i_tree", i_tree, minimum=1, maximum=len(trees)) - 1
    ]
    return PrintedFrame.from_frame(tree, format_data_frame(tree, list(map(str, tree.index))))
