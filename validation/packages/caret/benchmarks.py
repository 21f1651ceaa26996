"""Benchmarks of `train`, against R and against `GridSearchCV` with the same grid and folds."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from pysml.r import base, caret

from ...bench.benchmark import RUN_CONFIG, Benchmark, BenchmarkFactories, simulate_frame, to_arrays

_COLUMN_COUNT, _FOLD_COUNT, _TREE_COUNT = 20, 10, 50
# From the candidates of `train`, the estimator and the grid of scikit-learn.
_Baseline = Callable[[Any], tuple[Any, dict[str, Any]]]


def _build_benchmark(
    method: str,
    row_count: int,
    class_count: int,
    build_baseline: _Baseline,
    r_options: str = "",
    **options: Any,
) -> Benchmark:
    frame = simulate_frame(row_count, _COLUMN_COUNT, class_count)
    control, (x, y) = caret.trainControl("cv", _FOLD_COUNT), to_arrays(frame)

    def tune_model() -> Any:
        base.set_seed(1)
        return caret.train("y ~ .", frame, method, trControl=control, **options)

    fit = tune_model()
    folds = list(zip(fit.control.index.values(), fit.control.indexOut.values(), strict=True))
    search = partial(GridSearchCV, *build_baseline(fit.results), cv=folds)
    r_control = f'caret::trainControl("cv", {_FOLD_COUNT})'
    r_arguments = f'y ~ ., d, method = "{method}", trControl = {r_control}{r_options}'
    return Benchmark(
        {"R interface": tune_model},
        {"GridSearchCV": lambda: search(n_jobs=RUN_CONFIG.thread_count).fit(x, y)},
        f"{{set.seed(1); caret::train({r_arguments})}}",
        'suppressMessages(library("caret"))',
        {"d": frame},
        {"R interface": lambda: tune_model().results[fit.metric].to_numpy()},
        "m$results[[m$metric]]",
    )


def _build_svm_baseline(kernel: str, results: Any) -> tuple[Any, dict[str, Any]]:
    gamma = results["sigma"].iloc[0] if kernel == "rbf" else "scale"
    pipeline = make_pipeline(StandardScaler(), SVC(kernel=kernel, gamma=gamma))
    return pipeline, {"svc__C": results["C"].tolist()}


def _build_tree_baseline(results: Any) -> tuple[Any, dict[str, Any]]:
    """`cp` is relative to the impurity of the root, which is 0.5 for two equal classes."""
    tree = DecisionTreeClassifier(min_samples_split=20, min_samples_leaf=7)
    return tree, {"ccp_alpha": (0.5 * results["cp"]).tolist()}


def _build_forest_baseline(results: Any) -> tuple[Any, dict[str, Any]]:
    forest = RandomForestRegressor(_TREE_COUNT, min_samples_split=6)
    return forest, {"max_features": results["mtry"].astype(int).tolist()}


def _build_boosting_baseline(results: Any) -> tuple[Any, dict[str, Any]]:
    """This is scikit-learn's faster booster, with as many leaves but no subsampling."""
    model = HistGradientBoostingClassifier(min_samples_leaf=10, early_stopping=False)
    leaf_counts = np.unique(results["interaction.depth"]).astype(int) + 1
    return model, {
        "max_leaf_nodes": leaf_counts,
        "max_iter": np.unique(results["n.trees"]).astype(int),
    }


_COSTS = [0.25, 0.5, 1]
BENCHMARKS: BenchmarkFactories = {
    "caret train, lda, 20,000 rows": partial(
        _build_benchmark, "lda", 20_000, 3, lambda results: (LinearDiscriminantAnalysis(), {})
    ),
    "caret train, glm, 20,000 rows": partial(
        _build_benchmark, "glm", 20_000, 2, lambda results: (LogisticRegression(), {})
    ),
    "caret train, knn, 5,000 rows": partial(
        _build_benchmark,
        "knn",
        5000,
        2,
        lambda results: (KNeighborsClassifier(), {"n_neighbors": results["k"].tolist()}),
    ),
    "caret train, rpart, 5,000 rows": partial(
        _build_benchmark, "rpart", 5000, 2, _build_tree_baseline
    ),
    "caret train, rf, 50 trees, 2,000 rows": partial(
        _build_benchmark,
        "rf",
        2000,
        0,
        _build_forest_baseline,
        f", ntree = {_TREE_COUNT}",
        ntree=_TREE_COUNT,
    ),
    "caret train, gbm, 2,000 rows": partial(
        _build_benchmark,
        "gbm",
        2000,
        2,
        _build_boosting_baseline,
        ", verbose = FALSE",
        verbose=False,
    ),
    "caret train, svmRadial, 2,000 rows": partial(
        _build_benchmark, "svmRadial", 2000, 2, partial(_build_svm_baseline, "rbf")
    ),
    "caret train, svmLinear, 1,000 rows": partial(
        _build_benchmark,
        "svmLinear",
        1000,
        2,
        partial(_build_svm_baseline, "linear"),
        ", tuneGrid = data.frame(C = c(0.25, 0.5, 1))",
        tuneGrid={"C": _COSTS},
    ),
}
