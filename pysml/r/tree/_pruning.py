"""Cost-complexity pruning of a tree, and the removal of given subtrees."""

import warnings
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Floats
from ...tree.deviance.losses import Loss, NodeLosses
from ...tree.deviance.pruning import compute_training_losses, find_pruning_path
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._model import Tree
from ._prediction import encode_new_rows
from ._sequence import TreeSequence

# R reports a requested penalty of -Inf as this number.
_LOWEST_PENALTY = -1e100


@reject_unknown_arguments
def prune_tree(
    tree: Tree,
    k: Any = None,
    best: int | None = None,
    newdata: Any = None,
    nwts: Any = None,
    method: str = "deviance",
    loss: Any = None,
    eps: float = 1e-3,
    *,
    as_in_r: bool = False,
) -> Any:
    """Prune a tree by minimizing its loss plus a penalty for each leaf.

    Parameters
    ----------
    tree : Tree
        A fitted tree.
    k : float or array-like, optional
        The penalty per leaf. One number selects a subtree, and several select a sequence.
    best : int, optional
        Selects the smallest subtree of the sequence that has at least this many leaves.
    newdata : DataFrame, optional
        The rows on which the sequence is evaluated, with the response. The training rows always
        determine the subtrees.
    nwts : array-like, optional
        The weight of each row of `newdata`.
    method : {"deviance", "misclass"}, default="deviance"
        The loss.
    loss : array-like of shape (class_count, class_count), optional
        For "misclass", the cost of predicting the column's class for the row's class. The default
        is 1 for each error.
    eps : float, default=0.001
        The probability that replaces 0 in the deviance of `newdata`.
    as_in_r : bool, default=False
        Whether to reproduce R's defects.

    Returns
    -------
    Tree or TreeSequence
        The subtree for `best` or for a single `k`, and otherwise the sequence.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import tree
    >>> model = tree.tree("Species ~ .", datasets.load("iris"))
    >>> tree.prune_tree(model).k.round(1).tolist()
    [-inf, 4.2, 4.7, 16.0, 95.7, 191.0]
    >>> tree.prune_tree(model, best=3).frame.index.tolist()
    ['1', '2', '3', '6', '7']
    """
    model = validate_model_type("tree", Tree, tree)
    as_in_r, fitted, data = model._resolve_r_mode(as_in_r), model._tree, model._inputs.data
    criterion = parse_loss(model, method, loss, eps)
    if k is not None and best is not None:
        raise InputError("Pass either k or best, but not both.")
    if nwts is not None and newdata is None:
        raise InputError("nwts has the weights of newdata, so it requires newdata.")
    losses = compute_training_losses(fitted, criterion, model._row_nodes, data.y, data.weights)
    path = find_pruning_path(fitted, losses, as_in_r)
    sizes = path.count_leaves(fitted)
    if best is not None:
        step = np.count_nonzero(sizes >= input_validation.validate_float("best", best)) - 1
        if step < 0:
            warnings.warn(f"best is {best}, but the tree has {sizes[0]} leaves.", stacklevel=3)
        return _collapse_nodes(model, path.list_collapsed_nodes(int(step)))
    penalties = path.penalties if k is None else _parse_penalties(k)
    steps = np.arange(len(sizes)) if k is None else path.select_steps(penalties)
    if k is not None and len(penalties) == 1:
        return _collapse_nodes(model, path.list_collapsed_nodes(int(steps[0])))
    if newdata is not None:
        losses = _evaluate_new_rows(model, criterion, newdata, nwts, as_in_r)
    method = "deviance" if criterion.costs is None else "misclass"
    return TreeSequence(sizes[steps], path.sum_losses(fitted, losses)[steps], penalties, method)


@reject_unknown_arguments
def prune_misclass(
    tree: Tree,
    k: Any = None,
    best: int | None = None,
    newdata: Any = None,
    nwts: Any = None,
    loss: Any = None,
    eps: float = 1e-3,
    *,
    as_in_r: bool = False,
) -> Any:
    """Prune a classification tree by its errors, as `prune_tree` does with ``method="misclass"``.

    Parameters
    ----------
    tree : Tree
        A classification tree.
    k, best, newdata, nwts, loss : optional
        As for `prune_tree`.
    eps : float, default=0.001
        Unused by this loss, as in R.
    as_in_r : bool, default=False
        Whether to reproduce R's defects.

    Returns
    -------
    Tree or TreeSequence
        The subtree for `best` or for a single `k`, and otherwise the sequence.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import tree
    >>> sequence = tree.prune_misclass(tree.tree("Species ~ .", datasets.load("iris")))
    >>> sequence.size.tolist(), sequence.dev.tolist()
    ([6, 4, 3, 2, 1], [4.0, 4.0, 6.0, 50.0, 100.0])
    """
    return prune_tree(tree, k, best, newdata, nwts, "misclass", loss, eps, as_in_r=as_in_r)


@reject_unknown_arguments
def snip_tree(tree: Tree, nodes: Any) -> Tree:
    """Turn nodes into leaves.

    Parameters
    ----------
    tree : Tree
        A fitted tree.
    nodes : int or sequence of int
        The node numbers, as printed. A leaf or an unknown number gives a warning.

    Returns
    -------
    Tree
        The tree without the descendants of `nodes`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import tree
    >>> model = tree.tree("Species ~ .", datasets.load("iris"))
    >>> tree.snip_tree(model, [12, 7]).frame.index.tolist()
    ['1', '2', '3', '6', '12', '13', '7']
    """
    model = validate_model_type("tree", Tree, tree)
    split_indices = np.flatnonzero(~model._tree.is_leaf).tolist()
    numbers = model._tree.nodes["number"][split_indices].tolist()
    index_by_number = dict(zip(numbers, split_indices, strict=True))
    requested = dict.fromkeys(np.ravel(input_validation.to_float_array("nodes", nodes)).tolist())
    if ignored := [f"{number:.15g}" for number in requested if number not in index_by_number]:
        message = f"These nodes are leaves or are not in the tree: {', '.join(ignored)}."
        warnings.warn(message, stacklevel=3)
    return _collapse_nodes(model, [index_by_number[n] for n in requested if n in index_by_number])


def parse_loss(model: Tree, method: str, loss: Any, eps: float) -> Loss:
    """Validate the arguments of `prune_tree` that define the loss."""
    eps = input_validation.validate_float("eps", eps, minimum=0, maximum=1)
    class_count = model._tree.class_count
    if input_validation.match_option("method", method, ["deviance", "misclass"]) == "deviance":
        if loss is not None:
            raise InputError('loss requires method="misclass", or prune_misclass.')
        return Loss(None, eps)
    if not class_count:
        raise InputError('method="misclass" and prune_misclass require a classification tree.')
    if loss is None:
        return Loss(1 - np.eye(class_count), eps)
    costs = input_validation.to_float_array("loss", loss)
    if costs.shape != (class_count, class_count) or not np.isfinite(costs).all():
        raise InputError(f"loss must be a finite matrix of shape ({class_count}, {class_count}).")
    return Loss(costs, eps)


def _parse_penalties(k: Any) -> Floats:
    penalties = np.ravel(input_validation.to_float_array("k", k))
    if not len(penalties) or np.isnan(penalties).any():
        raise InputError("k must have at least one number, and no missing value.")
    return np.maximum(penalties, _LOWEST_PENALTY)


def _evaluate_new_rows(
    model: Tree, criterion: Loss, newdata: Any, nwts: Any, as_in_r: bool
) -> NodeLosses:
    table = model._inputs.encoder.build_table(newdata)
    inputs = encode_new_rows(model._inputs, table, nwts, as_in_r)
    if not np.isfinite(inputs.response).all():
        name = model.terms.variable_labels[0]
        raise InputError(f"newdata must have the response {name}, with a value in every row.")
    row_nodes = model._tree.find_nodes(inputs.data.x)
    return criterion.evaluate_nodes(model._tree, row_nodes, inputs.data.y, inputs.data.weights)


def _collapse_nodes(model: Tree, indices: list[int]) -> Tree:
    """Return the subtree in which the nodes at `indices` are leaves."""
    if not indices:
        return model
    subtree, new_indices = model._tree.collapse_nodes(indices)
    numbers = model._tree.nodes["number"][indices]
    numbers = numbers[np.isin(numbers, subtree.nodes["number"])]
    call = f"snip.tree(tree = tree, nodes = {_format_integers(numbers.tolist())})"
    result = Tree(subtree, new_indices[model._row_nodes], model._inputs, model._settings, call)
    result._has_y, result._has_weights = model._has_y, model._has_weights
    result.x, result.model = model.x, model.model
    return result


def _format_integers(numbers: list[int]) -> str:
    """Format `numbers` as R deparses an integer vector."""
    if len(numbers) == 1:
        return f"{numbers[0]}L"
    if set(np.diff(numbers)) in ({1}, {-1}):
        return f"{numbers[0]}:{numbers[-1]}"
    return f"c({', '.join(f'{number}L' for number in numbers)})"
