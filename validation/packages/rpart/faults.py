"""Faults in pysml's CART, each of which must fail the named cases."""

from contextlib import AbstractContextManager
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

from pysml import InputError
from pysml.r.rpart import _data
from pysml.tree.cart import fitting, methods, presorting
from pysml.tree.cart.fitted_tree import CartTree
from pysml.tree.cart.parameters import CartParameters

from ...core.mutation import LibraryFault, patch_result

_Fault = AbstractContextManager[Any]


def _replace_limits(**changes: Any) -> _Fault:
    return patch_result(CartParameters, "build_limits", lambda limits: limits._replace(**changes))


def _sort_stably() -> _Fault:
    return mock.patch.object(presorting, "_sort_keys", partial(np.argsort, kind="stable"))


def _shift_folds() -> _Fault:
    return patch_result(_data, "assign_folds", lambda folds: np.roll(folds, 1))


def _reverse_predictions() -> _Fault:
    return patch_result(CartTree, "find_nodes", lambda nodes: nodes[::-1])


def _scale_cross_validated_errors() -> _Fault:
    return patch_result(fitting, "cross_validate", lambda sums: (1.001 * sums[0], sums[1]))


def _ignore_altered_priors() -> _Fault:
    def use_plain_priors(criterion: Any) -> Any:
        return criterion._replace(split_factors=np.ones_like(criterion.split_factors))

    return patch_result(methods.ClassResponse, "build_criterion", use_plain_priors)


def _skip_shrinkage() -> _Fault:
    return mock.patch.object(methods.RateResponse, "estimate_prior", lambda *values: values[1])


def _keep_inexact_weights() -> _Fault:
    return mock.patch.object(methods, "_round_weights", lambda weights: weights)


def _raise_unrelated_error() -> _Fault:
    return mock.patch.object(methods, "build_class_response", side_effect=InputError("No data."))


# One case for each of the verdicts "match" and "R is off", and for each kind of response.
_EACH_VERDICT = ("rpart/boston", "rpart/oj", "rpart/poisson", "rpart/xerror-transposed-loss")

FAULTS = [
    LibraryFault("New rows get the nodes of other rows", _EACH_VERDICT, _reverse_predictions),
    LibraryFault("The folds are shifted by one row", _EACH_VERDICT, _shift_folds),
    LibraryFault(
        "The cross-validated errors are 0.1% too large",
        (*_EACH_VERDICT, "rpart/xerror-without-splits"),
        _scale_cross_validated_errors,
    ),
    LibraryFault("Tied values are sorted stably", ("rpart/boston-deep",), _sort_stably),
    LibraryFault(
        "A row without surrogates does not follow the majority",
        ("rpart/missing", "rpart/class-missing"),
        partial(_replace_limits, surrogate_use=1),
    ),
    LibraryFault(
        "surrogatestyle is ignored",
        ("rpart/surrogate-style",),
        partial(_replace_limits, has_relative_agreement=False),
    ),
    LibraryFault(
        "Rows of weight 0 count toward minbucket",
        ("rpart/zero-weights",),
        partial(_replace_limits, has_zero_weights=False),
    ),
    LibraryFault(
        "The splits ignore the priors and the loss",
        ("rpart/priors", "rpart/loss"),
        _ignore_altered_priors,
    ),
    LibraryFault(
        "The rates are not shrunken", ("rpart/poisson", "rpart/survival"), _skip_shrinkage
    ),
    LibraryFault(
        "The information rule skips splits because of rounding",
        ("rpart/information-with-weights",),
        _keep_inexact_weights,
    ),
    LibraryFault(
        "An invalid prior raises an unrelated error", ("rpart/wrong-prior",), _raise_unrelated_error
    ),
]
