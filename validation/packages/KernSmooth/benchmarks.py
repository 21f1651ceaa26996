"""Benchmarks of KernSmooth against R. scikit-learn has no local polynomials."""

from functools import partial
from typing import Any

import numpy as np

from pysml.r import kernsmooth

from ...bench.benchmark import Benchmark, BenchmarkFactories, create_rng, expand_sizes


def _build_benchmark(has_plug_in: bool, row_count: int) -> Benchmark:
    """Time a local linear fit, with a fixed or with the plug-in bandwidth."""
    rng = create_rng(row_count)
    x = rng.uniform(size=row_count)
    y = np.sin(8 * x) + rng.normal(size=row_count)

    def fit_curve() -> Any:
        bandwidth = kernsmooth.dpill(x, y) if has_plug_in else 0.05
        return kernsmooth.locpoly(x, y, bandwidth=bandwidth).y

    r_bandwidth = "KernSmooth::dpill(x, y)" if has_plug_in else "0.05"
    return Benchmark(
        {"R interface": fit_curve},
        r_call=f"KernSmooth::locpoly(x, y, bandwidth = {r_bandwidth})",
        variables={"x": x, "y": y},
        outputs={"R interface": fit_curve},
        r_output="m$y",
    )


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("locpoly", partial(_build_benchmark, False), 1000, 100_000),
    **expand_sizes("dpill and locpoly", partial(_build_benchmark, True), 1000, 100_000),
}
