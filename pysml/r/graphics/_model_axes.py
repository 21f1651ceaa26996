"""The axes of a model's plot that can add to the current one, as R's `add = TRUE` does."""

from typing import Any

from ._axes import draw_titles, prepare_axes, set_limits
from ._style import Style


def resolve_axes(ax: Any, style: Style, x: Any, y: Any) -> Any:
    """Return `ax`, or else a panel of the device. Unless `add` is set, it is fitted to the data."""
    if ax is None:
        return prepare_axes(style, x, y)
    if not style["add"]:
        set_limits(ax, style, x, y)
        draw_titles(ax, style)
    return ax
