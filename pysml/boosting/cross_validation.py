"""Cross-validation of gradient boosting, with gbm's folds and seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core.errors import InputError
from .._core.factor import Factor
from .._core.parallel import run_tasks
from .._core.random.random_state import RRandomState
from .._core.types import Floats, Ints
from .boosting_loop import VALIDATION
from .gradient_boosting import (
    BoostingParameters,
    BoostingResult,
    fit_ensemble,
    validate_training_data,
)
from .training_data import BoostingData


def list_strata(y: Floats, is_stratified: bool) -> list[Ints]:
    """Return the row indices of each class if `is_stratified`, and otherwise of all rows."""
    if not is_stratified:
        return [np.arange(len(y))]
    return [np.flatnonzero(y == code) for code in np.unique(y)]


def draw_folds(y: Floats, fold_count: int, is_stratified: bool, rng: RRandomState) -> Ints:
    """Return each row's zero-based fold, by permuting the cyclic fold labels in each stratum."""
    folds = np.empty(len(y), np.int64)
    for rows in list_strata(y, is_stratified):
        if len(rows) < fold_count:
            subject = "The smallest class has" if is_stratified else "There are"
            raise InputError(
                f"{subject} only {len(rows)} training rows, too few for {fold_count} folds."
            )
        folds[rows] = rng.draw_sample(len(rows), len(rows)) % fold_count
    return folds


def extract_fold_data(data: BoostingData, factors: Sequence[Factor | None]) -> BoostingData:
    """Return the training rows, with the ordered factors among `factors` recoded as in R.

    R's folds rank the levels that occur in the training rows, which changes the thresholds.
    """
    fold_data = data.select_rows(np.arange(data.training_count), data.training_count)
    for codes, factor in zip(fold_data.x, factors, strict=True):
        if factor is not None and factor.kind == "ordered":
            is_observed = ~np.isnan(codes)
            codes[is_observed] = np.unique(codes[is_observed], return_inverse=True)[1]
    return fold_data


@dataclass(frozen=True)
class CrossValidationResult:
    """Each row's fold, each fold's fit, and the RNG after the fit of the last fold."""

    folds: Ints
    fold_results: list[BoostingResult]
    last_rng: RRandomState

    @property
    def errors(self) -> Floats:
        """The held-out error of the initial value and of each iteration."""
        fold_sizes = np.bincount(self.folds)
        curves = np.array([result.curves[:, VALIDATION] for result in self.fold_results])
        return fold_sizes @ curves / len(self.folds)

    def predict_held_out(self, x: Floats, iteration_count: int) -> Floats:
        """Predict each row of `x` from the fit that excluded it."""
        out = np.empty((self.fold_results[0].ensemble.output_count, len(self.folds)))
        for fold_index, result in enumerate(self.fold_results):
            rows = np.flatnonzero(self.folds == fold_index)
            ensemble = result.ensemble.truncate_iterations(iteration_count)
            out[:, rows] = ensemble.predict(x.take(rows, axis=1), result.initial_value)
        return out


def cross_validate(
    data: BoostingData,
    parameters: BoostingParameters,
    iteration_count: int,
    fold_count: int,
    is_stratified: bool,
    rng: RRandomState,
    n_jobs: int | None = None,
) -> CrossValidationResult:
    """Fit each fold from its own seed, so that the result does not depend on `n_jobs`."""
    validate_training_data(data, parameters)
    folds = draw_folds(data.y[: data.training_count], fold_count, is_stratified, rng)
    seeds = (-(2**31 - 1) + (2**32 - 1) * rng.draw_uniform(fold_count)).astype(np.int64)

    def fit_fold(fold_index: int) -> tuple[BoostingResult, RRandomState]:
        fold_rng, is_held_out = (
            RRandomState(int(seeds[fold_index]), rng.rounding),
            folds == fold_index,
        )
        order = np.argsort(is_held_out, kind="stable")
        fold_data = data.select_rows(order, int(np.count_nonzero(~is_held_out)))
        return fit_ensemble(fold_data, parameters, iteration_count, fold_rng), fold_rng

    fits = run_tasks("Cross-validating", fit_fold, range(fold_count), n_jobs)
    return CrossValidationResult(folds, [result for result, _ in fits], fits[-1][1])
