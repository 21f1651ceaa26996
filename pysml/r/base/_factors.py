"""Construction of factors, and operations on their levels. Levels are R's string labels."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import is_data_frame, split_arguments
from ...formula.contrasts import build_polynomial_contrasts, build_treatment_contrasts
from ._array_parts import build_array, build_axis, to_count, to_flag, to_string, to_strings
from ._factor_codes import (
    build_factor,
    cross_factors,
    drop_unused_levels,
    encode_factor,
    rename_levels,
    set_levels,
    split_variables,
)


def factor(
    x: Any = None,
    levels: Any = None,
    labels: Any = None,
    ordered: bool | None = None,
    *,
    exclude: Any = np.nan,
) -> Any:
    """Encode a vector as a factor.

    Parameters
    ----------
    x : array-like, optional
        The values to encode.
    levels : array-like, optional
        The distinct values, in level order. Other values of `x` become missing. The default is
        the values that occur in `x`, sorted as R sorts them or, for a factor, in its level order.
    labels : array-like, optional
        A new name for each level, or one prefix for all. Levels with the same label are merged.
    ordered : bool, optional
        Whether the levels are ordinal. By default they are if `x` is an ordered factor.
    exclude : array-like, default=nan
        The values to remove from the levels. NA cannot be a level.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor, with string categories. It is a Series if `x` has names.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.factor([1, 0, 1], labels=["no", "yes"]).tolist()
    ['yes', 'no', 'yes']
    """
    result = encode_factor(to_atomic(x))
    if levels is None:
        candidates = list[Any](drop_unused_levels(result).levels)
        candidates += [None] if result.find_missing().any() else []
    else:
        candidates = to_strings(levels)
    excluded = set(to_strings(exclude))
    retained = [level for level in candidates if level not in excluded]
    result = set_levels(result, retained if labels is None else list(dict.fromkeys(retained)))
    if labels is not None:
        names = to_strings(labels)
        if len(names) == 1 != len(retained):
            names = [f"{names[0]}{k + 1}" for k in range(len(retained))] or names
        if len(names) not in (1, len(retained)):
            raise InputError(f"labels has {len(names)} elements for {len(retained)} levels.")
        label_by_level = dict(zip(retained[::-1], names[::-1], strict=False))
        new_labels = [label_by_level[level] for level in result.levels]
        result = rename_levels(result, new_labels, list(dict.fromkeys(names)))
    return (result if ordered is None else replace(result, is_ordered=to_flag(ordered))).to_python()


def as_factor(x: Any) -> Any:
    """Convert a vector to a factor. Unlike `factor`, this keeps unused levels.

    Parameters
    ----------
    x : array-like
        The values.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The factor.
    """
    return encode_factor(to_atomic(x)).to_python()


def ordered(x: Any = None, levels: Any = None, labels: Any = None) -> Any:
    """Encode a vector as an ordered factor.

    Parameters
    ----------
    x, levels, labels : array-like, optional
        As for `factor`.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The ordered factor.
    """
    return factor(x, levels, labels, ordered=True)


def as_ordered(x: Any) -> Any:
    """Convert a vector to an ordered factor, unless it is one.

    Parameters
    ----------
    x : array-like
        The values.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The ordered factor.
    """
    return as_factor(x) if to_atomic(x).is_ordered else ordered(x)


def droplevels(x: Any) -> Any:
    """Remove the unused levels of a factor, or of each factor in a data frame.

    Parameters
    ----------
    x : pandas.Categorical, pandas.Series or pandas.DataFrame
        The factor or data frame.

    Returns
    -------
    pandas.Categorical, pandas.Series or pandas.DataFrame
        The same values.
    """
    if not is_data_frame(x):
        if not _is_factor(x):
            raise InputError("x must be a factor or a data frame.")
        return factor(x)
    frame = x.copy()
    for index, (_, column) in enumerate(x.items()):
        if _is_factor(column):
            frame.isetitem(index, factor(column.array))
    return frame


def _is_factor(x: Any) -> bool:
    return isinstance(getattr(x, "dtype", None), pd.CategoricalDtype)


def levels(x: Any) -> Any:
    """Return the levels of a factor.

    Parameters
    ----------
    x : object
        The factor.

    Returns
    -------
    ndarray of str or None
        The level names in order, including unused levels, or None if `x` is not a factor.
    """
    return (
        np.array(to_atomic(pd.Categorical([], dtype=x.dtype)).levels, object)
        if _is_factor(x)
        else None
    )


def nlevels(x: Any) -> np.int64:
    """Count the levels of a factor.

    Parameters
    ----------
    x : object
        The factor.

    Returns
    -------
    numpy.int64
        The number of levels, or 0 if `x` is not a factor.
    """
    return np.int64(len(x.dtype.categories) if _is_factor(x) else 0)


def relevel(x: Any, ref: Any) -> Any:
    """Make one level of a factor the first, which is the baseline of treatment contrasts.

    Parameters
    ----------
    x : array-like
        The unordered factor.
    ref : str or int
        The name of the level, or its 1-based index.

    Returns
    -------
    pandas.Categorical or pandas.Series
        The same values, with `ref` first and the other levels in their previous order.
    """
    source, reference = encode_factor(to_atomic(x)), to_atomic(ref)
    if source.is_ordered:
        raise InputError("relevel requires an unordered factor.")
    level = reference.values[0] if len(reference) == 1 else None
    if reference.type != "character" and level is not None and 1 <= level < len(source.levels) + 1:
        level = source.levels[int(level) - 1]
    if level not in source.levels:
        raise InputError(f"ref={ref!r} is not one of the levels {list(source.levels)}.")
    return set_levels(source, list(dict.fromkeys((level, *source.levels)))).to_python()


def gl(n: Any, k: Any, length: Any = None, labels: Any = None, ordered: bool = False) -> Any:
    """Generate a factor whose levels occur in runs.

    Parameters
    ----------
    n, k : int
        The number of levels, and the length of each run.
    length : int, optional
        The length of the result. The default is `n * k`.
    labels : array-like, optional
        The level names. The default is 1 to `n`.
    ordered : bool, default=False
        Whether the factor is ordered.

    Returns
    -------
    pandas.Categorical
        The factor.
    """
    level_count = to_count("n", n)
    codes = np.arange(level_count).repeat(to_count("k", k))
    codes = codes if length is None else np.resize(codes, to_count("length", length))
    names = to_strings(range(1, level_count + 1) if labels is None else labels)
    if len(names) < level_count:
        raise InputError(f"labels has {len(names)} elements for {level_count} levels.")
    return build_factor(codes, names, to_flag(ordered)).to_python()


def interaction(
    *factors: Any, drop: bool = False, sep: str = ".", lex_order: bool = False, **named: Any
) -> Any:
    """Combine factors into one whose levels are their combinations.

    Parameters
    ----------
    *factors : array-like
        The factors, or one list or data frame of them.
    drop : bool, default=False
        Whether to remove the combinations that do not occur.
    sep : str, default="."
        The separator in the level names.
    lex_order : bool, default=False
        Whether the last factor varies fastest in the levels, instead of the first.
    **named : array-like
        More factors. The keywords are ignored.

    Returns
    -------
    pandas.Categorical
        The combined factor.
    """
    values, _ = split_arguments(factors, named)
    vectors = split_variables(values[0])[0] if len(values) == 1 else list(map(to_atomic, values))
    result = cross_factors(vectors, to_string(sep), to_flag(lex_order))
    return (drop_unused_levels(result) if to_flag(drop) else result).to_python()


def contrasts(x: Any) -> Any:
    """Return the default contrasts of a factor.

    Parameters
    ----------
    x : array-like
        The factor or logical vector.

    Returns
    -------
    Matrix
        One row per level. The contrasts are polynomial for an ordered factor, and otherwise one
        indicator for each level except the first.
    """
    vector = to_atomic(x)
    names = ("FALSE", "TRUE") if vector.type == "logical" else vector.levels
    if len(names) < 2:
        raise InputError("contrasts requires a factor with at least 2 levels.")
    coding = (build_polynomial_contrasts if vector.is_ordered else build_treatment_contrasts)(names)
    axes = None if vector.is_ordered else build_axis(names), build_axis(coding.names or ())
    return build_array("double", coding.matrix, axes).to_python()
