"""`pysml bench`."""

import os
import sys
import warnings
from pathlib import Path

from ..bench import commands, tables
from ..bench.benchmark import RUN_CONFIG, BenchmarkFactories
from ..bench.timing import run_benchmark
from ..bridge import RSession
from ..core.exit_codes import FAILED, PASSED
from ..core.package_spec import list_specs

_TIMEOUT_SECONDS = 1800


def list_benchmarks() -> BenchmarkFactories:
    """Return the benchmarks of every package and of the commands."""
    groups = [spec.load_attribute("benchmarks", "BENCHMARKS", {}) for spec in list_specs()]
    return {
        name: build for group in (*groups, commands.BENCHMARKS) for name, build in group.items()
    }


def run_bench(pattern: str, thread_count: int = 1, seed: int = 0, chart: Path | None = None) -> int:
    """Run the benchmarks whose name contains `pattern`, and print their table."""
    factories = {name: build for name, build in list_benchmarks().items() if pattern in name}
    if not factories:
        print(f"No benchmark matches {pattern!r}.", file=sys.stderr)
        return FAILED
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # For the R process.
    RUN_CONFIG.seed, thread_counts, results = seed, sorted({1, thread_count}), {}
    print(tables.format_header(thread_counts))
    with RSession(_TIMEOUT_SECONDS) as session, warnings.catch_warnings(action="ignore"):
        for name, build in factories.items():
            results[name] = run_benchmark(build, thread_counts, session)
            print(tables.format_rows(name, results[name]), flush=True)
    print(tables.format_growth_table(results))
    if chart:
        tables.draw_chart(results).savefig(chart, dpi=80)
    return PASSED
