"""Node coordinates of a binary tree whose labels must fit a rectangle without overlapping.

Lengths are in units of the font size, and y grows downwards from the top of the rectangle.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core.types import Floats, Ints

_HORIZONTAL_GAP = 0.45
_VERTICAL_GAP = 0.6
_MIN_SIBLING_DISTANCE = 1
# A subtree's outline is stored per horizontal band, so joining two subtrees takes constant time.
_BAND_COUNT = 400
# The largest share of the height that labels may take if branch lengths carry information.
_MAX_LABEL_SHARE = 0.8


@dataclass(frozen=True)
class Arrangement:
    """Where leaves are placed.

    Attributes
    ----------
    align_leaves : bool
        Whether all leaves are at the bottom instead of at their own depth.
    stagger_leaves : bool
        Whether adjacent leaves alternate between two rows.
    compress : bool
        Whether a leaf may be above another subtree instead of in a column of its own.
    """

    align_leaves: bool = False
    stagger_leaves: bool = False
    compress: bool = True


@dataclass(frozen=True)
class Placement:
    """The font size in points, and each node's coordinates in units of that size.

    The branch to a node runs from its parent to (`x`, `elbow_y`), and then down to (`x`, `y`).
    """

    font_size: float
    x: Floats
    y: Floats
    elbow_y: Floats


class TreeLayout:
    """The placement of one tree with one set of labels.

    `rectangles[node]` lists the half width, top and bottom of each of the node's labels, relative
    to the node. `heights` sets the relative branch lengths, or is None for equal lengths.
    """

    def __init__(
        self,
        children: Ints,
        heights: Floats | None,
        rectangles: Sequence[Sequence[tuple[float, float, float]]],
        arrangement: Arrangement,
    ) -> None:
        self._rectangles, self._arrangement = rectangles, arrangement
        self._splits = [(node, *pair) for node, pair in enumerate(children.tolist()) if pair[0] > 0]
        self._leaves = list_leaves(children)
        self._above = np.array([max([0, *(-top for _, top, _ in row)]) for row in rectangles])
        self._below = np.array([max([0, *(bottom for *_, bottom in row)]) for row in rectangles])
        self._half_widths = np.array([max([0, *(item[0] for item in row)]) for row in rectangles])
        self._leaf_half_width = max(
            self._half_widths[self._leaves].max(), _MIN_SIBLING_DISTANCE / 2
        )
        self._is_proportional = heights is not None
        self._min_lengths, self._weights = np.zeros(len(children)), np.ones(len(children))
        for node, *pair in self._splits:
            self._min_lengths[pair] = self._below[node] + self._above[pair].max() + _VERTICAL_GAP
            if heights is not None:
                self._weights[pair] = np.fmax(heights[node] - heights[pair], 0)
        self._offsets = self._compute_stagger_offsets(children)

    def _compute_stagger_offsets(self, children: Ints) -> Floats:
        """Return the distance by which each node is below the upper of two rows of leaves."""
        offsets, leaves = np.zeros(len(children)), self._leaves
        if not self._arrangement.stagger_leaves:
            return offsets
        if self._arrangement.align_leaves:
            row_height = self._above[leaves].max() + self._below[leaves].max()
            offsets[leaves[1::2]] = row_height + _VERTICAL_GAP
            return offsets
        for _, left, right in self._splits:
            if children[left, 0] < 0 and children[right, 0] < 0:
                offsets[right] = self._below[left] + self._above[right] + _VERTICAL_GAP
        return offsets

    def fit_rectangle(
        self, width: float, height: float, min_font_size: float, max_font_size: float
    ) -> Placement | None:
        """Return the placement in `width` by `height` points with the largest font that fits.

        The result is None unless that font is larger than `min_font_size`.
        """
        min_height = max(self._measure_height(self._accumulate_lengths(0)), 1)
        label_share = _MAX_LABEL_SHARE if self._is_proportional else 1
        font_size = min(max_font_size, label_share * height / min_height)
        while font_size > min_font_size:
            y, elbow_y = self._compute_y(height / font_size)
            x = self._compute_x(y, elbow_y, height / font_size)
            required_width = (x + self._half_widths).max() - (x - self._half_widths).min()
            if required_width * font_size <= width:
                x = _stretch(x, self._half_widths, width / font_size)
                return Placement(font_size, x, y, elbow_y)
            font_size = min(width / required_width, 0.98 * font_size)
        return None

    def _accumulate_lengths(self, scale: float) -> Floats:
        """Return y for branches of length `scale` times their weight, or what the labels need."""
        y = np.maximum(self._min_lengths, scale * self._weights).tolist()
        y[0] = self._above[0]
        for node, left, right in self._splits:
            y[left] += y[node]
            y[right] += y[node]
        return np.array(y)

    def _measure_height(self, y: Floats) -> float:
        if self._arrangement.align_leaves:
            return float(y.max() + (self._offsets + self._below)[self._leaves].max())
        return float((y + self._offsets + self._below).max())

    def _compute_y(self, height: float) -> tuple[Floats, Floats]:
        """Return the y of the nodes and of their elbows, with the longest branches that fit."""
        if not self._splits:
            y = (height + self._above - self._below) / 2
            return y, y
        lower, upper = 0.0, height / (self._weights[1:].max() or 1)
        for _ in range(14):
            middle = (lower + upper) / 2
            fits = self._measure_height(self._accumulate_lengths(middle)) <= height
            lower, upper = (middle, upper) if fits else (lower, middle)
        y = self._accumulate_lengths(lower)
        elbow_y = y - self._above
        if self._arrangement.align_leaves:
            y[self._leaves] = y.max()
        return y + self._offsets, elbow_y

    def _compute_x(self, y: Floats, elbow_y: Floats, height: float) -> Floats:
        """Pack sibling subtrees as closely as their outlines allow, from the leaves upwards."""

        def include(outline: Floats, half_width: float, top: float, bottom: float) -> None:
            first, last = (int(value / height * (_BAND_COUNT - 1)) for value in (top, bottom))
            bands = outline[:, max(first, 0) : last + 1]
            np.maximum(bands, half_width, out=bands)

        def include_node(outline: Floats, node: int) -> Floats:
            include(outline, 0, elbow_y[node], y[node])
            for half_width, top, bottom in self._rectangles[node]:
                include(outline, half_width, y[node] + top, y[node] + bottom)
            return outline

        # An outline has the extents to the left and right of the subtree's root in each band.
        # Only leaves that need a column of their own occupy the additional last band.
        outlines, x = {}, np.zeros(len(y))
        for leaf in self._leaves:
            outlines[leaf] = include_node(np.full((2, _BAND_COUNT + 1), -np.inf), leaf)
            if not self._arrangement.compress:
                outlines[leaf][:, -1] = self._leaf_half_width
        for node, left, right in reversed(self._splits):
            left_outline, right_outline = outlines.pop(left), outlines.pop(right)
            distance = max((left_outline[1] + right_outline[0]).max(), _MIN_SIBLING_DISTANCE)
            shift = (distance + _HORIZONTAL_GAP) / 2
            x[left], x[right] = -shift, shift
            shifts = np.array([[shift], [-shift]])
            outline = np.maximum(left_outline + shifts, right_outline - shifts)
            include(outline, shift, y[node], max(elbow_y[left], elbow_y[right]))
            outlines[node] = include_node(outline, node)
        for node, left, right in self._splits:
            x[left] += x[node]
            x[right] += x[node]
        return x


def _stretch(x: Floats, half_widths: Floats, width: float) -> Floats:
    """Spread and center `x`, so that labels with `half_widths` fill the interval [0, `width`]."""
    lower, upper = 1.0, width / (np.ptp(x) or width)
    for _ in range(20):
        middle = (lower + upper) / 2
        fits = (middle * x + half_widths).max() - (middle * x - half_widths).min() <= width
        lower, upper = (middle, upper) if fits else (lower, middle)
    x = lower * x
    return x + (width - (x + half_widths).max() - (x - half_widths).min()) / 2


def list_leaves(children: Ints) -> list[int]:
    """Return the indices of the leaves from left to right."""
    pairs, leaves, stack = children.tolist(), [], [0]
    while stack:
        node = stack.pop()
        if pairs[node][0] < 0:
            leaves.append(node)
        else:
            stack += reversed(pairs[node])
    return leaves
