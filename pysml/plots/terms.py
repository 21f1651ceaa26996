"""Plots of one term of an additive model, with a band of two standard errors."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core.errors import InputError
from .axes_helpers import (
    FOREGROUND_COLOR,
    SECONDARY_COLOR,
    escape_label,
    get_color,
    lighten_color,
    resolve_axes,
)

BAND_STANDARD_ERRORS = 2  # the half-width of a confidence band, in standard errors
_MAX_PANEL_COLUMNS = 3
_MAX_HORIZONTAL_LABEL_CHARACTERS = 30


def term_panels(count: int) -> list[Any]:
    """Create a figure with a grid of panels, in at most three columns.

    Parameters
    ----------
    count : int
        Number of panels.

    Returns
    -------
    list of matplotlib.axes.Axes
        The axes of the panels, in row-major order.
    """
    from matplotlib import pyplot

    row_count = max(math.ceil(count / _MAX_PANEL_COLUMNS), 1)
    column_count = max(math.ceil(count / row_count), 1)
    figure = pyplot.figure(figsize=(4.4 * column_count, 3.6 * row_count), layout="constrained")
    return [figure.add_subplot(row_count, column_count, index + 1) for index in range(count)]


def resolve_panels(ax: Any, panel_count: int) -> list[Any]:
    """Return a list of axes from `ax`: None, existing axes, or a function of `panel_count`."""
    if ax is None or callable(ax):
        ax = (ax or term_panels)(panel_count)
    panels = list(np.ravel(ax))
    if len(panels) < panel_count:
        raise InputError(f"ax has {len(panels)} axes for {panel_count} terms.")
    return panels


def _compute_band_widths(se: Any) -> Any:
    """Return the widths below and above the fit. For a transformed fit, `se` has a row for each."""
    return BAND_STANDARD_ERRORS * np.broadcast_to(np.asarray(se, float), (2, np.shape(se)[-1]))


def curve_plot(
    x: Any,
    fit: Any,
    se: Any = None,
    *,
    rug: Any = None,
    residuals: tuple[Any, Any] | None = None,
    xlabel: str,
    ylabel: str,
    col: Any = None,
    ax: Any = None,
) -> Any:
    """Plot a fitted curve with a pointwise band of two standard errors.

    Parameters
    ----------
    x : array-like of shape (n,)
        Values of the predictor, in any order. For a repeated value, the first is used.
    fit : array-like of shape (n,)
        The fitted value at each `x`.
    se : array-like of shape (n,) or (2, n), optional
        Standard errors of `fit`. Two rows give separate values below and above it. By default
        there is no band.
    rug : array-like, optional
        Values to mark on the x axis, such as the observed values of the predictor.
    residuals : tuple of two array-likes, optional
        The x and y coordinates of points to add, such as partial residuals.
    xlabel : str
        Label of the x axis.
    ylabel : str
        Label of the y axis.
    col : matplotlib color, optional
        Color of the fit. The band is a lighter shade of it.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    ax = resolve_axes(ax)
    unique_x, first_indices = np.unique(np.asarray(x, float), return_index=True)
    fitted_values, color = np.asarray(fit, float)[first_indices], col or get_color(0)
    if se is not None:
        lower_width, upper_width = _compute_band_widths(se)[:, first_indices]
        bounds = fitted_values - lower_width, fitted_values + upper_width
        ax.fill_between(unique_x, *bounds, color=lighten_color(color), lw=0)
    if residuals is not None:
        ax.scatter(*residuals, s=5, color=SECONDARY_COLOR, alpha=0.6, linewidths=0)
    ax.plot(unique_x, fitted_values, color=color)
    if rug is not None:
        ax.vlines(
            np.unique(rug), 0, 0.025, FOREGROUND_COLOR, lw=0.5, transform=ax.get_xaxis_transform()
        )
    ax.set(xlabel=escape_label(xlabel), ylabel=escape_label(ylabel))
    return ax


def levels_plot(
    levels: Sequence[Any],
    fit: Any,
    se: Any = None,
    *,
    residuals: tuple[Any, Any] | None = None,
    xlabel: str,
    ylabel: str,
    col: Any = None,
    ax: Any = None,
) -> Any:
    """Plot the fitted value of each level of a factor, with a band of two standard errors.

    Parameters
    ----------
    levels : sequence of length n
        The labels of the levels.
    fit : array-like of shape (n,)
        The fitted value of each level.
    se : array-like of shape (n,) or (2, n), optional
        Standard errors of `fit`. Two rows give separate values below and above it. By default
        there is no band.
    residuals : tuple of two array-likes, optional
        The zero-based level codes and the y coordinates of points to add, such as partial
        residuals. They are jittered horizontally.
    xlabel : str
        Label of the x axis.
    ylabel : str
        Label of the y axis.
    col : matplotlib color, optional
        Color of the fit. The band is a lighter shade of it.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    ax, x, fitted_values = resolve_axes(ax), np.arange(len(levels)), np.asarray(fit, float)
    color = col or get_color(0)
    if se is not None:
        lower_width, upper_width = _compute_band_widths(se)
        ax.bar(
            x,
            lower_width + upper_width,
            0.7,
            fitted_values - lower_width,
            color=lighten_color(color),
        )
        ax.use_sticky_edges = False
    if residuals is not None:
        codes, values = residuals
        jitter = 0.6 * (np.arange(len(codes)) * 0.618034 % 1 - 0.5)  # does not advance any RNG
        ax.scatter(codes + jitter, values, s=5, color=SECONDARY_COLOR, alpha=0.6, linewidths=0)
    ax.hlines(fitted_values, x - 0.35, x + 0.35, color, lw=2)
    labels = [escape_label(level) for level in levels]
    is_rotated = len(labels) * max(map(len, labels), default=0) > _MAX_HORIZONTAL_LABEL_CHARACTERS
    options = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if is_rotated else {}
    ax.set_xticks(x, labels, **options)
    ax.set(xlabel=escape_label(xlabel), ylabel=escape_label(ylabel))
    return ax
