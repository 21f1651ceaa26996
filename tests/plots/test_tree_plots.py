"""The geometry of tree plots, measured on the rendered figure."""

import itertools
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.path import Path

from pysml import InputError
from pysml.plots import trees
from pysml.plots.tree_labels import wrap_text
from pysml.plots.tree_layout import Arrangement, TreeLayout, list_leaves
from pysml.tree.diagram import TreeDiagram

LONG_CONDITION = "occupation = craft and repair,farming and fishing,machine operator,transport"
MANY_CLASSES = "class 7\n" + "  ".join([".08"] * 12) + "\n12%"


def grow_diagram(leaf_count, seed, conditions=("x < 1", "Price >= 105.5"), label="Yes\n0.45\n12%"):
    rng, children, heights, leaves = np.random.default_rng(seed), [[-1, -1]], [1.0], [0]
    while len(leaves) < leaf_count:
        node = leaves.pop(rng.integers(len(leaves)))
        children[node] = [len(children), len(children) + 1]
        leaves += children[node]
        children += [[-1, -1], [-1, -1]]
        heights += [heights[node] * rng.uniform(0.3, 0.99)] * 2
    split_labels = [str(rng.choice(conditions)) if left > 0 else "" for left, _ in children]
    return TreeDiagram(np.array(children), split_labels, [label] * len(children), np.array(heights))


def draw_labeled_dendrogram(diagram, ax=None):
    return trees.label_dendrogram(diagram, trees.draw_dendrogram(diagram, ax))


def draw_fallen_leaves(diagram, ax=None):
    diagram = TreeDiagram(diagram.children, diagram.split_labels, diagram.node_labels)
    return trees.draw_tree_boxes(diagram, ax, style=trees.BoxStyle(align_leaves=True))


def draw_decorated_boxes(diagram, ax=None):
    texts = [f"> {index}" for index in range(len(diagram.children))]
    style = trees.BoxStyle("above", None, texts, texts, texts, repeat_answers=True, branch=0.3)
    return trees.draw_tree_boxes(diagram, ax, style=style)


DRAWING_FUNCTIONS = [draw_labeled_dendrogram, draw_fallen_leaves, draw_decorated_boxes]


def assert_clear_layout(ax):
    """No boxes overlap or leave the axes, and no branch crosses the label of another node."""
    ax.figure.draw_without_rendering()
    boxes = [text.get_bbox_patch().get_window_extent().padded(-0.3) for text in ax.texts]
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))
    assert all(ax.bbox.contains(*corner) for box in boxes for corner in box.corners())
    artist = ax.collections[0]
    owners = [
        node
        for node, stack in enumerate(artist.stacks)
        for label in stack.list_labels()
        for _ in range(1 + len(label.side_texts))
    ]
    parents, sides = np.nonzero(artist.diagram.children > 0)
    for parent, side, points in zip(parents, sides, artist.get_segments(), strict=True):
        path = Path(ax.transAxes.transform(points))
        pairs = zip(owners, boxes, strict=True)
        crossed = {node for node, box in pairs if path.intersects_bbox(box, filled=False)}
        assert crossed <= {parent, artist.diagram.children[parent, side]}


@pytest.mark.parametrize("draw", DRAWING_FUNCTIONS)
@pytest.mark.parametrize(
    "diagram",
    [
        grow_diagram(1, 0),
        grow_diagram(30, 1),
        grow_diagram(30, 2, conditions=(LONG_CONDITION, "age < 30")),
        grow_diagram(30, 3, label=MANY_CLASSES),
    ],
    ids=["root", "30 leaves", "long levels", "12 classes"],
)
def test_labels_are_legible_and_apart_on_the_default_figure(draw, diagram):
    ax = draw(diagram)
    assert_clear_layout(ax)
    assert max(text.get_fontsize() for text in ax.texts) >= 5.8


@pytest.mark.parametrize("draw", DRAWING_FUNCTIONS)
def test_the_layout_follows_the_size_of_the_axes(draw):
    figure = Figure((9, 7), layout="constrained")
    ax = draw(grow_diagram(12, 4), figure.subplots(1, 2)[1])
    assert tuple(figure.get_size_inches()) == (9, 7)
    assert_clear_layout(ax)
    font_size = ax.texts[0].get_fontsize()
    figure.set(size_inches=(7, 3.5), dpi=200)
    assert_clear_layout(ax)
    assert ax.texts[0].get_fontsize() < font_size


def test_a_small_tree_keeps_the_figure_size_and_its_text():
    diagram = grow_diagram(3, 0, conditions=["$x^$ < _1"], label="$\\nope$\n1")
    ax = draw_fallen_leaves(diagram)
    ax.figure.draw_without_rendering()
    assert list(ax.figure.get_size_inches()) == pyplot.rcParams["figure.figsize"]
    assert {text.get_text() for text in ax.texts} == {"$x^$ < _1", "$\\nope$\n1", "yes", "no"}
    leaf_heights = [text.get_position()[1] for text in ax.texts]
    assert np.isclose(leaf_heights, min(leaf_heights)).sum() == 3


def test_a_dendrogram_has_even_leaves_and_proportional_branches():
    diagram = grow_diagram(9, 5)
    layout = TreeLayout(diagram.children, diagram.heights, [[]] * 17, Arrangement(compress=False))
    placement = layout.fit_rectangle(1000, 1e5, 0, 10)
    np.testing.assert_allclose(np.diff(placement.x[list_leaves(diagram.children)]), 12.5, rtol=1e-4)
    depths = 1 - diagram.heights
    np.testing.assert_allclose(placement.y / placement.y.max(), depths / depths.max(), atol=1e-9)


def test_font_scale_is_an_upper_bound():
    diagram = grow_diagram(3, 0)
    ax = trees.label_dendrogram(diagram, draw_labeled_dendrogram(diagram), font_scale=0.4)
    ax.figure.draw_without_rendering()
    assert [text.get_fontsize() for text in ax.texts] == [4] * 7


def test_labels_need_the_dendrogram_of_the_same_tree():
    with pytest.raises(InputError, match="no tree to label"):
        trees.label_dendrogram(grow_diagram(3, 0))
    trees.draw_dendrogram(grow_diagram(4, 0))
    with pytest.raises(InputError, match="another tree"):
        trees.label_dendrogram(grow_diagram(3, 0))


def test_the_work_of_the_layout_is_linear_in_the_nodes():
    def count_calls(leaf_count):
        diagram, counter = grow_diagram(leaf_count, 6), itertools.count()
        rectangles = [[(2, -1, 1)]] * len(diagram.children)
        sys.setprofile(lambda *_: next(counter))
        try:
            TreeLayout(diagram.children, None, rectangles, Arrangement()).fit_rectangle(
                1e6, 1e3, 0, 1
            )
        finally:
            sys.setprofile(None)
        return next(counter)

    assert count_calls(800) < 8.5 * count_calls(100)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Price >= 105.5", "Price\n>= 105.5"),
        ("edu=1. HS Grad,2. College", "edu\n=1. HS Grad,\n2. College"),
        ("van\n.10  .20  .30  .40", "van\n.10  .20\n.30  .40"),
        ("a level of many long words", "a level\nof many\nlong\nwords"),
    ],
)
def test_lines_break_between_phrases(text, expected):
    assert wrap_text(text, 8) == expected


def test_partition_labels_stay_in_their_rectangles():
    bounds = np.array([[0, 1, 0, 3], [1, 1.05, 0, 3], [1.05, 3, 0, 0.05], [1.05, 3, 0.05, 3]])
    ax = trees.draw_partition(bounds, ["$a^$", "versicolor", "b", "c"], axis_names=("$x^$", "y"))
    ax.figure.draw_without_rendering()
    assert (ax.get_xlim(), ax.get_ylim()) == ((0, 3), (0, 3))
    assert len(ax.collections[0].get_segments()) == 4
    for text, row in zip(ax.texts, bounds, strict=True):
        lower, upper = ax.transData.inverted().transform(text.get_window_extent())
        assert (row[::2] <= lower).all()
        assert (upper <= row[1::2]).all()


def test_tick_labels_of_a_pruning_curve_are_thinned():
    sizes = np.arange(60, 0, -1)
    labels = [f"{size}.125" for size in sizes]
    ax = trees.draw_pruning_curve(sizes, 1 / sizes, top_labels=labels, steps=True)
    ax.figure.draw_without_rendering()
    ticks = ax.child_axes[0].get_xticklabels()
    assert len(ticks) > 5
    assert all(tick.get_text() == f"{tick.get_position()[0]:.0f}.125" for tick in ticks)
    boxes = [tick.get_window_extent() for tick in ticks]
    assert not any(first.overlaps(second) for first, second in itertools.pairwise(boxes))
