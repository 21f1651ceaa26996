"""Plots of one binary tree, as a dendrogram or with a box per node, and related plots."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch

from .._core import input_validation
from .._core.errors import InputError
from ..tree.diagram import TreeDiagram
from .axes_helpers import FOREGROUND_COLOR, escape_label, get_color, lighten_color, resolve_axes
from .tree_artist import TreeArtist
from .tree_labels import Label, LabelStack
from .tree_layout import Arrangement
from .tree_partition import draw_partition
from .tree_pruning import draw_pruning_curve

__all__ = [
    "BoxStyle",
    "add_class_legend",
    "add_dendrogram_boxes",
    "draw_dendrogram",
    "draw_partition",
    "draw_pruning_curve",
    "draw_tree_boxes",
    "label_dendrogram",
]

# The characters in a row of a legend that fits the narrowest default panel.
_LEGEND_LINE_LENGTH = 64


@dataclass(frozen=True)
class BoxStyle:
    """The appearance of a tree with a box per node. Each sequence has one element per node.

    Attributes
    ----------
    split_position : {"below", "above"}
        The position of a split label relative to the node's box.
    fill_colors : sequence of colors, optional
        The color of each box. By default all are light blue.
    branch_labels : sequence of str, optional
        The text on the branch that leads to each node.
    captions : sequence of str, optional
        The text under each box.
    tags : sequence of str, optional
        A small text on top of each box, such as the node number.
    answers : tuple of str
        The texts to the left and right of the root's split label, or none.
    repeat_answers : bool
        Whether every split label has `answers`.
    align_leaves : bool
        Whether to put all leaves at the bottom, unless that makes the font too small.
    branch : float
        The horizontal share of each branch, from 0 (V-shaped) to 1 (square).
    font_scale : float
        The largest font size, relative to the default.
    text_color, split_color, border_color, branch_color : color, optional
        The colors of the node labels, split labels, box borders and branches.
    """

    split_position: Literal["below", "above"] = "below"
    fill_colors: Sequence[Any] | None = None
    branch_labels: Sequence[str] | None = None
    captions: Sequence[str] | None = None
    tags: Sequence[str] | None = None
    answers: tuple[str, ...] = ("yes", "no")
    repeat_answers: bool = False
    align_leaves: bool = False
    branch: float = 1.0
    font_scale: float = 1.0
    text_color: Any = None
    split_color: Any = None
    border_color: Any = FOREGROUND_COLOR
    branch_color: Any = FOREGROUND_COLOR


def draw_dendrogram(
    diagram: TreeDiagram,
    ax: Any = None,
    *,
    branch: float = 1.0,
    compress: bool = False,
    margin: float = 0.0,
    color: Any = None,
    line_width: float = 1.0,
) -> Any:
    """Draw the branches of `diagram` without labels, and return the axes.

    `branch` is the horizontal share of each branch, and `margin` the relative blank space on each
    side. With `compress`, a leaf may be above another subtree.
    """
    branch = input_validation.validate_float("branch", branch)
    margin = input_validation.validate_float("margin", margin)
    ax = resolve_axes(ax)
    color = FOREGROUND_COLOR if color is None else color
    arrangement = Arrangement(compress=bool(compress))
    TreeArtist(diagram, ax, arrangement, branch, margin, colors=color, linewidths=line_width)
    return ax


def label_dendrogram(
    diagram: TreeDiagram, ax: Any = None, *, font_scale: float = 1.0, color: Any = None
) -> Any:
    """Label the dendrogram on `ax`, by default pyplot's current axes, and return the axes.

    Branches are lengthened and moved where the labels need the space. The font is at most
    `font_scale` times the default size.
    """
    font_scale = input_validation.validate_float("cex", font_scale, exclusive_minimum=0)
    artist = _find_dendrogram(diagram, ax)
    stacks = [
        LabelStack(_create_labels(split, color=color), None, _create_labels(text, color=color))
        for split, text in zip(diagram.split_labels, diagram.node_labels, strict=True)
    ]
    artist.set_labels(stacks, font_scale)
    return artist.axes


def add_dendrogram_boxes(diagram: TreeDiagram, ax: Any = None, *, style: BoxStyle) -> Any:
    """Label the dendrogram on `ax` as `draw_tree_boxes` would, and return the axes."""
    artist = _find_dendrogram(diagram, ax)
    artist.set_labels(_list_box_stacks(diagram, style), style.font_scale)
    return artist.axes


def _find_dendrogram(diagram: TreeDiagram, ax: Any) -> TreeArtist:
    """Return the artist on `ax`, by default pyplot's current axes, which must show `diagram`."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca() if pyplot.get_fignums() else None
    artists = [item for item in getattr(ax, "collections", ()) if isinstance(item, TreeArtist)]
    if not artists:
        raise InputError("The current plot shows no tree to label. Call plot on the tree first.")
    if not np.array_equal(artists[-1].diagram.children, diagram.children):
        raise InputError(
            "The current plot shows another tree than the one to label. "
            "Call plot and text on the same tree."
        )
    return artists[-1]


def draw_tree_boxes(diagram: TreeDiagram, ax: Any = None, *, style: BoxStyle | None = None) -> Any:
    """Draw `diagram` with each node label in a box, and return the axes."""
    style, ax = style or BoxStyle(), resolve_axes(ax)
    arrangement = Arrangement(align_leaves=style.align_leaves)
    artist = TreeArtist(
        diagram, ax, arrangement, style.branch, 0, colors=style.branch_color, linewidths=0.7
    )
    artist.set_labels(_list_box_stacks(diagram, style), style.font_scale)
    return ax


def add_class_legend(colors: Mapping[str, Any], ax: Any) -> None:
    """Add a legend of the `colors` of the classes below `ax`."""
    column_width = max(map(len, colors)) + 5
    ax.legend(
        [Patch(facecolor=color, edgecolor="none") for color in colors.values()],
        list(map(escape_label, colors)),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=max(_LEGEND_LINE_LENGTH // column_width, 1),
        fontsize=7,
        frameon=False,
        borderaxespad=0,
        handlelength=1,
        columnspacing=1,
    )


def _create_labels(text: str, **options: Any) -> list[Label]:
    """Return a list with the label for `text`, which is empty if `text` is."""
    return [Label(text, **options)] if text else []


def _list_box_stacks(diagram: TreeDiagram, style: BoxStyle) -> list[LabelStack]:
    return [_stack_box_labels(diagram, style, node) for node in range(len(diagram.children))]


def _stack_box_labels(diagram: TreeDiagram, style: BoxStyle, node: int) -> LabelStack:
    def get_text(texts: Sequence[str] | None) -> str:
        return "" if texts is None else texts[node]

    fill = lighten_color(get_color(0)) if style.fill_colors is None else style.fill_colors[node]
    is_dark = fill is not None and np.dot(to_rgb(fill), (0.3, 0.59, 0.11)) < 0.35
    split_options = {"color": style.split_color, "is_bold": True}
    branch = _create_labels(get_text(style.branch_labels), **split_options)
    tag = _create_labels(get_text(style.tags), scale=0.75)
    box = _create_labels(
        diagram.node_labels[node],
        color="white" if is_dark and style.text_color is None else style.text_color,
        fill_color=fill,
        border_color=style.border_color,
    )
    caption = _create_labels(get_text(style.captions), color=style.text_color, scale=0.9)
    answers = style.answers if node == 0 or style.repeat_answers else ()
    split = _create_labels(diagram.split_labels[node], side_texts=answers, **split_options)
    if split and style.split_position == "below":
        return LabelStack([*branch, *tag, *box, *caption], split[0])
    if split:
        return LabelStack([*branch, *tag], split[0], [*box, *caption])
    return LabelStack([*branch, *tag], box[0] if box else None, caption)
