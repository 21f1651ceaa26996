"""The fitted tree, with rpart's methods."""

import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.html_display import render_html
from ..._core.types import Array, Floats, Ints
from ..._rlang.containers import Matrix
from ...formula import NaAction
from ...formula.values import find_missing_rows
from ...tree.cart.fitting import CartFit
from ...tree.cart.residuals import RESIDUAL_TYPES, compute_residuals
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import build_newdata_table
from .._common.formatting import Printable
from . import _labels, _plotting, _printing
from ._fields import RPartFields
from ._summary import format_summary

if TYPE_CHECKING:
    from .._common.frozen_estimators import FrozenClassifier, FrozenRegressor

_PREDICTION_TYPES = ("vector", "prob", "class", "matrix")


class RPart(RPartFields):
    """A fitted tree, with the fields of R's rpart object.

    `rpart`, `prune`, `snip_rpart` and `pysml.io.load_model` return it. The constructor is
    internal. A field that R omits is None.

    Parameters
    ----------
    fit : CartFit
        The tree, the node of each row and the complexity table.
    method : str
        The kind of response.
    control : dict
        The result of `rpart_control`.
    encoder : FeatureEncoder
        The encoder of the predictors.
    rows : RowSelection
        The fitted rows.
    response : Response
        The response, the weights and the parameters of the method.
    classes : Factor or None
        The levels of the response of a classification tree.

    Attributes
    ----------
    method : str
        "anova", "class", "poisson" or "exp".
    control : types.SimpleNamespace
        The parameters of `rpart_control`.
    call : str or None
        The call of `rpart`, in R's syntax.
    """

    def _replace_fit(self, fit: CartFit) -> Self:
        """Return a copy with `fit`, whose tree is a subtree of this one."""
        model = copy.copy(self)
        model._fit, model._is_pruned = fit, self._is_pruned or fit is not self._fit
        if self._probabilities is not None:
            indices = self._tree.find_numbers(fit.tree.nodes["number"])
            model._probabilities = self._probabilities[indices]
        return model

    def _prune(self, cp: Any) -> Self:
        if not (np.ndim(cp) == 0 and cp == np.inf):
            cp = input_validation.validate_float("cp", cp)
        return self._replace_fit(self._fit.prune_tree(cp))

    @reject_unknown_arguments
    def predict(
        self,
        newdata: Any = None,
        type: str | None = None,
        na_action: Any = "pass",
        *,
        include_offset: bool = True,
    ) -> pd.Series | pd.DataFrame:
        """Predict from the node in which each row ends.

        Parameters
        ----------
        newdata : DataFrame or array-like, optional
            The predictors. The default is the training rows.
        type : {"vector", "prob", "class", "matrix"}, optional
            "vector" gives the mean, the rate per unit of exposure, or the level code from 1.
            "prob" and "class" give the class probabilities and the class. "matrix" gives the rows
            of `yval2`. The default is "prob" for a classification tree, and otherwise "vector".
        na_action : str, default="pass"
            The treatment of incomplete rows of `newdata`. By default surrogates route them.
        include_offset : bool, default=True
            Whether "anova" adds the offset of the formula. R omits it.

        Returns
        -------
        pandas.Series or pandas.DataFrame
            The predictions, with the row labels of the data.

        Raises
        ------
        InputError
            If `type` does not suit the tree, or a factor has a level that the fit did not have.
        """
        default_type = "vector" if self._classes is None else "prob"
        kind = input_validation.match_option("type", type or default_type, _PREDICTION_TYPES)
        if self._classes is None and kind in ("prob", "class"):
            raise InputError(
                f'type="{kind}" needs a classification tree, but the method is "{self.method}". '
                'Fit with method="class", or predict with type="vector".'
            )
        adds_offset = input_validation.validate_boolean("include_offset", include_offset)
        if adds_offset := adds_offset and self.method == "anova" and bool(self.terms.offsets):
            report_deviation("R omits the offset from predictions.", include_offset=False)
        if newdata is None:
            nodes, index, offset = self._fit.row_nodes, self._rows.labels, self._offset
        else:
            nodes, index, offset = self._route_rows(newdata, na_action, adds_offset)
        result = self._label_predictions(kind, np.asarray(nodes), index)
        result = result + np.asarray(offset) if adds_offset else result
        return self._rows.restore_excluded_rows(result) if newdata is None else result

    def _route_rows(
        self, newdata: Any, na_action: Any, needs_offset: bool
    ) -> tuple[Ints, pd.Index, Floats | None]:
        """Return the node, the label and the offset of the rows of `newdata` that are predicted."""
        predictors, table = self._encoder.predictors, build_newdata_table(newdata, self.terms)
        indices = [*self.terms.used_indices, *(self.terms.offsets if needs_offset else ())]
        variables, index = predictors.evaluate_variables(table, indices), table.frame.index
        if (action := NaAction.from_argument(na_action)) is not NaAction.PASS:
            labels = self.terms.variable_labels
            missing = {labels[k]: find_missing_rows(value) for k, value in variables.items()}
            row_mask = action.compute_row_mask(missing, len(index))
            variables, index = {k: v[row_mask] for k, v in variables.items()}, index[row_mask]
        nodes = self._tree.find_nodes(self._encoder.encode_variables(variables).T)
        return nodes, index, predictors.sum_offsets(variables) if needs_offset else None

    def _label_predictions(self, kind: str, nodes: Ints, index: pd.Index) -> Any:
        if self._classes is not None and kind == "class":
            codes = self._tree.nodes["value"].astype(np.int64).take(nodes)
            return pd.Series(Factor(codes, self._classes.categories).to_pandas(), index)
        if self._probabilities is not None and kind == "prob":
            levels = self.ylevels or []
            padding = (0, len(levels) - self._probabilities.shape[1])
            values = np.pad(self._probabilities, ((0, 0), padding)).take(nodes, axis=0)
            return Matrix(values, index, levels, copy=False)
        if kind == "matrix" and (yval2 := self.yval2) is not None:
            return Matrix(yval2.take(nodes, axis=0), index, copy=False)
        return pd.Series(self._yval.take(nodes), index, copy=False)

    def _get_fitted_values(self) -> pd.Series | pd.DataFrame:
        return self.predict(type="class" if self.method == "class" else "vector")

    def _get_residuals(self, type: str = "usual") -> pd.Series:
        kind = input_validation.match_option("type", type, RESIDUAL_TYPES)
        nodes = np.asarray(self._fit.row_nodes)
        probabilities = None if self._probabilities is None else self._probabilities[nodes]
        values = compute_residuals(
            self._response, self._tree.nodes["value"][nodes], probabilities, kind
        )
        return self._rows.restore_excluded_rows(pd.Series(values, self._rows.labels))

    @reject_unknown_arguments
    def labels(
        self,
        digits: int = 4,
        minlength: int | None = None,
        pretty: Any = None,
        collapse: bool = True,
    ) -> Array:
        """Return the conditions of the splits as text.

        Parameters
        ----------
        digits : int, default=4
            Number of significant digits of the thresholds.
        minlength : int, optional
            The length to which levels are abbreviated. 0 keeps their names, and 1, the default,
            replaces them with letters.
        pretty : bool or int, optional
            An alternative to `minlength`: True means 4, and any other value means 0.
        collapse : bool, default=True
            Whether to return the condition that leads to each node, with the predictor's name.
            Otherwise, each node has the conditions of its left and right branch, without the name.

        Returns
        -------
        ndarray of str, of shape (node_count,) or (node_count, 2)
            The text for each row of `frame`.
        """
        digits = _printing.resolve_digits(digits)
        length = _labels.resolve_minlength(minlength, pretty)
        if input_validation.validate_boolean("collapse", collapse):
            return np.array(_labels.list_node_labels(self, digits, length), object)
        return np.array(_labels.list_branch_conditions(self, digits, length), object)

    @reject_unknown_arguments
    def summary(self, cp: float = 0, digits: int | None = None, file: Any = None) -> "RPartSummary":
        """Describe each node, with its competing and surrogate splits.

        Parameters
        ----------
        cp : float, default=0
            Nodes below a split whose complexity is at most this value are omitted.
        digits : int, optional
            Number of significant digits. The default is 7.
        file : str or path, optional
            A file to which the text is also written.

        Returns
        -------
        RPartSummary
            An object that prints R's text, and has the fields of the tree.
        """
        cp = input_validation.validate_float("cp", cp)
        summary = RPartSummary(self, cp, _printing.resolve_digits(digits))
        if file is not None:
            Path(file).write_text(summary._format_text(), encoding="utf-8")
        return summary

    @reject_unknown_arguments
    def plot(
        self,
        uniform: bool = False,
        branch: float = 1,
        compress: bool = False,
        nspace: float | None = None,
        margin: float = 0,
        minbranch: float = 0.3,
        *,
        ax: Any = None,
    ) -> Any:
        """Draw the branches of the tree. `text` adds the labels.

        Parameters
        ----------
        uniform : bool, default=False
            Whether all branches are equally long, instead of showing the fall in deviance.
        branch : float, default=1
            The horizontal share of each branch, from 0 (V-shaped) to 1 (square).
        compress : bool, default=False
            Whether a leaf may be above another subtree even if the labels fit without that.
        nspace : float, optional
            Ignored; accepted for compatibility with R.
        margin : float, default=0
            The blank space on each side, relative to the size of the tree.
        minbranch : float, default=0.3
            The minimum length of a branch to another split, relative to the mean length.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes of the plot.
        """
        return _plotting.plot_tree(self, uniform, branch, compress, margin, minbranch, ax)

    @reject_unknown_arguments
    def text(
        self,
        splits: bool = True,
        *,
        all: bool = False,
        pretty: Any = None,
        digits: int | None = None,
        use_n: bool = False,
        fancy: bool = False,
        minlength: int | None = None,
        cex: float = 1,
        col: Any = None,
        ax: Any = None,
    ) -> Any:
        """Label the plot of the tree. Branches move where the labels need the space.

        Parameters
        ----------
        splits : bool, default=True
            Whether to show the condition of each left branch.
        all : bool, default=False
            Whether to show the fitted value of every node, instead of the leaves only.
        pretty : bool or int, optional
            0 for whole factor levels, and True for four characters. The default is letters.
        digits : int, optional
            Number of significant digits of the fitted values and counts. The default is 4.
        use_n : bool, default=False
            Whether to show the rows in each node, per class or after the number of events.
        fancy : bool, default=False
            Whether to put the values in boxes, and a condition on both branches.
        minlength : int, optional
            The length to which levels are abbreviated. It overrides `pretty`.
        cex : float, default=1
            The largest font size, relative to the default.
        col : color, optional
            The matplotlib color of the text.
        ax : matplotlib.axes.Axes, optional
            The axes that `plot` returned. The default is pyplot's current axes.

        Returns
        -------
        matplotlib.axes.Axes
            The axes of the plot.

        Raises
        ------
        InputError
            If the axes do not show this tree.
        """
        flags = {"splits": splits, "all": all, "use_n": use_n, "fancy": fancy}
        return _plotting.label_tree(self, flags, pretty, minlength, digits, cex, col, ax)

    def to_estimator(self) -> "FrozenClassifier | FrozenRegressor":
        """Return the fitted tree as a scikit-learn estimator.

        The estimator takes the data that `predict` takes. It is frozen: its `fit` changes nothing.

        Returns
        -------
        FrozenClassifier or FrozenRegressor
            A classifier that predicts the class with the least expected loss, or a regressor.
        """
        from .._common.frozen_estimators import FrozenRegressor
        from ._estimator import FrozenTreeClassifier

        if self._classes is None:
            return FrozenRegressor(self, {})
        return FrozenTreeClassifier(self, {}, list(self._classes.categories), True)

    def _format_text(self) -> str:
        return _printing.format_tree(self, 0, 2, _printing.resolve_digits(None), None)

    def _repr_html_(self) -> str:
        return self._render_html({})

    def _render_html(self, further_tables: dict[str, Any]) -> str:
        nodes = self.frame[["n", "dev", "yval"]].assign(leaf=np.where(self._tree.is_leaf, "*", ""))
        nodes.insert(0, "split", self.labels(minlength=0))
        if levels := self.ylevels:
            nodes["yval"] = [levels[int(code) - 1] for code in nodes["yval"]]
        properties = ({"Call": self.call} if self.call else {}) | {
            "Response": self.terms.variable_labels[0],
            "Training rows": int(nodes["n"].iloc[0]),
            "Leaves": np.count_nonzero(self._tree.is_leaf),
        }
        tables = {"Nodes": nodes, "Complexity table": self.cptable} | further_tables
        return render_html(_printing.TITLES[self.method], properties, tables)


class RPartSummary(Printable):
    """The summary of a tree. It prints as in R, and has all the fields of the tree.

    Parameters
    ----------
    model : RPart
        The tree.
    cp : float
        The complexity at or below which splits are omitted.
    digits : int
        Number of significant digits.
    """

    def __init__(self, model: RPart, cp: float, digits: int) -> None:
        self._model, self._cp, self._digits = model, cp, digits

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._model, name)

    def _format_text(self) -> str:
        return format_summary(self._model, self._cp, self._digits)

    def _repr_html_(self) -> str:
        tables = {"Variable importance": self.variable_importance, "Splits": self.splits}
        return self._model._render_html({k: v for k, v in tables.items() if v is not None})
