"""Joins with dplyr's row order, key types and column names."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.grouping import encode_rows
from ..._rlang.vector_tools import to_strings
from ._groups import take_rows
from ._tables import (
    Columns,
    collect_columns,
    get_column,
    omit_columns,
    read_columns,
    rebuild_frame,
    take_table_rows,
    take_values,
)
from ._vector_types import combine_vectors

Keys: TypeAlias = str | Sequence[str] | Mapping[str, str] | None


def left_join(
    x: pd.DataFrame,
    y: pd.DataFrame,
    by: Keys = None,
    suffix: Any = (".x", ".y"),
    keep: bool = False,
) -> pd.DataFrame:
    """Join two tables, and keep the rows of `x` that have no match.

    Parameters
    ----------
    x, y : pandas.DataFrame
        The tables.
    by : str, sequence of str or dict, optional
        The key columns, or a dict from those of `x` to those of `y`. The default is all common
        columns. NA matches NA.
    suffix : sequence of str, default=(".x", ".y")
        The suffixes for other columns that both tables have.
    keep : bool, default=False
        Whether to keep the key columns of both tables, instead of merging them.

    Returns
    -------
    pandas.DataFrame
        The rows of `x` in order, each with its matches in the order of `y`.
    """
    return _join_tables(x, y, list_key_pairs(list(x), list(y), by), suffix, keep, "left")


def inner_join(
    x: pd.DataFrame,
    y: pd.DataFrame,
    by: Keys = None,
    suffix: Any = (".x", ".y"),
    keep: bool = False,
) -> pd.DataFrame:
    """Join two tables, and drop the rows that have no match.

    Parameters
    ----------
    x, y : pandas.DataFrame
        The tables.
    by, suffix : object, optional
        As for `left_join`.
    keep : bool, default=False
        Whether to keep the key columns of both tables.

    Returns
    -------
    pandas.DataFrame
        The matched rows in the order of `x`.
    """
    return _join_tables(x, y, list_key_pairs(list(x), list(y), by), suffix, keep, "inner")


def right_join(
    x: pd.DataFrame,
    y: pd.DataFrame,
    by: Keys = None,
    suffix: Any = (".x", ".y"),
    keep: bool = False,
) -> pd.DataFrame:
    """Join two tables, and keep the rows of `y` that have no match.

    Parameters
    ----------
    x, y : pandas.DataFrame
        The tables.
    by, suffix : object, optional
        As for `left_join`.
    keep : bool, default=False
        Whether to keep the key columns of both tables.

    Returns
    -------
    pandas.DataFrame
        The matched rows in the order of `x`, and then the other rows of `y`.
    """
    return _join_tables(x, y, list_key_pairs(list(x), list(y), by), suffix, keep, "right")


def full_join(
    x: pd.DataFrame,
    y: pd.DataFrame,
    by: Keys = None,
    suffix: Any = (".x", ".y"),
    keep: bool = False,
) -> pd.DataFrame:
    """Join two tables, and keep all the rows that have no match.

    Parameters
    ----------
    x, y : pandas.DataFrame
        The tables.
    by, suffix : object, optional
        As for `left_join`.
    keep : bool, default=False
        Whether to keep the key columns of both tables.

    Returns
    -------
    pandas.DataFrame
        The rows of `left_join`, and then the other rows of `y`.
    """
    return _join_tables(x, y, list_key_pairs(list(x), list(y), by), suffix, keep, "full")


def cross_join(x: pd.DataFrame, y: pd.DataFrame, suffix: Any = (".x", ".y")) -> pd.DataFrame:
    """Pair each row of `x` with each row of `y`.

    Parameters
    ----------
    x, y : pandas.DataFrame
        The tables.
    suffix : sequence of str, default=(".x", ".y")
        The suffixes for columns that both tables have.

    Returns
    -------
    pandas.DataFrame
        The pairs, in which the rows of `y` vary fastest.
    """
    return _join_tables(x, y, [], suffix, False, "inner")


def semi_join(x: pd.DataFrame, y: pd.DataFrame, by: Keys = None) -> pd.DataFrame:
    """Select the rows of `x` that have a match in `y`.

    Parameters
    ----------
    x, y : pandas.DataFrame
        The tables.
    by : str, sequence of str or dict, optional
        As for `left_join`.

    Returns
    -------
    pandas.DataFrame
        The rows, in order.
    """
    _, x_codes, y_codes = _encode_keys(x, y, list_key_pairs(list(x), list(y), by))
    return take_rows(x, np.flatnonzero(np.isin(x_codes, y_codes)))


def anti_join(x: pd.DataFrame, y: pd.DataFrame, by: Keys = None) -> pd.DataFrame:
    """Select the rows of `x` that have no match in `y`.

    Parameters
    ----------
    x, y : pandas.DataFrame
        The tables.
    by : str, sequence of str or dict, optional
        As for `left_join`.

    Returns
    -------
    pandas.DataFrame
        The rows, in order.
    """
    _, x_codes, y_codes = _encode_keys(x, y, list_key_pairs(list(x), list(y), by))
    return take_rows(x, np.flatnonzero(~np.isin(x_codes, y_codes)))


def list_key_pairs(x_names: list[str], y_names: list[str], by: Keys) -> list[tuple[str, str]]:
    """Return the name of each key in both tables."""
    if isinstance(by, Mapping) or (isinstance(by, pd.Series) and by.index.dtype.kind != "i"):
        return [(str(x_name or y_name), y_name) for x_name, y_name in by.items()]
    names = [name for name in x_names if name in y_names] if by is None else list(to_strings(by))
    if by is None and not names:
        raise InputError("by is required, because x and y have no common column.")
    return [(name, name) for name in names]


def name_joined_columns(
    x_names: list[str], y_names: list[str], merged: list[tuple[str, str]], suffix: Sequence[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Map the columns of each table to their new names. Each key in `merged` is one column."""
    x_keys, y_keys = {name for name, _ in merged}, {name for _, name in merged}
    y_others = [name for name in y_names if name not in y_keys]
    x_others = [name for name in x_names if name not in x_keys]
    renamed = _add_suffix(x_others, {*y_others, *x_keys}, suffix[0])
    x_renamed = {name: renamed.get(name, name) for name in x_names}
    return x_renamed, _add_suffix(y_others, set(x_names), suffix[1])


def _add_suffix(names: list[str], used_names: set[str], suffix: str) -> dict[str, str]:
    renamed = {}
    for name in names:
        candidate = name
        while suffix and candidate in used_names:
            candidate += suffix
        renamed[name] = candidate
        used_names.add(candidate)
    return renamed


def _encode_keys(
    x: pd.DataFrame, y: pd.DataFrame, pairs: list[tuple[str, str]]
) -> tuple[Columns, Ints, Ints]:
    """Return the keys of `x` followed by those of `y`, and each table's codes for them."""
    x_columns, y_columns = read_columns(x, "x"), read_columns(y, "y")
    keys = collect_columns(
        (left, combine_vectors([get_column(x_columns, left), get_column(y_columns, right)], left))
        for left, right in pairs
    )
    codes, _ = encode_rows(keys.values(), len(x) + len(y))
    return keys, codes[: len(x)], codes[len(x) :]


def _match_rows(x_codes: Ints, y_codes: Ints, how: str) -> tuple[Ints, Ints]:
    """Return the row of each table for each row of the result, or -1."""
    x_table = pd.DataFrame({"key": x_codes, "x": np.arange(len(x_codes))})
    y_table = pd.DataFrame({"key": y_codes, "y": np.arange(len(y_codes))})
    # Only pandas' left join keeps the order of both tables on all data.
    pairs = x_table.merge(y_table, how="left", on="key").fillna(-1).astype(np.int64)
    if how in ("inner", "right"):
        pairs = pairs[pairs["y"] >= 0]
    is_appended = ~np.isin(y_codes, x_codes) & (how in ("right", "full"))
    appended = np.flatnonzero(is_appended)
    return np.append(pairs["x"], np.full(len(appended), -1)), np.append(pairs["y"], appended)


def _join_tables(
    x: pd.DataFrame,
    y: pd.DataFrame,
    pairs: list[tuple[str, str]],
    suffix: Any,
    keep: bool,
    how: str,
) -> pd.DataFrame:
    if len(suffixes := list(to_strings(suffix))) != 2:
        raise InputError(f"suffix must have two strings, not {len(suffixes)}.")
    keys, x_codes, y_codes = _encode_keys(x, y, pairs)
    x_rows, y_rows = _match_rows(x_codes, y_codes, how)
    merged = [] if keep else pairs
    x_columns = take_table_rows(read_columns(x), x_rows)
    y_columns = take_table_rows(omit_columns(read_columns(y), (name for _, name in merged)), y_rows)
    key_rows = np.where(x_rows < 0, len(x) + y_rows, x_rows)
    x_columns |= {name: take_values(keys[name], key_rows) for name, _ in merged}
    x_names, y_names = name_joined_columns(list(x_columns), list(map(str, y)), merged, suffixes)
    columns = [(x_names[name], column) for name, column in x_columns.items()]
    columns += [(y_names[name], column) for name, column in y_columns.items()]
    return rebuild_frame(x, collect_columns(columns))
