"""Faults in pysml's caret, each of which must fail the named cases."""

from contextlib import AbstractContextManager
from typing import Any
from unittest import mock

import numpy as np

from pysml.metrics import confusion
from pysml.model_selection import filters, partitions, selection_rules
from pysml.r import stats
from pysml.r.caret import _neighbors, _plan, _resampling, _results

from ...core.mutation import LibraryFault, patch_result

_Fault = AbstractContextManager[Any]


def _shift_folds() -> _Fault:
    return patch_result(partitions, "draw_stratified_folds", lambda folds: np.roll(folds, 1))


def _reverse_seeds() -> _Fault:
    return patch_result(_plan, "resolve_seeds", lambda seeds: [*seeds[-2::-1], seeds[-1]])


def _skip_preprocessing() -> _Fault:
    original = _resampling.Preprocessor.fit_transform

    def transform_training_rows_only(self: Any, sample: Any) -> Any:
        return original(self, sample)[0], None

    return mock.patch.object(
        _resampling.Preprocessor, "fit_transform", transform_training_rows_only
    )


def _use_population_deviation() -> _Fault:
    return mock.patch.object(_results, "compute_sd", np.std)


def _break_ties_by_order() -> _Fault:
    return mock.patch.object(_neighbors, "draw_leading_classes", lambda votes, _: votes.argmax(1))


def _ignore_standard_error() -> _Fault:
    def select_minimum(losses: Any, *arguments: Any) -> int:
        return selection_rules.select_minimum(losses)

    return mock.patch.object(selection_rules, "select_within_one_error", select_minimum)


def _skip_trial_draws() -> _Fault:
    return mock.patch.object(_plan, "skip_trial_draws", return_value=None)


def _ignore_prevalence() -> _Fault:
    original = confusion.compute_class_rates
    return mock.patch.object(confusion, "compute_class_rates", lambda counts, _: original(counts))


def _keep_mean_correlations() -> _Fault:
    return mock.patch.object(
        filters, "eliminate_correlated_columns", filters.find_redundant_columns
    )


def _use_normal_p_values() -> _Fault:
    return mock.patch.object(stats, "pt", lambda q, df: stats.pnorm(q))


FAULTS = [
    LibraryFault("Paired tests are normal", ("caret/differences-summary",), _use_normal_p_values),
    LibraryFault("The folds are shifted by one row", ("caret/lda", "caret/folds"), _shift_folds),
    LibraryFault("The resamples get each other's seeds", ("caret/rf",), _reverse_seeds),
    LibraryFault("Held-out rows are not preprocessed", ("caret/knn",), _skip_preprocessing),
    LibraryFault("Deviations are divided by n", ("caret/lm",), _use_population_deviation),
    LibraryFault("Tied votes go to the first class", ("caret/knn-ties",), _break_ties_by_order),
    LibraryFault("oneSE selects the best", ("caret/one-standard-error",), _ignore_standard_error),
    LibraryFault("R's trial summary draws nothing", ("caret/none",), _skip_trial_draws),
    LibraryFault("prevalence is ignored", ("caret/confusion-positive",), _ignore_prevalence),
    LibraryFault("Correlations are averaged once", ("caret/correlation",), _keep_mean_correlations),
]
