"""`createDataPartition`, `createFolds`, `createMultiFolds` and `createResample`."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core.dataframes import Column, is_missing, to_column
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor, collate_values
from ..._core.input_validation import validate_boolean, validate_float, validate_integer
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats, Ints
from ..._rlang.containers import Matrix
from ...model_selection import partitions
from .. import base, stats
from .._common.arguments import reject_unknown_arguments
from ._values import generate_names, read_vector

_MAX_QUANTILE_COUNT = 5
Resamples = dict[str, Ints]


def _cut_at_quantiles(y: Floats, quantile_count: int) -> Factor:
    if not np.isfinite(y).all():
        raise InputError("y has missing or infinite values, so it cannot be stratified.")
    probabilities = base.seq(0, 1, length_out=quantile_count)
    breaks = np.unique(stats.quantile(y, probabilities, names=False))
    if len(breaks) == 1:
        return Factor(np.zeros(len(y), np.int64), ("constant",))
    intervals = to_column(base.cut(y, breaks, include_lowest=True), "y")
    assert isinstance(intervals, Factor)
    return intervals


def _sort_levels(classes: Factor) -> Ints:
    """Return codes whose order is that of the level names, in which R visits the strata."""
    return classes.recode_categories(tuple(collate_values(classes.categories))).codes


def draw_partitions(
    y: Column, count: int, fraction: float, group_count: int | None = None
) -> Resamples:
    """Draw `count` samples with `fraction` of each class, or of each interval of quantiles."""
    if len(y) < 2:
        raise InputError(f"y must have at least 2 values, not {len(y)}.")
    if isinstance(y, Factor):
        sizes, levels = np.bincount(y.codes[y.codes >= 0], minlength=len(y.levels)), y.levels
        if singletons := [level for level, size in zip(levels, sizes, strict=True) if size == 1]:
            message = f"The classes {quote_names(singletons)} have one row, which is always drawn."
            warnings.warn(message, stacklevel=4)
        strata = np.where(y.codes < 0, len(levels), y.codes if sizes.all() else _sort_levels(y))
    else:
        group_count = min(_MAX_QUANTILE_COUNT, len(y)) if group_count is None else group_count
        strata = _cut_at_quantiles(y, max(group_count, 2)).codes
    return {
        name: partitions.draw_stratified_sample(strata, fraction, get_shared_rng())
        for name in generate_names("Resample", count)
    }


def _draw_folds(y: Column, fold_count: int) -> Ints:
    if not len(y) or is_missing(y).any():
        raise InputError("y must have at least one value, and no missing values.")
    if not isinstance(y, Factor):
        y = _cut_at_quantiles(y, min(max(len(y) // fold_count, 2), _MAX_QUANTILE_COUNT))
    return partitions.draw_stratified_folds(_sort_levels(y), fold_count, get_shared_rng())


def draw_fold_rows(y: Column, fold_count: int, returns_training_rows: bool = True) -> Resamples:
    """Draw folds, and return the rows outside or inside each one that is not empty."""
    labels, folds = np.unique(_draw_folds(y, fold_count), return_inverse=True)
    return {
        name: np.flatnonzero((folds == fold) != returns_training_rows)
        for fold, name in enumerate(generate_names("Fold", len(labels)))
    }


def draw_repeated_folds(y: Column, fold_count: int, repeat_count: int) -> Resamples:
    """Return the training rows of each fold of `repeat_count` independent assignments."""
    return {
        f"{fold_name}.{repeat_name}": rows
        for repeat_name in generate_names("Rep", repeat_count)
        for fold_name, rows in draw_fold_rows(y, fold_count).items()
    }


def draw_bootstrap_samples(row_count: int, count: int) -> Resamples:
    """Draw `count` bootstrap samples of `row_count` rows."""
    names = generate_names("Resample", count)
    return {name: partitions.draw_bootstrap_sample(row_count, get_shared_rng()) for name in names}


def _format_resamples(resamples: Resamples, is_list: bool, one_based: bool) -> Any:
    origin = int(validate_boolean("one_based", one_based))
    shifted = {name: rows + origin for name, rows in resamples.items()}
    return shifted if is_list else Matrix(shifted)


def _count_rows(y: Sequence[Any]) -> int:
    if not (row_count := len(y) if np.ndim(y) else 1):
        raise InputError("y must have at least one value.")
    return row_count


@reject_unknown_arguments
def createDataPartition(
    y: Any,
    times: int = 1,
    p: float = 0.5,
    list: bool = True,
    groups: int | None = None,
    *,
    one_based: bool = False,
) -> Any:
    """Draw training rows within each class, or within each interval of quantiles of `y`.

    Parameters
    ----------
    y : array-like
        The outcome.
    times : int, default=1
        Number of partitions.
    p : float, default=0.5
        Fraction of each stratum that is drawn, rounded up.
    list : bool, default=True
        Whether to return a dict instead of a matrix.
    groups : int, optional
        For a numeric `y`, the number of quantiles that bound the intervals. The default is 5.
    one_based : bool, default=False
        Whether row indices start at 1, as in R.

    Returns
    -------
    dict or DataFrame
        The ascending row indices of each partition, under the names "Resample1" and so on.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, caret
    >>> iris = datasets.load("iris")
    >>> base.set_seed(1)
    >>> rows = caret.createDataPartition(iris.Species, p=0.8)["Resample1"]
    >>> iris.Species.iloc[rows].value_counts().tolist()
    [40, 40, 40]
    """
    outcome, is_list = read_vector(y, "y"), validate_boolean("list", list)
    resamples = draw_partitions(
        outcome,
        validate_integer("times", times, minimum=1),
        validate_float("p", p, minimum=0, maximum=1),
        None if groups is None else validate_integer("groups", groups),
    )
    return _format_resamples(resamples, is_list, one_based)


@reject_unknown_arguments
def createFolds(
    y: Any, k: int = 10, list: bool = True, returnTrain: bool = False, *, one_based: bool = False
) -> Any:
    """Assign the rows to folds within each class, or within each interval of quantiles of `y`.

    Parameters
    ----------
    y : array-like
        The outcome, without missing values.
    k : int, default=10
        Number of folds. With at least as many folds as rows, each row is one fold.
    list : bool, default=True
        Whether to return the rows of each fold, instead of the fold of each row.
    returnTrain : bool, default=False
        Whether each entry has the rows outside its fold.
    one_based : bool, default=False
        Whether row indices start at 1, as in R.

    Returns
    -------
    dict or ndarray
        Row indices under the names "Fold01" and so on, or a fold number from 1 for each row.
    """
    outcome, fold_count = read_vector(y, "y"), validate_integer("k", k, minimum=1)
    if not validate_boolean("list", list):
        return _draw_folds(outcome, fold_count) + 1
    rows = draw_fold_rows(outcome, fold_count, validate_boolean("returnTrain", returnTrain))
    return _format_resamples(rows, True, one_based)


@reject_unknown_arguments
def createMultiFolds(y: Any, k: int = 10, times: int = 5, *, one_based: bool = False) -> Resamples:
    """Draw the training rows of repeated stratified cross-validation.

    Parameters
    ----------
    y : array-like
        The outcome, without missing values.
    k : int, default=10
        Number of folds.
    times : int, default=5
        Number of repeats.
    one_based : bool, default=False
        Whether row indices start at 1, as in R.

    Returns
    -------
    dict
        The rows outside each fold, under the names "Fold01.Rep1" and so on.
    """
    counts = validate_integer("k", k, minimum=1), validate_integer("times", times, minimum=1)
    return _format_resamples(draw_repeated_folds(read_vector(y, "y"), *counts), True, one_based)


@reject_unknown_arguments
def createResample(y: Any, times: int = 10, list: bool = True, *, one_based: bool = False) -> Any:
    """Draw bootstrap samples of the rows.

    Parameters
    ----------
    y : array-like
        The outcome. Only its length is used.
    times : int, default=10
        Number of samples.
    list : bool, default=True
        Whether to return a dict instead of a matrix.
    one_based : bool, default=False
        Whether row indices start at 1, as in R.

    Returns
    -------
    dict or DataFrame
        The ascending row indices of each sample, under the names "Resample01" and so on.
    """
    is_list, count = validate_boolean("list", list), validate_integer("times", times, minimum=1)
    return _format_resamples(draw_bootstrap_samples(_count_rows(y), count), is_list, one_based)
