"""Benchmarks of residual boosting, AdaBoost and bagging, against scikit-learn."""

from typing import Any

from sklearn import ensemble

from pysml import boosting

from ...bench.benchmark import (
    RUN_CONFIG,
    Benchmark,
    BenchmarkFactories,
    expand_sizes,
    simulate_frame,
    to_arrays,
)


def _build_ensemble_benchmark(
    pysml: Any, baseline: Any, row_count: int, class_count: int = 0
) -> Benchmark:
    x, y = to_arrays(simulate_frame(row_count, 10, class_count))
    return Benchmark(
        {"estimator": lambda: pysml.fit(x, y)},
        {type(baseline).__name__: lambda: baseline.fit(x, y)},
    )


def _build_boosting_benchmark(row_count: int) -> Benchmark:
    baseline = ensemble.GradientBoostingRegressor(init="zero", max_leaf_nodes=4, n_estimators=30)
    return _build_ensemble_benchmark(
        boosting.BoostingRegressor(max_leaf_nodes=4, n_estimators=30), baseline, row_count
    )


def _build_adaboost_benchmark(row_count: int) -> Benchmark:
    return _build_ensemble_benchmark(
        boosting.AdaBoostClassifier(), ensemble.AdaBoostClassifier(), row_count, 2
    )


def _build_bagging_benchmark(row_count: int) -> Benchmark:
    baseline = ensemble.RandomForestRegressor(
        20, min_samples_leaf=5, oob_score=True, n_jobs=RUN_CONFIG.thread_count
    )
    return _build_ensemble_benchmark(
        boosting.BaggingRegressor(n_estimators=20), baseline, row_count
    )


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("lecture boosting", _build_boosting_benchmark, 200, 2000, 20_000),
    **expand_sizes("AdaBoost", _build_adaboost_benchmark, 200, 2000, 20_000),
    **expand_sizes("bagging", _build_bagging_benchmark, 100, 1000, 10_000),
}
