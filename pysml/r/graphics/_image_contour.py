"""Plots of a function on a rectangular grid, where z[i, j] is the value at x[i], y[j]."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Floats
from ...plots.statistics import compute_pretty_breaks
from ._axes import draw_titles, prepare_axes
from ._coercion import format_labels, format_text, get_field, to_matrix, to_vector
from ._colors import to_rgba
from ._device import panel
from ._style import Style

_IGNORED_PERSP_ARGUMENTS = ("r", "d", "scale", "ltheta", "lphi", "ticktype", "nticks")


def resolve_grid(
    x: Any, y: Any, z: Any, allows_edges: bool = False
) -> tuple[Floats, Floats, Floats]:
    """Return validated `x`, `y` and `z`, with NaN for the non-finite values of `z`.

    If `allows_edges` is True, `x` and `y` may have one more element than their dimension of `z`.
    """
    if z is None and get_field(x, "z") is not None:
        x, y, z = (get_field(x, name) for name in "xyz")
    elif z is None:
        x, z = None, x
    if np.ndim(z) != 2:
        raise InputError("z must be a matrix, with a row for each x and a column for each y.")
    z, axes = to_matrix("z", z), []
    for name, values, length in zip("xy", (x, y), z.shape, strict=True):
        coordinates = np.linspace(0, 1, length) if values is None else to_vector(name, values)
        if len(coordinates) not in (length, length + allows_edges):
            raise InputError(f"{name} has {len(coordinates)} values, but z has shape {z.shape}.")
        if not (np.diff(coordinates) > 0).all():
            raise InputError(f"{name} must be increasing.")
        axes.append(coordinates)
    if not np.isfinite(z).any():
        raise InputError("z has no finite value.")
    return axes[0], axes[1], np.where(np.isfinite(z), z, np.nan)


def _compute_z_range(z: Floats, zlim: Any) -> tuple[float, float]:
    values = z if zlim is None else to_vector("zlim", zlim)
    return np.nanmin(values), np.nanmax(values)


def compute_default_levels(z: Floats, zlim: Any, nlevels: int) -> Floats:
    """Return about `nlevels` round numbers that span `zlim`, or else the range of `z`."""
    level_count = input_validation.validate_integer("nlevels", nlevels, minimum=1)
    return compute_pretty_breaks(*_compute_z_range(z, zlim), level_count, level_count // 3)


def contour(
    x: Any = None,
    y: Any = None,
    z: Any = None,
    nlevels: int = 10,
    levels: Any = None,
    labels: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    zlim: Any = None,
    labcex: float = 0.6,
    drawlabels: bool = True,
    *,
    add: bool = False,
    **pars: Any,
) -> None:
    """Draw the contour lines of a function on a grid.

    Parameters
    ----------
    x, y : array-like, optional
        The increasing grid coordinates, by default equally spaced from 0 to 1. Without `z`, `x`
        is the matrix itself or an object with fields `x`, `y` and `z`.
    z : array-like of shape (len(x), len(y)), optional
        The values: `z[i, j]` belongs to `x[i]` and `y[j]`. Non-finite values are not drawn.
    nlevels : int, default=10
        The approximate number of contour levels, if `levels` is omitted.
    levels : float or array-like, optional
        The values of `z` at which to draw lines. The default is round numbers that span `zlim`.
    labels : array-like, optional
        The label of each level, recycled. The default is its value.
    xlim, ylim : array-like of shape (2,), optional
        The axis limits. By default they cover the data.
    zlim : array-like of shape (2,), optional
        The range of the default levels. The default is the range of `z`.
    labcex : float, default=0.6
        The size multiplier of the labels.
    drawlabels : bool, default=True
        Whether to label the lines.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    **pars
        Other graphical parameters; see `par`. `col`, `lty` and `lwd` are recycled over the levels.

    Raises
    ------
    InputError
        If `x` or `y` is not increasing or does not match the shape of `z`.
    """
    style = Style.from_call("contour", locals(), ("method", "vfont"))
    x, y, z = resolve_grid(x, y, z)
    if min(z.shape) < 2:
        raise InputError(f"z must have at least two rows and two columns, not shape {z.shape}.")
    if levels is None:
        levels = compute_default_levels(z, zlim, nlevels)
    ax, levels = prepare_axes(style, x, y), to_vector("levels", levels)
    strings = format_labels(levels if labels is None else labels)
    colors, widths, linestyles = style.get_line_styles(len(levels))
    # matplotlib requires strictly increasing levels.
    indices = np.unique(levels, return_index=True)[1]
    indices = indices[(levels[indices] >= np.nanmin(z)) & (levels[indices] < np.nanmax(z))]
    if not len(indices):
        return
    contours = ax.contour(
        x, y, z.T, levels[indices], colors=colors[indices], linewidths=widths[indices]
    )
    contours.set(
        linestyle=[linestyles[index] for index in indices], zorder=style.artist_options["zorder"]
    )
    if drawlabels:
        label_by_level = {levels[index]: strings[index % len(strings)] for index in indices}
        ax.clabel(contours, fmt=label_by_level, fontsize=12 * labcex)


def image(
    x: Any = None,
    y: Any = None,
    z: Any = None,
    zlim: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    col: Any = None,
    add: bool = False,
    xaxs: str = "i",
    yaxs: str = "i",
    xlab: Any = None,
    ylab: Any = None,
    breaks: Any = None,
    **pars: Any,
) -> None:
    """Draw a matrix as a grid of colored cells.

    `x` and `y` are the cell centers or, with one more element, the cell edges.

    Parameters
    ----------
    x, y : array-like, optional
        The increasing grid coordinates, by default equally spaced from 0 to 1. Without `z`, `x`
        is the matrix itself or an object with fields `x`, `y` and `z`.
    z : array-like of shape (len(x), len(y)), optional
        The values: `z[i, j]` belongs to `x[i]` and `y[j]`. Non-finite values are not drawn.
    zlim : array-like of shape (2,), optional
        The range that is divided equally among the colors. Cells outside it are not drawn. The
        default is the range of `z`.
    xlim, ylim : array-like of shape (2,), optional
        The axis limits. By default they cover the data.
    col : array-like of colors, optional
        The colors, from low to high values. The default is 12 colors from yellow to red.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    xaxs, yaxs : {"i", "r"}, default="i"
        Whether the axis range is exact ("i") or extended by 4% at each end ("r").
    xlab, ylab : str, optional
        The axis labels.
    breaks : array-like, optional
        The edges of the color intervals, one more than there are colors. It overrides `zlim`.
    **pars
        Other graphical parameters. See `par`.

    Raises
    ------
    InputError
        If `x` or `y` is not increasing or does not match the shape of `z`.
    """
    style = Style.from_call("image", locals(), ("useRaster", "oldstyle"))
    from matplotlib import colormaps
    from matplotlib.colors import ListedColormap

    x, y, z = resolve_grid(x, y, z, allows_edges=True)
    x, y = _compute_cell_edges(x, z.shape[0]), _compute_cell_edges(y, z.shape[1])
    colors = colormaps["YlOrRd"](np.linspace(0, 1, 12)) if col is None else to_rgba(col)
    edge_count = len(colors) + 1
    edges = np.linspace(*_compute_z_range(z, zlim), edge_count)
    if breaks is not None and len(edges := np.sort(to_vector("breaks", breaks))) != edge_count:
        raise InputError(
            f"breaks must have {edge_count} values for {len(colors)} colors, not {len(edges)}."
        )
    color_indices = np.searchsorted(edges[1:-1], z, "right" if breaks is None else "left")
    prepare_axes(style, x, y).pcolormesh(
        x,
        y,
        np.where((z >= edges[0]) & (z <= edges[-1]), color_indices, np.nan).T,
        cmap=ListedColormap(colors),
        vmin=-0.5,
        vmax=len(colors) - 0.5,
        **style.artist_options,
    )


def _compute_cell_edges(coordinates: Floats, cell_count: int) -> Floats:
    """Return the edges of `cell_count` cells whose centers or edges are `coordinates`."""
    if len(coordinates) > cell_count:
        return coordinates
    half_steps = np.diff(coordinates) / 2 if cell_count > 1 else np.array([0.5])
    inner_edges = coordinates[:-1] + half_steps[: cell_count - 1]
    return np.concatenate(
        [coordinates[:1] - half_steps[0], inner_edges, coordinates[-1:] + half_steps[-1]]
    )


def persp(
    x: Any = None,
    y: Any = None,
    z: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    zlim: Any = None,
    xlab: Any = "x",
    ylab: Any = "y",
    zlab: Any = "z",
    main: Any = None,
    sub: Any = None,
    theta: float = 0,
    phi: float = 15,
    *,
    expand: float = 1,
    col: Any = "white",
    border: Any = "black",
    shade: Any = None,
    box: bool = True,
    **pars: Any,
) -> None:
    """Draw a function on a grid as a 3-D surface.

    Only titles can be added to the plot afterwards.

    Parameters
    ----------
    x, y : array-like, optional
        The increasing grid coordinates, by default equally spaced from 0 to 1. Without `z`, `x`
        is the matrix itself or an object with fields `x`, `y` and `z`.
    z : array-like of shape (len(x), len(y)), optional
        The values: `z[i, j]` belongs to `x[i]` and `y[j]`. Non-finite values are not drawn.
    xlim, ylim, zlim : array-like of shape (2,), optional
        The axis limits. By default they cover the data.
    xlab : str, default="x"
        The label of the x axis.
    ylab : str, default="y"
        The label of the y axis.
    zlab : str, default="z"
        The label of the z axis.
    main, sub : str, optional
        The title above the plot and the subtitle below it.
    theta : float, default=0
        The azimuth of the viewpoint, in degrees.
    phi : float, default=15
        The elevation of the viewpoint, in degrees.
    expand : float, default=1
        The length of the z axis relative to the other two.
    col : color or array-like, default="white"
        The facet colors, recycled with `x` varying fastest.
    border : color, default="black"
        The color of the facet edges. NaN omits them.
    shade : float, optional
        Any positive value enables shading by a light source.
    box : bool, default=True
        Whether to draw the axes.
    **pars
        Other graphical parameters. See `par`.

    Raises
    ------
    InputError
        If `x` or `y` is not increasing or does not match the shape of `z`.
    """
    style = Style.from_call("persp", locals(), _IGNORED_PERSP_ARGUMENTS)
    from ...plots.surfaces import resolve_3d_axes

    x, y, z = resolve_grid(x, y, z)
    facet_colors = style.get_colors((len(x) - 1) * (len(y) - 1)).reshape(len(y) - 1, len(x) - 1, 4)
    ax, is_shaded = resolve_3d_axes(panel()), shade is not None and shade > 0
    surface = ax.plot_surface(
        *np.meshgrid(x, y), z.T, rstride=1, cstride=1, facecolors=facet_colors, shade=is_shaded
    )
    surface.set(edgecolor=style.get_colors(1, "border"), linewidth=0.3)
    ax.view_init(phi, theta - 90)
    ax.set_box_aspect(
        (1, 1, input_validation.validate_float("expand", expand, exclusive_minimum=0)), zoom=0.85
    )
    ax.set(**style.get_limits("xlim", "ylim", "zlim"))
    ax.set_zlabel(format_text(zlab))
    draw_titles(ax, style)
    if not box:
        ax.set_axis_off()
