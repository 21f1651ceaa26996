"""The report's term curves, tables and surface for a model of package gam."""

from dataclasses import replace

import numpy as np

from pysml.plots.surfaces import rotatable_plot
from pysml.r import stats

from ...adapters.values import to_array
from ...core.case import Case, ComparisonContext, Variables
from ...core.report_blocks import Block, SurfacePlot
from ...report.paired_tables import build_prediction_table, build_quantity_table, build_scalar_table
from ...report.plot_grid import PlotGrid
from ...report.term_curves import draw_term_curves

SCALAR_QUANTITIES = ("deviance", "null_deviance", "df_residual", "aic", "dispersion")
_SURFACE_GRID_SIZE = 21


def build_gam_report(context: ComparisonContext) -> list[Block]:
    """Draw both sides' terms, and tabulate their estimates."""
    blocks = [
        *_draw_terms(context),
        build_scalar_table(context, SCALAR_QUANTITIES),
        build_quantity_table(context, "Coefficients", "coefficients", context.python["names"]),
        build_prediction_table(context, "response"),
    ]
    if smooth_names := list(context.model.nl_df.index):
        for title, name in (("Nonlinear df", "nl_df"), ("Nonlinear chi-square", "nl_chisq")):
            blocks.append(build_quantity_table(context, title, name, smooth_names))
    return blocks


def _draw_terms(context: ComparisonContext) -> list[Block]:
    """Draw the terms that depend on one numeric variable."""
    design = context.model._regression_design
    terms, x_by_term = design.response_data.terms, {}
    x_labels = []
    for index, variables in enumerate(terms.terms):
        names = design.list_input_names(index)
        if len(variables) == len(names) == 1 and isinstance(design.inputs[names[0]], np.ndarray):
            x_by_term[index] = design.inputs[names[0]]
            x_labels.append(names[0])
    if not x_by_term:
        return []
    indices, x = list(x_by_term), np.column_stack([*x_by_term.values()])
    sides = context.sides.values()
    curves = [side[name][:, indices] for side in sides for name in ("term_fits", "term_errors")]
    labels = [terms.labels[index] for index in indices]
    r_fit, r_se, fit, se = curves
    return [draw_term_curves(context.r_label, labels, x, r_fit, r_se, fit, se, x_labels)]


def build_surface_grid(case: Case, variables: Variables) -> PlotGrid:
    """Return the plane of two predictors, in alphabetical order."""
    grid = PlotGrid.from_case(case, variables["train"], 2, _SURFACE_GRID_SIZE)
    return replace(grid, axes=dict(sorted(grid.axes.items())))


def build_surface_report(context: ComparisonContext) -> list[Block]:
    """Add the surfaces of the additive model and of a linear regression to the report."""
    grid, train = build_surface_grid(context.case, context.variables), context.variables["train"]
    names = [*grid.axes, context.model._response_data.terms.variable_labels[0]]
    linear_model = stats.lm(f"{names[2]} ~ {names[0]} + {names[1]}", train)
    predictions = {
        "additive model": context.python["grid"],
        "linear regression": to_array(linear_model.predict(context.variables["grid"])),
    }
    x_ticks, y_ticks = grid.axes.values()
    surfaces = {name: z.reshape(len(y_ticks), -1).T for name, z in predictions.items()}
    points = [train[name].round(3) for name in names]
    figure = rotatable_plot(x_ticks, y_ticks, surfaces, labels=names, points=points)
    note = "pysml's fits. R's additive surface is compared as the quantity grid."
    return [
        *build_gam_report(context),
        SurfacePlot("Both models' surfaces", figure.to_json(), note),
    ]
