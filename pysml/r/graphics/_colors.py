"""Parsing and construction of R's color specifications: names, hex codes and palette indices."""

import colorsys
import re
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError, suggest_name
from ..._core.types import Floats
from ._coercion import flatten_values, recycle_vectors
from ._color_names import build_color_table

_PALETTE = ("#000000", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")
_HEX_CODE = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")


def to_rgba(col: Any) -> Floats:
    """Convert colors to one RGBA row each, in [0, 1]. Missing values and 0 are transparent."""
    indices, unique_colors = pd.factorize(flatten_values(col))
    codes = [_parse_color(color) for color in unique_colors.tolist()]
    rows = [list(bytes.fromhex(code[1:].ljust(8, "F"))) for code in codes]
    # `factorize` gives missing values the index -1, which selects the appended transparent row.
    return np.array([*rows, [255, 255, 255, 0]])[indices if len(indices) else [-1]] / 255


def _parse_color(color: Any) -> str:
    """Return the hex code, of six or eight digits, for a palette index, name or hex code."""
    if not isinstance(color, str) or color.isdigit():
        index = input_validation.validate_integer("A palette index", float(color))
        return _PALETTE[(index - 1) % len(_PALETTE)] if index else _parse_color("transparent")
    name, code_by_name = color.lower().replace(" ", ""), build_color_table()
    if _HEX_CODE.fullmatch(name):
        return name if len(name) > 5 else "#" + "".join(2 * digit for digit in name[1:])
    if name not in code_by_name:
        raise InputError(f"Unknown color {color!r}. {suggest_name(name, code_by_name)}")
    return code_by_name[name]


def format_hex_codes(intensities: Any) -> Any:
    """Format RGB or RGBA rows with `intensities` in [0, 1] as an array of hex codes."""
    if not np.all((intensities >= 0) & (intensities <= 1)):
        raise InputError("Color intensities must be between 0 and 1, or 0 and maxColorValue.")
    rows = (255 * intensities + 0.5).astype(np.uint8)
    return np.array(["#" + row.tobytes().hex().upper() for row in rows], object)


def _encode_channels(rgb_channels: Any, alpha: Any) -> Any:
    """Recycle the channels and return their hex codes, as a string if there is only one."""
    channels = dict(zip(("red", "green", "blue"), rgb_channels, strict=True))
    if alpha is not None:
        channels["alpha"] = alpha
    codes = format_hex_codes(np.transpose(recycle_vectors(**channels)))
    return codes[0] if len(codes) == 1 else codes


def colors() -> Any:
    """Return the names of R's built-in colors.

    Returns
    -------
    ndarray of str
        The 657 names, in R's order.
    """
    return np.array(list(build_color_table())[1:], object)


colours = colors


def palette() -> Any:
    """Return the colors that the palette indices 1 to 8 denote.

    Returns
    -------
    ndarray of str
        R's default palette, as names and hex codes. Larger indices wrap around.
    """
    return np.array(["black", *_PALETTE[1:-1], "gray62"], object)


def rgb(
    red: Any, green: Any = None, blue: Any = None, alpha: Any = None, maxColorValue: float = 1
) -> Any:
    """Create colors from red, green and blue intensities.

    Parameters
    ----------
    red : float or array-like
        The red intensities. Without `green` and `blue`, a matrix with one column per channel.
    green, blue : float or array-like, optional
        The green and blue intensities. All channels are recycled to the longest.
    alpha : float or array-like, optional
        The opacity, from 0 (transparent) to `maxColorValue` (opaque).
    maxColorValue : float, default=1
        The value of full intensity, usually 1 or 255.

    Returns
    -------
    str or ndarray of str
        Hex codes of the form "#RRGGBB", or "#RRGGBBAA" with `alpha`; a string if there is only
        one.

    Examples
    --------
    >>> from pysml.r import graphics
    >>> graphics.rgb(1, 0, 0, alpha=0.5)
    '#FF000080'
    """
    if green is None and blue is None and np.ndim(red) == 2:
        red, green, blue = np.transpose(np.asarray(red))[:3]
    maximum = input_validation.validate_float("maxColorValue", maxColorValue, exclusive_minimum=0)
    channels = np.array(recycle_vectors(red=red, green=green, blue=blue))
    channels = np.floor(channels) if maximum == 255 else channels
    opacity = None if alpha is None else flatten_values(alpha) / maximum
    return _encode_channels(channels / maximum, opacity)


def hsv(h: Any = 1, s: Any = 1, v: Any = 1, alpha: Any = None) -> Any:
    """Create colors from hue, saturation and value.

    Parameters
    ----------
    h, s, v : float or array-like, default=1
        The hue, saturation and value (brightness) in [0, 1], recycled to the longest.
    alpha : float or array-like, optional
        The opacity, from 0 (transparent) to 1 (opaque).

    Returns
    -------
    str or ndarray of str
        Hex codes of the form "#RRGGBB", or "#RRGGBBAA" with `alpha`; a string if there is only
        one.
    """
    triples = zip(*recycle_vectors(h=h, s=s, v=v), strict=True)
    rows = [colorsys.hsv_to_rgb(*triple) for triple in triples]
    return _encode_channels(np.reshape(rows, (-1, 3)).T, alpha)


def gray(level: Any, alpha: Any = None) -> Any:
    """Create shades of gray.

    Parameters
    ----------
    level : float or array-like
        The intensity, from 0 (black) to 1 (white).
    alpha : float or array-like, optional
        The opacity, from 0 (transparent) to 1 (opaque).

    Returns
    -------
    str or ndarray of str
        Hex codes of the form "#RRGGBB", or "#RRGGBBAA" with `alpha`; a string if there is only
        one.
    """
    return _encode_channels([level] * 3, alpha)


grey = gray


def adjustcolor(
    col: Any, alpha_f: float = 1, red_f: float = 1, green_f: float = 1, blue_f: float = 1
) -> Any:
    """Scale the channels of colors, typically to make them translucent.

    Parameters
    ----------
    col : color or array-like
        Color names, hex codes or palette indices.
    alpha_f, red_f, green_f, blue_f : float, default=1
        The multipliers of the opacity and of the three intensities. Results are clipped to
        [0, 1].

    Returns
    -------
    str or ndarray of str
        Hex codes of the form "#RRGGBBAA"; a string if there is only one.
    """
    channels = np.clip(to_rgba(col) * [red_f, green_f, blue_f, alpha_f], 0, 1).T
    return _encode_channels(channels[:3], channels[3])


def col2rgb(col: Any, alpha: bool = False) -> Any:
    """Convert colors to red, green and blue intensities.

    Parameters
    ----------
    col : color or array-like
        Color names, hex codes or palette indices.
    alpha : bool, default=False
        Whether to include the opacity as a fourth row.

    Returns
    -------
    ndarray of int
        Intensities from 0 to 255, with one row per channel and one column per color.
    """
    return np.rint(255 * to_rgba(col)).astype(int).T[: 4 if alpha else 3]
