"""Benchmarks of gbm, against R, LightGBM and HistGradientBoosting."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn import ensemble

from pysml import boosting, datasets
from pysml.r import base, gbm

from ...bench.benchmark import (
    RUN_CONFIG,
    Benchmark,
    BenchmarkFactories,
    Implementations,
    create_rng,
    expand_sizes,
    import_baseline,
    rename_response,
    simulate_frame,
    to_arrays,
)
from ...bench.call_overhead import build_cats_benchmark

_SPLIT_COUNT = 4
_COMPARED_ROW_COUNT = 500
_OBJECTIVES = {
    "gaussian": "l2",
    "laplace": "l1",
    "bernoulli": "binary",
    "multinomial": "multiclass",
}


def _load_boston() -> pd.DataFrame:
    return rename_response(datasets.load("Boston"), "medv")


def _load_spam() -> pd.DataFrame:
    frame = rename_response(datasets.load("spam"), "type")
    return frame.assign(y=(frame["y"] == "spam") * 1.0)


def _simulate_binary(row_count: int) -> pd.DataFrame:
    frame = simulate_frame(row_count, 20)
    return frame.assign(y=(frame["y"] > frame["y"].median()) * 1.0)


def _simulate_ties(row_count: int) -> pd.DataFrame:
    frame = simulate_frame(row_count, 20)
    return frame.round().assign(y=frame["y"])


def _simulate_missing(row_count: int) -> pd.DataFrame:
    frame = simulate_frame(row_count, 20)
    return frame.mask(create_rng(1).random(frame.shape) < 0.1).assign(y=frame["y"])


def _simulate_factors(row_count: int) -> pd.DataFrame:
    """Simulate twenty predictors, of which sixteen are factors with twelve unordered levels."""
    frame = simulate_frame(row_count, 20)
    levels = [*"abcdefghijkl"]
    return frame.assign(
        **{name: pd.qcut(frame[name], 12, levels).cat.as_unordered() for name in frame.columns[:16]}
    )


@dataclass(frozen=True)
class _BoostingTask:
    """Equal numbers of trees and leaves, on half the rows. HistGradientBoosting uses all rows."""

    frame: pd.DataFrame
    tree_count: int
    loss: str = "gaussian"
    fold_count: int = 0

    @property
    def is_classification(self) -> bool:
        return self.loss in ("bernoulli", "multinomial")

    @property
    def r_call(self) -> str:
        options = f"n.trees = {self.tree_count}, interaction.depth = {_SPLIT_COUNT}"
        if self.fold_count:
            options += f", cv.folds = {self.fold_count}, n.cores = 1"
        return f'{{set.seed(1); suppressWarnings(gbm(y ~ ., "{self.loss}", d, {options}))}}'

    def get_inputs(self) -> tuple[Any, Any]:
        x = self.frame.drop(columns="y")
        return (x, self.frame["y"]) if (x.dtypes == "category").any() else to_arrays(self.frame)

    def list_fits(self) -> tuple[Implementations, Implementations]:
        """Return pysml's fitting functions and the baselines'. Each returns its model."""
        x, y = self.get_inputs()
        pysml: Implementations = {"R interface": self._fit_r_interface}
        baselines: Implementations = {}
        if import_baseline("lightgbm"):
            baselines["LightGBM"] = partial(self._fit_lightgbm, x, y)
        if not self.fold_count:
            pysml = {"estimator": partial(self._fit_estimator, x, y)} | pysml
            baselines["HistGradientBoosting"] = partial(self._fit_histogram_boosting, x, y)
        return pysml, baselines

    def predict_link(self, name: str, model: Any, x: Any, frame: pd.DataFrame) -> Any:
        if name == "R interface":
            return model.predict(frame, self.tree_count)
        if name == "LightGBM":
            return model.predict(x, raw_score=True, num_threads=RUN_CONFIG.thread_count)
        return model.decision_function(x) if self.is_classification else model.predict(x)

    def _fit_r_interface(self) -> Any:
        base.set_seed(1)
        options: dict[str, Any] = {"n_trees": self.tree_count, "interaction_depth": _SPLIT_COUNT}
        return gbm.gbm("y ~ .", self.loss, self.frame, cv_folds=self.fold_count, **options)

    def _fit_estimator(self, x: Any, y: Any) -> Any:
        estimator_class = (
            boosting.GBMClassifier if self.is_classification else boosting.GBMRegressor
        )
        return estimator_class(
            loss=self.loss,
            n_estimators=self.tree_count,
            max_leaf_nodes=_SPLIT_COUNT + 1,
            random_state=1,
        ).fit(x, y)

    def _fit_lightgbm(self, x: Any, y: Any) -> Any:
        lightgbm = import_baseline("lightgbm")
        options: dict[str, Any] = {
            "objective": _OBJECTIVES[self.loss],
            "num_leaves": _SPLIT_COUNT + 1,
        }
        options |= {"min_data_in_leaf": 10, "bagging_fraction": 0.5, "bagging_freq": 1}
        options |= {"num_threads": RUN_CONFIG.thread_count, "verbose": -1}
        if self.loss == "multinomial":
            options["num_class"] = len(np.unique(y))
        if self.fold_count:
            lightgbm.cv(
                options, lightgbm.Dataset(x, y), self.tree_count, None, self.fold_count, False
            )
        return lightgbm.train(options, lightgbm.Dataset(x, y), self.tree_count)

    def _fit_histogram_boosting(self, x: Any, y: Any) -> Any:
        options: dict[str, Any] = {"max_iter": self.tree_count, "max_leaf_nodes": _SPLIT_COUNT + 1}
        options |= {"min_samples_leaf": 10, "early_stopping": False}
        if self.is_classification:
            return ensemble.HistGradientBoostingClassifier(**options).fit(x, y)
        loss = "absolute_error" if self.loss == "laplace" else "squared_error"
        return ensemble.HistGradientBoostingRegressor(loss, **options).fit(x, y)


def _build_benchmark(task: _BoostingTask, times_prediction: bool = False) -> Benchmark:
    """The outputs are the links of the first rows, from each implementation's last model."""
    (pysml, baselines), models = task.list_fits(), {}
    fits, frame, x = pysml | baselines, task.frame, task.get_inputs()[0]
    has_classes = task.loss == "multinomial"  # Its links are defined only up to a constant.

    def fit_model(name: str) -> None:
        models[name] = fits[name]()

    def predict_rows(name: str) -> Any:
        return task.predict_link(name, models[name], x, frame)

    def compute_output(name: str) -> Any:
        if name not in models:
            fit_model(name)
        first_rows = slice(_COMPARED_ROW_COUNT)
        links = np.asarray(
            task.predict_link(name, models[name], x[first_rows], frame[first_rows]), float
        )
        return np.ravel(softmax(links, axis=1) if has_classes else links, order="F")

    call, setup = task.r_call, "library(gbm)"
    prediction_type = "response" if has_classes else "link"
    r_output = (
        f'c(predict(m, head(d, {_COMPARED_ROW_COUNT}), {task.tree_count}, "{prediction_type}"))'
    )
    if times_prediction:
        for name in fits:
            fit_model(name)
        call, setup = f"predict(fit, d, {task.tree_count})", f"{setup}; fit <- {call}"
        r_output = f"head(m, {_COMPARED_ROW_COUNT})"
    timed = predict_rows if times_prediction else fit_model
    return Benchmark(
        {name: partial(timed, name) for name in pysml},
        {name: partial(timed, name) for name in baselines},
        call,
        setup,
        {"d": frame},
        # With folds on one core, R fits the final model from another RNG state.
        {} if task.fold_count else {name: partial(compute_output, name) for name in fits},
        None if task.fold_count else r_output,
    )


def _build_fit_benchmark(
    frame: pd.DataFrame, tree_count: int, loss: str = "gaussian", fold_count: int = 0
) -> Benchmark:
    return _build_benchmark(_BoostingTask(frame, tree_count, loss, fold_count))


BENCHMARKS: BenchmarkFactories = {
    "gbm fit, Boston, 100 trees": lambda: _build_fit_benchmark(_load_boston(), 100),
    "gbm fit, half of Boston, 1,000 trees": lambda: _build_fit_benchmark(_load_boston()[::2], 1000),
    "gbm fit, spam, 100 trees": lambda: _build_fit_benchmark(_load_spam(), 100, "bernoulli"),
    **expand_sizes(
        "gbm fit, 100 trees",
        lambda rows: _build_fit_benchmark(simulate_frame(rows, 20), 100),
        500,
        5000,
        50_000,
    ),
    "gbm fit, 20 trees, 500,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(500_000, 20), 20
    ),
    "gbm fit, bernoulli, 50 trees, 50,000 rows": lambda: _build_fit_benchmark(
        _simulate_binary(50_000), 50, "bernoulli"
    ),
    "gbm fit, wide, 500 x 500": lambda: _build_fit_benchmark(simulate_frame(500, 500), 50),
    "gbm fit, factors, 5,000 rows": lambda: _build_fit_benchmark(_simulate_factors(5000), 100),
    "gbm fit, tied, 5,000 rows": lambda: _build_fit_benchmark(_simulate_ties(5000), 100),
    "gbm fit, missing values, 5,000 rows": lambda: _build_fit_benchmark(
        _simulate_missing(5000), 100
    ),
    "gbm fit, laplace, 5,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(5000, 20), 100, "laplace"
    ),
    "gbm fit, 4 classes, 5,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(5000, 20, 4), 30, "multinomial"
    ),
    "gbm with 5 folds, 2,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(2000, 20), 100, fold_count=5
    ),
    "gbm predict, Boston, 1,000 trees": lambda: _build_benchmark(
        _BoostingTask(_load_boston(), 1000), times_prediction=True
    ),
    **expand_sizes(
        "gbm predict, 50 trees",
        lambda rows: _build_benchmark(
            _BoostingTask(simulate_frame(rows, 20), 50), times_prediction=True
        ),
        500,
        5000,
        50_000,
    ),
    "cats: gbm": partial(
        build_cats_benchmark,
        'gbm::gbm(Hwt ~ ., "gaussian", d)',
        lambda d: gbm.gbm("Hwt ~ .", "gaussian", d),
    ),
}
