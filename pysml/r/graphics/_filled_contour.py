"""Filled contours with a color key."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ._axes import prepare_axes
from ._coercion import to_vector
from ._colors import to_rgba
from ._image_contour import compute_default_levels, resolve_grid
from ._style import Style


def filled_contour(
    x: Any = None,
    y: Any = None,
    z: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    zlim: Any = None,
    levels: Any = None,
    nlevels: int = 20,
    color_palette: Any = None,
    col: Any = None,
    *,
    xaxs: str = "i",
    yaxs: str = "i",
    **pars: Any,
) -> None:
    """Fill the areas between the contour lines of a function on a grid, and draw a color key.

    Parameters
    ----------
    x, y, z : array-like, optional
        The grid and its values, as for `contour`.
    xlim, ylim : array-like of shape (2,), optional
        The axis limits. By default they cover the data.
    zlim : array-like of shape (2,), optional
        The range of the default levels. The default is the range of `z`.
    levels : array-like, optional
        The increasing edges of the color intervals. The default is round numbers that span `zlim`.
    nlevels : int, default=20
        The approximate number of levels, if `levels` is omitted.
    color_palette : callable, optional
        A function that returns a given number of colors. The default runs from yellow to red.
    col : array-like of colors, optional
        The color of each interval, recycled. It overrides `color_palette`.
    xaxs, yaxs : {"i", "r"}, default="i"
        Whether the axis range is exact ("i") or extended by 4% at each end ("r").
    **pars
        Titles as in `plot`, and other graphical parameters. See `par`.
    """
    style = Style.from_call("filled_contour", locals())
    from matplotlib import colormaps

    x, y, z = resolve_grid(x, y, z)
    edges = compute_default_levels(z, zlim, nlevels) if levels is None else levels
    edges = to_vector("levels", edges)
    if min(z.shape) < 2 or len(edges) < 2 or not (np.diff(edges) > 0).all():
        raise InputError("z needs two rows and two columns, and levels two increasing values.")
    count = len(edges) - 1
    col = color_palette(count) if col is None and color_palette else col
    colors = colormaps["YlOrRd"](np.linspace(0, 1, count)) if col is None else to_rgba(col)
    ax = prepare_axes(style, x, y)
    areas = ax.contourf(x, y, z.T, edges, colors=np.resize(colors, (count, 4)))
    ax.figure.colorbar(areas, ax=ax)
