"""`nearZeroVar` and `findCorrelation`."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.input_validation import validate_boolean, validate_float
from ...model_selection import filters
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import has_column_names, read_matrix
from ._values import read_frame

_MAX_EXACT_COLUMNS = 99


def measure_variation(x: pd.DataFrame, max_ratio: float, min_percentage: float) -> pd.DataFrame:
    """Return the table of `nearZeroVar`, with a row per column of `x`."""
    if not len(x):
        raise InputError("The data are empty: x has no rows.")
    codes = (pd.factorize(column)[0] for _, column in x.items())
    frequencies = [filters.measure_frequencies(values[values >= 0]) for values in codes]
    distinct_counts, ratios = np.array(frequencies, float).reshape(-1, 2).T
    percentages, is_constant = 100 * distinct_counts / len(x), distinct_counts <= 1
    is_flagged = is_constant | ((ratios > max_ratio) & (percentages <= min_percentage))
    columns = {"freqRatio": ratios, "percentUnique": percentages, "zeroVar": is_constant}
    return pd.DataFrame(columns | {"nzv": is_flagged}, x.columns)


@reject_unknown_arguments
def nearZeroVar(
    x: Any,
    freqCut: float = 95 / 5,
    uniqueCut: float = 10,
    saveMetrics: bool = False,
    names: bool = False,
) -> Any:
    """Find the columns that are constant, or have few values of which one dominates.

    Parameters
    ----------
    x : array-like or DataFrame
        The predictors. Missing values are not counted as a value.
    freqCut : float, default=19
        A column is flagged only if its two largest frequencies have a greater ratio.
    uniqueCut : float, default=10
        A column is flagged only if its distinct values are at most this percentage of the rows.
    saveMetrics : bool, default=False
        Whether to return the measures of every column.
    names : bool, default=False
        Whether to return names instead of indices.

    Returns
    -------
    ndarray or DataFrame
        The zero-based indices or the names of the flagged columns. With `saveMetrics`, the columns
        `freqRatio`, `percentUnique`, `zeroVar` and `nzv`.

    Examples
    --------
    >>> from pysml.r import caret
    >>> caret.nearZeroVar({"a": range(40), "b": [1] + [0] * 39}).tolist()
    [1]
    """
    frame = read_frame(x.to_frame() if isinstance(x, pd.Series) else x)
    cutoffs = validate_float("freqCut", freqCut), validate_float("uniqueCut", uniqueCut)
    table = measure_variation(frame, *cutoffs)
    if validate_boolean("saveMetrics", saveMetrics):
        return table if has_column_names(x) else table.reset_index(drop=True)
    indices = np.flatnonzero(table["nzv"])
    return frame.columns.to_numpy(object)[indices] if validate_boolean("names", names) else indices


@reject_unknown_arguments
def findCorrelation(
    x: Any, cutoff: float = 0.9, *, names: bool = False, exact: bool | None = None
) -> Any:
    """Select columns whose removal leaves no absolute correlation above `cutoff`.

    Parameters
    ----------
    x : array-like or DataFrame
        A correlation matrix without missing values.
    cutoff : float, default=0.9
        The largest absolute correlation that may remain.
    names : bool, default=False
        Whether to return names instead of indices.
    exact : bool, optional
        Whether to recompute the mean correlations after each removal, which removes fewer columns.
        The default is True for fewer than 100 columns.

    Returns
    -------
    ndarray
        The zero-based indices or the names of the columns to remove.
    """
    matrix, cutoff = np.array(read_matrix(x, "x")[0]), validate_float("cutoff", cutoff)
    if np.isnan(matrix).any():
        raise InputError("The correlation matrix x has missing values (NA).")
    if len(matrix) < 2 or matrix.shape != matrix.T.shape or not np.allclose(matrix, matrix.T):
        raise InputError("x must be a symmetric correlation matrix of at least 2 variables.")
    if (returns_names := validate_boolean("names", names)) and not has_column_names(x):
        raise InputError("names=True requires column names in x.")
    if validate_boolean("exact", len(matrix) <= _MAX_EXACT_COLUMNS if exact is None else exact):
        indices = filters.eliminate_correlated_columns(matrix, cutoff)
    else:
        indices = filters.find_redundant_columns(matrix, cutoff)
    return read_frame(x).columns.to_numpy(object)[indices] if returns_names else indices
