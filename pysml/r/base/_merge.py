"""Joins of data frames, with R's row order."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ._array_parts import (
    concatenate_elements,
    convert_to_basic_type,
    take_elements,
    to_flag,
    to_strings,
)
from ._factor_codes import encode_factor
from ._frame_parts import build_frame, list_column_names, list_columns
from ._frames import as_data_frame
from ._row_binding import concatenate_column

_COMMON: Any = "<common>"


def merge(
    x: Any,
    y: Any,
    by: Any = _COMMON,
    by_x: Any = None,
    by_y: Any = None,
    all: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: Any = (".x", ".y"),
) -> pd.DataFrame:
    """Join two data frames on key columns. Missing keys match each other.

    Parameters
    ----------
    x, y : pandas.DataFrame
        The data.
    by : str, int, array-like or None, default="<common>"
        The names or 1-based numbers of the key columns; by default the common names. 0 and
        "row.names" mean the row names. None gives the Cartesian product.
    by_x, by_y : str, int or array-like, optional
        The key columns of `x` and of `y`. The default is `by`.
    all : bool, default=False
        Whether to keep the rows that have no match.
    all_x, all_y : bool, optional
        The same for `x` and for `y`. The default is `all`.
    sort : bool, default=True
        Whether to sort by the keys. An inner join on several keys sorts them as text.
    suffixes : array-like of str, default=(".x", ".y")
        The suffixes for other columns that have the same name in `x` and `y`.

    Returns
    -------
    pandas.DataFrame
        The keys, the other columns of `x`, and the other columns of `y`.
    """
    x, y = as_data_frame(x), as_data_frame(y)
    if by is _COMMON:
        by = [name for name in dict.fromkeys(list_column_names(x)) if name in y.columns]
    left = _JoinInput(x, by if by_x is None else by_x)
    right = _JoinInput(y, by if by_y is None else by_y)
    if len(left.keys) != len(right.keys):
        raise InputError("by_x and by_y specify different numbers of columns.")
    keeps_x, keeps_y = (to_flag(all if flag is None else flag) for flag in (all_x, all_y))
    if left.keys:
        keys, x_rows, y_rows = _join_rows(left, right, keeps_x, keeps_y, to_flag(sort))
    else:
        keys, (y_rows, x_rows) = [], np.indices((len(y), len(x))).reshape(2, -1)
    x_suffix, y_suffix = to_strings(suffixes)
    x_names = [name + x_suffix if name in right.names else name for name in left.names]
    y_conflicts = {*left.names, *left.key_names}
    y_names = [name + y_suffix if name in y_conflicts else name for name in right.names]
    columns = [take_elements(column, x_rows) for column in left.columns]
    columns += [take_elements(column, y_rows) for column in right.columns]
    return build_frame([*keys, *columns], [*left.key_names, *x_names, *y_names])


class _JoinInput:
    """The key columns and the other columns of a data frame."""

    def __init__(self, frame: pd.DataFrame, by: Any) -> None:
        names, selector = ["row.names", *list_column_names(frame)], to_atomic(by)
        indices = []
        for key in dict.fromkeys(selector.values.tolist()):
            is_number = selector.type in ("integer", "double") and 0 <= key < len(names)
            if not is_number and names.count(key) != 1:
                raise InputError(f"The key {key!r} does not specify exactly one column.")
            indices.append(int(key) if is_number else names.index(key))
        names[0] = "Row.names"
        row_names = format_names(frame.index if 0 in indices else frame.index[:0])
        columns = [Atomic("character", row_names), *list_columns(frame)]
        others = [index for index in range(1, len(names)) if index not in indices]
        self.keys, self.key_names = [columns[k] for k in indices], [names[k] for k in indices]
        self.columns, self.names = [columns[k] for k in others], [names[k] for k in others]


def _join_rows(
    left: _JoinInput, right: _JoinInput, keeps_x: bool, keeps_y: bool, sorts: bool
) -> tuple[list[Atomic], Ints, Ints]:
    """Return the key columns of the result, and its rows in `left` and `right`, or -1 for none."""
    x_count = len(left.keys[0])
    pairs = list(zip(left.keys, right.keys, strict=True))
    if len(pairs) == 1:
        key = concatenate_elements([convert_to_basic_type(column) for column in pairs[0]])
        sort_key = convert_to_basic_type(left.keys[0])
    else:
        texts = [to_strings(concatenate_column(p[0], p, [True, True]).to_python()) for p in pairs]
        rows = (
            "\r".join("NA" if t is None else t for t in row) for row in zip(*texts, strict=True)
        )
        key = sort_key = Atomic("character", np.array(list(rows), object))
    codes = pd.factorize(key.values, use_na_sentinel=False)[0] + 1
    x_codes, y_codes = codes[:x_count], codes[x_count:]
    x_codes, y_codes = x_codes * np.isin(x_codes, y_codes), y_codes * np.isin(y_codes, x_codes)
    x_rows, y_rows, x_unmatched, y_unmatched = _pair_rows(x_codes, y_codes)
    x_unmatched, y_unmatched = (
        x_unmatched[: None if keeps_x else 0],
        y_unmatched[: None if keeps_y else 0],
    )
    x_rows = np.concatenate([x_rows, x_unmatched])
    keys = [take_elements(column, x_rows) for column in left.keys]
    if len(y_unmatched):
        extras = [take_elements(column, y_unmatched) for column in right.keys]
        keys = [
            concatenate_column(column, [column, extra], [True, True]) if len(column) else extra
            for column, extra in zip(keys, extras, strict=True)
        ]
    is_outer = len(x_unmatched) + len(y_unmatched) > 0
    sort_keys = keys if is_outer else [take_elements(sort_key, x_rows)]
    x_rows = np.concatenate([x_rows, np.full(len(y_unmatched), -1)])
    y_rows = np.concatenate([y_rows, np.full(len(x_unmatched), -1), y_unmatched])
    if not sorts:
        return keys, x_rows, y_rows
    order = np.lexsort(
        [
            (encode_factor(column) if column.type == "character" else column).values
            for column in sort_keys[::-1]
        ]
    )
    return [take_elements(column, order) for column in keys], x_rows[order], y_rows[order]


def _pair_rows(x_codes: Ints, y_codes: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Return the row pairs with equal positive codes, and the rows of each side with code 0."""
    x_order, y_order = _order_by_shellsort(x_codes), _order_by_shellsort(y_codes)
    y_sorted, x_matched = y_codes[y_order], x_order[x_codes[x_order] > 0]
    starts = np.searchsorted(y_sorted, x_codes[x_matched], "left")
    counts = np.searchsorted(y_sorted, x_codes[x_matched], "right") - starts
    offsets = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    x_rows, y_rows = x_matched.repeat(counts), y_order[starts.repeat(counts) + offsets]
    return x_rows, y_rows, x_order[x_codes[x_order] == 0], y_order[y_sorted == 0]


def _order_by_shellsort(codes: Ints) -> Ints:
    """Sort by Shellsort with Knuth's gaps, whose instability gives R's order of equal keys."""
    order, gap = np.arange(len(codes)), 1
    while gap <= len(codes) // 9:
        gap = 3 * gap + 1
    padded_codes = np.append(codes, np.iinfo(np.int64).max)
    while gap:
        chains = np.append(order, np.full(-len(order) % gap, -1)).reshape(-1, gap)
        chain_orders = np.argsort(padded_codes[chains], axis=0, kind="stable")
        order = np.take_along_axis(chains, chain_orders, 0).ravel()[: len(codes)]
        gap //= 3
    return order
