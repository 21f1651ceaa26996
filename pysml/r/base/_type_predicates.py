"""The predicates that test the type or class of a whole R value."""

from typing import Any

from ..._rlang import containers
from ..._rlang.atomic import (
    to_atomic,
)
from ..._rlang.containers import (
    S3Object,
)
from ._components import is_atomic_value
from ._types import get_atomic_type, typeof


def is_null(x: Any) -> bool:
    """Test whether a value is NULL.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return x is None


def is_numeric(x: Any) -> bool:
    """Test whether a value is an integer or double vector, and not a factor or date.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return get_atomic_type(x) in ("integer", "double")


def is_integer(x: Any) -> bool:
    """Test whether a value is an integer vector.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return get_atomic_type(x) == "integer"


def is_double(x: Any) -> bool:
    """Test whether a value is stored as doubles.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return get_atomic_type(x) in ("double", "Date")


def is_character(x: Any) -> bool:
    """Test whether a value is a character vector.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return get_atomic_type(x) == "character"


def is_logical(x: Any) -> bool:
    """Test whether a value is a logical vector.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return get_atomic_type(x) == "logical"


def is_factor(x: Any) -> bool:
    """Test whether a value is a factor.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return get_atomic_type(x) == "factor"


def is_ordered(x: Any) -> bool:
    """Test whether a value is an ordered factor.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return is_atomic_value(x) and to_atomic(x).is_ordered


def is_list(x: Any) -> bool:
    """Test whether a value is a list, as a data frame and a model are.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return typeof(x) == "list"


def is_vector(x: Any) -> bool:
    """Test whether a value is a vector or list with no attribute other than names.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    if is_atomic_value(x):
        vector = to_atomic(x)
        return vector.dim is None and not vector.is_table and vector.type not in ("factor", "Date")
    return containers.is_list(x) and not isinstance(x, S3Object)


def is_atomic(x: Any) -> bool:
    """Test whether a value is an atomic vector, a factor or an array.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return is_atomic_value(x)


def is_matrix(x: Any) -> bool:
    """Test whether a value is a matrix.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return is_atomic_value(x) and getattr(x, "ndim", 1) == 2


def is_array(x: Any) -> bool:
    """Test whether a value is an array, as a matrix and a table are.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return is_atomic_value(x) and (getattr(x, "ndim", 1) > 1 or to_atomic(x).is_table)


def is_data_frame(x: Any) -> bool:
    """Test whether a value is a data frame or a tibble.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return containers.is_data_frame(x)


def is_function(x: Any) -> bool:
    """Test whether a value is a function.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    bool
        The result of the test.
    """
    return callable(x)
