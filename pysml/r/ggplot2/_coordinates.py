"""Numeric coordinate limits on an axis with levels, which plotnine would take for levels."""

from typing import Any

from ._plotnine import plotnine
from ._scales import is_discrete_scale

_DISCRETE_EXPANSION = 0.6  # On each side, in units of the distance between levels.


def remove_discrete_limits(coord: Any, scales: Any) -> dict[str, Any]:
    """Remove from `coord` the limits of each axis with a discrete scale, and return them."""
    removed = {}
    for axis in "xy":
        limits = getattr(coord.limits, axis)
        if limits is not None and is_discrete_scale(scales.get_scales(axis)):
            removed[axis] = limits
            setattr(coord.limits, axis, None)
    return removed


def apply_discrete_limits(coord: Any, layout: Any, limits_by_axis: dict[str, Any]) -> None:
    """Set each panel's range. The levels are at 1, 2 and so on, and None keeps an end."""
    margin = _DISCRETE_EXPANSION * bool(coord.expand)
    is_flipped = isinstance(coord, plotnine.coord_flip)
    for axis, limits in limits_by_axis.items():
        for panel in layout.panel_params:
            view = panel.x if (axis == "x") != is_flipped else panel.y
            ends = zip(limits, view.range, (-margin, margin), strict=True)
            view.range = tuple(old if end is None else end + shift for end, old, shift in ends)
