"""Faults in pysml's `ksvm`, each of which must fail the named cases."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any
from unittest import mock

import numpy as np

from pysml.r.kernlab import _fit, _response
from pysml.svm.ksvm import bandwidth, kernels, model, problem, resampling

from ...core.mutation import LibraryFault, patch_result

_Fault = AbstractContextManager[Any]


def _shift_offsets() -> _Fault:
    return patch_result(problem, "fit_expansion", lambda fit: replace(fit, rho=fit.rho + 1e-5))


def _scale_objectives() -> _Fault:
    return patch_result(
        problem, "fit_expansion", lambda fit: replace(fit, objective=1.00001 * fit.objective)
    )


def _use_inner_quantiles() -> _Fault:
    return mock.patch.object(bandwidth, "_PROBABILITIES", np.array([0.75, 0.5, 0.25]))


def _drop_last_fold() -> _Fault:
    return patch_result(resampling, "predict_folds", lambda folds: folds[:-1])


def _reverse_probabilities() -> _Fault:
    return patch_result(model, "couple_probabilities", lambda values: values[:, ::-1])


def _ignore_class_weights() -> _Fault:
    return patch_result(_response, "assign_class_weights", lambda weights: None)


def _number_classes_consecutively() -> _Fault:
    return patch_result(_response, "select_predicted_codes", lambda codes: np.arange(len(codes)))


def _scale_spline_factors() -> _Fault:
    return patch_result(kernels, "_compute_spline_factor", lambda factors: 1.0001 * factors)


def _scale_bessel_ratios() -> _Fault:
    return patch_result(kernels, "_compute_normalized_bessel", lambda ratios: 0.9999 * ratios)


def _scale_laplace_width() -> _Fault:
    return patch_result(resampling, "estimate_laplace_width", lambda width: 1.0001 * width)


def _scale_cross_error() -> _Fault:
    return patch_result(_fit, "compute_cross_error", lambda error: 1.0001 * error)


def _list_cases(names: str) -> tuple[str, ...]:
    return tuple(f"kernlab/{name}" for name in names.split())


_EACH_TYPE = _list_cases("iris nu-svc one-svc mcycle nu-svr kernel-matrix")

FAULTS = [
    LibraryFault("b is off by 1e-5", _EACH_TYPE, _shift_offsets),
    LibraryFault(
        "The objective is 0.001% too large",
        (*_EACH_TYPE, *_list_cases("constant-column zeros kernel-matrix-shrinking")),
        _scale_objectives,
    ),
    LibraryFault("sigest uses the quartiles", _list_cases("sigest iris"), _use_inner_quantiles),
    LibraryFault("The last fold is omitted", _list_cases("cross probabilities"), _drop_last_fold),
    LibraryFault(
        "The cross-validation error is 0.01% too large",
        _list_cases("cross-regression cross-one-svc class-weights-resampling"),
        _scale_cross_error,
    ),
    LibraryFault(
        "The probabilities are in reverse order",
        _list_cases("probabilities probabilities-three-classes coupling"),
        _reverse_probabilities,
    ),
    LibraryFault(
        "class.weights is ignored",
        _list_cases("class-weights class-weights-order"),
        _ignore_class_weights,
    ),
    LibraryFault(
        "An unused level shifts the labels",
        _list_cases("unused-level"),
        _number_classes_consecutively,
    ),
    LibraryFault(
        "The spline kernel is 0.01% too large",
        _list_cases("splinedot values-splinedot"),
        _scale_spline_factors,
    ),
    LibraryFault(
        "The Bessel kernel is 0.01% too small",
        _list_cases("besseldot values-besseldot"),
        _scale_bessel_ratios,
    ),
    LibraryFault(
        "The Laplace width is 0.01% too large",
        _list_cases("laplace-width laplace-width-as-in-r"),
        _scale_laplace_width,
    ),
]
