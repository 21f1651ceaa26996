"""The rows of a user's table that were used, and why the others were dropped."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from pysml._core.types import Array, Ints
from pysml.io.r_conversion import read_r_values

from ..bridge import RSession
from .user_tables import UserTable, format_literal


@dataclass(frozen=True)
class RowUsage:
    """The rows of `table`, by their 1-based numbers.

    Attributes
    ----------
    used_rows : ndarray of int
        The rows that were fitted or predicted, in the order of the predictions.
    dropped_rows : dict
        By reason, the other rows.
    observed : ndarray, optional
        The response of each used row.
    has_file_rows : bool
        False if the numbers refer to data that the call derived from the file.
    """

    table: UserTable
    used_rows: Ints
    dropped_rows: dict[str, Ints]
    observed: Array | None = None
    has_file_rows: bool = True

    @classmethod
    def from_r(cls, table: UserTable, usage: dict[str, Any], has_file_rows: bool = True) -> Self:
        """Convert the result of the R function `describe_row_usage`."""
        used, dropped = (usage[name].astype(np.int64) for name in ("used_rows", "dropped_rows"))
        groups = pd.Series(dropped).groupby(usage["reasons"], sort=False)
        dropped_rows = {str(reason): rows.to_numpy() for reason, rows in groups}
        unselected = np.setdiff1d(np.arange(len(table.frame)) + 1, np.concatenate([used, dropped]))
        if has_file_rows and unselected.size:
            dropped_rows["not in the call's data"] = unselected
        return cls(table, used, dropped_rows, usage.get("observed"), has_file_rows)

    def format_selection(self) -> list[str]:
        """Return the Python statements that reduce the table to the used rows."""
        frame, role = self.table.frame, self.table.role
        if not self.dropped_rows:
            return []
        is_used = np.isin(np.arange(len(frame)) + 1, self.used_rows)
        lines, remaining = [], ~is_used
        incomplete = [n for n, c in frame.items() if c.hasnans and not c[is_used].hasnans]
        if incomplete:
            lines.append(f"{role} = {role}.dropna(subset={format_literal(incomplete)})")
            remaining &= frame[incomplete].notna().all(axis=1).to_numpy()
        for name in self.table.list_factor_names():
            is_unseen = remaining & ~frame[name].isin(frame[name][is_used]) & frame[name].notna()
            if labels := frame[name][is_unseen].unique().tolist():
                condition = f"{role}[{format_literal(name)}].isin({format_literal(labels)})"
                lines.append(f"{role} = {role}[~{condition}]")
                remaining &= ~is_unseen.to_numpy()
        if remaining.any():
            indices = np.flatnonzero(~is_used).tolist()
            lines = [f"{role} = {role}.iloc[np.delete(np.arange(len({role})), {indices})]"]
        return ["# R cannot predict the rows that are omitted here.", *lines]


def fetch_from_r(session: RSession, function: str, /, **arguments: Any) -> dict[str, Any]:
    """Call an R function that returns its result through `save_for_transfer`."""
    path = Path(session.call(function, **arguments)[0])
    try:
        return read_r_values(path, keep_names=False)
    finally:
        path.unlink()
