"""Standardization of the training data of `ksvm`."""

from dataclasses import dataclass

import numpy as np

from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.scaling import Scaling, find_constant_columns, find_ignored_columns
from ..._core.types import Array, Bools, Floats


@dataclass(frozen=True)
class ScaledData:
    """Standardized training data. `y` holds 0-based class codes or regression targets."""

    x: Floats
    y: Array
    scaled_columns: Bools
    x_scaling: Scaling | None = None
    y_scaling: Scaling | None = None


def standardize_data(
    x: Floats,
    y: Array,
    is_regression: bool,
    scaled_columns: Bools | bool = True,
    r_scaling: bool = False,
) -> ScaledData:
    """Standardize `scaled_columns` of `x`, and with them the response of a regression.

    A constant column is mapped to 0. With `r_scaling`, it turns off all scaling instead.
    """
    columns = np.full(x.shape[1], True) & scaled_columns
    if columns.any() and len(x) == 1:
        raise InputError("A single row cannot be scaled. Pass more rows, or scaled=False.")
    if find_ignored_columns(x, columns).any():
        if r_scaling:
            columns[:] = False
        else:
            report_deviation("R turns off all scaling when a column is constant.", r_scaling=True)
    return scale_columns(x, y, columns, is_regression and bool(columns.any()))


def scale_columns(x: Floats, y: Array, columns: Bools, scales_response: bool) -> ScaledData:
    """Standardize `columns` of `x` and, if `scales_response`, the response `y`."""
    x_scaling = y_scaling = None
    if columns.any():
        x_scaling = Scaling.from_matrix(x, columns)
        x = x_scaling.transform(x)
    if scales_response and not find_constant_columns(y):
        y_scaling = Scaling.from_matrix(y[:, None], np.array([True]))
        y = y_scaling.transform(y)
    return ScaledData(x, y, columns, x_scaling, y_scaling)
