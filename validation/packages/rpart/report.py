"""The report's tables and pictures for an rpart model."""

from ...core.case import ComparisonContext
from ...core.report_blocks import Block, Picture
from ...report.figures import LINE_STYLE_NOTE, LINE_STYLES, create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table

_ERROR_CURVES = {"subtree_errors": "training", "cv_errors": "cross-validation"}


def build_rpart_report(context: ComparisonContext) -> list[Block]:
    """Draw both sides' errors by tree size, and tabulate their nodes and importance."""
    r, python = context.r, context.python
    if not r:
        return []
    nodes = [f"node {number:.0f}" for number in python["node_numbers"]]
    blocks: list[Block | None] = [
        _draw_subtrees(context),
        build_paired_table("Fitted value", nodes, r["node_values"], python["node_values"]),
    ]
    if "importance" in r and "importance" in python:
        names = python["importance_order"]
        blocks.append(
            build_paired_table("Importance", names, r["importance"], python["importance"])
        )
    return [block for block in blocks if block]


def _draw_subtrees(context: ComparisonContext) -> Picture:
    figure, (error_ax, complexity_ax) = create_paired_axes()
    for (label, side), style in zip(context.sides.items(), LINE_STYLES, strict=True):
        leaf_counts = side["subtree_split_counts"] + 1
        for index, (name, title) in enumerate(_ERROR_CURVES.items()):
            if side.get(name) is not None:
                error_ax.plot(
                    leaf_counts, side[name], f"C{index}", label=f"{title}, {label}", **style
                )
        complexity_ax.plot(leaf_counts, side["subtree_complexities"], "C0", label=label, **style)
    error_ax.set(xlabel="leaves", ylabel="error relative to the root", title="Error")
    complexity_ax.set(xlabel="leaves", ylabel="cp", title="Complexity of each subtree")
    for ax in (error_ax, complexity_ax):
        ax.legend(fontsize="x-small")
    return render_picture("Both fits", figure, LINE_STYLE_NOTE)
