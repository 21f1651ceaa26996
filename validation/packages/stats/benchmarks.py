"""Benchmarks of formulas, linear models and smoothers, against R and scikit-learn."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.neighbors import RadiusNeighborsRegressor

from pysml import smoothers
from pysml.r import stats

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    expand_sizes,
    simulate_frame,
    to_arrays,
)
from ...bench.call_overhead import build_cats_benchmark
from . import multivariate_benchmarks


def _build_lm_benchmark(row_count: int) -> Benchmark:
    frame = simulate_frame(row_count, 10)
    pysml = {"R interface": lambda: stats.lm("y ~ .", frame).summary()}
    return Benchmark(pysml, r_call="summary(lm(y ~ ., d))", variables={"d": frame})


def _build_glm_benchmark(row_count: int) -> Benchmark:
    frame = simulate_frame(row_count, 10, 2)
    pysml = {"R interface": lambda: stats.glm("y ~ .", "binomial", frame).summary()}
    return Benchmark(pysml, r_call="summary(glm(y ~ ., binomial, d))", variables={"d": frame})


def _build_spline_benchmark(row_count: int) -> Benchmark:
    x, y = to_arrays(simulate_frame(row_count, 1))
    return Benchmark(
        {
            "estimator": lambda: smoothers.SmoothingSpline().fit(x, y),
            "R interface": lambda: stats.smooth_spline(x, y),
        },
        r_call="smooth.spline(x, y)",
        variables={"x": x[:, 0], "y": y},
    )


def _build_ksmooth_benchmark(row_count: int) -> Benchmark:
    x, y = to_arrays(simulate_frame(row_count, 1))
    pysml = {"R interface": lambda: stats.ksmooth(x, y, "normal")}
    return Benchmark(pysml, r_call='ksmooth(x, y, "normal")', variables={"x": x[:, 0], "y": y})


def _build_loess_benchmark(row_count: int) -> Benchmark:
    frame = simulate_frame(row_count, 2)
    x, y = to_arrays(frame)
    return Benchmark(
        {
            "estimator": lambda: smoothers.Loess().fit(x, y),
            "R interface": lambda: stats.loess("y ~ x1 + x2", frame),
            "R interface, with statistics": lambda: stats.loess("y ~ x1 + x2", frame).s,
        },
        r_call="loess(y ~ x1 + x2, d)",
        variables={"d": frame},
    )


def _build_local_average_benchmark(row_count: int) -> Benchmark:
    x, y = to_arrays(simulate_frame(row_count, 2))
    return Benchmark(
        {"estimator": lambda: smoothers.LocalAverage(t=0.1).fit(x, y).predict(x)},
        {"RadiusNeighborsRegressor": lambda: RadiusNeighborsRegressor(0.1).fit(x, y).predict(x)},
    )


def _build_radius_selection_benchmark(row_count: int) -> Benchmark:
    x, y = to_arrays(simulate_frame(row_count, 1))
    return Benchmark({"estimator": lambda: smoothers.LocalAverage(weights="exponential").fit(x, y)})


def _build_formula_benchmark(row_count: int) -> Benchmark:
    frame, formula = simulate_frame(row_count, 4, 5), "~ y * (x1 + log(x2^2)) + poly(x3, 3)"
    pysml = {"R interface": lambda: stats.model_matrix(formula, frame)}
    return Benchmark(pysml, {}, f"model.matrix({formula}, d)", variables={"d": frame})


# Each has R's call, and pysml's as a function of the data.
_CATS_CALLS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "model.matrix": (
        "model.matrix(Hwt ~ Sex * Bwt, d)",
        lambda d: stats.model_matrix("Hwt ~ Sex * Bwt", d),
    ),
    "lm": ("lm(Hwt ~ Sex + Bwt, d)", lambda d: stats.lm("Hwt ~ Sex + Bwt", d)),
    "lm and summary": ("summary(lm(Hwt ~ ., d))", lambda d: stats.lm("Hwt ~ .", d).summary()),
    "lm and predict": ("predict(lm(Hwt ~ ., d), d)", lambda d: stats.lm("Hwt ~ .", d).predict(d)),
    "glm": ("glm(Sex ~ ., binomial, d)", lambda d: stats.glm("Sex ~ .", "binomial", d)),
    "loess": ("loess(Hwt ~ Bwt, d)", lambda d: stats.loess("Hwt ~ Bwt", d)),
    "smooth.spline": (
        "smooth.spline(d$Bwt, d$Hwt)",
        lambda d: stats.smooth_spline(d["Bwt"], d["Hwt"]),
    ),
    "ksmooth": ("ksmooth(d$Bwt, d$Hwt)", lambda d: stats.ksmooth(d["Bwt"], d["Hwt"])),
}


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("lm and summary, 10 columns", _build_lm_benchmark, 500, 20_000, 200_000),
    **expand_sizes(
        "logistic glm and summary, 10 columns", _build_glm_benchmark, 500, 20_000, 200_000
    ),
    **expand_sizes("smoothers: spline", _build_spline_benchmark, 200, 10_000, 100_000),
    **expand_sizes("smoothers: ksmooth", _build_ksmooth_benchmark, 1000, 10_000),
    "smoothers: loess, 2,000 x 2": lambda: _build_loess_benchmark(2000),
    "smoothers: local average, 20,000 x 2": lambda: _build_local_average_benchmark(20_000),
    "smoothers: exponential leave-one-out, 5,000 rows": lambda: _build_radius_selection_benchmark(
        5000
    ),
    **expand_sizes("formula with a factor and poly", _build_formula_benchmark, 20_000, 200_000),
    **multivariate_benchmarks.BENCHMARKS,
    **{
        f"cats: {name}": partial(build_cats_benchmark, *calls)
        for name, calls in _CATS_CALLS.items()
    },
}
