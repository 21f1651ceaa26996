"""The report sections of `ksmooth`, `smooth.spline` and `loess`."""

from typing import Any

import numpy as np
import pandas as pd

from ...core.case import ComparisonContext
from ...core.report_blocks import Block
from ...report.figures import LINE_STYLE_NOTE, LINE_STYLES, create_paired_axes, render_picture
from ...report.paired_tables import build_prediction_table, build_scalar_table
from ...report.plot_grid import get_formula_terms


def build_ksmooth_report(context: ComparisonContext) -> list[Block]:
    """Plot both kernel smooths over the data."""
    x, y = context.variables["x"], context.variables["y"]
    pictures = _draw_curves(context, "fitted", context.python["x"], x, y)
    return [*pictures, build_prediction_table(context, "fitted")]


def build_spline_report(context: ComparisonContext) -> list[Block]:
    """Plot both splines over the data."""
    new, x, y = (context.variables[name] for name in ("new", "x", "y"))
    pictures = _draw_curves(context, "predictions", np.asarray(new), x, y)
    return [*pictures, build_scalar_table(context, ("df", "score", "spar", "log_lambda"))]


def build_loess_report(context: ComparisonContext) -> list[Block]:
    """Plot both fits against the first predictor."""
    model, terms = context.model, get_formula_terms(context.case, context.variables["train"])
    assert terms
    x = pd.Series(model.x[:, 0], name=terms.labels[0])
    y = pd.Series(model.y, name=terms.variable_labels[0])
    pictures = _draw_curves(context, "fitted", model.x[:, 0], x, y, model.x.shape[1] == 1)
    return [*pictures, build_scalar_table(context, ("enp", "scale", "trace", "df"))]


def _draw_curves(
    context: ComparisonContext,
    quantity: str,
    points: Any,
    x: pd.Series,
    y: pd.Series,
    is_curve: bool = True,
) -> list[Block]:
    """Draw the values of `quantity` at `points`, over the data `x` and `y`."""
    expected, actual = context.r.get(quantity, ()), context.python[quantity]
    if np.shape(expected) != np.shape(actual):
        return []
    order = np.argsort(points)
    figure, (curve_ax, difference_ax) = create_paired_axes()
    curve_ax.plot(x, y, ".", color="0.7", markersize=3, label="data")
    for (label, side), style in zip(context.sides.items(), LINE_STYLES, strict=True):
        options = style if is_curve else style | {"ls": "", "marker": ".", "ms": 2.5 * style["lw"]}
        curve_ax.plot(points[order], side[quantity][order], "C0", label=label, **options)
    curve_ax.set(xlabel=x.name, ylabel=y.name, title="The fit")
    curve_ax.legend(fontsize="small")
    difference_ax.plot(points, actual - expected, "C1.")
    difference_ax.set(
        xlabel=x.name, ylabel=f"difference in {y.name}", title=f"pysml minus {context.r_label}"
    )
    note = LINE_STYLE_NOTE if is_curve else "The fit also depends on the other predictors."
    return [render_picture("Both fits", figure, note)]
