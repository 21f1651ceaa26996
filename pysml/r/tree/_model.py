"""The fitted tree, with the fields and methods of R's tree object."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.types import Floats, Ints
from ...formula import Terms
from ...tree.deviance.fitted_tree import DevianceTree
from ...tree.deviance.training_data import GrowthSettings
from .._common.arguments import reject_unknown_arguments
from .._common.formatting import Printable
from ._data import TreeInputs
from ._diagram import build_branch_diagram, build_label_diagram
from ._labels import build_frame, format_tree, list_conditions
from ._prediction import encode_new_rows, evaluate_tree, predict_rows
from ._residuals import compute_residuals
from ._summary import TreeSummary, summarize_tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .._common.frozen_estimators import FrozenClassifier, FrozenRegressor


class Tree(Printable):
    """A classification or regression tree, with the fields of R's tree object.

    `tree`, `prune_tree`, `snip_tree` and `pysml.io.load_model` return it. The constructor is
    internal.

    Parameters
    ----------
    tree : DevianceTree
        The nodes.
    row_nodes : ndarray of int
        The index of each row's node.
    inputs : TreeInputs
        The encoder and the encoded rows.
    settings : GrowthSettings
        The settings of the fit.
    call : str
        The call that returned the tree.

    Attributes
    ----------
    call : str
        The call that returned the tree, in R's syntax.
    x : pandas.DataFrame or None
        With ``x=True``, the predictors. A factor has its codes, from 1.
    model : pandas.DataFrame or None
        With ``model=True``, the response, predictors and weights.
    """

    def __init__(
        self,
        tree: DevianceTree,
        row_nodes: Ints,
        inputs: TreeInputs,
        settings: GrowthSettings,
        call: str,
    ) -> None:
        self._tree, self._row_nodes = tree, row_nodes
        self._inputs, self._settings, self.call = inputs, settings, call
        self._has_y = self._has_weights = True
        self.x: pd.DataFrame | None = None
        self.model: pd.DataFrame | None = None

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The nodes in preorder, indexed by node number as text.

        Node k has the children 2k and 2k + 1. The columns are `var`, `n`, `dev`, `yval`,
        `splits.cutleft`, `splits.cutright` and, for each class, `yprob.<class>`.
        """
        return build_frame(self._tree, self._inputs.encoder)

    @property
    def where(self) -> pd.Series:
        """The zero-based position in `frame` of each training row's node."""
        return pd.Series(self._row_nodes, self._inputs.index, copy=True)

    @property
    def y(self) -> pd.Series | None:
        """The response minus any offset, or None with ``y=False``."""
        if not self._has_y:
            return None
        values = self._inputs.encoder.decode_response(self._inputs.response)
        return pd.Series(values, self._inputs.index, copy=True)

    @property
    def weights(self) -> Floats | None:
        """The weight of each training row, or None with ``wts=False``."""
        return np.array(self._inputs.data.weights) if self._has_weights else None

    @property
    def terms(self) -> Terms:
        """The terms of the formula."""
        return self._inputs.encoder.predictors.terms

    @property
    def xlevels(self) -> dict[str, list[str] | None]:
        """The levels of each predictor, or None if it is numeric."""
        encoder = self._inputs.encoder
        levels = (None if factor is None else list(factor.levels) for factor in encoder.factors)
        return dict(zip(encoder.features.names, levels, strict=True))

    @property
    def ylevels(self) -> list[str] | None:
        """The classes, or None for a regression tree."""
        classes = self._inputs.encoder.classes
        return None if classes is None else list(classes.levels)

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        type: str = "vector",
        split: bool = False,
        nwts: Any = None,
        eps: float = 1e-3,
        *,
        as_in_r: bool = False,
    ) -> "pd.Series | pd.DataFrame | Tree":
        """Predict from the deepest node that each row reaches.

        A row stops at a split if its value is missing, or is a level that the node did not have in
        training.

        Parameters
        ----------
        newdata : DataFrame, optional
            The rows to predict. The default is the training rows.
        type : {"vector", "tree", "class", "where"}, default="vector"
            "vector" gives means or class probabilities. "class" gives the most probable class, and
            draws a random number for each tie. "where" gives zero-based positions in `frame`.
            "tree" gives this tree with the sizes and deviances of `newdata`.
        split : bool, default=False
            Whether a row that would stop goes to both children instead, in proportion to their
            weights.
        nwts : array-like, optional
            For "tree", the weight of each row of `newdata` in the deviances.
        eps : float, default=0.001
            For "tree", the probability that replaces 0 in the deviances.
        as_in_r : bool, default=False
            Whether to match levels by position and to omit any offset, as R does.

        Returns
        -------
        Series, DataFrame or Tree
            The predictions, with the index of `newdata`. Probabilities have a column per class.

        Examples
        --------
        >>> from pysml import datasets
        >>> from pysml.r import tree
        >>> iris = datasets.load("iris")
        >>> tree.tree("Species ~ .", iris).predict(iris.iloc[[0, 60]], type="class").tolist()
        ['setosa', 'versicolor']
        """
        type = input_validation.match_option("type", type, ["vector", "tree", "class", "where"])
        split = input_validation.validate_boolean("split", split)
        as_in_r, tree, training = self._resolve_r_mode(as_in_r), self._tree, self._inputs
        if type == "class" and not tree.class_count:
            raise InputError('type="class" requires a classification tree.')
        table = None if newdata is None else training.encoder.build_table(newdata)
        if type != "tree":
            return predict_rows(tree, training, self._row_nodes, table, type, split, as_in_r)
        if table is None:
            return self
        inputs = encode_new_rows(training, table, nwts, as_in_r)
        call = 'predict.tree(object = object, newdata = newdata, type = "tree")'
        return Tree(*evaluate_tree(tree, inputs, eps), inputs, self._settings, call)

    def summary(self) -> TreeSummary:
        """Summarize the size and the training error.

        Returns
        -------
        TreeSummary
            A summary that has R's fields and prints as in R.
        """
        return summarize_tree(self._tree, self._inputs, self._row_nodes, self.call)

    def format(self, pretty: int | None = 0, spaces: int = 2, digits: int = 4) -> str:
        """Format the tree as R's `print` does with these arguments.

        Parameters
        ----------
        pretty : int or None, default=0
            0 shows the names of levels, a positive number abbreviates them to that length, and
            None shows a letter for each level.
        spaces : int, default=2
            The indentation for each level of depth.
        digits : int, default=4
            The number of significant digits.

        Returns
        -------
        str
            A heading, and a line for each node.
        """
        spaces = input_validation.validate_integer("spaces", spaces, 0, 100)
        digits = input_validation.validate_integer("digits", digits, 1, 22)
        return format_tree(self._tree, self._inputs.encoder, _parse_pretty(pretty), spaces, digits)

    def plot(
        self, type: str = "proportional", col: Any = None, lwd: float = 1, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the branches. `text` adds the labels.

        Parameters
        ----------
        type : {"proportional", "uniform"}, default="proportional"
            Whether a branch's length is the deviance that its split removes, or is constant.
        col : color, optional
            The color of the branches.
        lwd : float, default=1
            The width of the branches.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes.
        """
        from ...plots import trees

        type = input_validation.match_option("type", type, ["proportional", "uniform"])
        diagram = build_branch_diagram(self._tree, is_uniform=type == "uniform")
        return trees.draw_dendrogram(diagram, ax, color=col, line_width=lwd)

    def text(
        self,
        splits: bool = True,
        label: str | None = "yval",
        all: bool = False,
        pretty: int | None = None,
        digits: int = 4,
        cex: float = 1,
        col: Any = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Label the branches that `plot` has drawn.

        Parameters
        ----------
        splits : bool, default=True
            Whether each split shows the condition for its left branch.
        label : {"yval", "yprob", "n", "dev"} or None, default="yval"
            The column of `frame` that labels the leaves.
        all : bool, default=False
            Whether the inner nodes have that label too.
        pretty : int, optional
            0 shows the names of levels, and a positive number abbreviates them to that length. By
            default each level is a letter.
        digits : int, default=4
            The number of significant digits.
        cex : float, default=1
            The maximum font size, relative to the default.
        col : color, optional
            The color of the labels.
        ax : matplotlib.axes.Axes, optional
            The axes that `plot` returned. The default is the current axes.

        Returns
        -------
        matplotlib.axes.Axes
            The axes.
        """
        from ...plots import trees

        digits = input_validation.validate_integer("digits", digits, 1, 22)
        diagram = build_label_diagram(
            self._tree, self._inputs.encoder, splits, label, all, _parse_pretty(pretty), digits
        )
        return trees.label_dendrogram(diagram, ax, font_scale=cex, color=col)

    def to_estimator(self) -> "FrozenClassifier | FrozenRegressor":
        """Wrap the tree as a fitted scikit-learn estimator that takes the same data frames.

        Returns
        -------
        estimator
            A classifier or a regressor. Of tied classes, it predicts the first.
        """
        from .._common.frozen_estimators import FrozenRegressor
        from ._estimator import FrozenProbabilityClassifier

        if (classes := self._inputs.encoder.classes) is None:
            return FrozenRegressor(self, {})
        return FrozenProbabilityClassifier(self, {}, list(classes.categories), True)

    def _resolve_r_mode(self, as_in_r: Any) -> bool:
        return input_validation.validate_boolean("as_in_r", as_in_r) or self._settings.as_in_r

    def _sum_deviance(self) -> float:
        return self._tree.sum_leaf_deviances()

    def _get_fitted_values(self) -> pd.Series:
        values = self._tree.nodes["value"][self._row_nodes] + self._inputs.offset
        return pd.Series(self._inputs.encoder.decode_response(values), self._inputs.index)

    def _get_residuals(self, type: str = "usual") -> pd.Series:
        return compute_residuals(self._tree, self._inputs, self._row_nodes, type)

    def _format_text(self) -> str:
        return self.format()

    def _repr_html_(self) -> str:
        tree, encoder = self._tree, self._inputs.encoder
        nodes = self.frame.drop(columns=["var", "splits.cutleft", "splits.cutright"])
        nodes.insert(0, "split", list_conditions(tree, encoder, 0))
        nodes["leaf"] = np.where(tree.is_leaf, "*", "")
        title = "Classification tree" if tree.class_count else "Regression tree"
        properties = {"Call": self.call, "Leaves": int(tree.is_leaf.sum())}
        return render_html(title, properties | {"Deviance": self._sum_deviance()}, {"Nodes": nodes})


def _parse_pretty(pretty: Any) -> int | None:
    return None if pretty is None else input_validation.validate_integer("pretty", pretty * 1)
