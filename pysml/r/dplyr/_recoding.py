"""The replacement of values by name or position."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.vector_tools import to_flag
from ..base._factor_codes import encode_factor, get_codes, rename_levels, set_levels
from ._vector_types import MISSING, select_values, to_vector, unify_vectors

Replacements = Mapping[Any, Any] | Sequence[Any]


def recode(x: Any, replacements: Replacements, default: Any = None, missing: Any = None) -> Any:
    """Replace values, or the levels of a factor.

    Parameters
    ----------
    x : array-like
        Numbers, strings or a factor.
    replacements : dict or list
        The new value by old value. A list replaces the numbers 1, 2 and so on.
    default : scalar or array-like, optional
        The replacement of the other values. By default they are kept if they have the type of
        the replacements, and are otherwise NA.
    missing : scalar or array-like, optional
        The replacement of NA, unless `x` is a factor.

    Returns
    -------
    array-like
        The new values. They are a factor if `x` is one and the replacements are strings.
    """
    return _recode_vector(to_vector("x", x), replacements, default, missing).to_python()


def recode_factor(
    x: Any,
    replacements: Replacements,
    default: Any = None,
    missing: Any = None,
    ordered: bool = False,
) -> Any:
    """Replace values, and return a factor whose levels have the order of the replacements.

    Parameters
    ----------
    x : array-like
        Numbers, strings or a factor.
    replacements : dict or list
        The new value by old value, as in `recode`.
    default, missing : scalar, optional
        The replacements of the other values and of NA, as in `recode`.
    ordered : bool, default=False
        Whether the factor is ordered.

    Returns
    -------
    pandas.Categorical
        The new values.
    """
    vector = to_vector("x", x)
    recoded = _recode_vector(vector, replacements, default, missing)
    factor = encode_factor(recoded)
    others = default
    if default is None and vector.type in ("character", "factor"):
        others = np.array(vector.levels, object) if vector.type == "factor" else x
    elif default is None and vector.type == recoded.type:
        others = x
    sources = [*_to_mapping(replacements).values(), others, missing]
    labels = [label for item in sources for label in to_atomic(item).coerce("character").values]
    levels = [label for label in dict.fromkeys(labels) if label in set(factor.levels)]
    return replace(set_levels(factor, levels), is_ordered=to_flag("ordered", ordered)).to_python()


def _to_mapping(replacements: Replacements) -> Mapping[Any, Any]:
    return replacements if isinstance(replacements, Mapping) else dict(enumerate(replacements, 1))


def _recode_vector(
    vector: Atomic, replacements: Replacements, default: Any, missing: Any
) -> Atomic:
    if vector.type == "factor":
        if missing is not None:
            raise InputError("missing must be None if x is a factor.")
        levels = Atomic("character", np.array(vector.levels, object))
        labels = _recode_vector(levels, replacements, default, None)
        if labels.type != "character":
            return replace(labels, values=np.append(labels.values, np.nan)[get_codes(vector)])
        new_levels = [label for label in dict.fromkeys(labels.values) if label is not None]
        return rename_levels(vector, labels.values.tolist(), new_levels)
    mapping = _to_mapping(replacements)
    vectors = [to_vector("Each replacement", value) for value in mapping.values()]
    keys = [
        to_atomic(key).coerce("character" if vector.type == "character" else "double")
        for key in mapping
    ]
    masks = [vector.values == key.values[0] for key in keys]
    vectors.append(MISSING if missing is None else to_vector("missing", missing))
    if default is not None:
        others = to_vector("default", default)
    else:
        new_type = unify_vectors(vectors)[0].type
        # An integer vector with NA has the dtype of a double one.
        is_integer = (vector.type, new_type) == ("double", "integer") and _may_be_integer(vector)
        others = vector.drop_attributes() if new_type == vector.type or is_integer else MISSING
    sources = np.select(
        [pd.isna(vector.values), *masks], [len(masks), *range(len(masks))], len(vectors)
    )
    return select_values(sources, [*vectors, others]).drop_attributes()


def _may_be_integer(vector: Atomic) -> bool:
    is_whole = np.array_equal(vector.values, vector.coerce("integer").values, equal_nan=True)
    return is_whole and bool(vector.find_missing().any())
