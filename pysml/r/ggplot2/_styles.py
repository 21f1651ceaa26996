"""Conversion of R's colors, shapes, line types and sizes to the values that plotnine draws."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..graphics._style import _parse_line_type, _to_linestyle
from ._colors import to_color

POINTS_PER_MILLIMETER = 72.27 / 25.4
PLOTNINE_UNIT = np.sqrt(np.pi)  # In points, for line widths and marker diameters.
_LINE_WIDTH_UNIT = POINTS_PER_MILLIMETER * 72 / 96  # In points.
_TRANSPARENT = "#FFFFFF00"
# By R's `pch`. The symbols 0 to 14 are open, 15 to 20 are solid, and the others use `fill`.
_MARKERS = (
    *("s", "o", "^", "+", "x", "D", "v", r"$\boxtimes$", r"$\ast$", r"$\diamondsuit$", r"$\oplus$"),
    *(r"$\bigstar$", r"$\boxplus$", r"$\otimes$", r"$\boxdot$"),
    *("s", "o", "^", "D", "o", "o", "o", "s", "D", "^", "v"),
)
_FIRST_SOLID_SHAPE, _FIRST_FILLED_SHAPE = 15, 21
# The sizes at which matplotlib's markers are as large as R's, relative to a circle.
_MARKER_SCALES = {2: 1.35, 6: 1.35, 17: 1.35, 24: 1.35, 25: 1.35, 3: 1.4, 8: 1.4, 18: 0.7, 20: 0.67}
_UNSTROKED_SHAPES = (15, 16, 17, 18)
_MATPLOTLIB_LINE_TYPES = ("dashdot", "none", "None", "-", "--", "-.", ":")


def convert_styles(data: pd.DataFrame, geom_names: set[str]) -> pd.DataFrame:
    """Return `data` with matplotlib's values, for a geom whose classes have `geom_names`."""
    data = data.copy()
    if "pointrange" in geom_names:
        data["fill"] = data["fill"].where(data["fill"].notna(), data["color"])
        data["shape"] = data["shape"].replace(dict(enumerate(_MARKERS)))
    for name in {"color", "fill"}.intersection(data):
        if not (name == "fill" and "point" in geom_names and data[name].isna().all()):
            data[name] = pd.Series(to_color(data[name]), data.index, object)
    if "linetype" in data:
        data["linetype"] = _map_distinct_values(data["linetype"], _convert_line_type)
    if "point" in geom_names:
        return _convert_points(data)
    if "size" in data and geom_names.isdisjoint(("text", "pointrange")):
        data["size"] = data["size"] * (_LINE_WIDTH_UNIT / PLOTNINE_UNIT)
    return data


def _map_distinct_values(column: pd.Series, convert: Callable[[Any], Any]) -> pd.Series:
    indices, values = pd.factorize(column, use_na_sentinel=False)
    converted = [convert(value) for value in values]
    return pd.Series([converted[index] for index in indices], column.index, object)


def _convert_line_type(line_type: Any) -> Any:
    if isinstance(line_type, tuple) or line_type in _MATPLOTLIB_LINE_TYPES:
        return line_type
    name = _parse_line_type(line_type)
    return "none" if name == "blank" else _to_linestyle(name)


def _convert_points(data: pd.DataFrame) -> pd.DataFrame:
    """A shape that is a number is R's `pch`, and any other is a marker of matplotlib."""
    is_text = data["shape"].map(lambda shape: isinstance(shape, str)).astype(bool)
    codes = pd.to_numeric(data["shape"].mask(is_text)).where(lambda code: code < len(_MARKERS))
    is_solid = codes.between(_FIRST_SOLID_SHAPE, _FIRST_FILLED_SHAPE - 1)
    is_solid |= is_text & data["fill"].isna()
    fills = data["fill"].where(data["fill"].notna() & ~(codes < _FIRST_SOLID_SHAPE), _TRANSPARENT)
    stroke_widths = data["stroke"] * _LINE_WIDTH_UNIT * 2 / 3
    diameters = 0.75 * data["size"] * POINTS_PER_MILLIMETER + stroke_widths
    diameters *= codes.map(_MARKER_SCALES).fillna(1)
    strokes = stroke_widths.mask(codes.isin(_UNSTROKED_SHAPES), 0) / PLOTNINE_UNIT
    return data.assign(
        shape=data["shape"].astype(object).where(is_text, codes.map(dict(enumerate(_MARKERS)))),
        fill=fills.mask(is_solid, data["color"]),
        stroke=strokes,
        size=diameters / PLOTNINE_UNIT - strokes,
    )
