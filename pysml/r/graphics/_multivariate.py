"""The plots of cluster trees and of principal components."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.input_validation import match_option, validate_integer
from ..._core.types import Floats
from ..._rlang.vector_tools import to_strings
from .._common.arguments import validate_model_type
from ..stats._hclust import HClust
from ..stats._labels import list_numbers
from ..stats._prcomp import PrComp
from ._annotation import axis, text
from ._barplot import barplot
from ._data_plots import plot_data
from ._shapes import arrows, segments

_MAX_PLOTTED_COMPONENTS = 10


def plot_hclust(
    tree: HClust,
    labels: Any = None,
    hang: float = 0.1,
    main: Any = "Cluster Dendrogram",
    ylab: Any = "Height",
    **pars: Any,
) -> None:
    """Draw the dendrogram in the next panel.

    Parameters
    ----------
    tree : HClust
        The result of `stats.hclust`.
    labels : array-like or False, optional
        The text of each point. False omits it.
    hang : float, default=0.1
        The length of a leaf, relative to the range of heights. A negative one ends it at 0.
    main : str, default="Cluster Dendrogram"
        The title.
    ylab : str, default="Height"
        The label of the vertical axis.
    **pars
        Further arguments of `graphics.plot`. `cex` scales the labels.
    """
    # The points come first, and then the merges.
    count, span = len(tree.order), np.ptp(tree.height) or 1
    children = np.where(tree.merge < 0, -tree.merge - 1, tree.merge + count - 1)
    x, y = np.zeros(2 * count - 1), np.append(np.zeros(count), tree.height)
    x[tree.order - 1] = np.arange(1, count + 1)
    for step, pair in enumerate(children):
        x[count + step] = x[pair].mean()
        y[pair[pair < count]] = 0 if hang < 0 else tree.height[step] - hang * span
    limits = {
        "xlim": (0.5, count + 0.5),
        "ylim": (y.min() - 0.2 * span * (labels is not False), y.max()),
    }
    options: dict[str, Any] = limits | {"xlab": "", "main": main, "ylab": ylab} | pars
    plot_data(x, y, {"type": "n", "axes": False} | options)
    axis(2, at=_list_ticks(min(tree.height.min(), 0), tree.height.max()))
    segments(x[children[:, 0]], tree.height, x[children[:, 1]], tree.height)
    segments(x[children].ravel(), y[children].ravel(), y1=np.repeat(tree.height, 2))
    if labels is not False:
        names = tree.labels if labels is None else to_strings(labels)
        texts = list_numbers(count) if names is None else names
        baselines = y[:count] - 0.01 * span
        text(x[:count], baselines, texts, adj=(1, 0.5), srt=90, cex=pars.get("cex", 1))


def screeplot(x: PrComp, type: str = "barplot", **pars: Any) -> None:
    """Draw the variances of the first ten components in the next panel.

    Parameters
    ----------
    x : PrComp
        The result of `stats.prcomp`.
    type : {"barplot", "lines"}, default="barplot"
        The kind of plot.
    **pars
        Further arguments of `graphics.barplot` or `graphics.plot`.
    """
    variances = x.sdev[:_MAX_PLOTTED_COMPONENTS] ** 2
    pars.setdefault("ylab", "Variances")
    if match_option("type", type, ("barplot", "lines")) == "barplot":
        barplot(variances, **pars)
    else:
        plot_data(variances, None, {"type": "b", "xlab": ""} | pars)


def biplot(
    x: PrComp, choices: Any = (1, 2), scale: float = 1, *, cex: Any = 1, **pars: Any
) -> None:
    """Draw the rows and the variables on two principal components, in the next panel.

    Parameters
    ----------
    x : PrComp
        The result of `prcomp`.
    choices : array-like of int, default=(1, 2)
        The two components, counted from 1.
    scale : float, default=1
        The power of the singular values that multiplies the loadings and divides the scores.
    cex : float or array-like, default=1
        The text size of the rows, and of the variables.
    **pars
        Further arguments of `graphics.plot`.
    """
    model = validate_model_type("biplot", PrComp, x)
    indices = [validate_integer("choices", k, 1, model._axes.shape[1]) - 1 for k in choices]
    if len(indices) != 2:
        raise InputError(f"choices must have 2 elements, not {len(indices)}.")
    factors = (model.sdev[indices] * np.sqrt(len(model._scores))) ** scale
    scores, loadings = model._scores[:, indices] / factors, model._axes[:, indices] * factors
    # The variables have axes of their own, with the same origin.
    score_limit, loading_limit = np.abs(scores).max(), np.abs(loadings).max()
    limits, ratio = (-score_limit, score_limit), loading_limit / score_limit
    titles = {"xlab": f"PC{indices[0] + 1}", "ylab": f"PC{indices[1] + 1}"}
    options: dict[str, Any] = {"xlim": limits, "ylim": limits} | titles | pars
    plot_data(scores[:, 0], scores[:, 1], {"type": "n"} | options)
    row_size, variable_size = np.resize(cex, 2)
    row_names = model._row_names or list_numbers(len(scores))
    text(scores[:, 0], scores[:, 1], row_names, cex=row_size)
    names, tips = model._column_names or list_numbers(len(loadings), "Var "), loadings.T / ratio
    arrows(0, 0, 0.8 * tips[0], 0.8 * tips[1], length=0.1, col=2)
    text(tips[0], tips[1], names, col=2, cex=variable_size)
    ticks = _list_ticks(-loading_limit, loading_limit)
    for side in (3, 4):
        axis(side, at=ticks / ratio, labels=[f"{tick:.6g}" for tick in ticks.round(12)])


def _list_ticks(low: float, high: float) -> Floats:
    """Return round numbers from `low` to `high`."""
    from matplotlib.ticker import MaxNLocator

    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
    return np.array([tick for tick in ticks if low <= tick <= high])
