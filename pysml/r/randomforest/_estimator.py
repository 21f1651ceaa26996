"""A fitted classification forest as a scikit-learn estimator."""

from typing import Any

import numpy as np

from ..._core.types import Floats
from .._common.frozen_estimators import FrozenClassifier


class FrozenForestClassifier(FrozenClassifier):
    """A fitted forest. It draws no random numbers: a tie goes to the first class."""

    def _compute_scores(self, X: Any) -> Floats:
        return self._compute_probabilities(X) / self.model._cutoffs

    def _compute_probabilities(self, X: Any) -> Floats:
        encoding = self.model._encoding
        x = encoding.encode_table(encoding.read_table(X, "X"), r_encoding=False)
        is_complete = ~np.isnan(x).any(axis=0)
        votes = np.full((len(is_complete), len(self.labels)), np.nan)
        if is_complete.any():
            votes[is_complete] = self.model._require_forest().count_votes(x[:, is_complete])
        return votes / self.model.ntree
