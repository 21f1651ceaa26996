"""The report's tables and pictures for a gbm model."""

from typing import Any

import numpy as np

from pysml.r import gbm

from ...core.case import ComparisonContext
from ...core.comparison import Quantities
from ...core.report_blocks import Block, Picture, Table
from ...report.figures import LINE_STYLE_NOTE, LINE_STYLES, create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table, build_prediction_table

DEPENDENCE_RESOLUTION = 40  # As in packages/gbm.R.
_MAX_LEVEL_LABELS = 10
_ERROR_CURVES = {
    "train_error": "training",
    "valid_error": "validation",
    "cv_error": "cross-validation",
}


def list_most_influential(model: Any) -> list[int]:
    """Return the indices of the two predictors with the largest relative influence."""
    influence = gbm.relative_influence(model, model.n_trees).to_numpy()
    return list(np.argsort(-influence, kind="stable")[:2])


def build_gbm_report(context: ComparisonContext) -> list[Block]:
    """Draw both sides' error curves and partial dependence, and tabulate their differences."""
    r, python, model = context.r, context.python, context.model
    if not r:
        return []
    order = np.argsort(-python["influence"], kind="stable")
    r_percent, python_percent = (
        100 * side["influence"][order] / (side["influence"].sum() or 1.0) for side in (r, python)
    )
    curves = [name for name in _ERROR_CURVES if name in r and np.isfinite(r[name]).any()]
    r_errors, python_errors = ([side[name][-1] for name in curves] for side in (r, python))
    names = np.array(model.var_names)[order]
    blocks: list[Block | None] = [
        _draw_fits(context),
        build_first_difference_table(context),
        build_paired_table("Relative influence (%)", names, r_percent, python_percent),
        build_paired_table("Deviance at the last tree", curves, r_errors, python_errors),
        build_prediction_table(context, "response"),
    ]
    return [block for block in blocks if block]


def _draw_fits(context: ComparisonContext) -> Picture:
    figure, (error_ax, dependence_ax) = create_paired_axes()
    _draw_errors(context, error_ax)
    _draw_dependence(context, dependence_ax)
    for ax in (error_ax, dependence_ax):
        ax.legend(fontsize="x-small", ncols=1 + (len(ax.lines) > 6))
    return render_picture("Both fits", figure, LINE_STYLE_NOTE)


def _draw_errors(context: ComparisonContext, ax: Any) -> None:
    for (label, side), style in zip(context.sides.items(), LINE_STYLES, strict=True):
        for index, (name, title) in enumerate(_ERROR_CURVES.items()):
            if side.get(name) is not None and np.isfinite(side[name]).any():
                tree_counts = np.arange(1, len(side[name]) + 1)
                ax.plot(tree_counts, side[name], f"C{index}", label=f"{title}, {label}", **style)
    y_label = f"{context.model.distribution.name} deviance"
    ax.set(xlabel="iterations", ylabel=y_label, title="Error")


def _draw_dependence(context: ComparisonContext, ax: Any) -> None:
    model = context.model
    predictor = list_most_influential(model)[0]
    grid = model.plot(predictor, None, DEPENDENCE_RESOLUTION, return_grid=True).iloc[:, 0]
    is_factor = grid.dtype == "category"
    x = grid.cat.codes if is_factor else grid
    prefixes = [f"{_escape_math(name)}, " for name in model.classes or ()] or [""]
    for (label, side), style in zip(context.sides.items(), LINE_STYLES, strict=True):
        if len(side["dependence"]) == len(x) * len(prefixes):
            for index, curve in enumerate(side["dependence"].reshape(-1, len(x))):
                ax.plot(x, curve, f"C{index}", label=prefixes[index] + label, **style)
    if is_factor and len(grid) <= _MAX_LEVEL_LABELS:
        ax.set_xticks(x, [*map(_escape_math, grid)], fontsize="x-small")
    x_label = _escape_math(grid.name) + " (level index)" * (
        is_factor and len(grid) > _MAX_LEVEL_LABELS
    )
    ax.set(xlabel=x_label, ylabel="fit, on the link scale", title="Partial dependence")


def _escape_math(text: Any) -> str:
    return str(text).replace("$", r"\$")


def build_first_difference_table(context: ComparisonContext) -> Table | None:
    """Tabulate the first node, in R's order, that the two sides split differently."""
    (r_label, r), (python_label, python) = context.sides.items()
    names = context.model.var_names
    pairs = zip(_list_splits(r, names), _list_splits(python, names), strict=False)
    for index, (expected, actual) in enumerate(pairs):
        if expected != actual:
            header = ["", "tree", "node", "variable", "threshold", "gain"]
            rows = [
                [r_label, *expected, r["gains"][index]],
                [python_label, *actual, python["gains"][index]],
            ]
            return Table("The first split that differs", header, rows)
    return None


def _list_splits(quantities: Quantities, names: list[str]) -> list[tuple[int, int, str, Any]]:
    sizes = map(int, quantities["sizes"])
    nodes = [(tree + 1, node) for tree, size in enumerate(sizes) for node in range(size)]
    return [
        (*node, "a leaf", "") if j < 0 else (*node, names[int(j)], float(threshold))
        for node, j, threshold in zip(
            nodes, quantities["variables"], quantities["thresholds"], strict=True
        )
    ]
