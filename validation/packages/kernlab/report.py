"""The report's pictures and tables for a `ksvm` model."""

from ...core.case import ComparisonContext
from ...core.report_blocks import Block, Picture
from ...report.figures import create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table


def build_ksvm_report(context: ComparisonContext) -> list[Block]:
    """Plot pysml's decision values against R's, and tabulate each decision function."""
    r, python = context.r, context.python
    if not r or r["decision_predictions"].shape != python["decision_predictions"].shape:
        return []
    names = context.model._list_functions()
    titles = {"pair_support_counts": "Support vectors", "b": "b", "obj": "Objective"}
    tables = (
        build_paired_table(title, names, r[key], python[key]) for key, title in titles.items()
    )
    return [_draw_decision_values(context), *tables]


def _draw_decision_values(context: ComparisonContext) -> Picture:
    expected, actual = (side["decision_predictions"].ravel() for side in context.sides.values())
    figure, (value_ax, difference_ax) = create_paired_axes()
    label = f"decision value in {context.r_label}"
    value_ax.plot(expected, actual, "C0.")
    value_ax.set(xlabel=label, ylabel="decision value in pysml", title="Test rows")
    difference_ax.plot(expected, actual - expected, "C1.")
    difference_ax.set(xlabel=label, ylabel=f"pysml minus {context.r_label}", title="Difference")
    return render_picture("Both fits", figure)
