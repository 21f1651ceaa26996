"""The plot of a `Performance`."""

from typing import Any, NamedTuple

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.number_format import format_number
from ..._core.types import Floats
from ...metrics.curve_averages import build_common_grid, interpolate_curve, replace_infinite_cutoff
from .._common.numeric_arguments import read_numbers
from ..graphics._colors import to_rgba
from ..graphics._model_axes import resolve_axes
from ..graphics._primitives import draw_points, draw_segments, draw_series
from ..graphics._style import GRAPHICAL_PARAMETER_NAMES, Style

_PREFIXES = ("text_", "points_", "plotCI_", "boxplot_")
_EXTRA_NAMES = (
    *(prefix + name for prefix in _PREFIXES for name in GRAPHICAL_PARAMETER_NAMES),
    *("colorkey_pos", "colorkey_relwidth", "downsampling"),
)
# By method of averaging, the index in `_Curve` of the values at which the runs are aligned.
_ALIGNED_FIELDS = {"vertical": 0, "horizontal": 1, "threshold": 2}
_SPREAD_POINT_COUNT = 11
_COLOR_COUNT = 256


class _Curve(NamedTuple):
    x: Floats
    y: Floats
    cutoffs: Floats


def plot_performance(performance: Any, arguments: dict[str, Any]) -> Any:
    """Implement `Performance.plot`, whose `locals()` are `arguments`."""
    style = Style.from_call("plot", arguments, _EXTRA_NAMES)
    method = input_validation.match_option("avg", style["avg"], ["none", *_ALIGNED_FIELDS])
    runs = _list_curves(performance, style, method)
    curves = runs
    labels = [performance.x_name, performance.y_name]
    if method != "none":
        field = _ALIGNED_FIELDS[method]
        grid = build_common_grid([run[field] for run in runs])
        curves = [_Curve(*_align_curves(runs, field, grid).mean(axis=0))]
        labels = [
            s if k == field else f"Average {s[0].lower()}{s[1:]}" for k, s in enumerate(labels)
        ]
    style = style.add_defaults(xlab=labels[0], ylab=labels[1], type="l")
    x, y, cutoffs = np.concatenate(curves, axis=1)
    ax = resolve_axes(style["ax"], style, x, y)
    if method != "none":
        _draw_spread(ax, runs, _ALIGNED_FIELDS[method], style)
    colors = _create_color_scale(ax, cutoffs, style) if style["colorize"] else None
    for index, curve in enumerate(curves):
        run_style = style.select_element(index, ("col", "lty", "lwd"))
        if colors:
            endpoints = [curve.x[:-1], curve.y[:-1], curve.x[1:], curve.y[1:]]
            _draw_colored_segments(ax, endpoints, colors.to_rgba(curve.cutoffs[:-1]), run_style)
        else:
            draw_series(ax, curve.x, curve.y, run_style)
        if style["print_cutoffs_at"] is not None:
            _mark_cutoffs(ax, curve, style)
    return ax


def _list_curves(performance: Any, style: Style, method: str) -> list[_Curve]:
    if not performance.x_values:
        raise InputError(f"{performance.y_name!r} is one number per run, so it has no curve.")
    needs_cutoffs = style["colorize"] or style["print_cutoffs_at"] is not None
    if (needs_cutoffs or method == "threshold") and not performance.alpha_values:
        raise InputError(
            'colorize, print_cutoffs_at and avg="threshold" need a curve of two measures, such as '
            'performance(p, "tpr", "fpr").'
        )
    cutoffs = [replace_infinite_cutoff(values) for values in performance.alpha_values]
    return list(
        map(_Curve, performance.x_values, performance.y_values, cutoffs or performance.x_values)
    )


def _align_curves(runs: list[_Curve], field: int, positions: Floats) -> Floats:
    """Return an array by run, field and position."""
    aligned = np.array(
        [[interpolate_curve(run[field], values, positions) for values in run] for run in runs]
    )
    aligned[:, field] = positions
    return aligned


def _draw_spread(ax: Any, runs: list[_Curve], field: int, style: Style) -> None:
    kinds = ("none", "stddev", "stderror", "boxplot")
    kind = input_validation.match_option("spread_estimate", style["spread_estimate"], kinds)
    if kind == "none" or len(runs) < 2:
        return
    positions = build_common_grid([run[field] for run in runs], _SPREAD_POINT_COUNT)
    if style["show_spread_at"] is not None:
        positions = read_numbers("show_spread_at", style["show_spread_at"])
    aligned = _align_curves(runs, field, positions)
    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim()}
    means = aligned.mean(axis=0)
    for axis in {0, 1} - {field}:
        if kind == "boxplot":
            half_width = abs(np.ptp(limits["xlim" if axis else "ylim"])) / 50
            _draw_boxes(ax, aligned[:, axis], means[1 - axis], half_width, axis, style)
            continue
        divisor = np.sqrt(len(runs)) if kind == "stderror" else 1
        errors = style["spread_scale"] * aligned[:, axis].std(axis=0, ddof=1) / divisor
        color = _select_prefixed(style, "plotCI_").get_line_options()["color"]
        ax.errorbar(*means[:2], **{f"{'xy'[axis]}err": errors}, fmt="none", capsize=3, color=color)
    ax.set(**limits)


def _draw_boxes(
    ax: Any, values: Floats, centers: Floats, half_width: float, axis: int, style: Style
) -> None:
    """Draw the quartiles and the range of each column of `values`, along `axis`."""
    lowest, lower, median, upper, highest = np.quantile(values, np.linspace(0, 1, 5), axis=0)
    left, right = centers - half_width, centers + half_width
    segments = [
        *([left, level, right, level] for level in (lower, median, upper)),
        *([side, lower, side, upper] for side in (left, right)),
        [centers, lowest, centers, lower],
        [centers, upper, centers, highest],
    ]
    endpoints = np.concatenate(segments, axis=1)
    draw_segments(
        ax, endpoints if axis else endpoints[[1, 0, 3, 2]], _select_prefixed(style, "boxplot_")
    )


def _select_prefixed(style: Style, prefix: str) -> Style:
    items = style.arguments.items()
    return Style({k.removeprefix(prefix): value for k, value in items if k.startswith(prefix)})


def _create_color_scale(ax: Any, cutoffs: Floats, style: Style) -> Any:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize, hsv_to_rgb

    if style["colorize_palette"] is None:
        hues = np.linspace(2 / 3, 0, _COLOR_COUNT)
        palette = hsv_to_rgb(np.column_stack([hues, np.ones((_COLOR_COUNT, 2))]))
    else:
        palette = to_rgba(style["colorize_palette"])
    scale = ScalarMappable(Normalize(cutoffs.min(), cutoffs.max()), ListedColormap(palette))
    if style.arguments.get("colorkey", not style["add"]):
        ax.figure.colorbar(scale, cax=ax.inset_axes([1.02, 0, 0.03, 1]), label="Cutoff")
    return scale


def _draw_colored_segments(ax: Any, endpoints: list[Floats], colors: Floats, style: Style) -> None:
    draw_segments(ax, endpoints, style, capstyle="round")
    ax.collections[-1].set_color(colors)


def _mark_cutoffs(ax: Any, curve: _Curve, style: Style) -> None:
    cutoffs = read_numbers("print_cutoffs_at", style["print_cutoffs_at"])
    x, y = (interpolate_curve(curve.cutoffs, values, cutoffs) for values in (curve.x, curve.y))
    draw_points(ax, x, y, _select_prefixed(style, "points_"))
    text_style = _select_prefixed(style, "text_")
    for cutoff, point in zip(cutoffs, zip(x, y, strict=True), strict=True):
        label = format_number(round(cutoff, 2))
        options = text_style.get_font_options()
        ax.annotate(label, point, (4, -4), textcoords="offset points", va="top", **options)
