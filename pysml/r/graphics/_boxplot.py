"""Box plots."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ...plots.statistics import compute_box_statistics
from ._axes import prepare_axes, set_category_ticks
from ._coercion import (
    evaluate_formula,
    flatten_values,
    format_labels,
    is_formula,
    to_factor,
    to_matrix,
    to_vector,
)
from ._primitives import draw_points, draw_rectangles, draw_segments
from ._results import Result
from ._style import Style

_IGNORED_ARGUMENTS = (
    *("notch", "outpch", "outcol", "outcex"),
    *("medcol", "medlwd", "whisklty", "staplewex"),
)


def boxplot(
    x: Any,
    *more: Any,
    data: Any = None,
    subset: Any = None,
    range: float = 1.5,
    varwidth: bool = False,
    outline: bool = True,
    names: Any = None,
    plot: bool = True,
    border: Any = "black",
    col: Any = "lightgray",
    boxwex: float = 0.8,
    horizontal: bool = False,
    add: bool = False,
    at: Any = None,
    **pars: Any,
) -> Result:
    """Compute and draw box-and-whisker plots.

    Parameters
    ----------
    x : array-like, dict, pandas.DataFrame or str
        One sample, a list or dict of samples, a matrix or data frame with one sample per column,
        or a formula such as "y ~ group". Missing values are dropped.
    *more : array-like
        Further samples, if `x` is one sample; or the data, if `x` is a formula.
    data : pandas.DataFrame or dict, optional
        The variables of the formula, if `x` is one.
    subset : array-like, optional
        The rows of `data` to use, as a boolean mask or 0-based indices.
    range : float, default=1.5
        The maximum whisker length, as a multiple of the box length. Values beyond it are
        outliers. With 0, the whiskers extend to the extremes.
    varwidth : bool, default=False
        Whether box widths are proportional to the square roots of the sample sizes.
    outline : bool, default=True
        Whether to draw the outliers.
    names : array-like, optional
        A label for each box. The default is the sample names or group levels.
    plot : bool, default=True
        Whether to draw the boxes, in addition to computing their statistics.
    border : color or array-like, default="black"
        The colors of the lines and outliers, recycled over the boxes.
    col : color or array-like, default="lightgray"
        The fill colors, recycled over the boxes.
    boxwex : float, default=0.8
        The box width in axis units. A single box has half that width.
    horizontal : bool, default=False
        Whether the boxes are horizontal. `ylim` always refers to the axis of the values.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    at : array-like, optional
        The locations of the boxes. The default is 1, 2, and so on.
    **pars
        Titles and limits as in `plot`, and other graphical parameters. See `par`.

    Returns
    -------
    types.SimpleNamespace
        `stats` has one column per box, with the lower whisker end, lower hinge, median, upper
        hinge and upper whisker end. `n` has the sample sizes, `out` the outliers, `group` the
        1-based box index of each outlier, and `names` the box labels.

    Raises
    ------
    InputError
        If a formula has no response or no group, or `names` has the wrong length.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import graphics
    >>> boxes = graphics.boxplot("Hwt ~ Sex", data=datasets.load("cats"), plot=False)
    >>> boxes.names, boxes.stats[2]
    (['F', 'M'], array([ 9.1, 11.4]))
    """
    style = Style.from_call("boxplot", locals(), _IGNORED_ARGUMENTS)
    if is_formula(x):
        x, *labels = split_formula(x, more[0] if more else data, subset)
        xlab, ylab = labels if horizontal else labels[::-1]
        style, more = style.add_defaults(xlab=xlab, ylab=ylab), ()
    sample_by_name = collect_samples(x, more)
    samples = [values[~np.isnan(values)] for values in sample_by_name.values()]
    boxes = [compute_box_statistics(values, range) for values in samples]
    result = Result(
        stats=np.transpose([statistics for statistics, _ in boxes]),
        n=np.array([len(values) for values in samples]),
        out=np.concatenate([outliers for _, outliers in boxes]),
        group=np.repeat(np.arange(1, len(boxes) + 1), [len(outliers) for _, outliers in boxes]),
        names=list(sample_by_name if names is None else names),
    )
    if len(result.names) != len(boxes):
        raise InputError(f"names has {len(result.names)} names for {len(boxes)} boxes.")
    if plot:
        _draw_boxes(result, style)
    return result


def split_formula(formula: str, data: Any, subset: Any) -> tuple[dict[str, Floats], str, str]:
    """Return the response of `formula` by group, its name, and the names of the groupings."""
    response, groupings = evaluate_formula(formula, data, subset)
    if response is None or not groupings:
        raise InputError(f"The formula must have the form 'y ~ group', not {formula!r}.")
    grouping_names = " : ".join(str(grouping.name) for grouping in groupings)
    return split_by_groups(response, groupings), response.name, grouping_names


def split_by_groups(values: Any, groupings: list[Any]) -> dict[str, Floats]:
    """Split `values` by every combination of levels. The first of `groupings` varies fastest."""
    vector, mask_by_name = to_vector("y", values), {"": np.ones(len(values), bool)}
    for grouping in map(to_factor, groupings):
        if len(grouping) != len(vector):
            raise InputError(
                f"The grouping variable has {len(grouping)} values and y has {len(vector)}."
            )
        mask_by_name = {
            f"{name}.{level}" if name else level: mask & (grouping.codes == code)
            for code, level in enumerate(grouping.levels)
            for name, mask in mask_by_name.items()
        }
    return {name: vector[mask] for name, mask in mask_by_name.items()}


def collect_samples(x: Any, other_samples: tuple[Any, ...]) -> dict[str, Floats]:
    """Return the samples by name, or else by their 1-based numbers."""
    if isinstance(x, (Mapping, pd.DataFrame)):
        return {str(name): to_vector(str(name), values) for name, values in x.items()}
    is_nested = isinstance(x, (list, tuple)) and len(x) and np.ndim(x[0])
    samples = x if is_nested else to_matrix("x", x).T if np.ndim(x) == 2 else (x, *other_samples)
    return {str(index): to_vector("x", sample) for index, sample in enumerate(samples, 1)}


def _draw_boxes(result: Result, style: Style) -> None:
    box_count, is_horizontal = len(result.n), bool(style["horizontal"])
    centers = (
        np.arange(1.0, box_count + 1) if style["at"] is None else style.get_numbers("at", box_count)
    )
    relative_width = np.sqrt(result.n / result.n.max()) if style["varwidth"] else 1
    half_width = style["boxwex"] / 2 * relative_width
    half_width = half_width / 2 if box_count == 1 else half_width
    outlier_slice = slice(None if style["outline"] else 0)
    outliers, outlier_boxes = result.out[outlier_slice], result.group[outlier_slice] - 1
    extents = [(centers.min() - 0.5, centers.max() + 0.5), np.append(result.stats, outliers)]
    if is_horizontal:  # In R, `ylim` refers to the axis of the values in both orientations.
        style = style.override_values(xlim=style["ylim"], ylim=style["xlim"])
    ax = prepare_axes(style, *extents[:: -1 if is_horizontal else 1])

    def orient_coordinates(x0: Any, y0: Any, x1: Any, y1: Any) -> list[Any]:
        return [y0, x0, y1, x1] if is_horizontal else [x0, y0, x1, y1]

    lower_whisker, lower_hinge, median, upper_hinge, upper_whisker = result.stats
    left, right = centers - half_width, centers + half_width
    line_style = style.override_values(col=style["border"])
    draw_rectangles(ax, orient_coordinates(left, lower_hinge, right, upper_hinge), style)
    median_lines = orient_coordinates(left, median, right, median)
    draw_segments(ax, median_lines, line_style.override_values(lwd=2.5))
    for hinge, end in ((lower_hinge, lower_whisker), (upper_hinge, upper_whisker)):
        whiskers = orient_coordinates(centers, hinge, centers, end)
        caps = orient_coordinates(centers - half_width / 2, end, centers + half_width / 2, end)
        draw_segments(ax, whiskers, line_style.override_values(lty="dashed"))
        draw_segments(ax, caps, line_style)
    x, y = orient_coordinates(centers[outlier_boxes], outliers, None, None)[:2]
    outlier_colors = np.resize(flatten_values(style["border"]), box_count)[outlier_boxes]
    draw_points(ax, x, y, line_style.override_values(col=outlier_colors))
    if not style["add"]:
        labels = [] if result.names == ["1"] else format_labels(result.names)
        set_category_ticks(ax, "y" if is_horizontal else "x", centers[: len(labels)], labels, style)
