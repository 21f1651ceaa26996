"""The adapters of functions that fit no model, whose results are a few named quantities."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..core.case import ComparisonContext, ModelAdapter, Tolerances
from ..core.comparison import Quantities
from ..core.report_blocks import Block, Code, Picture
from ..report.figures import create_paired_axes, render_picture
from ..report.paired_tables import build_paired_table


class PlotSpec(NamedTuple):
    """The quantities on the axes of a report's picture, with their labels."""

    x: str
    y: str
    x_label: str
    y_label: str
    line_format: str = "-"


def build_result_adapter(
    title: str,
    package: str,
    model_type: str,
    extract: Callable[[Any], Quantities],
    tolerances: Tolerances,
    plot: PlotSpec | None = None,
) -> ModelAdapter:
    """Return an adapter that requires and tabulates the first of `tolerances`.

    The other quantities are compared if either side has them, exactly unless they are listed.
    """
    required_name = next(iter(tolerances))

    def build_report(context: ComparisonContext) -> list[Block]:
        if not context.r:
            return []
        r, python = context.r[required_name], context.python[required_name]
        title = required_name.replace("_", " ").capitalize()
        blocks: list[Block] = [build_paired_table(title, None, r, python, "index")]
        for label, side in context.sides.items():
            if side.get("printed") is not None:
                blocks.append(Code(f"Printed by {label}", "".join(side["printed"])))
        has_plot = plot and all(side.get(plot.x) is not None for side in context.sides.values())
        return [_draw_sides(context, plot), *blocks] if plot and has_plot else blocks

    return ModelAdapter(
        title,
        package,
        model_type,
        lambda result, variables, is_detailed: extract(result),
        lambda case, variables: {required_name: tolerances[required_name]},
        build_report,
        get_fit_tolerances=lambda context: tolerances,
    )


def _draw_sides(context: ComparisonContext, plot: PlotSpec) -> Picture:
    figure, axes = create_paired_axes(sharex=True, sharey=True)
    for ax, (label, side) in zip(axes, context.sides.items(), strict=True):
        ax.plot(np.ravel(side[plot.x]), np.ravel(side[plot.y]), plot.line_format)
        ax.set(xlabel=plot.x_label, ylabel=plot.y_label, title=label)
    return render_picture("Both results", figure)


def select_printed_text(value: Any, start: str) -> str:
    """Return the printed form of `value` from the line that begins with `start`."""
    text = f"\n{value}"
    return text[text.index(f"\n{start}") + 1 :]
