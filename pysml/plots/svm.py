"""Plots of an SVM's decision regions or epsilon tube, with the support vectors marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .._core.types import Bools, Floats, Ints
from .axes_helpers import FOREGROUND_COLOR, escape_label, get_color, lighten_color, resolve_axes


@dataclass(frozen=True)
class ScatterData:
    """The points of a scatter plot. A point with a negative class code is not drawn."""

    x: Floats
    y: Floats
    is_support: Bools
    x_label: str
    y_label: str
    class_codes: Ints | None = None


@dataclass(frozen=True)
class PlotStyle:
    """The markers, colors, axis limits and legend option of a plot."""

    support_symbol: str = "x"
    other_symbol: str = "o"
    point_colors: Sequence[Any] | None = None
    region_colors: Sequence[Any] | None = None
    xlim: tuple[float, float] | None = None
    ylim: tuple[float, float] | None = None
    legend: bool = True

    def get_region_color(self, code: int) -> Any:
        if self.region_colors:
            return get_color(code, self.region_colors)
        return lighten_color(get_color(code, self.point_colors))


def draw_decision_regions(
    points: ScatterData,
    levels: Sequence[str],
    regions: tuple[Floats, Floats, Ints] | None,
    style: PlotStyle,
    ax: Any = None,
) -> Any:
    """Draw `points` over the decision regions of the classes in `levels`.

    `regions` is the grid's x values, its y values, and the predicted class codes indexed by [y, x].
    """
    ax = resolve_axes(ax)
    if regions:
        x, y, codes = regions
        colormap = ListedColormap([style.get_region_color(code) for code in range(len(levels))])
        extent, limits = (x[0], x[-1], y[0], y[-1]), {"vmin": -0.5, "vmax": len(levels) - 0.5}
        ax.imshow(codes, colormap, origin="lower", extent=extent, aspect="auto", **limits)
        for code in np.unique(codes)[:-1]:
            ax.contour(x, y, codes == code, [0.5], colors=FOREGROUND_COLOR, linewidths=0.7)
    handles = [
        Patch(
            fc=style.get_region_color(code),
            ec=get_color(code, style.point_colors),
            label=escape_label(name),
        )
        for code, name in enumerate(levels)
    ]
    _draw_points_and_legend(ax, points, style, handles, "SVM classification plot")
    return ax


def draw_epsilon_tube(
    points: ScatterData,
    x: Floats,
    fitted_values: Floats,
    half_width: float | None,
    style: PlotStyle,
    ax: Any = None,
) -> Any:
    """Draw `points`, the curve of `fitted_values` at `x`, and a tube if `half_width` is set."""
    ax = resolve_axes(ax)
    handles = ax.plot(x, fitted_values, color=get_color(1), label="fit", zorder=3)
    if half_width is not None:
        bounds = fitted_values - half_width, fitted_values + half_width
        handles.append(
            ax.fill_between(x, *bounds, color=lighten_color(get_color(1)), label="epsilon tube")
        )
    _draw_points_and_legend(ax, points, style, handles, "SVM regression plot")
    return ax


def draw_points(ax: Any, points: ScatterData, style: PlotStyle) -> list[Any]:
    """Draw `points`, and return the legend handles of both markers if there are support vectors."""
    codes = np.zeros(len(points.x), int) if points.class_codes is None else points.class_codes
    marker_size, handles = 5 if len(codes) < 600 else 3, []
    for label, symbol, is_support in (
        ("other row", style.other_symbol, False),
        ("support vector", style.support_symbol, True),
    ):
        marker = symbol if symbol in Line2D.markers else f"${symbol}$"
        options: dict[str, Any] = {"ls": "none", "marker": marker, "mfc": "none", "ms": marker_size}
        for code in np.unique(codes[codes >= 0]):
            row_mask = (codes == code) & (points.is_support == is_support)
            color = get_color(code, style.point_colors)
            ax.plot(points.x[row_mask], points.y[row_mask], color=color, **options)
        handles.append(Line2D([], [], color=FOREGROUND_COLOR, label=label, **options))
    ax.set(xlabel=escape_label(points.x_label), ylabel=escape_label(points.y_label))
    return handles if points.is_support.any() else []


def _draw_points_and_legend(
    ax: Any, points: ScatterData, style: PlotStyle, handles: list[Any], title: str
) -> None:
    handles = handles + draw_points(ax, points, style)
    ax.set_title(title)
    if style.xlim:
        ax.set_xlim(style.xlim)
    if style.ylim:
        ax.set_ylim(style.ylim)
    if style.legend:
        labels = [handle.get_label() for handle in handles]
        ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
