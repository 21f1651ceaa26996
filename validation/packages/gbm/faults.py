"""Faults in pysml's gradient boosting, each of which must fail the named cases."""

from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

from pysml import InputError
from pysml.boosting import gradient_boosting
from pysml.boosting.distributions import Distribution
from pysml.boosting.training_data import BoostingData
from pysml.tree.tree_ensemble import TreeEnsemble

from ...core.mutation import LibraryFault, patch_result


def _double_predictions() -> AbstractContextManager[Any]:
    return patch_result(TreeEnsemble, "predict_stages", lambda stages: (2 * f for f in stages))


def scale_shrinkage(factor: float) -> AbstractContextManager[Any]:
    """Multiply the shrinkage of every tree by `factor`."""
    return patch_result(
        gradient_boosting,
        "BoostingState",
        lambda state: state._replace(shrinkage=factor * state.shrinkage),
    )


def _skip_pooling() -> AbstractContextManager[Any]:
    def clear_signs(booster: Any) -> Any:
        booster.monotone_signs = np.zeros_like(booster.monotone_signs)
        return booster

    return patch_result(gradient_boosting, "_Booster", clear_signs)


def _scale_last_tree() -> AbstractContextManager[Any]:
    def scale_tree(batch: Any) -> Any:
        batch[0].get_tree(batch[0].tree_count - 1)["value"] *= 1.001
        return batch

    return patch_result(gradient_boosting._Booster, "run_batch", scale_tree)


def _double_oob_improvement() -> AbstractContextManager[Any]:
    return patch_result(
        gradient_boosting._Booster, "run_batch", lambda batch: (batch[0], batch[1] * [1, 1, 2])
    )


def _drop_response_field(name: str, value: float) -> AbstractContextManager[Any]:
    return patch_result(
        BoostingData,
        "to_response",
        lambda response: response._replace(**{name: np.full(len(response.y), value)}),
    )


def _misalign_fold_weights() -> AbstractContextManager[Any]:
    original = BoostingData.select_rows

    def select_rows(data: BoostingData, rows: Any, training_count: int) -> BoostingData:
        return replace(original(data, rows, training_count), weights=data.weights[: len(rows)])

    return mock.patch.object(BoostingData, "select_rows", select_rows)


def _raise_unrelated_error() -> AbstractContextManager[Any]:
    return mock.patch.object(Distribution, "validate_response", side_effect=InputError("No data."))


_DEEP_MONOTONE = "gbm/r-fails-monotone-deep"
# One case for each of "match", "R is off" and "R declines", and one with a wrong out-of-bag curve.
_EACH_VERDICT = (
    "gbm/gaussian-boston",
    _DEEP_MONOTONE,
    "gbm/r-fails-quantile-weights",
    "gbm/multinomial-iris",
)

FAULTS = [
    LibraryFault("Every prediction is doubled", _EACH_VERDICT, _double_predictions),
    LibraryFault(
        "The shrinkage is divided by 1,000", _EACH_VERDICT, partial(scale_shrinkage, 1e-3)
    ),
    LibraryFault("Only the last tree is 0.1% too large", _EACH_VERDICT, _scale_last_tree),
    LibraryFault("The out-of-bag improvement is doubled", _EACH_VERDICT, _double_oob_improvement),
    LibraryFault("Leaves that violate a constraint are retained", (_DEEP_MONOTONE,), _skip_pooling),
    LibraryFault(
        "The loss ignores the weights",
        ("gbm/laplace-weights", "gbm/r-fails-quantile-weights"),
        partial(_drop_response_field, "weights", 1.0),
    ),
    LibraryFault(
        "The loss ignores the offset",
        ("gbm/poisson-offset", "gbm/huberized-offset", "gbm/coxph-offset"),
        partial(_drop_response_field, "offset", 0.0),
    ),
    LibraryFault(
        "The folds do not reorder the weights", ("gbm/cv-weights",), _misalign_fold_weights
    ),
    LibraryFault(
        "An invalid response raises an unrelated error",
        ("gbm/one-class", "gbm/negative-count"),
        _raise_unrelated_error,
    ),
]
