"""The selection of columns by name, position, pattern or type, as in R's tidyselect."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import to_atomic
from ..._rlang.containers import Named, split_arguments
from .. import base

# The name of each selected column in the result, or "" to keep its name, and its present name.
Located = list[tuple[str, str]]


@dataclass(frozen=True)
class Selector:
    """A rule that selects columns. `~`, `&` and `|` are its complement, intersection and union.

    Wherever a selector is accepted, so are a name, a 1-based position, and a list of any of those.
    In a list, `-selector` removes columns from those before it, or from all if it comes first.

    Parameters
    ----------
    locate : callable
        Returns the selected names of a data frame.
    is_exclusion : bool, default=False
        Whether it removes those columns.
    """

    locate: Callable[[pd.DataFrame], Iterable[str]]
    is_exclusion: bool = False

    def __neg__(self) -> "Selector":
        return exclude(self)

    def __invert__(self) -> "Selector":
        return Selector(lambda frame: list_columns(frame, -self))

    def __or__(self, other: Any) -> "Selector":
        return Selector(lambda frame: list_columns(frame, self) + list_columns(frame, other))

    def __and__(self, other: Any) -> "Selector":
        def locate(frame: pd.DataFrame) -> list[str]:
            allowed = set(list_columns(frame, other))
            return [name for name in list_columns(frame, self) if name in allowed]

        return Selector(locate)


@dataclass(frozen=True)
class _ColumnPredicate:
    """Equal for the same `function`, so that a verb does not test all rows again in each group."""

    function: Callable[[Any], Any]

    def __call__(self, frame: pd.DataFrame) -> list[str]:
        pairs = frame.items()
        return [name for name, column in pairs if base.as_condition(self.function(column.array))]


def locate_columns(frame: pd.DataFrame, *selections: Any, **renamed: Any) -> dict[str, str]:
    """Return by its new name the present name of each column that the selections choose."""
    pairs = [
        (new or old, old) for new, old in _locate_all(frame, *split_arguments(selections, renamed))
    ]
    columns = dict(pairs)
    if len(columns) < len(pairs):
        raise InputError(f"The selected columns need distinct names: {[new for new, _ in pairs]}.")
    return columns


def list_columns(frame: pd.DataFrame, *selections: Any) -> list[str]:
    """Return the names of the columns that `selections` choose."""
    return list(dict.fromkeys(locate_columns(frame, *selections).values()))


def _locate_all(frame: pd.DataFrame, selections: list[Any], new_names: list[str]) -> Located:
    located: Located = []
    for position, (selection, new_name) in enumerate(zip(selections, new_names, strict=True)):
        if isinstance(selection, Selector) and selection.is_exclusion:
            removed = set(selection.locate(frame))
            located = located if position else [("", name) for name in frame.columns]
            located = [pair for pair in located if pair[1] not in removed]
            continue
        pairs = _locate_one(frame, selection)
        if new_name:
            suffixes = [""] if len(pairs) == 1 else range(1, len(pairs) + 1)
            pairs = [(f"{new_name}{k}", old) for k, (_, old) in zip(suffixes, pairs, strict=True)]
        _add_columns(located, pairs)
    return located


def _add_columns(located: Located, pairs: Located) -> None:
    """A new name applies in place to a column that is already selected without one."""
    present = {old for _, old in located}
    for new, old in pairs:
        if new and ("", old) in located:
            located[located.index(("", old))] = new, old
        elif old not in present or (new and (new, old) not in located):
            located.append((new, old))
            present.add(old)


def _locate_one(frame: pd.DataFrame, selection: Any) -> Located:
    if isinstance(selection, Selector):
        return [("", name) for name in dict.fromkeys(selection.locate(frame))]
    if isinstance(selection, str) and selection in frame.columns:
        return [("", selection)]
    if isinstance(selection, (list, tuple)) and not isinstance(selection, Named):
        return _locate_all(frame, *split_arguments(selection, {}))
    vector = to_atomic(selection)
    names = list(frame.columns)
    if vector.type in ("character", "factor"):
        selected = vector.coerce("character").values.tolist()
        if unknown := [name for name in selected if name not in frame.columns]:
            raise InputError(f"The data frame has no columns {unknown}.")
    elif len(vector) and (vector.type == "logical" or not (abs(vector.values) <= len(names)).all()):
        raise InputError(f"Column positions must be numbers from 1 to {len(names)}: {selection}.")
    else:
        positions = to_atomic(base.get_items(base.seq_len(len(names)), selection)).values
        selected = [names[int(k) - 1] for k in positions]
    has_new_names = vector.names is not None and vector.names.dtype.kind != "i"
    new_names = (
        list(vector.names) if vector.names is not None and has_new_names else [""] * len(selected)
    )
    return list(zip(new_names, selected, strict=True))


def all_of(*selections: Any) -> Selector:
    """Select columns that must exist.

    Parameters
    ----------
    *selections : object
        Names, 1-based positions or selectors.

    Returns
    -------
    Selector
        The selection.
    """
    return Selector(lambda frame: list_columns(frame, *selections))


def any_of(x: Any) -> Selector:
    """Select those of some columns that exist.

    Parameters
    ----------
    x : array-like of str
        The names.

    Returns
    -------
    Selector
        The selection.
    """
    return Selector(lambda frame: [name for name in to_atomic(x).values if name in frame.columns])


def exclude(*selections: Any) -> Selector:
    """Remove columns from a selection, as R's `-` does.

    Parameters
    ----------
    *selections : object
        Names, 1-based positions or selectors.

    Returns
    -------
    Selector
        The exclusion.
    """
    return Selector(lambda frame: list_columns(frame, *selections), is_exclusion=True)


def column_range(first: Any, last: Any) -> Selector:
    """Select consecutive columns, as R's `first:last` does.

    Parameters
    ----------
    first, last : str, int or Selector
        The ends, both included. The order is reversed if `last` precedes `first`.

    Returns
    -------
    Selector
        The selection.
    """

    def locate(frame: pd.DataFrame) -> list[str]:
        names = list(frame.columns)
        start, end = (names.index(list_columns(frame, item)[0]) for item in (first, last))
        return names[start : end + 1] if start <= end else names[end : start + 1][::-1]

    return Selector(locate)


def everything() -> Selector:
    """Select all columns.

    Returns
    -------
    Selector
        The selection.
    """
    return Selector(lambda frame: frame.columns)


def last_col(offset: int = 0) -> Selector:
    """Select the last column.

    Parameters
    ----------
    offset : int, default=0
        The number of columns to skip from the end.

    Returns
    -------
    Selector
        The selection.
    """
    return Selector(lambda frame: [frame.columns[-1 - int(offset)]])


def where(fn: Callable[[Any], Any]) -> Selector:
    """Select the columns whose values satisfy a predicate.

    Parameters
    ----------
    fn : callable
        The predicate, such as `base.is_numeric`.

    Returns
    -------
    Selector
        The selection.
    """
    return Selector(_ColumnPredicate(fn))


def column_or_value(name: str, value: Any) -> Selector:
    """Select the column `name` if there is one, and otherwise what a variable of that name holds.

    Parameters
    ----------
    name : str
        The name of the column and of the variable.
    value : object
        The variable's names or 1-based positions.

    Returns
    -------
    Selector
        The selection.
    """
    return Selector(lambda frame: list_columns(frame, name if name in frame.columns else value))
