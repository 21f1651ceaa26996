"""The base class of estimators that encode `X` as R's formula `~ .` does."""

from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from .._core import input_validation
from .._core.dataframes import Table, is_sparse, needs_encoding, to_csr
from .._core.estimator import reraise_as_input_error, validate_features
from .._core.factor import Factor
from .._core.types import Bools, Matrix
from ..io.storable import Storable
from .design import Design
from .frame import NaAction, model_frame


class DesignEstimator(Storable, BaseEstimator):
    """An estimator that expands the categorical, string and boolean columns of `X` to dummies."""

    _accepts_sparse: ClassVar[bool] = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._accepts_sparse
        return tags

    def _prepare_training_features(self, X: Any) -> Matrix:
        """Learn the encoding of `X`, and return its numeric matrix."""
        self._design: Design | None = None
        if needs_encoding(X):
            frame = model_frame("~ .", Table(X, "X"), na_action=NaAction.PASS)
            self._design = Design.from_predictors(frame.predictors, intercept=False)
        return self._prepare_features(X, reset=True)

    def _prepare_new_features(self, X: Any) -> Matrix:
        """Return the numeric matrix of `X` in the encoding of the training data."""
        return self._prepare_features(X, reset=False)

    def _prepare_features(self, X: Any, reset: bool) -> Matrix:
        if self._design:
            with reraise_as_input_error():
                validate_data(self, X, reset=reset, skip_check_array=True)
            x = self._design.transform(Table(X, "X"))
            input_validation.validate_finite(x, self._design.names)
            return x
        sparse_format = "csr" if self._accepts_sparse else False
        x = validate_features(self, X, reset, accept_sparse=sparse_format)
        return to_csr(x) if is_sparse(x) else x

    def _expand_numeric_mask(self, column_mask: Bools) -> Bools:
        """Map `column_mask` from the columns of `X` to the design's, with False for dummies."""
        if not self._design:
            return column_mask
        templates = self._design.predictors.templates.values()
        is_numeric = np.array([not isinstance(template, Factor) for template in templates])
        return (column_mask & is_numeric)[self._design.assign - 1]

    def _get_column_names(self) -> list[str]:
        if self._design:
            return self._design.names
        default_names = [f"x{index}" for index in range(self.n_features_in_)]
        return list(getattr(self, "feature_names_in_", default_names))
