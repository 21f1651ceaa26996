"""The selection of elements by their position in a vector."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.containers import is_list, split_list
from ..._rlang.grouping import compute_code_point_key
from ..._rlang.vector_tools import select_elements, to_count, to_flag, to_number
from ._vector_types import MISSING, cast_vector, select_values, to_vector


def lag(x: Any, n: int = 1, default: Any = None, order_by: Any = None) -> Any:
    """Replace each element with an earlier one.

    Parameters
    ----------
    x : array-like
        The vector.
    n : int, default=1
        The number of positions to go back.
    default : scalar, optional
        The value of the first `n` elements. The default is NA.
    order_by : array-like, optional
        The key that defines the order of the elements.

    Returns
    -------
    array-like
        A vector with the type and length of `x`.
    """
    return _shift_elements(x, -to_count("n", n), default, order_by)


def lead(x: Any, n: int = 1, default: Any = None, order_by: Any = None) -> Any:
    """Replace each element with a later one.

    Parameters
    ----------
    x : array-like
        The vector.
    n : int, default=1
        The number of positions to go forward.
    default : scalar, optional
        The value of the last `n` elements. The default is NA.
    order_by : array-like, optional
        The key that defines the order of the elements.

    Returns
    -------
    array-like
        A vector with the type and length of `x`.
    """
    return _shift_elements(x, to_count("n", n), default, order_by)


def nth(x: Any, n: int, order_by: Any = None, default: Any = None, na_rm: bool = False) -> Any:
    """Return one element of a vector or list.

    Parameters
    ----------
    x : array-like or list
        The elements.
    n : int
        The 1-based position. A negative one counts from the end.
    order_by : array-like, optional
        The key that defines the order of the elements.
    default : scalar, optional
        The result if there is no such element. The default is NA, or None for a list.
    na_rm : bool, default=False
        Whether to skip missing elements.

    Returns
    -------
    object
        The element. That of a factor is a factor of length 1.
    """
    if is_list(x):
        components = split_list(x)[0]
        is_missing = np.array([component is None for component in components], bool)
    else:
        vector = to_vector("x", x)
        is_missing = vector.find_missing()
    indices = _sort_indices(order_by, len(is_missing))
    if to_flag("na_rm", na_rm):
        indices = indices[~is_missing[indices]]
    position = int(to_number("n", n))
    if not 1 <= abs(position) <= len(indices):
        if is_list(x):
            return default
        fallback = MISSING if default is None else to_vector("default", default)
        return cast_vector("default", fallback, vector.drop_attributes()).to_python(as_scalar=True)
    index = indices[position - (position > 0)]
    if is_list(x):
        return components[index]
    return replace(vector, values=vector.values[index : index + 1].copy(), axes=()).to_python(
        as_scalar=True
    )


def first(x: Any, order_by: Any = None, default: Any = None, na_rm: bool = False) -> Any:
    """Return the first element of a vector or list.

    Parameters
    ----------
    x : array-like or list
        The elements.
    order_by, default : object, optional
        The sort key, and the result if `x` is empty, as in `nth`.
    na_rm : bool, default=False
        Whether to skip missing elements.

    Returns
    -------
    object
        The element.
    """
    return nth(x, 1, order_by, default, na_rm)


def last(x: Any, order_by: Any = None, default: Any = None, na_rm: bool = False) -> Any:
    """Return the last element of a vector or list.

    Parameters
    ----------
    x : array-like or list
        The elements.
    order_by, default : object, optional
        The sort key, and the result if `x` is empty, as in `nth`.
    na_rm : bool, default=False
        Whether to skip missing elements.

    Returns
    -------
    object
        The element.
    """
    return nth(x, -1, order_by, default, na_rm)


def _sort_indices(order_by: Any, length: int) -> Ints:
    if order_by is None:
        return np.arange(length)
    key = compute_code_point_key(to_vector("order_by", order_by))
    if len(key) != length:
        raise InputError(f"order_by must have the length {length} of x, not {len(key)}.")
    return np.argsort(key, kind="stable")


def _shift_elements(x: Any, offset: int, default: Any, order_by: Any) -> Any:
    vector = to_vector("x", x)
    order = _sort_indices(order_by, len(vector))
    source_positions = order.argsort() + offset
    is_outside = (source_positions < 0) | (source_positions >= len(vector))
    shifted = select_elements(vector, order[np.where(is_outside, 0, source_positions)])
    if default is None:
        return select_values(-is_outside.astype(int), [shifted]).to_python()
    fallback = replace(cast_vector("default", to_vector("default", default), vector), axes=())
    return select_values(is_outside.astype(int), [shifted, fallback]).to_python()
