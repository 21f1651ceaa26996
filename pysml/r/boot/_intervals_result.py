"""The result of `boot_ci`, and its printed form."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..._core.html_display import render_html
from ..._core.number_format import format_number
from ..._core.types import Floats
from .._common.formatting import Printable

# By field, its column heading with R's padding.
_HEADINGS = {
    "normal": "     Normal        ",
    "basic": "     Basic         ",
    "student": "   Studentized     ",
    "percent": "    Percentile     ",
    "bca": "      BCa          ",
}
_SIGNIFICANT_DIGITS = 4
_MIN_STABLE_RANK = 10


@dataclass(repr=False, eq=False)
class BootIntervals(Printable):
    """Bootstrap confidence intervals, as `boot_ci` returns them.

    Parameters
    ----------
    R : int
        The number of finite replicates.
    t0 : float
        The statistic of the data.
    normal : ndarray or None
        A row for each confidence level, with the level and both limits.
    basic, student, percent, bca : ndarray or None
        A row for each confidence level, with the level, the ranks of the two replicates that give
        the limits, and both limits.
    """

    R: int
    t0: float
    normal: Floats | None
    basic: Floats | None
    student: Floats | None
    percent: Floats | None
    bca: Floats | None

    def _get_tables(self) -> dict[str, Floats]:
        return {name: table for name in _HEADINGS if (table := getattr(self, name)) is not None}

    def _format_intervals(self) -> str:
        names = list(self._get_tables())
        split = len(names) if len(names) <= 3 else len(names) - 2
        return "\n\n".join(map(self._format_block, filter(None, (names[:split], names[split:]))))

    def _format_block(self, names: list[str]) -> str:
        """Format the intervals of the types `names` side by side, with a line for each level."""
        tables = [getattr(self, name) for name in names]
        limits = np.stack([table[:, -2:] for table in tables], axis=1)
        integer_digits = math.ceil(math.log10(abs(self.t0))) if self.t0 else 0
        decimals = min(max(_SIGNIFICANT_DIGITS - integer_digits, 0), _SIGNIFICANT_DIGITS)
        # As in R, a limit has room for at least two characters before the decimal point.
        width = max(len(f"{value:.{decimals}f}") for value in (10, *limits.ravel()))
        spec, lines = f"{width}.{decimals}f", []
        for level, pairs in zip(tables[0][:, 0], limits, strict=True):
            cells = "".join(f" ({low:{spec}}, {high:{spec}} )  " for low, high in pairs)
            lines.append(f"{format_number(100 * level)}%  {cells}")
        return " ".join(["Level", *(_HEADINGS[name] for name in names)]) + "\n" + " \n".join(lines)

    def _list_warnings(self) -> list[str]:
        lines = []
        for name, table in self._get_tables().items():
            title = _HEADINGS[name].strip()
            distance = min(table[:, 1:3].min(), self.R + 1 - table[:, 1:3].max())
            if name != "normal" and distance <= 1:
                lines.append(f"Warning : {title} Intervals used Extreme Quantiles")
            if name != "normal" and distance <= _MIN_STABLE_RANK:
                lines.append(
                    f"Some {title if name == 'bca' else title.lower()} intervals may be unstable"
                )
        return lines

    def _format_text(self) -> str:
        lines = [
            "BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS",
            f"Based on {self.R} bootstrap replicates",
            "\nCALL : \nboot.ci(boot.out = boot.out)\n\nIntervals : ",
            self._format_intervals(),
            "Calculations and Intervals on Original Scale",
        ]
        return "\n".join([*lines, *self._list_warnings(), ""])

    def _repr_html_(self) -> str:
        rows = [
            (_HEADINGS[name].strip(), row[0], *row[-2:])
            for name, table in self._get_tables().items()
            for row in table
        ]
        table = pd.DataFrame(rows, columns=["type", "level", "lower", "upper"])
        properties = {"Estimate": self.t0, "Replicates": self.R}
        return render_html("Bootstrap confidence intervals", properties, {"": table})
