"""Plots of tuning results, of importance and of resampled measures."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._core.errors import InputError, suggest_name
from ..._core.input_validation import validate_boolean, validate_float
from ...plots.axes_helpers import escape_label, resolve_axes
from .. import stats
from ._methods import get_method
from ._text import format_values

_RESAMPLING_LABELS = {
    "boot": "(Bootstrap)",
    "cv": "(Cross-Validation)",
    "repeatedcv": "(Repeated Cross-Validation)",
    "lgocv": "(Repeated Train/Test Splits)",
}


class Profile(NamedTuple):
    """A measure by candidate. `labels` has the varied parameters, from the most values down."""

    results: pd.DataFrame
    best: pd.DataFrame
    metric: str
    metric_label: str
    labels: dict[str, str]


def build_profile(model: Any, metric: str | None) -> Profile:
    """Return the values of `model`, a `Train`, that its plots show."""
    metric, results, control = metric or model.metric, model.results, model.control
    if metric not in model.perfNames:
        raise InputError(f"There is no metric {metric!r}. {suggest_name(metric, model.perfNames)}")
    labels = get_method(model.method).parameter_labels
    counts = {name: count for name in labels if (count := results[name].nunique()) > 1}
    if not counts:
        raise InputError("No tuning parameter has more than one value, so there is no plot.")
    varied = {name: labels[name] for name in sorted(counts, key=lambda name: -counts[name])}
    resampling = _RESAMPLING_LABELS.get(control.method.lower()) or control._describe_resampling()
    best = model._select_best_result()
    return Profile(results, best, metric, f"{metric} {resampling}", varied)


def _to_positions(values: pd.Series) -> Any:
    return (
        values if values.dtype.kind in "iuf" else [text.strip() for text in format_values(values)]
    )


def plot_profile(profile: Profile, highlight: bool, ax: Any) -> Any:
    results, (first, *others), ax = profile.results, profile.labels, resolve_axes(ax)
    for key, curve in results.groupby(others, observed=True) if others else [((), results)]:
        label = escape_label(", ".join(format_values([value], 4)[0] for value in key))
        curve = curve.sort_values(first)
        ax.plot(_to_positions(curve[first]), curve[profile.metric], "o-", label=label, mfc="none")
    if validate_boolean("highlight", highlight):
        best = profile.best
        ax.plot(_to_positions(best[first]), best[profile.metric], "kD", ms=11, mfc="none")
    ax.set(xlabel=profile.labels[first], ylabel=escape_label(profile.metric_label))
    ax.grid(alpha=0.3)
    if others:
        ax.legend(title=", ".join(profile.labels[name] for name in others), fontsize="small")
    return ax


def plot_importance(table: pd.DataFrame, ax: Any) -> Any:
    """Draw the rows of `table` from the top down, with a color for each column."""
    ax, positions = resolve_axes(ax), np.arange(len(table))[::-1]
    offsets = np.linspace(0.4, -0.4, table.shape[1] + 2)[1:-1]
    for offset, (name, values) in zip(offsets, table.items(), strict=True):
        ax.hlines(positions + offset, 0, values, colors="0.6", linewidth=0.8)
        ax.plot(values, positions + offset, "o", label=escape_label(name))
    ax.set_yticks(positions, [escape_label(name) for name in table.index])
    ax.set(xlabel="Importance")
    if table.shape[1] > 1:
        ax.legend(fontsize="small")
    return ax


def _iterate_panels(
    tables: Mapping[str, pd.DataFrame], statistic: str, ax: Any
) -> Iterator[tuple[Any, pd.DataFrame]]:
    """Yield labeled axes for each table, whose columns are sorted by the first's `statistic`."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(1, len(tables), sharey=True, layout="constrained")[1]
    if len(panels := np.ravel(ax)) != len(tables):
        raise InputError(f"ax must have {len(tables)} axes, one per metric, not {len(panels)}.")
    models = next(iter(tables.values())).agg(statistic).sort_values(kind="stable").index
    for panel, (metric, table) in zip(panels, tables.items(), strict=True):
        yield panel, table[models]
        panel.set_yticks(range(len(models)), [escape_label(name) for name in models])
        panel.set(xlabel=escape_label(metric), ylim=(-0.6, len(models) - 0.4))


def plot_distributions(tables: Mapping[str, pd.DataFrame], ax: Any) -> list[Any]:
    panels = []
    for panel, table in _iterate_panels(tables, "median", ax):
        for position, (_, column) in enumerate(table.items()):
            if len(values := column.dropna().to_numpy()):
                draw_box(panel, position, values, is_vertical=False)
        panels.append(panel)
    return panels


def draw_box(ax: Any, position: int, values: Any, is_vertical: bool) -> None:
    """Draw a box between the hinges of `values`, with a dot at their median."""
    _, lower, median, upper, _ = stats.fivenum(values)
    reach = 1.5 * (upper - lower)
    is_inside = (values >= lower - reach) & (values <= upper + reach)

    def draw_points(points: Any, offsets: Any, style: str, **options: Any) -> None:
        positions = position + np.broadcast_to(offsets, np.shape(points))
        ax.plot(*((positions, points) if is_vertical else (points, positions)), style, **options)

    draw_points([lower, lower, upper, upper, lower], [-0.25, 0.25, 0.25, -0.25, -0.25], "C0-")
    draw_points([values[is_inside].min(), lower, np.nan, upper, values[is_inside].max()], 0, "C0--")
    draw_points([median], 0, "ko")
    draw_points(values[~is_inside], 0, "C0o", mfc="none")


def plot_means(tables: Mapping[str, pd.DataFrame], conf_level: float, ax: Any) -> list[Any]:
    level, panels = validate_float("conf_level", conf_level, exclusive_minimum=0, maximum=1), []
    for panel, table in _iterate_panels(tables, "mean", ax):
        quantiles = stats.qt((1 + level) / 2, table.count().to_numpy() - 1)
        margins = quantiles * table.sem().to_numpy()
        panel.errorbar(table.mean(), range(table.shape[1]), xerr=margins, fmt="o", capsize=4)
        panel.set_title(f"Confidence level: {level:g}", fontsize="small")
        panels.append(panel)
    return panels
