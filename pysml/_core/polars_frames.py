"""Conversion of Polars data to pandas. Polars' `to_pandas` needs pyarrow, which is optional."""

from typing import Any

import numpy as np
import pandas as pd

from .factor import collate_values


def is_polars(data: Any) -> bool:
    return type(data).__module__.partition(".")[0] == "polars"


def convert_polars(data: Any) -> pd.DataFrame:
    """Convert a Polars DataFrame, LazyFrame or Series to a pandas DataFrame."""
    data = data.collect() if hasattr(data, "collect") else data
    columns = data.get_columns() if hasattr(data, "get_columns") else [data]
    return pd.DataFrame({column.name: _convert_column(column) for column in columns})


def _convert_column(column: Any) -> Any:
    """Convert a Series. Enum levels keep their order; Categorical levels have none, so collate."""
    dtype = column.dtype
    type_name = dtype.base_type().__name__
    if type_name in ("Enum", "Categorical"):
        is_enum = type_name == "Enum"
        levels = (dtype.categories if is_enum else column.drop_nulls().unique()).to_list()
        return pd.Categorical(column.to_numpy(), levels if is_enum else collate_values(levels))
    if type_name == "Boolean" and column.null_count():
        return pd.array(column.to_list(), dtype="boolean")
    if type_name == "Datetime" and dtype.time_zone:
        return pd.DatetimeIndex(column.to_numpy()).tz_localize("UTC").tz_convert(dtype.time_zone)
    if type_name == "Date":
        return column.to_numpy().astype("M8[s]")
    if type_name in ("Decimal", "Int128", "UInt128", "Null"):
        return column.cast(float).to_numpy()
    if dtype.is_nested():
        return np.fromiter(column.to_list(), object, len(column))
    return column.to_numpy()
