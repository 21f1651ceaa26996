"""Benchmarks of `ksvm`, against R and against scikit-learn on data that are already scaled."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, SVR

from pysml import datasets
from pysml.r import base, kernlab

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    expand_sizes,
    rename_response,
    simulate_frame,
    standardize_columns,
    to_arrays,
)
from ...bench.call_overhead import build_cats_benchmark

_COLUMN_COUNT, _SIGMA = 10, 0.1


def _fit_model(frame: pd.DataFrame, **options: Any) -> Any:
    base.set_seed(1)
    return kernlab.ksvm("y ~ .", frame, kpar={"sigma": _SIGMA}, **options)


def _format_fit(options: str = "") -> str:
    return f"{{set.seed(1); kernlab::ksvm(y ~ ., d, kpar = list(sigma = {_SIGMA}){options})}}"


def _build_fit_benchmark(frame: pd.DataFrame) -> Benchmark:
    """Time a fit without the predictions for its rows, which scikit-learn does not compute."""
    x, y = to_arrays(frame)
    is_regression = frame["y"].dtype != "category"
    y = standardize_columns(y[:, None])[:, 0] if is_regression else y
    baseline = (SVR if is_regression else SVC)(gamma=_SIGMA)
    return Benchmark(
        {"R interface": partial(_fit_model, frame, fit=False)},
        {"scikit-learn": partial(baseline.fit, standardize_columns(x), y)},
        _format_fit(", fit = FALSE"),
        variables={"d": frame},
        outputs={"R interface": lambda: _fit_model(frame, fit=False).obj},
        r_output="m@obj",
    )


def _build_option_benchmark(frame: pd.DataFrame, r_options: str, **options: Any) -> Benchmark:
    return Benchmark(
        {"R interface": partial(_fit_model, frame, **options)},
        r_call=_format_fit(f", {r_options}"),
        variables={"d": frame},
        outputs={"R interface": lambda: _fit_model(frame, **options).obj},
        r_output="m@obj",
    )


def _build_prediction_benchmark(row_count: int) -> Benchmark:
    frame = simulate_frame(row_count, _COLUMN_COUNT, 2)
    x, y = to_arrays(frame)
    model, x = _fit_model(frame), standardize_columns(x)
    predict = partial(model.predict, frame, "decision")
    return Benchmark(
        {"R interface": predict},
        {"scikit-learn": partial(SVC(gamma=_SIGMA).fit(x, y).decision_function, x)},
        'kernlab::predict(fit, d, type = "decision")',
        f"fit <- {_format_fit()}",
        {"d": frame},
        {"R interface": lambda: np.ravel(predict())},
        "c(m)",
    )


def _build_matrix_benchmark(row_count: int) -> Benchmark:
    x = to_arrays(simulate_frame(row_count, _COLUMN_COUNT))[0]
    compute_matrix = partial(kernlab.kernelMatrix, kernlab.rbfdot(_SIGMA), x)
    return Benchmark(
        {"R interface": compute_matrix},
        {"scikit-learn": partial(rbf_kernel, x, gamma=_SIGMA)},
        f"kernlab::kernelMatrix(kernlab::rbfdot({_SIGMA}), x)",
        variables={"x": x},
        outputs={"R interface": lambda: compute_matrix().to_numpy()[0]},
        r_output="m[1, ]",
    )


def _simulate_classes(row_count: int, class_count: int = 2) -> pd.DataFrame:
    return simulate_frame(row_count, _COLUMN_COUNT, class_count)


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes(
        "ksvm C-svc", lambda rows: _build_fit_benchmark(_simulate_classes(rows)), 1000, 10_000
    ),
    "ksvm C-svc, spam": lambda: _build_fit_benchmark(
        rename_response(datasets.load("spam"), "type")
    ),
    "ksvm C-svc, 4 classes, 3,000 rows": lambda: _build_fit_benchmark(_simulate_classes(3000, 4)),
    "ksvm eps-svr, 3,000 rows": lambda: _build_fit_benchmark(simulate_frame(3000, _COLUMN_COUNT)),
    "ksvm with probabilities and 5 folds, 2,000 rows": lambda: _build_option_benchmark(
        _simulate_classes(2000), "prob.model = TRUE, cross = 5", prob_model=True, cross=5
    ),
    "ksvm laplacedot, 2,000 rows": lambda: _build_option_benchmark(
        _simulate_classes(2000), 'kernel = "laplacedot"', kernel="laplacedot"
    ),
    **expand_sizes("ksvm predict", _build_prediction_benchmark, 5000),
    **expand_sizes("kernlab kernelMatrix", _build_matrix_benchmark, 2000),
    "cats: ksvm": partial(
        build_cats_benchmark, "kernlab::ksvm(Sex ~ ., d)", lambda d: kernlab.ksvm("Sex ~ .", d)
    ),
}
