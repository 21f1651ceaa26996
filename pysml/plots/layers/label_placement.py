"""Greedy placement of labels beside their points."""

import numpy as np

from ..._core.types import Floats

_RING_COUNT = 6
_DIRECTIONS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


def compute_label_offsets(anchors: Floats, sizes: Floats, bounds: Floats) -> Floats:
    """Return each label's center relative to its point.

    A label takes the nearest candidate position with the least overlap with the points, the
    earlier labels and the outside of `bounds`, which has the panel's lower and upper corners.
    `anchors` and `sizes` have a row for each label.
    """
    count, offsets = len(anchors), np.zeros_like(anchors)
    marker_radius = sizes[:, 1].min() / 4
    # The boxes of the points, and then those of the labels, which are empty until they are placed.
    lower = np.vstack([anchors - marker_radius, anchors])
    upper = np.vstack([anchors + marker_radius, anchors])
    for index, (anchor, size) in enumerate(zip(anchors, sizes, strict=True)):
        radii = size / 2 + marker_radius + size[1] * np.arange(_RING_COUNT)[:, None]
        candidates = (radii[:, None] * _DIRECTIONS).reshape(-1, 2)
        starts, ends = anchor + candidates - size / 2, anchor + candidates + size / 2
        is_near = ((upper > starts.min(axis=0)) & (lower < ends.max(axis=0))).all(axis=1)
        outside = size.prod() - _sum_overlaps(starts, ends, bounds[:1], bounds[1:])
        costs = _sum_overlaps(starts, ends, lower[is_near], upper[is_near]) + outside
        best = np.argmin(np.round(costs / size.prod(), 6))  # Rounding error must not break a tie.
        offsets[index] = candidates[best]
        lower[count + index], upper[count + index] = starts[best], ends[best]
    return offsets


def _sum_overlaps(starts: Floats, ends: Floats, lower: Floats, upper: Floats) -> Floats:
    """Return the area that each box from `starts` to `ends` shares with the other boxes."""
    extents = np.minimum(ends[:, None], upper) - np.maximum(starts[:, None], lower)
    return extents.clip(0).prod(axis=2).sum(axis=1)
