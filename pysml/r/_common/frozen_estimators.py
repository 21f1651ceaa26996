"""Fitted models of the R interface as scikit-learn estimators, for `to_estimator`."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if

from ..._core.errors import InputError
from ..._core.types import Array, Floats, Ints
from ...io.storable import Storable


class _FrozenEstimator(Storable, BaseEstimator):
    """A wrapper of a fitted `model`. `options` are keyword arguments for its `predict` method."""

    def __init__(self, model: Any, options: dict[str, Any]) -> None:
        self.model, self.options = model, options

    def fit(self, X: Any = None, y: Any = None, **parameters: Any) -> Self:
        """Do nothing. As with scikit-learn's `FrozenEstimator`, the model is never refitted.

        Parameters
        ----------
        X, y : array-like, optional
            Ignored.
        **parameters
            Ignored.

        Returns
        -------
        Self
            The unchanged estimator.
        """
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Self:
        return self

    def _predict_values(self, X: Any, **options: Any) -> Floats:
        return np.asarray(self.model.predict(X, **self.options, **options), float)


def _reject_missing_scores(scores: Floats) -> Floats:
    if row_count := np.count_nonzero(np.isnan(scores.reshape(len(scores), -1)).any(axis=1)):
        raise InputError(
            f"{row_count} rows of X have a missing predictor, so they cannot be classified."
        )
    return scores


class FrozenRegressor(RegressorMixin, _FrozenEstimator):
    """A fitted model with a numeric response, as a scikit-learn regressor."""

    def predict(self, X: Any) -> Floats:
        """Predict the response.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to evaluate, in a form that the model's `predict` accepts.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predictions, on the scale of the response.
        """
        return self._predict_values(X)


class FrozenSplineRegressor(FrozenRegressor):
    """A fitted `smooth_spline`. X has one column."""

    def _predict_values(self, X: Any, **options: Any) -> Floats:
        if np.ndim(X) != 2 or np.shape(X)[1] != 1:
            raise InputError(f"X must have one column, but its shape is {np.shape(X)}.")
        return self.model.predict(pd.DataFrame(X).iloc[:, 0]).y


class FrozenOutlierDetector(OutlierMixin, _FrozenEstimator):
    """A fitted one-class SVM, as a scikit-learn outlier detector."""

    def decision_function(self, X: Any) -> Floats:
        """Evaluate the decision function.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to evaluate, in a form that the model's `predict` accepts.

        Returns
        -------
        ndarray of shape (n_samples,)
            The decision values, which are positive for inliers.
        """
        return _reject_missing_scores(self._compute_scores(X))

    def _compute_scores(self, X: Any) -> Floats:
        return self.model.predict(X, decision_values=True).decision_values.to_numpy()[:, 0]

    def predict(self, X: Any) -> Ints:
        """Classify each row as an inlier or an outlier.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to evaluate, in a form that the model's `predict` accepts.

        Returns
        -------
        ndarray of shape (n_samples,)
            An integer per row: 1 for an inlier, and -1 for an outlier.
        """
        return np.where(self.decision_function(X) > 0, 1, -1)


class FrozenClassifier(ClassifierMixin, _FrozenEstimator):
    """A fitted classifier. `labels` are its classes, in the order of the model's outputs."""

    def __init__(
        self, model: Any, options: dict[str, Any], labels: list[Any], has_probabilities: bool
    ) -> None:
        super().__init__(model, options)
        self.labels, self.has_probabilities = labels, has_probabilities

    @property
    def classes_(self) -> Array:
        """The classes, sorted as scikit-learn's metrics require."""
        return np.array(self.labels)[self._class_order]

    @property
    def _class_order(self) -> Ints:
        return np.argsort(np.array(self.labels))

    def _compute_scores(self, X: Any) -> Floats:
        """Compute a column per label or, for two labels, a vector positive for the second."""
        return self._predict_values(X)

    def _compute_probabilities(self, X: Any) -> Floats:
        return self._predict_values(X, type="response")

    def predict(self, X: Any) -> Array:
        """Predict the class of each row.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to evaluate, in a form that the model's `predict` accepts.

        Returns
        -------
        ndarray of shape (n_samples,)
            The labels, from `classes_`.
        """
        scores = _reject_missing_scores(self._compute_scores(X))
        return np.array(self.labels)[
            scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0) * 1
        ]

    def decision_function(self, X: Any) -> Floats:
        """Compute the class scores.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to evaluate, in a form that the model's `predict` accepts.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_classes)
            For two classes, a score that is positive for `classes_[1]`. Otherwise a column for each
            of `classes_`.
        """
        scores = _reject_missing_scores(self._compute_scores(X))
        if scores.ndim == 1:
            scores = np.column_stack([np.zeros(len(scores)), scores])
        scores = scores[:, self._class_order]
        return scores[:, 1] - scores[:, 0] if len(self.labels) == 2 else scores

    @available_if(lambda self: self.has_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        """Predict the class probabilities. The method exists only if the model provides them.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to evaluate, in a form that the model's `predict` accepts.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            A column for each of `classes_`.
        """
        probabilities = _reject_missing_scores(self._compute_probabilities(X))
        if probabilities.ndim == 1:
            probabilities = np.column_stack([1 - probabilities, probabilities])
        return probabilities[:, self._class_order]


class FrozenBinomialClassifier(FrozenClassifier):
    """A fitted binomial model. Its scores are log-odds under every link."""

    def _compute_scores(self, X: Any) -> Floats:
        probabilities = self._compute_probabilities(X)
        return np.log(probabilities) - np.log1p(-probabilities)


class FrozenSVMClassifier(FrozenClassifier):
    """A fitted SVM classifier. With more than two classes, its scores are one-vs-one votes."""

    def _compute_scores(self, X: Any) -> Floats:
        decisions = self.model.predict(X, decision_values=True).decision_values.to_numpy()
        if len(self.labels) == 2:
            return -decisions[:, 0]
        return self.model._model.svm.count_votes(_reject_missing_scores(decisions)).astype(float)

    def _compute_probabilities(self, X: Any) -> Floats:
        return self.model.predict(X, probability=True).probabilities.to_numpy()
