"""Faults in pysml's random forests, each of which must fail the named cases."""

from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

from pysml.ensemble import pooling
from pysml.ensemble.forest import Forest
from pysml.r.randomforest import _dependence, _encoding, _fit, _prediction

from ...core.mutation import LibraryFault, patch_result


def _override_parameters(**changes: Any) -> AbstractContextManager[Any]:
    return patch_result(_fit, "ForestParameters", lambda parameters: replace(parameters, **changes))


def _scale_last_tree() -> AbstractContextManager[Any]:
    def scale_tree(fit: Any) -> Any:
        fit.forest.trees.get_tree(len(fit.forest) - 1)["value"] *= 1.001
        return fit

    return patch_result(_fit, "fit_forest", scale_tree)


def _break_ties_by_order() -> AbstractContextManager[Any]:
    return mock.patch.object(
        _prediction, "select_classes", lambda votes, cutoffs, rng: (votes / cutoffs).argmax(axis=1)
    )


def _average_without_weights() -> AbstractContextManager[Any]:
    return mock.patch.object(pooling, "average_weighted", lambda arrays, _: np.mean(arrays, axis=0))


def _use_r_encoding() -> AbstractContextManager[Any]:
    encode_table = _encoding.PredictorEncoding.encode_table
    return mock.patch.object(
        _encoding.PredictorEncoding,
        "encode_table",
        lambda self, table, r_encoding: encode_table(self, table, True),
    )


def _list_cases(*names: str) -> tuple[str, ...]:
    return tuple(f"randomForest/{name}" for name in names)


FAULTS = [
    LibraryFault(
        "Every regression prediction is doubled",
        _list_cases("boston", "dependence", "recoded-text"),
        lambda: patch_result(Forest, "predict_mean", lambda means: 2 * means),
    ),
    LibraryFault(
        "Only the last tree is 0.1% too large",
        _list_cases("limits", "individual"),
        _scale_last_tree,
    ),
    LibraryFault(
        "Each split tries one predictor",
        _list_cases("bagging", "two-classes", "tuning"),
        partial(_override_parameters, candidate_count=1),
    ),
    LibraryFault(
        "The class weights and cutoffs are ignored",
        _list_cases("classwt", "cutoff"),
        partial(_override_parameters, class_weights=None, cutoffs=None),
    ),
    LibraryFault(
        "An empty leaf has R's value",
        _list_cases("empty-leaves"),
        partial(_override_parameters, reproduces_empty_leaves=True),
    ),
    LibraryFault("A tie goes to the first class", _list_cases("ties"), _break_ties_by_order),
    LibraryFault(
        "New data are coded by their own levels",
        _list_cases("reordered-levels", "recoded-text", "recoded-ordered-factor"),
        _use_r_encoding,
    ),
    LibraryFault(
        "Combined forests count equally",
        _list_cases("combined-predictions", "combined-importance"),
        _average_without_weights,
    ),
    LibraryFault(
        "The log votes of a partial dependence are not centered",
        _list_cases("class-dependence"),
        lambda: patch_result(_dependence, "compute_centered_log_votes", lambda v: v - v.max()),
    ),
]
