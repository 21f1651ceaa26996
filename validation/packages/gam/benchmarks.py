"""Benchmarks of backfitting, against R's package gam."""

from dataclasses import replace
from functools import partial

import pandas as pd

from pysml import additive, datasets
from pysml.r import gam

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    expand_sizes,
    simulate_frame,
    to_arrays,
)
from ...bench.call_overhead import build_cats_benchmark


def _build_gam_benchmark(formula: str, frame: pd.DataFrame, family: str = "gaussian") -> Benchmark:
    """Reading `var` makes pysml compute the leverages, as R always does."""
    pysml = {"R interface": lambda: gam.gam(formula, family, frame).var}
    return Benchmark(pysml, {}, f"gam({formula}, {family}, d)", "library(gam)", {"d": frame})


def _build_wage_benchmark(terms: str) -> Benchmark:
    return _build_gam_benchmark(f"wage ~ {terms} + education", datasets.load("Wage"))


def _build_backfitting_benchmark(row_count: int, class_count: int = 0) -> Benchmark:
    frame = simulate_frame(row_count, 4, class_count)
    (x, y), family = to_arrays(frame), "binomial" if class_count else "gaussian"
    model = additive.BackfittingClassifier() if class_count else additive.BackfittingRegressor()
    benchmark = _build_gam_benchmark("y ~ s(x1) + s(x2) + s(x3) + s(x4)", frame, family)
    return replace(benchmark, pysml={"estimator": lambda: model.fit(x, y)} | benchmark.pysml)


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("backfitting, 4 terms", _build_backfitting_benchmark, 500, 2000, 20_000),
    "backfitting, binomial, 20,000 x 4": lambda: _build_backfitting_benchmark(20_000, 2),
    "gam, Wage, s": lambda: _build_wage_benchmark("s(year, 4) + s(age, 5)"),
    "gam, Wage, s and lo": lambda: _build_wage_benchmark("s(year, 4) + lo(age, span = 0.7)"),
    "gam, Wage, lo of two": lambda: _build_wage_benchmark("lo(year, age, span = 0.5)"),
    "gam, lo, 5,000 x 2": lambda: _build_gam_benchmark(
        "y ~ lo(x1) + lo(x2)", simulate_frame(5_000, 2)
    ),
    "cats: gam::gam": partial(
        build_cats_benchmark,
        "gam::gam(Hwt ~ s(Bwt) + Sex, data = d)",
        lambda d: gam.gam("Hwt ~ s(Bwt) + Sex", "gaussian", d),
        "library(gam)",
    ),
}
