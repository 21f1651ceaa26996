"""R's fields of a forest, as views of the fit's arrays."""

from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Array, Floats, Ints
from ...ensemble.forest import Forest
from ...ensemble.node_tables import build_node_tables
from ...ensemble.parameters import ForestData
from ...ensemble.results import Evaluation, ForestFit
from .._common.row_selection import RowSelection
from ._encoding import PredictorEncoding

LEAF_STATUS, _CLASSIFICATION_SPLIT_STATUS, _REGRESSION_SPLIT_STATUS = -1, 1, -3


class ForestFields:
    """The base class of `RandomForest` that derives R's fields from a `ForestFit`."""

    _fit: ForestFit
    _data: ForestData
    _encoding: PredictorEncoding
    _classes: Factor | None
    _rows: RowSelection | None  # None if the trees were fitted to different rows
    _test_index: pd.Index | None
    _has_normalized_votes: bool
    _has_r_test_statistics: bool
    _saved_test_fields: dict[str, Any]  # R stores these, but not the `ytest` that they need

    @property
    def type(self) -> str:
        """The kind of forest: "regression", "classification" or "unsupervised"."""
        if self._classes is not None:
            return "classification"
        return "unsupervised" if self._fit.out_of_bag.votes is not None else "regression"

    @property
    def classes(self) -> list[str] | None:
        """The class names. An unsupervised forest has "1" for data and "2" for synthetic rows."""
        if self._classes is not None:
            return list(self._classes.levels)
        return None if self.type == "regression" else ["1", "2"]

    @property
    def ntree(self) -> int:
        """The number of trees."""
        return self._fit.parameters.tree_count

    @property
    def mtry(self) -> int:
        """The number of predictors that each split tries."""
        return int(self._fit.parameters.candidate_count or 0)

    @property
    def y(self) -> pd.Series | None:
        """The response of the fitted rows."""
        if self._rows is None or self._data.y is None:
            return None
        return self._label_predictions(self._data.y, self._rows.labels)

    @property
    def na_action(self) -> Ints | None:
        """The zero-based indices of the rows that were dropped for missing values."""
        return None if self._rows is None else self._rows.omitted_indices

    @property
    def predicted(self) -> pd.Series | None:
        """The out-of-bag prediction of each row, which is missing if every tree drew the row."""
        if self._rows is None or self.type == "unsupervised":
            return None
        return self._label_predictions(self._fit.out_of_bag.predictions, self._rows.labels)

    @property
    def oob_times(self) -> Ints | None:
        """The number of trees for which each row is out of bag."""
        if self._rows is None:
            return None
        return self._fit.out_of_bag.tree_counts[: len(self._rows.labels)]

    @property
    def votes(self) -> pd.DataFrame | None:
        """The out-of-bag votes by row and class: fractions, or counts with `norm_votes=False`."""
        votes = self._fit.out_of_bag.votes
        if self._rows is None or votes is None:
            return None
        return self._label_votes(votes, self._rows.labels, self._has_normalized_votes)

    @property
    def err_rate(self) -> pd.DataFrame | None:
        """The out-of-bag error rate after each tree: overall in "OOB", and then by class."""
        return self._label_error_rates(self._fit.out_of_bag, "OOB")

    @property
    def confusion(self) -> pd.DataFrame | None:
        """The out-of-bag counts by true class (rows) and predicted class, and "class.error"."""
        return self._tabulate_confusion(self._fit.out_of_bag, self._data.y)

    @property
    def mse(self) -> Floats | None:
        """The out-of-bag mean squared error after each tree."""
        return self._fit.out_of_bag.errors if self.type == "regression" else None

    @property
    def rsq(self) -> Floats | None:
        """One minus the ratio of `mse` to the variance of the response."""
        return _compute_explained_fraction(self.mse, self._data.y)

    @property
    def coefs(self) -> Floats | None:
        """The intercept and slope of the bias correction, for centered predictions."""
        return self._fit.bias_coefficients

    @property
    def importance(self) -> pd.DataFrame:
        """The unscaled permutation importance, if it was computed, and the impurity importance."""
        name = "IncNodePurity" if self.type == "regression" else "MeanDecreaseGini"
        impurity = pd.DataFrame({name: self._fit.impurity_importance}, self._predictor_index)
        if (permutation := self._fit.permutation_importance) is None:
            return impurity
        return pd.concat([self._label_importance(permutation.means), impurity], axis=1)

    @property
    def importanceSD(self) -> pd.DataFrame | pd.Series | None:
        """The standard errors of the permutation importance. Regression has one per predictor."""
        if (permutation := self._fit.permutation_importance) is None:
            return None
        errors = self._label_importance(permutation.standard_errors)
        return errors.iloc[:, 0].rename(None) if self.type == "regression" else errors

    @property
    def localImportance(self) -> pd.DataFrame | None:
        """The permutation importance by predictor and row."""
        permutation = self._fit.permutation_importance
        if self._rows is None or permutation is None or permutation.local is None:
            return None
        return pd.DataFrame(permutation.local, self._predictor_index, self._rows.labels)

    @property
    def proximity(self) -> pd.DataFrame | None:
        """The fraction of the trees in which two rows share a leaf."""
        if self._rows is None or self._fit.proximity is None:
            return None
        return pd.DataFrame(self._fit.proximity, self._rows.labels, self._rows.labels)

    @property
    def inbag(self) -> pd.DataFrame | None:
        """How often each tree (columns) drew each row."""
        if self._rows is None or self._fit.in_bag_counts is None:
            return None
        return pd.DataFrame(self._fit.in_bag_counts.astype(np.int64), self._rows.labels)

    @property
    def test(self) -> SimpleNamespace | None:
        """The results for `xtest`.

        They are `predicted` and `proximity`, with `mse` and `rsq` for regression, or `votes`,
        `err_rate` and `confusion` for classification. The columns of `proximity` are the test rows
        and then the training rows.
        """
        test, index, y = self._fit.test, self._test_index, self._data.test_y
        if test is None or index is None:
            return None
        fields: dict[str, Any] = {"predicted": self._label_predictions(test.predictions, index)}
        proximity = self._fit.test_proximity
        if test.votes is not None:
            fields["err_rate"] = self._label_error_rates(test, "Test")
            fields["confusion"] = self._tabulate_confusion(test, y)
            fields["votes"] = self._label_votes(test.votes, index, self._has_normalized_votes)
        elif self._has_r_test_statistics:
            row_count = len(self._fit.out_of_bag.predictions)
            fields |= {
                "mse": test.errors,
                "rsq": _compute_explained_fraction(test.errors, y, row_count),
            }
            if proximity is not None:
                proximity = (proximity - np.eye(*proximity.shape)) / self.ntree
        else:
            fields |= {"mse": test.errors, "rsq": _compute_explained_fraction(test.errors, y)}
        fields |= self._saved_test_fields
        if proximity is not None and self._rows is not None:
            return SimpleNamespace(
                **fields, proximity=pd.DataFrame(proximity, index, index.append(self._rows.labels))
            )
        return SimpleNamespace(**fields, proximity=None)

    @cached_property
    def forest(self) -> SimpleNamespace | None:
        """R's matrices of nodes, with a column per tree and R's one-based numbers as values."""
        if self._fit.forest is None:
            return None
        tables, factors = build_node_tables(self._fit.forest), self._encoding.factors
        left, counts = tables.left_children, tables.node_counts
        right = np.where(left > 0, left + 1, 0)
        ncat = pd.Series(np.maximum(self._encoding.level_counts, 1), self._predictor_index)
        fields = {
            "ndbigtree": counts,
            "nodestatus": self._compute_status(left) * (np.arange(len(left))[:, None] < counts),
            "bestvar": tables.features,
            "xbestsplit": tables.split_points,
            "nodepred": tables.predictions,
            "ncat": ncat,
            "nrnodes": len(left),
            "ntree": self.ntree,
            "xlevels": {
                name: 0 if factor is None else list(factor.levels)
                for name, factor in zip(self._encoding.names, factors, strict=True)
            },
        }
        if self.classes is None:
            return SimpleNamespace(**fields, leftDaughter=left, rightDaughter=right)
        return SimpleNamespace(
            **fields,
            treemap=np.stack([left, right], axis=1),
            pid=self._fit.row_weights_by_class,
            cutoff=self._cutoffs,
            maxcat=int(ncat.max()),
            nclass=len(self.classes),
        )

    @property
    def _predictor_index(self) -> pd.Index:
        return pd.Index(self._encoding.names)

    @property
    def _cutoffs(self) -> Floats:
        cutoffs, class_count = self._fit.parameters.cutoffs, len(self.classes or ())
        return np.full(class_count, 1 / class_count) if cutoffs is None else cutoffs

    def _require_forest(self) -> Forest:
        if self._fit.forest is None:
            raise InputError("The model has no trees. Fit it with keep_forest=True.")
        return self._fit.forest

    def _compute_status(self, left_children: Ints) -> Ints:
        is_regression = self.type == "regression"
        split_status = _REGRESSION_SPLIT_STATUS if is_regression else _CLASSIFICATION_SPLIT_STATUS
        return np.where(left_children > 0, split_status, LEAF_STATUS)

    def _label_predictions(self, values: Array, index: pd.Index) -> pd.Series:
        if self._classes is None:
            return pd.Series(values, index, copy=True)
        return pd.Series(Factor(values, self._classes.categories).to_pandas(), index)

    def _label_votes(self, votes: Array, index: pd.Index, is_normalized: bool) -> pd.DataFrame:
        votes = votes[: len(index)].astype(np.float64)
        if is_normalized:
            with np.errstate(invalid="ignore"):
                votes /= votes.sum(axis=1, keepdims=True)
        return pd.DataFrame(votes, index, self.classes)

    def _label_importance(self, values: Floats) -> pd.DataFrame:
        names = ["%IncMSE"] if self.classes is None else [*self.classes, "MeanDecreaseAccuracy"]
        return pd.DataFrame(values, self._predictor_index, names, copy=True)

    def _label_error_rates(self, evaluation: Evaluation, title: str) -> pd.DataFrame | None:
        if self._classes is None or evaluation.errors is None:
            return None
        return pd.DataFrame(evaluation.errors, columns=[title, *self._classes.levels], copy=True)

    def _tabulate_confusion(self, evaluation: Evaluation, y: Array | None) -> pd.DataFrame | None:
        if self._classes is None or evaluation.errors is None or y is None:
            return None
        levels, predictions = self._classes.levels, evaluation.predictions
        cells = (y * len(levels) + predictions)[predictions >= 0]
        counts = np.bincount(cells, minlength=len(levels) ** 2).reshape(len(levels), -1)
        with np.errstate(invalid="ignore"):
            errors = 1 - np.diag(counts) / counts.sum(axis=1)
        return pd.DataFrame(np.column_stack([counts, errors]), levels, [*levels, "class.error"])


def _compute_explained_fraction(
    errors: Floats | None, y: Array | None, row_count: int | None = None
) -> Floats | None:
    """Return 1 - `errors` / variance, with the variance's divisor taken from `row_count` rows."""
    if errors is None or y is None:
        return None
    row_count = row_count or len(y)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = np.square(y - y.mean()).sum() / (len(y) - 1) * (row_count - 1) / row_count
        return 1 - errors / (variance if np.ptp(y) or len(y) == 1 else 0.0)
