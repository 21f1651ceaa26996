"""Evaluation of aesthetic mappings, with R's levels and groups."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.factor import collate_values, format_level
from .. import base, stats

MISSING_LEVEL = "NA"
_MODULES = {"np": np, "pd": pd, "base": base, "stats": stats}


def evaluate_mapping(
    mapping: Mapping[str, Any], data: pd.DataFrame, environment: Any
) -> pd.DataFrame:
    """Evaluate each entry of `mapping`, and recycle single values to the rows of `data`."""
    columns = {
        name: _to_column(_evaluate_entry(name, entry, data, environment))
        for name, entry in mapping.items()
    }
    row_count = len(data) if data.shape[1] else max(map(len, columns.values()), default=0)
    for name, column in columns.items():
        if len(column) == 1:
            columns[name] = column.repeat(row_count)
        elif len(column) != row_count:
            raise InputError(
                f"The aesthetic {name!r} has {len(column)} values, but the data have "
                f"{row_count} rows."
            )
    return pd.DataFrame(columns, pd.RangeIndex(row_count))


def _evaluate_entry(name: str, entry: Any, data: pd.DataFrame, environment: Any) -> Any:
    from plotnine.mapping.evaluation import EVAL_ENVIRONMENT

    if callable(entry):
        return entry(data)
    if not isinstance(entry, str):
        return entry
    if entry in data:
        return data[entry]
    try:
        return environment.with_outer_namespace(EVAL_ENVIRONMENT | _MODULES).eval(entry, data)
    except (NameError, SyntaxError) as error:
        raise InputError(
            f"The mapping {name}={entry!r} is neither a column nor a valid expression: {error}."
        ) from None


def _to_column(value: Any) -> Any:
    """Return floats, times, or a Categorical for text and logical values."""
    is_array = np.ndim(value) != 1 and not isinstance(value, str)
    column = pd.Series(np.ravel(value, "F") if is_array else value).infer_objects()
    if column.dtype.kind in "iuf":
        return column.to_numpy(float, na_value=np.nan)
    return column.array if column.dtype.kind in "Mm" else to_levels(column)


def to_levels(column: Any) -> pd.Categorical:
    """Convert `column` to string levels. Text gets the order of R."""
    factor = pd.Categorical(column)
    if column.dtype.kind == "M":
        return factor.rename_categories(factor.categories.astype(str))
    if column.dtype.kind == "O" and not is_discrete(column):
        factor = factor.reorder_categories(collate_values(list(factor.categories)))
    return factor.rename_categories(list(map(format_level, factor.categories)))


def is_discrete(column: Any) -> bool:
    """Return whether an evaluated `column` has levels."""
    return isinstance(column.dtype, pd.CategoricalDtype)


def merge_levels(columns: Iterable[pd.Series], drops_unused: bool) -> list[str]:
    """Return the levels of all `columns`. They are sorted unless one has an order of its own."""
    orders = [
        list(c.cat.remove_unused_categories().cat.categories if drops_unused else c.cat.categories)
        for c in columns
    ]
    levels = list(dict.fromkeys(level for order in orders for level in order))
    is_sorted = len(orders) > 1 and all(order == collate_values(order) for order in orders)
    return collate_values(levels) if is_sorted else levels


def list_facet_levels(columns: Sequence[pd.Series], drops_unused: bool) -> list[str]:
    """Return the levels of a facet variable. A factor loses its order beside any other column."""
    if not all(map(is_discrete, columns)):
        columns = [pd.concat([column.astype(object) for column in columns]).infer_objects()]
    return merge_levels((pd.Series(to_levels(column)) for column in columns), drops_unused)


def add_missing_level(column: pd.Series, levels: Sequence[str]) -> pd.Series:
    """Give `column` the `levels`, and make its missing values a last level."""
    levels = list(dict.fromkeys([*levels, MISSING_LEVEL]))
    return column.cat.set_categories(levels).fillna(MISSING_LEVEL)


def number_groups(aesthetics: pd.DataFrame) -> Any:
    """Number the groups from 1, by `group` or else by all discrete aesthetics. -1 is no group."""
    names = [name for name in aesthetics if is_discrete(aesthetics[name]) and name != "label"]
    names = ["group"] if "group" in aesthetics else names
    if not names:
        return -1
    return aesthetics.groupby(names, observed=True, dropna=False).ngroup() + 1
