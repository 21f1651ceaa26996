"""The partition of a data frame's rows by key columns, in dplyr's order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeGuard

import numpy as np
import pandas as pd

from .._core.types import Floats, Ints
from .atomic import Atomic, to_atomic
from .containers import GroupedTibble, RowwiseTibble


class Partition(NamedTuple):
    """For each key column its value in each group, and for each group its row indices."""

    keys: list[Atomic]
    indices: list[Ints]


def is_grouped(frame: pd.DataFrame) -> TypeGuard[GroupedTibble]:
    """Return whether the verbs of dplyr apply to the groups or to each row of `frame`."""
    has_keys = isinstance(frame, GroupedTibble) and bool(frame.list_group_names())
    return has_keys or isinstance(frame, RowwiseTibble)


def compute_code_point_key(vector: Atomic) -> Floats:
    """Return numbers that sort as `vector` does in the C locale, with NaN for NA."""
    if vector.type != "character":
        return vector.values
    codes, _ = pd.factorize(vector.values, sort=True)
    return np.where(codes < 0, np.nan, codes)


def encode_rows(columns: Iterable[Atomic], row_count: int) -> tuple[Ints, Ints]:
    """Number the distinct rows in order of appearance, with NA as an ordinary value.

    Returns the 0-based code of each row, and the index of the first row with each code.
    """
    codes = np.zeros(row_count, np.int64)
    for column in columns:
        column_codes, distinct_values = pd.factorize(column.values)
        codes = pd.factorize(codes * (len(distinct_values) + 1) + column_codes + 1)[0]
    return codes, np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def encode_sorted_rows(
    columns: Sequence[Atomic], row_count: int, compute_key: Callable[[Atomic], Floats]
) -> tuple[Ints, Ints]:
    """Return the result of `encode_rows` with the codes sorted by `compute_key`, and NA last."""
    codes, first_rows = encode_rows(columns, row_count)
    keys = [compute_key(replace(column, values=column.values[first_rows])) for column in columns]
    order = np.lexsort(keys[::-1]) if keys else np.arange(len(first_rows))
    return np.argsort(order)[codes], first_rows[order]


def list_group_indices(codes: Ints, group_count: int) -> list[Ints]:
    """Return the indices of the elements with each code from 0 to `group_count` - 1."""
    order = np.argsort(codes, kind="stable")
    bounds = np.searchsorted(codes[order], np.arange(group_count + 1))
    return [order[start:stop] for start, stop in pairwise(bounds.tolist())]


def partition_rows(
    frame: pd.DataFrame, names: Sequence[str], is_sorted: bool = True, keeps_empty: bool = False
) -> Partition:
    """Group the rows by the columns `names`, sorted by key or else by their first row.

    With `keeps_empty`, each level of a factor has a group even if no row has that level.
    """
    rows, columns = np.arange(len(frame)), [to_atomic(frame[name].array) for name in names]
    if not columns:
        return Partition([], [rows])
    if not (keeps_empty and any(column.type == "factor" for column in columns)):
        return _partition_columns(columns, is_sorted)
    groups = list(_iterate_all_groups(columns, rows))
    keys = [
        replace(column, values=np.array([key[k] for key, _ in groups], column.values.dtype))
        for k, column in enumerate(columns)
    ]
    return Partition(keys, [indices for _, indices in groups])


def partition_groups(frame: GroupedTibble) -> Partition:
    """Group the rows by the frame's own keys, including the groups that it retains."""
    names = frame.list_group_names()
    if isinstance(frame, RowwiseTibble):
        columns = [to_atomic(frame[name].array) for name in names]
        return Partition(columns, list(np.arange(len(frame))[:, None]))
    keys, row_count = frame.retained_groups or (None, None)
    if keys is None or row_count != len(frame) or list(keys) != names:
        return partition_rows(frame, names, keeps_empty=frame.keeps_empty_groups)
    combined = pd.concat([keys, pd.DataFrame(frame[names])]) if len(frame) else keys
    partition = partition_rows(combined, names)
    return Partition(partition.keys, [rows[1:] - len(keys) for rows in partition.indices])


def _partition_columns(columns: Sequence[Atomic], is_sorted: bool = True) -> Partition:
    if is_sorted:
        codes, first_rows = encode_sorted_rows(columns, len(columns[0]), compute_code_point_key)
    else:
        codes, first_rows = encode_rows(columns, len(columns[0]))
    keys = [replace(column, values=column.values[first_rows]) for column in columns]
    return Partition(keys, list_group_indices(codes, len(first_rows)))


def _iterate_all_groups(
    columns: Sequence[Atomic], rows: Ints
) -> Iterator[tuple[tuple[object, ...], Ints]]:
    """In a group without rows, a key that is not a factor is NA."""
    if not columns:
        yield (), rows
        return
    (keys,), groups = _partition_columns([replace(columns[0], values=columns[0].values[rows])])
    children = [(value, rows[group]) for value, group in zip(keys.values, groups, strict=True)]
    if keys.type == "factor":
        missing = [child for child in children if np.isnan(child[0])]
        rows_by_code = dict(children)
        codes = range(1, len(keys.levels) + 1)
        children = [(code, rows_by_code.get(code, rows[:0])) for code in codes] + missing
    elif not children:
        children = [(None, rows)]
    for value, child_rows in children:
        for key, indices in _iterate_all_groups(columns[1:], child_rows):
            yield (value, *key), indices
