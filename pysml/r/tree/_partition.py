"""The plot of the regions of a tree that splits on one or two numeric predictors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._core.errors import InputError, quote_names
from ..._core.input_validation import validate_float
from ..._core.types import Floats
from ...tree.deviance.fitted_tree import DevianceTree
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._diagram import list_node_labels
from ._model import Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARGIN = 0.025


@reject_unknown_arguments
def partition_tree(
    tree: Tree,
    label: str = "yval",
    add: bool = False,
    ordvars: Sequence[str] | None = None,
    *,
    cex: float = 1,
    col: Any = None,
    lwd: float = 1,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the regions of a tree that splits on one or two numeric predictors.

    Two predictors give a labeled rectangle for each leaf. One gives a step function of the mean,
    or of the first class's probability.

    Parameters
    ----------
    tree : Tree
        A fitted tree.
    label : {"yval", "yprob", "n", "dev"}, default="yval"
        The column of `frame` that labels the rectangles.
    add : bool, default=False
        Whether to draw over the current plot, within its limits.
    ordvars : sequence of str, optional
        The predictors of the horizontal and the vertical axis. The default is their order of
        appearance in the tree.
    cex : float, default=1
        The maximum font size, relative to the default.
    col : color, optional
        The color of the lines and labels.
    lwd : float, default=1
        The width of the lines.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is the next panel, or with `add` the current one.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import tree
    >>> model = tree.tree("Species ~ Petal.Length + Petal.Width", datasets.load("iris"))
    >>> tree.partition_tree(model).get_xlabel()
    'Petal.Length'
    """
    from ...plots import trees
    from ...plots.axes_helpers import escape_label
    from ..graphics import _device, panel

    model = validate_model_type("tree", Tree, tree)
    fitted, encoder = model._tree, model._inputs.encoder
    features = _select_features(model, ordvars)
    lwd = validate_float("lwd", lwd, minimum=0)
    names = [encoder.features.names[feature] for feature in features]
    labels = np.array(list_node_labels(fitted, encoder, label, 3))[fitted.is_leaf].tolist()
    ax = ax or (_device.get_current_axes() if add else panel())
    limits = [sorted(ax.get_xlim()), sorted(ax.get_ylim())][: len(features)]
    limits = limits if add else [_compute_limits(model, feature) for feature in features]
    bounds = compute_leaf_bounds(fitted, features, np.ravel(limits))
    if len(features) == 2:
        axis_names = (names[0], names[1])
        trees.draw_partition(
            bounds, labels, ax, axis_names=axis_names, add=add, font_scale=cex, color=col
        )
        ax.collections[-1].set_linewidth(lwd)
        return ax
    heights = fitted.node_predictions[fitted.is_leaf, 0]
    x, y = bounds.ravel(), heights.repeat(2)
    ax.plot(x, y, color=col or "black", linewidth=lwd, scalex=not add, scaley=not add)
    if not add:
        y_name = f"P({model.ylevels[0]})" if model.ylevels else model.terms.variable_labels[0]
        ax.set(xlabel=escape_label(names[0]), ylabel=escape_label(y_name))
    return ax


def compute_leaf_bounds(tree: DevianceTree, features: list[int], limits: Floats) -> Floats:
    """Return each leaf's minimum and maximum of each of `features`, within the root's `limits`."""
    bounds = np.tile(limits.astype(float), (len(tree), 1))
    for index in np.flatnonzero(~tree.is_leaf):
        node, (left, right) = tree.nodes[index], tree.children[index]
        column = 2 * features.index(node["feature"])
        bounds[left] = bounds[right] = bounds[index]
        cut = np.clip(node["threshold"], *bounds[index, column : column + 2])
        bounds[left, column + 1] = bounds[right, column] = cut
    return bounds[tree.is_leaf]


def _select_features(model: Tree, ordvars: Sequence[str] | None) -> list[int]:
    tree, names = model._tree, model._inputs.encoder.features.names
    features = list(dict.fromkeys(tree.nodes["feature"][~tree.is_leaf].tolist()))
    used_names = [names[feature] for feature in features]
    if not 1 <= len(features) <= 2 or tree.level_counts[features].any():
        raise InputError(
            "partition_tree requires splits on one or two numeric predictors, but the tree "
            f"splits on {quote_names(used_names) or 'none'}."
        )
    if ordvars is None or len(features) == 1:
        return features
    if sorted(ordvars) != sorted(used_names):
        raise InputError(f"ordvars must be an ordering of {quote_names(used_names)}.")
    return [names.index(name) for name in ordvars]


def _compute_limits(model: Tree, feature: int) -> list[float]:
    """Return the padded range of the training values or, for a tree saved in R, of the cuts."""
    x, nodes = model._inputs.data.x, model._tree.nodes
    has_data = isinstance(x, np.ndarray)
    values = x[feature] if has_data else nodes["threshold"][nodes["feature"] == feature]
    lowest, highest = np.nanmin(values), np.nanmax(values)
    margin = (_MARGIN if has_data else 0.5) * (highest - lowest or abs(highest) or 1)
    return [lowest - margin, highest + margin]
