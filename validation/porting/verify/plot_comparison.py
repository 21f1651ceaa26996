"""Comparison of the layer data of a port's plots with those of `ggplot_build`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...core.comparison import SENSITIVITY_FACTOR
from ...core.tolerances import PORT
from .findings import EffectFinding
from .plot_data import LayerData, PlotData
from .snapshots import Step
from .units import Provenance

_AXIS_BY_COLUMN = dict.fromkeys(("lower", "middle", "upper", "se", "intercept"), "y")
_SORT_DECIMALS = 7  # In units of the axis.


class _RPlot(NamedTuple):
    step_index: int
    data: PlotData
    limit: float


def compare_plots(
    r_steps: Sequence[Step],
    python_steps: Sequence[Step],
    provenances: Sequence[Provenance],
    first_lines: Sequence[int] | None,
) -> Iterator[EffectFinding]:
    """Yield a finding for each plot of the port. A plot that it draws in R has none.

    `first_lines` has the port's first line for each statement. Without them only the order counts.
    """
    r_plots: dict[int | None, list[_RPlot]] = {}
    for index, step in enumerate(r_steps):
        limit = max(provenances[index].tolerance.limit, PORT.limit)
        plots = r_plots.setdefault(index if first_lines else None, [])
        plots += (_RPlot(index, plot, limit) for plot in step.plots)
    python_plots: dict[int | None, list[PlotData]] = {}
    for step in python_steps:
        key = bisect_right(first_lines, step.line) - 1 if first_lines else None
        python_plots.setdefault(key, []).extend(step.plots)
    for key, actual_plots in python_plots.items():
        yield from _compare_sequences(r_plots.get(key, []), actual_plots)


def _compare_sequences(expected: list[_RPlot], actual: list[PlotData]) -> Iterator[EffectFinding]:
    """Pair the plots in order. If R has more, those that the port lacks may be anywhere."""
    start = 0
    for index, plot in enumerate(actual[: len(expected)]):
        end = max(len(expected) - len(actual) + index, start) + 1
        for partner_index in range(start, end):
            if not (finding := _compare_plot(expected[partner_index], plot)).problem:
                break
        else:
            partner_index, finding = start, _compare_plot(expected[start], plot)
        yield finding
        start = partner_index + 1


def _compare_plot(expected: _RPlot, actual: PlotData) -> EffectFinding:
    """A difference within the movement of R's own curves is ill-conditioned."""
    problem = _find_plot_problem(expected, actual, movement_factor=0)
    movement = max((layer.movement for layer in expected.data.layers), default=0)
    if not (problem and movement):
        return EffectFinding(expected.step_index, "the plot", problem)
    sensitivity = (
        f"I{problem[1:]}. A perturbation that should not matter moves R's curve by {movement:.1e}."
    )
    problem = _find_plot_problem(expected, actual, SENSITIVITY_FACTOR)
    return EffectFinding(expected.step_index, "the plot", problem, "" if problem else sensitivity)


def _find_plot_problem(r_plot: _RPlot, actual: PlotData, movement_factor: float) -> str:
    """Describe the first difference, or return "".

    The limit is that of `r_plot` in units of each axis, or `movement_factor` times the movement.
    """
    expected = r_plot.data
    if expected.error_message:
        return f"R's layers could not be recorded ({expected.error_message})"
    if expected.panel_cells != actual.panel_cells:
        shapes = map(_describe_panels, (expected, actual))
        return "R has {} and the port {}".format(*shapes)
    if len(expected.layers) != len(actual.layers):
        return f"R has {len(expected.layers)} layers and the port {len(actual.layers)}"
    for number, (r_layer, layer) in enumerate(zip(expected.layers, actual.layers, strict=True), 1):
        curve_limit = movement_factor * r_layer.movement
        if problem := _find_layer_problem(r_layer, layer, r_plot.limit, curve_limit):
            return f"in layer {number} ({r_layer.geoms[0]}), {problem}"
    return ""


def _describe_panels(plot: PlotData) -> str:
    rows, columns = np.reshape(plot.panel_cells, (2, -1))
    return f"{len(rows)} panels in {rows.max()} x {columns.max()} cells"


def _find_layer_problem(
    expected: LayerData, actual: LayerData, limit: float, curve_limit: float
) -> str:
    if set(expected.geoms).isdisjoint(actual.geoms):
        return f"the port has geom_{actual.geoms[0]}"
    if "blank" in expected.geoms or not (len(expected.numbers) or len(actual.numbers)):
        return ""
    numbers = expected.numbers.dropna(axis=1, how="all")
    if len(actual.numbers) and (missing := numbers.columns.difference(actual.numbers.columns)).size:
        return f"the port lacks {', '.join(missing)}"
    if expected.numbers.reindex(columns=["ymin"])["ymin"].isna().all() and _has_band(actual):
        return "only the port has a confidence band"
    units = _compute_units(numbers)
    limits = units * limit
    for name in {"y", "ymin", "ymax", "se"}.intersection(limits.index):
        limits[name] = max(limits[name], curve_limit)
    tables = [_build_table(layer, units) for layer in (expected, actual)]
    if "contour" in expected.geoms:  # The order of the lines and their first points are arbitrary.
        tables = [
            table.loc[_round_numbers(table, units).drop_duplicates().index, units.index]
            for table in tables
        ]
    if len(tables[0]) != len(tables[1]):
        return f"R has {len(tables[0])} rows and the port {len(tables[1])}"
    if not _find_table_problem(tables, limits):
        return ""
    is_ordered = expected.geoms[0] in ("path", "polygon")
    return _find_table_problem([_sort_rows(table, units, is_ordered) for table in tables], limits)


def _has_band(layer: LayerData) -> bool:
    return "smooth" in layer.geoms and "ymin" in layer.numbers


def _compute_units(numbers: pd.DataFrame) -> pd.Series:
    """The unit of a position is the range of its axis in the layer, and so for other columns."""
    finite = numbers.where(np.isfinite(numbers))
    axes = [name[0] if name[0] in "xy" else _AXIS_BY_COLUMN.get(name, name) for name in numbers]
    is_location = ~numbers.columns.isin(["se"])
    upper = finite.max().where(is_location).groupby(axes).transform("max")
    lower = finite.min().where(is_location).groupby(axes).transform("min")
    # The limit of a constant must not be below its rounding error.
    units = np.maximum(upper - lower, PORT.limit * np.maximum(upper.abs(), lower.abs()))
    return units.where(upper > lower, upper.abs()).replace(0, 1).fillna(1)


def _build_table(layer: LayerData, units: pd.Series) -> pd.DataFrame:
    """Join the columns of the rows that have a position."""
    numbers = layer.numbers.reindex(columns=units.index)
    if "area" in layer.geoms and {"ymin", "ymax"} <= set(numbers):  # Either may be the baseline.
        numbers[["ymin", "ymax"]] = np.sort(numbers[["ymin", "ymax"]], axis=1)
    table = numbers.join(layer.partitions.drop(columns=units.index, errors="ignore"))
    if layer.labels:
        table["label"] = pd.Series(layer.labels, dtype=object)
    return table.dropna(subset=units.index.intersection(["x", "y"]))


def _round_numbers(table: pd.DataFrame, units: pd.Series) -> pd.DataFrame:
    return (table[units.index] / units).round(_SORT_DECIMALS)


def _sort_rows(table: pd.DataFrame, units: pd.Series, is_ordered: bool) -> pd.DataFrame:
    """Sort by position, or only by panel and group if the order of the rows `is_ordered`."""
    keys = _round_numbers(table, units).filter(["PANEL"] if is_ordered else units.index)
    keys = keys.join(table.filter(["group"]))
    return table.loc[keys.sort_values(list(keys), kind="stable").index]


def _find_table_problem(tables: list[pd.DataFrame], limits: pd.Series) -> str:
    expected, actual = tables
    for name in expected:
        r_values, values = (
            t[name].to_numpy() if name in t else np.zeros(len(t)) for t in (expected, actual)
        )
        if name in limits:
            is_equal = np.isclose(values, r_values, rtol=0, atol=limits[name], equal_nan=True)
        elif name == "label":
            is_equal = r_values == values
        elif np.array_equal(pd.factorize(r_values)[0], pd.factorize(values)[0]):
            continue
        else:
            return f"the rows are divided differently by {name}"
        if not is_equal.all():
            index = np.argmin(is_equal)
            return (
                f"{name} differs in {np.sum(~is_equal)} of {len(values)} rows, such as "
                f"{r_values[index]} in R and {values[index]} in the port"
            )
    return ""
