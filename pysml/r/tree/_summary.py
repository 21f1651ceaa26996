"""The summary of a tree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..._core.html_display import render_html
from ..._core.types import Floats, Ints
from ..._rlang.syntax import Constant, deparse
from ...tree.deviance.fitted_tree import DevianceTree
from .._common.coefficient_format import format_named_vector, round_relative_to_maximum
from .._common.formatting import LINE_WIDTH, Printable, concatenate_items
from ..base._rounding import signif
from ._data import TreeInputs
from ._labels import format_rounded
from ._residuals import compute_residuals, sum_misclassified_weight

_DIGITS = 4


@dataclass(frozen=True, repr=False, eq=False)
class TreeSummary(Printable):
    """The summary of a tree, which `Tree.summary` returns.

    Parameters
    ----------
    call : str
        The call that returned the tree, in R's syntax.
    type : str
        The heading, which names the kind of tree.
    used : list of str or None
        The predictors in the splits, or None if the tree uses all of them.
    size : int
        The number of leaves.
    df : float
        The total weight minus `size`.
    dev : float
        The total deviance of the leaves.
    misclass : ndarray of shape (2,) or None
        The misclassified weight and the total weight of a classification tree.
    residuals : pandas.Series or None
        The residuals of a regression tree.
    """

    call: str
    type: str
    used: list[str] | None
    size: int
    df: float
    dev: float
    misclass: Floats | None
    residuals: pd.Series | None

    def _list_statistics(self) -> dict[str, str]:
        with np.errstate(divide="ignore", invalid="ignore"):
            terms = (np.divide(self.dev, self.df), self.dev, self.df)
            mean, deviance, df = (format_rounded(value, _DIGITS)[0] for value in terms)
        mean = "NaN" if self.dev == self.df == 0 else mean
        statistics = {
            "Number of terminal nodes": f" {self.size}",
            "Residual mean deviance": f" {mean} = {deviance} / {df}",
        }
        if self.misclass is not None:
            errors, weight = self.misclass
            rate = format_rounded(errors / weight, _DIGITS)[0]
            statistics["Misclassification error rate"] = concatenate_items(
                rate, "=", errors, "/", weight
            )
        return statistics

    def _summarize_residuals(self) -> pd.Series:
        residuals = pd.Series(self.residuals, dtype=float).dropna()
        values = residuals.quantile([0, 0.25, 0.5, 0.75, 1]).tolist()
        values.insert(3, residuals.mean())
        rounded = round_relative_to_maximum(signif(np.array(values), _DIGITS), 2 * _DIGITS)
        return pd.Series(rounded, ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."])

    def _format_text(self) -> str:
        text = f"{self.type}{self.call}\n"
        if self.used is not None:
            names = format_vector([deparse(Constant(name)) for name in self.used], "<")
            text += "Variables actually used in tree construction:\n"
            text += names or "character(0)\n"
        text += "".join(f"{name}: {value} \n" for name, value in self._list_statistics().items())
        if self.residuals is not None:
            table = format_named_vector(self._summarize_residuals(), _DIGITS)
            text += f"Distribution of residuals:\n{table}"
        return text

    def _repr_html_(self) -> str:
        properties = {"Call": self.call}
        properties |= {"Predictors in splits": ", ".join(self.used)} if self.used else {}
        tables = {} if self.residuals is None else {"Residuals": self._summarize_residuals()}
        return render_html(self.type.strip(":\n"), properties | self._list_statistics(), tables)


def summarize_tree(
    tree: DevianceTree, inputs: TreeInputs, row_nodes: Ints, call: str
) -> TreeSummary:
    names = inputs.encoder.features.names
    used = [names[feature] for feature in dict.fromkeys(tree.nodes["feature"][~tree.is_leaf])]
    leaf_count, weight = int(tree.is_leaf.sum()), float(tree.nodes["weight"][0])
    misclass = residuals = None
    if tree.class_count:
        misclass = np.array([sum_misclassified_weight(tree, inputs, row_nodes), weight])
    else:
        residuals = compute_residuals(tree, inputs, row_nodes)
    return TreeSummary(
        call,
        f"\n{'Classification' if tree.class_count else 'Regression'} tree:\n",
        used if len(used) < len(names) else None,
        leaf_count,
        weight - leaf_count,
        tree.sum_leaf_deviances(),
        misclass,
        residuals,
    )


def format_vector(cells: list[str], alignment: str = ">") -> str:
    """Wrap `cells` as R prints a vector without names. `alignment` is "<" for strings."""
    width, label_width = max(map(len, cells), default=0), len(f"[{len(cells)}]")
    step = max((LINE_WIDTH - label_width) // (width + 1), 1)
    return "".join(
        f"[{start + 1}]".rjust(label_width)
        + "".join(f" {cell:{alignment}{width}}" for cell in cells[start : start + step])
        + "\n"
        for start in range(0, len(cells), step)
    )
