"""Benchmarks of pROC, against R and scikit-learn."""

from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from pysml.r import base, proc

from ...bench.benchmark import Benchmark, BenchmarkFactories, expand_sizes
from ..ROCR.benchmarks import simulate_scores

_R_CURVE = "pROC::roc(y, x, quiet = TRUE)"


def _build_area_benchmark(row_count: int) -> Benchmark:
    variables = simulate_scores(row_count)
    x, y = variables["x"], variables["y"]

    def compute_area() -> Any:
        return np.array([proc.auc(y, x, quiet=True)])

    implementations = {"R interface": compute_area}
    baselines = {"scikit-learn": lambda: roc_auc_score(y, x)}
    return Benchmark(
        implementations, baselines, _R_CURVE, "", variables, implementations, "c(m$auc)"
    )


def _build_test_benchmark(row_count: int) -> Benchmark:
    variables = simulate_scores(row_count)

    def compare_areas() -> Any:
        first, second = (proc.roc(variables["y"], variables[name], quiet=True) for name in "xz")
        return proc.roc_test(first, second).statistic.to_numpy()

    call = f"pROC::roc.test({_R_CURVE}, pROC::roc(y, z, quiet = TRUE))"
    implementations = {"R interface": compare_areas}
    return Benchmark(
        implementations, {}, call, "", variables, implementations, "unname(m$statistic)"
    )


def _build_bootstrap_benchmark(row_count: int) -> Benchmark:
    variables = simulate_scores(row_count)

    def compute_interval() -> Any:
        base.set_seed(1)
        return np.asarray(
            proc.ci_auc(variables["y"], variables["x"], quiet=True, method="bootstrap")
        )

    call = f'{{set.seed(1); pROC::ci.auc({_R_CURVE}, method = "bootstrap")}}'
    implementations = {"R interface": compute_interval}
    return Benchmark(implementations, {}, call, "", variables, implementations, "as.double(m)")


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("pROC, AUC", _build_area_benchmark, 1_000, 1_000_000),
    **expand_sizes("pROC, DeLong's test", _build_test_benchmark, 100_000),
    **expand_sizes("pROC, bootstrap interval", _build_bootstrap_benchmark, 1_000),
}
