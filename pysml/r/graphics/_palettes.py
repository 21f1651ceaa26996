"""Color sequences of any length."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.types import Floats
from ._colors import col2rgb, format_hex_codes, gray, hsv


def colorRampPalette(colors: Any) -> Callable[[int], Any]:
    """Create a palette function that interpolates linearly between colors in RGB space.

    Parameters
    ----------
    colors : array-like
        The equally spaced color stops, as names, hex codes or palette indices.

    Returns
    -------
    callable
        A function that takes a count `n` and returns an array of `n` hex codes.

    Examples
    --------
    >>> from pysml.r import graphics
    >>> graphics.colorRampPalette(["red", "blue"])(3).tolist()
    ['#FF0000', '#7F007F', '#0000FF']
    """
    stops = col2rgb(colors)

    def interpolate_colors(n: int) -> Any:
        locations = np.linspace(0, stops.shape[1] - 1, input_validation.validate_integer("n", n))
        channels = [np.interp(locations, np.arange(len(row)), row) for row in stops]
        return format_hex_codes(np.floor(np.transpose(channels)) / 255)

    return interpolate_colors


def _encode_hsv_segments(segments: list[Floats], alpha: Any, reverse: bool) -> Any:
    """Concatenate `segments`, which have one HSV row per color, into an array of hex codes."""
    hue, saturation, value = np.concatenate(segments).T
    codes = np.array(hsv(hue % 1, saturation, value, alpha), object, ndmin=1)
    return codes[::-1] if reverse else codes


def rainbow(
    n: int,
    s: float = 1,
    v: float = 1,
    start: float = 0,
    end: float | None = None,
    alpha: Any = None,
    rev: bool = False,
) -> Any:
    """Create colors with equally spaced hues.

    Parameters
    ----------
    n : int
        The number of colors.
    s, v : float, default=1
        The saturation and value (brightness), in [0, 1].
    start : float, default=0
        The first hue, in [0, 1]: 0 is red, 1/3 green and 2/3 blue.
    end : float, optional
        The last hue. The default, (n - 1) / n, covers the hue circle evenly.
    alpha : float or array-like, optional
        The opacity, from 0 (transparent) to 1 (opaque).
    rev : bool, default=False
        Whether to reverse the order.

    Returns
    -------
    ndarray of str
        The `n` hex codes.
    """
    count = input_validation.validate_integer("n", n)
    end = max(1, count - 1) / max(1, count) if end is None else end
    segment = np.linspace((start, s, v), (end + (start > end), s, v), count)
    return _encode_hsv_segments([segment], alpha, rev)


def heat_colors(n: int, alpha: Any = None, rev: bool = False) -> Any:
    """Create a palette from red through yellow to nearly white.

    Parameters
    ----------
    n : int
        The number of colors.
    alpha : float or array-like, optional
        The opacity, from 0 (transparent) to 1 (opaque).
    rev : bool, default=False
        Whether to reverse the order.

    Returns
    -------
    ndarray of str
        The `n` hex codes.
    """
    count = input_validation.validate_integer("n", n)
    desaturated_count = count // 4
    margin = 1 / (2 * max(desaturated_count, 1))
    red_to_yellow = np.linspace((0, 1, 1), (1 / 6, 1, 1), count - desaturated_count)
    yellow_to_white = np.linspace((1 / 6, 1 - margin, 1), (1 / 6, margin, 1), desaturated_count)
    return _encode_hsv_segments([red_to_yellow, yellow_to_white], alpha, rev)


def terrain_colors(n: int, alpha: Any = None, rev: bool = False) -> Any:
    """Create a palette from green through yellow to light gray.

    Parameters
    ----------
    n : int
        The number of colors.
    alpha : float or array-like, optional
        The opacity, from 0 (transparent) to 1 (opaque).
    rev : bool, default=False
        Whether to reverse the order.

    Returns
    -------
    ndarray of str
        The `n` hex codes.
    """
    count, yellow = input_validation.validate_integer("n", n), (2 / 12, 1, 0.9)
    green_to_yellow = np.linspace((4 / 12, 1, 0.65), yellow, count // 2)
    yellow_to_gray = np.linspace(yellow, (0, 0, 0.95), count - count // 2 + 1)[1:]
    return _encode_hsv_segments([green_to_yellow, yellow_to_gray], alpha, rev)


def topo_colors(n: int, alpha: Any = None, rev: bool = False) -> Any:
    """Create a palette of blues, greens and yellows in equal parts.

    Parameters
    ----------
    n : int
        The number of colors.
    alpha : float or array-like, optional
        The opacity, from 0 (transparent) to 1 (opaque).
    rev : bool, default=False
        Whether to reverse the order.

    Returns
    -------
    ndarray of str
        The `n` hex codes.
    """
    count = input_validation.validate_integer("n", n)
    segment_length = count // 3
    blues = np.linspace((43 / 60, 1, 1), (31 / 60, 1, 1), count - 2 * segment_length)
    greens = np.linspace((23 / 60, 1, 1), (11 / 60, 1, 1), segment_length)
    yellows = np.linspace((10 / 60, 1, 1), (6 / 60, 0.3, 1), segment_length)
    return _encode_hsv_segments([blues, greens, yellows], alpha, rev)


def gray_colors(
    n: int,
    start: float = 0.3,
    end: float = 0.9,
    gamma: float = 2.2,
    alpha: Any = None,
    rev: bool = False,
) -> Any:
    """Create grays that are equally spaced after gamma correction.

    Parameters
    ----------
    n : int
        The number of colors.
    start : float, default=0.3
        The first level, from 0 (black) to 1 (white).
    end : float, default=0.9
        The last level.
    gamma : float, default=2.2
        The exponent of the correction.
    alpha : float or array-like, optional
        The opacity, from 0 (transparent) to 1 (opaque).
    rev : bool, default=False
        Whether to reverse the order.

    Returns
    -------
    ndarray of str
        The `n` hex codes.
    """
    powers = np.linspace(start**gamma, end**gamma, input_validation.validate_integer("n", n))
    codes = np.array(gray(powers ** (1 / gamma), alpha), object, ndmin=1)
    return codes[::-1] if rev else codes
