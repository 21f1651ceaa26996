"""New rows for a method whose R implementation matches columns by position."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import Table, is_sparse
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.types import Floats
from .data_arguments import has_column_names, read_matrix


def read_dense_matrix(values: Any, argument_name: str) -> tuple[Floats, pd.Index]:
    """Convert `values` to a dense matrix, and return it with its row labels."""
    x, index = read_matrix(values, argument_name)
    return x.toarray() if is_sparse(x) else x, index


def get_column_names(values: Any) -> list[str] | None:
    """Return the column names of a data frame, or None if `values` has none."""
    return Table(values).names if has_column_names(values) else None


def read_new_rows(
    values: Any, argument_name: str, column_count: int, names: list[str] | None, match_names: bool
) -> tuple[Floats, pd.Index]:
    """Return the matrix and row labels of `values`. A vector is one row, as in R.

    If its column names are the training `names` in another order, `match_names` reorders them.
    """
    x, index = read_dense_matrix(values, argument_name)
    new_names = get_column_names(values)
    if np.ndim(values) == 1 and new_names is None and column_count > 1:
        new_names = [*map(str, index)]
        x, index = x.T, pd.RangeIndex(1)
    if x.shape[1] != column_count:
        raise InputError(
            f"{argument_name} has {x.shape[1]} columns, but the training data have {column_count}."
        )
    if match_names and names and new_names and new_names != names:
        position_by_name = {name: position for position, name in enumerate(new_names)}
        if len(position_by_name) == column_count and position_by_name.keys() == set(names):
            report_deviation("R ignores the names of reordered columns.", match_names=False)
            x = x[:, [position_by_name[name] for name in names]]
    return x, index
