"""The statistics that replace plotnine's, and their application to each group of a layer."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...plots.layers import counts, curves, distributions
from ...plots.layers.panels import Axis, Statistic, StatisticInput
from ._smoothing import compute_smooth


class StatisticSpec(NamedTuple):
    """A statistic, the aesthetics that it needs, and the default mapping of its results."""

    compute: Statistic
    required_names: tuple[str, ...]
    default_mapping: Mapping[str, str] = {}


# By the name of plotnine's stat. "align" is that of a stacked area.
STATISTICS = {
    "align": StatisticSpec(curves.align_area, ("x", "y")),
    "bin": StatisticSpec(counts.count_bins, ("x",), {"y": "count"}),
    "boxplot": StatisticSpec(distributions.compute_boxplot, ("x", "y")),
    "contour": StatisticSpec(curves.trace_contours, ("x", "y", "z")),
    "count": StatisticSpec(counts.count_positions, ("x",), {"y": "count"}),
    "density": StatisticSpec(distributions.compute_density, ("x",), {"y": "density"}),
    "ecdf": StatisticSpec(distributions.compute_ecdf, ("x",), {"y": "ecdf"}),
    "ellipse": StatisticSpec(curves.compute_ellipse, ("x", "y")),
    "function": StatisticSpec(curves.evaluate_function, (), {"y": "fx"}),
    "qq": StatisticSpec(
        distributions.compute_qq_points, ("sample",), {"x": "theoretical", "y": "sample"}
    ),
    "qq_line": StatisticSpec(distributions.compute_qq_line, ("sample",)),
    "smooth": StatisticSpec(compute_smooth, ("x", "y")),
    "sum": StatisticSpec(counts.count_points, ("x", "y"), {"size": "n"}),
    "summary": StatisticSpec(distributions.summarize_positions, ("x", "y")),
    "ydensity": StatisticSpec(distributions.compute_violin, ("x", "y")),
}


def apply_statistic(
    name: str, data: pd.DataFrame, parameters: Mapping[str, Any], get_axis: Callable[[int], Axis]
) -> pd.DataFrame:
    """Compute the statistic `name` from the finite rows of each group in each panel."""
    spec, panels = STATISTICS[name], []
    data = data[np.isfinite(data[list(spec.required_names)].to_numpy(float)).all(axis=1)]
    constant_names = _list_constant_columns(data)
    for panel_number, panel in data.groupby("PANEL", observed=True):
        inputs, tables = StatisticInput(parameters, data, panel, get_axis(panel_number)), []
        for _, group in panel.groupby("group"):
            if len(table := spec.compute(group, inputs).reset_index(drop=True)):
                names = [column for column in constant_names if column not in table]
                constants = group[names].iloc[np.zeros(len(table), int)].reset_index(drop=True)
                tables.append(pd.concat([table, constants], axis=1))
        if tables and name == "ydensity":
            tables = [distributions.scale_violins(pd.concat(tables), parameters["scale"])]
        panels += tables
    result = pd.concat(panels, ignore_index=True) if panels else data.iloc[:0]
    if "piece" in result:
        result["group"] = result.groupby(["PANEL", "group", "piece"], observed=True).ngroup() + 1
    return result


def _list_constant_columns(data: pd.DataFrame) -> list[str]:
    """Return the columns that have one value in every group, which the result inherits."""
    value_counts = data.groupby(["PANEL", "group"], observed=True).nunique(dropna=False).max()
    return ["PANEL", "group", *value_counts.index[value_counts <= 1]]
