"""The report's tables and pictures for an SVM path."""

from typing import Any

import numpy as np

from pysml.plots import path_plot
from pysml.plots.axes_helpers import get_color
from pysml.plots.margins import FeatureGrid, draw_margins

from ...core.case import Case, ComparisonContext, Variables
from ...core.comparison import AUXILIARY
from ...core.report_blocks import Block, Picture, Slider, Table
from ...report.figures import LINE_STYLES, create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table
from ...report.plot_grid import PlotGrid
from .diagnosis import read_predicted_solutions
from .optimality import compute_objectives
from .problem import LAMBDAS, PathProblem

_GRID_SIZE = 24


def build_grid(case: Case, variables: Variables) -> PlotGrid:
    """Return the plane on which the decision functions are drawn."""
    return PlotGrid.from_case(case, variables["train"], 2, _GRID_SIZE)


def build_path_report(context: ComparisonContext) -> list[Block]:
    """Tabulate both paths, and draw their margins or their coefficients."""
    blocks: list[Block] = [_build_objective_table(context)]
    if context.r:
        r, python = context.r["lambda"], context.python["lambda"]
        blocks.append(build_paired_table("Breakpoints", range(1, len(r) + 1), r, python, "step"))
    is_planar = context.model.x.shape[1] == 2
    return [*blocks, _draw_margins(context) if is_planar else _draw_path(context)]


def _build_objective_table(context: ComparisonContext) -> Table:
    problem = PathProblem.from_call(context.case.call, context.variables)
    assert problem
    response = context.variables["test"][context.case.data.response]
    y_true = 2.0 * response.cat.codes.to_numpy() - 1
    columns: dict[str, Any] = {"lambda": LAMBDAS}
    for label, side in context.sides.items():
        if side:
            solutions = read_predicted_solutions(side)
            columns[f"objective, {label}"] = compute_objectives(problem, solutions)
            columns[f"test error, {label}"] = np.mean(y_true != side["classes"].T, axis=1).round(4)
    return Table("Along the path", list(columns), list(zip(*columns.values(), strict=True)))


def _draw_path(context: ComparisonContext) -> Picture:
    figure, (alpha_ax, slack_ax) = create_paired_axes()
    path_plot(context.model, alpha_ax).set_title("pysml's alphas, one line per row")
    for index, name in enumerate(("-1", "1")):
        alpha_ax.plot([], [], color=get_color(index), label=f"class {name}")
    alpha_ax.legend(loc="center right")
    for (label, side), style in zip(context.sides.items(), LINE_STYLES, strict=True):
        if side:
            slack_ax.plot(side["lambda"], side["SumEps"], label=label, **style)
    slack_ax.set(xscale="log", xlim=alpha_ax.get_xlim(), xlabel="lambda", ylabel="sum of slacks")
    slack_ax.legend()
    return render_picture("The path", figure)


def _draw_margins(context: ComparisonContext) -> Slider:
    grid, model = build_grid(context.case, context.variables), context.model
    x_ticks, y_ticks = grid.axes.values()
    plane = FeatureGrid(x_ticks, y_ticks, list(grid.axes))
    x = context.variables["train"][list(grid.axes)].to_numpy(float)
    frames = []
    for index, value in enumerate(LAMBDAS):
        figure, axes = create_paired_axes(sharey=True)
        for ax, (title, side) in zip(axes, context.sides.items(), strict=True):
            if side:
                is_support = side[AUXILIARY]["alpha"][:, index] > 1e-6
                values = side["grid"][:, index]
                draw_margins(plane, values, x, model.y, ("-1", "1"), is_support, ax=ax)
            ax.set_title(title if side else "R raises an error")
            ax.label_outer()
        frames.append(render_picture(f"lambda = {value:g}", figure))
    return Slider("lambda", frames)
