"""The diagnostics of a forest whose trees come from several fits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._core.random.random_state import RRandomState
from .._core.types import Floats, Ints
from .forest import Forest
from .results import Evaluation, ForestFit, PermutationImportance
from .voting import select_classes


def pool_fits(
    fits: Sequence[ForestFit], has_same_rows: bool, cutoffs: Floats | None, rng: RRandomState
) -> ForestFit:
    """Return the fit of all trees, without error curves. It has the fields that every fit has.

    Unless `has_same_rows`, the results by training row are empty. `cutoffs` select the classes, and
    `rng` breaks their ties; without `cutoffs`, every class code is -1.
    """
    tree_counts = [fit.parameters.tree_count for fit in fits]

    def collect_field(name: str, is_by_row: bool = False) -> list[Any]:
        values = [getattr(fit, name) for fit in fits]
        is_available = all(value is not None for value in values)
        return values if is_available and (has_same_rows or not is_by_row) else []

    def average_field(name: str, is_by_row: bool = False) -> Any:
        values = collect_field(name, is_by_row)
        return average_weighted(values, tree_counts) if values else None

    forests, tests = collect_field("forest"), collect_field("test")
    in_bag_counts = collect_field("in_bag_counts", is_by_row=True)
    permutations = collect_field("permutation_importance")
    out_of_bag = [fit.out_of_bag if has_same_rows else _drop_rows(fit.out_of_bag) for fit in fits]
    return replace(
        fits[0],
        parameters=replace(fits[0].parameters, tree_count=sum(tree_counts)),
        forest=Forest.from_forests(forests) if forests else None,
        out_of_bag=_pool_evaluations(out_of_bag, cutoffs, rng),
        test=_pool_evaluations(tests, cutoffs, rng) if tests else None,
        impurity_importance=average_field("impurity_importance"),
        permutation_importance=(
            _pool_importance(permutations, tree_counts, out_of_bag) if permutations else None
        ),
        proximity=average_field("proximity", is_by_row=True),
        test_proximity=average_field("test_proximity", is_by_row=True) if tests else None,
        in_bag_counts=np.hstack(in_bag_counts) if in_bag_counts else None,
        bias_coefficients=None,
        empty_leaf_count=sum(fit.empty_leaf_count for fit in fits),
    )


def average_weighted(arrays: Sequence[Any], weights: Sequence[Any]) -> Floats:
    """Return the weighted mean of `arrays`. A value with weight 0 may be NaN."""
    total = sum(np.where(w > 0, array * w, 0) for array, w in zip(arrays, weights, strict=True))
    with np.errstate(invalid="ignore"):
        return np.divide(total, sum(weights))


def _drop_rows(evaluation: Evaluation) -> Evaluation:
    votes = None if evaluation.votes is None else evaluation.votes[:0]
    return Evaluation(evaluation.predictions[:0], evaluation.tree_counts[:0], votes, None)


def _pool_evaluations(
    evaluations: Sequence[Evaluation], cutoffs: Floats | None, rng: RRandomState
) -> Evaluation:
    counts = [evaluation.tree_counts for evaluation in evaluations]
    if evaluations[0].votes is None:
        means = average_weighted([evaluation.predictions for evaluation in evaluations], counts)
        return Evaluation(means, np.sum(counts, axis=0), None, None)
    # An unsupervised fit also has the votes for its synthetic rows, unless R saved it.
    row_count = min(map(len, counts))
    votes = np.sum([np.asarray(item.votes)[:row_count] for item in evaluations], axis=0)
    codes = np.full(row_count, -1) if cutoffs is None else select_classes(votes, cutoffs, rng)
    return Evaluation(codes, np.sum([item[:row_count] for item in counts], axis=0), votes, None)


def _pool_importance(
    parts: Sequence[PermutationImportance], tree_counts: list[int], out_of_bag: Sequence[Evaluation]
) -> PermutationImportance:
    means = average_weighted([part.means for part in parts], tree_counts)
    # The variance over all trees is the sum of those within and between the fits.
    variances = [
        count * part.standard_errors**2 + (part.means - means) ** 2
        for part, count in zip(parts, tree_counts, strict=True)
    ]
    standard_errors = np.sqrt(average_weighted(variances, tree_counts) / sum(tree_counts))
    local_parts = [part.local for part in parts if part.local is not None]
    if len(local_parts) < len(parts) or not len(out_of_bag[0].tree_counts):
        return PermutationImportance(means, standard_errors, None)
    weights: list[Ints] = [item.tree_counts[: local_parts[0].shape[1]] for item in out_of_bag]
    return PermutationImportance(means, standard_errors, average_weighted(local_parts, weights))
