"""Legends."""

from typing import Any

import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ._coercion import format_labels, format_text, resolve_coordinates
from ._device import get_current_axes
from ._primitives import MARKER_SIZE, get_markers, select_face_color
from ._style import Style

_MATPLOTLIB_LOCATIONS = {
    "topleft": "upper left",
    "top": "upper center",
    "topright": "upper right",
    "left": "center left",
    "center": "center",
    "right": "center right",
    "bottomleft": "lower left",
    "bottom": "lower center",
    "bottomright": "lower right",
}
_IGNORED_ARGUMENTS = (
    *("angle", "density", "box_lwd", "box_lty", "box_col", "pt_lwd", "xjust", "yjust", "merge"),
    *("x_intersp", "y_intersp", "text_width", "text_font", "inset", "seg_len", "trace"),
    *("title_col", "title_adj", "title_cex", "title_font"),
)
_PER_ENTRY_PARAMETERS = ("fill", "col", "border", "lty", "lwd", "pch", "pt_bg", "pt_cex")


def legend(
    x: Any,
    y: Any = None,
    legend: Any = None,
    fill: Any = None,
    col: Any = None,
    border: Any = "black",
    lty: Any = None,
    lwd: Any = None,
    pch: Any = None,
    *,
    bty: str = "o",
    bg: Any = "white",
    pt_bg: Any = 0,
    cex: float = 1,
    pt_cex: Any = None,
    text_col: Any = None,
    ncol: int = 1,
    horiz: bool = False,
    title: Any = None,
    **pars: Any,
) -> None:
    """Add a legend to the current plot.

    Arguments that accept an array are recycled over the entries.

    Parameters
    ----------
    x : str or float
        "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom" or
        "bottomright"; or the x coordinate of the legend's top left corner.
    y : float or array-like, optional
        The y coordinate of that corner. If `legend` is omitted, `y` is taken as the entries.
    legend : array-like, optional
        The text of the entries.
    fill : color or array-like, optional
        The colors of the boxes beside the text. By default there are no boxes.
    col : color or array-like, optional
        The colors of the lines and point symbols.
    border : color or array-like, default="black"
        The outline colors of the boxes.
    lty : int, str or array-like, optional
        The line types. Lines are drawn if `lty` or `lwd` is set.
    lwd : float or array-like, optional
        The line widths.
    pch : int, str or array-like, optional
        The point symbols. A string gives one character per entry, and NaN omits a symbol.
    bty : {"o", "n"}, default="o"
        Whether the legend has a frame and background ("o") or neither ("n").
    bg : color, default="white"
        The background color.
    pt_bg : color or array-like, default=0
        The fill colors of the symbols 21 to 25. The default is transparent.
    cex : float, default=1
        The size multiplier of the text.
    pt_cex : float or array-like, optional
        The size multipliers of the symbols. The default is `cex`.
    text_col : color or array-like, optional
        The text colors.
    ncol : int, default=1
        The number of columns.
    horiz : bool, default=False
        Whether to put all entries in one row. It overrides `ncol`.
    title : str, optional
        A heading above the entries.
    **pars
        Other graphical parameters, such as `xpd`. R's arguments for fine positioning and
        styling, such as `inset` and `box_lty`, are accepted and ignored.

    Raises
    ------
    InputError
        If there are no entries, or `x` is an unknown location.
    """
    style = Style.from_call("legend", locals(), _IGNORED_ARGUMENTS).add_defaults(pt_cex=cex)
    ax = get_current_axes()
    from matplotlib.legend import Legend
    from matplotlib.legend_handler import HandlerTuple

    if legend is None:
        y, legend = None, y
    if legend is None or not (labels := format_labels(legend)):
        raise InputError("legend must contain the text of at least one entry.")
    location_options: dict[str, Any]
    if isinstance(x, str):
        location = input_validation.match_option("location", x, list(_MATPLOTLIB_LOCATIONS))
        location_options = {"loc": _MATPLOTLIB_LOCATIONS[location]}
    else:
        corner = resolve_coordinates(x, y)
        location_options = {
            "loc": "upper left",
            "borderaxespad": 0,
            "bbox_transform": ax.transData,
            "bbox_to_anchor": (corner.x.min(), corner.y.max()),
        }
    if isinstance(pch, str) and len(pch) > 1:
        style = style.override_values(pch=list(pch))
    text_colors = style.override_values(col=text_col).get_colors(len(labels))
    artist = Legend(
        ax,
        [_create_handles(style, index) for index in range(len(labels))],
        labels,
        handler_map={tuple: HandlerTuple()},
        ncols=len(labels) if horiz else input_validation.validate_integer("ncol", ncol, minimum=1),
        title=None if title is None else format_text(title),
        fontsize=style.get_font_options()["size"],
        labelcolor=[tuple(color) for color in text_colors],
        frameon=bty != "n",
        facecolor=tuple(style.get_colors(1, "bg")[0]),
        fancybox=False,
        **location_options,
    )
    # Unlike `ax.legend`, `add_artist` does not replace an earlier legend.
    ax.add_artist(artist).set(clip_on=False, in_layout=not style.artist_options["clip_on"])


def _create_handles(style: Style, index: int) -> tuple[Any, ...]:
    """Return the box, line and symbol artists that are overlaid beside the entry `index`."""
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    entry_style = style.select_element(index, _PER_ENTRY_PARAMETERS)
    color, fill_color, border_color, symbol_fill_color = (
        tuple(entry_style.add_defaults(fill=0).get_colors(1, name)[0])
        for name in ("col", "fill", "border", "pt_bg")
    )
    handles: list[Any] = [Line2D([], [], linestyle="none")]
    if "fill" in style.arguments:
        handles.append(Patch(facecolor=fill_color, edgecolor=border_color))
    if "lty" in style.arguments or "lwd" in style.arguments:
        handles.append(Line2D([], [], **entry_style.get_line_options()))
    if "pch" in style.arguments and not pd.isna(pch := entry_style["pch"]):
        size = MARKER_SIZE * entry_style["pt_cex"]
        options = {"linestyle": "none", "color": color, "markersize": size}
        for marker in get_markers(pch):
            face_color = select_face_color(pch, marker, color, symbol_fill_color)
            handles.append(Line2D([], [], marker=marker, markerfacecolor=face_color, **options))
    return tuple(handles)
