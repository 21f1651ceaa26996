"""Bar plots and mosaic plots."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ._axes import prepare_axes, set_category_ticks
from ._coercion import flatten_values, format_labels, to_matrix, to_vector
from ._legend import legend
from ._palettes import gray_colors
from ._primitives import draw_rectangles
from ._style import Style

_IGNORED_ARGUMENTS = ("cex_names", "axisnames", "axis_lty")
_MOSAIC_GAP = 0.02


def barplot(
    height: Any,
    width: Any = 1,
    space: Any = None,
    names_arg: Any = None,
    legend_text: Any = None,
    beside: bool = False,
    horiz: bool = False,
    density: Any = None,
    angle: Any = 45,
    col: Any = None,
    border: Any = None,
    main: Any = None,
    sub: Any = None,
    xlab: Any = None,
    ylab: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    *,
    add: bool = False,
    args_legend: dict[str, Any] | None = None,
    **pars: Any,
) -> Floats:
    """Draw a bar plot.

    Parameters
    ----------
    height : array-like, dict or pandas.DataFrame
        The bar heights. Each column of a matrix is one stacked bar, or one group of bars if
        `beside` is True.
    width : float or array-like, default=1
        The bar widths, recycled.
    space : float or array-like, optional
        The gap before each bar, as a fraction of the mean width; by default 0.2. For grouped
        bars, two values are the gaps within and between groups; by default (0, 1).
    names_arg : array-like, optional
        A label for each bar or group. The default is the index or column names of `height`.
    legend_text : bool or array-like, optional
        The legend entries, or True for the row names of `height`.
    beside : bool, default=False
        Whether the rows of a matrix are drawn side by side instead of stacked.
    horiz : bool, default=False
        Whether the bars are horizontal.
    density : float, optional
        R's hatching density in lines per inch, rendered as a fill with opacity `density / 50`.
    angle : float, default=45
        Ignored; accepted for compatibility with R.
    col : color or array-like, optional
        The fill colors of the bars, or of the rows of a matrix. The default is gray shades.
    border : color or array-like, optional
        The outline colors, recycled. NaN omits the outlines. The default is `par("fg")`.
    main, sub : str, optional
        The title above the plot and the subtitle below it.
    xlab, ylab : str, optional
        The axis labels.
    xlim, ylim : array-like of shape (2,), optional
        The axis limits. By default they cover the data.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    args_legend : dict, optional
        Arguments for `legend`, such as `{"x": "topleft"}`.
    **pars
        Other graphical parameters. See `par`.

    Returns
    -------
    ndarray
        The coordinates of the bar midpoints. For grouped bars it has the shape of `height`.

    Raises
    ------
    InputError
        If `height` is empty, or `names_arg` has the wrong length.
    """
    style = Style.from_call("barplot", locals(), _IGNORED_ARGUMENTS)
    height = pd.Series(height) if isinstance(height, Mapping) else height
    is_matrix = np.ndim(height) == 2
    heights = to_matrix("height", height) if is_matrix else to_vector("height", height)[None]
    if not heights.size:
        raise InputError("height must have at least one value.")
    (row_count, group_count), is_grouped = heights.shape, beside and is_matrix
    category_axis, value_axis = "yx" if horiz else "xy"

    gaps = to_vector("space", ((0, 1) if is_grouped else 0.2) if space is None else space)
    if is_grouped and len(gaps) == 2:
        gaps = np.array([gaps[1], *[gaps[0]] * (row_count - 1)])
    widths = style.get_numbers("width", heights.size if is_grouped else group_count)
    midpoints = np.cumsum(np.resize(gaps, len(widths)) * widths.mean() + widths) - widths / 2
    stack_size = 1 if is_grouped else row_count
    left, right = (np.repeat(midpoints + sign * widths / 2, stack_size) for sign in (-1, 1))
    ends = heights if is_grouped else np.cumsum(heights, axis=0)
    starts, ends = (ends - heights).ravel("F"), ends.ravel("F")
    if is_log := value_axis in (style["log"] or ""):
        starts = np.maximum(starts, 0.9 * ends[ends > 0].min())

    extents = [np.append(left, right), np.append(starts, ends)]
    default_colors = gray_colors(row_count) if is_matrix else "gray"
    style = style.add_defaults(col=default_colors, frame_plot=False)
    if not is_log and np.nanmin(extents[1]) == 0 and style[f"{value_axis}lim"] is None:
        # Pad only the upper limit, so that the bars start at the axis.
        limits = (0, 1.04 * np.nanmax(ends) or 1)
        style = style.override_values(**{f"{value_axis}lim": limits, f"{value_axis}axs": "i"})
    ax = prepare_axes(style, *extents[:: -1 if horiz else 1])
    bar_style = style
    if is_matrix and not beside:
        bar_style = style.override_values(col=np.resize(flatten_values(style["col"]), row_count))
    bounds = (starts, left, ends, right) if horiz else (left, starts, right, ends)
    draw_rectangles(ax, bounds, bar_style)

    names = _get_bar_names(height) if names_arg is None else format_labels(names_arg)
    # The bars of a vector are one group, which may have a single name.
    group_midpoints = midpoints.reshape(group_count if is_matrix else 1, -1).mean(axis=1)
    tick_locations = midpoints if len(names) == len(midpoints) else group_midpoints
    if names and len(names) != len(tick_locations):
        raise InputError(f"names_arg has {len(names)} names for {len(tick_locations)} bars.")
    if not add:
        set_category_ticks(ax, category_axis, tick_locations[: len(names)], names, style)
    if legend_text is True:
        legend_text = getattr(height, "index", range(1, row_count + 1))
    if legend_text is not None and legend_text is not False:
        legend_defaults = {"x": "topright", "legend": legend_text, "fill": style["col"]}
        legend(**legend_defaults | (args_legend or {}))
    return midpoints.reshape(group_count, row_count).T if is_grouped else midpoints


def _get_bar_names(height: Any) -> list[str]:
    names = getattr(height, "columns", getattr(height, "index", None))
    is_named = isinstance(names, pd.Index) and not isinstance(names, pd.RangeIndex)
    return format_labels(names) if is_named else []


def draw_mosaic(table: pd.DataFrame, style: Style) -> None:
    """Draw a two-way `table` of counts with one stacked bar per row.

    A bar's width is proportional to the row total, and its segments to the row's cells.
    """
    counts = to_matrix("The table", table)
    row_totals = counts.sum(axis=1)
    widths = row_totals / row_totals.sum()
    fractions = counts / np.maximum(row_totals, 1e-300)[:, None]
    lefts = np.cumsum(widths + _MOSAIC_GAP) - widths - _MOSAIC_GAP
    tops = 1 - np.cumsum(fractions, axis=1) + fractions
    style = style.add_defaults(
        xlab=table.index.name,
        ylab=table.columns.name,
        col=gray_colors(counts.shape[1]),
        frame_plot=False,
    )
    ax = prepare_axes(style, (0, lefts[-1] + widths[-1]), (0, 1))
    for left, width, top, fraction in zip(lefts, widths, tops, fractions, strict=True):
        draw_rectangles(ax, (left, top - fraction, left + width, top), style)
    column_fractions = widths @ fractions
    y_locations = 1 - np.cumsum(column_fractions) + column_fractions / 2
    set_category_ticks(ax, "x", lefts + widths / 2, format_labels(table.index), style)
    set_category_ticks(ax, "y", y_locations, format_labels(table.columns), style)
