"""Bagging of regression and classification trees, with out-of-bag estimates."""

import copy
from collections import deque
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from .._core import input_validation
from .._core.estimator import (
    declare_parameters,
    encode_multiclass_target,
    validate_regression_target,
)
from .._core.parallel import run_tasks
from .._core.random.random_state import RRandomState, lock_rng, resolve_rng
from .._core.types import Array, Floats
from ..tree.tree_ensemble import TreeEnsemble
from .tree_builder import TreeBuilder, predict_class_codes
from .tree_estimator import TreeEstimator


@declare_parameters
class _BaseBagging(TreeEstimator):
    """Fits trees to bootstrap samples, each drawn as by R's `sample(n, replace = TRUE)`."""

    n_estimators: int = 100
    max_leaf_nodes: int | None = None
    random_state: Any = None
    n_jobs: int | None = None

    @staticmethod
    def _fit_member(builder: TreeBuilder, y: Array, output_count: int) -> TreeEnsemble:
        raise NotImplementedError

    def _predict_member(self, trees: TreeEnsemble, x: Floats) -> Floats:
        """Return one member's predictions or one-hot votes, of shape (row_count, output_count)."""
        raise NotImplementedError

    def _compute_error(self, means: Floats, y: Array) -> float:
        raise NotImplementedError

    def _fit_members(self, x: Floats, y: Array, output_count: int) -> Floats:
        """Fit the trees and return the out-of-bag means, which are NaN for a row in every bag."""
        n, rng = len(y), resolve_rng(self.random_state)
        member_count = input_validation.validate_integer(
            "n_estimators", self.n_estimators, minimum=1
        )
        create_builder, fit_member = self._create_builder_factory(), self._fit_member
        member_rngs, self.estimators_samples_ = [], []
        with lock_rng(rng):
            for _ in range(member_count):
                member_rngs.append(copy.deepcopy(rng))
                self.estimators_samples_.append(rng.draw_sample(n, n, True).astype(np.int32))

        def fit_bootstrap_sample(member_rng: RRandomState) -> TreeEnsemble:
            # The rows are drawn again, because an RNG state is smaller to send to a worker.
            rows = copy.deepcopy(member_rng).draw_sample(n, n, True)
            return fit_member(create_builder(x.take(rows, axis=1)), y[rows], output_count)

        self.estimators_ = run_tasks("Bagging", fit_bootstrap_sample, member_rngs, self.n_jobs)
        totals, oob_counts = np.zeros((n, output_count)), np.zeros(n)
        self.oob_error_ = np.full(member_count, np.nan)
        members = zip(self.estimators_, self.estimators_samples_, strict=True)
        for member_index, (trees, rows) in enumerate(members):
            oob_rows = np.flatnonzero(np.bincount(rows, minlength=n) == 0)
            totals[oob_rows] += self._predict_member(trees, x.take(oob_rows, axis=1))
            oob_counts[oob_rows] += 1
            if (has_prediction := oob_counts > 0).any():
                means = totals[has_prediction] / oob_counts[has_prediction, None]
                self.oob_error_[member_index] = self._compute_error(means, y[has_prediction])
        self.n_estimators_ = member_count
        self._set_feature_importances(TreeEnsemble.from_ensembles(self.estimators_))
        return totals / np.where(oob_counts > 0, oob_counts, np.nan)[:, None]

    def _iterate_means(self, X: Any) -> Iterator[Floats]:
        x = self._encode_new_features(X)
        total: Any = 0.0
        for member_count, trees in enumerate(self.estimators_, 1):
            total = total + self._predict_member(trees, x)
            yield total / member_count


@declare_parameters
class BaggingRegressor(RegressorMixin, _BaseBagging):
    """The mean of regression trees fitted to bootstrap samples.

    `X` may have missing values, and categorical or string columns.

    Parameters
    ----------
    max_leaf_nodes : int, optional
        Maximum number of leaves per tree, not counting the branches for missing values. The
        split with the largest gain is made first. None sets no limit.
    min_samples_leaf : int, default=5
        Minimum number of rows on each side of a split, regardless of their weights.
    n_estimators : int, default=100
        Number of bootstrap samples.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        Seed of the samples, which equal those of R's `sample(n, replace = TRUE)`.
        An integer is equivalent to R's `set.seed`. None uses the global RNG, which
        `pysml.r.base.set_seed` seeds.
    n_jobs : int, optional
        Number of parallel workers for the trees. It does not affect the result.

    Attributes
    ----------
    estimators_ : list
        The fitted trees of each sample, in pysml's internal representation.
    estimators_samples_ : list of ndarray
        Zero-based row indices of each bootstrap sample.
    n_estimators_ : int
        Number of bootstrap samples.
    oob_error_ : ndarray of shape (n_estimators,)
        Element b is the out-of-bag mean squared error of the first b + 1 trees.
    oob_prediction_ : ndarray of shape (n_samples,)
        Out-of-bag prediction of each training row, or NaN if every sample contains the row.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Fraction of the total split gain due to each feature.
    n_features_in_ : int
        Number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Names of the features. Defined only if `X` has string column names.

    Examples
    --------
    >>> from pysml import boosting, datasets
    >>> boston = datasets.load("Boston")
    >>> X, y = boston.drop(columns="medv"), boston.medv
    >>> model = boosting.BaggingRegressor(n_estimators=25, random_state=1).fit(X, y)
    >>> print(model.oob_error_[-1].round(2))
    12.5
    """

    min_samples_leaf: int = 5

    def fit(self, X: Any, y: Any) -> Self:
        """Fit a tree to each bootstrap sample.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Training features.
        y : array-like of shape (n_samples,)
            Numeric response.

        Returns
        -------
        Self
            The fitted estimator.
        """
        x = self._encode_training_features(X)
        self.oob_prediction_ = self._fit_members(x, validate_regression_target(y, x.shape[1]), 1)[
            :, 0
        ]
        return self

    @staticmethod
    def _fit_member(builder: TreeBuilder, y: Array, output_count: int) -> TreeEnsemble:
        return builder.fit_regression_tree(y)

    def _predict_member(self, trees: TreeEnsemble, x: Floats) -> Floats:
        return trees.predict(x).T

    def _compute_error(self, means: Floats, y: Array) -> float:
        return float(np.mean((means[:, 0] - y) ** 2))

    def staged_predict(self, X: Any) -> Iterator[Floats]:
        """Predict the response after each tree.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        iterator of ndarray
            The result of `predict` for each ensemble size from 1 to `n_estimators_`.
        """
        return (means[:, 0] for means in self._iterate_means(X))

    def predict(self, X: Any) -> Floats:
        """Predict the response as the mean over the trees.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predicted values.
        """
        return deque(self.staged_predict(X), maxlen=1)[0]


@declare_parameters
class BaggingClassifier(ClassifierMixin, _BaseBagging):
    """The majority vote of classification trees fitted to bootstrap samples.

    `X` may have missing values, and categorical or string columns.

    Parameters
    ----------
    max_leaf_nodes : int, optional
        Maximum number of leaves per tree, not counting the branches for missing values. The
        split with the largest gain is made first. None sets no limit.
    min_samples_leaf : int, default=1
        Minimum number of rows on each side of a split, regardless of their weights.
    n_estimators : int, default=100
        Number of bootstrap samples.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        Seed of the samples, which equal those of R's `sample(n, replace = TRUE)`.
        An integer is equivalent to R's `set.seed`. None uses the global RNG, which
        `pysml.r.base.set_seed` seeds.
    n_jobs : int, optional
        Number of parallel workers for the trees. It does not affect the result.

    Attributes
    ----------
    estimators_ : list
        The fitted trees of each sample, in pysml's internal representation.
    estimators_samples_ : list of ndarray
        Zero-based row indices of each bootstrap sample.
    n_estimators_ : int
        Number of bootstrap samples.
    oob_error_ : ndarray of shape (n_estimators,)
        Element b is the out-of-bag error rate of the first b + 1 trees.
    oob_decision_function_ : ndarray of shape (n_samples, n_classes)
        Fraction of each training row's out-of-bag votes for each class, or NaN if every sample
        contains the row.
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Fraction of the total split gain due to each feature.
    n_features_in_ : int
        Number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Names of the features. Defined only if `X` has string column names.

    Examples
    --------
    >>> from pysml import boosting, datasets
    >>> iris = datasets.load("iris")
    >>> X, y = iris.drop(columns="Species"), iris.Species
    >>> model = boosting.BaggingClassifier(n_estimators=25, random_state=1).fit(X, y)
    >>> print(model.oob_error_[-1].round(3))
    0.06
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Fit a tree to each bootstrap sample.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Training features.
        y : array-like of shape (n_samples,)
            Class labels.

        Returns
        -------
        Self
            The fitted estimator.
        """
        x = self._encode_training_features(X)
        self.classes_, codes = encode_multiclass_target(y, x.shape[1])
        self.oob_decision_function_ = self._fit_members(x, codes, len(self.classes_))
        return self

    @staticmethod
    def _fit_member(builder: TreeBuilder, y: Array, output_count: int) -> TreeEnsemble:
        return builder.fit_class_trees(y, output_count)

    def _predict_member(self, trees: TreeEnsemble, x: Floats) -> Floats:
        return np.eye(len(self.classes_))[predict_class_codes(trees, x)]

    def _compute_error(self, means: Floats, y: Array) -> float:
        return float(np.mean(means.argmax(axis=1) != y))

    def predict_proba(self, X: Any) -> Floats:
        """Compute the fraction of the trees that vote for each class.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The vote fractions, with columns in the order of `classes_`.
        """
        return deque(self._iterate_means(X), maxlen=1)[0]

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Predict the classes after each tree.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        iterator of ndarray
            The result of `predict` for each ensemble size from 1 to `n_estimators_`.
        """
        return (self.classes_[fractions.argmax(axis=1)] for fractions in self._iterate_means(X))

    def predict(self, X: Any) -> Array:
        """Predict the class with the most votes.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            A label for each row. A tie gives the class that is first in `classes_`.
        """
        fractions = self.predict_proba(X)
        return self.classes_[fractions.argmax(axis=1)]
