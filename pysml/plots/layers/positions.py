"""Position adjustments of the rows in one panel. Each keeps the order of the rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core.random.random_state import RRandomState
from .panels import compute_resolution

_POSITION_SUFFIXES = ("", "min", "max", "end", "intercept")


def stack_rows(
    panel: pd.DataFrame, vjust: float, is_reversed: bool, is_filled: bool
) -> pd.DataFrame:
    """Stack the rows at each position with the first group on top, negative heights downward."""
    if "y" not in panel or not (is_filled or panel["x"].duplicated().any()):
        return panel
    panel = panel.dropna(subset=["x", "y"])
    ordered = panel.sort_values("group", ascending=is_reversed, kind="stable")
    keys = [ordered.get("xmin", ordered["x"]), ordered["y"] < 0]
    # pandas' compensated cumulative sum would turn an infinite height into NaN.
    ends = ordered["y"].groupby(keys, dropna=False).transform(lambda y: y.to_numpy().cumsum())
    by_stack = ends.groupby(keys, dropna=False)
    starts = by_stack.shift(fill_value=0)
    totals = by_stack.transform("last").abs().replace(0, 1) if is_filled else 1
    lower, upper = np.minimum(starts, ends) / totals, np.maximum(starts, ends) / totals
    return panel.assign(ymin=lower, ymax=upper, y=(1 - vjust) * lower + vjust * upper)


def dodge_groups(panel: pd.DataFrame, width: float | None, slot_count: int | None) -> pd.DataFrame:
    """Put the groups at each position side by side, in `slot_count` slots or one slot each."""
    if "xmin" not in panel:
        half_width = (width or 0) / 2
        panel = panel.assign(xmin=panel["x"] - half_width, xmax=panel["x"] + half_width)
    extents = panel["xmax"] - panel["xmin"]
    width = extents.dropna().iloc[0] if width is None else width
    groups = panel["group"].groupby(panel["xmin"])
    slot_counts = slot_count or groups.transform("nunique")
    centers = panel["x"] + width * ((groups.rank(method="dense") - 0.5) / slot_counts - 0.5)
    half_widths = extents.groupby(panel["xmin"]).transform("max") / slot_counts / 2
    return panel.assign(x=centers, xmin=centers - half_widths, xmax=centers + half_widths)


def find_overlapping_clusters(panel: pd.DataFrame, is_reversed: bool = False) -> pd.Series:
    """Number the runs of overlapping intervals. The result is ordered from left to right."""
    ordered = panel.sort_values(["x", "group"], ascending=[True, not is_reversed])
    return (~(ordered["xmin"] < ordered["xmax"].cummax().shift())).cumsum()


def dodge_intervals(
    panel: pd.DataFrame, padding: float, slot_count: int | None, is_reversed: bool
) -> pd.DataFrame:
    """Put overlapping intervals side by side, and keep their relative widths."""
    clusters = find_overlapping_clusters(panel, is_reversed)
    ordered = panel.loc[clusters.index]
    by_cluster = ordered.groupby(clusters)
    widths = (ordered["xmax"] - ordered["xmin"]) / (slot_count or by_cluster["x"].transform("size"))
    middles = (by_cluster["xmin"].transform("min") + by_cluster["xmax"].transform("max")) / 2
    cluster_widths = widths.groupby(clusters)
    centers = middles - cluster_widths.transform("sum") / 2 + cluster_widths.cumsum() - widths / 2
    half_widths = widths * (1 - padding * clusters.duplicated().any()) / 2
    return panel.assign(x=centers, xmin=centers - half_widths, xmax=centers + half_widths)


def jitter_rows(
    panel: pd.DataFrame,
    amounts: Mapping[str, float | None],
    is_discrete: Mapping[str, bool],
    rng: RRandomState,
) -> pd.DataFrame:
    """Add uniform noise within `amounts` by axis, by default 40% of the resolution."""
    offsets = {}
    for axis, amount in amounts.items():
        if amount is None:
            amount = 0.4 * compute_resolution(panel[axis], is_discrete[axis])
        if amount > 0:
            offsets[axis] = 2 * amount * rng.draw_uniform(len(panel)) - amount
    return shift_rows(panel, offsets)


def shift_rows(panel: pd.DataFrame, offsets: Mapping[str, Any]) -> pd.DataFrame:
    """Add `offsets` by axis to all position columns of that axis."""
    names = (axis + suffix for axis in offsets for suffix in _POSITION_SUFFIXES)
    return panel.assign(**{n: panel[n] + offsets[n[0]] for n in names if n in panel})
