"""R's color names, and gradients in the CIELAB color space."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ..graphics._colors import format_hex_codes, to_rgba

# From linear sRGB to CIE XYZ (IEC 61966-2-1), relative to the white point.
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_TO_XYZ /= _TO_XYZ.sum(axis=1, keepdims=True)
_KNEE = 6 / 29  # CIELAB is linear below this cube root.
_PALETTES = {
    "Tableau 10": "4E79A7 F28E2B E15759 76B7B2 59A14F EDC948 B07AA1 FF9DA7 9C755F BAB0AC",
    "Color Blind": "1170AA FC7D0B A3ACB9 57606C 5FA2CE C85200 7B848F A3CCE9 FFBC79 C8D0D9",
    "Okabe-Ito": "000000 E69F00 56B4E9 009E73 F0E442 0072B2 D55E00 CC79A7",
}


def get_palette(name: str) -> list[str]:
    """Return the colors of a qualitative palette of ggthemes, for a manual scale.

    Parameters
    ----------
    name : {"Tableau 10", "Color Blind", "Okabe-Ito"}
        One of two palettes of Tableau, or that of `scale_color_colorblind`.

    Returns
    -------
    list of str
        The hex codes.
    """
    if name not in _PALETTES:
        raise InputError(f"name must be one of {list(_PALETTES)}, not {name!r}.")
    return [f"#{code}" for code in _PALETTES[name].split()]


def to_color(color: Any) -> Any:
    """Convert R's colors to hex codes, for plotnine's themes and gradients.

    Parameters
    ----------
    color : str, int or array-like
        Names such as "grey30", hex codes or palette indices. A missing value is transparent.

    Returns
    -------
    str or list of str
        One code for a scalar, and otherwise a list. A code has eight digits unless it is opaque.

    Examples
    --------
    >>> from pysml.r import ggplot2
    >>> ggplot2.to_color(["grey30", "green"])
    ['#4D4D4D', '#00FF00']
    """
    values = np.ravel(np.asarray(color, object))
    indices, distinct_values = pd.factorize(values)
    names = ["transparent" if value == "none" else value for value in distinct_values]
    codes = format_hex_codes(to_rgba(np.array([*names, "transparent"], object)))
    colors = np.array([code.removesuffix("FF") for code in codes], object)[indices].tolist()
    return colors if np.ndim(color) else colors[0]


@dataclass(frozen=True)
class Gradient:
    """A palette that interpolates `colors`, which lie at `positions` in [0, 1], in CIELAB."""

    colors: Any
    positions: Any = None

    def __call__(self, values: Any) -> list[str | None]:
        # L*, a* and b* are linear in the compressed XYZ coordinates, so those are interpolated.
        nodes = _compress_colors(to_rgba(list(self.colors))[:, :3])
        positions = np.linspace(0, 1, len(nodes)) if self.positions is None else self.positions
        values = np.atleast_1d(np.asarray(values, float))
        distinct_values, indices = np.unique(np.nan_to_num(values), return_inverse=True)
        mixed = np.column_stack([np.interp(distinct_values, positions, axis) for axis in nodes.T])
        codes = format_hex_codes(_expand_colors(mixed))[indices]
        codes[~np.isfinite(values)] = None
        return codes.tolist()


def _compress_colors(rgb: Floats) -> Floats:
    xyz = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92) @ _TO_XYZ.T
    return np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29)


def _expand_colors(compressed: Floats) -> Floats:
    xyz = np.where(compressed > _KNEE, compressed**3, 3 * _KNEE**2 * (compressed - 4 / 29))
    linear = np.linalg.solve(_TO_XYZ, xyz.T).T.clip(0, 1)
    return np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear).clip(
        0, 1
    )
