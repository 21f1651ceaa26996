"""Benchmarks of rpart, against R and scikit-learn's decision trees."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pysml import datasets, tree
from pysml.r import base, rpart

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    create_rng,
    expand_sizes,
    rename_response,
    simulate_frame,
    to_arrays,
)
from ...bench.call_overhead import build_cats_benchmark

_COLUMN_COUNT = 20
_PREDICTION_CP = 0.0005


def _simulate_mixed(row_count: int) -> pd.DataFrame:
    """Simulate rounded predictors, of which 5% are missing and four are factors."""
    frame = simulate_frame(row_count, _COLUMN_COUNT)
    mixed = frame.round(1).mask(create_rng(1).random(frame.shape) < 0.05).assign(y=frame["y"])
    factors = {name: pd.cut(mixed[name], 6, labels=[*"abcdef"]) for name in frame.columns[3:7]}
    return mixed.assign(**{name: values.cat.as_unordered() for name, values in factors.items()})


def _draw_counts(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(y=create_rng(2).poisson(frame["y"].abs() / 2))


def _build_fit_benchmark(
    frame: pd.DataFrame, cp: float = 0.01, method: str | None = None
) -> Benchmark:
    """Time a tree with its ten folds. scikit-learn has no cross-validated pruning to compare."""
    method = method or ("class" if frame["y"].dtype == "category" else "anova")

    def fit_tree() -> Any:
        base.set_seed(1)
        return rpart.rpart("y ~ .", frame, method=method, cp=cp)

    return Benchmark(
        {"R interface": fit_tree},
        r_call=f'{{set.seed(1); rpart::rpart(y ~ ., d, method = "{method}", cp = {cp})}}',
        variables={"d": frame},
        outputs={"R interface": lambda: fit_tree().cptable["xerror"].to_numpy()},
        r_output='unname(m$cptable[, "xerror"])',
    )


def _build_prediction_benchmark(row_count: int, class_count: int = 0) -> Benchmark:
    """Time the predictions of trees that have the same number of leaves."""
    frame = simulate_frame(row_count, _COLUMN_COUNT, class_count)
    x, y = to_arrays(frame)
    estimator_type = tree.TreeClassifier if class_count else tree.TreeRegressor
    model = estimator_type(cp=_PREDICTION_CP, xval=0).fit(x, y)
    baseline_type = DecisionTreeClassifier if class_count else DecisionTreeRegressor
    baseline = baseline_type(max_leaf_nodes=model.n_leaves_, min_samples_leaf=7).fit(x, y)
    return Benchmark(
        {"estimator": partial(model.predict, x)},
        {"scikit-learn": partial(baseline.predict, x)},
        'predict(fit, d, type = "vector")',
        f"fit <- rpart::rpart(y ~ ., d, cp = {_PREDICTION_CP}, xval = 0)",
        {"d": frame},
        {"estimator": lambda: np.asarray(model.predict(x), float) + bool(class_count)},
        "unname(m)",
    )


BENCHMARKS: BenchmarkFactories = {
    "rpart with 10 folds, Boston": lambda: _build_fit_benchmark(
        rename_response(datasets.load("Boston"), "medv")
    ),
    "rpart with 10 folds, spam": lambda: _build_fit_benchmark(
        rename_response(datasets.load("spam"), "type")
    ),
    **expand_sizes(
        "rpart with 10 folds",
        lambda rows: _build_fit_benchmark(simulate_frame(rows, _COLUMN_COUNT)),
        2000,
        20_000,
        200_000,
    ),
    **expand_sizes(
        "rpart with 10 folds, 2 classes",
        lambda rows: _build_fit_benchmark(simulate_frame(rows, _COLUMN_COUNT, 2)),
        2000,
        20_000,
    ),
    "rpart with 10 folds, 4 classes, 5,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(5000, _COLUMN_COUNT, 4)
    ),
    "rpart with 10 folds, cp = 0, 5,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(5000, _COLUMN_COUNT), 0
    ),
    "rpart with 10 folds, factors and missing values, 5,000 rows": lambda: _build_fit_benchmark(
        _simulate_mixed(5000)
    ),
    "rpart with 10 folds, poisson, 5,000 rows": lambda: _build_fit_benchmark(
        _draw_counts(simulate_frame(5000, _COLUMN_COUNT)), method="poisson"
    ),
    **expand_sizes("rpart predict", _build_prediction_benchmark, 2000, 50_000),
    "rpart predict, 4 classes, 50,000 rows": partial(_build_prediction_benchmark, 50_000, 4),
    "cats: rpart": partial(
        build_cats_benchmark, "rpart::rpart(Hwt ~ ., d)", lambda d: rpart.rpart("Hwt ~ .", d)
    ),
}
