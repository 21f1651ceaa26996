"""The functions that prune a tree, or print parts of it."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Ints
from .._common.arguments import reject_unknown_arguments, validate_model_type
from . import _labels, _printing
from ._model import RPart, RPartSummary


def validate_tree(tree: Any) -> RPart:
    """Return the model `tree`. As in R, a summary stands for its tree."""
    model = tree._model if isinstance(tree, RPartSummary) else tree
    return validate_model_type("rpart", RPart, model)


def _find_nodes(name: str, numbers: Any, model: RPart) -> Ints:
    """Return the index in the frame of each node number, which may be given as text."""
    values: Any = np.ravel(numbers)
    if values.dtype.kind in "UO" and all(str(value).isdecimal() for value in values):
        values = np.array([float(value) for value in values])
    values = input_validation.to_float_array(name, values)
    indices = model._tree.find_numbers(values)
    if (indices < 0).any():
        raise InputError(
            f"{name} has the node number {values[indices < 0][0]:.15g}, which is not in the tree. "
            "The numbers are the row labels of its frame."
        )
    return indices


@reject_unknown_arguments
def prune(tree: RPart, cp: float) -> RPart:
    """Return the optimal subtree for a complexity parameter.

    Parameters
    ----------
    tree : RPart
        The fitted tree, which is not modified.
    cp : float
        Splits whose complexity is at most this value are removed.

    Returns
    -------
    RPart
        The subtree, with the rows of `cptable` down to `cp`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import rpart
    >>> fit = rpart.rpart("medv ~ .", datasets.load("Boston"))
    >>> rpart.prune(fit, cp=0.1).frame["var"].tolist()
    ['rm', 'lstat', '<leaf>', '<leaf>', '<leaf>']
    """
    return validate_tree(tree)._prune(cp)


@reject_unknown_arguments
def snip_rpart(x: RPart, toss: Any) -> RPart:
    """Remove the subtrees below the given nodes.

    Parameters
    ----------
    x : RPart
        The fitted tree, which is not modified.
    toss : int or sequence of int
        The numbers of the nodes that become leaves.

    Returns
    -------
    RPart
        The subtree. Its `cptable` still describes the subtrees of `x`.

    Raises
    ------
    InputError
        If a node is not in the tree.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import rpart
    >>> fit = rpart.rpart("medv ~ .", datasets.load("Boston"))
    >>> rpart.snip_rpart(fit, [2, 3]).frame.index.tolist()
    ['1', '2', '3']
    """
    model = validate_tree(x)
    becomes_leaf = np.zeros(len(model._tree.nodes), bool)
    becomes_leaf[_find_nodes("toss", toss, model)] = True
    return model._replace_fit(model._fit.remove_subtrees(becomes_leaf))


@reject_unknown_arguments
def printcp(x: RPart, digits: int | None = None) -> pd.DataFrame:
    """Print the complexity table, with the predictors in use and the error of the root.

    Parameters
    ----------
    x : RPart
        The fitted tree.
    digits : int, optional
        Number of significant digits. The default is 5.

    Returns
    -------
    pandas.DataFrame
        The field `cptable`.
    """
    model = validate_tree(x)
    print(_printing.format_complexity_report(model, _printing.resolve_digits(digits, 2)), end="")
    return model.cptable


@reject_unknown_arguments
def print_rpart(
    x: RPart,
    minlength: int = 0,
    spaces: int = 2,
    cp: float | None = None,
    digits: int | None = None,
    nsmall: int | None = None,
) -> None:
    """Print a line per node. With the defaults, this is the same as `print(x)`.

    Parameters
    ----------
    x : RPart
        The fitted tree.
    minlength : int, default=0
        The length to which levels are abbreviated. 0 keeps their names, and 1 gives letters.
    spaces : int, default=2
        The indentation per level.
    cp : float, optional
        The complexity at which the printed tree is pruned.
    digits : int, optional
        Number of significant digits. The default is 7.
    nsmall : int, optional
        Minimum number of decimals of the class probabilities. The default is `digits`.
    """
    model = validate_tree(x) if cp is None else prune(x, cp)
    length = input_validation.validate_integer("minlength", minlength)
    indentation = input_validation.validate_integer("spaces", spaces, maximum=100)
    digits = _printing.resolve_digits(digits)
    print(_printing.format_tree(model, length, indentation, digits, nsmall), end="")


@reject_unknown_arguments
def summary_rpart(
    object: RPart, cp: float = 0, digits: int | None = None, file: Any = None
) -> RPart:
    """Print the summary of a tree and return the tree, as R's `summary` does.

    Parameters
    ----------
    object : RPart
        The fitted tree.
    cp : float, default=0
        Nodes below a split whose complexity is at most this value are omitted.
    digits : int, optional
        Number of significant digits. The default is 7.
    file : str or path, optional
        A file to which the text is written instead.

    Returns
    -------
    RPart
        The tree. `RPart.summary` returns the text as an object, without printing it.
    """
    model = validate_tree(object)
    summary = model.summary(cp, digits, file)
    if file is None:
        print(summary)
    return model


@reject_unknown_arguments
def path_rpart(
    tree: RPart, nodes: Any, pretty: Any = 0, print_it: bool = True
) -> dict[str, list[str]]:
    """List the conditions on the path from the root to each of the given nodes.

    Parameters
    ----------
    tree : RPart
        The fitted tree.
    nodes : int or sequence of int
        The node numbers.
    pretty : bool, int or None, default=0
        The text of the levels: True abbreviates them, None gives letters, and 0 keeps their names.
    print_it : bool, default=True
        Whether to print the paths.

    Returns
    -------
    dict
        The conditions by node number, as text. Each list starts with "root".

    Raises
    ------
    InputError
        If a node is not in the tree.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import rpart
    >>> fit = rpart.rpart("medv ~ .", datasets.load("Boston"))
    >>> rpart.path_rpart(fit, 4, print_it=False)
    {'4': ['root', 'rm< 6.941', 'lstat>=14.4']}
    """
    model, paths = validate_tree(tree), {}
    labels = model.labels(minlength=_labels.resolve_minlength(None, pretty))
    should_print = input_validation.validate_boolean("print_it", print_it)
    for index in _find_nodes("nodes", nodes, model):
        number = int(model._tree.nodes["number"][index])
        ancestors = number >> np.arange(number.bit_length())[::-1]
        paths[str(number)] = path = labels[model._tree.find_numbers(ancestors)].tolist()
        if should_print:
            print(f"\n node number: {number} ", *(f"   {label}" for label in path), sep="\n")
    return paths
