"""The quantities of an estimate on a grid, or of a bandwidth."""

from typing import Any

from ...core.case import Case, ComparisonContext, ModelAdapter, Tolerances, Variables
from ...core.comparison import Quantities
from ...core.report_blocks import Block
from ...core.tolerances import LINEAR_ALGEBRA, ROUNDING
from ...report.figures import LINE_STYLE_NOTE, LINE_STYLES, create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table


def _extract_estimate(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    return {"bandwidth": m} if isinstance(m, float) else {"grid": m.x, "estimates": m.y}


def _get_tolerances(case: Case, variables: Variables) -> Tolerances:
    if case.call.startswith(("dpill", "dpik")):
        return {"bandwidth": LINEAR_ALGEBRA}
    return {"grid": ROUNDING, "estimates": LINEAR_ALGEBRA}


def _build_report(context: ComparisonContext) -> list[Block]:
    r, python = context.r, context.python
    if "bandwidth" in r:
        return [build_paired_table("Bandwidth", ["h"], r["bandwidth"], python["bandwidth"])]
    if not r:
        return []
    figure, (curve_ax, difference_ax) = create_paired_axes()
    for (label, side), style in zip(context.sides.items(), LINE_STYLES, strict=True):
        curve_ax.plot(side["grid"], side["estimates"], "C0", label=label, **style)
    curve_ax.set(xlabel="x", ylabel="estimate", title="Estimate")
    curve_ax.legend(fontsize="x-small")
    if r["estimates"].shape == python["estimates"].shape:
        difference_ax.plot(r["grid"], python["estimates"] - r["estimates"], "C1")
    difference_ax.set(xlabel="x", ylabel=f"pysml minus {context.r_label}", title="Difference")
    return [render_picture("Both fits", figure, LINE_STYLE_NOTE)]


def build_estimate_adapter(title: str) -> ModelAdapter:
    """Return the adapter for calls of any of the package's functions."""
    return ModelAdapter(
        title, "KernSmooth", "grid_estimate", _extract_estimate, _get_tolerances, _build_report
    )
