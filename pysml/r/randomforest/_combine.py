"""`combine` and `grow`."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.random.random_state import borrow_unsaved_rng
from ..._core.types import Array
from ...ensemble.pooling import average_weighted, pool_fits
from ...ensemble.results import Evaluation, ForestFit
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ..base import max_col
from ._fit import fit_and_report
from ._model import RandomForest


@reject_unknown_arguments
def combine(*forests: RandomForest, r_statistics: bool = False) -> RandomForest:
    """Merge forests into one.

    Its out-of-bag predictions, votes and importance are those of all its trees together. As in R,
    it has no error curves and no confusion matrix. If the forests were fitted to different rows,
    it has no results by row.

    Parameters
    ----------
    *forests : RandomForest
        Forests with the same predictors, levels and classes. The first gives the call and cutoffs.
    r_statistics : bool, default=False
        Whether to merge the results as R does. R averages the forests without regard to how often a
        row is out of bag, and does not reduce `importanceSD` for the larger number of trees.

    Returns
    -------
    RandomForest
        The merged model.

    Raises
    ------
    InputError
        If the forests differ in type, predictors, levels or classes, or one has a bias correction.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import randomforest
    >>> iris = datasets.load("iris")
    >>> parts = [randomforest.randomForest("Species ~ .", iris, ntree=20) for _ in range(3)]
    >>> randomforest.combine(*parts).ntree
    60
    """
    if not forests:
        raise InputError("combine requires at least one forest.")
    first = forests[0]
    for model in forests:
        _validate_compatible(first, validate_model_type("randomForest", RandomForest, model))
    has_r_statistics = input_validation.validate_boolean("r_statistics", r_statistics)
    if not has_r_statistics:
        report_deviation("R merges the statistics of forests wrongly.", r_statistics=True)
        if any(model.coefs is not None for model in forests):
            raise InputError("The bias corrections of forests cannot be merged. Omit corr_bias.")
    has_same_rows = all(_have_same_rows(first, model) for model in forests)
    has_same_tests = all(_have_same_test_rows(first, model) for model in forests)
    fits = [model._fit if has_same_tests else replace(model._fit, test=None) for model in forests]
    is_supervised_vote = first.type == "classification" and not has_r_statistics
    merged = copy.copy(first)
    vars(merged).pop("forest", None)
    with borrow_unsaved_rng() as rng:  # Ties are broken as in `predict`.
        cutoffs = first._cutoffs if is_supervised_vote else None
        merged._fit = pool_fits(fits, has_same_rows, cutoffs, rng)
    merged._saved_test_fields = {}
    merged._rows = first._rows if has_same_rows else None
    if has_r_statistics and first.type != "unsupervised":
        merged._fit = _apply_r_statistics(merged._fit, forests, has_same_rows)
        merged._has_normalized_votes = False
    return merged


@reject_unknown_arguments
def grow(
    x: RandomForest,
    how_many: int,
    *,
    n_jobs: int | None = None,
    r_empty_leaves: bool = False,
    r_local_importance: bool = False,
    r_statistics: bool = False,
) -> RandomForest:
    """Add trees to a forest, with the data and settings of its fit.

    Parameters
    ----------
    x : RandomForest
        The fitted model, which is not modified.
    how_many : int
        Number of trees to add.
    n_jobs : int, optional
        Number of threads. R has no such argument.
    r_empty_leaves, r_local_importance : bool, default=False
        As in `randomForest`, for the new trees. Each also holds if `x` was fitted with it.
    r_statistics : bool, default=False
        As in `combine`.

    Returns
    -------
    RandomForest
        The result of `combine` for `x` and a forest of the new trees.

    Raises
    ------
    InputError
        If R saved the model, which then has no training data.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import randomforest
    >>> model = randomforest.randomForest("medv ~ .", datasets.load("Boston"), ntree=20)
    >>> randomforest.grow(model, 30).ntree
    50
    """
    addition = copy.copy(validate_model_type("randomForest", RandomForest, x))
    if not x._data.x.size:
        raise InputError("The R model has no training data. Fit new trees, and use combine.")
    parameters = replace(
        x._fit.parameters,
        tree_count=input_validation.validate_integer("how_many", how_many, minimum=1),
        reproduces_empty_leaves=input_validation.validate_boolean("r_empty_leaves", r_empty_leaves)
        or x._fit.parameters.reproduces_empty_leaves,
        counts_changes_between_wrong_classes=input_validation.validate_boolean(
            "r_local_importance", r_local_importance
        )
        or x._fit.parameters.counts_changes_between_wrong_classes,
    )
    addition._fit = fit_and_report(x._data, parameters, n_jobs)
    return combine(x, addition, r_statistics=r_statistics)


def _validate_compatible(first: RandomForest, other: RandomForest) -> None:
    if (first.type, first.classes) != (other.type, other.classes):
        raise InputError("The forests differ in their type or their classes.")
    if first._encoding.names != other._encoding.names:
        raise InputError("The forests differ in their predictors or in the order of these.")
    factors = zip(first._encoding.factors, other._encoding.factors, strict=True)
    for name, pair in zip(first._encoding.names, factors, strict=True):
        if len({None if item is None else (item.levels, item.kind) for item in pair}) > 1:
            raise InputError(f"The forests differ in the type or the levels of {name!r}.")


def _are_equal(first: Array | None, second: Array | None) -> bool:
    """An empty array stands for data that a model from R does not store."""
    if first is None or second is None:
        return first is second
    return not (first.size and second.size) or np.array_equal(first, second)


def _have_same_rows(first: RandomForest, other: RandomForest) -> bool:
    if first._rows is None or other._rows is None:
        return False
    has_same_count = len(first._rows.labels) == len(other._rows.labels)
    a, b = first._data, other._data
    return has_same_count and _are_equal(a.x, b.x) and _are_equal(a.y, b.y)


def _have_same_test_rows(first: RandomForest, other: RandomForest) -> bool:
    if first._test_index is None or other._test_index is None:
        return False
    has_same_labels = first._test_index.equals(other._test_index)
    return has_same_labels and _are_equal(first._data.test_x, other._data.test_x)


def _apply_r_statistics(
    pooled: ForestFit, models: Sequence[RandomForest], has_same_rows: bool
) -> ForestFit:
    """Replace the statistics that R computes in another way."""
    fits, tree_counts = [model._fit for model in models], [model.ntree for model in models]
    out_of_bag, test, first = pooled.out_of_bag, pooled.test, models[0]
    if has_same_rows and first.type == "regression":
        predictions = average_weighted([fit.out_of_bag.predictions for fit in fits], tree_counts)
        out_of_bag = Evaluation(predictions, first._fit.out_of_bag.tree_counts, None, None)
    elif has_same_rows:
        votes = np.add.reduce([np.nan_to_num(np.asarray(model.votes)) for model in models])
        out_of_bag = replace(out_of_bag, predictions=_draw_classes(votes), votes=votes)
    if test is not None and first.type == "classification":
        votes = np.add.reduce([m.test.votes.to_numpy() * m.ntree for m in models if m.test])
        test = replace(test, predictions=_draw_classes(votes), votes=votes)
    permutation = pooled.permutation_importance
    if permutation is not None:
        parts = [fit.permutation_importance for fit in fits if fit.permutation_importance]
        variances = average_weighted([part.standard_errors**2 for part in parts], tree_counts)
        permutation = replace(permutation, standard_errors=np.sqrt(variances))
        if permutation.local is not None:
            local = average_weighted([part.local for part in parts], tree_counts)
            permutation = replace(permutation, local=local)
    return replace(
        pooled,
        out_of_bag=out_of_bag,
        test=test,
        permutation_importance=permutation,
        bias_coefficients=first.coefs,
    )


def _draw_classes(votes: Array) -> Array:
    return np.atleast_1d(max_col(votes)).astype(np.int64)
