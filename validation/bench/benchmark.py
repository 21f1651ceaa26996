"""The definition of a benchmark, and the simulated data that benchmarks share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from pysml._core.types import Floats

Implementations = dict[str, Callable[[], Any]]


@dataclass(frozen=True)
class Benchmark:
    """One task, as pysml, the Python baselines and R each perform it.

    `r_setup` runs once and `r_call` is timed, both with `variables` in scope. `outputs` compute, by
    implementation, the numbers that `r_output` computes from the call's value `m`, untimed.
    """

    pysml: Implementations
    baselines: Implementations = field(default_factory=dict)
    r_call: str | None = None
    r_setup: str = ""
    variables: dict[str, Any] = field(default_factory=dict)
    outputs: Implementations = field(default_factory=dict)
    r_output: str | None = None


BenchmarkFactories = dict[str, Callable[[], Benchmark]]


@dataclass
class RunConfig:
    """The settings of the current run. Baselines read them; pysml uses joblib's configuration."""

    thread_count: int = 1
    seed: int = 0


RUN_CONFIG = RunConfig()


def expand_sizes(name: str, build: Callable[[int], Benchmark], *sizes: int) -> BenchmarkFactories:
    """Return one benchmark for each row count, from which the growth of time is estimated."""
    return {f"{name}, {row_count:,} rows": partial(build, row_count) for row_count in sizes}


def import_baseline(module: str) -> Any:
    """Import `module`, or return None if the extra `peers` has not installed it."""
    return import_module(module) if find_spec(module.partition(".")[0]) else None


def create_rng(key: int) -> np.random.Generator:
    """Return a generator that depends on `key` and on the seed of the run."""
    return np.random.default_rng([key, RUN_CONFIG.seed])


def simulate_frame(row_count: int, column_count: int, class_count: int = 0) -> pd.DataFrame:
    """Simulate normal predictors and a quadratic response `y`, optionally cut into classes."""
    rng = create_rng(row_count + column_count)
    x = rng.normal(size=(row_count, column_count))
    y = (x[:, :5] ** 2).sum(axis=1) + x[:, 0] + rng.normal(size=row_count)
    frame = pd.DataFrame(x, columns=[f"x{index + 1}" for index in range(column_count)])
    return frame.assign(
        y=pd.qcut(y, class_count, [*"abcdefgh"][:class_count]).as_unordered() if class_count else y
    )


def rename_response(frame: pd.DataFrame, response: str) -> pd.DataFrame:
    """Rename the column `response` to `y`."""
    return frame.rename(columns={response: "y"})


def to_arrays(frame: pd.DataFrame) -> tuple[Floats, Any]:
    """Return the predictors and the response of `frame` as arrays."""
    y = frame["y"]
    x = np.ascontiguousarray(frame.drop(columns="y").to_numpy(float))
    return x, y.cat.codes.to_numpy() if y.dtype == "category" else y.to_numpy(float)


def standardize_columns(values: Floats) -> Floats:
    """Center each column and scale it to unit standard deviation."""
    return (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
