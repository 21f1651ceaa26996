"""Device-wide graphical parameters, the panel layout, and manual panel setup."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from .._common.arguments import validate_argument_names
from ._axes import prepare_axes, set_limits
from ._coercion import flatten_values, to_matrix, to_vector
from ._device import Layout, get_current_axes, get_device
from ._results import GraphicsParameters
from ._style import PARAMETER_DEFAULTS, Style


def par(*names: Any, no_readonly: bool = False, **pars: Any) -> Any:
    """Set or query the graphical parameters of the current device.

    Parameters
    ----------
    *names : str, sequence of str or dict
        The names of parameters to query, or dicts of parameters to set, such as an earlier
        result of `par`.
    no_readonly : bool, default=False
        Ignored, because every parameter is writable.
    **pars
        The parameters to set, with "." in R's names written as "_". See Notes.

    Returns
    -------
    object
        The value, if exactly one name is queried and nothing is set. Otherwise a dict of the
        previous values of the named parameters, or of all parameters if none is named.

    Raises
    ------
    InputError
        If a name is not a graphical parameter.

    Notes
    -----
    These parameters take effect. R's other parameters, such as `mar`, `oma` and `mgp`, are
    accepted and ignored, because matplotlib determines margins and tick marks.

    - `mfrow`, `mfcol`: the numbers of panel rows and columns, filled by rows or by columns.
    - `new`: whether the next plot overlays the current panel.
    - `usr`: the limits of the current panel, as (left, right, bottom, top).
    - `col`, `fg`: the color of points, lines and text, and that of polygon borders. A color is
      one of the names in `colors`, a hex code, or a 1-based index into `palette`.
    - `pch`: the point symbol, as a code from 0 to 25 or a character.
    - `lty`: the line type, as a code from 0 to 6, "blank", "solid", "dashed", "dotted",
      "dotdash", "longdash", "twodash", or dash and gap lengths in hexadecimal digits.
    - `lwd`, `cex`: the line width, and the size multiplier of points and text.
    - `font`: 1 for plain, 2 for bold, 3 for italic and 4 for bold italic text.
    - `col_main`, `cex_main`, `font_main`: the title's style, and likewise with `_sub` for the
      subtitle and `_lab` for axis labels. `col_axis` and `cex_axis` style the tick labels.
    - `adj`, `srt`: the horizontal alignment of text in [0, 1], and its rotation in degrees.
    - `las`: 2 or 3 for vertical tick labels on the x axis.
    - `xaxt`, `yaxt`: "n" for no ticks.
    - `xaxs`, `yaxs`: "r" to extend the axis range by 4% at each end, or "i" not to.
    - `bty`: the shape of the frame: "o", "l", "7", "c", "[", "]", "u", or "n" for none.
    - `pty`: "s" for a square panel.
    - `ann`: whether to draw titles and axis labels.
    - `xpd`: whether drawing may extend outside the panel.

    Examples
    --------
    >>> from pysml.r import graphics
    >>> previous = graphics.par(mfrow=(1, 2), pch=19)
    >>> graphics.par("pch")
    19
    >>> _ = graphics.par(previous)
    >>> graphics.par("pch")
    1
    """
    queries = [
        name for part in names if not isinstance(part, Mapping) for name in flatten_values(part)
    ]
    updates = {k: v for part in names if isinstance(part, Mapping) for k, v in part.items()} | pars
    updates = {name.replace(".", "_"): value for name, value in updates.items()}
    requested_names = [*(str(name).replace(".", "_") for name in queries), *updates]
    validate_argument_names("par", requested_names, list(PARAMETER_DEFAULTS))
    previous = GraphicsParameters(
        {name: _get_parameter(name) for name in requested_names or PARAMETER_DEFAULTS}
    )
    for name, value in updates.items():
        if name == "mfrow" or (name == "mfcol" and "mfrow" not in updates):
            if len(shape := to_vector(name, value)) != 2:
                raise InputError(f"{name} must be two numbers: the row count and the column count.")
            row_count, column_count = (
                input_validation.validate_integer(name, size, 1, 50) for size in shape
            )
            get_device().set_layout(Layout.from_shape(row_count, column_count, name == "mfcol"))
        # `usr` together with `mfrow` comes from restoring all parameters, not from new limits.
        elif name == "usr" and "mfrow" not in updates:
            limits = to_vector(name, value)
            get_current_axes().set(xlim=limits[:2], ylim=limits[2:])
        else:
            get_device().parameters[name] = value
    return previous[requested_names[0]] if len(requested_names) == 1 and queries else previous


def _get_parameter(name: str) -> Any:
    if name in ("mfrow", "mfcol"):
        return np.array(get_device().layout.cells.shape)
    if name == "usr" and (ax := get_device().ax) is not None:
        axes = (ax.get_xlim(), ax.get_xscale()), (ax.get_ylim(), ax.get_yscale())
        return np.ravel([np.log10(limits) if scale == "log" else limits for limits, scale in axes])
    value = Style({})[name]
    return np.array(value) if isinstance(value, tuple) else value


def layout(mat: Any, widths: Any = None, heights: Any = None, respect: bool = False) -> None:
    """Divide the following pages into panels of unequal size.

    Parameters
    ----------
    mat : array-like of int
        A matrix that represents the page. The k-th plot covers the cells that equal k, counting
        from 1. Cells that equal 0 stay empty.
    widths, heights : array-like, optional
        The relative column widths and row heights, recycled. By default they are equal.
    respect : bool, default=False
        Ignored; accepted for compatibility with R.

    Raises
    ------
    InputError
        If `mat` omits an integer between 1 and its maximum.
    """
    cells = to_matrix("mat", mat)
    indices = np.unique(cells[cells != 0])
    if not len(indices) or (indices != np.arange(1, len(indices) + 1)).any():
        raise InputError("mat must contain every integer from 1 to its maximum, and otherwise 0.")
    row_count, column_count = cells.shape
    if heights is not None:
        heights = np.resize(
            input_validation.validate_positive_floats("heights", heights), row_count
        )
    if widths is not None:
        widths = np.resize(
            input_validation.validate_positive_floats("widths", widths), column_count
        )
    get_device().set_layout(Layout(cells.astype(np.int64), widths, heights))


def plot_new() -> None:
    """Start an empty panel without axes, whose coordinates range from 0 to 1."""
    prepare_axes(Style({"axes": False}), (0, 1), (0, 1))


def plot_window(xlim: Any, ylim: Any, log: str = "", asp: Any = None, **pars: Any) -> None:
    """Set the coordinate system of the current panel.

    Parameters
    ----------
    xlim, ylim : array-like of shape (2,)
        The axis limits.
    log : {"", "x", "y", "xy"}, default=""
        The axes that are logarithmic.
    asp : float, optional
        The length of one y unit relative to one x unit.
    **pars
        Graphical parameters, such as `xaxs` and `yaxs`. See `par`.
    """
    style = Style.from_call("plot_window", locals())
    set_limits(get_current_axes(), style, xlim, ylim)
