"""Plots of the scores of a linear discriminant analysis."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams

from .._core.types import Floats, Ints
from .axes_helpers import escape_label, get_color, resolve_axes
from .statistics import compute_pretty_breaks

_BIN_COUNT = 25
_BREAK_SHIFT = 1e-3  # in bin widths, so that rounded scores do not fall on a break


def draw_discriminants(
    scores: Floats,
    codes: Ints,
    names: Sequence[str],
    text_scale: float,
    titles: tuple[str, str, str],
    ax: Any = None,
) -> Any:
    """Draw the `scores` by group. `titles` are those of the x axis, the y axis and the plot."""
    ax = resolve_axes(ax)
    xlabel, ylabel, title = map(escape_label, titles)
    labels, font_size = [*map(escape_label, names)], text_scale * rcParams["font.size"]
    ax.set_title(title)
    if scores.shape[1] == 2:
        _draw_labels(ax, scores, codes, labels, font_size)
        ax.set(xlabel=xlabel, ylabel=ylabel)
        ax.set_aspect("equal", adjustable="datalim")
        return ax
    ax.set_axis_off()
    if scores.shape[1] == 1:
        _draw_histograms(ax, scores[:, 0], codes, labels)
    else:
        _draw_pairs(ax, scores, codes, labels, font_size)
    return ax


def _draw_labels(ax: Any, points: Floats, codes: Ints, labels: list[str], font_size: float) -> None:
    for (x, y), code in zip(points, codes, strict=True):
        style = {"color": get_color(code), "size": font_size, "clip_on": True, "in_layout": False}
        ax.text(x, y, labels[code], ha="center", va="center", **style)
    ax.update_datalim(points)
    ax.autoscale_view()


def _draw_histograms(ax: Any, scores: Floats, codes: Ints, labels: list[str]) -> None:
    lower, upper = scores.min(), scores.max()
    width = np.diff(compute_pretty_breaks(lower, upper, _BIN_COUNT, _BIN_COUNT // 3))[0]
    first, last = math.floor(lower / width + _BREAK_SHIFT), math.ceil(upper / width + _BREAK_SHIFT)
    breaks, height = (np.arange(first, last + 1) - _BREAK_SHIFT) * width, 1 / len(labels)
    panel = None
    for code, label in enumerate(labels):
        bounds = (0, 1 - (code + 0.7) * height, 1, 0.7 * height)
        panel = ax.inset_axes(bounds, sharex=panel, sharey=panel)
        panel.hist(scores[codes == code], breaks, density=True, fc=get_color(code), ec="black")
        panel.set(xlabel=f"group {label}", ylabel="density")


def _draw_pairs(ax: Any, scores: Floats, codes: Ints, labels: list[str], font_size: float) -> None:
    count = scores.shape[1]
    for row, column in itertools.product(range(count), repeat=2):
        panel = ax.inset_axes(np.array([column, count - 1 - row, 0.95, 0.95]) / count)
        if row == column:
            panel.text(0.5, 0.5, f"LD{row + 1}", ha="center", va="center", size="large")
            panel.set(xticks=[], yticks=[])
        else:
            _draw_labels(panel, scores[:, [column, row]], codes, labels, font_size)
            has_x_labels = row == count - 1 or (row, column) == (0, count - 1)
            panel.tick_params(labelbottom=row == count - 1, labeltop=has_x_labels and not row)
            panel.tick_params(labelleft=not column, labelright=has_x_labels and not row)
