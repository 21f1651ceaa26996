"""Faults in pysml's deviance trees, each of which must fail the named cases."""

from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any
from unittest import mock

from pysml.r.tree import _cross_validation, _data, _prediction
from pysml.tree.deviance import growth, pruning, split_search
from pysml.tree.deviance.losses import Loss, NodeLosses

from ...core.mutation import LibraryFault, patch_result


def _take_first_class() -> AbstractContextManager[Any]:
    return mock.patch.object(_prediction, "draw_classes", lambda values, rng: values.argmax(axis=1))


def _skip_r_row_order() -> AbstractContextManager[Any]:
    return mock.patch.object(split_search.SplitSearch, "_resolve_ties")


def _ignore_rows_in_inner_nodes() -> AbstractContextManager[Any]:
    return patch_result(
        Loss, "evaluate_nodes", lambda losses: NodeLosses(losses.reaching, 0 * losses.staying)
    )


def _transpose_costs() -> AbstractContextManager[Any]:
    return patch_result(
        _cross_validation, "parse_loss", lambda loss: replace(loss, costs=loss.costs.T)
    )


def _cut_at_upper_value() -> AbstractContextManager[Any]:
    return mock.patch.object(growth, "round_cut", lambda lower, upper, as_in_r: upper)


def _keep_r_search() -> AbstractContextManager[Any]:
    original = split_search.SplitSearch
    return mock.patch.object(
        growth,
        "SplitSearch",
        lambda data, settings, rows: original(data, replace(settings, as_in_r=True), rows),
    )


def _match_levels_by_position() -> AbstractContextManager[Any]:
    original = _data._select_codes
    return mock.patch.object(
        _data, "_select_codes", lambda value, matched, as_in_r: original(value, matched, True)
    )


FAULTS = [
    LibraryFault("Tied classes take no draw", ("tree/training-classes",), _take_first_class),
    LibraryFault(
        "Tied splits ignore R's row order", ("tree/boston-full-depth",), _skip_r_row_order
    ),
    LibraryFault(
        "Pruning ignores the rows that stay in inner nodes",
        ("tree/incomplete-rows-kept", "tree/classes-with-incomplete-rows"),
        _ignore_rows_in_inner_nodes,
    ),
    LibraryFault("The folds transpose the loss matrix", ("tree/cv-with-loss",), _transpose_costs),
    LibraryFault("A cut is not the midpoint", ("tree/boston", "tree/cv"), _cut_at_upper_value),
    LibraryFault(
        "The default search has R's defects",
        (
            *("tree/unequal-weights", "tree/gini-first-cut"),
            *("tree/ordered-flag-shifted", "tree/response-far-from-zero"),
        ),
        _keep_r_search,
    ),
    LibraryFault(
        "Levels are matched by position", ("tree/reordered-levels",), _match_levels_by_position
    ),
    LibraryFault(
        "The pruning tolerance is absolute",
        ("tree/small-response",),
        partial(mock.patch.object, pruning, "_MAX_FLOOR_FRACTION", 1e100),
    ),
]
