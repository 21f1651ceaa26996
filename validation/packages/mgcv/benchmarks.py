"""Benchmarks of GAMs, against mgcv and pyGAM. Only pysml's time includes the term tests."""

from functools import partial
from typing import Any

from pysml import additive, datasets
from pysml.r import mgcv

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    Implementations,
    expand_sizes,
    import_baseline,
    simulate_frame,
    to_arrays,
)
from ...bench.call_overhead import build_cats_benchmark, build_plot_benchmark

_CATS_FIT = "mgcv::gam(Hwt ~ s(Bwt) + Sex, data = d)"
_FORMULA = "y ~ s(x1) + s(x2) + s(x3) + s(x4)"


def _build_four_term_benchmark(
    method: str, family: str, r_function: str, row_count: int
) -> Benchmark:
    """pyGAM has as many coefficients, and tries three common penalties instead of a search."""
    frame = simulate_frame(row_count, 4, 2 * (family == "binomial"))
    (x, y), is_gaussian = to_arrays(frame), family == "gaussian"
    model = (additive.GAMRegressor if is_gaussian else additive.GAMClassifier)(method=method)
    pysml: Implementations = {
        "R interface": lambda: mgcv.gam(_FORMULA, family, frame, method=method).summary(),
        "estimator": lambda: model.fit(x, y).p_values_,
    }
    baselines, outputs = Implementations(), Implementations(estimator=lambda: model.predict_link(x))
    if r_function == "gam" and method == "GCV.Cp" and (pygam := import_baseline("pygam")):
        baseline = pygam.LinearGAM(n_splines=10)
        baselines["pyGAM"] = lambda: baseline.gridsearch(x, y, lam=[0.01, 1, 100], progress=False)
        outputs["pyGAM"] = lambda: baseline.predict(x)
    option = f'method = "{method}"' if r_function == "gam" else "discrete = TRUE"
    call = f"mgcv::{r_function}({_FORMULA}, {family}, d, {option})"
    r_output = "m$linear.predictors" if r_function == "gam" else None
    return Benchmark(pysml, baselines, call, "", {"d": frame}, outputs, r_output)


def _build_dataset_benchmark(name: str, formula: str) -> Benchmark:
    frame = datasets.load(name)
    pysml = {"R interface": lambda: mgcv.gam(formula, data=frame, method="REML").summary()}
    return Benchmark(
        pysml, {}, f'mgcv::gam({formula}, data = d, method = "REML")', "", {"d": frame}
    )


def _build_prediction_benchmark(row_count: int) -> Benchmark:
    frame, setup = simulate_frame(row_count, 4), f"m <- mgcv::gam({_FORMULA}, data = d[1:5000, ])"
    model = mgcv.gam(_FORMULA, data=frame[:5000])
    pysml = {"R interface": lambda: model.predict(frame, se_fit=True)}
    return Benchmark(pysml, {}, "predict(m, d, se.fit = TRUE)", setup, {"d": frame})


def _fit_cats(cats: Any) -> Any:
    return mgcv.gam("Hwt ~ s(Bwt) + Sex", "gaussian", cats)


def _build_plot_benchmark() -> Benchmark:
    model = _fit_cats(datasets.load("cats"))
    return build_plot_benchmark(_CATS_FIT, "plot(m)", lambda ax: model.plot(ax=ax))


_MODELS = {
    "GCV": ("GCV.Cp", "gaussian", "gam"),
    "REML": ("REML", "gaussian", "gam"),
    "REML, R by discrete bam": ("REML", "gaussian", "bam"),
    "binomial": ("REML", "binomial", "gam"),
    "binomial, R by discrete bam": ("REML", "binomial", "bam"),
}
BENCHMARKS: BenchmarkFactories = {
    name: build
    for label, options in _MODELS.items()
    for name, build in expand_sizes(
        f"mgcv, 4 terms, {label}", partial(_build_four_term_benchmark, *options), 500, 5000, 100_000
    ).items()
} | {
    "mgcv, te and s of two, Boston": lambda: _build_dataset_benchmark(
        "Boston", "medv ~ te(lstat, rm) + s(dis, nox)"
    ),
    "mgcv, by a factor and re, Wage": lambda: _build_dataset_benchmark(
        "Wage", 'wage ~ s(age, by = education) + education + s(maritl, bs = "re")'
    ),
    **expand_sizes("mgcv, predict with errors", _build_prediction_benchmark, 50_000),
    "cats: mgcv::gam": partial(build_cats_benchmark, _CATS_FIT, _fit_cats),
    "cats: plot of a gam": _build_plot_benchmark,
}
