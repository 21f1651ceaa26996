"""Multiclass wrappers for any binary classifier.

scikit-learn fits the binary classifiers. These subclasses expose their scores and votes, and break
ties by class order.
"""

from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn import multiclass
from sklearn.utils.validation import check_is_fitted, validate_data

from .._core.estimator import convert_time_features
from .._core.types import Array, Floats, Ints
from ..io.storable import Storable


class OneVsOneClassifier(Storable, multiclass.OneVsOneClassifier):
    """Multiclass classifier that fits one binary classifier per pair of classes.

    The class with the most votes is predicted, and a tie selects the class that comes first in
    `classes_`.

    Parameters
    ----------
    estimator : estimator
        The binary classifier, which is cloned for each pair.
    n_jobs : int, optional
        The number of classifiers to fit in parallel.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    pairs_ : list of tuple
        The two class labels of each classifier.
    estimators_ : sequence of estimators
        The fitted classifiers, in the order of `pairs_`.
    pairwise_indices_ : list or None
        The training rows of each classifier, if `estimator` takes a precomputed kernel.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> iris = datasets.load("iris")
    >>> X, y = iris.drop(columns="Species"), iris["Species"]
    >>> model = svm.OneVsOneClassifier(svm.SVMPath()).fit(X, y)
    >>> model.pairs_[0]
    ('setosa', 'versicolor')
    >>> model.votes(X.iloc[[0, -1]]).tolist()
    [[2, 1, 0], [0, 1, 2]]
    """

    def fit(self, X: Any, y: Any, **fit_params: Any) -> Self:
        """Fit one classifier to each pair of classes.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            The numeric training data.
        y : array-like of shape (n_samples,)
            The class labels.
        **fit_params : dict
            Arguments for the `fit` method of `estimator`. They require scikit-learn's metadata
            routing.

        Returns
        -------
        self
            The fitted estimator.
        """
        return super().fit(convert_time_features(self, X, reset=True), y, **fit_params)

    @property
    def pairs_(self) -> list[tuple[Any, Any]]:
        """The two class labels of each classifier."""
        return list(combinations(self.classes_.tolist(), 2))

    def scores(self, X: Any) -> Floats:
        """Compute the score of each pairwise classifier.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_pairs)
            One column per entry of `pairs_`, positive for the pair's second class.
        """
        check_is_fitted(self)
        X = convert_time_features(self, X, reset=False)
        x = validate_data(
            self, X, accept_sparse=["csr", "csc"], ensure_all_finite=False, reset=False
        )
        columns = self.pairwise_indices_ or [slice(None)] * len(self.estimators_)
        fits = zip(self.estimators_, columns, strict=True)
        return np.column_stack([_compute_score(model, x[:, indices]) for model, indices in fits])

    def votes(self, X: Any) -> Ints:
        """Count the pairs that each class wins.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The vote counts, with columns in the order of `classes_`.
        """
        scores = self.scores(X)
        first, second = np.triu_indices(len(self.classes_), 1)
        winners = np.where(scores > 0, second, first)
        return np.column_stack(
            [(winners == code).sum(axis=1) for code in range(len(self.classes_))]
        )

    def decision_function(self, X: Any) -> Floats:
        """Evaluate the decision function.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes) or (n_samples,)
            The vote counts as floats. For two classes, the score of the only classifier.
        """
        check_is_fitted(self)
        return self.scores(X)[:, 0] if len(self.classes_) == 2 else self.votes(X).astype(float)

    def predict(self, X: Any) -> Array:
        """Predict the class with the most votes.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predicted labels.
        """
        winners = self.votes(X).argmax(axis=1)
        return self.classes_[winners]


class OneVsAllClassifier(Storable, multiclass.OneVsRestClassifier):
    """Multiclass classifier that fits one binary classifier per class against all others.

    The class with the highest score is predicted.

    Parameters
    ----------
    estimator : estimator
        The binary classifier, which is cloned for each class.
    n_jobs : int, optional
        The number of classifiers to fit in parallel.
    verbose : int, default=0
        The verbosity of joblib's progress messages.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    estimators_ : list of estimators
        The fitted classifiers in the order of `classes_`. Two classes need only one.
    label_binarizer_ : sklearn.preprocessing.LabelBinarizer
        The transformer from class labels to binary targets.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> iris = datasets.load("iris")
    >>> X, y = iris.drop(columns="Species"), iris["Species"]
    >>> model = svm.OneVsAllClassifier(svm.SVC()).fit(X, y)
    >>> model.scores(X.iloc[[0]]).round(2).tolist()
    [[1.18, -1.42, -1.28]]
    """

    def scores(self, X: Any) -> Floats:
        """Compute the score of each class against all others.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            One column per entry of `classes_`, positive where that class's classifier predicts it.
        """
        check_is_fitted(self)
        scores = np.column_stack([_compute_score(model, X) for model in self.estimators_])
        return np.column_stack([-scores, scores]) if scores.shape[1] == 1 else scores

    def predict(self, X: Any) -> Array:
        """Predict the class with the highest score.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_classes)
            The predicted labels, or an indicator matrix if `y` was multilabel.
        """
        check_is_fitted(self)
        if self.multilabel_:
            return super().predict(X)
        return self.classes_[self.scores(X).argmax(axis=1)]


def _compute_score(model: Any, x: Any) -> Floats:
    """Return decision values, or else probabilities or predictions shifted to a threshold of 0."""
    if hasattr(model, "decision_function"):
        return np.ravel(model.decision_function(x))
    if hasattr(model, "predict_proba"):
        return model.predict_proba(x)[:, 1] - 0.5
    return np.ravel(model.predict(x)) - 0.5
