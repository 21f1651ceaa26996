"""Benchmarks of discriminant analysis, against R and scikit-learn."""

from functools import partial
from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from pysml.r import mass

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    expand_sizes,
    simulate_frame,
    to_arrays,
)

_BASELINES: dict[str, dict[str, Any]] = {
    "lda": {
        "scikit-learn": LinearDiscriminantAnalysis,
        "scikit-learn, lsqr": partial(LinearDiscriminantAnalysis, solver="lsqr"),
    },
    "qda": {"scikit-learn": QuadraticDiscriminantAnalysis},
}


def _build_benchmark(function: str, row_count: int) -> Benchmark:
    """Time a fit to 20 variables and 3 classes, with the posteriors of its training rows."""
    frame = simulate_frame(row_count, 20, 3)
    x, codes = to_arrays(frame)

    def compute_posterior() -> Any:
        return getattr(mass, function)(x, frame["y"]).predict(x).posterior.to_numpy()

    def run_baseline(estimator_type: Any) -> Any:
        return estimator_type().fit(x, codes).predict_proba(x)

    return Benchmark(
        {"R interface": compute_posterior},
        {name: partial(run_baseline, item) for name, item in _BASELINES[function].items()},
        f"predict(MASS::{function}(x, y), x)",
        variables={"x": x, "y": frame["y"]},
        outputs={"R interface": lambda: compute_posterior()[:, 0]},
        r_output="unname(m$posterior[, 1])",
    )


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("lda", partial(_build_benchmark, "lda"), 1000, 100_000),
    **expand_sizes("qda", partial(_build_benchmark, "qda"), 1000, 100_000),
}
