"""The dendrogram of a tree, its labels, and the plot of its cross-validated error."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.number_format import format_number, format_numbers
from ...tree.diagram import TreeDiagram
from ._fields import RPartFields
from ._labels import format_general, list_node_labels, resolve_minlength
from ._node_table import NodeTable
from ._printing import resolve_digits

# R's `text` shows cut points with this many digits, whatever its argument `digits`.
_THRESHOLD_DIGITS = 4
_TOP_AXIS_TITLES = {"size": "size of tree", "splits": "number of splits", "none": ""}


def plot_tree(
    model: RPartFields,
    uniform: Any,
    branch: Any,
    compress: Any,
    margin: Any,
    minbranch: Any,
    ax: Any,
) -> Any:
    """Draw the branches of `model`, and return the axes."""
    from ...plots import trees

    nodes = NodeTable.from_model(model)
    heights = nodes.compute_heights(input_validation.validate_float("minbranch", minbranch))
    is_uniform = input_validation.validate_boolean("uniform", uniform)
    blank_labels = [""] * len(nodes.numbers)
    diagram = TreeDiagram(
        nodes.children, blank_labels, blank_labels, None if is_uniform else heights
    )
    compress = input_validation.validate_boolean("compress", compress)
    return trees.draw_dendrogram(diagram, ax, branch=branch, compress=compress, margin=margin)


def label_tree(
    model: RPartFields,
    flags: dict[str, Any],
    pretty: Any,
    minlength: Any,
    digits: Any,
    cex: Any,
    col: Any,
    ax: Any,
) -> Any:
    """Label the dendrogram of `model`. `flags` has R's `splits`, `all`, `use_n` and `fancy`."""
    from ...plots import trees

    flags = {name: input_validation.validate_boolean(name, flag) for name, flag in flags.items()}
    cex = input_validation.validate_float("cex", cex, exclusive_minimum=0)
    nodes = NodeTable.from_model(model)
    conditions = list_node_labels(model, _THRESHOLD_DIGITS, resolve_minlength(minlength, pretty))
    conditions = ["", *conditions[1:]] if flags["splits"] else [""] * len(conditions)
    shown_nodes = np.flatnonzero((nodes.children[:, 0] < 0) | flags["all"])
    texts = _format_values(nodes, shown_nodes, resolve_digits(digits, 3), flags["use_n"])
    text_by_node = dict(zip(shown_nodes.tolist(), texts, strict=True))
    node_labels = [text_by_node.get(node, "") for node in range(len(conditions))]
    if flags["fancy"]:
        style = trees.BoxStyle(branch_labels=conditions, font_scale=cex, text_color=col)
        diagram = TreeDiagram(nodes.children, [""] * len(conditions), node_labels)
        return trees.add_dendrogram_boxes(diagram, ax, style=style)
    split_labels = [conditions[max(left, 0)] for left in nodes.children[:, 0]]
    diagram = TreeDiagram(nodes.children, split_labels, node_labels)
    return trees.label_dendrogram(diagram, ax, font_scale=cex, color=col)


def _format_values(nodes: NodeTable, indices: Any, digits: int, has_counts: bool) -> list[str]:
    """Return the fitted value of the nodes at `indices`, with their counts on a second line."""
    row_counts = nodes.row_counts[indices]
    if nodes.method == "class":
        values = [nodes.class_names[index] for index in nodes.class_indices[indices]]
        rows = nodes.class_counts[indices]
        counts = ["/".join(format_general(count, digits) for count in row) for row in rows]
    else:
        values = [format_general(value, digits) for value in nodes.values[indices]]
        counts = [f"n={count}" for count in row_counts]
    if nodes.method in ("poisson", "exp"):
        pairs = zip(format_numbers(nodes.event_counts[indices]), row_counts, strict=True)
        counts = [f"{event_count}/{row_count}" for event_count, row_count in pairs]
    return list(map("\n".join, zip(values, counts, strict=True))) if has_counts else values


def plotcp(
    x: Any,
    minline: bool = True,
    lty: Any = 3,
    col: Any = 1,
    upper: str = "size",
    *,
    ax: Any = None,
    **pars: Any,
) -> Any:
    """Plot the cross-validated error of each subtree, with bars of one standard error.

    The bottom axis shows the geometric mean of each subtree's range of `cp`.

    Parameters
    ----------
    x : RPart
        A tree that was fitted with cross-validation.
    minline : bool, default=True
        Whether to draw a line at one standard error above the smallest error.
    lty : int or str, default=3
        The type of that line.
    col : color, default=1
        The color of that line.
    upper : {"size", "splits", "none"}, default="size"
        Whether the top axis shows the number of leaves, the number of splits, or nothing.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is the next panel of `pysml.r.graphics`.
    **pars
        Titles and `ylim`. Other graphical parameters are accepted; see `graphics.par`.

    Returns
    -------
    matplotlib.axes.Axes
        The axes of the plot.

    Raises
    ------
    InputError
        If the tree has no cross-validated errors.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import graphics, rpart
    >>> fit = rpart.rpart("Species ~ .", datasets.load("iris"))
    >>> graphics.png("cp.png")
    >>> ax = rpart.plotcp(fit)
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['Inf', '0.47', '0.066']
    >>> graphics.dev_off()
    """
    from ...plots import trees
    from ..graphics import panel
    from ..graphics._axes import draw_titles
    from ..graphics._style import Style

    style = Style.from_call("plotcp", {"lty": lty, "col": col, "pars": pars})
    line_options = style.get_line_options()
    upper = input_validation.match_option("upper", upper, list(_TOP_AXIS_TITLES))
    has_line = input_validation.validate_boolean("minline", minline)
    table = getattr(x, "cptable", None)
    if table is None:
        raise InputError(f"Expected a model from rpart, not {type(x).__name__}.")
    if "xerror" not in table:
        raise InputError("The tree has no cross-validated errors. Fit it with xval of 2 or more.")
    cp, errors, standard_errors = (table[name].to_numpy() for name in ("CP", "xerror", "xstd"))
    with np.errstate(invalid="ignore"):
        mean_cp = np.sqrt(cp * np.append(np.inf, cp[:-1]))
    sizes = [f"{count + (upper == 'size'):.0f}" for count in table["nsplit"]]
    ax = trees.draw_pruning_curve(
        np.arange(1, len(cp) + 1),
        errors,
        panel() if ax is None else ax,
        axis_names=("cp", "X-val Relative Error", _TOP_AXIS_TITLES[upper]),
        standard_errors=standard_errors,
        bottom_labels=[format_number(float(f"{value:.2g}")) for value in mean_cp],
        top_labels=None if upper == "none" else sizes,
    )
    if has_line:
        ax.axhline((errors + standard_errors)[np.argmin(errors)], **line_options)
    draw_titles(ax, style)
    ax.set(**style.get_limits("xlim", "ylim"))
    return ax
