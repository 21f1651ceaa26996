"""Series of points and lines, from coordinates, from the columns of a matrix, or of a function."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ._axes import prepare_axes
from ._coercion import get_series_name, resolve_coordinates, to_matrix, to_vector
from ._device import get_current_axes
from ._primitives import draw_series
from ._results import Result
from ._style import Style

SERIES_PARAMETERS = ("type", "lty", "lwd", "pch", "col", "cex", "bg")
_COLUMN_SYMBOLS = list("1234567890abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")


def points(
    x: Any, y: Any = None, type: str = "p", *, data: Any = None, subset: Any = None, **pars: Any
) -> None:
    """Add points to the current plot.

    Parameters
    ----------
    x : array-like or str
        The x coordinates, or a formula "y ~ x". Without `y`, a two-column matrix, an object with
        fields `x` and `y`, or a vector of y coordinates to plot against 1, 2, and so on.
    y : array-like, optional
        The y coordinates, or the data of a formula.
    type : {"p", "l", "b", "c", "o", "h", "s", "S", "n"}, default="p"
        The plot type, as in `plot`.
    data : pandas.DataFrame or dict, optional
        The variables of the formula, if `x` is one.
    subset : array-like, optional
        The rows of `data` to use, as a boolean mask or 0-based indices.
    **pars
        Graphical parameters; see `par`. `pch`, `col`, `cex`, `lwd` and `bg`, the fill color of
        the symbols 21 to 25, are recycled over the points.
    """
    style = Style.from_call("points", locals())
    draw_series(get_current_axes(), *resolve_coordinates(x, y, style.arguments)[:2], style)


def lines(
    x: Any, y: Any = None, type: str = "l", *, data: Any = None, subset: Any = None, **pars: Any
) -> None:
    """Add a line through points to the current plot.

    The points are connected in their order in the data. A missing value breaks the line.

    Parameters
    ----------
    x : array-like or str
        The x coordinates, or a formula "y ~ x". Without `y`, a two-column matrix, an object with
        fields `x` and `y`, or a vector of y coordinates to plot against 1, 2, and so on.
    y : array-like, optional
        The y coordinates, or the data of a formula.
    type : {"p", "l", "b", "c", "o", "h", "s", "S", "n"}, default="l"
        The plot type, as in `plot`.
    data : pandas.DataFrame or dict, optional
        The variables of the formula, if `x` is one.
    subset : array-like, optional
        The rows of `data` to use, as a boolean mask or 0-based indices.
    **pars
        Graphical parameters, such as `col`, `lty` and `lwd`. See `par`.
    """
    if getattr(x, "_draws_on_device", False) and hasattr(x, "lines"):
        x.lines(type=type, **pars)
        return
    style = Style.from_call("lines", locals())
    draw_series(get_current_axes(), *resolve_coordinates(x, y, style.arguments)[:2], style)


def matplot(
    x: Any = None,
    y: Any = None,
    type: Any = "p",
    lty: Any = range(1, 6),
    lwd: Any = 1,
    lend: Any = None,
    pch: Any = None,
    col: Any = range(1, 7),
    cex: Any = None,
    bg: Any = None,
    xlab: Any = None,
    ylab: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    log: str = "",
    *,
    add: bool = False,
    **pars: Any,
) -> None:
    """Plot each column of a matrix as a series of points or a line.

    Arguments that style a series are recycled over the columns.

    Parameters
    ----------
    x, y : array-like, optional
        The coordinates, as vectors or matrices with equally many rows. The columns of the
        narrower are recycled. If only one is set, it is plotted against 1, 2, and so on.
    type : str or array-like, default="p"
        The plot types, as in `plot`. A string gives one character per column.
    lty : int, str or array-like, default=range(1, 6)
        The line types, recycled over the columns.
    lwd : float or array-like, default=1
        The line widths, recycled over the columns.
    lend : object, optional
        Ignored; accepted for compatibility with R.
    pch : int, str or array-like, optional
        The point symbols. A string gives one character per column. The default is digits, then
        letters.
    col : color or array-like, default=range(1, 7)
        The colors, recycled over the columns.
    cex : float or array-like, optional
        The size multipliers of the symbols.
    bg : color or array-like, optional
        The fill colors of the symbols 21 to 25.
    xlab, ylab : str, optional
        The axis labels.
    xlim, ylim : array-like of shape (2,), optional
        The axis limits. By default they cover the data.
    log : {"", "x", "y", "xy"}, default=""
        The axes that are logarithmic.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    **pars
        Other graphical parameters. See `par`.

    Raises
    ------
    InputError
        If `x` and `y` are both omitted, or differ in their number of rows.
    """
    style = Style.from_call("matplot", locals()).add_defaults(pch=_COLUMN_SYMBOLS)
    if x is None and y is None:
        raise InputError("matplot requires x or y.")
    y_matrix = to_matrix("y", x if y is None else y)
    x_matrix = to_matrix("x", np.arange(1, len(y_matrix) + 1) if x is None or y is None else x)
    if len(x_matrix) != len(y_matrix):
        raise InputError(
            f"x has {len(x_matrix)} rows and y has {len(y_matrix)}. The row counts must be equal."
        )
    for name in ("type", "pch"):  # A string has one character per column: "pl" means "p", "l".
        if isinstance(style[name], str):
            style = style.override_values(**{name: list(style[name])})
    default_xlab = "" if y is None else get_series_name(x)
    ax = prepare_axes(style.add_defaults(xlab=default_xlab), x_matrix, y_matrix)
    for index in range(max(x_matrix.shape[1], y_matrix.shape[1])):
        columns = x_matrix[:, index % x_matrix.shape[1]], y_matrix[:, index % y_matrix.shape[1]]
        draw_series(ax, *columns, style.select_element(index, SERIES_PARAMETERS))


def matlines(
    x: Any,
    y: Any = None,
    type: Any = "l",
    lty: Any = range(1, 6),
    lwd: Any = 1,
    pch: Any = None,
    col: Any = range(1, 7),
    **pars: Any,
) -> None:
    """Add one line per column of a matrix to the current plot.

    Parameters
    ----------
    x : array-like
        The x coordinates, as a vector or matrix. Without `y`, the y coordinates.
    y : array-like, optional
        The y coordinates, with one column per series.
    type : str or array-like, default="l"
        The plot types, as in `plot`. A string gives one character per column.
    lty : int, str or array-like, default=range(1, 6)
        The line types, recycled over the columns.
    lwd : float or array-like, default=1
        The line widths, recycled over the columns.
    pch : int, str or array-like, optional
        The point symbols. A string gives one character per column. The default is digits, then
        letters.
    col : color or array-like, default=range(1, 7)
        The colors, recycled over the columns.
    **pars
        Other arguments of `matplot`.
    """
    matplot(x, y, type, lty, lwd, pch=pch, col=col, add=True, **pars)


def matpoints(
    x: Any,
    y: Any = None,
    type: Any = "p",
    lty: Any = range(1, 6),
    lwd: Any = 1,
    pch: Any = None,
    col: Any = range(1, 7),
    **pars: Any,
) -> None:
    """Add one series of points per column of a matrix to the current plot.

    Parameters
    ----------
    x : array-like
        The x coordinates, as a vector or matrix. Without `y`, the y coordinates.
    y : array-like, optional
        The y coordinates, with one column per series.
    type : str or array-like, default="p"
        The plot types, as in `plot`. A string gives one character per column.
    lty : int, str or array-like, default=range(1, 6)
        The line types, recycled over the columns.
    lwd : float or array-like, default=1
        The line widths, recycled over the columns.
    pch : int, str or array-like, optional
        The point symbols. A string gives one character per column. The default is digits, then
        letters.
    col : color or array-like, default=range(1, 7)
        The colors, recycled over the columns.
    **pars
        Other arguments of `matplot`.
    """
    matlines(x, y, type, lty, lwd, pch, col, **pars)


def curve(
    expr: Callable[[Any], Any],
    from_: Any = None,
    to: Any = None,
    n: int = 101,
    add: bool = False,
    type: str = "l",
    xname: str = "x",
    xlab: Any = None,
    ylab: Any = None,
    log: str | None = None,
    xlim: Any = None,
    **pars: Any,
) -> Result:
    """Draw the graph of a function.

    Parameters
    ----------
    expr : callable
        A vectorized function of one variable.
    from_, to : float, optional
        The interval. The default is `xlim`; without it, the current x limits if `add` is True,
        and otherwise [0, 1].
    n : int, default=101
        The number of evaluation points, which are equally spaced on the scale of the x axis.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    type : {"p", "l", "b", "c", "o", "h", "s", "S", "n"}, default="l"
        The plot type, as in `plot`.
    xname : str, default="x"
        The name of the variable in the default axis labels.
    xlab, ylab : str, optional
        The axis labels.
    log : {"", "x", "y", "xy"}, optional
        The axes that are logarithmic.
    xlim : array-like of shape (2,), optional
        The limits of the x axis.
    **pars
        Other graphical parameters. See `par`.

    Returns
    -------
    types.SimpleNamespace
        The evaluation points `x` and the function values `y`.

    Raises
    ------
    InputError
        If `expr` is not callable, or does not return one value per point.
    """
    style = Style.from_call("curve", locals())
    if not callable(expr):
        raise InputError("expr must be a function, such as lambda x: x**2.")
    interval = (0, 1) if xlim is None else to_vector("xlim", xlim)
    is_log = get_current_axes().get_xscale() == "log" if add else "x" in (log or "")
    if add and xlim is None:
        interval = get_current_axes().get_xlim()
    start = input_validation.validate_float(
        "from_", interval[0] if from_ is None else from_, exclusive_minimum=0 if is_log else -np.inf
    )
    stop = input_validation.validate_float("to", interval[1] if to is None else to)
    point_count = input_validation.validate_integer("n", n, minimum=2)
    x = (np.geomspace if is_log else np.linspace)(start, stop, point_count)
    y = to_vector("The result of expr", expr(x))
    if len(y) != len(x):
        raise InputError(f"expr returned {len(y)} values for {len(x)} values of x.")
    function_name = getattr(expr, "__name__", "")
    default_ylab = f"{function_name}({xname})" if function_name.isidentifier() else ""
    ax = prepare_axes(style.add_defaults(xlab=xname, ylab=default_ylab), x, y)
    draw_series(ax, x, y, style)
    return Result(x=x, y=y)
