"""The fields of R's rpart object, derived from a fit."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.deviations import report_deviation
from ..._core.extended_sum import compute_column_sums
from ..._core.factor import Factor, collate_values
from ..._core.types import Bools, Floats, Ints
from ..._rlang.containers import Matrix
from ...formula import Terms
from ...tree.cart import methods
from ...tree.cart.fitted_tree import CartTree
from ...tree.cart.fitting import TABLE_COLUMNS, CartFit
from ...tree.encoding import FeatureEncoder
from .._common.formatting import Printable
from .._common.row_selection import RowSelection
from . import _tables


class RPartFields(Printable):
    """The state of an `RPart`, with R's fields as properties."""

    def __init__(
        self,
        fit: CartFit,
        method: str,
        control: dict[str, Any],
        encoder: FeatureEncoder,
        rows: RowSelection,
        response: methods.Response,
        classes: Factor | None,
    ) -> None:
        self._fit, self._encoder, self._rows = fit, encoder, rows
        self._response, self._classes = response, classes
        self.method, self.control = method, SimpleNamespace(**control)
        self.call: str | None = None
        self._x: Any = None
        self._costs: Floats | None = None
        self._offset: Any = None
        self._has_x, self._has_y, self._is_pruned = False, True, False
        self._probabilities: Floats | None = None
        # The width of `csplit` depends on the splits before any pruning.
        counts, is_ordered = fit.tree.level_counts, self._is_ordered
        has_ordered_split = is_ordered[fit.tree.splits["feature"]].any()
        self._csplit_width = int(counts.max(initial=0, where=has_ordered_split | ~is_ordered))

    def _select_probability_rule(self, legacy_probabilities: bool) -> None:
        if not isinstance(self._response, methods.ClassResponse):
            return
        totals = self._response.sum_class_weights()
        if legacy_probabilities:
            totals = np.maximum(totals, 1)
        elif ((totals > 0) & (totals < 1)).any():
            report_deviation(
                "R's probabilities are wrong if the weights of a class sum to less than 1.",
                legacy_probabilities=True,
            )
        self._probabilities = self._tree.compute_probabilities(self._response.prior, totals)

    @property
    def _tree(self) -> CartTree:
        return self._fit.tree

    @property
    def _names(self) -> list[str]:
        return _tables.strip_backticks(self._encoder.names)

    @property
    def _is_ordered(self) -> Bools:
        factors = self._encoder.factors
        return np.array([factor is not None and factor.kind == "ordered" for factor in factors])

    @property
    def _predictor_kinds(self) -> dict[str, str]:
        """Whether each predictor is "logical", "binary", "integer" or "other", for rpart.plot."""
        predictors, kinds = self._encoder.predictors, {}
        for feature, (name, term) in enumerate(zip(self._names, self.terms.terms, strict=True)):
            template, kinds[name] = predictors.templates[term[0]], "other"
            if isinstance(template, Factor):
                kinds[name] = "logical" if template.kind == "logical" else "other"
            elif isinstance(self._x, np.ndarray):
                values = self._x[feature][~np.isnan(self._x[feature])]
                if (values == values.round()).all():
                    kinds[name] = "binary" if np.isin(values, (0, 1)).all() else "integer"
        return kinds

    @property
    def _factor_splits(self) -> Ints:
        return _tables.order_factor_splits(
            self._tree, None if self._is_pruned else self._is_ordered
        )

    @property
    def _yval(self) -> Floats:
        return self._tree.nodes["value"] + (self.method == "class")

    @property
    def frame(self) -> pd.DataFrame:
        """A row per node in preorder, labeled with its number. Node k has children 2k and 2k + 1.

        The columns are the predictor `var`, the rows `n`, the weight `wt`, the risk `dev`, the
        prediction `yval`, the `complexity` at which the node becomes a leaf, `ncompete`,
        `nsurrogate`, and those of `yval2`.
        """
        is_class = self.method == "class"
        return _tables.build_frame(self._tree, self._names, self._yval, self.yval2, is_class)

    @property
    def yval2(self) -> Floats | None:
        """R's matrix `frame$yval2`, or None for "anova".

        For classes, the columns are the level code from 1, the weight of each class, the
        probability of each class and that of the node. For rates, they are the rate and the events.
        """
        details = self._tree.details
        if self._probabilities is None:
            return np.column_stack([self._yval, details]) if details.shape[1] else None
        node_probabilities = details[:, -1] / self._tree.nodes["weight"][0]
        columns = [self._yval, details[:, :-1], self._probabilities, node_probabilities]
        return np.column_stack(columns)

    @property
    def where(self) -> pd.Series:
        """The zero-based row of `frame` in which each training row ends."""
        return pd.Series(np.array(self._fit.row_nodes), self._rows.labels)

    @property
    def cptable(self) -> pd.DataFrame:
        """A row per optimal subtree: `CP`, `nsplit`, `rel error`, and `xerror` with its `xstd`."""
        table = self._fit.table
        return Matrix(table.copy(), columns=list(TABLE_COLUMNS[: table.shape[1]]))

    @property
    def splits(self) -> pd.DataFrame | None:
        """The primary, competing and surrogate splits of each inner node, labeled by predictor.

        `ncat` is the number of levels, or -1 if lower values go left and 1 if they go right.
        `index` is the threshold, or the row of `csplit` from 1. For a surrogate, `improve` is the
        agreement and `count` the number of rows that it routed. None if no split was found.
        """
        if not (len(self._tree.splits) or self._is_pruned):
            return None
        return _tables.build_split_table(self._tree, self._names, self._factor_splits)

    @property
    def csplit(self) -> Ints | None:
        """The levels of each factor split: 1 goes left, 3 goes right, and 2 is not in the node."""
        if not len(factor_splits := self._factor_splits):
            return None
        return _tables.build_direction_table(self._tree, factor_splits, self._csplit_width)

    @property
    def variable_importance(self) -> pd.Series | None:
        """Each predictor's gain as a primary or surrogate split, in descending order, or None."""
        features, credits = self._tree.list_importance_terms(self.method == "anova")
        if not len(features):
            return None
        names = self._names
        totals = {
            names[k]: compute_column_sums(credits[features == k]) for k in np.unique(features)
        }
        importance = pd.Series({name: totals[name] for name in collate_values(list(totals))})
        return importance.sort_values(ascending=False, kind="stable")

    @property
    def parms(self) -> SimpleNamespace | None:
        """`prior`, `loss` and `split`, or `shrink` and `method`. The rules are numbered from 1."""
        response = self._response
        if isinstance(response, methods.ClassResponse):
            split = methods.SPLIT_RULES.index(response.split_rule) + 1
            return SimpleNamespace(prior=response.prior, loss=response.loss, split=split)
        if isinstance(response, methods.RateResponse):
            method = methods.ERROR_RULES.index(response.error_rule) + 1
            return SimpleNamespace(shrink=response.shrink, method=method)
        return None

    @property
    def numresp(self) -> int:
        """The number of values that the fit computes per node."""
        return 1 + self._tree.details.shape[1]

    @property
    def terms(self) -> Terms:
        """The terms of the formula."""
        return self._encoder.predictors.terms

    @property
    def ordered(self) -> pd.Series:
        """Whether each predictor is an ordered factor."""
        return pd.Series(self._is_ordered, self._names)

    @property
    def xlevels(self) -> dict[str, list[str]]:
        """The levels of each predictor that is a factor."""
        pairs = zip(self._names, self._encoder.factors, strict=True)
        return {name: list(factor.levels) for name, factor in pairs if factor is not None}

    @property
    def ylevels(self) -> list[str] | None:
        """The levels of the response for "class", and otherwise None."""
        return None if self._classes is None else list(self._classes.levels)

    @property
    def na_action(self) -> Ints | None:
        """The zero-based indices of the rows that were dropped for missing values, or None."""
        return self._rows.omitted_indices

    @property
    def y(self) -> pd.Series | pd.DataFrame | None:
        """The response less any offset: numbers, level codes from 1, or exposures and events."""
        response, labels = self._response, self._rows.labels
        if not self._has_y:
            return None
        if isinstance(response, methods.RateResponse):
            return Matrix(np.column_stack([response.exposure, response.y]), labels)
        if self.method == "class":
            return pd.Series(response.y.astype(np.int64) + 1, labels)
        return pd.Series(np.array(response.y), labels)

    @property
    def x(self) -> pd.DataFrame | None:
        """With `x=True`, the predictors as numbers, with level codes from 1."""
        if not self._has_x:
            return None
        values = self._x.T + (self._tree.level_counts > 0)
        return Matrix(values, self._rows.labels, self._names)

    @property
    def wt(self) -> Floats | None:
        """With `x=True`, the weights."""
        return np.array(self._response.weights) if self._has_x else None
