"""R's RColorBrewer package. The colors come from mizani, which the extra `ggplot` installs."""

import warnings
from typing import Any

import numpy as np

from .._core.errors import InputError

__all__ = ["brewer_pal"]

_MIN_COLOR_COUNT = 3
_PALETTE_TYPES = ("qualitative", "sequential", "diverging")


def brewer_pal(n: int, name: str) -> Any:
    """Return the colors of a ColorBrewer palette.

    Parameters
    ----------
    n : int
        The number of colors. Below 3 or above the palette's size, it is clipped with a warning.
    name : str
        The palette, such as "Set1", "Blues" or "RdBu".

    Returns
    -------
    ndarray of str
        The colors, such as "#E41A1C".
    """
    try:
        from mizani.palettes import brewer_pal as build_palette
    except ImportError:
        raise ImportError('brewer_pal needs mizani. Run: pip install "pysml-r[ggplot]"') from None
    for palette_type in _PALETTE_TYPES:
        try:
            palette = build_palette(palette_type, name)  # type: ignore[arg-type]
        except (AttributeError, KeyError, ValueError):
            continue
        with warnings.catch_warnings(action="ignore"):
            colors = [color.upper() for color in palette(max(int(n), _MIN_COLOR_COUNT)) if color]
        if len(colors) != int(n):
            warnings.warn(f"The palette {name} has {len(colors)} colors for n={n}.", stacklevel=2)
        return np.array(colors, object)
    raise InputError(f"{name!r} is no ColorBrewer palette.")
