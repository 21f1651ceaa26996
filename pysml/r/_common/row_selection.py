"""The rows that a model was fitted to, and reindexing of results to the dropped rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import Table
from ..._core.types import Bools, Ints
from ...formula import ModelFrame, NaAction


@dataclass(frozen=True)
class RowSelection:
    """The rows of the input data that a model was fitted to.

    Attributes
    ----------
    index : Index
        The labels of all input rows.
    subset_indices : ndarray of int
        The indices of the rows that the `subset` argument selected.
    row_mask : ndarray of bool
        For each of `subset_indices`, whether `na_action` retained the row.
    na_action : NaAction
        The policy for rows with missing values.
    """

    index: pd.Index
    subset_indices: Ints
    row_mask: Bools
    na_action: NaAction

    @classmethod
    def from_model_frame(cls, frame: ModelFrame, table: Table, na_action: Any) -> "RowSelection":
        """Create the selection of the rows of `table` that are in `frame`."""
        return cls(
            table.frame.index,
            frame.subset_indices,
            frame.row_mask,
            NaAction.from_argument(na_action),
        )

    @property
    def fitted_indices(self) -> Ints:
        """The indices of the fitted rows in the input data."""
        return self.subset_indices[self.row_mask]

    @property
    def labels(self) -> pd.Index:
        """The labels of the fitted rows."""
        return self.index.take(self.fitted_indices)

    @property
    def omitted_indices(self) -> Ints | None:
        """The indices of the rows that were dropped for missing values, or None."""
        return None if self.row_mask.all() else self.subset_indices[~self.row_mask]

    def restore_excluded_rows(self, values: Any) -> Any:
        """Insert missing values for the dropped rows under `na_exclude`, else return `values`."""
        if self.na_action is not NaAction.EXCLUDE:
            return values
        return reindex_with_missing(values, self.row_mask, self.index.take(self.subset_indices))


def reindex_with_missing(values: Any, row_mask: Bools, index: pd.Index) -> Any:
    """Expand a Series or DataFrame to `index`, with missing values where `row_mask` is false."""
    if not row_mask.all():
        values = values.set_axis(np.flatnonzero(row_mask))
        if values.ndim == 1 and values.dtype == bool:
            values = values.astype("boolean")
        values = values.reindex(range(len(row_mask)))
    return values.set_axis(index)
