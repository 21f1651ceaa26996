"""Splitting of data into groups, and summaries of the groups."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import build_list, is_data_frame, is_list, split_list
from ..._rlang.grouping import list_group_indices
from ._array_parts import (
    build_array,
    build_axis,
    concatenate_elements,
    take_elements,
    to_flag,
    to_string,
    validate_function,
)
from ._components import is_atomic_value
from ._extraction import take_elements as take_named_elements
from ._factor_codes import (
    compute_cell_indices,
    cross_factors,
    drop_unused_levels,
    encode_factor,
    get_codes,
    split_variables,
)
from ._frame_parts import select_rows
from ._vectors import convert_scalar_sequence


def _create_selector(x: Any) -> tuple[Callable[[Ints], Any], int]:
    """Return a function that selects rows or elements of `x` by index, and their number."""
    if is_data_frame(x):
        return lambda indices: select_rows(x, indices), len(x)
    if is_list(x):
        items, names = split_list(x)
        return lambda indices: build_list(
            [items[k] for k in indices], names and [names[k] for k in indices]
        ), len(items)
    vector = to_atomic(x)
    return lambda indices: take_named_elements(vector, indices).to_python(), len(vector)


def split(
    x: Any,
    f: Any,
    drop: bool = False,
    sep: str = ".",
    lex_order: bool = False,
    *,
    keep_list: bool = False,
) -> Any:
    """Split a vector, a list or the rows of a data frame into groups.

    Parameters
    ----------
    x : array-like, list or pandas.DataFrame
        The data.
    f : array-like, list or pandas.DataFrame
        The group of each element or row, which is recycled, or several such vectors.
    drop : bool, default=False
        Whether to omit the levels that do not occur.
    sep : str, default="."
        The separator in the names of combined groups.
    lex_order : bool, default=False
        Whether the last of several factors varies fastest, instead of the first.
    keep_list : bool, default=False
        Whether a list of scalars is an R list, which gives lists, instead of a vector.

    Returns
    -------
    dict
        The subset of `x` for each level of `f`, in level order.
    """
    if isinstance(f, str) and f.startswith("~"):
        raise InputError("f must be a vector or a list of vectors, not a formula.")
    groups = cross_factors(split_variables(f)[0], to_string(sep), to_flag(lex_order))
    groups = drop_unused_levels(groups) if to_flag(drop) else groups
    select, length = _create_selector(x if keep_list else convert_scalar_sequence(x))
    if length and not len(groups):
        raise InputError("f is empty, but x is not.")
    members = list_group_indices(np.resize(get_codes(groups), length), len(groups.levels))
    return build_list(map(select, members), groups.levels)


def tapply(
    X: Any,
    INDEX: Any,
    FUN: Callable[..., Any],
    *args: Any,
    default: Any = pd.NA,
    simplify: bool = True,
    **kwargs: Any,
) -> Any:
    """Apply a function to each group of values.

    Parameters
    ----------
    X : array-like
        The values.
    INDEX : array-like, list or pandas.DataFrame
        The group of each value, or two such vectors.
    FUN : callable
        A function of one group's values.
    *args
        More arguments for `FUN`.
    default : scalar, default=pandas.NA
        The value for an empty group.
    simplify : bool, default=True
        Whether to combine scalar results into an array.
    **kwargs
        More arguments for `FUN`.

    Returns
    -------
    pandas.Series, Matrix or dict
        The result for each level of `INDEX`, or each pair of levels. Results other than scalars
        give a dict, with None for an empty group.
    """
    function, (vectors, titles) = validate_function(FUN), split_variables(INDEX)
    factors = [encode_factor(vector) for vector in vectors]
    cells, (select, length) = compute_cell_indices(factors), _create_selector(X)
    if len(cells) != length:
        raise InputError(f"X has {length} elements, but INDEX has {len(cells)}.")
    shape = [len(factor.levels) for factor in factors]
    members = list_group_indices(cells, math.prod(shape))
    results = {k: function(select(m), *args, **kwargs) for k, m in enumerate(members) if len(m)}
    scalars = [to_atomic(item) for item in results.values() if is_atomic_value(item)]
    if not to_flag(simplify) or [len(scalar) for scalar in scalars] != [1] * len(results):
        if len(factors) > 1:
            raise InputError("The results form an array of lists, which is not supported.")
        return build_list(map(results.get, range(len(members))), factors[0].levels)
    sources = np.zeros(len(members), np.int64)
    sources[list(results)] = np.arange(len(results)) + 1
    values = take_elements(concatenate_elements([to_atomic(default), *scalars]), sources)
    axes = [build_axis(f.levels, titles[k] if titles else None) for k, f in enumerate(factors)]
    return build_array(values.type, values.values.reshape(shape, order="F"), axes).to_python()
