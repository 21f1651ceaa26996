"""Rules that select one candidate by its resampled loss. Candidates are ordered simplest first."""

import math

import numpy as np

from .._core.errors import InputError
from .._core.types import Bools, Floats


def select_minimum(losses: Floats) -> int:
    """Return the first candidate with the least loss. Missing losses are skipped."""
    return _find_first(losses == np.fmin.reduce(losses), "every value of the metric is missing")


def select_within_one_error(losses: Floats, deviations: Floats, resample_count: int) -> int:
    """Return the first candidate within one standard error of the least loss (Breiman 1984)."""
    best = select_minimum(losses)
    limit = losses[best] + deviations[best] / math.sqrt(resample_count)
    return _find_first(losses <= limit, "the standard deviation of the best candidate is missing")


def select_within_tolerance(losses: Floats, percentage: float) -> int:
    """Return the first candidate whose loss exceeds the least by less than `percentage` of it."""
    least = losses[select_minimum(losses)]
    with np.errstate(divide="ignore", invalid="ignore"):
        excess = (losses - least) / abs(least) * 100
    return _find_first((excess < percentage) | (losses == least), "tol is invalid")


def _find_first(is_accepted: Bools, reason: str) -> int:
    if not is_accepted.any():
        raise InputError(f"No candidate can be selected: {reason}.")
    return int(is_accepted.argmax())
