"""Preparation of the points, prediction grids and curves that `SVM.plot` draws."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table, is_sparse, to_column
from ..._core.errors import InputError, quote_names, suggest_name
from ..._core.factor import Factor
from ..._core.types import Bools, Floats, Ints
from ..._rlang.parser import parse_formula
from ..._rlang.syntax import Name, deparse, iterate_names
from ...formula.evaluate import evaluate_column
from ...formula.values import to_factor, to_numeric
from ...plots.svm import PlotStyle, ScatterData, draw_decision_regions, draw_epsilon_tube
from ._fields import SVMFields

PredictFunction = Callable[[pd.DataFrame], pd.Series]


def plot_svm(
    model: SVMFields,
    predict: PredictFunction,
    data: Any,
    formula: str | None,
    fill: bool,
    grid: int,
    fixed_values: dict[str, Any],
    style: PlotStyle,
    ax: Any,
) -> Any:
    """Implement `SVM.plot`. `predict` is the model's prediction method."""
    table = model._reader.build_table(data)
    grid_size = input_validation.validate_integer("grid", grid, minimum=2, maximum=2000)
    predictors = _get_predictor_names(model, table)
    if model._svm_type.is_regression:
        return _plot_regression(
            model, predict, table, predictors, formula, grid_size, fixed_values, style, ax
        )
    vertical, horizontal = _select_axes(formula, predictors, 2)
    x, y = _get_numeric_column(table, horizontal), _get_numeric_column(table, vertical)
    classes = _get_observed_classes(model, predict, table)
    points = ScatterData(
        x, y, _find_support_rows(model, table), horizontal, vertical, classes.codes
    )
    regions = None
    if fill:
        xs, ys = _build_grid(x, style.xlim, grid_size), _build_grid(y, style.ylim, grid_size)
        axis_values = {horizontal: np.tile(xs, grid_size), vertical: np.repeat(ys, grid_size)}
        predicted = predict(_build_slice_frame(table, predictors, axis_values, fixed_values))
        regions = xs, ys, _to_class_codes(predicted).reshape(grid_size, grid_size)
    return draw_decision_regions(points, classes.levels, regions, style, ax)


def _plot_regression(
    model: SVMFields,
    predict: PredictFunction,
    table: Table,
    predictors: list[str],
    formula: str | None,
    grid_size: int,
    fixed_values: dict[str, Any],
    style: PlotStyle,
    ax: Any,
) -> Any:
    (horizontal,) = _select_axes(formula, predictors, 1)
    x, y, label = _get_numeric_column(table, horizontal), model._response, "y"
    if model.terms and model.terms.response:
        label = deparse(model.terms.response)
        y = to_numeric(evaluate_column(model.terms.response, table, {}))
    if y is None or len(y) != len(x):
        raise InputError("To plot a regression fitted to x and y, pass the x it was fitted to.")
    xs = _build_grid(x, style.xlim, grid_size)
    curve = predict(
        _build_slice_frame(table, predictors, {horizontal: xs}, fixed_values)
    ).to_numpy()
    points = ScatterData(x, y, _find_support_rows(model, table), horizontal, label)
    return draw_epsilon_tube(points, xs, curve, model._tube_half_width, style, ax)


def _get_predictor_names(model: SVMFields, table: Table) -> list[str]:
    if not model.terms:
        return model._reader.names
    nodes = [model.terms.variables[index] for index in model.terms.used_indices]
    return list(
        dict.fromkeys(name for node in nodes for name in iterate_names(node) if name in table)
    )


def _select_axes(formula: str | None, predictors: list[str], axis_count: int) -> list[str]:
    example = " ~ ".join(predictors[:2]) if axis_count == 2 else f"~ {predictors[0]}"
    if len(predictors) < axis_count:
        raise InputError("A classification plot needs two predictors.")
    if formula is None:
        if len(predictors) > axis_count:
            raise InputError(
                f"The model has {len(predictors)} predictors. Pass formula={example!r}."
            )
        return predictors
    parsed = parse_formula(formula)
    nodes = [parsed.response, parsed.parts[0][1]][-axis_count:]
    names = [node.name for node in nodes if isinstance(node, Name)]
    if len(set(names)) < axis_count or len(parsed.parts) > 1:
        raise InputError(f"formula must name one predictor per axis, as in {example!r}.")
    _validate_predictor_names(names, predictors)
    return names


def _validate_predictor_names(names: Any, predictors: list[str]) -> None:
    for name in names:
        if name not in predictors:
            raise InputError(f"{name!r} is not a predictor. {suggest_name(name, predictors)}")


def _get_numeric_column(table: Table, name: str) -> Floats:
    column = table[name]
    if isinstance(column, Factor):
        raise InputError(f"{name!r} is a factor and cannot be an axis. Set its level in slice.")
    return column


def _build_grid(values: Floats, limits: tuple[float, float] | None, grid_size: int) -> Floats:
    low, high = limits or (np.nanmin(values), np.nanmax(values))
    padding = 0 if limits else 0.04 * (high - low) or 0.5
    return np.linspace(low - padding, high + padding, grid_size)


def _build_slice_frame(
    table: Table,
    predictors: list[str],
    axis_values: dict[str, Floats],
    fixed_values: dict[str, Any],
) -> pd.DataFrame:
    """Return the prediction grid: `axis_values`, with every other predictor held constant."""
    _validate_predictor_names(fixed_values, predictors)
    if conflicts := set(fixed_values) & set(axis_values):
        raise InputError(f"{quote_names(conflicts)} is an axis, so slice cannot fix it.")
    columns = {name: table[name] for name in predictors}
    defaults = {
        name: column.categories[0] if isinstance(column, Factor) else 0.0
        for name, column in columns.items()
    }
    return pd.DataFrame(defaults | fixed_values | axis_values)


def _to_class_codes(predicted: pd.Series) -> Ints:
    return to_factor(to_column(predicted, "the prediction")).codes


def _get_observed_classes(model: SVMFields, predict: PredictFunction, table: Table) -> Factor:
    """Return the response if `table` contains it, and the predicted classes otherwise."""
    response = model.terms and model.terms.response
    if (
        model._classes is not None
        and response
        and all(name in table for name in iterate_names(response))
    ):
        observed = to_factor(evaluate_column(response, table, {}))
        return observed.match_levels(model._classes, deparse(response))
    return to_factor(to_column(predict(table.frame), "the prediction"))


def _find_support_rows(model: SVMFields, table: Table) -> Bools:
    """Return the mask of the rows in `table` that are support vectors.

    Rows are matched by label and then compared by value, so `table` need not be the training data.
    """
    index = table.frame.index
    rows = (
        index.get_indexer(model._rows.index.take(model.index)) if index.is_unique else model.index
    )
    is_present = (rows >= 0) & (rows < len(index))
    x = model._reader(table.frame.iloc[rows[is_present]])[0]
    vectors = model._model.svm.support_vectors
    x = model._model.x_scaling.transform(x) if model._model.x_scaling else x
    vectors = vectors.toarray() if is_sparse(vectors) else vectors
    is_support = np.zeros(len(index), dtype=bool)
    is_close = np.isclose(x, vectors[is_present], rtol=1e-9, atol=1e-12)
    is_support[rows[is_present]] = is_close.all(axis=1)
    return is_support
