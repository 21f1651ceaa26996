"""What a plot shows of one binary tree, whichever method grew it."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._core.types import Floats, Ints


@dataclass(frozen=True)
class TreeDiagram:
    """The nodes of a binary tree. Node 0 is the root, and a parent precedes its children.

    Attributes
    ----------
    children : ndarray of shape (node_count, 2)
        The indices of the left and right child, or -1 for a leaf.
    split_labels : sequence of str
        The condition that sends a row to the left child, or "" for a leaf.
    node_labels : sequence of str
        The text of each node, which may have several lines. A node with "" shows none.
    heights : ndarray, optional
        The vertical coordinate of each node, greatest at the root. By default the levels are
        evenly spaced.
    """

    children: Ints
    split_labels: Sequence[str]
    node_labels: Sequence[str]
    heights: Floats | None = None
