"""The matplotlib artist that lays out a tree whenever the size of its axes changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from .._core.types import Floats
from ..tree.diagram import TreeDiagram
from .axes_helpers import RESIZABLE_FIGURES
from .tree_labels import (
    BASE_FONT_SIZE,
    LabelStack,
    create_side_label,
    measure_side_text,
)
from .tree_layout import Arrangement, Placement, TreeLayout

# Below this size in points, labels are wrapped and leaves are moved if that allows a larger font.
_COMFORTABLE_FONT_SIZE = 7.5
# The factor by which a departure from the requested arrangement must enlarge the font.
_MIN_FONT_GAIN = 1.08
# Below this size in points, a figure of the default size grows, to at most these inches.
_LEGIBLE_FONT_SIZE, _MAX_FIGURE_SIZE = 6.0, (20, 16)
# The share of a panel's width and height that remains after its padding, title and legend.
_PANEL_SHARE = (0.97, 0.92)
_LINE_LENGTHS = (None, 32, 20, 12, 8)


class TreeArtist(LineCollection):
    """The branches of a tree. Drawing them also positions and sizes the texts of its labels.

    `branch` is the horizontal share of each branch, from 0 (V-shaped) to 1 (square), and `margin`
    is the blank space on each side relative to the size of the tree.
    """

    def __init__(
        self,
        diagram: TreeDiagram,
        ax: Any,
        arrangement: Arrangement,
        branch: float,
        margin: float,
        **line_options: Any,
    ) -> None:
        super().__init__([], transform=ax.transAxes, zorder=1, **line_options)
        self.diagram, self._arrangement, self._branch = diagram, arrangement, branch
        self._used_share = 0.98 / (1 + 2 * max(margin, 0))
        self._texts: list[Any] = []
        ax.add_collection(self, autolim=False)
        ax.set(xticks=[], yticks=[], frame_on=False)
        self.set(clip_on=False, in_layout=False)
        self.set_labels([LabelStack()] * len(diagram.children), 1)

    def set_labels(self, stacks: Sequence[LabelStack], font_scale: float) -> None:
        """Replace the labels. Their font is at most `font_scale` times the default size."""
        for text in self._texts:
            text.remove()
        self.stacks, self._max_font_size = stacks, BASE_FONT_SIZE * font_scale
        self._texts = [
            item.create_text(self.axes)
            for stack in stacks
            for label in stack.list_labels()
            for item in (label, *map(create_side_label, label.side_texts))
        ]
        self._laid_out_size: Any = None
        if self._texts and self.figure in RESIZABLE_FIGURES:
            self._enlarge_figure()

    def _enlarge_figure(self) -> None:
        """Enlarge the figure, up to a limit, if the labels would be illegible in this panel."""
        ax: Any = self.axes
        figure_size, cell = ax.figure.get_size_inches(), ax.get_subplotspec()
        if cell is None:
            return
        row_count, column_count = cell.get_geometry()[:2]
        cell_size = figure_size * (len(cell.colspan) / column_count, len(cell.rowspan) / row_count)
        placement, _ = self._select_layout(*72 * cell_size * _PANEL_SHARE * self._used_share)
        if placement.font_size < min(_LEGIBLE_FONT_SIZE, self._max_font_size):
            scale = min(_COMFORTABLE_FONT_SIZE, self._max_font_size) / placement.font_size
            scale = min(scale, *(_MAX_FIGURE_SIZE / figure_size))
            ax.figure.set_size_inches(figure_size * max(scale, 1))

    def draw(self, renderer: Any) -> None:
        """Update the layout for the current size of the axes, and draw the branches."""
        ax: Any = self.axes
        size = np.maximum(ax.bbox.size * 72 / ax.figure.dpi, 1)
        if self._laid_out_size is None or not np.allclose(size, self._laid_out_size, rtol=1e-3):
            self._update_layout(size)
            self._laid_out_size = size
        super().draw(renderer)

    def _list_reflowed_stacks(self) -> Iterator[list[LabelStack]]:
        """Yield the distinct forms of the labels: as given, then wrapped or with joined lines."""
        is_inner, forms = self.diagram.children[:, 0] > 0, []
        for line_length, joins_lines in product(_LINE_LENGTHS, (False, True)):
            stacks = [
                stack.reflow_texts(line_length, joins_lines and is_inner[node])
                for node, stack in enumerate(self.stacks)
            ]
            if stacks not in forms:
                forms.append(stacks)
                yield stacks

    def _select_layout(self, width: float, height: float) -> tuple[Placement, list[LabelStack]]:
        """Return the first alternative with a comfortable font, or else with the largest."""
        compressed = replace(self._arrangement, compress=True)
        arrangements = [self._arrangement, compressed, replace(compressed, stagger_leaves=True)]
        arrangements += [Arrangement(), Arrangement(stagger_leaves=True)]
        children, heights = self.diagram.children, self.diagram.heights
        improvements, min_font_size = [], 0.0
        for stacks in self._list_reflowed_stacks():
            rectangles = [stack.compute_rectangles() for stack in stacks]
            for arrangement in dict.fromkeys(arrangements):
                layout = TreeLayout(children, heights, rectangles, arrangement)
                placement = layout.fit_rectangle(width, height, min_font_size, self._max_font_size)
                if placement is None:
                    continue
                if placement.font_size >= min(_COMFORTABLE_FONT_SIZE, self._max_font_size):
                    return placement, stacks
                improvements.append((placement, stacks))
                min_font_size = _MIN_FONT_GAIN * placement.font_size
        return improvements[-1]

    def _update_layout(self, size: Floats) -> None:
        placement, stacks = self._select_layout(*size * self._used_share)

        def to_axes_coordinates(points: Any) -> Any:
            fractions = np.multiply(points, placement.font_size / size) + (1 - self._used_share) / 2
            return fractions * (1, -1) + (0, 1)

        self.set_segments(list(to_axes_coordinates(self._compute_branches(placement))))
        specifications = _place_labels(placement, stacks)
        for text, (string, point, scale) in zip(self._texts, specifications, strict=True):
            font_size = max(scale * placement.font_size, 1)
            text.set_text(string)
            text.set_position(to_axes_coordinates(point))
            text.set_fontsize(font_size)
            text.get_bbox_patch().set_linewidth(min(0.08 * font_size, 0.8))

    def _compute_branches(self, placement: Placement) -> Floats:
        """Return four points per branch: the parent, the shoulder, the elbow and the child."""
        children = self.diagram.children
        parents, sides = np.nonzero(children > 0)
        nodes, x, y = children[parents, sides], placement.x, placement.y
        shoulder_x = x[parents] + self._branch * (x[nodes] - x[parents])
        xs = (x[parents], shoulder_x, x[nodes], x[nodes])
        ys = (y[parents], y[parents], placement.elbow_y[nodes], y[nodes])
        return np.stack([np.column_stack(xs), np.column_stack(ys)], axis=2)


def _place_labels(
    placement: Placement, stacks: Sequence[LabelStack]
) -> Iterator[tuple[str, tuple[float, float], float]]:
    """Yield the string, center and relative font size of each text, in order of creation."""
    for node, stack in enumerate(stacks):
        for label, rectangle in zip(stack.list_labels(), stack.compute_rectangles(), strict=True):
            half_width, top, bottom = rectangle
            x, y = placement.x[node], placement.y[node] + (top + bottom) / 2
            yield label.text, (x, y), label.scale
            for direction, text in zip((-1, 1), label.side_texts, strict=False):
                offset = half_width - max(map(measure_side_text, label.side_texts)) / 2
                yield text, (x + direction * offset, y), create_side_label(text).scale
