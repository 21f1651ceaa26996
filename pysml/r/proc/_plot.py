"""The plot of a `Roc`."""

from typing import Any

import numpy as np

from .._common.numeric_arguments import read_numbers
from ..graphics._model_axes import resolve_axes
from ..graphics._primitives import draw_points, draw_polygons, draw_series
from ..graphics._style import Style
from ._area import AreaSpec
from ._coordinates import coords

# By part of the plot, its options. R's argument is the part's name, a dot and the option.
_PART_OPTIONS = {
    "identity": ("col", "lty", "lwd"),
    "grid": ("col", "lty", "lwd"),
    "print_thres": (
        "pch",
        "adj",
        "col",
        "pattern",
        "cex",
        "pattern_cex",
        "best_method",
        "best_weights",
    ),
    "print_auc": ("pattern", "x", "y", "adj", "col", "cex"),
    "auc_polygon": ("col", "lty", "density", "angle", "border"),
    "max_auc_polygon": ("col", "lty", "density", "angle", "border"),
}
EXTRA_NAMES = [f"{part}_{name}" for part, names in _PART_OPTIONS.items() for name in names]


def plot_curve(roc: Any, arguments: dict[str, Any]) -> Any:
    """Implement `Roc.plot`, whose `locals()` are `arguments`."""
    style = Style.from_call("plot", arguments, EXTRA_NAMES)
    scale, unit = roc._scale, " (%)" * roc.percent
    style = style.add_defaults(
        xlim=(scale, 0),
        ylim=(0, scale),
        xlab=f"{scale} - " * bool(style["legacy_axes"]) + f"Specificity{unit}",
        ylab=f"Sensitivity{unit}",
        identity=not style["add"],
        asp=1,
        lwd=2,
        type="l",
    )
    x, y = roc.specificities, roc.sensitivities
    ax = resolve_axes(style["ax"], style, x, y)
    if style["legacy_axes"] and not style["add"]:
        ax.xaxis.set_major_formatter(
            lambda value, _: f"{round(scale - value, 9) + 0:.{int(scale == 1)}f}"
        )
    _draw_background(ax, roc, style)
    draw_series(ax, x, y, style)
    if style["print_thres"] is not False:
        _mark_thresholds(ax, roc, style)
    if style["print_auc"]:
        _write_area(ax, roc, style)
    return ax


def _select_part(style: Style, part: str, **defaults: Any) -> Style:
    options = {name: style.arguments.get(f"{part}_{name}") for name in _PART_OPTIONS[part]}
    return Style(options).add_defaults(**defaults)


def _draw_background(ax: Any, roc: Any, style: Style) -> None:
    scale = roc._scale
    if style["max_auc_polygon"]:
        square = scale * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
        draw_polygons(ax, [square], _select_part(style, "max_auc_polygon", col="#EEEEEE"))
    if style["grid"] is not False:
        spacing = 0.1 * scale if style["grid"] is True else style["grid"]
        grid_style = _select_part(style, "grid", col="#DDDDDD", lty=3)
        steps = np.resize(read_numbers("grid", spacing), 2)
        for index, (step, draw_line) in enumerate(
            zip(steps, (ax.axvline, ax.axhline), strict=True)
        ):
            options = grid_style.select_element(index, ("col", "lty", "lwd")).get_line_options()
            for position in np.arange(0, scale + step / 2, step):
                draw_line(position, **options, **style.artist_options)
    if style["auc_polygon"]:
        _shade_area(ax, roc, _select_part(style, "auc_polygon", col="gainsboro"))
    if style["identity"]:
        options = _select_part(style, "identity", col="darkgrey", lty=1, lwd=1).get_line_options()
        ax.axline((scale, 0), (0, scale), **options, **style.artist_options)


def _shade_area(ax: Any, roc: Any, style: Style) -> None:
    from matplotlib.patches import Rectangle

    outline = np.column_stack([np.append(roc.specificities, 0), np.append(roc.sensitivities, 0)])
    draw_polygons(ax, [outline], style)
    spec = roc._area_spec or AreaSpec()
    if spec.bounds:
        low, high = spec.bounds
        window = Rectangle((low, 0), high - low, roc._scale, transform=ax.transData)
        if spec.focus == "sensitivity":
            window.set_bounds(0, low, roc._scale, high - low)
        ax.collections[-1].set_clip_path(window)


def _mark_thresholds(ax: Any, roc: Any, style: Style) -> None:
    selection = "best" if style["print_thres"] is True else style["print_thres"]
    pattern = "%.1f (%.1f%%, %.1f%%)" if roc.percent else "%.3f (%.3f, %.3f)"
    part = _select_part(style, "print_thres", pch=20, col="black", pattern=pattern)
    options = {name: value for name, value in part.arguments.items() if name.startswith("best_")}
    points = coords(roc, selection, ignore_partial_auc=True, **options).to_numpy()
    draw_points(ax, points[:, 1], points[:, 2], part)
    value_count = part["pattern"].replace("%%", "").count("%")
    for point in points:
        text = part["pattern"] % tuple(point[:value_count])
        font = part.get_font_options()
        ax.annotate(text, point[1:], (4, -4), textcoords="offset points", va="top", **font)


def _write_area(ax: Any, roc: Any, style: Style) -> None:
    spec, middle = roc._area_spec or AreaSpec(roc.percent), roc._scale / 2
    number = "%.1f%%" if roc.percent else "%.3f"
    name = "Corrected partial AUC" if spec.is_corrected else "Partial AUC" if spec.bounds else "AUC"
    values, pattern = [spec.compute_area(roc._curve)], f"{name}: {number}"
    if roc.ci is not None:
        values, pattern = [*values, *np.asarray(roc.ci)[::2]], f"{pattern} ({number}\u2013{number})"
    part = _select_part(style, "print_auc", col=style["col"], x=middle, y=middle, pattern=pattern)
    text = part["pattern"] % tuple(values[: part["pattern"].replace("%%", "").count("%")])
    ax.text(part["x"], part["y"], text, va="top", **part.get_font_options())
