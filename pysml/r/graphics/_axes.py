"""The setup of a panel's axes: limits, ticks, frame and titles."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ._coercion import format_text, to_vector
from ._device import get_current_axes, panel
from ._style import Style

_RANGE_PADDING = 0.04
# The initials of the visible spines (left, bottom, right, top) for each value of `bty`.
_SPINES_BY_BTY = {"o": "lbrt", "l": "lb", "7": "tr", "c": "tlb", "[": "tlb", "]": "trb", "u": "lbr"}


def prepare_axes(style: Style, x: Any, y: Any) -> Any:
    """Start a panel whose limits cover `x` and `y`, or return the current axes if `add` is set."""
    if style["add"]:
        return get_current_axes()
    ax = panel()
    set_limits(ax, style, x, y)
    has_axes = style["axes"] is None or bool(style["axes"])
    for axis_name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if not has_axes or style[f"{axis_name}axt"] == "n":
            axis.set_ticks([])
            axis.set_ticks([], minor=True)
    if style["cex_axis"] != 1 or style["col_axis"] != "black":
        font = style.get_font_options("_axis")
        ax.tick_params(labelsize=font["size"], labelcolor=font["color"])
    if style["las"] in (2, 3):
        ax.tick_params("x", labelrotation=90)
    has_frame = style.arguments.get("frame_plot", style.arguments.get("frame", has_axes))
    draw_frame(ax, style["bty"] if has_frame else "lb" if has_axes else "n")
    if style["ann"]:
        draw_titles(ax, style)
    return ax


def draw_frame(ax: Any, bty: str) -> None:
    """Show only the spines that `bty` selects, as R's box type or as their initials."""
    for name, spine in ax.spines.items():
        spine.set_visible(name[0] in _SPINES_BY_BTY.get(bty.lower(), bty))


def set_limits(ax: Any, style: Style, x: Any, y: Any) -> None:
    """Set the scales, limits and aspect ratio. `xlim` and `ylim` override the range of the data."""
    log = style["log"] or ""
    if not isinstance(log, str) or set(log) - set("xy"):
        raise InputError(f'log must be "", "x", "y" or "xy", not {log!r}.')
    for axis_name, values in (("x", x), ("y", y)):
        if axis_name in log:
            ax.set(**{f"{axis_name}scale": "log"})
        limits = _compute_limits(axis_name, values, style, is_log=axis_name in log)
        getattr(ax, f"set_{axis_name}lim")(limits)
    if style["asp"] is not None and style["asp"] > 0 and not log:
        ax.set_aspect(style["asp"])
    elif style["pty"] == "s":
        ax.set_box_aspect(1)


def _compute_limits(axis_name: str, values: Any, style: Style, is_log: bool) -> Any:
    requested_limits = style[f"{axis_name}lim"]
    limits = to_vector(f"{axis_name}lim", values if requested_limits is None else requested_limits)
    with np.errstate(all="ignore"):
        limits = np.log10(limits) if is_log else limits
    if requested_limits is None and (limits := limits[np.isfinite(limits)]).size:
        limits = np.array([limits.min(), limits.max()])
    if len(limits) != 2 or not np.isfinite(limits).all():
        constraint = "positive" if is_log else "finite"
        raise InputError(
            f"The {axis_name} axis requires {constraint} values, or two {constraint} numbers as "
            f"{axis_name}lim."
        )
    if limits[0] == limits[1]:
        limits = limits + np.array([-1, 1]) * (0.4 * abs(limits[0]) or 1)
    if style[f"{axis_name}axs"] != "i":
        limits = limits + np.array([-_RANGE_PADDING, _RANGE_PADDING]) * (limits[1] - limits[0])
    return 10**limits if is_log else limits


def draw_titles(ax: Any, style: Style) -> None:
    """Draw whichever of `main`, `sub`, `xlab` and `ylab` are set."""
    if style["main"] is not None:
        ax.set_title(format_text(style["main"]), **style.get_font_options("_main"))
    if style["ylab"] is not None:
        ax.set_ylabel(format_text(style["ylab"]), **style.get_font_options("_lab"))
    if style["xlab"] is not None:
        ax.set_xlabel(format_text(style["xlab"]), **style.get_font_options("_lab"))
    if style["sub"] is not None:
        ax.annotate(
            format_text(style["sub"]),
            (0.5, 0),
            (0, -4),
            xycoords=ax.xaxis.label,
            textcoords="offset points",
            ha="center",
            va="top",
            **style.get_font_options("_sub"),
        )


def set_category_ticks(
    ax: Any, axis_name: str, locations: Any, labels: list[str], style: Style
) -> None:
    """Replace the ticks of the "x" or "y" axis with `labels`, rotated if they could overlap."""
    if style[f"{axis_name}axt"] != "n":
        may_overlap = axis_name == "x" and len(labels) * max(map(len, labels), default=0) > 40
        rotation = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
        options = rotation if may_overlap and style["las"] not in (2, 3) else {}
        getattr(ax, f"{axis_name}axis").set_ticks(locations, labels, **options)
