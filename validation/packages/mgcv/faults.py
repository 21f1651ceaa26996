"""Faults in pysml's penalized additive models that the cases must detect."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

from pysml.additive.penalized import term_tests
from pysml.additive.penalized.bases import cubic_shrinkage
from pysml.additive.penalized.fitting import fit_penalized_model
from pysml.additive.penalized.posterior import PenalizedFit
from pysml.r.mgcv import _fit

from ...core.mutation import LibraryFault

_SELECTED_CASES = ("mgcv/tp-reml", "mgcv/tiny-response", "mgcv/shifted-response")
# One case for each verdict that verifies a result.
_CASE_PER_VERDICT = ("mgcv/cr-gcv", "mgcv/te-gcv", "mgcv/known-scale", "mgcv/ml-without-penalties")


def _mirror_response() -> AbstractContextManager[Any]:
    def fit_mirrored_model(design: Any, working: Any, data: Any, *arguments: Any) -> PenalizedFit:
        mirrored = replace(data, y=2 * data.y.mean() - data.y)
        return fit_penalized_model(design, working, mirrored, *arguments)

    return mock.patch.object(_fit, "fit_penalized_model", fit_mirrored_model)


def _transform_result(
    owner: Any, name: str, transform: Callable[[Any], Any]
) -> AbstractContextManager[Any]:
    function = getattr(owner, name)
    return mock.patch.object(owner, name, lambda *arguments: transform(function(*arguments)))


FAULTS = [
    LibraryFault(
        'The basis "cs" penalizes lines a hundred times too much.',
        ("mgcv/fixed-cs", "mgcv/cs-reml"),
        partial(mock.patch.object, cubic_shrinkage, "_LINE_PENALTIES", np.array([10.0, 1.0])),
    ),
    LibraryFault("The response is mirrored about its mean.", _SELECTED_CASES, _mirror_response),
    LibraryFault(
        "Predictions for new rows are 1% too large.",
        (*_CASE_PER_VERDICT, "mgcv/odd-name"),
        partial(
            _transform_result,
            PenalizedFit,
            "predict_column_groups",
            lambda result: (1.01 * result[0], result[1]),
        ),
    ),
    LibraryFault(
        "Standard errors of predictions are 10% too small.",
        (*_CASE_PER_VERDICT, "mgcv/separated-level"),
        partial(
            _transform_result,
            PenalizedFit,
            "predict_column_groups",
            lambda result: (result[0], 0.9 * result[1]),
        ),
    ),
    LibraryFault(
        "A smooth's p-value is doubled if it is below 1e-6, where mgcv's own tail is inaccurate.",
        ("mgcv/tp-reml", "mgcv/logit-reml", "mgcv/re-reml"),
        partial(
            _transform_result, term_tests, "compute_upper_tail", lambda p: 2 * p if p < 1e-6 else p
        ),
    ),
    LibraryFault(
        "Separated classes are not rejected.",
        ("mgcv/separated",),
        lambda: mock.patch("pysml.linear.convergence._is_separated", return_value=False),
    ),
]
