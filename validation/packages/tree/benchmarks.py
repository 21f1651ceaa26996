"""Benchmarks of tree and cv.tree against R."""

from functools import partial

import pandas as pd

from pysml import datasets
from pysml.r import base, tree

from ...bench.benchmark import (
    Benchmark,
    BenchmarkFactories,
    expand_sizes,
    rename_response,
    simulate_frame,
)
from ...bench.call_overhead import build_cats_benchmark

# R's cv.tree finds the training data through the model frame.
_R_FIT = "fit <- tree::tree(y ~ ., d, model = TRUE)"


def _load_frame(name: str, response: str) -> pd.DataFrame:
    return rename_response(datasets.load(name), response)


def _build_fit_benchmark(frame: pd.DataFrame, mindev: float = 0.01) -> Benchmark:
    fit = partial(tree.tree, "y ~ .", frame, mindev=mindev)
    return Benchmark(
        {"R interface": fit},
        r_call=f"tree::tree(y ~ ., d, mindev = {mindev})",
        variables={"d": frame},
        outputs={"R interface": lambda: tree.deviance(fit(), detail=True)},
        r_output="m$frame$dev",
    )


def _build_cv_benchmark(frame: pd.DataFrame) -> Benchmark:
    model = tree.tree("y ~ .", frame)

    def cross_validate() -> tree.TreeSequence:
        base.set_seed(1)
        return tree.cv_tree(model)

    return Benchmark(
        {"R interface": cross_validate},
        r_call="{set.seed(1); tree::cv.tree(fit)}",
        r_setup=_R_FIT,
        variables={"d": frame},
        outputs={"R interface": lambda: cross_validate().dev},
        r_output="m$dev",
    )


def _build_predict_benchmark(frame: pd.DataFrame) -> Benchmark:
    predict = partial(tree.tree("y ~ .", frame).predict, frame, type="class")
    return Benchmark(
        {"R interface": predict},
        r_call='predict(fit, d, type = "class")',
        r_setup=_R_FIT,
        variables={"d": frame},
    )


BENCHMARKS: BenchmarkFactories = {
    "tree fit, Carseats": lambda: _build_fit_benchmark(_load_frame("Carseats", "Sales")),
    "tree fit, spam": lambda: _build_fit_benchmark(_load_frame("spam", "type")),
    **expand_sizes(
        "tree fit", lambda rows: _build_fit_benchmark(simulate_frame(rows, 10)), 2000, 20_000
    ),
    "tree fit, 4 classes, 5,000 rows": lambda: _build_fit_benchmark(simulate_frame(5000, 10, 4)),
    "tree fit, large tree, 5,000 rows": lambda: _build_fit_benchmark(
        simulate_frame(5000, 10), 3e-4
    ),
    "cv.tree, Carseats": lambda: _build_cv_benchmark(_load_frame("Carseats", "Sales")),
    "cv.tree, OJ": lambda: _build_cv_benchmark(_load_frame("OJ", "Purchase")),
    "cv.tree, 5,000 rows": lambda: _build_cv_benchmark(simulate_frame(5000, 10)),
    "tree predict, 4 classes, 20,000 rows": lambda: _build_predict_benchmark(
        simulate_frame(20_000, 10, 4)
    ),
    "cats: tree": partial(
        build_cats_benchmark, "tree::tree(Hwt ~ ., d)", lambda d: tree.tree("Hwt ~ .", d)
    ),
}
