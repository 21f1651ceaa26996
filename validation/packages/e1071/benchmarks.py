"""Benchmarks of the SVMs. The baselines receive scaled data, so all solve the same problem."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import sklearn.svm
from scipy import sparse
from sklearn.model_selection import GridSearchCV, PredefinedSplit

import pysml.svm
from pysml import datasets
from pysml._core.types import Floats
from pysml.r import base, e1071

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
    standardize_columns,
)
from ...bench.call_overhead import build_cats_benchmark, build_plot_benchmark
from ...bench.commands import build_startup_benchmark

_TYPES = {"SVC": "C", "NuSVC": "nu-c", "OneClassSVM": "one", "SVR": "eps", "NuSVR": "nu-r"}
_CATS_FIT = "e1071::svm(Sex ~ ., d)"
_STARTUP_CODE = """from pysml import datasets
from pysml.r import e1071
e1071.svm("Sex ~ .", datasets.load("cats"))"""
_R_KERNELS = {"rbf": "radial", "poly": "polynomial"}
_COMPARED_ROW_COUNT = 100
# Which class is positive is each library's own convention, so magnitudes are compared.
_R_OUTPUT = 'sort(abs(attr(predict({}, {}, decision.values = TRUE), "decision.values")))'


def _load_cats() -> pd.DataFrame:
    return rename_response(datasets.load("cats"), "Sex")


def _load_spam() -> pd.DataFrame:
    return rename_response(datasets.load("spam"), "type")


def _simulate_ties(row_count: int) -> pd.DataFrame:
    return simulate_frame(row_count, 6, 2).round()


def _simulate_factors(row_count: int) -> pd.DataFrame:
    frame = simulate_frame(row_count, 10, 2)
    cuts = {name: pd.qcut(frame[name], 6, [*"abcdef"]) for name in frame.columns[2:-1]}
    return frame.assign(**{name: cut.cat.as_unordered() for name, cut in cuts.items()})


def _simulate_linear_classes(row_count: int) -> pd.DataFrame:
    """Simulate classes that overlap along a hyperplane."""
    frame = simulate_frame(row_count, 10).drop(columns="y")
    score = frame.sum(axis=1) + create_rng(2).normal(size=row_count)
    return frame.assign(y=pd.Categorical(np.where(score > 0, "a", "b")))


def _build_baseline_input(frame: pd.DataFrame) -> tuple[Floats, Any]:
    """Encode as e1071 does: dummies are not scaled, and the first factor keeps all its levels."""
    x, y = frame.drop(columns="y"), frame["y"]
    factors = [name for name in x if x[name].dtype == "category"]
    dummies = [pd.get_dummies(x[name], drop_first=name != factors[0]) for name in factors]
    scaled = np.column_stack(
        [standardize_columns(x.drop(columns=factors).to_numpy(float)), *dummies]
    )
    target = y.cat.codes.to_numpy() if y.dtype == "category" else standardize_columns(y.to_numpy())
    return np.ascontiguousarray(scaled), target


def _build_estimator_input(frame: pd.DataFrame) -> tuple[Any, Any]:
    x, y = frame.drop(columns="y"), frame["y"]
    has_factors = any(x.dtypes == "category")
    return (
        x if has_factors else np.ascontiguousarray(x.to_numpy(float)),
        y.cat.codes.to_numpy() if y.dtype == "category" else y.to_numpy(),
    )


def _build_baselines(name: str, **options: Any) -> dict[str, Any]:
    options = {"gamma": "auto"} | options
    models = {"scikit-learn": getattr(sklearn.svm, name)(**options)}
    if intelex := getattr(import_baseline("sklearnex.svm"), name, None):
        models["intelex"] = intelex(**options, n_jobs=RUN_CONFIG.thread_count)
    return models


def _bind_methods(models: dict[str, Any], method: str, *data: Any) -> Implementations:
    return {name: partial(getattr(model, method), *data) for name, model in models.items()}


def _compute_decision_magnitudes(model: Any, x: Any, unscaled_y: Floats | None = None) -> Floats:
    """A regression's values are standardized by `unscaled_y`, unless it was fitted to scaled y."""
    if hasattr(model, "decision_function"):
        values = model.decision_function(x[:_COMPARED_ROW_COUNT])
    else:
        values = model.predict(x[:_COMPARED_ROW_COUNT])
        values = (
            values if unscaled_y is None else (values - unscaled_y.mean()) / unscaled_y.std(ddof=1)
        )
    return np.sort(np.abs(values), axis=None)


def _list_outputs(
    estimator: Any, x: Any, y: Any, baselines: dict[str, Any], scaled: Any
) -> Implementations:
    baseline_outputs = {
        name: partial(_compute_decision_magnitudes, model, scaled)
        for name, model in baselines.items()
    }
    return {"estimator": partial(_compute_decision_magnitudes, estimator, x, y), **baseline_outputs}


def _format_r_fit(options: dict[str, Any]) -> str:
    arguments = ", ".join(f"{name} = {value!r}" for name, value in options.items())
    return f"e1071::svm(y ~ ., data = d, fitted = FALSE, {arguments})"


def _build_fit_benchmark(
    frame: pd.DataFrame,
    name: str = "SVC",
    kernel: str = "rbf",
    cost: float = 1,
    times_r_interface: bool = False,
) -> Benchmark:
    """The R interface adds only the conversion of the frame, so few benchmarks time it too."""
    (x, y), (scaled, target) = _build_estimator_input(frame), _build_baseline_input(frame)
    shared: dict[str, Any] = {"kernel": kernel} | ({} if cost == 1 else {"C": cost})
    if name.endswith("SVC"):
        shared["decision_function_shape"] = "ovo"
    estimator, baselines = getattr(pysml.svm, name)(**shared), _build_baselines(name, **shared)
    options: dict[str, Any] = {
        "type": _TYPES[name],
        "kernel": _R_KERNELS.get(kernel, kernel),
        "cost": cost,
    }
    pysml_fits: Implementations = {"estimator": lambda: estimator.fit(x, y)}
    if times_r_interface:
        pysml_fits["R interface"] = lambda: e1071.svm("y ~ .", data=frame, fitted=False, **options)
    return Benchmark(
        pysml_fits,
        _bind_methods(baselines, "fit", scaled, target),
        _format_r_fit(options),
        variables={"d": frame},
        outputs=_list_outputs(estimator, x, y, baselines, scaled),
        r_output=_R_OUTPUT.format("m", f"head(d, {_COMPARED_ROW_COUNT})"),
    )


def _build_prediction_benchmark(frame: pd.DataFrame, new: pd.DataFrame) -> Benchmark:
    (x, y), (scaled, target) = _build_estimator_input(frame), _build_baseline_input(frame)
    estimator, model = pysml.svm.SVC().fit(x, y), e1071.svm("y ~ .", data=frame, fitted=False)
    baselines = {
        name: baseline.fit(scaled, target) for name, baseline in _build_baselines("SVC").items()
    }
    new_x = _build_estimator_input(new)[0]
    new_scaled = (new_x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    return Benchmark(
        {"estimator": lambda: estimator.predict(new_x), "R interface": lambda: model.predict(new)},
        _bind_methods(baselines, "predict", new_scaled),
        "predict(fit, new)",
        f"fit <- {_format_r_fit({'type': 'C'})}",
        {"d": frame, "new": new},
        _list_outputs(estimator, new_x, None, baselines, new_scaled),
        _R_OUTPUT.format("fit", f"head(new, {_COMPARED_ROW_COUNT})"),
    )


def _build_sparse_benchmark(row_count: int) -> Benchmark:
    rng = create_rng(1)
    x = sparse.csr_matrix(sparse.random_array((row_count, 5000), density=0.01, rng=rng))
    y = pd.Series(x @ rng.normal(size=5000) > 0).astype(str).astype("category")
    codes = y.cat.codes.to_numpy()
    estimator, baselines = pysml.svm.SVC(gamma=0.05), _build_baselines("SVC", gamma=0.05)
    return Benchmark(
        {
            "estimator": lambda: estimator.fit(x, codes),
            "R interface": lambda: e1071.svm(x, y, gamma=0.05, fitted=False),
        },
        _bind_methods(baselines, "fit", x, codes),
        "e1071::svm(x, y, gamma = 0.05, fitted = FALSE)",
        variables={"x": x, "y": y, "new": x[:_COMPARED_ROW_COUNT]},
        outputs=_list_outputs(estimator, x, None, baselines, x),
        r_output=_R_OUTPUT.format("m", "new"),
    )


def _build_tuning_benchmark(frame: pd.DataFrame) -> Benchmark:
    costs, gammas = [0.1, 1, 10, 100, 1000], [0.02, 0.05, 0.2, 0.5, 2]

    def run_tuning(**arguments: Any) -> Any:
        base.set_seed(1)
        return e1071.tune_svm("y ~ .", data=frame, **arguments)

    fold = np.zeros(len(frame), int)  # GridSearchCV receives R's folds.
    for fold_index, training in enumerate(run_tuning().train_ind):
        fold[np.setdiff1d(np.arange(len(frame)), training)] = fold_index
    grid, folds = {"C": costs, "gamma": gammas}, PredefinedSplit(fold)
    search = GridSearchCV(sklearn.svm.SVC(), grid, cv=folds, n_jobs=RUN_CONFIG.thread_count)
    tune_grid = partial(run_tuning, cost=costs, gamma=gammas)
    return Benchmark(
        {"R interface": tune_grid},
        _bind_methods({"GridSearchCV": search}, "fit", *_build_baseline_input(frame)),
        "{set.seed(1); e1071::tune.svm(y ~ ., data = d, cost = costs, gamma = gammas)}",
        variables={"d": frame, "costs": costs, "gammas": gammas},
        outputs={
            "R interface": lambda: tune_grid().performances["error"].to_numpy(),
            "GridSearchCV": lambda: 1 - search.cv_results_["mean_test_score"],
        },
        r_output="m$performances$error",
    )


def _build_resampling_benchmark(frame: pd.DataFrame) -> Benchmark:
    def fit_svm() -> Any:
        base.set_seed(1)
        return e1071.svm("y ~ .", data=frame, cross=10, probability=True)

    return Benchmark(
        {"R interface": fit_svm},
        r_call="{set.seed(1); e1071::svm(y ~ ., data = d, cross = 10, probability = TRUE)}",
        variables={"d": frame},
        outputs={"R interface": lambda: np.asarray(fit_svm().accuracies)},
        r_output="m$accuracies",
    )


def _build_plot_benchmark() -> Benchmark:
    cats = datasets.load("cats")
    model = e1071.svm("Sex ~ .", cats)
    return build_plot_benchmark(_CATS_FIT, "plot(m, d)", lambda ax: model.plot(cats, ax=ax))


BENCHMARKS: BenchmarkFactories = {
    "svm fit, cats": lambda: _build_fit_benchmark(_load_cats(), times_r_interface=True),
    **expand_sizes(
        "svm fit, 20 columns",
        lambda n: _build_fit_benchmark(simulate_frame(n, 20, 2), times_r_interface=True),
        100,
        1000,
        10_000,
    ),
    "svm fit, spam": lambda: _build_fit_benchmark(_load_spam(), times_r_interface=True),
    "svm fit, spam, linear": lambda: _build_fit_benchmark(_load_spam(), kernel="linear"),
    "svm fit, linear, cost 100, 2,000 x 10": lambda: _build_fit_benchmark(
        _simulate_linear_classes(2000), "SVC", "linear", 100
    ),
    "svm fit, polynomial, 5 classes, 4,000 x 10": lambda: _build_fit_benchmark(
        simulate_frame(4000, 10, 5), kernel="poly"
    ),
    "svm fit, sigmoid, 3,000 x 10": lambda: _build_fit_benchmark(
        simulate_frame(3000, 10, 2), kernel="sigmoid"
    ),
    "svm fit, wide, 2,000 x 300": lambda: _build_fit_benchmark(simulate_frame(2000, 300, 2)),
    "svm fit, factors, 3,000 x 10": lambda: _build_fit_benchmark(
        _simulate_factors(3000), times_r_interface=True
    ),
    "svm fit, tied, 4,000 x 6": lambda: _build_fit_benchmark(_simulate_ties(4000)),
    "svm fit, nu, 4,000 x 10": lambda: _build_fit_benchmark(simulate_frame(4000, 10, 2), "NuSVC"),
    "svm fit, one-class, 4,000 x 10": lambda: _build_fit_benchmark(
        simulate_frame(4000, 10), "OneClassSVM"
    ),
    "svm fit, eps-regression, 4,000 x 10": lambda: _build_fit_benchmark(
        simulate_frame(4000, 10), "SVR"
    ),
    "svm fit, nu-regression, 4,000 x 10": lambda: _build_fit_benchmark(
        simulate_frame(4000, 10), "NuSVR"
    ),
    "svm fit, sparse, 2,000 x 5,000": lambda: _build_sparse_benchmark(2000),
    "svm predict, cats": lambda: _build_prediction_benchmark(_load_cats(), _load_cats()),
    "svm predict, spam": lambda: _build_prediction_benchmark(_load_spam(), _load_spam()),
    **expand_sizes(
        "svm predict, 20 columns",
        lambda n: _build_prediction_benchmark(
            simulate_frame(2500, 20, 2), simulate_frame(n, 20, 2)
        ),
        200,
        2000,
        20_000,
    ),
    "svm cross and probability, cats": lambda: _build_resampling_benchmark(_load_cats()),
    "svm cross and probability, 2,000 x 10": lambda: _build_resampling_benchmark(
        simulate_frame(2000, 10, 2)
    ),
    "svm tune 5 x 5, cats": lambda: _build_tuning_benchmark(_load_cats()),
    "svm tune 5 x 5, 800 x 10": lambda: _build_tuning_benchmark(simulate_frame(800, 10, 2)),
    "cats: svm": partial(build_cats_benchmark, _CATS_FIT, lambda d: e1071.svm("Sex ~ .", d)),
    "cats: plot of an svm": _build_plot_benchmark,
    "start-up: import and fit cats": partial(
        build_startup_benchmark,
        "R interface",
        _STARTUP_CODE,
        r_code="e1071::svm(Sex ~ ., MASS::cats)",
    ),
}
