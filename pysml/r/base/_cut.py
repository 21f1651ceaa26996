"""Binning of numbers into intervals."""

import itertools
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.atomic import Atomic, to_atomic
from ._array_parts import to_count, to_flag, to_strings
from ._factor_codes import rename_levels

_MAX_LABEL_DIGITS = 12


def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Any:
    """Bin numbers into a factor of intervals.

    Parameters
    ----------
    x : array-like
        The numbers. A value outside every interval becomes missing.
    breaks : int or array-like
        The number of equally wide intervals, at least 2, or the interval edges.
    labels : array-like or False, optional
        A name for each interval, or False for 1-based interval indices. The default names have
        the form "(a,b]".
    include_lowest : bool, default=False
        Whether both outermost edges belong to an interval.
    right : bool, default=True
        Whether an interval contains its right edge instead of its left edge.
    dig_lab : int, default=3
        The minimum number of significant digits of the edges in the default names.
    ordered_result : bool, default=False
        Whether the factor is ordered.

    Returns
    -------
    pandas.Categorical or ndarray
        The interval of each value; an array of numbers if `labels` is False.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.cut([1, 5, 9], [0, 5, 10]).tolist()
    ['(0,5]', '(0,5]', '(5,10]']
    """
    vector = to_atomic(x)
    if vector.type not in ("integer", "double"):
        raise InputError(f"x must be numeric, but has the type {vector.type}.")
    values, edges = vector.values, _compute_edges(vector.values, breaks)
    is_right_closed, includes_ends = to_flag(right), to_flag(include_lowest)
    codes = np.searchsorted(edges, values, "left" if is_right_closed else "right").astype(float)
    if includes_ends:
        codes[values == edges[0]], codes[values == edges[-1]] = 1, len(edges) - 1
    codes[(codes == 0) | (codes == len(edges))] = np.nan
    intervals = Atomic("integer", codes, is_ordered=to_flag(ordered_result))
    if labels is None:
        digits = to_count("dig_lab", dig_lab)
        names = _format_intervals(edges, digits, is_right_closed, includes_ends)
    elif (names := to_strings(labels)) == ["FALSE"] and to_atomic(labels).type == "logical":
        return intervals.to_python()
    if len(names) != len(edges) - 1:
        raise InputError(f"labels has {len(names)} elements for {len(edges) - 1} intervals.")
    return rename_levels(intervals, names, list(dict.fromkeys(names))).to_python()


def _compute_edges(values: Floats, breaks: Any) -> Floats:
    edges = to_atomic(breaks).coerce("double").values
    if len(edges) != 1:
        edges = np.sort(edges[~np.isnan(edges)])
        if len(edges) < 2 or (edges[1:] == edges[:-1]).any():
            raise InputError(f"breaks must be at least 2 distinct numbers, not {edges.tolist()}.")
        return edges
    observed = values[~np.isnan(values)]
    if not 2 <= edges[0] < 2**31:
        raise InputError(f"The number of intervals must be at least 2, not {edges[0]:g}.")
    if not len(observed) or np.isinf(observed).any():
        raise InputError("x must have a finite range if breaks is a number of intervals.")
    low, high, edge_count = observed.min(), observed.max(), int(edges[0]) + 1
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, edge_count)
    return np.array([low - margin, *np.linspace(low, high, edge_count)[1:-1], high + margin])


def _format_intervals(
    edges: Floats, digits: int, is_right_closed: bool, includes_ends: bool
) -> list[str]:
    """Format the labels, with more than `digits` digits if adjacent edges would be equal."""
    infinity = " Inf" if edges[0] == -np.inf else "Inf"  # R pads Inf to the width of -Inf.
    for precision in range(digits, max(digits, _MAX_LABEL_DIGITS) + 1):
        texts = [f"{edge + 0:.{precision}g}".replace("-inf", "-Inf") for edge in edges]
        pairs = list(itertools.pairwise(text.replace("inf", infinity) for text in texts))
        if all(low != high for low, high in pairs):
            break
    else:
        return [f"Range_{k}" for k in range(1, len(edges))]
    names = [f"({a},{b}]" if is_right_closed else f"[{a},{b})" for a, b in pairs]
    if includes_ends:
        names[0] = f"[{names[0][1:]}"
        names[-1] = f"{names[-1][:-1]}]"
    return names
