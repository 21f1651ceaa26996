"""The rows, the candidates and the seeds of the fits of `train`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Column, to_dataframe
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor
from ..._core.random.random_state import (
    RRandomState,
    get_shared_rng,
    override_shared_rng,
    validate_seed,
)
from ..._core.types import Ints
from ..._rlang.names import to_python_name
from ...model_selection.partitions import find_held_out_rows
from . import _partitions
from ._control import TrainControl
from ._interface import Method, Sample, expand_grid
from ._partitions import Resamples
from ._values import generate_names

_MAX_RESAMPLING_SEED = 2**31 - 1
_MAX_FIT_SEED = 10**6
_TRIAL_ROW_COUNT = 10


def resolve_resamples(control: TrainControl, y: Column) -> TrainControl:
    """Return `control` with zero-based rows. The resamples have a seed of their own."""
    shared = get_shared_rng()
    seed = int(shared.draw_sample(_MAX_RESAMPLING_SEED, 1)[0]) + 1
    final_rows = control.indexFinal
    if final_rows is not None:
        final_rows = _read_rows("indexFinal", final_rows, control, len(y))
    if control.method == "oob":
        return replace(control, index=None, indexOut=None, indexFinal=final_rows)
    if control.index is None:
        with override_shared_rng(RRandomState(seed, shared.rounding)):
            training = _draw_resamples(control, y)
    else:
        training = _read_resamples("index", control.index, control, len(y))
    if control.indexOut is None:
        complements = [find_held_out_rows(rows, len(y)) for rows in training.values()]
        held_out = dict(zip(generate_names("Resample", len(training)), complements, strict=True))
    else:
        held_out = _read_resamples("indexOut", control.indexOut, control, len(y))
    if len(held_out) != len(training):
        raise InputError(f"indexOut has {len(held_out)} resamples, but index has {len(training)}.")
    return replace(control, index=training, indexOut=held_out, indexFinal=final_rows)


def _draw_resamples(control: TrainControl, y: Column) -> Resamples:
    match control.method.lower():
        case "boot":
            return _partitions.draw_bootstrap_samples(len(y), control.number)
        case "cv":
            return _partitions.draw_fold_rows(y, control.number)
        case "repeatedcv":
            return _partitions.draw_repeated_folds(y, control.number, control.repeats or 1)
        case "loocv":
            return _partitions.draw_fold_rows(y, len(y))
        case "lgocv":
            return _partitions.draw_partitions(y, control.number, control.p)
    return {"Resample1": np.arange(len(y))}


def _read_rows(name: str, rows: Any, control: TrainControl, row_count: int) -> Ints:
    indices = np.ravel(input_validation.to_float_array(name, rows)) - control.one_based
    if not ((indices >= 0) & (indices < row_count) & (indices == indices.round())).all():
        first = int(control.one_based)
        raise InputError(f"{name} must have row indices from {first} to {first + row_count - 1}.")
    return indices.astype(np.int64)


def _read_resamples(name: str, resamples: Any, control: TrainControl, row_count: int) -> Resamples:
    if not isinstance(resamples, Mapping | list | tuple | pd.DataFrame) or not len(resamples):
        raise InputError(f"{name} must be a dict or list with the row indices of each resample.")
    if isinstance(resamples, list | tuple):
        resamples = dict(zip(generate_names("Resample", len(resamples)), resamples, strict=True))
    return {str(key): _read_rows(name, rows, control, row_count) for key, rows in resamples.items()}


def restore_row_origin(control: TrainControl) -> TrainControl:
    """Return the result of `resolve_resamples` with the origin that the caller uses."""
    if not control.one_based:
        return control
    index, held_out = (
        None if resamples is None else {name: rows + 1 for name, rows in resamples.items()}
        for resamples in (control.index, control.indexOut)
    )
    final_rows = None if control.indexFinal is None else control.indexFinal + 1
    return replace(control, index=index, indexOut=held_out, indexFinal=final_rows)


def read_grid(grid: Any, method: Method, name: str = "tuneGrid") -> pd.DataFrame:
    """Return the distinct rows of `grid` under R's names. A dict gives all its combinations."""
    frame = expand_grid(**grid) if isinstance(grid, Mapping) else to_dataframe(grid, name)
    expected = list(method.parameter_labels)
    aliases = {alias: key for key in expected for alias in (to_python_name(key), f".{key}")}
    frame = pd.DataFrame(frame).rename(columns=aliases)
    if sorted(map(str, frame.columns)) != sorted(expected):
        raise InputError(
            f"{name} must have the columns {quote_names(expected)}, "
            f"not {quote_names(frame.columns)}."
        )
    if not len(frame) or frame.isna().to_numpy().any():
        raise InputError(f"{name} must have at least one row, and no missing values.")
    return frame.drop_duplicates(ignore_index=True)


def resolve_seeds(seeds: Any, resample_count: int, fit_count: int) -> list[Ints]:
    """Return `fit_count` seeds for each resample, followed by the seed of the final fit."""
    if seeds is None:
        drawn = get_shared_rng().draw_sample(_MAX_FIT_SEED, resample_count * fit_count + 1) + 1
        return [*drawn[:-1].reshape(resample_count, fit_count), drawn[-1:]]
    entries = seeds.values() if isinstance(seeds, Mapping) else seeds if np.iterable(seeds) else []
    result = [np.array([validate_seed("seeds", s) for s in np.ravel(entry)]) for entry in entries]
    is_short = any(len(entry) < fit_count for entry in result[:-1])
    if len(result) <= resample_count or is_short or not len(result[-1]):
        raise InputError(
            f"seeds must have {resample_count} entries of {fit_count} seeds, and then one seed "
            "for the final fit."
        )
    return result


def skip_trial_draws(sample: Sample, class_count: int) -> None:
    """Advance the generator as R does when it tries the summary function on random rows.

    `class_count` is 0 without probabilities.
    """
    rng, row_count = get_shared_rng(), len(sample.y)
    size = min(_TRIAL_ROW_COUNT, row_count)
    for _ in ("predictions", "outcomes"):
        rng.draw_sample(size if isinstance(sample.y, Factor) else row_count, size)
    rng.draw_uniform(size * class_count)
    for _ in range(1 if sample.weights is None else 2):
        rng.draw_sample(row_count, size)
