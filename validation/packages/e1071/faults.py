"""Faults in pysml's SVM code, each of which must fail the cases that it names."""

from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np

from pysml import InputError
from pysml._core import extended_sum
from pysml._core.random.random_state import RRandomState
from pysml.r.e1071 import _fit, _resample
from pysml.svm import cross_validation, dual_problem, probability, training
from pysml.svm.scaled_model import ScaledSVMModel

from ...core.mutation import UNRELATED_ERROR, LibraryFault, patch_result


def _prefix_names(*names: str) -> tuple[str, ...]:
    return tuple(f"e1071/{name}" for name in names)


def _scale_by_population_sd(values: Any) -> Any:
    return np.sqrt(np.mean(values**2, axis=0))


def _cross_validate_without_draws(training_set: Any, fold_count: int, rng: Any, _: bool) -> Any:
    return cross_validation.cross_validate(training_set, fold_count, rng, is_calibrated=False)


FAULTS = [
    LibraryFault(
        "an unrelated InputError",
        _prefix_names(
            *("text-response", "cats", "constant-column-ignored"),
            *("infeasible-nu", "zero-cost", "offset"),
        ),
        lambda: patch.object(
            _fit, "resolve_data_arguments", side_effect=InputError(UNRELATED_ERROR)
        ),
    ),
    LibraryFault(
        "an infeasible nu is accepted",
        _prefix_names("nu-infeasible-in-a-fold"),
        lambda: patch.object(dual_problem, "validate_nu", lambda nu, *_: min(nu, 0.5)),
    ),
    LibraryFault(
        "the decision values of new rows are negated",
        _prefix_names(
            *("iris-radial", "one-cats-radial", "eps-cats-radial", "text-response"),
            *("nu-at-its-limit", "constant-column-ignored", "predict-matches-names"),
        ),
        lambda: patch_result(ScaledSVMModel, "compute_decision_values", np.negative),
    ),
    LibraryFault(
        "the intercept is 0.1% too large",
        _prefix_names("cats", "nu-mcycle", "nu-class-weights", "inverse-weights-unused-level"),
        lambda: patch_result(
            training, "fit_expansion", lambda fit: replace(fit, rho=1.001 * fit.rho)
        ),
    ),
    LibraryFault(
        "scaling divides by n instead of n - 1",
        _prefix_names("cats", "tune-regression", "response-with-only-factors", "text-response"),
        lambda: patch.object(extended_sum, "compute_root_mean_squares", _scale_by_population_sd),
    ),
    LibraryFault(
        "the folds come from a reversed permutation",
        _prefix_names("cross-hearts", "probability-iris", "nu-at-its-limit-in-a-fold"),
        lambda: patch_result(RRandomState, "draw_permutation", np.flip),
    ),
    LibraryFault(
        "the draws for each fold's discarded calibration are skipped",
        _prefix_names("probability-and-cross", "nu-at-its-limit-in-a-fold"),
        lambda: patch.object(_fit, "cross_validate", _cross_validate_without_draws),
    ),
    LibraryFault(
        "the class probabilities are in reverse order",
        _prefix_names("probability-glass", "nu-at-its-limit-in-a-fold"),
        lambda: patch_result(probability, "couple_pairwise_probabilities", np.fliplr),
    ),
    LibraryFault(
        "tune reports the root of each error",
        _prefix_names(
            "tune-cats", "tune-with-missing", "tune-with-text", "constant-column-in-a-fold"
        ),
        lambda: patch_result(_resample.Resample, "_score_predictions", np.sqrt),
    ),
]
