"""Fitted `ksvm` models as scikit-learn estimators."""

from typing import Any

from ..._core.types import Floats
from .._common.frozen_estimators import FrozenClassifier, FrozenOutlierDetector


class FrozenKSVMClassifier(FrozenClassifier):
    """A fitted `ksvm` classifier. With more than two classes, its scores are one-vs-one votes."""

    def _compute_scores(self, X: Any) -> Floats:
        if len(self.labels) == 2:
            return self._predict_values(X, type="decision")[:, 0]
        return self._predict_values(X, type="votes")

    def _compute_probabilities(self, X: Any) -> Floats:
        return self._predict_values(X, type="probabilities")[:, self.model._model.classes]


class FrozenKSVMOutlierDetector(FrozenOutlierDetector):
    """A fitted `ksvm` novelty detector."""

    def _compute_scores(self, X: Any) -> Floats:
        return self._predict_values(X, type="decision")[:, 0]
