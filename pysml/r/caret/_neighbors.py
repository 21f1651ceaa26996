"""`knn3` and `knnreg`."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.html_display import render_html
from ..._core.random.random_state import get_shared_rng, lock_rng
from ..._core.types import Floats, Ints
from ..._rlang.containers import Matrix
from ...formula import NaAction
from ...model_selection.tie_breaking import draw_leading_classes
from ...neighbors import voting
from .._common.arguments import reject_unknown_arguments
from .._common.coefficient_format import format_named_vector
from .._common.formatting import Printable
from .._common.training_data import resolve_data_arguments
from ._data import Encoder, read_training_data
from ._interface import read_finite_matrix
from ._values import replace_codes

if TYPE_CHECKING:
    from .._common.frozen_estimators import FrozenClassifier, FrozenRegressor


def resolve_neighbor_count(k: Any, row_count: int) -> int:
    """Return `k`, or `row_count` with a warning if that is less."""
    count = input_validation.validate_integer("k", k, minimum=1)
    if count > row_count:
        warnings.warn(f"k is {count}, but there are only {row_count} training rows.", stacklevel=4)
    return min(count, row_count)


def convert_votes(votes: Ints, class_count: int) -> tuple[Ints, Floats]:
    """Return the winners and the proportions. Classes from `class_count` on have no rows."""
    with lock_rng(rng := get_shared_rng()):
        # R's compiled code breaks the ties too, but its winners are discarded.
        voting.select_winners(votes[:, :class_count], 1, 0, rng)
        winners = draw_leading_classes(votes, rng)
    return winners, votes / votes.sum(axis=1, keepdims=True)


@dataclass(repr=False, eq=False)
class _NeighborModel(Printable):
    k: int
    _x: Floats
    _y: Any
    _encoder: Encoder

    def _read_queries(self, newdata: Any, na_action: NaAction) -> tuple[Floats, pd.Index]:
        if newdata is None:
            return self._x, pd.RangeIndex(len(self._x))
        frame = self._encoder.encode_rows(newdata, na_action)
        return read_finite_matrix(frame), frame.index

    def _repr_html_(self) -> str:
        properties = {"Neighbors": self.k, "Training rows": len(self._x)}
        return render_html("Nearest neighbor model", properties)


class KNN3(_NeighborModel):
    """A nearest neighbor classifier from `knn3`. The constructor is internal.

    Parameters
    ----------
    k : int
        Number of neighbors.
    _x, _y, _encoder : object
        The training data, and the encoder of new rows.
    """

    def _classify_rows(self, queries: Floats) -> tuple[Ints, Floats]:
        codes, count = self._y.codes, resolve_neighbor_count(self.k, len(self._x))
        votes = voting.count_votes(self._x, codes, len(self._y.categories), queries, [count])
        return convert_votes(votes[0], codes.max() + 1)

    @reject_unknown_arguments
    def predict(self, newdata: Any = None, type: str = "prob") -> pd.Series | pd.DataFrame:
        """Predict from the votes of the neighbors. Ties draw random numbers, as in R.

        Parameters
        ----------
        newdata : array-like or DataFrame, optional
            The predictors, without missing values. The default is the training rows.
        type : {"prob", "class"}, default="prob"
            Whether to return the proportions of the votes or the winning class.

        Returns
        -------
        Series or DataFrame
            A class or a row of proportions for each row.
        """
        kind = input_validation.match_option("type", type, ("prob", "class"))
        queries, index = self._read_queries(newdata, NaAction.PASS)
        codes, proportions = self._classify_rows(queries)
        if kind == "prob":
            return Matrix(proportions, index, list(self._y.levels))
        return pd.Series(replace_codes(self._y, codes).to_pandas(), index)

    def to_estimator(self) -> "FrozenClassifier":
        """Return the fitted model as a scikit-learn estimator, in which ties go to the first class.

        Returns
        -------
        FrozenClassifier
            An estimator that takes the data that `predict` takes. Its `fit` changes nothing.
        """
        from ._estimator import FrozenProbabilityClassifier

        return FrozenProbabilityClassifier(self, {}, list(self._y.categories), True)

    def _format_text(self) -> str:
        counts = np.bincount(self._y.codes, minlength=len(self._y.levels))
        table = format_named_vector(pd.Series(counts, self._y.levels), 7)
        return f"{self.k}-nearest neighbor model\nTraining set outcome distribution:\n\n{table}\n"


class KNNReg(_NeighborModel):
    """A nearest neighbor regression from `knnreg`. The constructor is internal.

    Parameters
    ----------
    k : int
        Number of neighbors.
    _x, _y, _encoder : object
        The training data, and the encoder of new rows.
    """

    @reject_unknown_arguments
    def predict(self, newdata: Any = None) -> pd.Series:
        """Predict the mean outcome of the neighbors.

        Parameters
        ----------
        newdata : array-like or DataFrame, optional
            The predictors. For a formula, incomplete rows are omitted. The default is the
            training rows.

        Returns
        -------
        Series
            The predictions.
        """
        queries, index = self._read_queries(newdata, NaAction.OMIT)
        count = resolve_neighbor_count(self.k, len(self._x))
        return pd.Series(voting.average_responses(self._x, self._y, queries, [count])[0], index)

    def to_estimator(self) -> "FrozenRegressor":
        """Return the fitted model as a scikit-learn estimator.

        Returns
        -------
        FrozenRegressor
            An estimator that takes the data that `predict` takes. Its `fit` changes nothing.
        """
        from ._estimator import FrozenCompleteRegressor

        return FrozenCompleteRegressor(self, {})

    def _format_text(self) -> str:
        return f"{self.k}-nearest neighbor regression model\n"


def _read_arguments(k: Any, data_arguments: tuple[Any, ...], subset: Any, na_action: Any) -> Any:
    training = read_training_data(*resolve_data_arguments(*data_arguments), subset, na_action)
    x = np.array(read_finite_matrix(training.sample.x), order="C")
    count = input_validation.validate_integer("k", k, minimum=1)
    return count, x, training.sample.y, training.encoder


@reject_unknown_arguments
def knn3(
    x: Any = None,
    y: Any = None,
    k: int = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = NaAction.OMIT,
) -> KNN3:
    """Fit a nearest neighbor classifier. All rows that tie with the last neighbor vote too.

    Parameters
    ----------
    x : array-like, DataFrame or str, optional
        The numeric predictors, or a formula.
    y : array-like or DataFrame, optional
        The classes or, after a formula, the data.
    k : int, default=5
        Number of neighbors.
    formula : str, optional
        The model in R's syntax. Factors become dummy variables.
    data : DataFrame, optional
        The variables in `formula`.
    subset : array-like or str, optional
        For a formula, the training rows: a mask, zero-based indices or an R condition.
    na_action : str, default=na_omit
        For a formula, the treatment of incomplete rows.

    Returns
    -------
    KNN3
        The model.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import caret
    >>> iris = datasets.load("iris")
    >>> caret.knn3("Species ~ .", iris).predict(iris[70:71]).to_numpy().tolist()
    [[0.0, 0.4, 0.6]]
    """
    model = KNN3(*_read_arguments(k, (x, y, data, formula), subset, na_action))
    if not isinstance(model._y, Factor):
        raise InputError("knn3 requires a factor as the outcome. For numbers, use knnreg.")
    return model


@reject_unknown_arguments
def knnreg(
    x: Any = None,
    y: Any = None,
    k: int = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = NaAction.OMIT,
) -> KNNReg:
    """Fit a nearest neighbor regression. All rows that tie with the last neighbor count too.

    Parameters
    ----------
    x : array-like, DataFrame or str, optional
        The numeric predictors, or a formula.
    y : array-like or DataFrame, optional
        The outcome or, after a formula, the data.
    k : int, default=5
        Number of neighbors.
    formula : str, optional
        The model in R's syntax. Factors become dummy variables.
    data : DataFrame, optional
        The variables in `formula`.
    subset : array-like or str, optional
        For a formula, the training rows: a mask, zero-based indices or an R condition.
    na_action : str, default=na_omit
        For a formula, the treatment of incomplete rows.

    Returns
    -------
    KNNReg
        The model.

    Examples
    --------
    >>> from pysml.r import caret
    >>> caret.knnreg({"x": [0, 1, 5]}, [2, 4, 9], k=2).predict({"x": [0.2]}).tolist()
    [3.0]
    """
    model = KNNReg(*_read_arguments(k, (x, y, data, formula), subset, na_action))
    if isinstance(model._y, Factor):
        raise InputError("knnreg requires a numeric outcome. For classes, use knn3.")
    return model
