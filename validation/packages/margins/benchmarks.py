"""Benchmarks of the margin and kernel estimators, against scikit-learn."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import kernel_ridge, linear_model, model_selection, multiclass
from sklearn import svm as sklearn_svm

from pysml import linear, svm

from ...bench.benchmark import (
    RUN_CONFIG,
    Benchmark,
    BenchmarkFactories,
    Implementations,
    expand_sizes,
    import_baseline,
    simulate_frame,
    to_arrays,
)


def _build_fit_benchmark(
    model: Any,
    baseline: Any,
    row_count: int,
    column_count: int,
    class_count: int = 2,
    is_separable: bool = False,
) -> Benchmark:
    x, y = to_arrays(simulate_frame(row_count, column_count, class_count))
    if is_separable:
        y = x.sum(axis=1) > 0
        x += np.where(y, 0.05, -0.05)[:, None]
    baselines = {type(baseline).__name__: lambda: baseline.fit(x, y)}
    return Benchmark({"estimator": lambda: model.fit(x, y)}, baselines)


def _build_hinge_benchmark(row_count: int) -> Benchmark:
    x, y = to_arrays(simulate_frame(row_count, 10, 2))
    model = linear.PenalizedClassifier(kernel="rbf", gamma=0.1)
    baselines: Implementations = {
        "scikit-learn": partial(sklearn_svm.SVC(gamma=0.1, tol=1e-6).fit, x, y)
    }
    if intelex := import_baseline("sklearnex.svm"):
        baseline = intelex.SVC(gamma=0.1, tol=1e-6, n_jobs=RUN_CONFIG.thread_count)
        baselines["intelex"] = partial(baseline.fit, x, y)
    return Benchmark({"estimator": lambda: model.fit(x, y)}, baselines)


def _build_logistic_benchmark(row_count: int) -> Benchmark:
    baseline = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10)
    return _build_fit_benchmark(
        linear.PenalizedClassifier(loss="logistic"), baseline, row_count, 20
    )


def _build_perceptron_benchmark(row_count: int) -> Benchmark:
    baseline = linear_model.Perceptron(shuffle=False)
    return _build_fit_benchmark(linear.Perceptron(), baseline, row_count, 20, is_separable=True)


def _build_ridge_benchmark(row_count: int) -> Benchmark:
    return _build_fit_benchmark(
        svm.KernelRidge(kernel="rbf"), kernel_ridge.KernelRidge(kernel="rbf"), row_count, 10, 0
    )


def _build_grid_search(estimator: Any, name: str) -> Any:
    grid = {name: np.logspace(-2, 4, 13)}
    return model_selection.GridSearchCV(estimator, grid, n_jobs=RUN_CONFIG.thread_count)


BENCHMARKS: BenchmarkFactories = {
    "path, cost by 5 folds, 1,000 x 10": lambda: _build_fit_benchmark(
        svm.SVMPathCV(kernel="rbf", gamma=0.1),
        _build_grid_search(sklearn_svm.SVC(gamma=0.1), "C"),
        1000,
        10,
    ),
    **expand_sizes("perceptron, 20 columns", _build_perceptron_benchmark, 1000, 10_000, 100_000),
    "hard margin, 20,000 x 10": lambda: _build_fit_benchmark(
        svm.MaxMarginClassifier(),
        sklearn_svm.SVC(kernel="linear", C=1e8),
        20_000,
        10,
        is_separable=True,
    ),
    "hinge loss, radial, 3,000 x 10": lambda: _build_hinge_benchmark(3000),
    **expand_sizes("logistic loss, 20 columns", _build_logistic_benchmark, 1000, 10_000, 100_000),
    "squared hinge loss, 100,000 x 20": lambda: _build_fit_benchmark(
        linear.PenalizedClassifier(loss="squared_hinge"),
        sklearn_svm.LinearSVC(tol=1e-10),
        100_000,
        20,
    ),
    **expand_sizes("kernel ridge, 10 columns", _build_ridge_benchmark, 300, 3000),
    "kernel ridge, alpha chosen, 1,000 x 10": lambda: _build_fit_benchmark(
        svm.KernelRidge(kernel="rbf", alpha="loo"),
        _build_grid_search(kernel_ridge.KernelRidge(kernel="rbf"), "alpha"),
        1000,
        10,
        0,
    ),
    "one against all, 3,000 x 10, 5 classes": lambda: _build_fit_benchmark(
        svm.OneVsAllClassifier(svm.SVC()),
        multiclass.OneVsRestClassifier(sklearn_svm.SVC(), n_jobs=RUN_CONFIG.thread_count),
        3000,
        10,
        5,
    ),
}
