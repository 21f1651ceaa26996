"""Contingency tables and their margins. A margin is R's 1-based axis number, or an axis name."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import is_data_frame, split_arguments
from ._array_parts import (
    build_array,
    build_axis,
    get_axes,
    get_grid,
    get_shape,
    to_integers,
    to_string,
    to_strings,
)
from ._factor_codes import compute_cell_indices, encode_factor, set_levels, split_variables
from ._frame_parts import to_numeric_array
from ._matrix_sums import sum_over_axes


def table(
    *factors: Any,
    exclude: Any = np.nan,
    useNA: str | None = None,
    dnn: Any = None,
    deparse_level: int = 1,
    **named: Any,
) -> Any:
    """Count the observations at each level of one factor, or each level pair of two.

    Parameters
    ----------
    *factors : array-like or Named
        The vectors to tabulate, or a single dict, list or data frame of them.
    exclude : array-like, default=nan
        The values that are not counted.
    useNA : {"no", "ifany", "always"}, optional
        When to count missing values, under the label None. The default is "no" if `exclude`
        contains NA, and otherwise "ifany".
    dnn : array-like of str, optional
        The names of the axes.
    deparse_level : int, default=1
        Only R's default is supported.
    **named : array-like
        More vectors to tabulate. Each keyword names an axis of the result.

    Returns
    -------
    pandas.Series or Table
        The counts: a Series named "count" for one factor, and for two a table with one row per
        level of the first.

    Raises
    ------
    InputError
        Unless there are one or two vectors of equal length.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base
    >>> base.table(datasets.load("cats").Sex).to_dict()
    {'F': 47, 'M': 97}
    """
    if deparse_level != 1:
        raise InputError("Only deparse_level=1 is supported.")
    values, titles = split_arguments(factors, named)
    if len(values) == 1:
        vectors, names = split_variables(values[0])
        is_single = names is None and len(vectors) == 1
        titles = (
            titles if is_single else names or [f"{titles[0]}.{k + 1}" for k in range(len(vectors))]
        )
    else:
        vectors = [to_atomic(value) for value in values]
    excluded = set(to_strings(exclude))
    default_option = "no" if None in excluded else "ifany"
    option = default_option if useNA is None else to_string(useNA)
    option = input_validation.match_option("useNA", option, ["no", "ifany", "always"])
    variables = [_encode_variable(vector, excluded, option) for vector in vectors]
    return tabulate_factors(variables, titles if dnn is None else to_strings(dnn)).to_python()


def _encode_variable(vector: Atomic, excluded: set[Any], missing_option: str) -> Atomic:
    """Encode `vector` as a factor, whose last level is None if missing values are counted."""
    factor, is_missing = encode_factor(vector), vector.find_missing()
    if excluded.intersection(factor.levels):
        factor = set_levels(factor, [level for level in factor.levels if level not in excluded])
    if missing_option == "no" or (missing_option == "ifany" and not is_missing.any()):
        return factor
    levels: Any = (*factor.levels, None)
    return replace(factor, values=np.where(is_missing, len(levels), factor.values), levels=levels)


def tabulate_factors(factors: list[Atomic], titles: list[str]) -> Atomic:
    if len(factors) not in (1, 2) or len(titles) != len(factors):
        raise InputError(
            "A table requires one or two factors and one axis name for each, but received "
            f"{len(factors)} and {len(titles)}."
        )
    cells, shape = compute_cell_indices(factors), [len(factor.levels) for factor in factors]
    counts = np.bincount(cells[cells >= 0], minlength=math.prod(shape)).astype(float)
    axes = [build_axis(f.levels, title) for f, title in zip(factors, titles, strict=True)]
    return build_array("integer", counts.reshape(shape, order="F"), axes, is_table=True)


def _resolve_margin(array: Atomic, margin: Any) -> list[int]:
    """Return the 0-based axes for `margin`."""
    titles = [None if axis is None else axis.name for axis in get_axes(array)]
    if to_atomic(margin).type == "character":
        axes = [titles.index(name) if name in titles else -1 for name in to_strings(margin)]
    else:
        axes = [number - 1 for number in to_integers(margin)]
    if not all(0 <= axis < len(titles) for axis in axes):
        raise InputError(f"margin={margin!r} is not among the {len(titles)} axes.")
    return axes


def _sum_other_axes(array: Atomic, axes: list[int]) -> Any:
    other_axes = [axis for axis in range(len(get_shape(array))) if axis not in axes]
    return sum_over_axes(get_grid(array), other_axes).to_float()


def marginSums(x: Any, margin: Any = None) -> Any:
    """Sum a table over all axes but the margin.

    Parameters
    ----------
    x : array-like
        The table or array.
    margin : int, str or array-like, optional
        The axes to keep, by 1-based number or name.

    Returns
    -------
    scalar or array-like
        The sums, or the total if there is no `margin`.
    """
    array = to_numeric_array(x)
    axes = _resolve_margin(array, margin)
    sums = _sum_other_axes(array, axes).transpose(np.argsort(np.argsort(axes)))
    type: Any = "double" if array.type == "double" else "integer"
    if not axes:
        return Atomic(type, sums.reshape(1)).to_python(as_scalar=True)
    return build_array(type, sums, [get_axes(array)[k] for k in axes], array.is_table).to_python()


def proportions(x: Any, margin: Any = None) -> Any:
    """Divide a table by its total or by its marginal sums.

    Parameters
    ----------
    x : array-like
        The table, array or vector.
    margin : int, str or array-like, optional
        The axes within which the proportions sum to 1: 1 for rows and 2 for columns.

    Returns
    -------
    array-like
        The proportions, with the shape and names of `x`.
    """
    array = to_numeric_array(x)
    axes = _resolve_margin(array, margin)
    shape = [extent if axis in axes else 1 for axis, extent in enumerate(get_shape(array))]
    with np.errstate(all="ignore"):
        grid = get_grid(array) / _sum_other_axes(array, axes).reshape(shape)
    if is_data_frame(x):
        return type(x)(grid, x.index, x.columns)
    return build_array("double", grid, array.axes, array.is_table).to_python()


margin_table = marginSums
"""An alias of `marginSums`."""
prop_table = proportions
"""An alias of `proportions`."""


def addmargins(A: Any, margin: Any = None) -> Any:
    """Append the marginal totals to a table.

    Parameters
    ----------
    A : array-like
        A one-way or two-way table.
    margin : int or array-like, optional
        The 1-based axes to extend. The default is all.

    Returns
    -------
    pandas.Series, Matrix or Table
        The table with an additional element, or row and column, named "Sum".
    """
    if isinstance(A, pd.Series):
        A = A.rename(index=str)
    elif is_data_frame(A):  # In `pandas.crosstab`, integer labels are values, not row numbers.
        A = A.rename(index=str, columns=str)
    array = to_numeric_array(A, "A")
    grid, axes = get_grid(array), list(get_axes(array))
    for axis in range(grid.ndim) if margin is None else _resolve_margin(array, margin):
        names = axes[axis]
        labels = [""] * grid.shape[axis] if names is None else format_names(names)
        axes[axis] = build_axis([*labels, "Sum"], None if names is None else names.name)
        sums = sum_over_axes(grid, [axis]).to_float()
        grid = np.concatenate([grid, np.expand_dims(sums, axis)], axis)
    return build_array("double", grid, axes, array.is_table).to_python()
