"""The heights and labels with which a tree is drawn."""

import numpy as np

from ..._core import input_validation
from ..._core.number_format import format_number
from ..._core.types import Floats
from ...tree.deviance.fitted_tree import DevianceTree
from ...tree.diagram import TreeDiagram
from ._data import TreeEncoder
from ._labels import format_rounded, list_conditions


def build_branch_diagram(tree: DevianceTree, is_uniform: bool) -> TreeDiagram:
    """Return the diagram for `Tree.plot`, which has heights and no labels."""
    blanks = [""] * len(tree)
    heights = None if is_uniform else _compute_heights(tree)
    return TreeDiagram(tree.children, blanks, blanks, heights)


def build_label_diagram(
    tree: DevianceTree,
    encoder: TreeEncoder,
    labels_splits: bool,
    label: str | None,
    labels_all_nodes: bool,
    pretty: int | None,
    digits: int,
) -> TreeDiagram:
    """Return the diagram for `Tree.text`. `label` is a column of the frame."""
    conditions = list_conditions(tree, encoder, pretty)
    labels = "" if label is None else list_node_labels(tree, encoder, label, digits)
    return TreeDiagram(
        tree.children,
        [conditions[left] if labels_splits and left >= 0 else "" for left in tree.children[:, 0]],
        np.where(tree.is_leaf | bool(labels_all_nodes), labels, "").tolist(),
    )


def _compute_heights(tree: DevianceTree) -> Floats | None:
    """Return heights that drop by the deviance that each split removes, if all are finite."""
    deviances = tree.nodes["deviance"]
    gains = np.maximum(deviances - deviances[tree.children].sum(axis=1), 0)
    heights = np.full(len(tree), deviances[0])
    for index, parent in enumerate(tree.parents[1:], 1):
        heights[index] = heights[parent] - gains[parent]
    return heights if np.isfinite(heights).all() and np.ptp(heights) else None


def list_node_labels(
    tree: DevianceTree, encoder: TreeEncoder, label: str, digits: int
) -> list[str]:
    """Format the column `label` of the frame for each node."""
    columns = {"yval": "value", "n": "weight", "dev": "deviance"}
    choices = [*columns, *["yprob"] * (encoder.classes is not None)]
    if input_validation.match_exact_option("label", label, choices) == "yprob":
        return ["\n".join(f"{value:.{digits}f}" for value in row) for row in tree.probabilities]
    values = tree.nodes[columns[label]]
    if label == "n":
        return [format_number(round(value, 2)) for value in values]
    if label == "yval" and encoder.classes is not None:
        return [encoder.classes.levels[int(code)] for code in values]
    return [format_rounded(value, digits)[0] for value in values]
