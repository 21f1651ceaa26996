"""The drawing primitives of every plot: points, paths, segments and polygons."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.types import Floats
from ._coercion import flatten_values
from ._style import Style

# The matplotlib markers for pch 0 to 25. An entry of two characters overlays two markers.
_MARKERS_BY_PCH = (
    *("s", "o", "^", "+", "x", "D", "v", "sx", "+x", "D+", "o+", "^v", "s+", "ox", "s^"),
    *("s", "o", "^", "d", "o", ".", "o", "s", "D", "^", "v"),
)
_PCH_FILLED_WITH_COL = range(15, 21)
_PCH_FILLED_WITH_BG = range(21, 26)
MARKER_SIZE = 5.5


@cache
def get_markers(pch: Any) -> tuple[Any, ...]:
    """Return the matplotlib markers that compose the symbol `pch`, a code or a character."""
    if not isinstance(pch, str):
        code = input_validation.validate_integer("pch", pch, maximum=0x10FFFF)
        if code < len(_MARKERS_BY_PCH):
            return tuple(_MARKERS_BY_PCH[code])
        return get_markers(chr(max(code, 32)))
    if not pch[:1].strip():
        return ()
    if pch[0] in "+xo|.":
        return (pch[0],)
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    glyph = TextPath((0, 0), pch[0].replace("$", r"\$"))
    center = glyph.get_extents().get_points().mean(axis=0)
    return (glyph.transformed(Affine2D().translate(*-center)),)


def draw_points(ax: Any, x: Floats, y: Floats, style: Style) -> None:
    """Draw the finite points, with `pch`, `col`, `bg`, `cex` and `lwd` recycled over all points."""
    count = len(x)
    colors, sizes = style.get_colors(count), MARKER_SIZE * style.get_numbers("cex", count)
    # The `bg` of `par` is the page color, so only the call's own `bg` fills symbols.
    fill_colors = style.add_defaults(bg=0).get_colors(count, "bg")
    widths = style.get_numbers("lwd", count)
    symbol_indices, symbols = pd.factorize(flatten_values(style["pch"]))
    symbol_indices = np.where(np.isfinite(x + y + sizes), np.resize(symbol_indices, count), -1)
    for index, pch in enumerate(symbols.tolist()):
        mask = symbol_indices == index
        for marker in get_markers(pch) if mask.any() else ():
            ax.scatter(
                x[mask],
                y[mask],
                (sizes[mask] * _get_size_factor(pch)) ** 2,
                marker=marker,
                **_build_scatter_options(
                    pch, marker, colors[mask], fill_colors[mask], widths[mask]
                ),
                **style.artist_options,
            )


def _get_size_factor(pch: Any) -> float:
    return 0.4 if pch == "." else 1.25 if isinstance(pch, str) else 1


def select_face_color(pch: Any, marker: Any, color: Any, fill_color: Any) -> Any:
    """Return the interior color of a marker: `color`, `fill_color` or "none"."""
    if pch in _PCH_FILLED_WITH_COL or pch == "." or not isinstance(marker, str):
        return color
    return fill_color if pch in _PCH_FILLED_WITH_BG else "none"


def _build_scatter_options(
    pch: Any, marker: Any, colors: Floats, fill_colors: Floats, widths: Floats
) -> dict[str, Any]:
    # Passing a constant property as a single value enables matplotlib's fast path for markers.
    colors, fill_colors, widths = (
        values[:1] if (values == values[0]).all() else values
        for values in (colors, fill_colors, widths)
    )
    if marker in ("+", "x", "|"):
        return {"color": colors, "linewidths": 0.8 * widths}
    return {
        "facecolors": select_face_color(pch, marker, colors, fill_colors),
        "edgecolors": colors,
        "linewidths": 0.8 * widths if isinstance(marker, str) else 0,
    }


def draw_series(ax: Any, x: Floats, y: Floats, style: Style) -> None:
    """Draw points, lines or both, by the parameter `type`. A missing value breaks a line."""
    plot_type = input_validation.match_option("type", str(style["type"])[:1], list("plbcohsSn"))
    if plot_type in "lbcosS":
        drawstyle = {"s": "steps-post", "S": "steps-pre"}.get(plot_type, "default")
        ax.plot(x, y, drawstyle=drawstyle, **style.get_line_options(), **style.artist_options)
    if plot_type == "h":
        baseline = min(ax.get_ylim()) if ax.get_yscale() == "log" else 0.0
        draw_segments(ax, [x, np.full(len(x), baseline), x, y], style)
    if plot_type in "pbo":
        draw_points(ax, x, y, style)


def draw_segments(ax: Any, endpoints: Any, style: Style, **options: Any) -> None:
    """Draw line segments. `endpoints` holds the vectors x0, y0, x1 and y1."""
    from matplotlib.collections import LineCollection

    segments = np.transpose(endpoints).reshape(-1, 2, 2)
    if len(segments):
        colors, widths, linestyles = style.get_line_styles(len(segments))
        options |= {"colors": colors, "linewidths": widths, "linestyles": linestyles}
        collection = LineCollection(list(segments), **options, **style.artist_options)
        ax.add_collection(collection, autolim=False)


def draw_polygons(ax: Any, outlines: Any, style: Style) -> None:
    """Draw polygons filled with `col` and outlined with `border`.

    Hatching is approximated: the fill's opacity is proportional to `density`.
    """
    from matplotlib.collections import PolyCollection

    if not len(outlines):
        return
    border = style.arguments.get("border", True)
    style = style.add_defaults(col=0)
    style = style.override_values(border=style["fg"] if border is True else border)
    edge_colors, widths, linestyles = style.get_line_styles(len(outlines), "border")
    fill_colors = style.get_colors(len(outlines))
    if style["density"] is not None and (density := style.get_numbers("density", 1)[0]) >= 0:
        fill_colors[:, 3] *= min(density / 50, 1)
    options: dict[str, Any] = {
        "facecolors": fill_colors,
        "edgecolors": edge_colors,
        "linewidths": widths,
        "linestyles": linestyles,
    }
    ax.add_collection(PolyCollection(outlines, **options, **style.artist_options), autolim=False)


def draw_rectangles(ax: Any, bounds: Any, style: Style) -> None:
    """Draw rectangles. `bounds` holds left, bottom, right and top, as vectors or scalars."""
    left, bottom, right, top = np.broadcast_arrays(*map(np.atleast_1d, bounds))
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]], float)
    draw_polygons(ax, corners.transpose(2, 0, 1), style)
