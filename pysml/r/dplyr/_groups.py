"""The grouping of a data frame, and the selection of rows that keeps it."""

from collections.abc import Sequence

import pandas as pd

from ..._core.types import Ints
from ..._rlang.containers import GroupedTibble, RowwiseTibble, Tibble
from ..._rlang.grouping import is_grouped, partition_groups
from ..base._frame_parts import build_frame, unmask_logical_columns


def take_rows(frame: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    """Select `rows`. Row numbers restart, and repeated row names get their position as a suffix."""
    result = unmask_logical_columns(frame.take(rows))
    if frame.index.dtype.kind == "i" or isinstance(frame, Tibble):
        result.index = pd.RangeIndex(len(rows))
        if (names := group_vars(frame)) and frame.keeps_empty_groups:
            result.retained_groups = build_frame(partition_groups(frame).keys, names), len(rows)
        return result
    is_repeated = result.index.duplicated(keep=False)
    pairs = enumerate(zip(result.index, is_repeated, strict=True), 1)
    return result.set_axis([f"{name}...{k}" if repeats else name for k, (name, repeats) in pairs])


def set_groups(
    frame: pd.DataFrame, names: Sequence[str], keeps_empty: bool = False, is_rowwise: bool = False
) -> Tibble:
    """Return `frame` as a tibble that is grouped by `names`."""
    frame_type = RowwiseTibble if is_rowwise else GroupedTibble if names else Tibble
    result = frame_type(frame.reset_index(drop=True))
    result.attrs = frame.attrs
    if isinstance(result, GroupedTibble):
        result.group_names, result.keeps_empty_groups = tuple(names), keeps_empty
        result.retained_groups = None
    return result


def copy_grouping(
    source: pd.DataFrame, frame: pd.DataFrame, names: Sequence[str] | None = None
) -> pd.DataFrame:
    """Group `frame` as `source` is, by `names` or else by the keys of `source` that it has."""
    if not is_grouped(source):
        return frame
    if names is None:
        names = [name for name in group_vars(source) if name in frame.columns]
    return set_groups(frame, names, source.keeps_empty_groups, isinstance(source, RowwiseTibble))


def group_vars(x: pd.DataFrame) -> list[str]:
    """List the columns by which a data frame is grouped.

    Parameters
    ----------
    x : pandas.DataFrame
        The data.

    Returns
    -------
    list of str
        The names, which are none unless `x` comes from `group_by`.
    """
    return x.list_group_names() if isinstance(x, GroupedTibble) else []


def ungroup(x: pd.DataFrame) -> pd.DataFrame:
    """Remove the grouping of a data frame.

    Parameters
    ----------
    x : pandas.DataFrame
        The data.

    Returns
    -------
    pandas.DataFrame
        The same rows and columns.
    """
    return set_groups(x, ()) if isinstance(x, GroupedTibble) else x.copy(deep=False)


def sort_rowwise_keys(frame: pd.DataFrame) -> pd.DataFrame:
    """After a selection of columns, R has the keys of `rowwise` in the order of the columns."""
    if not isinstance(frame, RowwiseTibble):
        return frame
    return copy_grouping(
        frame, frame, [name for name in frame.columns if name in frame.group_names]
    )
