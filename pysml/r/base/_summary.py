"""Summaries of vectors, matrices and data frames."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.number_format import format_numbers
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import is_data_frame, is_list
from ._array_parts import build_axis, get_axes, is_scalar_sequence, to_count
from ._factor_codes import get_codes
from ._frame_parts import list_column_names, list_columns, list_matrix_columns

_NUMERIC_LABELS = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
_MISSING_LABEL = "NA's"


def summary(x: Any, maxsum: Any = None) -> Any:
    """Summarize a vector, or each column of a matrix or data frame.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        The data. For a fitted model, use `pysml.r.summary`.
    maxsum : int, optional
        The maximum number of counts for a factor, beyond which the rarest levels are pooled as
        "(Other)". The default is 100, or 7 in a data frame.

    Returns
    -------
    pandas.Series or pandas.DataFrame
        For numbers, the extremes, quartiles and mean. For a factor, the count of each level. Both
        end with the count "NA's" if values are missing. Booleans give their mode and counts, and
        strings their length, class and mode, as text. Two-dimensional `x` gives a table of text
        with the summary of each column.
    """
    limit = None if maxsum is None else to_count("maxsum", maxsum)
    if is_data_frame(x):
        return _tabulate_summaries(list_columns(x), list_column_names(x), limit or 7)
    if x is None or (is_list(x) and not is_scalar_sequence(x)):
        raise InputError("x must be a vector, matrix or data frame.")
    array = to_atomic(x)
    if array.is_table:
        raise InputError("The summary of a contingency table is not supported.")
    if array.dim is None or len(array.dim) != 2:
        return _summarize_vector(array, limit or 100).to_python()
    labels = get_axes(array)[1]
    names = [f"V{k + 1}" for k in range(array.dim[1])] if labels is None else format_names(labels)
    return _tabulate_summaries(list_matrix_columns(array), list(names), limit or 7)


def _summarize_vector(vector: Atomic, count_limit: int) -> Atomic:
    missing_count = int(vector.find_missing().sum())
    statistics: list[tuple[str, Any]]
    if vector.type == "character":
        statistics = [("Length", len(vector)), ("Class", "character"), ("Mode", "character")]
    elif vector.type == "logical":
        counts = (("FALSE", (vector.values == 0).sum()), ("TRUE", (vector.values == 1).sum()))
        statistics = [("Mode", "logical"), *(pair for pair in counts if pair[1])]
    elif vector.type == "factor":
        statistics = _count_levels(vector, count_limit - bool(missing_count))
    else:
        numbers = _compute_statistics(vector.values[~vector.find_missing()])
        statistics = list(zip(_NUMERIC_LABELS, numbers, strict=True))
    if missing_count and vector.type not in ("character", "Date"):
        statistics.append((_MISSING_LABEL, missing_count))
    values, axes = [value for _, value in statistics], (build_axis(n for n, _ in statistics),)
    if vector.type in ("character", "logical"):
        return Atomic("character", np.array(list(map(str, values)), object), axes=axes)
    result = Atomic(
        "integer" if vector.type == "factor" else "double", np.array(values, float), axes=axes
    )
    return replace(result, type="Date") if vector.type == "Date" else result


def _count_levels(factor: Atomic, limit: int) -> list[tuple[str, Any]]:
    counts = np.bincount(get_codes(factor) + 1, minlength=len(factor.levels) + 1)[1:]
    pairs = list(zip(factor.levels, counts, strict=True))
    if len(pairs) <= limit:
        return pairs
    pairs.sort(key=lambda pair: -pair[1])
    return [*pairs[: limit - 1], ("(Other)", sum(count for _, count in pairs[limit - 1 :]))]


def _compute_statistics(observed: Any) -> Any:
    from ..._core.extended_sum import compute_mean

    if not len(observed):
        return np.full(len(_NUMERIC_LABELS), np.nan)
    ordered, ranks = np.sort(observed), (len(observed) - 1) * np.arange(5) / 4
    low, high, weight = ordered[ranks.astype(int)], ordered[np.ceil(ranks).astype(int)], ranks % 1
    with np.errstate(invalid="ignore"):
        quartiles = np.where(low == high, low, (1 - weight) * low + weight * high)
    return np.insert(quartiles, 3, compute_mean(observed))


def _tabulate_summaries(columns: list[Atomic], names: list[str], count_limit: int) -> pd.DataFrame:
    cells = [_format_summary(_summarize_vector(column, count_limit)) for column in columns]
    rows = list(itertools.zip_longest(*cells, fillvalue=""))
    return pd.DataFrame(rows, [""] * len(rows), names)


def _format_summary(statistics: Atomic) -> list[str]:
    labels, texts = list(statistics.axes[0]), statistics.coerce("character").values.tolist()  # type: ignore[arg-type]
    if statistics.type == "double":
        texts[: len(_NUMERIC_LABELS)] = format_numbers(statistics.values[: len(_NUMERIC_LABELS)], 4)
    texts = [text or "NA" for text in texts]
    label_width, text_width = (max(map(len, strings), default=0) for strings in (labels, texts))
    return [f"{a:<{label_width}}:{b:>{text_width}}" for a, b in zip(labels, texts, strict=True)]
