"""The time scale on which censored survival times have a constant hazard."""

import numpy as np

from ..._core.errors import InputError
from ..._core.extended_array import compute_cumulative_sums
from ..._core.extended_sum import compute_column_sums
from ..._core.types import Floats

_MAX_INTERVAL_COUNT = 1000


def rescale_survival_times(times: Floats, events: Floats) -> Floats:
    """Return the cumulative hazard at `times`, with a constant hazard between the event times."""
    if not ((times > 0) & np.isfinite(times)).all():
        raise InputError("The survival times must be positive and finite.")
    if not events.any():
        raise InputError("The response has no events: every survival time is censored.")
    event_times = _merge_close_times(np.unique(times[events == 1]))
    if len(event_times) > _MAX_INTERVAL_COUNT:
        event_times = np.quantile(event_times, np.arange(_MAX_INTERVAL_COUNT + 1) / 1000)
    bounds = np.concatenate([[0], event_times[:-1], [times.max()]])
    intervals, lengths = np.searchsorted(bounds, times) - 1, np.diff(bounds)
    survivor_counts = len(times) - np.bincount(intervals, minlength=len(lengths)).cumsum()
    # Rounding decides between tied splits, so the sums and the interpolation are rounded as in R.
    order = np.argsort(intervals, kind="stable")
    ends = len(times) - survivor_counts[:-1]
    partial_exposures = map(compute_column_sums, np.split((times - bounds[intervals])[order], ends))
    exposures = lengths * survivor_counts + list(partial_exposures)
    rates = np.bincount(intervals, events, len(lengths)) / exposures
    hazards = np.append(0, compute_cumulative_sums(rates * lengths).to_float())
    fractions = (times - bounds[intervals]) / lengths[intervals]
    interpolated = hazards[intervals] + np.diff(hazards)[intervals] * fractions
    return np.where(times == bounds[intervals + 1], hazards[intervals + 1], interpolated)


def _merge_close_times(times: Floats) -> Floats:
    """Drop each of the ascending `times` that differs from the previous one only by rounding."""
    tolerance = np.finfo(np.float64).eps * (times[3 * len(times) // 4] - times[len(times) // 4])
    return times[np.diff(times, prepend=-np.inf) > tolerance]
