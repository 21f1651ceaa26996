"""Straight lines and geometric shapes."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ._axes import draw_frame, prepare_axes
from ._coercion import get_field, recycle_vectors, resolve_coordinates, to_matrix, to_vector
from ._device import get_current_axes
from ._primitives import draw_polygons, draw_rectangles, draw_segments
from ._style import Style

_POINTS_PER_INCH = 72


def abline(
    a: Any = None,
    b: Any = None,
    h: Any = None,
    v: Any = None,
    reg: Any = None,
    coef: Any = None,
    untf: bool = False,
    **pars: Any,
) -> None:
    """Add straight lines across the current plot.

    Parameters
    ----------
    a : float, array-like or model, optional
        The intercept. Without `b`, a value for `coef` or `reg`.
    b : float, optional
        The slope.
    h : float or array-like, optional
        The y coordinates of horizontal lines.
    v : float or array-like, optional
        The x coordinates of vertical lines.
    reg : model, optional
        A fitted model whose first two `coefficients` are the intercept and slope. A single
        coefficient is the slope of a line through the origin.
    coef : array-like of shape (2,), optional
        The intercept and slope.
    untf : bool, default=False
        Whether, on logarithmic axes, the equation relates the original values instead of their
        base-10 logarithms. The line is then curved.
    **pars
        Graphical parameters, such as `col`, `lty` and `lwd`. See `par`.
    """
    style, ax = Style.from_call("abline", locals()), get_current_axes()
    line = next((argument for argument in (reg, coef, a) if argument is not None), None)
    if line is not None:
        intercept, slope = _resolve_coefficients(line, b)
        is_log_x, is_log_y = ax.get_xscale() == "log", ax.get_yscale() == "log"
        create_grid: Any = np.geomspace if is_log_x else np.linspace
        x = create_grid(*ax.get_xlim(), 101 if untf else 2)
        y = intercept + slope * (np.log10(x) if is_log_x and not untf else x)
        y = 10**y if is_log_y and not untf else y
        ax.plot(x, y, **style.get_line_options(), **style.artist_options)
    if h is not None:
        _draw_reference_lines(ax, "y", to_vector("h", h), style)
    if v is not None:
        _draw_reference_lines(ax, "x", to_vector("v", v), style)


def _resolve_coefficients(line: Any, slope: Any) -> tuple[float, float]:
    """Return the intercept and slope. `line` is a model, both coefficients, or the intercept."""
    model_coefficients = get_field(line, "coefficients")
    values = to_vector("a", line if model_coefficients is None else model_coefficients)
    if slope is not None:
        values = np.append(values[:1], to_vector("b", slope)[:1])
    elif model_coefficients is not None and len(values) == 1:
        values = np.append(0, values)
    if len(values) < 2:
        raise InputError("abline requires an intercept a and a slope b, or h or v.")
    return values[0], values[1]


def _draw_reference_lines(
    ax: Any, axis_name: str, locations: Any, style: Style, span: tuple[float, float] = (0, 1)
) -> None:
    """Draw lines perpendicular to an axis at `locations`, over the fraction `span` of the panel."""
    start, end = (np.full(len(locations), fraction) for fraction in span)
    if axis_name == "x":
        draw_segments(
            ax, [locations, start, locations, end], style, transform=ax.get_xaxis_transform()
        )
    else:
        draw_segments(
            ax, [start, locations, end, locations], style, transform=ax.get_yaxis_transform()
        )


def _resolve_endpoints(x0: Any, y0: Any, x1: Any, y1: Any) -> list[Any]:
    if x1 is None and y1 is None:
        raise InputError("At least one of the end coordinates x1 and y1 is required.")
    return recycle_vectors(x0=x0, y0=y0, x1=x0 if x1 is None else x1, y1=y0 if y1 is None else y1)


def segments(
    x0: Any,
    y0: Any,
    x1: Any = None,
    y1: Any = None,
    col: Any = None,
    lty: Any = None,
    lwd: Any = None,
    **pars: Any,
) -> None:
    """Add line segments to the current plot.

    Parameters
    ----------
    x0, y0 : float or array-like
        The start coordinates. All four coordinates are recycled to the longest.
    x1, y1 : float or array-like, optional
        The end coordinates. At least one is required; the other defaults to `x0` or `y0`.
    col : color or array-like, optional
        The colors, recycled over the segments.
    lty : int, str or array-like, optional
        The line types, recycled; see `par`.
    lwd : float or array-like, optional
        The line widths, recycled.
    **pars
        Other graphical parameters. See `par`.
    """
    style = Style.from_call("segments", locals())
    draw_segments(get_current_axes(), _resolve_endpoints(x0, y0, x1, y1), style)


def arrows(
    x0: Any,
    y0: Any,
    x1: Any = None,
    y1: Any = None,
    length: float = 0.25,
    angle: float = 30,
    code: int = 2,
    col: Any = None,
    lty: Any = None,
    lwd: Any = None,
    **pars: Any,
) -> None:
    """Add arrows to the current plot.

    Parameters
    ----------
    x0, y0 : float or array-like
        The start coordinates. All four coordinates are recycled to the longest.
    x1, y1 : float or array-like, optional
        The end coordinates. At least one is required; the other defaults to `x0` or `y0`.
    length : float, default=0.25
        The length of an arrowhead's edges, in inches. 0 omits the heads.
    angle : float, default=30
        The angle between those edges and the shaft, in degrees. 90 draws error bars.
    code : {0, 1, 2, 3}, default=2
        Whether there is no head (0), or one at the start (1), the end (2) or both (3).
    col : color or array-like, optional
        The colors, recycled over the arrows.
    lty : int, str or array-like, optional
        The line types, recycled; see `par`.
    lwd : float or array-like, optional
        The line widths, recycled.
    **pars
        Other graphical parameters. See `par`.
    """
    style, ax = Style.from_call("arrows", locals()), get_current_axes()
    from matplotlib.patches import FancyArrowPatch

    endpoints = np.transpose(_resolve_endpoints(x0, y0, x1, y1))
    head_code = input_validation.validate_integer("code", code, maximum=3) if length else 0
    arrow_style = ("-", "<-", "->", "<->")[head_code]
    # An edge of the head: the real part is parallel to the shaft, the imaginary part normal to it.
    edge = _POINTS_PER_INCH * length * np.exp(1j * np.radians(angle))
    head_options = {}
    if head_code and angle == 90:
        arrow_style = "|-|"
        head_options = {"widthA": edge.imag * (code != 2), "widthB": edge.imag * (code != 1)}
    elif head_code:
        head_options = {"head_length": max(edge.real, 1e-3), "head_width": edge.imag}
    for index in np.flatnonzero(np.isfinite(endpoints).all(axis=1)):
        options = style.select_element(int(index), ("col", "lty", "lwd")).get_line_options()
        start, end = tuple(endpoints[index, :2]), tuple(endpoints[index, 2:])
        arrow = FancyArrowPatch(start, end, shrinkA=0, shrinkB=0, **options, **style.artist_options)
        arrow.set_arrowstyle(arrow_style, **head_options)
        ax.add_artist(arrow)


def polygon(
    x: Any,
    y: Any = None,
    density: Any = None,
    angle: Any = 45,
    border: Any = None,
    col: Any = None,
    lty: Any = None,
    **pars: Any,
) -> None:
    """Add polygons to the current plot.

    Parameters
    ----------
    x : array-like
        The x coordinates of the vertices. Without `y`, a two-column matrix or an object with
        fields `x` and `y`. A missing value starts a new polygon.
    y : array-like, optional
        The y coordinates of the vertices.
    density : float, optional
        R's hatching density in lines per inch, rendered as a fill with opacity `density / 50`.
    angle : float, default=45
        Ignored; accepted for compatibility with R.
    border : color or array-like, optional
        The outline colors, recycled. NaN omits the outlines. The default is `par("fg")`.
    col : color or array-like, optional
        The fill colors, recycled over the polygons. By default they are not filled.
    lty : int, str or array-like, optional
        The line types of the outlines; see `par`.
    **pars
        Other graphical parameters. See `par`.
    """
    style = Style.from_call("polygon", locals(), ["fillOddEven"])
    vertices = np.column_stack(resolve_coordinates(x, y)[:2])
    parts = np.split(vertices, np.flatnonzero(np.isnan(vertices).any(axis=1)))
    outlines = [part[np.isfinite(part).all(axis=1)] for part in parts]
    draw_polygons(get_current_axes(), [outline for outline in outlines if len(outline)], style)


def rect(
    xleft: Any,
    ybottom: Any,
    xright: Any,
    ytop: Any,
    density: Any = None,
    angle: Any = 45,
    col: Any = None,
    border: Any = None,
    lty: Any = None,
    lwd: Any = None,
    **pars: Any,
) -> None:
    """Add rectangles to the current plot.

    Parameters
    ----------
    xleft, ybottom, xright, ytop : float or array-like
        The coordinates of the sides, recycled to the longest.
    density : float, optional
        R's hatching density in lines per inch, rendered as a fill with opacity `density / 50`.
    angle : float, default=45
        Ignored; accepted for compatibility with R.
    col : color or array-like, optional
        The fill colors, recycled over the rectangles. By default they are not filled.
    border : color or array-like, optional
        The outline colors, recycled. NaN omits the outlines. The default is `par("fg")`.
    lty : int, str or array-like, optional
        The line types, recycled; see `par`.
    lwd : float or array-like, optional
        The line widths, recycled.
    **pars
        Other graphical parameters. See `par`.
    """
    style = Style.from_call("rect", locals())
    bounds = recycle_vectors(xleft=xleft, ybottom=ybottom, xright=xright, ytop=ytop)
    draw_rectangles(get_current_axes(), bounds, style)


def symbols(
    x: Any,
    y: Any = None,
    circles: Any = None,
    squares: Any = None,
    rectangles: Any = None,
    *,
    inches: Any = True,
    add: bool = False,
    fg: Any = None,
    bg: Any = None,
    **pars: Any,
) -> None:
    """Draw circles, squares or rectangles whose sizes represent data.

    Parameters
    ----------
    x : array-like
        The x coordinates of the centers. Without `y`, a two-column matrix or an object with
        fields `x` and `y`.
    y : array-like, optional
        The y coordinates of the centers.
    circles : float or array-like, optional
        The radii of circles.
    squares : float or array-like, optional
        The side lengths of squares.
    rectangles : array-like of shape (n, 2), optional
        The widths and heights of rectangles.
    inches : bool or float, default=True
        The length in inches to which the largest size is scaled; True means 1. If False, the
        sizes are in axis units.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    fg : color or array-like, optional
        The outline colors. The default is `col`.
    bg : color or array-like, optional
        The fill colors. By default the symbols are not filled.
    **pars
        Titles and limits as in `plot`, and other graphical parameters. See `par`.

    Raises
    ------
    InputError
        Unless exactly one of `circles`, `squares` and `rectangles` is set.
    """
    style = Style.from_call("symbols", locals())
    size_arguments = [sizes for sizes in (circles, squares, rectangles) if sizes is not None]
    if len(size_arguments) != 1:
        raise InputError("symbols requires exactly one of circles, squares and rectangles.")
    points, sizes = resolve_coordinates(x, y), to_matrix("The sizes", size_arguments[0])
    sizes = np.resize(sizes, (len(points.x), sizes.shape[1]))[:, [0, -1]]
    if circles is None:
        unit_shape = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
    else:
        angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)
        unit_shape = np.column_stack([np.cos(angles), np.sin(angles)])
    centers, shapes = np.column_stack(points[:2]), unit_shape * sizes[:, None]
    outlines = centers[:, None] + shapes
    extents = centers + np.ptp(centers, axis=0) * [[[-0.15]], [[0.15]]] if inches else outlines
    axes_style = style.add_defaults(xlab=points.xlab, ylab=points.ylab)
    ax = prepare_axes(axes_style, extents[..., 0], extents[..., 1])
    shape_style = style.override_values(col=bg, border=style["col"] if fg is None else fg)
    if not inches:
        draw_polygons(ax, outlines, shape_style)
        return
    draw_polygons(ax, shapes * float(inches) / np.nanmax(sizes), shape_style)
    ax.collections[-1].set(offsets=centers, offset_transform=ax.transData)
    ax.collections[-1].set_transform(ax.figure.dpi_scale_trans)


def rug(
    x: Any, ticksize: float = 0.03, side: int = 1, lwd: float = 0.5, col: Any = None, **pars: Any
) -> None:
    """Mark data values with short lines along one side of the current plot.

    Parameters
    ----------
    x : array-like
        The values.
    ticksize : float, default=0.03
        The length of the marks, as a fraction of the panel size.
    side : {1, 2, 3, 4}, default=1
        The bottom, left, top or right side.
    lwd : float, default=0.5
        The line width.
    col : color or array-like, optional
        The colors, recycled over the marks.
    **pars
        Other graphical parameters. See `par`.
    """
    style = Style.from_call("rug", locals(), ["quiet"])
    side = input_validation.validate_integer("side", side, 1, 4)
    span = (0, ticksize) if side <= 2 else (1 - ticksize, 1)
    axis_name = "x" if side % 2 else "y"
    _draw_reference_lines(get_current_axes(), axis_name, to_vector("x", x), style, span)


def grid(
    nx: Any = None,
    ny: Any = ...,
    col: Any = "lightgray",
    lty: Any = "dotted",
    lwd: Any = None,
    **pars: Any,
) -> None:
    """Add grid lines to the current plot.

    Parameters
    ----------
    nx : int, optional
        The number of equally wide cells along the x axis. None draws the lines at the ticks, and
        NaN draws none.
    ny : int or None, optional
        The same for the y axis. The default is `nx`.
    col : color, default="lightgray"
        The line color.
    lty : int or str, default="dotted"
        The line type; see `par`.
    lwd : float, optional
        The line width.
    **pars
        Other graphical parameters. See `par`.
    """
    style, ax = Style.from_call("grid", locals(), ["equilogs"]), get_current_axes()
    for axis_name, cell_count in (("x", nx), ("y", nx if ny is ... else ny)):
        if cell_count is None:
            _draw_reference_lines(ax, axis_name, getattr(ax, f"get_{axis_name}ticks")(), style)
        elif cell_count > 0:
            lower, upper = getattr(ax, f"get_{axis_name}lim")()
            locations = np.linspace(lower, upper, int(cell_count) + 1)[1:-1]
            _draw_reference_lines(ax, axis_name, locations, style)


def box(which: str = "plot", lty: Any = "solid", **pars: Any) -> None:
    """Draw a frame around the current panel.

    Parameters
    ----------
    which : str, default="plot"
        Ignored; accepted for compatibility with R.
    lty : int or str, default="solid"
        The line type; see `par`.
    **pars
        Other graphical parameters, such as `bty`, `col` and `lwd`. See `par`.
    """
    style, ax = Style.from_call("box", locals()), get_current_axes()
    draw_frame(ax, style["bty"])
    for spine in ax.spines.values():
        spine.set(**style.get_line_options())
