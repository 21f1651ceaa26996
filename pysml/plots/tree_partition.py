"""The rectangles into which a tree divides the plane of two predictors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.text import Text

from .._core import input_validation
from .._core.types import Floats
from .axes_helpers import FOREGROUND_COLOR, escape_label, resolve_axes
from .tree_labels import BASE_FONT_SIZE, Label

# A label is turned upright only if that enlarges its font by this factor.
_MIN_ROTATION_GAIN = 1.3


class _RectangleText(Text):
    """A text that shrinks, and if necessary turns upright, to fit a rectangle of the data."""

    def __init__(self, text: str, corners: Floats, max_font_size: float, color: Any) -> None:
        x, y = corners.mean(axis=0)
        super().__init__(x, y, text, color=color, ha="center", va="center", parse_math=False)
        self._corners, self._max_font_size = corners, max_font_size
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        """Fit the text to the visible part of the rectangle, and draw it."""
        ax: Any = self.axes
        pixels = np.clip(ax.transData.transform(self._corners), ax.bbox.min, ax.bbox.max)
        available_size = np.ptp(pixels, axis=0) * 72 / ax.figure.dpi
        if not available_size.all():
            return
        text_size = np.array(Label(self.get_text()).measure_box())
        level_size, upright_size = (
            min(self._max_font_size, *(available_size / size))
            for size in (text_size, text_size[::-1])
        )
        is_upright = upright_size > _MIN_ROTATION_GAIN * level_size
        self.set_position(ax.transData.inverted().transform(pixels.mean(axis=0)))
        self.set_rotation(90 * is_upright)
        self.set_fontsize(max(upright_size if is_upright else level_size, 1))
        super().draw(renderer)


def draw_partition(
    bounds: Floats,
    labels: Sequence[str],
    ax: Any = None,
    *,
    axis_names: tuple[str, str] = ("", ""),
    add: bool = False,
    font_scale: float = 1.0,
    color: Any = None,
) -> Any:
    """Draw labeled rectangles, and return the axes.

    Each row of `bounds` has the minimum and maximum of x, then those of y. With `add`, the limits
    and titles of `ax` are kept. The font is at most `font_scale` times the default size.
    """
    font_scale = input_validation.validate_float("cex", font_scale, exclusive_minimum=0)
    ax, bounds = resolve_axes(ax), np.asarray(bounds, dtype=float)
    color = FOREGROUND_COLOR if color is None else color
    x_limits, y_limits = ((part.min(), part.max()) for part in (bounds[:, :2], bounds[:, 2:]))
    # Every inner boundary is the left or lower side of some rectangle.
    segments = [[(x, y0), (x, y1)] for x, _, y0, y1 in bounds if x > x_limits[0]]
    segments += [[(x0, y), (x1, y)] for x0, x1, y, _ in bounds if y > y_limits[0]]
    lines = LineCollection(segments, colors=color, linewidths=1, zorder=2.5)
    ax.add_collection(lines, autolim=False)
    for row, label in zip(bounds, labels, strict=True):
        corners = row.reshape(2, 2).T
        ax.add_artist(_RectangleText(label, corners, BASE_FONT_SIZE * font_scale, color))
    if not add:
        x_name, y_name = map(escape_label, axis_names)
        ax.set(xlim=x_limits, ylim=y_limits, xlabel=x_name, ylabel=y_name)
    return ax
