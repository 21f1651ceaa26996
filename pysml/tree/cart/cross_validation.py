"""Cross-validation of the sequence of pruned trees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.jit.decorators import jit_entry, jit_inline
from ..._core.parallel import iterate_tasks
from ..._core.progress import track_progress
from ..._core.random.random_state import RRandomState
from ..._core.types import Array, Floats, Ints
from .methods import RateResponse, sum_in_order
from .records import POISSON, SQUARED_ERROR, Criterion, Limits
from .training_data import CartData
from .tree_builder import NO_FOLD, TreeBuilder

_OPERATIONS_PER_INTERRUPT_CHECK = 2e8
_ERROR_SUMS, _SQUARE_SUMS, _PREVIOUS_ERRORS = range(3)


def assign_folds(xval: Any, row_count: int, rng: RRandomState) -> Ints | None:
    """Return the zero-based fold of each row, or None for fewer than two folds.

    `xval` is a number of folds, which are drawn from `rng`, or a label for each row.
    """
    if np.size(xval) == 1:
        fold_count = input_validation.validate_integer("xval", np.ravel(xval)[0], maximum=2**31)
        if not fold_count:
            return None
        folds = rng.draw_sample(row_count, row_count) % fold_count
        return folds if fold_count > 1 else None
    labels = np.asarray(xval)
    if labels.shape != (row_count,):
        raise InputError(f"xval has shape {labels.shape}, but there are {row_count} rows.")
    if labels.dtype == object and all(isinstance(label, str) for label in labels):
        labels = labels.astype(str)
    if labels.dtype.kind not in "US":
        labels = input_validation.to_float_array("xval", labels)
        input_validation.validate_finite(labels[:, None], ["xval"])
    folds = np.unique(labels, return_inverse=True)[1]
    return folds if folds.any() else None


class FoldResult(NamedTuple):
    """The tree of one fold, and the last node of each of its held-out `rows`.

    At threshold `k`, the leaves are the nodes with `stops[parent] <= k < stops[node]`.
    """

    rows: Ints
    row_nodes: Ints
    parents: Ints
    stops: Ints
    values: Floats
    details: Floats


@dataclass(frozen=True)
class FoldGrower:
    """Grows the tree of each fold from the shared row `orders`.

    `idle_builders` has the builders that no thread is using, so that their arrays are reused.
    """

    data: CartData
    orders: Array
    limits: Limits
    folds: Ints
    max_improvement: float = 0.0
    idle_builders: list[TreeBuilder] = field(default_factory=list)

    def iterate_folds(self, thresholds: Floats, n_jobs: int | None) -> Iterator[FoldResult]:
        """Yield the result of each fold for the descending complexity `thresholds`."""
        total_weights = self._sum_training_weights()
        if not total_weights.all():
            raise InputError("One fold of xval has all the weight, so it has no training rows.")
        # Complexities are proportional to the training weight. R rescales them from fold to fold.
        ratios = total_weights[1:] / total_weights[:-1]
        min_complexities = np.append(self.limits.min_complexity, ratios).cumprod()[1:]
        tasks = list(enumerate(min_complexities.tolist()))
        results, negated_thresholds = iterate_tasks(self._grow_fold, tasks, n_jobs), -thresholds
        with track_progress("Cross-validating") as report_progress:
            for fold, (rows, row_nodes, parents, complexities, *values) in enumerate(results):
                negated_thresholds = negated_thresholds * ratios[fold]
                stops = negated_thresholds.searchsorted(-complexities, "right")
                yield FoldResult(rows, row_nodes, parents, stops, *values)
                report_progress((fold + 1) / len(tasks))

    def _sum_training_weights(self) -> Floats:
        """Return the weight of all rows, and then that of the rows outside each fold."""
        weights, fold_sizes = self.data.response.weights, np.bincount(self.folds)
        if not self.data.criterion.is_weighted:
            return len(weights) - np.append(0.0, fold_sizes)
        folds = range(NO_FOLD, len(fold_sizes))
        return np.array([sum_in_order(weights[self.folds != fold]) for fold in folds])

    def _grow_fold(self, task: tuple[int, float]) -> tuple[Array, ...]:
        fold, min_complexity = task
        limits = self.limits._replace(
            min_complexity=min_complexity, max_primary_count=1, reports_surrogates=False
        )
        try:
            builder = self.idle_builders.pop()
        except IndexError:
            builder = TreeBuilder(self.data, self.orders, self.folds)
        criterion = self.data.build_criterion(self.folds, fold)
        grown = builder.grow_tree(criterion, limits, fold, self.max_improvement)
        rows = (self.folds == fold).nonzero()[0]
        columns = [grown.nodes[name].copy() for name in ("parent", "complexity", "value")]
        result = rows, grown.row_nodes.take(rows).astype(np.int64), *columns, grown.details.copy()
        self.idle_builders.append(builder)
        return result


def cross_validate(
    grower: FoldGrower, thresholds: Floats, n_jobs: int | None, legacy_xerror: bool
) -> tuple[Floats, Floats]:
    """Return the cross-validated risk at each of `thresholds`, and its standard error."""
    response, criterion = grower.data.response, grower.data.criterion
    if legacy_xerror:
        criterion = criterion._replace(loss=criterion.loss.T.copy())
    elif (criterion.loss != criterion.loss.T).any():
        report_deviation("R transposes the loss matrix in xerror.", legacy_xerror=True)
    uses_roots = isinstance(response, RateResponse) and response.error_rule == "sqrt"
    sums, stopped_count = np.zeros((3, len(thresholds))), 0
    step = int(_OPERATIONS_PER_INTERRUPT_CHECK / len(thresholds)) + 1
    for fold in grower.iterate_folds(thresholds, n_jobs):
        for first in range(0, len(fold.rows), step):
            stopped_count += _add_errors(
                fold.rows[first : first + step],
                fold.row_nodes[first : first + step],
                fold.parents,
                fold.stops,
                fold.values,
                criterion,
                uses_roots,
                legacy_xerror,
                sums,
            )
    if stopped_count and not legacy_xerror:
        report_deviation(
            "In xerror, R gives a row that stops above the leaves the error of another row.",
            legacy_xerror=True,
        )
    risks, total_weight = sums[_ERROR_SUMS], sum_in_order(response.weights)
    with np.errstate(invalid="ignore", over="ignore"):
        variances = sums[_SQUARE_SUMS] - risks * risks / total_weight
        return risks, np.sqrt(variances if legacy_xerror else np.maximum(variances, 0))


def select_threshold_nodes(fold: FoldResult, threshold_count: int) -> Ints:
    """Return the node of each held-out row at each threshold."""
    out, nodes = np.empty((len(fold.rows), threshold_count), np.int64), fold.row_nodes
    parent_stops = np.where(fold.parents < 0, 0, fold.stops[fold.parents])
    for index in reversed(range(threshold_count)):
        while (is_pruned := parent_stops[nodes] > index).any():
            nodes = np.where(is_pruned, fold.parents[nodes], nodes)
        out[:, index] = nodes
    return out


@jit_inline
def _compute_error(criterion: Criterion, uses_roots: bool, row: int, value: float) -> float:
    y = criterion.y[row]
    if criterion.code == SQUARED_ERROR:
        return (y - value) * (y - value)
    if criterion.code != POISSON:
        return criterion.risk_factors[int(y)] * criterion.loss[int(y), int(value)]
    expected = value * criterion.exposure[row]
    if uses_roots:
        difference = math.sqrt(y) - math.sqrt(expected)
        return difference * difference
    if y > 0 and expected == 0:
        return math.inf
    return -2 * (y - expected + (y * math.log(expected / y) if y > 0 else 0.0))


@jit_entry
def _add_errors(
    rows: Ints,
    row_nodes: Ints,
    parents: Ints,
    stops: Ints,
    values: Floats,
    criterion: Criterion,
    uses_roots: bool,
    repeats_errors: bool,
    sums: Floats,
) -> int:
    """Add the errors of `rows` at every threshold to `sums`; count the rows that stop early.

    Such a row is predicted by its last node. With `repeats_errors` it gets the errors of the
    previous row instead, as in R. Rows are added one by one, because rounding breaks ties.
    """
    threshold_count, stopped_count = sums.shape[1], 0
    for index in range(len(rows)):
        row, node = rows[index], row_nodes[index]
        weight, stop = criterion.weights[row], threshold_count
        stopped_count += stops[node] < stop
        if repeats_errors:
            stop = stops[node]
            for column in range(stop, threshold_count):
                error = sums[_PREVIOUS_ERRORS, column]
                sums[_ERROR_SUMS, column] += error * weight
                sums[_SQUARE_SUMS, column] += error * error * weight
        while stop > 0 and (weight > 0 or repeats_errors):
            start = stops[parents[node]] if node else 0
            if start < stop:
                error = _compute_error(criterion, uses_roots, row, values[node])
                for column in range(np.uint64(start), np.uint64(stop)):
                    sums[_ERROR_SUMS, column] += error * weight
                    sums[_SQUARE_SUMS, column] += error * error * weight
                if repeats_errors:
                    for column in range(start, stop):
                        sums[_PREVIOUS_ERRORS, column] = error
            node, stop = parents[node], start
    return stopped_count
