"""Benchmarks of mvtnorm, against R, numpy and scipy."""

from functools import partial
from typing import Any

import numpy as np
from scipy.stats import multivariate_normal

from pysml.r import base, mvtnorm

from ...bench.benchmark import Benchmark, BenchmarkFactories, create_rng, expand_sizes

_DIMENSION = 10
_MEAN, _COVARIANCE = np.zeros(_DIMENSION), 0.5 + 0.5 * np.eye(_DIMENSION)


def _build_draw_benchmark(row_count: int) -> Benchmark:
    def draw_rows() -> Any:
        base.set_seed(1)
        return mvtnorm.rmvnorm(row_count, sigma=_COVARIANCE)

    return Benchmark(
        {"R interface": draw_rows},
        {"numpy": partial(create_rng(0).multivariate_normal, _MEAN, _COVARIANCE, row_count)},
        f"{{set.seed(1); mvtnorm::rmvnorm({row_count}, sigma = s)}}",
        variables={"s": _COVARIANCE},
        outputs={"R interface": lambda: draw_rows()[:, 0]},
        r_output="m[, 1]",
    )


def _build_density_benchmark(row_count: int) -> Benchmark:
    x = create_rng(row_count).normal(size=(row_count, _DIMENSION))
    implementations: dict[str, Any] = {
        "R interface": partial(mvtnorm.dmvnorm, x, sigma=_COVARIANCE)
    }
    baselines: dict[str, Any] = {"scipy": partial(multivariate_normal.pdf, x, _MEAN, _COVARIANCE)}
    call, variables = "mvtnorm::dmvnorm(x, sigma = s)", {"x": x, "s": _COVARIANCE}
    return Benchmark(implementations, baselines, call, "", variables, implementations, "m")


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("mvtnorm, draws", _build_draw_benchmark, 100_000),
    **expand_sizes("mvtnorm, density", _build_density_benchmark, 100_000),
}
