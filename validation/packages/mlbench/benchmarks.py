"""Benchmarks of mlbench's generators, against R."""

from functools import partial
from typing import Any

from pysml.r import base, mlbench

from ...bench.benchmark import Benchmark, BenchmarkFactories, expand_sizes


def _build_benchmark(name: str, row_count: int) -> Benchmark:
    def simulate_problem() -> Any:
        base.set_seed(1)
        return getattr(mlbench, f"mlbench_{name}")(row_count)

    return Benchmark(
        {"R interface": simulate_problem},
        r_call=f"{{set.seed(1); mlbench::mlbench.{name}({row_count})}}",
        outputs={"R interface": lambda: simulate_problem()["x"][:, 0]},
        r_output="m$x[, 1]",
    )


BENCHMARKS: BenchmarkFactories = {
    title: build
    for name in ("spirals", "cassini", "friedman1")
    for title, build in expand_sizes(
        f"mlbench, {name}", partial(_build_benchmark, name), 10_000
    ).items()
}
