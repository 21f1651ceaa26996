"""The base class of the random forest estimators."""

import math
import numbers
from typing import Any, Self

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.estimator import clear_fitted_attributes, declare_parameters
from .._core.input_validation import validate_boolean, validate_integer
from .._core.random.random_state import resolve_rng
from .._core.types import Array, Floats, Ints
from ..tree.encoding_estimator import EncodingEstimator
from .features import ForestEncoding
from .fitting import fit_forest
from .parameters import ForestData, ForestParameters
from .results import ForestFit
from .validation import validate_features


@declare_parameters
class ForestEstimator(EncodingEstimator):
    """A random forest whose `X` may have categorical or string columns, but no missing values."""

    n_estimators: int = 500
    max_features: int | float | str | None = None
    node_size: int = 1
    max_leaf_nodes: int | None = None
    bootstrap: bool = True
    max_samples: Any = None
    permutation_importance: bool = False
    n_jobs: int | None = None
    random_state: Any = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        return tags

    def apply(self, X: Any) -> Ints:
        """Find the leaf of each row in each tree.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_estimators)
            Zero-based node indices, in the order of R's `getTree`.
        """
        x = self._encode_new_features(X)
        return self._forest.find_leaves(x, self.n_jobs)

    def _encode_training_features(self, X: Any) -> Floats:
        clear_fitted_attributes(self)
        return self._adapt_features(super()._encode_training_features(X))

    def _encode_new_features(self, X: Any) -> Floats:
        return self._adapt_features(super()._encode_new_features(X))

    def _describe_columns(self) -> list[str]:
        names = getattr(self, "feature_names_in_", range(len(self._level_counts)))
        return [f"Column {name} of X" for name in (self._encoder.names if self._encoder else names)]

    def _adapt_features(self, x: Floats) -> Floats:
        names = self._describe_columns()
        if self._encoder:
            x = ForestEncoding(self._encoder).shift_codes(x)
        if not np.isfinite(x).all():
            name = names[np.flatnonzero(~np.isfinite(x).all(axis=1))[0]]
            raise InputError(
                f"{name} has NaN, inf or a level that the training data do not have. "
                "A forest requires complete rows."
            )
        return validate_features(x, self._level_counts, names)

    def _fit_trees(
        self, x: Floats, y: Array, class_count: int, sample_weight: Any, **options: Any
    ) -> Self:
        weights, leaf_count = None, self.max_leaf_nodes
        if sample_weight is not None:
            weights = input_validation.validate_weights("sample_weight", sample_weight, len(y))
        if leaf_count is not None:
            leaf_count = validate_integer("max_leaf_nodes", leaf_count, 2)
        parameters = ForestParameters(
            tree_count=validate_integer("n_estimators", self.n_estimators, 1),
            candidate_count=self._resolve_candidate_count(len(x)),
            node_size=validate_integer("node_size", self.node_size, 1),
            max_leaf_count=leaf_count,
            replace=validate_boolean("bootstrap", self.bootstrap),
            sample_size=self._resolve_sample_size(y),
            computes_importance=validate_boolean(
                "permutation_importance", self.permutation_importance
            ),
            **options,
        )
        names = self._describe_columns()
        data = ForestData(x, self._level_counts, y, class_count, weights, feature_names=names)
        self._store_fit(fit_forest(data, parameters, resolve_rng(self.random_state), self.n_jobs))
        return self

    def _resolve_candidate_count(self, feature_count: int) -> int | None:
        if self.max_features is None:
            return None
        if isinstance(self.max_features, str):
            counts = {"sqrt": math.isqrt(feature_count), "log2": int(math.log2(feature_count))}
            rule = input_validation.match_exact_option("max_features", self.max_features, [*counts])
            return max(counts[rule], 1)
        return resolve_count("max_features", self.max_features, feature_count)

    def _resolve_sample_size(self, y: Array) -> int | list[int] | None:
        if self.max_samples is None:
            return None
        return resolve_count("max_samples", self.max_samples, len(y))

    def _store_fit(self, fit: ForestFit) -> None:
        assert fit.forest is not None
        self._forest, gains = fit.forest, fit.impurity_importance
        self.feature_importances_ = gains / (gains.sum() or 1.0)
        if (importance := fit.permutation_importance) is not None:
            self.permutation_importances_ = importance.means[:, -1]
            self.permutation_standard_errors_ = importance.standard_errors[:, -1]


def resolve_count(name: str, value: Any, total: int) -> int:
    """Return an integer `value` itself, and a float as that fraction of `total`."""
    if isinstance(value, numbers.Integral):
        return validate_integer(name, value, 1, total)
    fraction = input_validation.validate_float(name, value, exclusive_minimum=0, maximum=1)
    return max(int(fraction * total), 1)
