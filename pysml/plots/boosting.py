"""Plots of ensembles: error curves, staged fits, influence and partial dependence."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps

from .._core import input_validation
from .._core.types import Floats
from .axes_helpers import (
    SECONDARY_COLOR,
    add_feature_names,
    encode_class_labels,
    escape_label,
    get_color,
    lighten_color,
    require_attribute,
    resolve_axes,
)
from .curves import draw_univariate_data

_ERROR_LABELS = {"oob_error_": "out of bag", "cv_error_": "cross-validation"}


def draw_error_curves(
    curves: Mapping[str, Any], y_label: str, best_iteration: int | None = None, ax: Any = None
) -> Any:
    """Draw each of `curves` that is not None against the iteration."""
    ax = resolve_axes(ax)
    for index, (name, errors) in enumerate(curves.items()):
        if errors is not None:
            ax.plot(
                np.arange(1, len(errors) + 1),
                errors,
                color=get_color(index),
                label=escape_label(name),
            )
    if best_iteration is not None:
        ax.axvline(best_iteration, color=SECONDARY_COLOR, ls="--")
    ax.set(xlabel="iteration", ylabel=y_label)
    ax.legend()
    return ax


def staged_error_plot(models: Any, X: Any, y: Any, ax: Any = None) -> Any:
    """Plot the prediction error of ensembles against their number of iterations.

    The error is the misclassification rate or the mean squared error. A model's `oob_error_` and
    `cv_error_` are added if it has them.

    Parameters
    ----------
    models : estimator or dict of estimators
        A fitted ensemble with a `staged_predict` method, or several by legend label.
    X : array-like or DataFrame of shape (n_samples, n_features)
        The features of the rows on which to compute the error, such as a test set.
    y : array-like of shape (n_samples,)
        The response of those rows.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    models_by_name = models if isinstance(models, Mapping) else {"": models}
    curves, y_true = {}, np.ravel(y)
    for name, model in models_by_name.items():
        require_attribute(model, "staged_predict", "ensemble")
        if is_classifier := hasattr(model, "classes_"):
            encode_class_labels(model, y)  # rejects unknown labels
        curves[name or "evaluation data"] = [
            np.mean(y_pred != y_true if is_classifier else (y_pred - y_true) ** 2)
            for y_pred in model.staged_predict(X)
        ]
        for attribute, label in _ERROR_LABELS.items():
            if hasattr(model, attribute):
                curves[f"{name}, {label}" if name else label] = getattr(model, attribute)
    return draw_error_curves(curves, "error rate" if is_classifier else "mean squared error", ax=ax)


def staged_fit_plot(
    model: Any, X: Any, y: Any, stages: Sequence[int] | None = None, ax: Any = None
) -> Any:
    """Plot the fit of an ensemble with one feature after several numbers of iterations.

    Parameters
    ----------
    model : estimator
        A fitted regression ensemble with `staged_predict` and `n_estimators_`.
    X : array-like or DataFrame of shape (n_samples, 1)
        The feature of the data points. Curves are drawn over its range.
    y : array-like of shape (n_samples,)
        The response of the data points.
    stages : sequence of int, optional
        The numbers of iterations. The default is five numbers from 1 to `n_estimators_`, equally
        spaced on a logarithmic scale.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    require_attribute(model, "n_estimators_", "ensemble")
    ax, grid = draw_univariate_data(X, y, ax)
    last_stage = model.n_estimators_
    requested_stages = np.geomspace(1, last_stage, 5).round() if stages is None else stages
    stages = sorted(
        {
            input_validation.validate_integer("stages", stage, 1, last_stage)
            for stage in requested_stages
        }
    )
    colors = colormaps["viridis_r"](np.linspace(0.15, 1, len(stages)))
    color_by_stage = dict(zip(stages, colors, strict=True))
    for stage, fit in enumerate(model.staged_predict(add_feature_names(model, grid[:, None])), 1):
        if stage in color_by_stage:
            ax.plot(grid, fit, color=color_by_stage[stage], label=f"B = {stage}")
    ax.legend()
    return ax


def draw_oob_improvements(improvements: Floats, smoothed: Floats, overlay_ax: Any = None) -> Any:
    """Draw `improvements` and `smoothed`, or the cumulative sum of `smoothed` over `overlay_ax`."""
    iterations = np.arange(1, len(smoothed) + 1)
    if overlay_ax is not None:
        ax = overlay_ax.twinx()
        ax.plot(iterations, np.cumsum(smoothed), color=get_color(3))
        ax.set_ylabel("total out-of-bag improvement", color=get_color(3))
        return ax
    ax = resolve_axes()
    ax.plot(iterations, improvements, color=lighten_color(get_color(0)))
    ax.plot(iterations, smoothed, color=get_color(0))
    ax.axhline(0, color=SECONDARY_COLOR)
    ax.set(xlabel="iteration", ylabel="out-of-bag improvement")
    return ax


def draw_influence(influence: pd.Series, ax: Any = None) -> Any:
    """Draw a horizontal bar for each predictor in `influence`, with the first at the top."""
    ax = resolve_axes(ax)
    ax.barh([escape_label(name) for name in influence.index], influence, color=get_color(0))
    ax.set(xlabel="Relative influence", ylim=(len(influence) - 0.4, -0.6))
    return ax


def draw_partial_dependence(
    grid: pd.DataFrame, predictor_count: int, contour: bool = False, ax: Any = None
) -> Any:
    """Draw `grid`, whose columns are the predictors, the first varying fastest, and the values."""
    ax, first_column = resolve_axes(ax), grid.iloc[:, 0]
    if predictor_count == 1:
        curves = {str(name): values for name, values in grid.iloc[:, 1:].items()}
        _draw_dependence_curves(ax, first_column, curves)
        return ax
    second_column = grid.iloc[:, 1]
    x_count = len(first_column) // second_column.nunique()
    x, y = first_column[:x_count], second_column[::x_count]
    z = grid.iloc[:, 2].to_numpy().reshape(len(y), len(x))
    if y.dtype == "category":
        _draw_dependence_curves(ax, x, dict(zip(map(str, y), z, strict=True)), y.name)
    elif x.dtype == "category":
        _draw_dependence_curves(ax, y, dict(zip(map(str, x), z.T, strict=True)), x.name)
    else:
        ax.figure.colorbar(ax.pcolormesh(x, y, z), ax=ax, label="partial dependence")
        if contour:
            ax.contour(x, y, z, colors="white", linewidths=0.5)
        ax.set(xlabel=escape_label(x.name), ylabel=escape_label(y.name))
    return ax


def _draw_dependence_curves(
    ax: Any, x: pd.Series, curves: dict[str, Any], legend_title: Any = None
) -> None:
    is_factor = x.dtype == "category"
    x_values = [escape_label(level) for level in x] if is_factor else x
    style = "o" if is_factor else "-"
    for index, (name, values) in enumerate(curves.items()):
        ax.plot(x_values, values, style, color=get_color(index), label=escape_label(name))
    ax.set(xlabel=escape_label(x.name), ylabel="partial dependence")
    if len(curves) > 1:
        ax.legend(title=legend_title and escape_label(legend_title))
