"""Statistics of groups, as replacements of their elements or as an order of their levels."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import split_arguments
from ..._rlang.grouping import list_group_indices
from .. import base
from ..base._array_parts import concatenate_elements, recycle_elements, take_elements, to_flag
from ..base._factor_codes import (
    cross_factors,
    encode_factor,
    get_codes,
    set_levels,
    split_variables,
)


def ave(x: Any, *factors: Any, FUN: Callable[[Any], Any] | None = None, **named: Any) -> Any:
    """Replace each group of elements with a function of that group.

    Parameters
    ----------
    x : array-like
        The values.
    *factors : array-like
        The vectors whose combinations define the groups. Without any, all values are one group.
    FUN : callable, optional
        A function whose result is recycled over the group. The default is the mean.
    **named : array-like
        More factors.

    Returns
    -------
    array-like
        The results, with the shape and names of `x`. An element without a group is unchanged.
    """
    vector, function = to_atomic(x), base.mean if FUN is None else FUN
    if vector.type in ("factor", "Date"):
        raise InputError(f"x must be a plain vector, but has the class {vector.type}.")
    variables = [v for f in split_arguments(factors, named)[0] for v in split_variables(f)[0]]
    groups = cross_factors(variables or [to_atomic(True)], ".", is_lexical=False)
    members = list_group_indices(np.resize(get_codes(groups), len(vector)), len(groups.levels))
    # As in R, FUN is also called for empty groups, and its results there affect the type.
    results = [
        recycle_elements(to_atomic(function(base.get_items(x, indices + 1))), len(indices))
        for indices in members
    ]
    sources = np.arange(len(vector))
    targets = np.concatenate([sources[:0], *members])
    sources[targets] = len(vector) + np.arange(len(targets))
    result = take_elements(concatenate_elements([vector, *results]), sources)
    return replace(vector, type=result.type, values=result.values).to_python()


def reorder(
    x: Any,
    X: Any,
    FUN: Callable[..., Any] | None = None,
    *args: Any,
    order: bool | None = None,
    decreasing: bool = False,
    **kwargs: Any,
) -> Any:
    """Sort the levels of a factor by a statistic of another vector.

    Parameters
    ----------
    x : array-like
        The factor.
    X : array-like
        One value per element of `x`.
    FUN : callable, optional
        The statistic of each level's values. The default is the mean.
    *args
        More arguments for `FUN`.
    order : bool, optional
        Whether the result is an ordered factor. By default it is if `x` is one.
    decreasing : bool, default=False
        Whether the level with the largest statistic comes first.
    **kwargs
        More arguments for `FUN`.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The same values. Levels whose statistic is missing come last.
    """
    factor = encode_factor(to_atomic(x))
    scores = to_atomic(base.tapply(X, x, base.mean if FUN is None else FUN, *args, **kwargs))
    keys = (encode_factor(scores) if scores.type == "character" else scores).values
    indices = np.argsort(-keys if to_flag(decreasing) else keys, kind="stable")
    result = set_levels(factor, [factor.levels[index] for index in indices])
    return (result if order is None else replace(result, is_ordered=to_flag(order))).to_python()
