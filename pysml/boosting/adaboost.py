"""AdaBoost.M1 (ESL, algorithm 10.1), and SAMME for more than two classes (Zhu et al. 2009)."""

import math
from collections import deque
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin

from .._core import input_validation
from .._core.estimator import declare_parameters, encode_multiclass_target
from .._core.progress import track_progress
from .._core.types import Array, Floats
from ..tree.tree_ensemble import TreeEnsemble
from .tree_builder import predict_class_codes
from .tree_estimator import TreeEstimator


@declare_parameters
class AdaBoostClassifier(ClassifierMixin, TreeEstimator):
    """AdaBoost.M1 for two classes, and its extension SAMME for more.

    Each iteration fits a weighted classification tree, and then increases the relative weight of
    the rows that it misclassifies. Boosting stops early at a tree that has no error or is no
    better than random guessing. `X` may have missing values, and categorical or string columns.

    Parameters
    ----------
    max_leaf_nodes : int or None, default=2
        Maximum number of leaves per tree, not counting the branches for missing values. The
        split with the largest gain is made first. None sets no limit.
    min_samples_leaf : int, default=1
        Minimum number of rows on each side of a split, regardless of their weights.
    n_estimators : int, default=50
        Maximum number of boosting iterations.
    learning_rate : float, default=1.0
        Positive multiplier of each tree's weight in the vote.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    estimators_ : list
        The fitted trees of each iteration, in pysml's internal representation.
    estimator_weights_ : ndarray of shape (n_estimators_,)
        Weight of each iteration in the vote: `learning_rate` times
        log((1 - error) / error) + log(n_classes - 1). A final tree without error, or a first
        tree that is no better than guessing, has 1 plus the sum of the earlier weights.
    estimator_errors_ : ndarray of shape (n_estimators_,)
        Weighted training error rate of each iteration's tree.
    sample_weights_ : ndarray of shape (n_estimators_, n_samples)
        Row weights of each iteration, normalized to sum to 1.
    n_estimators_ : int
        Number of iterations in the fitted model.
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
    >>> model = boosting.AdaBoostClassifier(n_estimators=20).fit(X, y)
    >>> round(model.score(X, y), 3)
    1.0
    """

    n_estimators: int = 50
    learning_rate: float = 1.0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the boosted trees.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Training features.
        y : array-like of shape (n_samples,)
            Class labels.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative row weights of the first iteration. By default they are equal.

        Returns
        -------
        Self
            The fitted estimator.
        """
        x = self._encode_training_features(X)
        self.classes_, codes = encode_multiclass_target(y, x.shape[1])
        class_count = len(self.classes_)
        iteration_count = input_validation.validate_integer(
            "n_estimators", self.n_estimators, minimum=1
        )
        rate = input_validation.validate_float(
            "learning_rate", self.learning_rate, exclusive_minimum=0
        )
        weights = input_validation.validate_weights("sample_weight", sample_weight, len(codes))
        builder = self._create_builder_factory()(x)
        self.estimators_: list[TreeEnsemble] = []
        vote_weights: list[float] = []
        weight_history, errors = [], []
        with track_progress("Boosting") as report_progress:
            for iteration in range(iteration_count):
                weights = weights / weights.sum()
                trees = builder.fit_class_trees(codes, class_count, weights)
                is_misclassified = predict_class_codes(trees, x) != codes
                error = float(weights[is_misclassified].sum())
                is_uninformative = error >= 1 - 1 / class_count - 1e-12
                if is_uninformative and iteration:
                    break
                self.estimators_.append(trees)
                weight_history.append(weights)
                errors.append(error)
                if is_uninformative or not error:
                    vote_weights.append(1 + sum(vote_weights))  # exceeds all other votes combined
                    break
                log_odds = math.log((1 - error) / error)
                vote_weights.append(rate * (log_odds + math.log(class_count - 1)))
                weights = np.where(is_misclassified, weights, weights * math.exp(-vote_weights[-1]))
                report_progress(iteration / iteration_count)
        self.sample_weights_, self.estimator_errors_ = np.array(weight_history), np.array(errors)
        self.estimator_weights_, self.n_estimators_ = np.array(vote_weights), len(vote_weights)
        self._set_feature_importances(TreeEnsemble.from_ensembles(self.estimators_))
        return self

    def _iterate_scores(self, X: Any) -> Iterator[Floats]:
        x = self._encode_new_features(X)
        scores = np.zeros((x.shape[1], len(self.classes_)))
        for trees, vote_weight in zip(self.estimators_, self.estimator_weights_, strict=True):
            scores[np.arange(len(scores)), predict_class_codes(trees, x)] += vote_weight
            yield scores

    def staged_decision_function(self, X: Any) -> Iterator[Floats]:
        """Compute the decision values after each iteration.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        iterator of ndarray
            The result of `decision_function` for each ensemble size from 1 to `n_estimators_`.
        """
        return (
            scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores.copy()
            for scores in self._iterate_scores(X)
        )

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Predict the classes after each iteration.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        iterator of ndarray
            The result of `predict` for each ensemble size from 1 to `n_estimators_`.
        """
        return (self.classes_[scores.argmax(axis=1)] for scores in self._iterate_scores(X))

    def decision_function(self, X: Any) -> Floats:
        """Compute the weighted votes for the classes.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_classes)
            The total vote weight of each class. With two classes, that of `classes_[1]` minus
            that of `classes_[0]`.
        """
        return deque(self.staged_decision_function(X), maxlen=1)[0]

    def predict(self, X: Any) -> Array:
        """Predict the class with the largest weighted vote.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            A label from `classes_` for each row.
        """
        scores = deque(self._iterate_scores(X), maxlen=1)[0]
        return self.classes_[scores.argmax(axis=1)]
