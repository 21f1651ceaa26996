"""The full or partial area under a curve, and its printed form."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.number_format import format_number
from ...metrics.curve_areas import integrate_between, standardize_partial_area
from ...metrics.roc import RocCurve, integrate_trapezoids
from .._common.numeric_arguments import read_numbers
from ..base._rounding import signif


def format_rate(value: float, percent: bool) -> str:
    """Format `value` to four significant digits, with the sign for a percentage."""
    return format_number(signif(float(value), 4)) + "%" * percent


@dataclass(frozen=True)
class AreaSpec:
    """Which area to compute. `bounds` are the lowest and highest `focus`, in the curve's unit."""

    percent: bool = False
    bounds: tuple[float, float] | None = None
    focus: str = "specificity"
    is_corrected: bool = False
    allows_invalid: bool = False

    @classmethod
    def from_arguments(
        cls,
        percent: bool,
        partial_auc: Any = False,
        partial_auc_focus: str = "specificity",
        partial_auc_correct: bool = False,
        allow_invalid_partial_auc_correct: bool = False,
    ) -> "AreaSpec":
        if partial_auc is False or partial_auc is None:
            return cls(percent)
        bounds, maximum = np.sort(read_numbers("partial_auc", partial_auc)), 100 if percent else 1
        if len(bounds) != 2 or not 0 <= bounds[0] < bounds[1] <= maximum:
            raise InputError(
                f"partial_auc must be two different numbers from 0 to {maximum}, not {bounds}."
            )
        return cls(
            percent,
            (float(bounds[0]), float(bounds[1])),
            input_validation.match_option(
                "partial_auc_focus", partial_auc_focus, ("specificity", "sensitivity")
            ),
            input_validation.validate_boolean("partial_auc_correct", partial_auc_correct),
            bool(allow_invalid_partial_auc_correct),
        )

    @property
    def scale(self) -> int:
        return 100 if self.percent else 1

    def compute_area(self, curve: RocCurve) -> float:
        """Compute the area. A corrected one below the diagonal is NaN, unless that is allowed."""
        x, y = curve.specificities[::-1], curve.sensitivities[::-1]
        if self.bounds is None:
            return self.scale * integrate_trapezoids(x, y)
        low, high = (bound / self.scale for bound in self.bounds)
        if self.focus == "sensitivity":
            x, y = y[::-1], x[::-1]
        area = integrate_between(x, y, low, high)
        if not self.is_corrected:
            return self.scale * area
        area = standardize_partial_area(area, low, high)
        return self.scale * area if area >= 0.5 or self.allows_invalid else np.nan

    def format_label(self) -> str:
        if self.bounds is None:
            return "Area under the curve"
        low, high = (format_number(bound) + "%" * self.percent for bound in self.bounds)
        kind = "Corrected partial" if self.is_corrected else "Partial"
        return f"{kind} area under the curve ({self.focus} {high}-{low})"


class Auc(float):
    """An area under a ROC curve: a float that prints as in R.

    Arithmetic and string formatting treat it as a plain number.

    Parameters
    ----------
    x : float, default=0
        The area.
    """

    roc: Any
    r_class: tuple[str, ...]
    _spec = AreaSpec()

    def __repr__(self) -> str:
        return f"{self._spec.format_label()}: {format_rate(self, self._spec.percent)}"

    def __format__(self, format_spec: str) -> str:
        return format(float(self), format_spec)


def build_auc(roc: Any, spec: AreaSpec) -> Auc:
    """Compute the area that `spec` selects under the curve `roc`."""
    area = Auc(spec.compute_area(roc._curve))
    area.roc, area._spec, area.r_class = roc, spec, ("auc", "numeric")
    return area
