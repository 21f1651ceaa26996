"""The report's tables and pictures for caret's results."""

import numpy as np

from ...core.case import ComparisonContext
from ...core.report_blocks import Block, Picture
from ...report.figures import LINE_STYLE_NOTE, LINE_STYLES, create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table, build_prediction_table


def build_training_report(context: ComparisonContext) -> list[Block]:
    """Draw both sides' metric by candidate and by resample, and tabulate their predictions."""
    if not context.r:
        return []
    predictions = build_prediction_table(context, "predictions")
    return [_draw_metric(context), predictions] if "result_numbers" in context.r else [predictions]


def _draw_metric(context: ComparisonContext) -> Picture:
    model, (figure, axes) = context.model, create_paired_axes()
    panels = {
        "result": ("candidate", model.results),
        "resample": ("row of resample", model.resample),
    }
    for ax, (prefix, (x_label, table)) in zip(axes, panels.items(), strict=True):
        if table is None:
            ax.set_visible(False)
            continue
        column = table.select_dtypes("number").columns.get_loc(model.metric)
        for (label, side), style in zip(context.sides.items(), LINE_STYLES, strict=True):
            values = side[f"{prefix}_numbers"][:, column]
            ax.plot(np.arange(1, len(values) + 1), values, "C0.", label=label, **style)
        ax.set(xlabel=x_label, ylabel=model.metric)
        ax.legend(fontsize="x-small")
    return render_picture("Resampled measures", figure, LINE_STYLE_NOTE)


def build_result_report(context: ComparisonContext) -> list[Block]:
    """Tabulate the numbers of both sides, or else their labels."""
    name = "values" if len(context.python["values"]) else "labels"
    r, python = context.r.get(name, []), context.python[name]
    return [build_paired_table("Values", None, r, python, "index")]
