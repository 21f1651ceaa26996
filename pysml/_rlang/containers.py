"""The containers for R values that numpy, pandas and Python's own types cannot distinguish."""

import io
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from typing import Any, ClassVar, NamedTuple

import pandas as pd

# The registered methods by generic and class.
S3_METHODS: dict[tuple[str, str], Callable[..., Any]] = {}


class Matrix(pd.DataFrame):
    """A matrix with row or column names. An axis without names has a `RangeIndex`.

    It is a data frame in every respect, except that the functions of `pysml.r.base` and
    `pysml.interop` treat it as an R matrix.

    Parameters
    ----------
    data, index, columns, dtype, copy : object, optional
        The arguments of `pandas.DataFrame`.
    """

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return type(self)


class Table(Matrix):
    """A two-way contingency table. A one-way table is a Series with the name "count".

    Parameters
    ----------
    data, index, columns, dtype, copy : object, optional
        The arguments of `pandas.DataFrame`.
    """


class Tibble(pd.DataFrame):
    """A data frame that R treats as a tibble, so that selecting one column gives a data frame.

    Parameters
    ----------
    data, index, columns, dtype, copy : object, optional
        The arguments of `pandas.DataFrame`.
    """

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return Tibble


class SpecTibble(Tibble):
    """A tibble from `pysml.r.readr`, with R's class "spec_tbl_df". Its methods return a `Tibble`.

    Parameters
    ----------
    data, index, columns, dtype, copy : object, optional
        The arguments of `pandas.DataFrame`.
    """


class GroupedTibble(Tibble):
    """A tibble to whose groups of rows the verbs of `pysml.r.dplyr` apply, from `dplyr.group_by`.

    Parameters
    ----------
    data, index, columns, dtype, copy : object, optional
        The arguments of `pandas.DataFrame`.
    """

    _metadata: ClassVar[list[str]] = ["group_names", "keeps_empty_groups", "retained_groups"]
    group_names: tuple[str, ...] = ()
    keeps_empty_groups = False
    # The keys of groups that may have lost their rows, and the row count at which they hold.
    retained_groups: tuple[pd.DataFrame, int] | None = None

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return GroupedTibble

    def list_group_names(self) -> list[str]:
        """List the keys of the grouping, without any whose column was removed.

        Returns
        -------
        list of str
            The names of the columns.
        """
        return [name for name in self.group_names if name in self.columns]


class RowwiseTibble(GroupedTibble):
    """A tibble in which each row is a group, from `dplyr.rowwise`.

    Parameters
    ----------
    data, index, columns, dtype, copy : object, optional
        The arguments of `pandas.DataFrame`.
    """

    @property
    def _constructor(self) -> type[pd.DataFrame]:
        return RowwiseTibble


class NamedList(list[Any]):
    """An R list with empty or repeated names, which a dict cannot hold.

    Parameters
    ----------
    values : iterable
        The components.
    names : iterable of str
        One name for each component. An unnamed component has the name "".
    """

    def __init__(self, values: Iterable[Any], names: Iterable[str]) -> None:
        super().__init__(values)
        self.names = list(names)


class S3Object(dict[str, Any]):
    """An R list with a class attribute, for S3 dispatch.

    Parameters
    ----------
    fields : mapping
        The components by name.
    r_class : str or iterable of str
        The class attribute.
    """

    def __init__(self, fields: Mapping[str, Any], r_class: str | Iterable[str]) -> None:
        super().__init__(fields)
        self.r_class = (r_class,) if isinstance(r_class, str) else tuple(map(str, r_class))

    def __str__(self) -> str:
        for r_class in self.r_class:
            if method := S3_METHODS.get(("print", r_class)):
                with redirect_stdout(io.StringIO()) as output:
                    method(self)
                return output.getvalue().removesuffix("\n")
        return super().__str__()


class Named(NamedTuple):
    """A named argument among positional ones, such as `a` in R's `c(a = 1, 2)`.

    Parameters
    ----------
    name : str
        The argument's name.
    value : object
        The argument's value.
    """

    name: str
    value: Any


def build_list(values: Iterable[Any], names: Iterable[str] | None = None) -> Any:
    """Return an R list as a list, as a dict if its `names` are distinct, or as a `NamedList`."""
    values, names = list(values), [] if names is None else list(names)
    if all(name == "" for name in names):
        return values
    if all(names) and len(set(names)) == len(names):
        return dict(zip(names, values, strict=True))
    return NamedList(values, names)


def is_list(value: Any) -> bool:
    """Return whether `value` is an R list other than a data frame."""
    return isinstance(value, (list, Mapping))


def is_data_frame(value: Any) -> bool:
    """Return whether `value` is an R data frame, as opposed to a matrix with names."""
    return isinstance(value, pd.DataFrame) and not isinstance(value, Matrix)


def list_frame_classes(frame: pd.DataFrame) -> tuple[str, ...]:
    """Return R's class attribute of the data frame `frame`."""
    classes = ("tbl_df", "tbl", "data.frame") if isinstance(frame, Tibble) else ("data.frame",)
    if isinstance(frame, RowwiseTibble):
        return ("rowwise_df", *classes)
    if isinstance(frame, GroupedTibble) and frame.list_group_names():
        return ("grouped_df", *classes)
    return ("spec_tbl_df", *classes) if isinstance(frame, SpecTibble) else classes


def split_list(value: Any) -> tuple[list[Any], list[str] | None]:
    """Return the components and the names of a list or data frame."""
    if isinstance(value, pd.DataFrame):
        # A Series with a string name and an integer index has no names, like a column in R.
        frame = value.reset_index(drop=True).rename(columns=str)
        return [column for _, column in frame.items()], list(frame.columns)
    if isinstance(value, Mapping):
        return list(value.values()), list(value) or None
    return list(value), getattr(value, "names", None)


def split_arguments(
    arguments: Iterable[Any], keywords: Mapping[str, Any]
) -> tuple[list[Any], list[str]]:
    """Return the values and the names of R's `...`. An unnamed argument has the name ""."""
    pairs = [item if isinstance(item, Named) else ("", item) for item in arguments]
    pairs += keywords.items()
    return [value for _, value in pairs], [name for name, _ in pairs]
