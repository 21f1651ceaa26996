"""Fitted models as scikit-learn estimators."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.random.random_state import RRandomState, override_shared_rng
from ..._core.types import Array, Floats
from .._common.frozen_estimators import FrozenClassifier, FrozenRegressor


def _predict_every_row(model: Any, X: Any, **options: Any) -> Any:
    """Ties are broken with a private generator, so that an estimator is deterministic."""
    with override_shared_rng(RRandomState(1)):
        result = model.predict(X, **options)
    if len(result) != len(pd.DataFrame(X) if isinstance(X, dict) else X):
        raise InputError("X has missing values (NA).")
    return result


class FrozenCompleteRegressor(FrozenRegressor):
    """A fitted regression model. It rejects the rows that its model would omit."""

    def _predict_values(self, X: Any, **options: Any) -> Floats:
        return np.asarray(_predict_every_row(self.model, X, **self.options), float)


class FrozenProbabilityClassifier(FrozenClassifier):
    """A fitted classifier whose scores are its probabilities, or else its predicted classes."""

    def _compute_probabilities(self, X: Any) -> Floats:
        return np.asarray(_predict_every_row(self.model, X, type="prob", **self.options), float)

    def _compute_scores(self, X: Any) -> Array:
        if self.has_probabilities:
            return self._compute_probabilities(X)
        codes = _predict_every_row(self.model, X, **self.options).cat.codes.to_numpy()[:, None]
        return np.where(codes < 0, np.nan, codes == np.arange(len(self.labels)))
