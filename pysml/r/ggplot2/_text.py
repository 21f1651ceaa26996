"""The placement of text: justification by numbers, and labels that avoid each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, IdentityTransform, ScaledTranslation

from ...plots.layers.label_placement import compute_label_offsets

_JUSTIFICATIONS = {"left": 0, "bottom": 0, "center": 0.5, "right": 1, "top": 1}
_CAP_HEIGHT = 0.72  # Relative to the font size, as is the next.
_LINE_HEIGHT = 1.2
_POINTS_PER_INCH = 72
_TEXT_PADDING, _BOX_PADDING = 1, 4  # In points, as is the next.
_MIN_SEGMENT_LENGTH = 8


def draw_text_layer(
    geom: Any, data: pd.DataFrame, layout: Any, coord: Any, is_repelled: bool
) -> None:
    """Draw a text layer whose `ha` and `va` may be any numbers, as R's `hjust` and `vjust` are."""
    for panel, rows in data.groupby("PANEL", observed=True):
        ax, centered = layout.axs[panel - 1], rows.assign(ha="center", va="center_baseline")
        centered = centered.reset_index(drop=True)
        geom.draw_group(centered, layout.panel_params[panel - 1], coord, ax, geom.params)
        texts = ax.texts[-len(rows) :]
        if is_repelled:
            ax.add_artist(_LabelPlacer(texts))
            continue
        for text, hjust, vjust in zip(texts, rows["ha"], rows["va"], strict=True):
            _justify_text(text, hjust, vjust)


def _measure_text(text: Any) -> tuple[float, float]:
    """Return the width and the height in points, before any rotation."""
    lines, font = text.get_text().split("\n"), text.get_fontproperties()
    width = max(text_to_path.get_text_width_height_descent(s, font, False)[0] for s in lines)
    return width, text.get_fontsize() * (_CAP_HEIGHT + _LINE_HEIGHT * (len(lines) - 1))


def _justify_text(text: Any, hjust: Any, vjust: Any) -> None:
    shifts = [0.5 - _JUSTIFICATIONS.get(value, value) for value in (hjust, vjust)]
    offset = complex(*np.multiply(shifts, _measure_text(text))) / _POINTS_PER_INCH
    offset *= np.exp(1j * np.radians(text.get_rotation()))
    translation = ScaledTranslation(offset.real, offset.imag, text.figure.dpi_scale_trans)
    alignment = "center" if "\n" in text.get_text() else text.get_va()
    text.set(transform=text.axes.transData + translation, va=alignment)


class _LabelPlacer(Artist):
    """Moves `texts` apart just before they are drawn, when the size of their panel is known."""

    def __init__(self, texts: Sequence[Any]) -> None:
        super().__init__()
        self._texts = texts
        self.set(zorder=texts[0].get_zorder() - 0.5, in_layout=False)

    def draw(self, renderer: Any) -> None:
        ax, point = self._texts[0].axes, renderer.points_to_pixels(1)
        anchors = ax.transData.transform([text.get_position() for text in self._texts])
        padding = _BOX_PADDING if self._texts[0].get_bbox_patch() else _TEXT_PADDING
        sizes = np.array([text.get_window_extent(renderer).size for text in self._texts])
        sizes += 2 * padding * point
        offsets = compute_label_offsets(anchors, sizes, ax.bbox.get_points())
        for text, anchor, offset, size in zip(self._texts, anchors, offsets, sizes, strict=True):
            text.set(transform=ax.transData + Affine2D().translate(*offset), va="center")
            gap = offset - offset.clip(-size / 2, size / 2)
            if np.hypot(*gap) > _MIN_SEGMENT_LENGTH * point:
                x, y = np.transpose([anchor, anchor + gap])
                style = {"color": text.get_color(), "linewidth": 0.7}
                Line2D(x, y, transform=IdentityTransform(), **style).draw(renderer)
