"""Benchmarks of ROCR, against R and scikit-learn."""

import numpy as np
from sklearn.metrics import roc_auc_score

from pysml.r import rocr

from ...bench.benchmark import Benchmark, BenchmarkFactories, create_rng, expand_sizes


def simulate_scores(row_count: int) -> dict[str, np.ndarray]:
    """Simulate the classes `y`, and two scores `x` and `z` that have no ties."""
    rng = create_rng(row_count)
    y = rng.integers(2, size=row_count)
    return {"y": y, "x": y + rng.normal(size=row_count), "z": y + rng.normal(size=row_count)}


def _build_area_benchmark(row_count: int) -> Benchmark:
    variables = simulate_scores(row_count)
    x, y = variables["x"], variables["y"]

    def compute_area() -> np.ndarray:
        return rocr.performance(rocr.prediction(x, y), "auc").y_values[0]

    return Benchmark(
        {"R interface": compute_area},
        {"scikit-learn": lambda: roc_auc_score(y, x)},
        'ROCR::performance(ROCR::prediction(x, y), "auc")',
        variables=variables,
        outputs={"R interface": compute_area},
        r_output="m@y.values[[1]]",
    )


BENCHMARKS: BenchmarkFactories = expand_sizes("ROCR, AUC", _build_area_benchmark, 1_000, 1_000_000)
