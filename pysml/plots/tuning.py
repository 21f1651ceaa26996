"""Plots of the estimated error against one or two tuning parameters."""

from typing import Any

import numpy as np
import pandas as pd

from .axes_helpers import escape_label, get_color, lighten_color, resolve_axes


def draw_tuning_curve(
    values: pd.Series, errors: pd.Series, dispersions: pd.Series, ax: Any = None
) -> Any:
    """Draw `errors` against the parameter `values`, with error bars of ±`dispersions`."""
    ax = resolve_axes(ax)
    order = np.argsort(values.to_numpy(), kind="stable")
    x, y, y_error = (series.to_numpy()[order] for series in (values, errors, dispersions))
    ax.errorbar(
        x,
        y,
        y_error,
        fmt="o-",
        color=get_color(0),
        ecolor=lighten_color(get_color(0)),
        elinewidth=3,
    )
    ax.set(xlabel=escape_label(values.name), ylabel="error")
    if _needs_log_scale(x):
        ax.set_xscale("log")
    return ax


def draw_tuning_surface(
    errors: pd.DataFrame, colormap: Any, level_count: int, azimuth: float | None, ax: Any = None
) -> Any:
    """Draw `errors` as filled contours, or as a surface if `azimuth` is set. Columns map to x."""
    ax = resolve_axes(ax, projection=None if azimuth is None else "3d")
    x, y = (
        _set_parameter_ticks(ax.xaxis, errors.columns),
        _set_parameter_ticks(ax.yaxis, errors.index),
    )
    if azimuth is None:
        contours = ax.contourf(x, y, errors.to_numpy(), level_count, cmap=colormap)
        ax.figure.colorbar(contours, ax=ax, label="error")
    else:
        ax.plot_surface(*np.meshgrid(x, y), errors.to_numpy(), cmap=colormap, ec="gray", lw=0.4)
        ax.view_init(azim=azimuth - 90)
        ax.set_zlabel("error")
    return ax


def _needs_log_scale(values: Any) -> bool:
    return values.dtype.kind in "iuf" and values.min() > 0 and values.max() > 50 * values.min()


def _set_parameter_ticks(axis: Any, values: pd.Index) -> Any:
    """Label `axis` with at most eight of the parameter `values`, and return their coordinates."""
    is_numeric = values.dtype.kind in "iuf"
    coordinates = values.to_numpy(dtype=float) if is_numeric else np.arange(len(values))
    coordinates = np.log10(coordinates) if _needs_log_scale(values) else coordinates
    ticks = slice(None, None, -(-len(values) // 8))
    labels = [f"{value:g}" if is_numeric else escape_label(value) for value in values[ticks]]
    axis.set_ticks(coordinates[ticks], labels)
    axis.set_label_text(escape_label(values.name))
    return coordinates
