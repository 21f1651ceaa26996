"""The evaluation of functions on each group of a data frame."""

from collections.abc import ItemsView, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Ints
from ..._rlang.containers import is_data_frame
from ..._rlang.grouping import is_grouped, partition_groups, partition_rows
from ._groups import group_vars
from ._selectors import Selector, list_columns


class Group(Mapping[str, Any]):
    """The columns of one group of rows as arrays, by name. The verbs pass it to their functions.

    Parameters
    ----------
    mask : object
        The columns of all rows.
    number : int
        The 0-based number of the group.
    """

    def __init__(self, mask: "DataMask", number: int) -> None:
        self._mask, self._number, self._rows = mask, number, mask.indices[number]

    def __getitem__(self, name: str) -> Any:
        self._mask.used_names.add(name)
        return self._get_values(name)

    def _get_values(self, name: str) -> Any:
        if name in self._mask.summaries:
            values, offsets = self._mask.summaries[name]
            return values[offsets[self._number] : offsets[self._number + 1]]
        return self._mask.get_column(name)[self._rows]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._mask.frame.columns, *self._mask.summaries]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def items(self) -> ItemsView[str, Any]:
        """Return all the columns. Unlike a subscript, this is no use for `_keep` of `mutate`.

        Returns
        -------
        ItemsView
            The name and the array of each column.
        """
        return {name: self._get_values(name) for name in self}.items()


class DataMask:
    """A data frame that is split by its own groups, or by the columns `by`.

    Without any group, functions are evaluated once on no rows, which gives their result's type.

    Attributes
    ----------
    indices, sizes : sequence
        The rows of each group, and their number.
    summaries : dict
        By name, the results of all groups so far and the offset of each group's part.
    used_names : set
        The columns that a function has read.
    """

    def __init__(self, frame: pd.DataFrame, by: Any = None) -> None:
        if not is_data_frame(frame):
            raise InputError(f"Expected a data frame, but received a {type(frame).__name__}.")
        if by is not None and is_grouped(frame):
            raise InputError("_by cannot be used on data from group_by or rowwise.")
        self.key_names = group_vars(frame) if by is None else list_columns(frame, by)
        if is_grouped(frame):
            self.partition = partition_groups(frame)
        else:
            self.partition = partition_rows(frame, self.key_names, is_sorted=False)
        self.indices: Sequence[Ints] = self.partition.indices or [np.arange(0)]
        self.sizes: Ints = np.fromiter(map(len, self.indices), np.int64)
        self.frame = frame.copy(deep=False)
        self.summaries: dict[str, tuple[Any, list[int]]] = {}
        self.used_names: set[str] = set()
        self._arrays: dict[str, Any] = {}
        self._selections: dict[Selector, list[str]] = {}
        self._candidates: pd.DataFrame | None = None

    @cached_property
    def groups(self) -> list[Group]:
        return [Group(self, number) for number in range(len(self.indices))]

    @cached_property
    def grouped_rows(self) -> Ints:
        """The indices of all rows, group by group."""
        return np.concatenate(self.indices)

    def get_column(self, name: str) -> Any:
        if name not in self._arrays:
            self._arrays[name] = _to_array(self.frame[name])
        return self._arrays[name]

    def set_column(self, name: str, values: Any) -> None:
        """Add or replace a column, or remove it if `values` is None."""
        self._arrays.pop(name, None)
        self._selections, self._candidates = {}, None
        if name in group_vars(self.frame):
            self.frame.retained_groups = None
        if values is None:
            self.frame = self.frame.drop(columns=name, errors="ignore")
            return
        dtype = object if values.dtype == object else None
        self.frame[name] = pd.Series(values, self.frame.index, dtype)
        self.frame.attrs = {
            key: value for key, value in self.frame.attrs.items() if key != "contrasts"
        }

    def set_summary(self, name: str, values: Any, lengths: Ints) -> None:
        """Make `name` refer in each group to its part of `values`, which has its length."""
        self.summaries[name] = values, [0, *np.cumsum(lengths).tolist()]

    def select_columns(self, selection: Any) -> list[str]:
        """Return the columns other than the keys that `selection` chooses, for any group."""
        if self._candidates is None:
            self._candidates = self.frame.drop(columns=self.key_names)
        if not isinstance(selection, Selector):
            return list_columns(self._candidates, selection)
        if selection not in self._selections:
            self._selections[selection] = list_columns(self._candidates, selection)
        return self._selections[selection]

    def evaluate(self, expression: Any) -> list[Any]:
        """Return for each group the result of a function, or else the constant `expression`."""
        if callable(expression):
            return list(map(expression, self.groups))
        return [expression] * len(self.indices)


def _to_array(column: pd.Series) -> Any:
    if isinstance(column.dtype, (pd.CategoricalDtype, pd.BooleanDtype)):
        return column.array
    return column.to_numpy(object, na_value=None) if column.dtype.kind == "O" else column.to_numpy()


def evaluate_argument(group: Group, argument: Any) -> Any:
    """Return the values of a column's name, of a function of `group`, or of a constant."""
    if isinstance(argument, str):
        return group[argument]
    return argument(group) if callable(argument) else argument


def select_group_columns(group: Group, selection: Any) -> list[str]:
    """Return the columns that a `selection` inside a verb chooses."""
    return group._mask.select_columns(selection)


def n(group: Group) -> np.int64:
    """Count the rows of a group.

    Parameters
    ----------
    group : Group
        The group that a verb passed.

    Returns
    -------
    numpy.int64
        The number of rows.
    """
    return np.int64(len(group._rows))
