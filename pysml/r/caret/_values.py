"""Conversion of outcomes and predictors, and the names of resamples."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import Column, to_column
from ..._core.errors import InputError
from ..._core.factor import Factor
from .._common.data_arguments import build_predictor_table


def read_vector(values: Any, name: str) -> Column:
    """Convert a vector, or a matrix with one column, to floats or a factor."""
    if np.ndim(values) == 0:
        values = [values]
    elif isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    elif isinstance(values, np.ndarray) and values.shape[1:] == (1,):
        values = values[:, 0]
    return to_column(values, name)


def read_classes(values: Any, name: str) -> Factor:
    """Convert a categorical, text or boolean vector to a factor."""
    if not isinstance(column := read_vector(values, name), Factor):
        raise InputError(f"{name} must be a factor, not numeric. Convert it with base.factor.")
    return column


def validate_lengths(**vectors: Any) -> None:
    """Reject two `vectors` of different lengths."""
    (first_name, first), (second_name, second) = vectors.items()
    if len(first) != len(second):
        raise InputError(
            f"{first_name} has {len(first)} values, but {second_name} has {len(second)}."
        )


def read_frame(x: Any) -> pd.DataFrame:
    """Convert a matrix or data frame to a plain data frame with string column names."""
    table = build_predictor_table(x)
    if len(set(table.names)) < len(table.names):
        raise InputError("The column names of x must be distinct.")
    return pd.DataFrame(table.frame).set_axis(table.names, axis=1)


def to_values(column: Column) -> Any:
    """Convert `column` to an array or a categorical."""
    return column.to_pandas() if isinstance(column, Factor) else column


def replace_codes(template: Factor, codes: Any) -> Factor:
    """Return the factor with the levels of `template` and the zero-based `codes`."""
    return replace(template, codes=np.asarray(codes, np.int64))


def generate_names(prefix: str, count: int) -> list[str]:
    """Return `prefix` with the numbers 1 to `count`, padded with zeros to a common width."""
    return [f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)]
