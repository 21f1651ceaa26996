"""Benchmarks on the 144 cats, where the formula and the data frame take much of the time."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

from pysml import datasets

from .benchmark import Benchmark


def build_cats_benchmark(r_call: str, fit: Callable[[Any], Any], r_setup: str = "") -> Benchmark:
    """Time `r_call`, whose data are `d`, against `fit`, which receives the data."""
    cats = datasets.load("cats")
    return Benchmark({"R interface": partial(fit, cats)}, {}, r_call, r_setup, {"d": cats})


def build_plot_benchmark(r_fit: str, r_plot: str, draw: Callable[[Any], Any]) -> Benchmark:
    """Time drawing and encoding a PNG of 480 x 480 pixels. `draw` receives the axes."""
    from matplotlib.figure import Figure

    def render_png() -> None:
        figure = Figure(figsize=(4.8, 4.8), dpi=100)
        draw(figure.subplots())
        figure.savefig(io.BytesIO(), format="png")

    r_call, variables = f"png(tempfile()); {r_plot}; dev.off()", {"d": datasets.load("cats")}
    return Benchmark({"R interface": render_png}, {}, r_call, f"m <- {r_fit}", variables)
