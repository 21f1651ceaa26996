"""A fitted classification tree as a scikit-learn estimator."""

from typing import Any

import numpy as np

from ..._core.types import Array, Floats
from .._common.frozen_estimators import FrozenClassifier


class FrozenTreeClassifier(FrozenClassifier):
    """A fitted classification tree. Its scores are the negated expected losses of the classes."""

    def _compute_probabilities(self, X: Any) -> Floats:
        return self._predict_values(X, type="prob")

    def _compute_scores(self, X: Any) -> Floats:
        class_count = len(loss := self.model.parms.loss)
        losses = self._compute_probabilities(X)[:, :class_count] @ loss
        padding = (0, len(self.labels) - class_count)  # the last levels may have had no rows
        return -np.pad(losses, ((0, 0), padding), constant_values=loss.max() + 1)

    def predict(self, X: Any) -> Array:
        """Predict the class with the least expected loss.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to evaluate, in a form that the model's `predict` accepts.

        Returns
        -------
        ndarray of shape (n_samples,)
            The labels, from `classes_`.
        """
        return np.array(self.labels)[self._predict_values(X, type="vector").astype(np.int64) - 1]
