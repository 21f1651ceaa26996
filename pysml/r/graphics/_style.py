"""R's graphical parameters, and their translation to matplotlib properties."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Floats
from .._common.arguments import validate_argument_names
from ._coercion import flatten_values, to_vector
from ._colors import to_rgba
from ._device import get_device

_TEXT_ELEMENTS = ("axis", "lab", "main", "sub")
# fmt: off
PARAMETER_DEFAULTS: dict[str, Any] = {
    "adj": 0.5, "ann": True, "ask": False, "bg": "transparent", "bty": "o", "cex": 1,
    "col": "black", "crt": 0, "err": 0, "family": "", "fg": "black", "fig": (0, 1, 0, 1),
    "fin": (7, 7), "font": 1, "lab": (5, 5, 7), "las": 0, "lend": "round", "lheight": 1,
    "ljoin": "round", "lmitre": 10, "lty": "solid", "lwd": 1, "mai": (1.02, 0.82, 0.82, 0.42),
    "mar": (5.1, 4.1, 4.1, 2.1), "mex": 1, "mfcol": (1, 1), "mfg": (1, 1, 1, 1), "mfrow": (1, 1),
    "mgp": (3, 1, 0), "mkh": 0.001, "new": False, "oma": (0, 0, 0, 0), "omd": (0, 1, 0, 1),
    "omi": (0, 0, 0, 0), "pch": 1, "pin": (5.76, 5.16), "plt": (0.117, 0.94, 0.146, 0.883),
    "ps": 12, "pty": "m", "smo": 1, "srt": 0, "tck": np.nan, "tcl": -0.5, "usr": (0, 1, 0, 1),
    "xaxp": (0, 1, 5), "xaxs": "r", "xaxt": "s", "xlog": False, "xpd": False, "yaxp": (0, 1, 5),
    "yaxs": "r", "yaxt": "s", "ylbias": 0.2, "ylog": False,
    **{f"cex_{text}": 1.2 if text == "main" else 1 for text in _TEXT_ELEMENTS},
    **{f"col_{text}": "black" for text in _TEXT_ELEMENTS},
    **{f"font_{text}": 2 if text == "main" else 1 for text in _TEXT_ELEMENTS},
}
# As in R, every drawing function also accepts the arguments of plot.default.
GRAPHICAL_PARAMETER_NAMES = (
    *PARAMETER_DEFAULTS, "asp", "axes", "frame", "frame_plot", "log", "main", "sub", "type",
    "xlab", "xlim", "ylab", "ylim", "xgap_axis", "ygap_axis",
)
# fmt: on
# The lengths of alternating dashes and gaps, as hexadecimal digits.
_DASH_PATTERNS = {
    "blank": "",
    "solid": "",
    "dashed": "44",
    "dotted": "13",
    "dotdash": "1343",
    "longdash": "73",
    "twodash": "2262",
}
_BASE_FONT_SIZE = 10
_MIN_LINE_WIDTH = 0.1
# R draws in call order, so all artists have one z-order, above that of a model plot's lines.
_Z_ORDER = 2.4


class Style:
    """The graphical parameters of one call.

    A lookup tries the call's `arguments`, then the values set by `par`, then R's defaults. An
    argument that is None counts as omitted.
    """

    def __init__(self, arguments: dict[str, Any]) -> None:
        self.arguments = {name: value for name, value in arguments.items() if value is not None}

    @classmethod
    def from_call(
        cls, function_name: str, arguments: dict[str, Any], extra_names: Iterable[str] = ()
    ) -> "Style":
        """Create a style from the `locals()` on entry to a function that has `**pars`.

        A key of `pars` must be a graphical parameter or one of `extra_names`.
        """
        declared = {name: value for name, value in arguments.items() if name != "pars"}
        validate_argument_names(
            function_name, arguments["pars"], [*declared, *GRAPHICAL_PARAMETER_NAMES, *extra_names]
        )
        return cls(declared | arguments["pars"])

    def __getitem__(self, name: str) -> Any:
        default = get_device().parameters.get(name, PARAMETER_DEFAULTS.get(name))
        return self.arguments.get(name, default)

    def override_values(self, **values: Any) -> "Style":
        """Return a copy in which `values` replace the call's arguments."""
        return Style(self.arguments | values)

    def add_defaults(self, **values: Any) -> "Style":
        """Return a copy in which `values` fill in the arguments that the call omitted."""
        return Style(values | self.arguments)

    def select_element(self, index: int, names: Iterable[str]) -> "Style":
        """Return a copy in which each parameter in `names` has only its recycled `index`."""
        vectors = {name: flatten_values(self[name]) for name in names if self[name] is not None}
        return self.override_values(
            **{name: vector[index % len(vector)] for name, vector in vectors.items() if len(vector)}
        )

    def get_colors(self, count: int, name: str = "col") -> Floats:
        """Return the parameter `name`, recycled to `count` RGBA rows."""
        return np.resize(to_rgba(self[name]), (count, 4))

    def get_numbers(self, name: str, count: int) -> Floats:
        """Return the parameter `name`, recycled to `count` floats."""
        return np.resize(to_vector(name, self[name]), count)

    def get_limits(self, *names: str) -> dict[str, Floats]:
        """Return those axis limits among `names` that the call has set."""
        return {name: self.get_numbers(name, 2) for name in names if name in self.arguments}

    def get_line_styles(
        self, count: int, color_parameter: str = "col"
    ) -> tuple[Floats, Floats, list[Any]]:
        """Return the colors, widths and dashes of `count` lines. A blank line is transparent."""
        colors, widths = self.get_colors(count, color_parameter), self.get_numbers("lwd", count)
        types = [_parse_line_type(lty) for lty in flatten_values(self["lty"]).tolist()] or ["solid"]
        types = [types[index % len(types)] for index in range(count)]
        colors[np.isnan(widths) | [name == "blank" for name in types], 3] = 0
        return colors, np.fmax(widths, _MIN_LINE_WIDTH), [_to_linestyle(name) for name in types]

    def get_line_options(self) -> dict[str, Any]:
        """Return matplotlib's keyword arguments for a single line."""
        (color,), (width,), (linestyle,) = self.get_line_styles(1)
        return {"color": tuple(color), "linewidth": width, "linestyle": linestyle}

    def get_font_options(self, suffix: str = "") -> dict[str, Any]:
        """Return matplotlib's keyword arguments for text.

        `suffix` selects the parameters: "_main" reads `col_main`, `cex_main` and `font_main`.
        """
        font_code = self.get_numbers(f"font{suffix}", 1)[0]
        return {
            "color": tuple(self.get_colors(1, f"col{suffix}")[0]),
            "size": _BASE_FONT_SIZE * self.get_numbers(f"cex{suffix}", 1)[0],
            "weight": "bold" if font_code in (2, 4) else "normal",
            "style": "italic" if font_code in (3, 4) else "normal",
        }

    @property
    def artist_options(self) -> dict[str, Any]:
        """The z-order and clipping keyword arguments for any matplotlib artist."""
        is_clipped = not pd.isna(self["xpd"]) and not self["xpd"]
        return {"zorder": _Z_ORDER, "clip_on": is_clipped, "in_layout": not is_clipped}


def _parse_line_type(lty: Any) -> str:
    """Convert `lty` to a line type's name, or to a dash pattern of hexadecimal digits."""
    names = list(_DASH_PATTERNS)
    if not isinstance(lty, str) or (lty.isdigit() and len(lty) == 1):
        code = 0 if pd.isna(lty) else input_validation.validate_integer("lty", float(lty))
        return names[(code - 1) % 6 + 1] if code else "blank"
    if lty in names or (len(lty) % 2 == 0 and set(lty.upper()) <= set("123456789ABCDEF")):
        return lty
    raise InputError(f"Unknown lty {lty!r}. Use a number or one of {', '.join(names)}.")


def _to_linestyle(line_type: str) -> Any:
    lengths = tuple(int(digit, 16) for digit in _DASH_PATTERNS.get(line_type, line_type))
    return (0, lengths) if lengths else "solid"
