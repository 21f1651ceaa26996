"""The validation of a forest's inputs, and R's defaults."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.input_validation import validate_integer
from .._core.jit.decorators import to_jit_array
from .._core.types import Array, Floats, Ints
from .parameters import MAX_LEVELS, ForestData, ForestParameters

_MAX_MAGNITUDE = np.finfo(np.float64).max / 2


def _number_predictors(count: int) -> list[str]:
    return [f"Predictor {index + 1}" for index in range(count)]


def validate_features(x: Floats, level_counts: Ints, names: Sequence[str] | None = None) -> Floats:
    """Return `x`, of shape (feature_count, row_count), if it is finite and has valid levels."""
    x = to_jit_array(x, np.float64)
    if x.ndim != 2 or len(x) != len(level_counts):
        raise InputError(f"The data must have the forest's {len(level_counts)} predictors.")
    names = names or _number_predictors(len(x))
    if not np.isfinite(x).all():
        input_validation.validate_finite(x.T, names)
    for feature in map(int, np.flatnonzero(level_counts)):
        if (level_count := level_counts[feature]) > MAX_LEVELS:
            raise InputError(
                f"{names[feature]} has {level_count:,} levels; the limit for an unordered factor "
                f"in a forest is {MAX_LEVELS}."
            )
        if x[feature].min(initial=0) < 0 or x[feature].max(initial=0) >= level_count:
            raise InputError(f"{names[feature]} has a level code outside 0 to {level_count - 1}.")
    return x


def validate_data(data: ForestData) -> ForestData:
    """Return `data` with arrays of the dtypes that the compiled functions take."""
    level_counts = to_jit_array(data.level_counts, np.int64)
    if not len(level_counts):
        raise InputError("There are no predictors.")
    x = validate_features(data.x, level_counts, data.feature_names)
    row_count, class_count = x.shape[1], 2 if data.y is None else data.class_count
    if row_count == 0:
        raise InputError("The data have no rows.")
    if len(too_large := np.flatnonzero(np.maximum(x.max(axis=1), -x.min(axis=1)) > _MAX_MAGNITUDE)):
        name = (data.feature_names or _number_predictors(len(x)))[too_large[0]]
        raise InputError(
            f"{name} has values that exceed {_MAX_MAGNITUDE:.0e}, so a threshold would overflow. "
            "Rescale them."
        )
    y = _validate_response("y", data.y, row_count, class_count)
    if y is not None and class_count:
        class_sizes = np.bincount(y, minlength=class_count)
        if np.count_nonzero(class_sizes) < 2:
            raise InputError("y has only one class. Classification needs two or more.")
        if not class_sizes.all():
            raise InputError("y has a class without rows. Drop the unused levels.")
    test_x = test_y = weights = None
    if data.test_x is not None:
        test_x = validate_features(data.test_x, level_counts, data.feature_names)
        if test_x.shape[1] == 0:
            raise InputError("xtest has no rows.")
        test_y = _validate_response("ytest", data.test_y, test_x.shape[1], class_count)
    if data.weights is not None:
        if y is None:
            raise InputError("An unsupervised forest cannot have weights.")
        weights = input_validation.validate_weights("weights", data.weights, row_count)
    return ForestData(x, level_counts, y, class_count, weights, data.strata, test_x, test_y)


def _validate_response(name: str, y: Any, row_count: int, class_count: int) -> Array | None:
    if y is None:
        return None
    if np.shape(y) != (row_count,):
        raise InputError(f"{name} has {np.size(y):,} values for {row_count:,} rows.")
    if not class_count:
        values = to_jit_array(y, np.float64)
        input_validation.validate_magnitudes(values[:, None], [name])
        return values
    codes = to_jit_array(y, np.int64)
    if codes.min() < 0 or codes.max() >= class_count:
        raise InputError(f"{name} has missing values or unknown classes.")
    return codes


def validate_cutoffs(cutoffs: Any, class_count: int, name: str = "cutoff") -> Floats:
    """Return one positive cutoff per class, with a sum of at most 1. None gives equal cutoffs."""
    if cutoffs is None:
        return np.full(class_count, 1 / class_count)
    values = validate_class_values(name, cutoffs, class_count)
    if values.sum() > 1 + 1e-12:
        raise InputError(f"The sum of {name} must be at most 1, not {values.sum():g}.")
    return values


def validate_class_values(name: str, values: Any, class_count: int) -> Floats:
    vector = to_jit_array(input_validation.validate_positive_floats(name, values), np.float64)
    if len(vector) != class_count:
        raise InputError(f"{name} has {len(vector)} values for {class_count} classes.")
    return vector


def resolve_parameters(parameters: ForestParameters, data: ForestData) -> ForestParameters:
    """Validate `parameters` for the validated `data`, and fill in R's defaults."""
    feature_count, class_count = len(data.x), data.class_count
    candidate_count, node_size = parameters.candidate_count, parameters.node_size
    if candidate_count is None:
        candidate_count = math.isqrt(feature_count) if class_count else max(feature_count // 3, 1)
    if node_size is None:
        node_size = 1 if class_count else 5
    leaf_count, class_weights = parameters.max_leaf_count, None
    if leaf_count is not None:  # a classification tree must have a split
        leaf_count = validate_integer("maxnodes", leaf_count, 2 if class_count else 1)
    if class_count and parameters.class_weights is not None:
        class_weights = validate_class_values("classwt", parameters.class_weights, class_count)
    if parameters.proximity is not None:
        input_validation.match_exact_option("proximity", parameters.proximity, ["all", "oob"])
    computes_local_importance = bool(parameters.computes_local_importance)
    return replace(
        parameters,
        tree_count=validate_integer("ntree", parameters.tree_count, 1),
        candidate_count=validate_integer("mtry", candidate_count, 1, feature_count),
        node_size=min(validate_integer("nodesize", node_size), 2**31),
        max_leaf_count=leaf_count,
        sample_size=_resolve_sample_size(parameters, data),
        class_weights=class_weights,
        cutoffs=validate_cutoffs(parameters.cutoffs, class_count) if class_count else None,
        computes_importance=bool(parameters.computes_importance) or computes_local_importance,
        computes_local_importance=computes_local_importance,
        permutation_count=validate_integer("nPerm", parameters.permutation_count, 1),
        corrects_bias=bool(parameters.corrects_bias) and not class_count,
    )


def get_strata(data: ForestData) -> Ints:
    return np.asarray(data.y if data.strata is None else data.strata, np.int64)


def _resolve_sample_size(parameters: ForestParameters, data: ForestData) -> int | list[int]:
    row_count, size = data.x.shape[1] * (2 if data.y is None else 1), parameters.sample_size
    if size is None:
        size = row_count if parameters.replace else math.ceil(0.632 * row_count)
    sizes = [validate_integer("sampsize", value, 1) for value in np.ravel(size).tolist()]
    strata = np.zeros(row_count, np.int64)
    if len(sizes) != 1:
        if data.y is None or not data.class_count:
            raise InputError("sampsize must be one number, except in supervised classification.")
        strata = get_strata(data)
        if strata.shape != (row_count,) or strata.min() < 0:
            raise InputError(f"strata must have {row_count:,} values, none of them missing.")
    stratum_sizes = np.bincount(strata)
    if len(sizes) != len(stratum_sizes):
        raise InputError(f"sampsize has {len(sizes)} values for {len(stratum_sizes)} strata.")
    for stratum, requested_count in enumerate(sizes):
        location = f" in stratum {stratum + 1}" if len(sizes) > 1 else ""
        if requested_count > stratum_sizes[stratum]:
            raise InputError(
                f"sampsize is {requested_count:,}, but there are only "
                f"{stratum_sizes[stratum]:,} rows{location}."
            )
        if data.weights is not None:
            positive_count = np.count_nonzero(data.weights[strata == stratum])
            if positive_count < (1 if parameters.replace else requested_count):
                raise InputError(
                    f"sampsize is {requested_count:,}, but only {positive_count:,} rows{location} "
                    "have a positive weight."
                )
    return sizes if len(sizes) > 1 else sizes[0]
