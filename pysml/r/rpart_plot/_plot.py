"""`rpart_plot` and `prp`, which draw the same plot with different defaults."""

from typing import Any

import numpy as np
import pandas as pd

from ..graphics._axes import draw_titles
from ..graphics._colors import to_rgba
from ..graphics._device import panel
from ..graphics._style import Style
from ..rpart._inspection import validate_tree
from ..rpart._node_table import NodeTable
from ._diagram import DiagramBuilder
from ._options import resolve_options
from ._palettes import compute_box_colors


def rpart_plot(
    x: Any,
    type: int = 2,
    extra: int | str = "auto",
    under: bool = False,
    fallen_leaves: bool = True,
    digits: int = 2,
    varlen: int = 0,
    faclen: int = 0,
    roundint: bool = True,
    cex: float | None = None,
    tweak: float = 1,
    clip_facs: bool = False,
    clip_right_labs: bool = True,
    *,
    box_palette: Any = "auto",
    ax: Any = None,
    **pars: Any,
) -> Any:
    """Plot an rpart model with a colored box per node.

    Parameters
    ----------
    x : RPart
        The fitted model.
    type : {0, 1, 2, 3, 4, 5}, default=2
        0 has boxes at the leaves only. 1 and 2 have a box at every node, below or above its split
        label. 3 and 4 are 0 and 2 with a condition on each branch. 5 is 3 with the predictor's
        name in a box.
    extra : int or "auto", default="auto"
        What a box shows besides the fitted value; see Notes. "auto" is 106 for two classes, 104
        for more, and 100 for other models.
    under : bool, default=False
        Whether the text that `extra` adds is under the box.
    fallen_leaves : bool, default=True
        Whether all leaves are at the bottom, unless that makes the font too small.
    digits : int, default=2
        The significant digits of values, and the decimals of probabilities. Values outside
        [0.001, 9999] get an exponent that is a multiple of 3, unless `digits` is negative.
    varlen : int, default=0
        The length of predictor and class names: positive to abbreviate, negative to truncate, and
        0 for the whole name. Distinct names stay distinct.
    faclen : int, default=0
        The same for factor levels, except that 1 writes them as a, b, c and so on.
    roundint : bool, default=True
        Whether to round up the cut points of predictors whose training values are all integers.
    cex : float, optional
        The largest font size, relative to the default. The font is smaller if labels would overlap.
    tweak : float, default=1
        A further multiplier of the largest font size.
    clip_facs : bool, default=False
        Whether a condition on a factor omits the predictor's name.
    clip_right_labs : bool, default=True
        Whether the condition on a right branch omits the predictor's name, for `type` 3 to 5.
    box_palette : str or sequence of colors, default="auto"
        The colors from low to high fitted values, or one per class if there are more than two.
        A name such as "Blues", "GnBu" or "RdYlGn" selects a palette, which a leading "-"
        reverses. 0 gives white boxes.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is the next panel of `pysml.r.graphics`.
    **pars
        `main`, `sub`, `col`, and the other arguments of `prp`.

    Returns
    -------
    matplotlib.axes.Axes
        The axes of the plot.

    Notes
    -----
    Adding 100 to any of these values of `extra` also shows the node's share of the total weight.

    - 0: nothing.
    - 1: the number of rows; per class for a classification tree, and after the number of events
      for a Poisson tree.
    - 2, 3: the rows that are classified correctly (2) or incorrectly (3), out of all in the node.
      For a Poisson tree, 2 is the number of events.
    - 4, 6, 8: the probability of every class, of the second class, or of the fitted class.
    - 9, 10: as 4 and 6, but relative to all rows instead of to the node.
    - 5, 7, 11: as 4, 6 and 10, without the fitted class.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import graphics, rpart, rpart_plot
    >>> fit = rpart.rpart("Species ~ .", data=datasets.load("iris"))
    >>> graphics.png("iris.png")
    >>> ax = rpart_plot.rpart_plot(fit, extra=2, main="Iris")
    >>> [text.get_text() for text in ax.texts][:2]
    ['setosa\\n50 / 150', 'Petal.Length < 2.5']
    >>> graphics.dev_off()
    """
    return _draw_model(resolve_options("rpart_plot", locals()))


def prp(
    x: Any,
    type: int = 0,
    extra: int | str = 0,
    under: bool = False,
    fallen_leaves: bool = False,
    *,
    digits: int = 2,
    varlen: int = -8,
    faclen: int = 3,
    roundint: bool = True,
    cex: float | None = None,
    tweak: float = 1,
    clip_facs: bool = False,
    clip_right_labs: bool = True,
    box_palette: Any = 0,
    ax: Any = None,
    **pars: Any,
) -> Any:
    """Plot an rpart model, by default with short names and plain boxes at the leaves.

    Parameters
    ----------
    x : RPart
        The fitted model.
    type : {0, 1, 2, 3, 4, 5}, default=0
        The positions of the labels; see `rpart_plot`.
    extra : int or "auto", default=0
        What a box shows besides the fitted value; see `rpart_plot`.
    under : bool, default=False
        Whether the text that `extra` adds is under the box.
    fallen_leaves : bool, default=False
        Whether all leaves are at the bottom, unless that makes the font too small.
    digits : int, default=2
        The significant digits of values, and the decimals of probabilities.
    varlen : int, default=-8
        The length of predictor and class names: positive to abbreviate, negative to truncate, and
        0 for the whole name.
    faclen : int, default=3
        The same for factor levels, except that 1 writes them as a, b, c and so on.
    roundint : bool, default=True
        Whether to round up the cut points of predictors whose training values are all integers.
    cex : float, optional
        The largest font size, relative to the default. The font is smaller if labels would overlap.
    tweak : float, default=1
        A further multiplier of the largest font size.
    clip_facs : bool, default=False
        Whether a condition on a factor omits the predictor's name.
    clip_right_labs : bool, default=True
        Whether the condition on a right branch omits the predictor's name, for `type` 3 to 5.
    box_palette : str or sequence of colors, default=0
        The colors of the boxes; see `rpart_plot`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is the next panel of `pysml.r.graphics`.
    **pars
        `main`, `sub`, `col`, and the arguments in Notes. R's other arguments for spacing, fonts
        and shadows are accepted and ignored.

    Returns
    -------
    matplotlib.axes.Axes
        The axes of the plot.

    Notes
    -----
    - `nn`, `ni`: whether to show each node's number, or its 1-based row in the frame.
    - `yesno`: 0, 1 (default) or 2 to write `yes_text` and `no_text` at no split, the root or all.
    - `left`: False to label each split with the condition of its right branch.
    - `xflip`: whether to mirror the tree.
    - `branch`: the horizontal share of each branch, from 0 to 1.
    - `uniform`: False for branch lengths that show the fall in deviance, as limited by `minbranch`.
    - `prefix`, `suffix`, `split_prefix`, `split_suffix`, `right_split_prefix`,
      `right_split_suffix`: text around the labels.
    - `eq`, `lt`, `ge`, `facsep`, `xsep`: the operators, and the separators of levels and counts.
    - `clip_left_labs`: as `clip_right_labs`, for left branches.
    - `under_percent`: 0 for a space or 1 for a line break before the percentage.
    - `box_col`: a color per node, instead of `box_palette`.
    - `pal_thresh`: the fitted value at which a palette of two hues changes.
    - `border_col`, `split_col`, `branch_col`: the colors of borders, split labels and branches.
    - `legend_x`: NaN to omit the legend of the classes.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import graphics, rpart, rpart_plot
    >>> fit = rpart.rpart("Species ~ .", data=datasets.load("iris"))
    >>> graphics.png("iris.png")
    >>> ax = rpart_plot.prp(fit, yesno=0)
    >>> [text.get_text() for text in ax.texts]
    ['Petal.Le < 2.5', 'setosa', 'Petal.Wi < 1.8', 'versicol', 'virginic']
    >>> graphics.dev_off()
    """
    return _draw_model(resolve_options("prp", locals()))


def _draw_model(options: dict[str, Any]) -> Any:
    from ...plots import trees

    nodes = NodeTable.from_model(validate_tree(options["x"]))
    builder = DiagramBuilder(nodes, options)
    colors, class_colors = compute_box_colors(nodes, options["box_palette"], options["pal_thresh"])
    if options["box_col"] is not None:
        colors, class_colors = np.resize(to_rgba(options["box_col"]), colors.shape), {}
    style = builder.build_style([tuple(color) if color[3] else None for color in colors])
    diagram = builder.build_diagram()
    ax = panel() if options["ax"] is None else options["ax"]
    trees.draw_tree_boxes(diagram, ax, style=style)
    if class_colors and (options["legend_x"] is None or not pd.isna(options["legend_x"])):
        trees.add_class_legend(class_colors, ax)
    draw_titles(ax, Style({n: v for n, v in options.items() if n.endswith(("main", "sub"))}))
    return ax
