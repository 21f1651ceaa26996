"""Conversion from wide to long format."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, AtomicType, find_common_type
from ..._rlang.containers import Tibble
from ..._rlang.grouping import encode_rows
from ..._rlang.vector_tools import to_strings
from ..dplyr._groups import copy_grouping
from ..dplyr._selectors import list_columns
from ..dplyr._tables import (
    Columns,
    build_missing_column,
    build_text_column,
    build_tibble,
    collect_columns,
    omit_columns,
    read_columns,
    rebuild_frame,
    take_table_rows,
    take_values,
)
from ..dplyr._vector_types import combine_vectors
from ._arguments import compile_regex, end_rowwise, infer_type
from ._text_columns import split_strings

VALUE_MARKER = ".value"
_BASIC_TYPES: dict[AtomicType, AtomicType] = {"factor": "character", "Date": "double"}


def pivot_longer(
    data: pd.DataFrame,
    cols: Any,
    names_to: Any = "name",
    values_to: str = "value",
    *,
    names_prefix: str | None = None,
    names_sep: Any = None,
    names_pattern: str | None = None,
    values_drop_na: bool = False,
) -> pd.DataFrame:
    """Stack columns into one, row by row.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    cols : str, sequence of str or selector
        The columns to stack. They must have a common type.
    names_to : str or sequence of str, default="name"
        The new columns for the pieces of the old names. The piece for ".value" names a column
        of values, and the piece for None is dropped.
    values_to : str, default="value"
        The new column for the values.
    names_prefix : str, optional
        A regular expression to remove from the start of each name.
    names_sep : str or array-like of int, optional
        Where to split the names, as for `separate`.
    names_pattern : str, optional
        A regular expression with one group for each of `names_to`.
    values_drop_na : bool, default=False
        Whether to drop the rows whose values are all missing.

    Returns
    -------
    base.Tibble
        The other columns, the names and the values.

    Examples
    --------
    >>> import pandas as pd
    >>> from pysml.r import tidyr
    >>> tidyr.pivot_longer(pd.DataFrame({"a": [1, 2], "b": [3, 4]}), ["a", "b"]).to_dict("list")
    {'name': ['a', 'b', 'a', 'b'], 'value': [1, 3, 2, 4]}
    """
    data = end_rowwise(data)
    columns, names = read_columns(data), list_columns(data, cols)
    if not names:
        raise InputError("cols must select at least one column.")
    keys = split_names(names, names_to, names_prefix, names_sep, names_pattern)
    targets = keys.pop(VALUE_MARKER, build_text_column([values_to] * len(names))).values
    slots, first_indices = _assign_slots(keys, targets)
    rows, slot_indices = np.divmod(np.arange(len(data) * len(first_indices)), len(first_indices))
    values = {}
    for target in dict.fromkeys(targets):
        parts = [build_missing_column(len(data))] * len(first_indices)
        for index in np.flatnonzero(targets == target):
            parts[slots[index]] = columns[names[index]]
        values[target] = take_values(
            combine_vectors(parts, target), slot_indices * len(data) + rows
        )
    identifiers = take_table_rows(omit_columns(columns, names), rows)
    labels = take_table_rows(keys, first_indices[slot_indices])
    result = collect_columns([*identifiers.items(), *labels.items(), *values.items()])
    if values_drop_na:
        is_empty = np.all([column.find_missing() for column in values.values()], axis=0)
        result = take_table_rows(result, np.flatnonzero(~is_empty))
    return copy_grouping(data, build_tibble(result))


def split_names(
    names: list[str], names_to: Any, prefix: str | None, sep: Any, pattern: str | None
) -> Columns:
    """Return, for each of `names_to`, its piece of each of `names`."""
    targets = to_strings(names_to)
    if prefix is not None:
        regex = compile_regex(f"^{prefix}")
        names = [regex.sub("", name, count=1) for name in names]
    if sep is not None:
        return split_strings(build_text_column(names), targets, sep)
    if pattern is None:
        if len(targets) > 1:
            raise InputError("Several names_to require names_sep or names_pattern.")
        return {target: build_text_column(names) for target in targets if target is not None}
    if (regex := compile_regex(pattern)).groups != len(targets):
        raise InputError(f"names_pattern must have {len(targets)} groups, not {regex.groups}.")
    matches = [regex.search(name) for name in names]
    return collect_columns(
        (target, build_text_column(None if m is None else m[group] or "" for m in matches))
        for group, target in enumerate(targets, 1)
        if target is not None
    )


def _assign_slots(keys: Columns, targets: Any) -> tuple[Any, Any]:
    """Return each column's index among the rows that one row becomes, and each row's first column.

    Columns with equal keys share a row, unless they also have the same target.
    """
    key_codes, _ = encode_rows(keys.values(), len(targets))
    repeats = pd.Series(key_codes).groupby([key_codes, targets]).cumcount().to_numpy(float)
    return encode_rows([*keys.values(), Atomic("integer", repeats)], len(targets))


def gather(
    data: pd.DataFrame,
    key: str = "key",
    value: str = "value",
    cols: Any = None,
    na_rm: bool = False,
    convert: bool = False,
    factor_key: bool = False,
) -> pd.DataFrame:
    """Stack columns into one, column by column.

    Parameters
    ----------
    data : pandas.DataFrame
        The data.
    key : str, default="key"
        The new column for the names.
    value : str, default="value"
        The new column for the values. They are strings if any column is a factor or has strings.
    cols : str, sequence of str or selector, optional
        The columns to stack. The default is all.
    na_rm : bool, default=False
        Whether to drop the rows whose value is missing.
    convert : bool, default=False
        Whether to convert the names to numbers or logical values if possible.
    factor_key : bool, default=False
        Whether the names become a factor, with the levels in the order of `cols`.

    Returns
    -------
    pandas.DataFrame
        The other columns, the names and the values, with the class of `data`.
    """
    data = end_rowwise(data)
    columns = read_columns(data)
    names = list(columns) if cols is None else list_columns(data, cols)
    if not names:
        return rebuild_frame(data, columns, data.index)
    codes = np.repeat(np.arange(len(names)), len(data))
    keys = Atomic("factor", codes + 1.0, levels=tuple(names))
    keys = infer_type(keys) if convert else keys if factor_key else keys.coerce("character")
    values = _concatenate_values([columns[name] for name in names])
    rows = np.tile(np.arange(len(data)), len(names))
    identifiers = take_table_rows(omit_columns(columns, [*names, key, value]), rows)
    kept = np.flatnonzero(~(values.find_missing() & na_rm))
    result = take_table_rows(identifiers | {key: keys, value: values}, kept)
    return rebuild_frame(data, result, None if isinstance(data, Tibble) else pd.Index(kept))


def _concatenate_values(columns: list[Atomic]) -> Atomic:
    """Convert to a common type as `c` does, except that a factor contributes its labels."""
    if all(column.type == "Date" for column in columns):
        return combine_vectors(columns, "value")
    parts = [column.coerce(_BASIC_TYPES.get(column.type, column.type)) for column in columns]
    type = find_common_type(parts)
    return Atomic(type, np.concatenate([part.coerce(type).values for part in parts]))
