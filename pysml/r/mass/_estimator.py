"""A fitted discriminant analysis as a scikit-learn estimator."""

from typing import Any

import numpy as np

from ..._core.types import Floats
from .._common.frozen_estimators import FrozenClassifier


class FrozenDiscriminant(FrozenClassifier):
    """A fitted `lda` or `qda`. Its scores are the logarithms of the posterior probabilities."""

    def _compute_probabilities(self, X: Any) -> Floats:
        return self.model._fit.compute_posterior(self.model._predictors.read_rows(X, True)[0])

    def _compute_scores(self, X: Any) -> Floats:
        return np.log(np.maximum(self._compute_probabilities(X), np.finfo(float).tiny))
