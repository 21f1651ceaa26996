"""The plot that suits the types of the data: points, boxes, bars or a matrix of panels."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import find_time_scales
from ..._core.errors import InputError
from ._axes import prepare_axes, set_category_ticks
from ._barplot import barplot, draw_mosaic
from ._boxplot import boxplot, split_by_groups
from ._coercion import (
    format_labels,
    get_field,
    get_series_name,
    is_factor,
    resolve_coordinates,
    to_factor,
    to_vector,
)
from ._histogram import draw_histogram
from ._pairs import pairs
from ._primitives import draw_series
from ._style import Style

# The parameters of R's plot.default that follow x and y, in order.


def plot_data(x: Any, y: Any, kwargs: dict[str, Any]) -> None:
    if x is None:
        x = y = np.empty(0)
    if isinstance(x, str):
        raise InputError(f"Cannot plot the string {x!r}. A formula must contain '~'.")
    if y is None and _is_contingency_table(x):
        _plot_contingency_table(x, _create_style(kwargs))
    elif y is None and isinstance(x, pd.DataFrame) and x.shape[1] > 2:
        pairs(x, **kwargs)
    elif y is None and isinstance(x, pd.DataFrame):
        columns = [column for _, column in x.items()]
        plot_data(columns[0], columns[1] if len(columns) > 1 else None, kwargs)
    elif is_factor(x):
        _plot_factor(x, y, {name: value for name, value in kwargs.items() if name != "type"})
    elif get_field(x, "breaks") is not None:
        draw_histogram(x, _create_style(kwargs, ("freq", "border", "labels", "add")))
    else:
        _plot_coordinates(x, y, kwargs)


def _plot_coordinates(x: Any, y: Any, kwargs: dict[str, Any]) -> None:
    points, is_density = resolve_coordinates(x, y), get_field(x, "bw") is not None
    style = _create_style(kwargs, ("panel_first", "panel_last")).add_defaults(
        type="l" if is_density else "p",
        xlab=points.xlab,
        ylab="Density" if is_density else points.ylab,
    )
    ax = prepare_axes(style, points.x, points.y)
    if y is not None:
        _label_time_axes(ax, x, y)
    if callable(style["panel_first"]):
        style["panel_first"]()
    draw_series(ax, points.x, points.y, style)
    if callable(style["panel_last"]):
        style["panel_last"]()


def _label_time_axes(ax: Any, x: Any, y: Any) -> None:
    from ...plots.time_axis import set_date_ticks

    for axis, values in ((ax.xaxis, x), (ax.yaxis, y)):
        if (scales := find_time_scales(values)) and len(axis.get_majorticklocs()):
            set_date_ticks(axis, scales.get(0))


def _create_style(kwargs: dict[str, Any], extra_names: tuple[str, ...] = ()) -> Style:
    return Style.from_call("plot", {"pars": kwargs}, extra_names)


def _plot_factor(x: Any, y: Any, kwargs: dict[str, Any]) -> None:
    groups, x_name, y_name = to_factor(x), get_series_name(x), get_series_name(y)
    if y is None:
        counts = np.bincount(groups.codes[groups.codes >= 0], minlength=len(groups.levels))
        barplot(pd.Series(counts, groups.levels), **kwargs)
    elif is_factor(y):
        y_levels = pd.Index(to_factor(y).levels, name=y_name)
        counts_by_level = {
            level: np.bincount(codes[~np.isnan(codes)].astype(int), minlength=len(y_levels) + 1)[1:]
            for level, codes in split_by_groups(y, [x]).items()
        }
        table = pd.DataFrame(counts_by_level, y_levels).T.rename_axis(x_name)
        draw_mosaic(table, _create_style(kwargs))
    else:
        axis_labels: dict[str, Any] = {"xlab": x_name, "ylab": y_name}
        boxplot(split_by_groups(y, [x]), **axis_labels | kwargs)


def _is_contingency_table(x: Any) -> bool:
    """Return whether `x` has the form of a result of `table`, `value_counts` or `crosstab`."""
    if isinstance(x, pd.DataFrame):
        return x.index.name is not None and x.columns.name is not None
    is_integer_series = isinstance(x, pd.Series) and x.dtype.kind in "iu"
    return is_integer_series and (x.name == "count" or isinstance(x.index, pd.CategoricalIndex))


def _plot_contingency_table(table: Any, style: Style) -> None:
    if table.ndim == 2:
        draw_mosaic(table, style)
        return
    counts = to_vector("x", table)
    locations = pd.to_numeric(np.asarray(table.index, object), errors="coerce").astype(float)
    locations = np.arange(1.0, len(table) + 1) if np.isnan(locations).any() else locations
    style = style.add_defaults(type="h", lwd=2, xlab=table.index.name)
    ax = prepare_axes(style, locations, np.append(counts, 0))
    draw_series(ax, locations, counts, style)
    set_category_ticks(ax, "x", locations, format_labels(table.index), style)
