"""Histograms."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Floats
from ...plots.statistics import compute_pretty_breaks
from ...smoothers.density import assign_bins, compute_bin_count
from ._annotation import text
from ._axes import prepare_axes
from ._coercion import get_series_name, is_factor, to_vector
from ._primitives import draw_rectangles
from ._results import Result
from ._style import Style

_BIN_COUNT_RULES = ("sturges", "scott", "fd", "freedman-diaconis")


def hist(
    x: Any,
    breaks: Any = "Sturges",
    freq: bool | None = None,
    probability: bool | None = None,
    include_lowest: bool = True,
    right: bool = True,
    fuzz: float = 1e-7,
    density: Any = None,
    angle: Any = 45,
    col: Any = "lightgray",
    border: Any = None,
    main: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    xlab: Any = None,
    ylab: Any = None,
    axes: bool = True,
    plot: bool = True,
    labels: Any = False,
    nclass: int | None = None,
    *,
    add: bool = False,
    **pars: Any,
) -> Result:
    """Compute and draw a histogram.

    Parameters
    ----------
    x : array-like
        The observations. Missing and infinite values are dropped.
    breaks : {"Sturges", "Scott", "FD"}, int, array-like or callable, default="Sturges"
        A rule for the number of bins ("FD" is Freedman-Diaconis), that number, the bin edges, or
        a function of the observations that returns one of these. A number of bins is
        approximate, because the edges are chosen to be round numbers.
    freq : bool, optional
        Whether the bars show counts instead of densities. By default they do if all bins are
        equally wide.
    probability : bool, optional
        The negation of `freq`, which it overrides.
    include_lowest : bool, default=True
        Whether both outermost edges belong to a bin.
    right : bool, default=True
        Whether a bin contains its right edge instead of its left edge.
    fuzz : float, default=1e-7
        The distance, relative to the bin width, within which a value counts as equal to an edge.
    density : float, optional
        R's hatching density in lines per inch, rendered as a fill with opacity `density / 50`.
    angle : float, default=45
        Ignored; accepted for compatibility with R.
    col : color or array-like, default="lightgray"
        The fill colors, recycled over the bars.
    border : color or array-like, optional
        The outline colors, recycled. NaN omits the outlines. The default is `par("fg")`.
    main : str, optional
        The title. The default is "Histogram of" and the name of `x`.
    xlim, ylim : array-like of shape (2,), optional
        The axis limits. By default they cover the data.
    xlab, ylab : str, optional
        The axis labels. The defaults are the name of `x`, and "Frequency" or "Density".
    axes : bool, default=True
        Whether to draw the axes.
    plot : bool, default=True
        Whether to draw the histogram, in addition to computing it.
    labels : bool or array-like, default=False
        Whether to write each bar's height above it, or the text to write there.
    nclass : int, optional
        An approximate number of bins, which overrides `breaks`.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    **pars
        Other graphical parameters. See `par`.

    Returns
    -------
    types.SimpleNamespace
        The bin edges `breaks`; the `counts`, `density` and midpoints `mids` of the bins; the
        variable name `xname`; and `equidist`, whether all bins are equally wide.

    Raises
    ------
    InputError
        If `x` is a factor or has no finite value, or `breaks` does not span it.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import graphics
    >>> histogram = graphics.hist(datasets.load("cats").Bwt, breaks=4, plot=False)
    >>> histogram.breaks, histogram.counts
    (array([2. , 2.5, 3. , 3.5, 4. ]), array([61, 47, 27,  9]))
    """
    style, values = Style.from_call("hist", locals()), to_vector("x", x)
    if is_factor(x) or not (values := values[np.isfinite(values)]).size:
        raise InputError("x must be numeric and have at least one finite value.")
    edges = _compute_bin_edges(values, breaks if nclass is None else nclass)
    widths = np.diff(edges)
    bin_indices = assign_bins(values, edges, right, include_lowest, fuzz)
    if ((bin_indices < 0) | (bin_indices >= len(widths))).any():
        raise InputError(f"breaks must span x, from {values.min():g} to {values.max():g}.")
    counts = np.bincount(bin_indices, minlength=len(widths))
    histogram = Result(
        breaks=edges,
        counts=counts,
        density=counts / (len(values) * widths),
        mids=(edges[1:] + edges[:-1]) / 2,
        xname=get_series_name(x) or "x",
        equidist=bool(np.ptp(widths) < 1e-7 * np.ptp(edges)),
    )
    if probability is not None:
        style = style.override_values(freq=not probability)
    if plot:
        draw_histogram(histogram, style)
    return histogram


def _compute_bin_edges(values: Floats, breaks: Any) -> Floats:
    if callable(breaks):
        breaks = breaks(values)
    if isinstance(breaks, str):
        rule = input_validation.match_option("breaks", breaks.lower(), _BIN_COUNT_RULES)
        breaks = compute_bin_count(values, rule)
    if len(edges := np.unique(to_vector("breaks", breaks))) > 1:
        return edges
    bin_count = input_validation.validate_integer("breaks", edges, 1, 1e6)
    return compute_pretty_breaks(values.min(), values.max(), bin_count, min_interval_count=1)


def draw_histogram(histogram: Any, style: Style) -> None:
    """Draw a result of `hist`."""
    shows_counts = style.arguments.get("freq", histogram.equidist)
    heights, edges = histogram.counts if shows_counts else histogram.density, histogram.breaks
    style = style.add_defaults(
        main=f"Histogram of {histogram.xname}",
        xlab=histogram.xname,
        ylab="Frequency" if shows_counts else "Density",
        col="lightgray",
        frame_plot=False,
    )
    ax = prepare_axes(style, edges, [0, heights.max()])
    draw_rectangles(ax, (edges[:-1], 0, edges[1:], heights), style)
    if (labels := style.arguments.get("labels", False)) is not False:
        labels = heights.round(3) if labels is True else labels
        text(histogram.mids, heights, labels, adj=(0.5, 0), xpd=True)
