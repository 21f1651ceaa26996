"""Plots of random forests: error curves, importance, partial dependence, margins and proximity."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from .._core.types import Floats
from .axes_helpers import FOREGROUND_COLOR, escape_label, get_color, resolve_axes

# R's line types 1 to 5.
_LINE_STYLES = ("-", (0, (4, 4)), (0, (1, 3)), (0, (1, 3, 4, 3)), (0, (7, 3)))
_MAX_LEGEND_ROWS = 13
_MAX_HORIZONTAL_LABEL_LENGTH = 50


def draw_forest_errors(
    curves: pd.DataFrame, colors: Sequence[Any], y_label: str, ax: Any = None
) -> Any:
    """Draw each column of `curves` against the number of trees. Only new axes get a legend."""
    has_legend, ax = ax is None and curves.shape[1] > 1, resolve_axes(ax)
    for index, (name, errors) in enumerate(curves.items()):
        ax.plot(
            np.arange(1, len(errors) + 1),
            errors.to_numpy(),
            color=colors[index % len(colors)],
            linestyle=_LINE_STYLES[index % len(_LINE_STYLES)],
            linewidth=1.2,
            marker="o" if len(errors) == 1 else "",
            label=escape_label(name),
        )
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ax.set(xlabel="trees", ylabel=y_label)
    if has_legend:
        _add_outside_legend(ax, curves.shape[1])
    return ax


def _add_outside_legend(ax: Any, entry_count: int) -> None:
    column_count = -(-entry_count // _MAX_LEGEND_ROWS)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=column_count, fontsize="small")


def draw_importance(measures: Sequence[pd.Series], title: str | None, axes: Sequence[Any]) -> None:
    """Draw a dot chart of each measure on its own axes, with the first row on top."""
    for panel, measure in zip(axes, measures, strict=True):
        rows = np.arange(len(measure))
        panel.plot(measure.to_numpy(), rows, "o", color=get_color(0))
        panel.set_yticks(rows, [*map(escape_label, measure.index)])
        panel.tick_params(axis="y", length=0, labelsize="small" if len(rows) > 20 else "medium")
        panel.grid(axis="y", linestyle=":")
        panel.set(xlabel=escape_label(measure.name), ylim=(len(rows) - 0.4, -0.6))
        panel.update_datalim([(0, 0)])
        panel.autoscale_view(scaley=False)
    if title and len(axes) > 1 and len(axes[0].figure.axes) == len(axes):
        axes[0].figure.suptitle(escape_label(title))
    elif title:
        axes[0].set_title(escape_label(title))


def draw_dependence_curve(x: Floats, y: Floats, rug: Floats | None, color: Any, ax: Any) -> None:
    """Draw a partial dependence on a numeric predictor, with marks at the values `rug`."""
    ax.plot(x, y, color=color or get_color(0), marker="o" if len(x) == 1 else "")
    if rug is not None:
        transform = ax.get_xaxis_transform()
        ax.vlines(rug, 0, 0.03, color=FOREGROUND_COLOR, linewidth=0.8, transform=transform)


def draw_dependence_bars(
    levels: Sequence[str], y: Floats, color: Any, is_overlay: bool, ax: Any
) -> None:
    """Draw a partial dependence on a factor as bars, or as points over the bars of another."""
    positions = np.arange(len(levels))
    if is_overlay:
        ax.plot(positions, y, "o", color=color or get_color(1))
        return
    ax.bar(positions, y, color=color or get_color(0))
    is_crowded = sum(map(len, levels)) + len(levels) > _MAX_HORIZONTAL_LABEL_LENGTH
    ax.set_xticks(positions, [*map(escape_label, levels)], rotation=90 * is_crowded)


def draw_class_points(x: Floats, y: Floats, classes: pd.Categorical, ax: Any = None) -> Any:
    """Draw the points (`x`, `y`) in one color per class, with a legend."""
    ax = resolve_axes(ax)
    for code, label in enumerate(classes.categories):
        is_member = classes.codes == code
        ax.plot(x[is_member], y[is_member], ".", color=get_color(code), label=escape_label(label))
    _add_outside_legend(ax, len(classes.categories))
    return ax


def draw_tuning_errors(mtry: Floats, errors: Floats, ax: Any = None) -> Any:
    """Draw the out-of-bag error against `mtry`, on a logarithmic axis."""
    ax = resolve_axes(ax)
    ax.plot(mtry, errors, "o-", color=get_color(0))
    ax.set(xscale="log", xlabel="mtry", ylabel="OOB error")
    ax.set_xticks(mtry, [f"{value:g}" for value in mtry])
    ax.set_xticks([], minor=True)
    return ax
