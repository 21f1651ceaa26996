"""A fitted classification tree as a scikit-learn estimator."""

from typing import Any

from ..._core.types import Floats
from .._common.frozen_estimators import FrozenClassifier


class FrozenProbabilityClassifier(FrozenClassifier):
    """A fitted tree, whose scores are its probabilities. A tie goes to the first class."""

    def _compute_probabilities(self, X: Any) -> Floats:
        return self._compute_scores(X)
