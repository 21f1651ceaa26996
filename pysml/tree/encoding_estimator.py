"""The base class of the tree estimators, which validates and encodes `X`."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from .._core.dataframes import Table, needs_encoding
from .._core.estimator import reraise_as_input_error, validate_features
from .._core.jit.decorators import to_jit_array
from .._core.types import Floats
from ..formula import NaAction, model_frame
from ..io.storable import Storable
from .encoding import FeatureEncoder
from .tree_ensemble import TreeEnsemble


class EncodingEstimator(Storable, BaseEstimator):
    """An estimator whose `X` may have missing values, and categorical or string columns."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _encode_training_features(self, X: Any) -> Floats:
        self._encoder: FeatureEncoder | None = None
        if needs_encoding(X):
            frame = model_frame("~ .", Table(X, "X"), None, NaAction.PASS, drop_unused_levels=True)
            self._encoder = FeatureEncoder(frame.predictors)
        x = self._encode_features(X, reset=True)
        self._level_counts = (
            self._encoder.level_counts if self._encoder else np.zeros(len(x), np.int64)
        )
        return x

    def _encode_new_features(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._encode_features(X, reset=False)

    def _encode_features(self, X: Any, reset: bool) -> Floats:
        """Return `X` as an array of shape (feature_count, row_count)."""
        with reraise_as_input_error():
            if not self._encoder:
                x = validate_features(self, X, reset, ensure_all_finite=False)
                return _transpose_matrix(x)
            validate_data(self, X, reset=reset, skip_check_array=True)
        return self._encoder.encode_table(Table(X, "X"))

    def _set_feature_importances(self, ensemble: TreeEnsemble) -> None:
        influence = ensemble.compute_influence()
        self.feature_importances_ = influence / (influence.sum() or 1.0)


def _transpose_matrix(x: Floats) -> Floats:
    """Transpose `x` in cache-sized blocks; otherwise each column would read the entire matrix."""
    if x.flags.f_contiguous:
        return to_jit_array(x.T, np.float64)
    out, block_size = np.empty(x.shape[::-1]), max(2**15 // x.shape[1], 64)
    for first in range(0, len(x), block_size):
        out[:, first : first + block_size] = x[first : first + block_size].T
    return out
