"""The error of a sequence of pruned trees against their size or complexity parameter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator

from .._core.types import Floats
from .axes_helpers import SECONDARY_COLOR, escape_label, get_color, resolve_axes
from .tree_labels import BASE_FONT_SIZE, Label


class _SpacedLocator(Locator):
    """The ticks at those `positions` whose `labels` fit without overlapping, from the left."""

    def __init__(self, positions: Floats, labels: Sequence[str]) -> None:
        self._positions = positions
        self._widths = np.array([Label(label).measure_box()[0] + 0.5 for label in labels])

    def __call__(self) -> list[float]:
        axis: Any = self.axis
        units_per_pixel = np.ptp(axis.get_view_interval()) / axis.axes.bbox.width
        half_widths = self._widths / 2 * BASE_FONT_SIZE * axis.figure.dpi / 72 * units_per_pixel
        ticks, right_edge = [], -np.inf
        for index in np.argsort(self._positions):
            if self._positions[index] - half_widths[index] >= right_edge:
                ticks.append(self._positions[index])
                right_edge = self._positions[index] + half_widths[index]
        return ticks


def _set_tick_labels(axis: Any, positions: Floats, labels: Sequence[str]) -> None:
    label_by_position = dict(zip(positions.tolist(), map(escape_label, labels), strict=True))
    axis.set_major_locator(_SpacedLocator(positions, labels))
    axis.set_major_formatter(FuncFormatter(lambda x, _: label_by_position.get(x, "")))


def draw_pruning_curve(
    x: Any,
    errors: Any,
    ax: Any = None,
    *,
    axis_names: tuple[str, str, str] = ("size", "error", ""),
    standard_errors: Any = None,
    bottom_labels: Sequence[str] | None = None,
    top_labels: Sequence[str] | None = None,
    threshold: float | None = None,
    steps: bool = False,
    color: Any = None,
) -> Any:
    """Draw `errors` against `x` as points or `steps`, and return the axes.

    `axis_names` are the titles of the bottom, left and top axes. `bottom_labels` and `top_labels`
    have one tick label per point, of which those that fit are shown. A dotted horizontal line
    marks `threshold`.
    """
    ax, x = resolve_axes(ax), np.asarray(x, dtype=float)
    color = get_color(0) if color is None else color
    if steps:
        ax.plot(x, errors, drawstyle="steps-pre", marker="o" if len(x) == 1 else "", color=color)
    else:
        ax.plot(x, errors, "o-", markersize=4, color=color)
    if standard_errors is not None:
        lower, upper = np.subtract(errors, standard_errors), np.add(errors, standard_errors)
        ax.vlines(x, lower, upper, colors=color, linewidths=1)
    if threshold is not None:
        ax.axhline(threshold, linestyle=":", color=SECONDARY_COLOR)
    bottom_name, left_name, top_name = map(escape_label, axis_names)
    ax.set(xlabel=bottom_name, ylabel=left_name)
    if bottom_labels is None:
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    else:
        _set_tick_labels(ax.xaxis, x, bottom_labels)
    if top_labels is not None:
        top_axes = ax.secondary_xaxis("top")
        top_axes.set_xlabel(top_name)
        _set_tick_labels(top_axes.xaxis, x, top_labels)
    return ax
