"""Benchmarks of `knn`, against R and scikit-learn."""

from functools import partial
from typing import Any

from sklearn.neighbors import KNeighborsClassifier

from pysml.r import class_

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    expand_sizes,
    simulate_frame,
    to_arrays,
)

_NEIGHBOR_COUNT = 9


def _build_benchmark(column_count: int, row_count: int) -> Benchmark:
    """Time the classification of a quarter as many test rows as there are training rows."""
    frame = simulate_frame(row_count + row_count // 4, column_count, 3)
    rows, codes = to_arrays(frame)
    x, new, y = rows[:row_count], rows[row_count:], frame["y"][:row_count]

    def classify_rows() -> Any:
        return class_.knn(x, new, y, _NEIGHBOR_COUNT, prob=True).prob

    def run_baseline() -> Any:
        return KNeighborsClassifier(_NEIGHBOR_COUNT).fit(x, codes[:row_count]).predict_proba(new)

    return Benchmark(
        {"R interface": classify_rows},
        {"scikit-learn": run_baseline},
        f"class::knn(x, new, y, {_NEIGHBOR_COUNT}, prob = TRUE)",
        variables={"x": x, "new": new, "y": y},
        outputs={"R interface": classify_rows},
        r_output='attr(m, "prob")',
    )


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("knn, 2 variables", partial(_build_benchmark, 2), 1000, 20_000),
    **expand_sizes("knn, 10 variables", partial(_build_benchmark, 10), 1000, 10_000),
    **expand_sizes("knn, 100 variables", partial(_build_benchmark, 100), 5000),
}
