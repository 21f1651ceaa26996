"""The `x` and `y` arguments of the scatterplot smoothers."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.dataframes import convert_time_columns, convert_times_to_numbers, find_time_scales
from ..._core.errors import InputError
from ..._core.times import TimeScale
from ..._core.types import Floats


def find_x_time_scale(x: Any, y: Any) -> TimeScale | None:
    """Return the time scale of the predictor, or None if it does not contain times."""
    is_x_the_response = y is None and np.shape(x)[1:] != (2,)
    return None if is_x_the_response else find_time_scales(x).get(0)


def read_vector(name: str, values: Any, time_scale: TimeScale | None = None) -> Floats:
    """Convert the argument `name` to a vector of floats, with times in units of `time_scale`."""
    array = input_validation.to_float_array(
        name, convert_time_columns(values, {0: time_scale} if time_scale else None)
    )
    if array.ndim > 1 and array.size != len(array):
        raise InputError(f"{name} must be one column, not of shape {array.shape}.")
    return array.flatten()


def read_scatter_data(x: Any, y: Any) -> tuple[Floats, Floats]:
    """Return the predictor and the response as finite vectors of equal length.

    If `y` is None, `x` is either both as two columns, or the response for the predictor 1, 2, ....
    """
    x, y = convert_times_to_numbers(x), convert_times_to_numbers(y)
    if y is None:
        array = input_validation.to_float_array("x", x)
        x, y = array.T if array.shape[1:] == (2,) else (np.arange(1, array.size + 1), array)
    x_values, y_values = read_vector("x", x), read_vector("y", y)
    if len(x_values) != len(y_values) or not len(x_values):
        raise InputError(f"x has {len(x_values)} values and y has {len(y_values)}.")
    input_validation.validate_finite(np.column_stack([x_values, y_values]), ["x", "y"])
    return x_values, y_values
