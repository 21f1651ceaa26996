"""The data and grid arguments that KernSmooth's functions share."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.types import Floats
from ...smoothers.binning import Grid, bin_linearly

_MAX_GRID_SIZE = 10**6


def read_sample(name: str, values: Any, length: int | None = None) -> Floats:
    """Convert `values` to a non-empty, finite vector, which has `length` elements if given."""
    array = input_validation.to_float_array(name, values)
    if not array.size or array.size not in (1, *array.shape):
        raise InputError(f"{name} must be a non-empty vector, but has the shape {array.shape}.")
    if length is not None and array.size != length:
        raise InputError(f"x has {length} values, but {name} has {array.size}.")
    input_validation.validate_magnitudes(array.reshape(-1, 1), [name])
    return array.ravel()


def build_grid(x: Floats, range_x: Any, gridsize: Any, padding: float = 0.0) -> Grid:
    """Build the grid over `range_x`, or else over the range of `x` extended by `padding`."""
    size = input_validation.validate_integer("gridsize", gridsize, 2, _MAX_GRID_SIZE)
    limits = [x.min() - padding, x.max() + padding] if range_x is None else range_x
    limits = read_sample("range_x", limits)
    if len(limits) != 2 or limits[0] >= limits[1]:
        cause = "x is constant" if range_x is None else "range_x must be two increasing numbers"
        raise InputError(f"The grid is empty: {cause}.")
    return Grid(float(limits[0]), float(limits[1]), size)


def count_by_bin(x: Floats, grid: Grid, truncate: Any, omit_endpoint: Any) -> Floats:
    """Bin `x` for a density estimate."""
    truncate = input_validation.validate_boolean("truncate", truncate)
    omit_endpoint = input_validation.validate_boolean("omit_endpoint", omit_endpoint)
    if truncate and not omit_endpoint and np.any(x == grid.upper):
        report_deviation("R omits the values at the upper end of the grid.", omit_endpoint=True)
    return bin_linearly(x, x, grid, truncate, omit_endpoint)[0]
