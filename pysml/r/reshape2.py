"""R's reshape2 package: the conversion of data frames and matrices to long format."""

from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._rlang.atomic import Atomic, format_names, to_atomic
from .._rlang.containers import is_data_frame
from .._rlang.vector_tools import NUMERIC_TYPES, to_strings
from .dplyr._selectors import list_columns
from .dplyr._tables import (
    build_text_column,
    build_tibble,
    collect_columns,
    read_columns,
    take_values,
)
from .tidyr._arguments import infer_type
from .tidyr._longer import gather

__all__ = ["melt"]


def melt(
    data: Any,
    id_vars: Any = None,
    measure_vars: Any = None,
    variable_name: str = "variable",
    *,
    na_rm: bool = False,
    value_name: str = "value",
    varnames: Any = None,
) -> pd.DataFrame:
    """Stack the columns of a data frame, or the cells of a matrix, into one column.

    Parameters
    ----------
    data : pandas.DataFrame or matrix
        The data.
    id_vars, measure_vars : str, int or sequence, optional
        The names or 1-based numbers of the columns to repeat and of those to stack. Each
        defaults to all the others. Without both, the numeric columns are stacked.
    variable_name : str, default="variable"
        The new factor for the names of the stacked columns.
    na_rm : bool, default=False
        Whether to drop the rows whose value is missing.
    value_name : str, default="value"
        The new column for the values.
    varnames : sequence of str, optional
        The new columns for the rows and columns of a matrix. The default is the names of its
        axes, or "Var1" and "Var2".

    Returns
    -------
    pandas.DataFrame
        One row for each value, column by column.
    """
    if not is_data_frame(data):
        cells = _list_cells(to_atomic(data), varnames, value_name)
        return cells.dropna(subset=value_name) if na_rm else cells
    columns = read_columns(data)
    measured = None if measure_vars is None else list_columns(data, measure_vars)
    if id_vars is not None:
        identifiers = list_columns(data, id_vars)
    elif measured is not None:
        identifiers = [name for name in columns if name not in measured]
    else:
        discrete_types = ("logical", "character", "factor")
        identifiers = [name for name, column in columns.items() if column.type in discrete_types]
    if measured is None:
        measured = [name for name in columns if name not in identifiers]
    selected = pd.DataFrame(data[[*identifiers, *measured]])
    return gather(selected, variable_name, value_name, measured, na_rm, factor_key=True)


def _list_cells(array: Atomic, varnames: Any, value_name: str) -> pd.DataFrame:
    if array.dim is None and not array.is_table:
        raise InputError("data must be a data frame, a matrix or a table, not a vector.")
    shape = array.dim or (len(array),)
    axes = array.axes or (None,) * len(shape)
    names = [str(getattr(axis, "name", "") or f"Var{k}") for k, axis in enumerate(axes, 1)]
    indices = np.unravel_index(np.arange(len(array)), shape, order="F")
    labels = map(take_values, map(_convert_labels, axes, shape), indices)
    pairs = zip(names if varnames is None else to_strings(varnames), labels, strict=True)
    return pd.DataFrame(
        build_tibble(collect_columns([*pairs, (value_name, array.drop_attributes())]))
    )


def _convert_labels(axis: pd.Index | None, length: int) -> Atomic:
    """Return names as numbers if possible, and otherwise as a factor in their own order."""
    if axis is None or axis.empty:
        return to_atomic(range(1, length + 1))
    labels = infer_type(build_text_column(format_names(axis)))
    if labels.type in NUMERIC_TYPES:
        return labels
    return to_atomic(pd.Categorical.from_codes(*pd.factorize(labels.values)))
