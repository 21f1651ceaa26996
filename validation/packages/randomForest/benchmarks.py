"""Benchmarks of randomForest, against R, ranger and scikit-learn."""

import atexit
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
import sklearn.ensemble

from pysml import datasets, ensemble
from pysml.r import base, randomforest

from ...bench.benchmark import (
    RUN_CONFIG,
    Benchmark,
    BenchmarkFactories,
    Implementations,
    expand_sizes,
    rename_response,
    simulate_frame,
    to_arrays,
)
from ...bench.call_overhead import build_cats_benchmark
from ...bridge import RError, RSession, RUnavailable

_COMPARED_ROW_COUNT = 500
_R_INPUTS = 'x <- d[names(d) != "y"]'


def _load_frame(name: str, response: str) -> pd.DataFrame:
    return rename_response(datasets.load(name), response)


def _simulate_ties(row_count: int, class_count: int = 0) -> pd.DataFrame:
    frame = simulate_frame(row_count, 10, class_count)
    return frame.round().assign(y=frame["y"])


def _simulate_factors(row_count: int, class_count: int = 0) -> pd.DataFrame:
    """Simulate ten predictors, of which eight are factors with six unordered levels."""
    frame = simulate_frame(row_count, 10, class_count)
    levels = [*"abcdef"]
    return frame.assign(
        **{name: pd.qcut(frame[name], 6, levels).cat.as_unordered() for name in frame.columns[:8]}
    )


def _simulate_counts(row_count: int) -> pd.DataFrame:
    frame = simulate_frame(row_count, 10)
    return frame.assign(y=frame["y"].round())


@cache
def _open_ranger_session() -> RSession:
    """Return the R process of the ranger baseline. The harness's own one runs randomForest."""
    session = RSession()
    atexit.register(session.close)
    return session


def _prepare_ranger(setup: str, call: str, frame: pd.DataFrame) -> Implementations:
    """Return a baseline that runs `call` in R, or none if R or ranger is not installed."""
    session, setup = _open_ranger_session(), f"library(ranger); {_R_INPUTS}; {setup}"
    try:
        session.call("prepare_benchmark", setup=setup, call=call, variables={"d": frame})
    except (RUnavailable, RError):
        return {}
    return {"ranger": partial(session.call, "time_benchmark", call=call)}


@dataclass(frozen=True)
class _ForestTask:
    """Forests with R's defaults. scikit-learn treats the codes of a factor as numbers."""

    frame: pd.DataFrame
    tree_count: int
    has_importance: bool = False

    @property
    def is_classification(self) -> bool:
        return bool(self.frame["y"].dtype == "category")

    @property
    def candidate_count(self) -> int:
        feature_count = self.frame.shape[1] - 1
        return int(feature_count**0.5) if self.is_classification else max(feature_count // 3, 1)

    @property
    def r_call(self) -> str:
        options = f"ntree = {self.tree_count}, importance = {str(self.has_importance).upper()}"
        return f"{{set.seed(1); randomForest(x, d$y, {options})}}"

    @property
    def ranger_call(self) -> str:
        importance = "permutation" if self.has_importance else "impurity"
        return (
            f"ranger(x = x, y = d$y, num.trees = {self.tree_count}, mtry = {self.candidate_count}, "
            f'importance = "{importance}", respect.unordered.factors = "order", verbose = FALSE, '
            f"num.threads = {RUN_CONFIG.thread_count})"
        )

    def get_inputs(self) -> tuple[dict[str, Any], Any]:
        """Return the predictors for each implementation, and the response."""
        x = self.frame.drop(columns="y")
        codes = {name: x[name].cat.codes for name in x.select_dtypes("category")}
        matrix, y = to_arrays(self.frame.assign(**codes))
        return {"estimator": x if codes else matrix, "R interface": x, "scikit-learn": matrix}, y

    def fit_model(self, name: str, x: Any, y: Any) -> Any:
        if name == "R interface":
            base.set_seed(1)
            options: dict[str, Any] = {"ntree": self.tree_count, "importance": self.has_importance}
            return randomforest.randomForest(x, self.frame["y"], **options)
        options = {"n_estimators": self.tree_count, "max_features": self.candidate_count}
        if name == "estimator":
            options["permutation_importance"] = self.has_importance
        else:
            options["min_samples_split"] = 2 if self.is_classification else 6
        module = ensemble if name == "estimator" else sklearn.ensemble
        if self.is_classification:
            return module.RandomForestClassifier(random_state=1, **options).fit(x, y)
        return module.RandomForestRegressor(random_state=1, **options).fit(x, y)

    def compute_output(self, name: str, model: Any, x: Any) -> Any:
        """Return the predictions or the fractions of votes for the first rows, as R orders them."""
        first_rows = x[:_COMPARED_ROW_COUNT]
        if not self.is_classification:
            return model.predict(first_rows)
        if name == "R interface":
            return np.ravel(model.predict(first_rows, type="prob"), order="F")
        return np.ravel(model.predict_proba(first_rows), order="F")


def _build_benchmark(task: _ForestTask, predicted_count: int | None = None) -> Benchmark:
    """Time the fit or, with `predicted_count`, the prediction of that many rows."""
    (inputs, y), models = task.get_inputs(), {}
    if task.has_importance:  # scikit-learn has no out-of-bag permutation importance
        del inputs["scikit-learn"]
    new_inputs = {name: x[:predicted_count] for name, x in inputs.items()}

    def fit_model(name: str) -> None:
        models[name] = task.fit_model(name, inputs[name], y)

    def predict_rows(name: str) -> None:
        models[name].predict(new_inputs[name])

    def compute_output(name: str) -> Any:
        return task.compute_output(name, models[name], inputs[name])

    timed: Callable[[str], None] = fit_model
    call, setup, model = task.r_call, f"library(randomForest); {_R_INPUTS}", "m"
    ranger_call, ranger_setup = task.ranger_call, "NULL"
    if predicted_count is not None:
        for name in inputs:
            fit_model(name)
        timed, model, new_rows = predict_rows, "fit", f"new <- head(x, {predicted_count})"
        call, setup = "predict(fit, new)", f"{setup}; fit <- {call}; {new_rows}"
        ranger_setup = f"fit <- {ranger_call}; {new_rows}"
        ranger_call = f"predict(fit, new, verbose = FALSE, num.threads = {RUN_CONFIG.thread_count})"
    prediction_type = "prob" if task.is_classification else "response"
    return Benchmark(
        {name: partial(timed, name) for name in inputs if name != "scikit-learn"},
        {name: partial(timed, name) for name in inputs if name == "scikit-learn"}
        | _prepare_ranger(ranger_setup, ranger_call, task.frame),
        call,
        setup,
        {"d": task.frame},
        {name: partial(compute_output, name) for name in inputs},
        f'as.vector(predict({model}, head(x, {_COMPARED_ROW_COUNT}), "{prediction_type}"))',
    )


def _build_fit_benchmark(
    frame: pd.DataFrame, tree_count: int, has_importance: bool = False
) -> Benchmark:
    return _build_benchmark(_ForestTask(frame, tree_count, has_importance))


def _build_prediction_benchmark(
    frame: pd.DataFrame, tree_count: int, row_count: int | None = None
) -> Benchmark:
    return _build_benchmark(_ForestTask(frame, tree_count), row_count or len(frame))


BENCHMARKS: BenchmarkFactories = {
    "randomForest fit, iris, 500 trees": lambda: _build_fit_benchmark(
        _load_frame("iris", "Species"), 500
    ),
    "randomForest fit, Boston, 500 trees": lambda: _build_fit_benchmark(
        _load_frame("Boston", "medv"), 500
    ),
    "randomForest fit, spam, 100 trees": lambda: _build_fit_benchmark(
        _load_frame("spam", "type"), 100
    ),
    **expand_sizes(
        "randomForest fit, 100 trees",
        lambda rows: _build_fit_benchmark(simulate_frame(rows, 10), 100),
        2000,
        10_000,
    ),
    **expand_sizes(
        "randomForest fit, 2 classes, 100 trees",
        lambda rows: _build_fit_benchmark(simulate_frame(rows, 10, 2), 100),
        2000,
        10_000,
    ),
    "randomForest fit, 5 classes, 10 trees, 100,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(100_000, 20, 5), 10
    ),
    "randomForest fit, wide, 2,000 x 200": lambda: _build_fit_benchmark(
        simulate_frame(2000, 200, 2), 50
    ),
    "randomForest fit, tied, 5,000 rows": lambda: _build_fit_benchmark(_simulate_ties(5000), 100),
    "randomForest fit, tied, 3 classes, 5,000 rows": lambda: _build_fit_benchmark(
        _simulate_ties(5000, 3), 100
    ),
    "randomForest fit, counts, 5,000 rows": lambda: _build_fit_benchmark(
        _simulate_counts(5000), 50
    ),
    "randomForest fit, factors, 5,000 rows": lambda: _build_fit_benchmark(
        _simulate_factors(5000), 30
    ),
    "randomForest fit, factors, 3 classes, 5,000 rows": lambda: _build_fit_benchmark(
        _simulate_factors(5000, 3), 100
    ),
    "randomForest fit, importance, 5,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(5000, 10), 50, has_importance=True
    ),
    "randomForest predict, Boston, 500 trees": lambda: _build_prediction_benchmark(
        _load_frame("Boston", "medv"), 500
    ),
    "randomForest predict, one row of Boston, 500 trees": lambda: _build_prediction_benchmark(
        _load_frame("Boston", "medv"), 500, 1
    ),
    **expand_sizes(
        "randomForest predict, 100 trees",
        lambda rows: _build_prediction_benchmark(simulate_frame(rows, 10), 100),
        2000,
        10_000,
    ),
    **expand_sizes(
        "randomForest predict, 2 classes, 100 trees",
        lambda rows: _build_prediction_benchmark(simulate_frame(rows, 10, 2), 100),
        2000,
        10_000,
    ),
    "randomForest predict, 5 classes, 10 trees, 100,000 rows": lambda: _build_prediction_benchmark(
        simulate_frame(100_000, 20, 5), 10
    ),
    "cats: randomForest": partial(
        build_cats_benchmark,
        "randomForest::randomForest(Hwt ~ ., d)",
        lambda d: randomforest.randomForest("Hwt ~ .", data=d),
    ),
}
