"""The plot of one tree of an estimator, or of a gbm model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.number_format import format_number
from ..tree.cart.records import LEFT, UNDECIDED
from ..tree.diagram import TreeDiagram
from ..tree.tree_ensemble import TreeEnsemble
from .trees import draw_tree_boxes

_DIGITS = 4


class _Node(NamedTuple):
    """The text of a node, the condition of its left branch, and the keys of its children."""

    label: str
    condition: str = ""
    children: tuple[Any, ...] = ()


@dataclass(frozen=True)
class _Vocabulary:
    """The names of a model's features, the levels of each factor, and its classes if it has any."""

    names: Sequence[str]
    levels: Sequence[Sequence[str]]
    classes: Any = None

    @classmethod
    def from_model(cls, model: Any, feature_count: int, classes: Any) -> "_Vocabulary":
        if encoder := model._encoder:
            levels = [factor.levels if factor is not None else () for factor in encoder.factors]
            return cls(encoder.names, levels, classes)
        names = getattr(model, "feature_names_in_", [f"x{j}" for j in range(feature_count)])
        return cls(names, [()] * feature_count, classes)

    def format_value(self, value: float) -> str:
        return (
            format_number(value, _DIGITS) if self.classes is None else str(self.classes[int(value)])
        )

    def format_levels(self, feature: int, goes_left: Any) -> str:
        levels = [
            level for level, left in zip(self.levels[feature], goes_left, strict=False) if left
        ]
        return f"{self.names[feature]} = {','.join(levels)}"

    def format_threshold(self, feature: int, operator: str, threshold: float) -> str:
        return f"{self.names[feature]} {operator} {format_number(threshold, 2 + _DIGITS)}"


def tree_plot(model: Any, tree_index: int = 0, max_depth: int | None = None, ax: Any = None) -> Any:
    """Plot one tree of a fitted model, with a box per leaf.

    A row goes left where it meets the condition. The leaves of a boosted tree show its
    contribution to the link, including the learning rate.

    Parameters
    ----------
    model : object
        A fitted estimator of `pysml.tree` or `pysml.ensemble`, a `GBMRegressor` or
        `GBMClassifier`, or a model from `pysml.r.gbm.gbm`.
    tree_index : int, default=0
        The zero-based index of the tree. Multiclass boosting has one per iteration and class.
    max_depth : int, optional
        The number of levels of splits to show. Deeper subtrees appear as "...".
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes of the plot.

    Examples
    --------
    >>> from pysml import boosting, datasets, plots
    >>> cats = datasets.load("cats")
    >>> model = boosting.GBMRegressor(random_state=1).fit(cats[["Sex"]], cats.Hwt)
    >>> plots.tree_plot(model).texts[0].get_text()
    'Sex = F'
    """
    if max_depth is not None:
        max_depth = input_validation.validate_integer("max_depth", max_depth, minimum=1)
    diagram = _build_diagram(_select_tree(model, tree_index), max_depth or math.inf)
    return draw_tree_boxes(diagram, ax)


def _select_tree(model: Any, tree_index: Any) -> Callable[[Any], _Node]:
    """Return the function that describes a node of the tree by its key. The root's key is 0."""
    classes = getattr(model, "classes_", None)
    if hasattr(model, "n_leaves_"):
        input_validation.validate_integer("tree_index", tree_index, maximum=0)
        vocabulary = _Vocabulary.from_model(model, model.n_features_in_, classes)
        return lambda index: _describe_cart_node(model._tree, vocabulary, index)
    is_forest = hasattr(model, "_forest")
    ensemble = model._forest.trees if is_forest else None
    ensemble = getattr(getattr(model, "_result", None), "ensemble", ensemble)
    if ensemble is None:
        raise InputError(
            "tree_plot requires a fitted tree, forest or gradient boosting estimator, or a gbm "
            f"model, but model is an unfitted or unsupported {type(model).__name__}."
        )
    index = input_validation.validate_integer("tree_index", tree_index, 0, ensemble.tree_count - 1)
    feature_count = len(ensemble.level_counts)
    vocabulary = _Vocabulary.from_model(model, feature_count, classes if is_forest else None)
    return lambda key: _describe_ensemble_node(ensemble, index, vocabulary, is_forest, key)


def _describe_cart_node(tree: Any, vocabulary: _Vocabulary, index: int) -> _Node:
    node = tree.nodes[index]
    if node["first_split"] < 0:
        return _Node(f"{vocabulary.format_value(node['value'])}\nn={node['row_count']}")
    split = tree.splits[node["first_split"]]
    if split["direction"] == UNDECIDED:
        goes_left = tree.get_level_directions(split) == LEFT
        condition = vocabulary.format_levels(split["feature"], goes_left)
    else:
        operator = "<" if split["direction"] == LEFT else ">="
        condition = vocabulary.format_threshold(split["feature"], operator, split["threshold"])
    return _Node("", condition, tuple(tree.children[index]))


def _describe_ensemble_node(
    ensemble: TreeEnsemble, tree_index: int, vocabulary: _Vocabulary, is_forest: bool, key: int
) -> _Node:
    """A boosted split with missing values is two nodes. The second has the key `~index`."""
    nodes = ensemble.get_tree(tree_index)
    node = nodes[key if key >= 0 else ~key]
    feature, left, threshold = node["feature"], int(node["first_child"]), node["threshold"]
    if feature < 0:
        return _Node(vocabulary.format_value(node["value"]))
    if key >= 0 and not is_forest and nodes["row_count"][left : left + 2].sum() < node["row_count"]:
        return _Node("", f"{vocabulary.names[feature]} is NA", (left + 2, ~key))
    if level_count := ensemble.level_counts[feature]:
        goes_left = ensemble.category_directions[int(threshold) :][:level_count] == 0
        condition = vocabulary.format_levels(feature, goes_left)
    elif levels := vocabulary.levels[feature]:
        # A forest counts the levels of an ordered factor from 1.
        condition = vocabulary.format_levels(
            feature, np.arange(len(levels)) + is_forest < threshold
        )
    else:
        condition = vocabulary.format_threshold(feature, "<=" if is_forest else "<", threshold)
    return _Node("", condition, (left, left + 1))


def _build_diagram(describe_node: Callable[[Any], _Node], max_depth: float) -> TreeDiagram:
    """Visit the nodes breadth first, down to `max_depth`."""
    queue, nodes, children = [(0, 0)], [], []
    for key, depth in queue:
        node = describe_node(key)
        nodes.append(_Node("...") if node.children and depth >= max_depth else node)
        children.append((len(queue), len(queue) + 1) if nodes[-1].children else (-1, -1))
        queue += [(child, depth + 1) for child in nodes[-1].children]
    return TreeDiagram(np.array(children), [n.condition for n in nodes], [n.label for n in nodes])
