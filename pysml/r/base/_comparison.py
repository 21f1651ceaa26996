"""R's comparison and logical operators."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.factor import collate_values
from ..._rlang.atomic import (
    Atomic,
)
from ..._rlang.vector_tools import is_numeric_array
from ._components import convert_to_dates
from ._operands import LOGICAL_SCALARS, NUMERIC_SCALARS, apply_operator

_Operation = Callable[[Any, Any], Any]


def equal(a: Any, b: Any) -> Any:
    """Compare elementwise, like R's `a == b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _compare(operator.eq, a, b)


def not_equal(a: Any, b: Any) -> Any:
    """Compare elementwise, like R's `a != b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _compare(operator.ne, a, b)


def less(a: Any, b: Any) -> Any:
    """Compare elementwise, like R's `a < b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _compare(operator.lt, a, b)


def less_equal(a: Any, b: Any) -> Any:
    """Compare elementwise, like R's `a <= b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _compare(operator.le, a, b)


def greater(a: Any, b: Any) -> Any:
    """Compare elementwise, like R's `a > b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _compare(operator.gt, a, b)


def greater_equal(a: Any, b: Any) -> Any:
    """Compare elementwise, like R's `a >= b`.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _compare(operator.ge, a, b)


def logical_and(a: Any, b: Any) -> Any:
    """Compute R's `a & b`, in which `NA & FALSE` is false.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _combine(operator.and_, a, b)


def logical_or(a: Any, b: Any) -> Any:
    """Compute R's `a | b`, in which `NA | TRUE` is true.

    Parameters
    ----------
    a, b : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _combine(operator.or_, a, b)


def xor(x: Any, y: Any) -> Any:
    """Compute the exclusive or elementwise.

    Parameters
    ----------
    x, y : object
        The operands. The shorter one is recycled.

    Returns
    -------
    object
        The logical result, with the operands' names and dimensions.
    """
    return _combine(operator.xor, x, y)


def logical_not(x: Any) -> Any:
    """Negate elementwise, like R's `!x`.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    object
        The result for each element, with the names and dimensions of `x`.
    """
    return _combine(operator.xor, x, True)


def _compare(operation: _Operation, a: Any, b: Any) -> Any:
    if type(a) in NUMERIC_SCALARS and type(b) in NUMERIC_SCALARS:
        return np.bool_(operation(a, b)) if a == a and b == b else pd.NA
    if is_numeric_array(a) and type(b) in NUMERIC_SCALARS:  # The usual test within each group.
        flags, is_missing = operation(a, b), np.isnan(a) | (b != b)
        return pd.arrays.BooleanArray(flags, is_missing) if is_missing.any() else flags
    if type(a) is str and type(b) is str and operation in (operator.eq, operator.ne):
        return np.bool_(operation(a, b))
    return apply_operator(partial(_compare_elements, operation), a, b)


def _compare_elements(operation: _Operation, a: Atomic, b: Atomic) -> Atomic:
    is_equality = operation in (operator.eq, operator.ne)
    types = (a.type, b.type)
    if "factor" in types:
        a, b = _align_factors(a, b, is_equality)
    elif "Date" in types:
        a, b = convert_to_dates(a), convert_to_dates(b)
    elif "character" in types:
        a, b = a.coerce("character"), b.coerce("character")
        if not is_equality:
            texts = collate_values(list({*a.values, *b.values} - {None}))
            a, b = _rank_strings(a, texts), _rank_strings(b, texts)
    is_missing = a.find_missing() | b.find_missing()
    return Atomic("logical", np.where(is_missing, np.nan, operation(a.values, b.values)))


def _align_factors(a: Atomic, b: Atomic, is_equality: bool) -> tuple[Atomic, Atomic]:
    """Return operands that compare as `a` and `b` do, of which at least one is a factor."""
    factors = [x for x in (a, b) if x.type == "factor"]
    levels = factors[0].levels
    if is_equality:
        if set(levels) != set(factors[-1].levels):
            raise InputError("The compared factors have different levels.")
        return a.coerce("character"), b.coerce("character")
    if not all(x.is_ordered for x in factors):
        return _rank_strings(a, ()), _rank_strings(b, ())
    if levels != factors[-1].levels:
        raise InputError("The compared factors have different levels.")
    return _rank_strings(a, levels), _rank_strings(b, levels)


def _rank_strings(x: Atomic, ordered_texts: Sequence[str]) -> Atomic:
    ranks = {text: rank for rank, text in enumerate(ordered_texts)}
    texts = x.coerce("character").values
    return Atomic("double", np.array([ranks.get(text, np.nan) for text in texts], float))


def _combine(operation: _Operation, a: Any, b: Any) -> Any:
    if type(a) in LOGICAL_SCALARS and type(b) in LOGICAL_SCALARS:
        return np.bool_(operation(a, b))
    return apply_operator(partial(_combine_elements, operation), a, b)


def _combine_elements(operation: _Operation, a: Atomic, b: Atomic) -> Atomic:
    if "factor" in (a.type, b.type):
        return Atomic("logical", np.full(max(len(a), len(b)), np.nan))
    if {a.type, b.type} & {"character", "Date"}:
        raise InputError("An operand of a logical operator is neither logical nor numeric.")
    left, right = a.coerce("logical").values, b.coerce("logical").values
    values = np.where(np.isnan(left + right), np.nan, operation(left == 1, right == 1))
    if operation is not operator.xor:
        absorbing_value = float(operation is operator.or_)
        values[(left == absorbing_value) | (right == absorbing_value)] = absorbing_value
    return Atomic("logical", values)
