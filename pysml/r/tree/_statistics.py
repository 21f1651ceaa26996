"""The training deviance and error of a tree."""

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.input_validation import validate_boolean
from ..._core.types import Floats
from ...tree.deviance.losses import Loss
from .._common.arguments import validate_model_type
from ._model import Tree
from ._residuals import sum_misclassified_weight


def deviance(object: Tree, detail: bool = False) -> float | Floats:
    """Return the deviance of a tree.

    Parameters
    ----------
    object : Tree
        A fitted tree.
    detail : bool, default=False
        Whether to return the deviance of each node.

    Returns
    -------
    float or ndarray
        The sum over the leaves, or a value for each row of `frame`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import tree
    >>> round(tree.deviance(tree.tree("Species ~ .", datasets.load("iris"))), 2)
    18.05
    """
    model = validate_model_type("tree", Tree, object)
    if validate_boolean("detail", detail):
        return np.array(model._tree.nodes["deviance"])
    return model._sum_deviance()


def misclass_tree(tree: Tree, detail: bool = False) -> float | pd.Series:
    """Return the weight of the training rows that a classification tree misclassifies.

    Parameters
    ----------
    tree : Tree
        A classification tree.
    detail : bool, default=False
        Whether to return the errors that each node would make as a leaf.

    Returns
    -------
    float or Series
        The total, or a value for each node, indexed by its number as text.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import tree
    >>> model = tree.tree("Species ~ .", datasets.load("iris"))
    >>> tree.misclass_tree(model, detail=True).iloc[:3].to_dict()
    {'1': 100.0, '2': 0.0, '3': 50.0}
    """
    model = validate_model_type("tree", Tree, tree)
    data = model._inputs.data
    if not data.class_count:
        raise InputError("misclass_tree requires a classification tree.")
    if not validate_boolean("detail", detail):
        return sum_misclassified_weight(model._tree, model._inputs, model._row_nodes)
    loss = Loss(1 - np.eye(data.class_count))
    errors = loss.evaluate_nodes(model._tree, model._row_nodes, data.y, data.weights).reaching
    return pd.Series(errors, [str(number) for number in model._tree.nodes["number"]])
