"""The confidence interval of an area."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.number_format import format_number
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Bools, Floats
from ...metrics.auc_inference import bootstrap_areas, compute_delong_variance, compute_placements
from ..stats._quantiles import quantile
from ._area import AreaSpec, format_rate


class AucInterval(np.ndarray[Any, np.dtype[np.float64]]):
    """DeLong's lower limit, the area and the upper limit: an array that prints as in R.

    Slices and the results of arithmetic print as plain arrays.
    """

    r_class: tuple[str, ...]
    _text = ""

    def __repr__(self) -> str:
        return self._text or repr(np.asarray(self))

    def __str__(self) -> str:
        return self._text or str(np.asarray(self))


class AucPercentiles(pd.Series):
    """The bootstrap percentiles of an area: a Series that prints as in R.

    It has the lower limit, the median and the upper limit. Operations on it return plain Series.
    """

    r_class: tuple[str, ...]
    _text = ""

    def __repr__(self) -> str:
        return self._text or repr(pd.Series(self))


def wrap_interval(values: Floats | pd.Series, text: str) -> AucInterval | AucPercentiles:
    """Return `values` as an interval that prints as `text`."""
    interval: Any = (
        AucPercentiles(values) if isinstance(values, pd.Series) else values.view(AucInterval)
    )
    interval._text, interval.r_class = text, ("ci.auc", "ci", "numeric")
    return interval


def read_confidence_level(conf_level: Any) -> float:
    return input_validation.validate_float("conf_level", conf_level, minimum=0, maximum=1)


def resample_areas(
    score_sets: list[Floats], is_case: Bools, spec: AreaSpec, boot_n: Any, boot_stratified: Any
) -> Floats:
    """Return the bootstrap replicates of the areas, from R's random stream."""
    return bootstrap_areas(
        score_sets,
        is_case,
        spec.compute_area,
        input_validation.validate_integer("boot_n", boot_n, minimum=1),
        input_validation.validate_boolean("boot_stratified", boot_stratified),
        get_shared_rng(),
    )


def drop_missing_replicates(replicates: Floats) -> Floats:
    """Remove, with a warning, the replicates that lack a class or a valid corrected area."""
    is_missing = np.isnan(replicates)
    if is_missing.all():
        raise InputError("No bootstrap replicate has an area. Increase boot_n.")
    if is_missing.any():
        warnings.warn(f"{is_missing.sum()} replicates have no area, and are ignored.", stacklevel=4)
    return replicates[~is_missing]


def compute_interval(
    roc: Any,
    spec: AreaSpec,
    conf_level: float = 0.95,
    method: str | None = None,
    boot_n: int = 2000,
    boot_stratified: bool = True,
) -> tuple[Floats | pd.Series, str]:
    """Return the values and the printed text of `ci_auc`, for the area `spec` of `roc`."""
    from scipy.special import ndtri

    level = read_confidence_level(conf_level)
    default_method = "bootstrap" if spec.bounds else "delong"
    method = input_validation.match_option(
        "method", method or default_method, ("delong", "bootstrap")
    )
    probabilities = np.array([(1 - level) / 2, 0.5, 1 - (1 - level) / 2])
    if method == "bootstrap":
        areas = resample_areas([roc._scores], roc._is_case, spec, boot_n, boot_stratified)
        values = quantile(drop_missing_replicates(areas[:, 0]), probabilities)
        kind = "stratified" if boot_stratified else "non-stratified"
        description = f"{len(areas)} {kind} bootstrap replicates"
    elif spec.bounds:
        raise InputError('DeLong\'s method needs the full area. Pass method="bootstrap".')
    else:
        variance = compute_delong_variance(compute_placements(roc._scores, roc._is_case))
        margins = spec.scale * np.sqrt(variance) * ndtri(probabilities)
        values = np.clip(spec.compute_area(roc._curve) + margins, 0, spec.scale)
        description = "DeLong"
    low, _, high = (format_rate(value, spec.percent) for value in values)
    return values, f"{format_number(100 * level, 4)}% CI: {low}-{high} ({description})"
