"""Cross-validation of a tree's pruning sequence."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Ints
from ...tree.deviance.pruning import cross_validate
from ...tree.deviance.training_data import GrowthSettings
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._model import Tree
from ._pruning import parse_loss, prune_misclass, prune_tree
from ._sequence import TreeSequence

SETTINGS_DEFECT = (
    "R's cv.tree grows the tree of each fold with the default control and split, whatever the "
    "model used."
)
HELD_OUT_WEIGHTS_DEFECT = "R's cv.tree ignores the weights of the held-out rows."


@reject_unknown_arguments
def cv_tree(
    object: Tree,
    rand: Any = None,
    FUN: Callable[..., Any] = prune_tree,
    K: int = 10,
    *,
    k: Any = None,
    method: str | None = None,
    loss: Any = None,
    eps: float = 1e-3,
    as_in_r: bool = False,
) -> TreeSequence:
    """Cross-validate the pruning sequence of a tree.

    Each fold grows a tree on the other rows, with the settings of `object`, and prunes it at the
    penalties of the sequence of `object`.

    Parameters
    ----------
    object : Tree
        A fitted tree.
    rand : array-like, optional
        A fold label for each training row. By default, each row draws one of `K` folds.
    FUN : {prune_tree, prune_misclass}, default=prune_tree
        The pruning function.
    K : int, default=10
        The number of random folds.
    k : array-like, optional
        At least two penalties to evaluate, instead of those of the sequence.
    method, loss : optional
        As for `prune_tree`.
    eps : float, default=0.001
        The probability that replaces 0 in the held-out deviance.
    as_in_r : bool, default=False
        Whether to reproduce R's defects. R grows each fold's tree with the default settings, and
        gives each held-out row the weight 1.

    Returns
    -------
    TreeSequence
        The sequence of `object`, whose `dev` is the total loss on the held-out rows.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, tree
    >>> model = tree.tree("Species ~ .", datasets.load("iris"))
    >>> base.set_seed(1)
    >>> result = tree.cv_tree(model, FUN=tree.prune_misclass)
    >>> result.size.tolist()
    [6, 4, 3, 2, 1]
    """
    model = validate_model_type("tree", Tree, object)
    as_in_r, inputs = model._resolve_r_mode(as_in_r), model._inputs
    if FUN is not prune_tree and FUN is not prune_misclass:
        raise InputError(f"FUN must be tree.prune_tree or tree.prune_misclass, not {FUN!r}.")
    if method is not None and FUN is prune_misclass:
        raise InputError("method requires FUN=tree.prune_tree.")
    if k is not None and np.size(k) < 2:
        raise InputError(f"k must have at least 2 penalties, but has {np.size(k)}.")
    if not isinstance(inputs.data.x, np.ndarray):
        raise InputError("cv_tree requires the training data, which a tree saved in R lacks.")
    method = "misclass" if FUN is prune_misclass else method or "deviance"
    sequence = prune_tree(model, k, method=method, loss=loss, eps=eps, as_in_r=as_in_r)
    folds, data, settings = _assign_folds(rand, K, len(inputs.index)), inputs.data, model._settings
    if not as_in_r and settings != GrowthSettings():
        report_deviation(SETTINGS_DEFECT, as_in_r=True)
    if not as_in_r and (data.weights != 1).any():
        report_deviation(HELD_OUT_WEIGHTS_DEFECT, as_in_r=True)
    y = data.y if inputs.encoder.uses_offset(as_in_r) else data.y + inputs.offset
    held_out = (y, np.ones(len(y)) if as_in_r else data.weights)
    settings = GrowthSettings(as_in_r=True) if as_in_r else settings
    criterion = parse_loss(model, method, loss, eps)
    totals = cross_validate(data, settings, criterion, folds, sequence.k, held_out)
    return replace(sequence, dev=totals)


def _assign_folds(rand: Any, fold_count: int, row_count: int) -> Ints:
    """Return each row's fold, numbered in order of first appearance."""
    if rand is None:
        fold_count = input_validation.validate_integer("K", fold_count, 2, 2**31 - 1)
        rand = get_shared_rng().draw_sample(fold_count, row_count, replace=True)
    if np.shape(rand) != (row_count,):
        raise InputError(f"rand has shape {np.shape(rand)}, but the tree has {row_count} rows.")
    folds = pd.factorize(np.asarray(rand))[0].astype(np.int64)
    if folds.min() < 0:
        raise InputError("rand has missing values.")
    if folds.max() == 0:
        raise InputError("All rows are in one fold, but rand or K must give at least 2 folds.")
    return folds
