"""Measurement of one benchmark: time, memory, and the distance from R's output."""

import ctypes
import os
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from threadpoolctl import threadpool_limits

from ..bridge import RError, RSession, RUnavailable
from .benchmark import RUN_CONFIG, Benchmark, Implementations

_MAX_RUN_COUNT, _TARGET_SECONDS = 21, 0.6
_SLOW_SECONDS = 1.2  # Anything faster runs at least three times.
_WARM_UP_THRESHOLD_SECONDS = 0.5  # Only pysml compiles, so a slow baseline's first run counts.


@dataclass(frozen=True)
class Timing:
    """`spread` is half the interquartile range over the median. `distance` is in sd."""

    seconds: float
    spread: float | None
    megabytes: float | None
    distance: float | None = None


@dataclass(frozen=True)
class BenchmarkResult:
    """`pysml` and `baselines` have one entry for each thread count."""

    r: Timing | None
    pysml: list[dict[str, Timing]]
    baselines: list[dict[str, Timing]]


def run_benchmark(
    build: Callable[[], Benchmark], thread_counts: list[int], session: RSession
) -> BenchmarkResult:
    """Time every implementation with each thread count. R runs once, on one thread."""
    pysml, baselines = [], []
    for thread_count in thread_counts:
        RUN_CONFIG.thread_count = thread_count
        with threadpool_limits(thread_count), joblib.parallel_config(n_jobs=thread_count):
            benchmark = build()
            if thread_count == thread_counts[0]:
                r, r_output = _time_r(benchmark, session)
            pysml.append(_time_python(benchmark.pysml, benchmark, r_output, needs_warm_up=True))
            baselines.append(
                _time_python(benchmark.baselines, benchmark, r_output, needs_warm_up=False)
            )
        r_output = None
    return BenchmarkResult(r, pysml, baselines)


def _time_python(
    implementations: Implementations, benchmark: Benchmark, r_output: Any, needs_warm_up: bool
) -> dict[str, Timing]:
    def time_call(implementation: Callable[[], Any]) -> float:
        start_time = time.perf_counter()
        implementation()
        return time.perf_counter() - start_time

    timings = {}
    for name, implementation in implementations.items():
        starts_workers = name == "GridSearchCV" and RUN_CONFIG.thread_count > 1
        timings[name] = _measure_runs(
            partial(time_call, implementation), os.getpid(), needs_warm_up or starts_workers
        )
        if r_output is not None and name in benchmark.outputs:
            differences = np.ravel(np.asarray(benchmark.outputs[name](), float)) - np.ravel(
                r_output
            )
            distance = float(np.sqrt(np.mean(differences**2)) / (np.std(r_output) or 1))
            timings[name] = replace(timings[name], distance=distance)
    return timings


def _time_r(benchmark: Benchmark, session: RSession) -> tuple[Timing | None, Any]:
    if benchmark.r_call is None:
        return None, None
    try:
        pid = session.call(
            "prepare_benchmark",
            setup=benchmark.r_setup,
            call=benchmark.r_call,
            variables=benchmark.variables,
        )[0]
        timing = _measure_runs(
            lambda: session.call("time_benchmark", call=benchmark.r_call)[0], int(pid), False
        )
        return timing, session.call(
            "compute_benchmark_output", code=benchmark.r_output
        ) if benchmark.r_output else None
    except (RUnavailable, RError) as error:
        print(f"R was not timed: {error}", file=sys.stderr)
        return None, None


def _measure_runs(run: Callable[[], float], pid: int, needs_warm_up: bool) -> Timing:
    before = _reset_peak(pid)
    times = [run()]
    if needs_warm_up or times[0] < _WARM_UP_THRESHOLD_SECONDS:
        before, times = _reset_peak(pid), []
    while len(times) < (
        _MAX_RUN_COUNT if sum(times) < _TARGET_SECONDS else 3 * (min(times) < _SLOW_SECONDS)
    ):
        times.append(run())
    low, middle, high = np.quantile(times, [0.25, 0.5, 0.75]).tolist()
    spread = (high - low) / 2 / middle if len(times) > 1 else None
    return Timing(middle, spread, None if before is None else _read_peak_megabytes(pid) - before)


def _reset_peak(pid: int) -> float | None:
    """Reset the peak memory of a process, and return its resident megabytes. Only Linux can."""
    if sys.platform != "linux":
        return None
    getattr(ctypes.CDLL(None), "malloc_trim", int)(0)  # Reused memory would not raise the peak.
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return _read_peak_megabytes(pid)


def _read_peak_megabytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
