"""Parameter declaration and input validation for the scikit-learn estimators."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, dataclass_transform

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from . import input_validation
from .errors import InputError
from .types import Array, Floats, Ints

Estimator = TypeVar("Estimator")


@dataclass_transform(kw_only_default=True, eq_default=False)
def declare_parameters(cls: type[Estimator]) -> type[Estimator]:
    """Generate `__init__` from annotated class attributes, which subclasses inherit."""
    return dataclass(kw_only=True, eq=False, repr=False)(cls)


@contextmanager
def reraise_as_input_error() -> Iterator[None]:
    """Re-raise a ValueError from scikit-learn's validation as an InputError with its message."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from None


def convert_time_features(estimator: Any, X: Any, reset: bool) -> Any:
    """Replace the time columns of `X` by numbers. With `reset`, store their scales."""
    if type(X) is np.ndarray and X.dtype.kind in "biuf":
        if reset:
            estimator._time_scales = None
        return X
    from .dataframes import convert_time_columns, find_time_scales

    if reset:
        estimator._time_scales = find_time_scales(X)
        if not estimator._time_scales:
            return X
    return convert_time_columns(X, getattr(estimator, "_time_scales", None))


def validate_features(estimator: Any, X: Any, reset: bool, **options: Any) -> Any:
    """Convert the time columns of `X`, then validate it as float64 with scikit-learn's rules.

    `reset` and `options` are passed to `validate_data`.
    """
    with reraise_as_input_error():
        features = convert_time_features(estimator, X, reset)
        return validate_data(estimator, features, reset=reset, dtype=np.float64, **options)


def clear_fitted_attributes(estimator: Any) -> None:
    """Delete the fitted attributes, which a refit with other parameters may not overwrite."""
    for name in [name for name in vars(estimator) if name.endswith("_") and name[0] != "_"]:
        delattr(estimator, name)


def validate_base_learner(name: str, learner: Any) -> None:
    """Raise an InputError unless `learner` is an instance with `fit` and `get_params` methods."""
    has_methods = hasattr(learner, "fit") and hasattr(learner, "get_params")
    if isinstance(learner, type) or not has_methods:
        raise InputError(f"{name} must be an instance of a regressor, not {learner!r}.")


def encode_classes(y: Any, row_count: int) -> tuple[Array, Ints]:
    """Return the sorted classes of `y`, and the class index of each row."""
    labels = _validate_target(y, row_count)
    if labels.dtype == object:
        import pandas as pd

        if pd.isna(labels).any():
            raise InputError("y has missing values (NaN). Drop those rows.")
    if labels.dtype.kind not in "biu":  # booleans and integers are always valid labels
        with reraise_as_input_error():
            check_classification_targets(
                check_array(labels, ensure_2d=False, dtype=None, input_name="y")
            )
    classes, codes = np.unique(labels, return_inverse=True)
    input_validation.validate_class_count(len(classes))
    return classes, codes


def encode_multiclass_target(y: Any, row_count: int) -> tuple[Array, Ints]:
    """Encode `y` as `encode_classes` does, and require at least two classes."""
    classes, codes = encode_classes(y, row_count)
    if len(classes) < 2:
        raise InputError("y has only one class. Classification needs two or more.")
    return classes, codes


def validate_regression_target(y: Any, row_count: int) -> Floats:
    """Return `y` as a finite float64 vector of length `row_count`."""
    with reraise_as_input_error():
        target = _validate_target(y, row_count)
        return check_array(target, ensure_2d=False, dtype=np.float64, input_name="y")


def _validate_target(y: Any, row_count: int) -> Array:
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    with reraise_as_input_error():
        values = column_or_1d(y, warn=True)
    if len(values) != row_count:
        raise InputError(
            f"X has {row_count} rows and y has {len(values)}: inconsistent numbers of samples."
        )
    return values


class BinaryClassifierMixin(ClassifierMixin):
    """A mixin for binary classifiers whose decision function is positive for `classes_[1]`."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _encode_signs(self, y: Any, row_count: int) -> Floats:
        """Set `classes_` from `y`, and return -1 for `classes_[0]` and +1 for `classes_[1]`."""
        self.classes_, codes = encode_classes(y, row_count)
        if len(self.classes_) < 2:
            raise InputError("y has only one class. Classification needs two.")
        if len(self.classes_) > 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes: "
                "wrap this estimator in pysml.svm.OneVsOneClassifier or OneVsAllClassifier."
            )
        return 2.0 * codes - 1

    def predict(self, X: Any) -> Array:
        """Predict the class of each row of `X`.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows to classify, with the same columns as the training data.

        Returns
        -------
        ndarray of shape (n_samples,)
            `classes_[1]` where the decision function is positive, otherwise `classes_[0]`.
        """
        return self._decode_labels(self.decision_function(X))

    def _decode_labels(self, decisions: Floats) -> Array:
        return self.classes_[(decisions > 0).astype(int)]
