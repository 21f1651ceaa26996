"""The report's tables and pictures for a random forest."""

import numpy as np

from ...core.case import ComparisonContext
from ...core.report_blocks import Block, Picture, Table
from ...report.figures import LINE_STYLE_NOTE, LINE_STYLES, create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table, build_prediction_table

_MAX_PLOTTED_PREDICTORS = 15
_CURVE_LABELS = {
    "mse": "out of bag",
    "err_rate": "out of bag",
    "test_mse": "test",
    "test_err_rate": "test",
}


def build_forest_report(context: ComparisonContext) -> list[Block]:
    """Draw both sides' error curves and importance, and tabulate their differences."""
    r, python, table = context.r, context.python, context.model.importance
    if np.shape(r.get("importance", ())) != np.shape(python["importance"]):
        return []
    order = np.argsort(-python["importance"][:, -1], kind="stable")
    expected, actual = (side["importance"][order, -1] for side in (r, python))
    blocks = [
        _draw_fits(context, order[:_MAX_PLOTTED_PREDICTORS]),
        build_first_difference_table(context),
        build_paired_table(table.columns[-1], table.index[order], expected, actual),
        build_prediction_table(context, "predictions") if "predictions" in r else None,
    ]
    return [block for block in blocks if block]


def _draw_fits(context: ComparisonContext, order: np.ndarray) -> Picture:
    figure, (error_ax, importance_ax) = create_paired_axes()
    rows, table = np.arange(len(order)), context.model.importance
    for (label, side), style in zip(context.sides.items(), LINE_STYLES, strict=True):
        for name, title in _CURVE_LABELS.items():
            if side.get(name) is not None:
                errors = np.reshape(side[name], (len(side[name]), -1))[:, 0]
                color = "C1" if title == "test" else "C0"
                tree_counts = np.arange(1, len(errors) + 1)
                error_ax.plot(tree_counts, errors, color, label=f"{title}, {label}", **style)
        importance_ax.plot(side["importance"][order, -1], rows, "C0", label=label, **style)
    names = [name.replace("$", r"\$") for name in table.index[order]]
    importance_ax.set_yticks(rows, names, fontsize="x-small")
    importance_ax.set(
        xlabel=table.columns[-1], ylabel="predictor", title="Importance", ylim=(len(rows), -1)
    )
    y_label = "error rate" if context.model.classes else "mean squared error"
    error_ax.set(xlabel="trees", ylabel=y_label, title="Error")
    for ax in (error_ax, importance_ax):
        if ax.lines:
            ax.legend(fontsize="x-small")
    return render_picture("Both fits", figure, LINE_STYLE_NOTE)


def build_first_difference_table(context: ComparisonContext) -> Table | None:
    """Tabulate the first node, in R's order, that the two sides split differently."""
    if any(side.get("sizes") is None for side in context.sides.values()):
        return None
    splits = [np.column_stack([s["variables"], s["thresholds"]]) for s in context.sides.values()]
    count = min(map(len, splits))
    if not len(indices := np.flatnonzero((splits[0][:count] != splits[1][:count]).any(axis=1))):
        return None
    index, names, rows = indices[0], ["a leaf", *context.model.importance.index], []
    for (label, side), nodes in zip(context.sides.items(), splits, strict=True):
        starts = np.append(0, np.cumsum(side["sizes"])).astype(int)
        tree = int(np.searchsorted(starts, index, side="right"))
        node = int(index - starts[tree - 1] + 1)
        rows.append([label, tree, node, names[int(nodes[index, 0])], float(nodes[index, 1])])
    return Table("The first split that differs", ["", "tree", "node", "variable", "point"], rows)
