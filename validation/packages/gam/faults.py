"""Faults in pysml's backfitting that the cases of package gam must catch."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np

from pysml._core.types import Floats
from pysml.additive.backfitting import fit_local_scoring
from pysml.additive.terms import NonlinearTerm
from pysml.linear.irls import Observations

from ...core.mutation import LibraryFault

_SCALE_CASES = ("gam/small-response", "gam/shifted-response")


def _transform_response(transform: Callable[[Floats], Floats]) -> AbstractContextManager[Any]:
    def fit_wrong_response(x: Floats, terms: Any, data: Observations, *arguments: Any) -> Any:
        return fit_local_scoring(x, terms, replace(data, y=transform(data.y)), *arguments)

    return patch("pysml.r.gam._fit.fit_local_scoring", fit_wrong_response)


FAULTS = [
    LibraryFault(
        "the response is mirrored about its mean",
        (*_SCALE_CASES, "gam/one-spline", "gam/timestamp", "gam/zero-weights"),
        partial(_transform_response, lambda y: 2 * y.mean() - y),
    ),
    LibraryFault(
        "the response is shrunk toward its mean by 1%",
        (*_SCALE_CASES, "gam/invalid-step"),
        partial(_transform_response, lambda y: y - 0.01 * (y - y.mean())),
    ),
    LibraryFault(
        "predictions for new rows omit the nonlinear components",
        (*_SCALE_CASES, "gam/islr-logistic", "gam/far-from-zero", "gam/zero-weights"),
        partial(patch.object, NonlinearTerm, "predict", lambda term, x: np.zeros(len(x))),
    ),
]
