"""A sequence of pruned trees."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.html_display import render_html
from ..._core.number_format import format_numbers
from ..._core.types import Floats, Ints
from .._common.formatting import Printable
from ._summary import format_vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(repr=False, eq=False)
class TreeSequence(Printable):
    """The sizes and losses of nested subtrees, from `prune_tree`, `prune_misclass` or `cv_tree`.

    Parameters
    ----------
    size : ndarray of int
        The number of leaves of each subtree.
    dev : ndarray
        The deviance or misclassification cost of each subtree.
    k : ndarray
        The penalty per leaf from which each subtree is optimal, or the `k` that was requested.
    method : {"deviance", "misclass"}
        The loss.
    """

    size: Ints
    dev: Floats
    k: Floats
    method: str

    def plot(
        self,
        type: str = "l",
        order: str = "increasing",
        col: Any = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plot the loss against the size as steps, with the penalties on the top axis.

        Parameters
        ----------
        type : str, default="l"
            R's plot type. With "p", "b" or "o", each subtree has a marker.
        order : {"increasing", "decreasing"}, default="increasing"
            The direction of the size axis.
        col : color, optional
            The color of the curve.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes.
        """
        from ...plots import trees

        order = input_validation.match_option("order", order, ["increasing", "decreasing"])
        penalties = [f"{value:.3g}".replace("inf", "Inf") for value in self.k]
        ax = trees.draw_pruning_curve(
            np.asarray(self.size, float),
            np.asarray(self.dev, float),
            ax,
            axis_names=("size", self.method, "k"),
            top_labels=penalties,
            steps=True,
            color=col,
        )
        if type in ("p", "b", "o"):
            ax.plot(self.size, self.dev, "o", color=ax.lines[0].get_color())
        if order == "decreasing":
            ax.invert_xaxis()
        return ax

    def _format_text(self) -> str:
        fields = {name: format_numbers(getattr(self, name)) for name in ("size", "dev", "k")}
        fields["method"] = [f'"{self.method}"']
        parts = (f"${name}\n{format_vector(cells)}\n" for name, cells in fields.items())
        return "".join(parts) + 'attr(,"class")\n[1] "prune"         "tree.sequence"\n'

    def _repr_html_(self) -> str:
        table = pd.DataFrame({"size": self.size, "dev": self.dev, "k": self.k})
        return render_html("Tree sequence", {"Method": self.method}, {"Subtrees": table})
