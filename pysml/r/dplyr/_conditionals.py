"""Elementwise choices between vectors, and comparisons."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Bools
from ..._rlang.atomic import Atomic
from ..._rlang.grouping import compute_code_point_key
from .. import base
from ._vector_types import (
    MISSING,
    cast_vector,
    find_common_length,
    recycle_vector,
    select_values,
    to_vector,
    unify_vectors,
)


def if_else(condition: Any, true: Any, false: Any, missing: Any = None) -> Any:
    """Choose each element from one of two vectors.

    Parameters
    ----------
    condition : array-like of bool
        The condition, which may have NA.
    true, false : scalar or array-like
        The values where `condition` is true and where it is false.
    missing : scalar or array-like, optional
        The values where `condition` is NA. The default is NA.

    Returns
    -------
    array-like
        The chosen elements, with the common type of the values.
    """
    flags = _to_condition(condition).values
    sources = np.where(np.isnan(flags), 2, flags == 0)
    vectors = [to_vector("true", true), to_vector("false", false)]
    vectors += [] if missing is None else [to_vector("missing", missing)]
    return select_values(sources, vectors).to_python()


def case_when(*cases: tuple[Any, Any], default: Any = None) -> Any:
    """Choose each element from the first case whose condition is true.

    Parameters
    ----------
    *cases : tuple
        Each case's condition and values. A condition that is NA does not match.
    default : scalar or array-like, optional
        The values where no case matches. The default is NA.

    Returns
    -------
    array-like
        The chosen elements, with the common type of the values.
    """
    conditions = [_to_condition(condition) for condition, _ in cases]
    vectors = [to_vector("The values of a case", values) for _, values in cases]
    length = find_common_length([len(vector) for vector in (*conditions, *vectors)])
    masks = [recycle_vector(condition, length).values == 1 for condition in conditions]
    return _select_first_match(masks, vectors, _to_default(default))


def case_match(x: Any, *cases: tuple[Any, Any], default: Any = None) -> Any:
    """Choose each element from the first case that lists the element of a vector.

    Parameters
    ----------
    x : array-like
        The elements to look up.
    *cases : tuple
        Each case's keys, which may include NA, and its values.
    default : scalar or array-like, optional
        The values where no case matches. The default is NA.

    Returns
    -------
    array-like
        The chosen elements, with the common type of the values.
    """
    vector = to_vector("x", x)
    masks = []
    for keys, _ in cases:
        elements, table = unify_vectors([vector, to_vector("The keys of a case", keys)])
        masks.append(pd.Index(elements.values, elements.values.dtype).isin(table.values))
    vectors = [to_vector("The values of a case", values) for _, values in cases]
    return _select_first_match(masks, vectors, _to_default(default))


def coalesce(*values: Any) -> Any:
    """Choose each element from the first vector in which it is not NA.

    Parameters
    ----------
    *values : scalar or array-like
        The vectors, in order of priority.

    Returns
    -------
    array-like
        The chosen elements, with the common type of `values`.
    """
    vectors = [to_vector("Each argument", value) for value in values if value is not None]
    length = find_common_length([len(vector) for vector in vectors])
    masks = [~recycle_vector(vector, length).find_missing() for vector in vectors]
    return _select_first_match(masks, vectors, MISSING)


def na_if(x: Any, y: Any) -> Any:
    """Replace elements with NA.

    Parameters
    ----------
    x : array-like
        The vector.
    y : scalar or array-like
        The value to replace, or one such value for each element of `x`.

    Returns
    -------
    array-like
        The vector, with NA where it equals `y`.
    """
    vector = to_vector("x", x)
    others = cast_vector("y", to_vector("y", y), vector)
    is_equal = vector.values == recycle_vector(others, len(vector), "y").values
    return replace(select_values(-is_equal.astype(int), [vector]), axes=vector.axes).to_python()


def between(x: Any, left: Any, right: Any) -> Any:
    """Test whether each element lies in a closed interval.

    Parameters
    ----------
    x : array-like
        The elements. Strings are compared by code point.
    left, right : scalar or array-like
        The ends of the interval.

    Returns
    -------
    array-like of bool
        The results, with NA where a missing value leaves one undecided.
    """
    vectors = unify_vectors([to_vector("x", x), to_vector("left", left), to_vector("right", right)])
    values = np.concatenate([recycle_vector(v, len(vectors[0])).values for v in vectors])
    key, lower, upper = compute_code_point_key(Atomic(vectors[0].type, values)).reshape(3, -1)
    is_inside, is_outside = (key >= lower) & (key <= upper), (key < lower) | (key > upper)
    return Atomic("logical", np.select([is_inside, is_outside], [1.0, 0.0], np.nan)).to_python()


def near(x: Any, y: Any, tol: float = 2**-26) -> Any:
    """Test whether numbers are equal up to a tolerance.

    Parameters
    ----------
    x, y : float or array-like
        The numbers.
    tol : float, default=1.490116119e-08
        The exclusive bound on the absolute difference.

    Returns
    -------
    bool or array-like of bool
        The results, with NA for a missing number.
    """
    return base.less(base.abs(base.subtract(x, y)), tol)


def _to_condition(value: Any) -> Atomic:
    vector = to_vector("A condition", value)
    if vector.type != "logical" and not vector.find_missing().all():
        raise InputError(f"A condition must be logical, not of the type {vector.type!r}.")
    return vector.coerce("logical")


def _to_default(value: Any) -> Atomic:
    return MISSING if value is None else to_vector("The default", value)


def _select_first_match(masks: Sequence[Bools], vectors: Sequence[Atomic], default: Atomic) -> Any:
    if not masks:
        raise InputError("At least one case or vector is required.")
    sources = np.select(masks, range(len(masks)), len(masks))
    return select_values(sources, [*vectors, default]).to_python()
