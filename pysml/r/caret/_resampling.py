"""The fits of `train` on its resamples. Each fit has its own seed, so workers change no result."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from ..._core.errors import InputError
from ..._core.parallel import run_tasks
from ..._core.random.random_state import RRandomState, override_shared_rng
from ..._core.types import Floats
from ._control import TrainControl
from ._interface import (
    Candidate,
    GroupEvaluator,
    Method,
    Prediction,
    Sample,
    Settings,
    Split,
    find_finite_matrix,
)
from ._preprocessing import PreProcess, preProcess


class _SplitResult(NamedTuple):
    """A prediction for each candidate, and the error of each fit that failed."""

    predictions: list[Prediction]
    error_messages: list[str]


@dataclass(frozen=True)
class Preprocessor:
    """The `steps` of `preProcess` with its keyword `options`."""

    steps: list[str]
    options: dict[str, Any]

    def fit_transform(self, sample: Sample) -> tuple[Sample, PreProcess | None]:
        if not self.steps:
            return sample, None
        transformation = preProcess(sample.x, self.steps, **self.options)
        return sample._replace(x=transformation._transform_frame(sample.x)), transformation


@dataclass(frozen=True)
class Search:
    """What a worker needs. `groups` has the candidates that share each fit."""

    method: Method
    sample: Sample
    preprocessor: Preprocessor
    groups: list[list[Candidate]]
    settings: Settings
    is_rounding: bool

    @cached_property
    def candidates(self) -> list[Candidate]:
        return [candidate for group in self.groups for candidate in group]

    @cached_property
    def _matrix(self) -> Floats | None:
        return None if self.preprocessor.steps else find_finite_matrix(self.sample.x)

    def _prepare_split(self, split: Split) -> GroupEvaluator:
        if not (len(split.training_rows) and len(split.held_out_rows)):
            raise InputError("The resample has no training rows or no held-out rows.")
        if self._matrix is not None and (
            evaluator := self.method.prepare_rows(self.sample, self._matrix, split, self.settings)
        ):
            return evaluator
        training = self.sample.select_rows(split.training_rows)
        training, transformation = self.preprocessor.fit_transform(training)
        x = self.sample.x.take(split.held_out_rows)
        x = x if transformation is None else transformation._transform_frame(x)
        return self.method.prepare_resample(training, x, self.candidates, self.settings)

    def evaluate_split(self, split: Split) -> _SplitResult:
        """As in R, a fit that fails gives missing predictions."""
        result, evaluate_group = _SplitResult([], []), None
        for group, seed in zip(self.groups, split.seeds.tolist(), strict=False):
            try:
                evaluate_group = evaluate_group or self._prepare_split(split)
                with override_shared_rng(RRandomState(seed, self.is_rounding)):
                    result.predictions.extend(evaluate_group(group))
            except InputError as error:
                missing = self.settings.build_missing_prediction(len(split.held_out_rows))
                result.predictions.extend([missing] * len(group))
                result.error_messages.append(str(error))
        return result

    def fit_model(self, sample: Sample, candidate: Candidate) -> tuple[Any, PreProcess | None]:
        """Return a model of the R interface, and the transformation of its predictors."""
        sample, transformation = self.preprocessor.fit_transform(sample)
        return self.method.fit_model(sample, candidate, self.settings), transformation

    def measure_out_of_bag(self, task: tuple[Candidate, int]) -> dict[str, float]:
        candidate, seed = task
        with override_shared_rng(RRandomState(seed, self.is_rounding)):
            model = self.fit_model(self.sample, candidate)[0]
        return self.method.measure_out_of_bag(model)


def predict_held_out_rows(
    search: Search, control: TrainControl, n_jobs: int | None
) -> list[list[Prediction]]:
    """Return the predictions by resample and candidate."""
    rows = zip(control.index.values(), control.indexOut.values(), control.seeds, strict=False)
    results = run_tasks("Resampling", search.evaluate_split, [Split(*r) for r in rows], n_jobs)
    _report_failures(list(control.index), results, len(results) * len(search.groups))
    return [result.predictions for result in results]


def _report_failures(names: list[str], results: Sequence[_SplitResult], fit_count: int) -> None:
    failures = [
        (name, message)
        for name, result in zip(names, results, strict=True)
        for message in result.error_messages
    ]
    if len(failures) == fit_count:
        raise InputError(f"Every resampled fit failed. {failures[0][1]}")
    if failures:
        name, message = failures[0]
        warnings.warn(
            f"{len(failures)} of {fit_count} resampled fits failed, and are omitted from the "
            f"results. In {name}: {message}",
            stacklevel=6,
        )


def measure_out_of_bag(search: Search, control: TrainControl, n_jobs: int | None) -> pd.DataFrame:
    """Return the measures of each candidate."""
    tasks = list(zip(search.candidates, control.seeds[0].tolist(), strict=False))
    return pd.DataFrame(run_tasks("Fitting forests", search.measure_out_of_bag, tasks, n_jobs))
