"""Plots of classifiers with two features: decision boundaries, margins and slacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from .. import datasets
from .._core import input_validation
from .._core.dataframes import convert_times_to_numbers
from .._core.errors import InputError
from .._core.factor import format_level
from .._core.types import Array, Bools, Floats, Ints
from .axes_helpers import (
    FOREGROUND_COLOR,
    SECONDARY_COLOR,
    add_feature_names,
    encode_class_labels,
    escape_label,
    get_color,
    lighten_color,
    require_attribute,
    resolve_axes,
)
from .svm import PlotStyle, ScatterData, draw_decision_regions, draw_points

_MAX_HYPERPLANES = 60


@dataclass(frozen=True)
class FeatureGrid:
    """A rectangular grid over two features."""

    x_values: Floats
    y_values: Floats
    names: Sequence[str]

    @property
    def points(self) -> Floats:
        """The grid points, of shape (point_count, 2), with x varying fastest."""
        mesh = np.meshgrid(self.x_values, self.y_values)
        return np.column_stack([coordinates.ravel() for coordinates in mesh])

    def to_matrix(self, values: Array) -> Array:
        """Reshape `values` at `points` to shape (len(y_values), len(x_values))."""
        return np.reshape(values, (len(self.y_values), len(self.x_values)))


def build_feature_grid(x: Floats, resolution: int, names: Sequence[str]) -> FeatureGrid:
    """Return a grid with `resolution` points per axis over the padded range of `x`."""
    padding = np.where(np.ptp(x, axis=0) > 0, 0.06 * np.ptp(x, axis=0), 1)
    x_values, y_values = np.linspace(x.min(axis=0) - padding, x.max(axis=0) + padding, resolution).T
    return FeatureGrid(x_values, y_values, names)


def draw_margins(
    grid: FeatureGrid,
    decision_values: Floats,
    x: Floats,
    signs: Floats,
    classes: Sequence[Any],
    is_support: Bools,
    elbow: Ints | None = None,
    ax: Any = None,
    show_margins: bool = True,
) -> Any:
    """Draw the rows of `x`, the boundary f = 0, and the margins f = ±1 as dashed lines.

    `decision_values` is f at the points of `grid`. The rows in `elbow` get filled markers.
    """
    ax, f = resolve_axes(ax), grid.to_matrix(decision_values)
    limit, fill_colors = np.abs(f).max() + 1, [lighten_color(get_color(code)) for code in (0, 1)]
    ax.contourf(grid.x_values, grid.y_values, f, [-limit, 0, limit], colors=fill_colors)
    for level in (-1, 0, 1) if show_margins else (0,):
        if f.min() < level < f.max():
            style = {"linestyles": "dashed", "linewidths": 0.8} if level else {"linewidths": 1.4}
            ax.contour(grid.x_values, grid.y_values, f, [level], colors=FOREGROUND_COLOR, **style)
    points = ScatterData(
        x[:, 0], x[:, 1], is_support, grid.names[0], grid.names[1], (signs > 0).astype(int)
    )
    draw_points(ax, points, PlotStyle())
    if elbow is not None:
        ax.plot(*x[elbow].T, "o", color=FOREGROUND_COLOR, ms=5)
    for code, name in enumerate(classes):
        ax.plot([], [], "s", color=get_color(code), label=escape_label(format_level(name)))
    if len(classes):
        ax.legend(loc="best", fontsize="small", handletextpad=0.1)
    return ax


def margin_plot(model: Any, X: Any, y: Any, slacks: bool = True, ax: Any = None) -> Any:
    """Plot the decision boundary and the margins of a binary classifier with two features.

    Crosses mark the support vectors or, for a model without `support_`, the rows with
    y f(x) <= 1.

    Parameters
    ----------
    model : estimator
        A fitted binary classifier with a `decision_function` method.
    X : array-like or DataFrame of shape (n_samples, 2)
        The training features.
    y : array-like of shape (n_samples,)
        The class labels.
    slacks : bool, default=True
        For a linear model, whether to show the slack of each row that violates its margin as a
        perpendicular line to that margin.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.

    Raises
    ------
    InputError
        If `X` does not have two columns or `model` does not have two classes.
    """
    x, signs, grid = _prepare_binary_data(model, X, y)
    violations = 1 - signs * model.decision_function(X)
    decision_values = model.decision_function(add_feature_names(model, grid.points))
    is_support = (
        np.isin(np.arange(len(x)), model.support_)
        if hasattr(model, "support_")
        else violations > -1e-5
    )
    ax = draw_margins(grid, decision_values, x, signs, model.classes_, is_support, ax=ax)
    if slacks and hasattr(model, "coef_") and model.coef_.any():
        normal = model.coef_[0] / (model.coef_[0] @ model.coef_[0])
        projections = x + (signs * violations)[:, None] * normal
        lines = np.stack([x, projections], axis=1)[violations > 1e-5]
        ax.add_collection(
            LineCollection(list(lines), colors=SECONDARY_COLOR, linewidths=0.7), autolim=False
        )
    return ax


def perceptron_plot(model: Any, X: Any, y: Any, ax: Any = None) -> Any:
    """Plot the final hyperplane of a perceptron with two features, and its earlier iterates.

    At most 60 iterates from `trace_` are drawn, and later ones are darker.

    Parameters
    ----------
    model : Perceptron
        The fitted estimator.
    X : array-like or DataFrame of shape (n_samples, 2)
        The training features.
    y : array-like of shape (n_samples,)
        The class labels.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    require_attribute(model, "n_updates_", "Perceptron")
    x, signs, grid = _prepare_binary_data(model, X, y)
    decision_values = model.decision_function(add_feature_names(model, grid.points))
    is_support = np.zeros(len(x), bool)
    ax = draw_margins(
        grid, decision_values, x, signs, model.classes_, is_support, ax=ax, show_margins=False
    )
    hyperplanes = model.trace_.iloc[:, 2:].to_numpy()
    hyperplanes = hyperplanes[hyperplanes[:, 1:].any(axis=1)]
    hyperplanes = hyperplanes[:: len(hyperplanes) // _MAX_HYPERPLANES + 1]
    ax.set_autoscale_on(False)
    for index, (intercept, a, b) in enumerate(hyperplanes, 1):
        point = -intercept * np.array([a, b]) / (a * a + b * b)
        opacity = 0.1 + 0.4 * index / len(hyperplanes)
        ax.axline(point, point + np.array([-b, a]), color=FOREGROUND_COLOR, lw=0.6, alpha=opacity)
    ax.set_title(f"{model.n_updates_} updates in {model.n_iter_} passes")
    return ax


def region_plot(model: Any, X: Any, y: Any, ax: Any = None) -> Any:
    """Plot the decision regions of a classifier with two features and any number of classes.

    Parameters
    ----------
    model : estimator
        Any fitted classifier. If it has `support_`, crosses mark the support vectors.
    X : array-like or DataFrame of shape (n_samples, 2)
        The training features.
    y : array-like of shape (n_samples,)
        The class labels.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    x, grid = _prepare_features(X)
    codes, classes = encode_class_labels(model, y), pd.Index(model.classes_)
    predicted_codes = classes.get_indexer(model.predict(add_feature_names(model, grid.points)))
    is_support = np.isin(np.arange(len(x)), getattr(model, "support_", []))
    points = ScatterData(x[:, 0], x[:, 1], is_support, grid.names[0], grid.names[1], codes)
    regions = grid.x_values, grid.y_values, grid.to_matrix(predicted_codes)
    ax = draw_decision_regions(points, list(classes), regions, PlotStyle(), ax)
    ax.set_title(type(model).__name__)
    return ax


def mixture_plot(model: Any, ax: Any = None) -> Any:
    """Plot a classifier of the ESL mixture data, as in figures 12.2 and 12.3 of that book.

    The purple line is the Bayes boundary. The title gives the training, test and Bayes error
    rates; the last two are computed from the known class densities.

    Parameters
    ----------
    model : estimator
        A classifier with a `decision_function` method, fitted to the fields `x` and `y` of
        `datasets.load("ESL.mixture")`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.

    Examples
    --------
    >>> from pysml import datasets, plots, svm
    >>> data = datasets.load("ESL.mixture")
    >>> model = svm.SVC(kernel="rbf", gamma=1, scale=False).fit(data.x, data.y)
    >>> plots.mixture_plot(model).get_title()
    'Training 0.160, test 0.218, Bayes 0.210'
    """
    data = datasets.load("ESL.mixture")
    grid, signs = FeatureGrid(data.px1, data.px2, ("x1", "x2")), 2 * data.y - 1
    decision_values = model.decision_function(add_feature_names(model, data.xnew))
    margins = signs * model.decision_function(add_feature_names(model, data.x))
    is_support = np.isin(np.arange(len(signs)), getattr(model, "support_", []))
    ax = draw_margins(grid, decision_values, data.x, signs, model.classes_, is_support, ax=ax)
    probabilities = grid.to_matrix(data.prob)
    ax.contour(
        grid.x_values, grid.y_values, probabilities, [0.5], colors="#882299", linestyles="dashdot"
    )
    test_error = datasets.mixture_error(decision_values > 0)
    bayes_error = datasets.mixture_error(data.prob > 0.5)
    ax.set_title(
        f"Training {np.mean(margins <= 0):.3f}, test {test_error:.3f}, Bayes {bayes_error:.3f}",
        fontsize="medium",
    )
    return ax


def _prepare_features(X: Any) -> tuple[Floats, FeatureGrid]:
    """Return `X` as an array with two columns, and a grid over its range."""
    x = input_validation.to_float_array("X", convert_times_to_numbers(X))
    if x.ndim != 2 or x.shape[1] != 2:
        raise InputError(f"The plot requires X with two columns, not of shape {x.shape}.")
    return x, build_feature_grid(
        x, 200, [str(name) for name in getattr(X, "columns", ("x1", "x2"))]
    )


def _prepare_binary_data(model: Any, X: Any, y: Any) -> tuple[Floats, Floats, FeatureGrid]:
    """Return `X` as an array, `y` as -1 and 1, and a grid over the range of `X`."""
    x, grid = _prepare_features(X)
    codes = encode_class_labels(model, y)
    if len(model.classes_) != 2:
        raise InputError("The plot requires two classes. For more classes, use region_plot.")
    return x, 2.0 * codes - 1, grid
