"""The colors of the boxes, from the argument `box_palette`."""

import re
from typing import Any

import numpy as np

from ..._core.types import Floats
from ..graphics._coercion import flatten_values
from ..graphics._colors import to_rgba
from ..rpart._node_table import NodeTable

# The darkest color of each named palette. Black text is readable on all of them.
_HUES = {
    "Grays Greys Gy": "#A6A6A6",
    "Greens Gn": "#6DBE75",
    "Blues Bu Bl": "#6AAEDB",
    "Browns Bn": "#C79A68",
    "Oranges Or": "#F9993F",
    "Reds Rd": "#F4705A",
    "Purples Pu": "#A698CE",
    "Yl": "#F5E050",
}
_HUE_BY_NAME = {name.lower(): hue for names, hue in _HUES.items() for name in names.split()}
_CLASS_HUES = (
    *(_HUE_BY_NAME[name] for name in ("or", "bu", "gn", "pu", "rd", "gy", "yl", "bn")),
    *("#55C7C0", "#EE8FC4", "#B5C94A", "#8898B0"),
)
_MIN_SATURATION = 0.15


def compute_box_colors(
    nodes: NodeTable, palette: Any, threshold: float | None
) -> tuple[Floats, dict[str, Any]]:
    """Return an RGBA row per node, and the color of each class if the boxes need a legend.

    A palette of two hues changes from one to the other at the fitted value `threshold`.
    """
    names = flatten_values(palette).tolist() or [0]
    is_named = len(names) == 1 and isinstance(names[0], str)
    is_reversed = is_named and names[0].startswith("-")
    if is_reversed:
        names = [names[0][1:]]
    is_automatic = is_named and names[0].lower() == "auto"
    if len(nodes.class_names) > 2:
        if is_automatic:
            hues = list(_CLASS_HUES)
        else:
            hues = [hue for name in names for hue in _parse_hues(name) or [name]]
        return _color_by_class(nodes, to_rgba(hues[:: -1 if is_reversed else 1]))
    is_binary = len(nodes.class_names) == 2
    values = nodes.probabilities[:, -1] if is_binary else nodes.values
    if is_automatic:
        names = ["BuGn" if is_binary else "Blues"]
    hues = _parse_hues(names[0]) if is_named else []
    colors = to_rgba(hues or names)[:: -1 if is_reversed else 1]
    ranks = _rank_values(values)
    if len(hues) == 1:
        return _blend_with_white(colors, 1 - ranks if is_reversed else ranks), {}
    if len(colors) == 2 and (hues or is_binary or threshold is not None):
        default_threshold = 0.5 if is_binary else np.median(values)
        distances = values - (default_threshold if threshold is None else threshold)
        saturations = abs(distances) / (abs(distances).max() or 1) if hues else 1 + 0 * values
        return _blend_with_white(colors[(distances > 0).astype(int)], saturations), {}
    return colors[np.minimum(ranks * len(colors), len(colors) - 1).astype(int)], {}


def _parse_hues(name: Any) -> list[str]:
    """Return the hues of a named palette such as "Blues" or "RdYlGn", or none for a color."""
    text = str(name).lower()
    parts = [text] if text in _HUE_BY_NAME else re.findall("..?", text)
    return [_HUE_BY_NAME[part] for part in parts] if set(parts) <= set(_HUE_BY_NAME) else []


def _rank_values(values: Floats) -> Floats:
    """Return the rank of each of `values` among the distinct ones, scaled to [0, 1]."""
    ranks = np.unique(values, return_inverse=True)[1]
    return np.asarray(ranks / ranks.max(initial=1))


def _blend_with_white(colors: Floats, saturations: Floats) -> Floats:
    shares = (_MIN_SATURATION + (1 - _MIN_SATURATION) * saturations)[:, None]
    blended = np.clip(shares * colors + (1 - shares), 0, 1)
    blended[:, 3] = colors[:, 3]
    return blended


def _color_by_class(nodes: NodeTable, colors: Floats) -> tuple[Floats, dict[str, Any]]:
    """Give each class one of `colors`, which is paler where the class is less probable."""
    class_colors = np.resize(colors, (len(nodes.class_names), 4))
    certainties = nodes.probabilities[np.arange(len(nodes.values)), nodes.class_indices]
    is_unambiguous = len(colors) >= len(nodes.class_names)
    legend = dict(zip(nodes.class_names, class_colors, strict=True)) if is_unambiguous else {}
    return _blend_with_white(class_colors[nodes.class_indices], certainties), legend
