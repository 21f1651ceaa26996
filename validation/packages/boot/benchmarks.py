"""Benchmarks of `cv.glm` and `boot`, against R, scikit-learn and scipy."""

from functools import partial
from typing import Any

import numpy as np
from scipy.stats import bootstrap
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict

from pysml.r import base, boot, stats

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    create_rng,
    expand_sizes,
    simulate_frame,
    to_arrays,
)

_REPLICATE_COUNT = 2000


def _build_error_benchmark(family: str, fold_count: int | None, row_count: int) -> Benchmark:
    frame = simulate_frame(row_count, 10, 2 if family == "binomial" else 0)
    (x, y), fold_count = to_arrays(frame), fold_count or row_count
    model = stats.glm("y ~ .", family, frame)
    baseline = LogisticRegression() if family == "binomial" else LinearRegression()

    def compute_errors() -> Any:
        base.set_seed(1)
        return boot.cv_glm(frame, model, K=fold_count).delta

    return Benchmark(
        {"R interface": compute_errors},
        {"scikit-learn": partial(cross_val_predict, baseline, x, y, cv=KFold(fold_count))},
        f"{{set.seed(1); boot::cv.glm(d, fit, K = {fold_count})}}",
        f"fit <- glm(y ~ ., {family}, d)",
        {"d": frame},
        {"R interface": compute_errors},
        "m$delta",
    )


def _build_bootstrap_benchmark(row_count: int) -> Benchmark:
    x = create_rng(row_count).exponential(size=row_count)

    def resample_means() -> Any:
        base.set_seed(1)
        return boot.boot(x, lambda values, rows: values[rows].mean(), _REPLICATE_COUNT).t[:, 0]

    options = {"n_resamples": _REPLICATE_COUNT, "method": "percentile", "vectorized": False}
    return Benchmark(
        {"R interface": resample_means},
        {"scipy": partial(bootstrap, (x,), np.mean, **options)},
        f"{{set.seed(1); boot::boot(x, function(x, i) mean(x[i]), {_REPLICATE_COUNT})}}",
        variables={"x": x},
        outputs={"R interface": resample_means},
        r_output="m$t[, 1]",
    )


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes(
        "boot, cv.glm, 10 folds", partial(_build_error_benchmark, "gaussian", 10), 1_000, 100_000
    ),
    **expand_sizes(
        "boot, cv.glm, leave one out", partial(_build_error_benchmark, "gaussian", None), 1_000
    ),
    **expand_sizes(
        "boot, cv.glm, logistic", partial(_build_error_benchmark, "binomial", 10), 10_000
    ),
    **expand_sizes("boot, mean", _build_bootstrap_benchmark, 1_000),
}
