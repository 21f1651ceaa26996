"""The report's tables and pictures for an SVM."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pysml._core.factor import Factor
from pysml._core.types import Array
from pysml._rlang.syntax import deparse
from pysml.plots.svm import PlotStyle, ScatterData, draw_decision_regions, draw_epsilon_tube
from pysml.r._common.data_arguments import find_incomplete_rows
from pysml.svm.dual_problem import SVMType

from ...core.call_translation import parse_named_arguments
from ...core.case import ComparisonContext
from ...core.report_blocks import Block, Table
from ...report.figures import create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table
from ...report.plot_grid import PlotGrid, evaluate_response
from ...report.prediction_metrics import build_confusion_table, build_error_table, to_label_array

_MAX_LISTED_INDICES = 12


def build_svm_report(context: ComparisonContext) -> list[Block]:
    """Draw both fits, and tabulate their support vectors, coefficients and errors."""
    svm_type = SVMType(context.model.type)
    grid = PlotGrid.from_case(
        context.case, context.variables["train"], 1 if svm_type.is_regression else 2
    )
    return [
        *_draw_fits(context, grid),
        _build_support_table(context),
        *_build_coefficient_tables(context),
        *_build_error_tables(context, grid),
    ]


def build_tuning_report(context: ComparisonContext) -> list[Block]:
    """Compare the estimated errors, and then the best models."""
    table = context.model.performances.iloc[:, :-2]
    names = [", ".join(f"{k}={v}" for k, v in row.items()) for row in table.to_dict("records")]
    errors = build_paired_table(
        "Estimated error", names, context.r["errors"], context.python["errors"]
    )
    blocks: list[Block] = [errors]
    if len(table) > 1 and table.shape[1] <= 2 and len(context.r["errors"]) == len(table):
        figure, axes = create_paired_axes()
        for ax, (title, side) in zip(axes, context.sides.items(), strict=True):
            performances = table.assign(error=side["errors"], dispersion=side["dispersions"])
            replace(context.model, performances=performances).plot(main=title, ax=ax)
        figure.set_layout_engine("tight")
        blocks.insert(0, render_picture("Tuning", figure))
    return blocks + build_svm_report(replace(context, model=context.model.best_model))


def _build_support_table(context: ComparisonContext) -> Table:
    r_indices, python_indices = (
        {int(k) for k in side["index"]} for side in (context.r, context.python)
    )
    groups = {
        "in both": r_indices & python_indices,
        f"only in {context.r_label}": r_indices - python_indices,
        "only in pysml": python_indices - r_indices,
    }
    rows = [[name, len(rows), _format_indices(sorted(rows))] for name, rows in groups.items()]
    return Table("Support vectors", ["", "count", "indices, from 0"], rows)


def _format_indices(indices: list[int]) -> str:
    more = ", ..." if len(indices) > _MAX_LISTED_INDICES else ""
    return ", ".join(map(str, indices[:_MAX_LISTED_INDICES])) + more


def _build_coefficient_tables(context: ComparisonContext) -> list[Table]:
    r, python, model = context.r, context.python, context.model
    columns = [f", column {c}" if model.nclasses > 2 else "" for c in range(model.nclasses - 1)]
    rows = [f"row {index}{column}" for index in model.index for column in columns]
    tables = [
        build_paired_table("Coefficients", rows, r["coefs"], python["coefs"], "support vector"),
        build_paired_table("rho", python["pairs"], r["rho"], python["rho"], "pair"),
    ]
    if "coef" in r and "coef" in python:
        tables.append(build_paired_table("Weights", model.coef().index, r["coef"], python["coef"]))
    titles = {"probA": "Probability slopes", "accuracies": "Accuracy by fold", "MSE": "MSE by fold"}
    for name, title in titles.items():
        if name in r and python[name] is not None and np.any(r[name]):
            tables.append(build_paired_table(title, None, r[name], python[name]))
    return tables


def _get_y_true(context: ComparisonContext, grid: PlotGrid, part: str) -> Array:
    frame, model = context.variables[part], context.model
    if grid.response is None or model.type == SVMType.ONE_CLASS:
        return np.ones(len(frame))  # A one-class SVM should accept every row.
    values = evaluate_response(grid.response, frame)
    return to_label_array(
        Factor.from_values(values) if model.levels and not isinstance(values, Factor) else values
    )


def _build_error_tables(context: ComparisonContext, grid: PlotGrid) -> list[Table]:
    from .sklearn_comparison import fit_sklearn_variants

    model, variables = context.model, context.variables
    is_classification, used_rows = not SVMType(model.type).is_regression, model._rows.fitted_indices
    y = _get_y_true(context, grid, "train")[used_rows]
    x = model._reader(variables.get("x", variables["train"]))[0][used_rows]
    new = model._reader(variables["new"])[0]
    complete = np.flatnonzero(~find_incomplete_rows(new))
    weights = model.levels and dict(zip(model.levels, model._class_weights, strict=True))
    weights = weights and {level: weights[level] for level in set(y)}
    fits = fit_sklearn_variants(
        model, parse_named_arguments(context.case.call), weights, x, y, new[complete]
    )
    sides = context.sides
    training = {name: side["fitted"] for name, side in sides.items()}
    test = {name: side["predictions"][complete] for name, side in sides.items()}
    training["scikit-learn"], test["scikit-learn"] = np.split(fits[0].predictions, [len(y)])
    parts = {
        "training": (y, training),
        "test": (_get_y_true(context, grid, "test")[complete], test),
    }
    tables = [build_error_table(parts, is_classification)]
    if model.levels:
        tables += [
            build_confusion_table(part, y_true, fit) for part, (y_true, fit) in parts.items()
        ]
    if len(training[context.r_label]) != len(y):
        return tables
    rows = []
    for fit in fits:
        pairs = zip(
            (training[context.r_label], test[context.r_label]),
            np.split(fit.predictions, [len(y)]),
            strict=True,
        )
        rows.append(
            [
                fit.settings,
                fit.support_count,
                *(_format_difference(*pair, is_classification) for pair in pairs),
            ]
        )
    measure = (
        "Rows labeled differently from R"
        if is_classification
        else "Largest difference from R's fit"
    )
    note = f"{measure}. The first line passes only the arguments that the R call names."
    header = ["scikit-learn with", "support vectors", "training", "test"]
    return [*tables, Table("Why scikit-learn differs", header, rows, note)]


def _format_difference(r: Array, sklearn: Array, is_classification: bool) -> Any:
    if is_classification:
        return f"{np.count_nonzero(r != sklearn)} of {len(r)}"
    return f"{np.abs(r - sklearn).max():.3g}"


def _draw_fits(context: ComparisonContext, grid: PlotGrid) -> list[Block]:
    figure, axes = create_paired_axes(sharey=True)
    for ax, (title, side) in zip(axes, context.sides.items(), strict=True):
        if grid.axes:
            _draw_fit(context, grid, side, PlotStyle(legend=ax is axes[-1]), ax)
        elif SVMType(context.model.type).is_regression:
            ax.plot(side["fitted"], ".", ms=3)
            ax.set(xlabel="training row", ylabel=f"fitted {_format_response(grid)}")
        else:
            ax.plot(side["decision_values"][:, 0], ".", ms=3)
            ax.set(xlabel="training row", ylabel="decision value")
        ax.set_title(title)
        ax.label_outer()
    figure.set_layout_engine("tight")
    if not grid.axes:
        return [
            render_picture("Both fits", figure, "There are too few numeric predictors for a plane.")
        ]
    note = "X marks that side's support vectors."
    if len(grid.predictors) > len(grid.axes):
        note += " Other predictors are fixed at their median or most frequent level."
    return [render_picture("Both fits", figure, note)]


def _format_response(grid: PlotGrid) -> str:
    return deparse(grid.response) if grid.response else "response"


def _draw_fit(
    context: ComparisonContext, grid: PlotGrid, side: dict[str, Any], style: PlotStyle, ax: Any
) -> None:
    train, model = context.variables["train"], context.model
    names, ticks = list(grid.axes), list(grid.axes.values())
    is_support, y_true = (
        np.isin(np.arange(len(train)), side["index"]),
        _get_y_true(context, grid, "train"),
    )
    x = train[names[0]].to_numpy(float)
    if len(names) == 1:
        points = ScatterData(x, y_true, is_support, names[0], _format_response(grid))
        draw_epsilon_tube(points, ticks[0], side["grid"], model._tube_half_width, style, ax)
        return
    levels = pd.Index(model.levels or [1.0, 0.0])
    codes = levels.get_indexer(np.asarray(side["grid"], levels.to_numpy().dtype))
    points = ScatterData(
        x,
        train[names[1]].to_numpy(float),
        is_support,
        names[0],
        names[1],
        levels.get_indexer(y_true),
    )
    regions = ticks[0], ticks[1], codes.reshape(len(ticks[1]), -1)
    draw_decision_regions(points, model.levels or ["inlier", "outlier"], regions, style, ax)
