"""Conversion of dates, date-times and durations to numbers in R's units."""

import datetime
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from .errors import InputError
from .types import Array, Floats

SECONDS_PER_UNIT = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
_DURATION_TYPES = (datetime.timedelta, np.timedelta64)
_TIME_TYPES = (datetime.date, np.datetime64, pd.Period, *_DURATION_TYPES)


@dataclass(frozen=True)
class TimeScale:
    """The mapping from a time column to numbers, which a model stores to convert new data.

    A Date counts days and a POSIXct seconds, both from 1970-01-01. `timezone` is None for naive
    values, which are counted as if they were in UTC.
    """

    r_class: Literal["Date", "POSIXct", "difftime"]
    unit: str
    timezone: datetime.tzinfo | None = None

    @property
    def is_duration(self) -> bool:
        return self.r_class == "difftime"

    def to_numbers(self, values: Any, name: str) -> Floats:
        """Convert times or ISO 8601 text, with NaN for missing values."""
        times = _to_index(values, name, self.is_duration)
        if isinstance(times, pd.TimedeltaIndex) != self.is_duration:
            expected = "durations" if self.is_duration else "dates or date-times"
            raise InputError(f"{name!r} must hold {expected}, not {times.dtype}.")
        if not self.is_duration:
            times = self._to_utc(times, name)
        return _count_units(times.to_numpy(), self.unit)

    def _to_utc(self, times: Any, name: str) -> Any:
        if times.tz is not None and self.timezone is None:
            raise InputError(
                f"{name!r} has the time zone {times.tz}, but the training data had none. "
                "Remove it with .dt.tz_localize(None)."
            )
        if times.tz is None and self.timezone is not None:
            local = times.tz_localize(self.timezone, ambiguous="NaT", nonexistent="NaT")
            if (invalid := local.isna() & ~times.isna()).any():
                raise InputError(
                    f"{name!r} has {times[invalid][0]}, which is ambiguous or does not exist in "
                    f"the time zone {self.timezone}. Give its UTC offset."
                )
            times = local
        return times if times.tz is None else times.tz_convert(None)

    def from_numbers(self, numbers: Floats) -> Any:
        """Convert back to a DatetimeIndex or TimedeltaIndex, to the nearest microsecond."""
        is_finite = np.isfinite(numbers)
        seconds = np.where(is_finite, numbers, 0.0) * SECONDS_PER_UNIT[self.unit]
        integer_seconds = np.floor(seconds)
        microseconds = np.rint((seconds - integer_seconds) * 1e6).astype(np.int64)
        ticks = integer_seconds.astype(np.int64) * 10**6 + microseconds
        ticks[~is_finite] = np.iinfo(np.int64).min
        if self.is_duration:
            return pd.TimedeltaIndex(ticks.view("m8[us]"))
        times = pd.DatetimeIndex(ticks.view("M8[us]"))
        return times.tz_localize("UTC").tz_convert(self.timezone) if self.timezone else times


DATE = TimeScale("Date", "days")


def has_times(values: Any) -> bool:
    """Return whether a pandas or numpy vector contains dates, date-times, periods or durations."""
    dtype = values.dtype
    if dtype.kind in "mM" or isinstance(dtype, pd.PeriodDtype):
        return True
    if not (isinstance(dtype, np.dtype) and dtype.kind == "O"):
        return False
    first = next((value for value in values if pd.isna(value) is not True), None)
    return isinstance(first, _TIME_TYPES)


def infer_time_scale(values: Any, name: str) -> TimeScale:
    """Infer the scale of `values`: days if all are naive multiples of a day, else seconds."""
    times = _to_index(values, name)
    if (timezone := getattr(times, "tz", None)) is not None:
        return TimeScale("POSIXct", "secs", timezone)
    ticks = times.dropna().to_numpy()
    is_daily = not (ticks.view(np.int64) % _count_ticks(ticks, "days")).any()
    if isinstance(times, pd.TimedeltaIndex):
        return TimeScale("difftime", "days" if is_daily else "secs")
    return DATE if is_daily else TimeScale("POSIXct", "secs")


def convert_times(values: Any, name: str, scale: TimeScale | None) -> Any:
    """Convert a vector of new data with the training `scale`, which is None for a non-time column.

    Numbers are returned unchanged: they are assumed to be in the unit of `scale` already.
    """
    if scale is not None:
        return values if values.dtype.kind in "biuf" else scale.to_numbers(values, name)
    if has_times(values):
        raise InputError(f"{name!r} holds dates or times, but did not in the training data.")
    return values


def _count_ticks(times: Array, unit: str) -> int:
    """Count the ticks of the array's resolution in one `unit`."""
    tick = np.ones((), f"m8[{np.datetime_data(times.dtype)[0]}]")
    return int(np.timedelta64(SECONDS_PER_UNIT[unit], "s") // tick)


def _count_units(times: Array, unit: str) -> Floats:
    ticks_per_unit = _count_ticks(times, unit)
    # Nanoseconds since 1970 exceed 2^53, so use integer division before converting to float.
    quotient, remainder = np.divmod(times.view(np.int64), ticks_per_unit)
    return np.where(np.isnat(times), np.nan, quotient + remainder / ticks_per_unit)


def _to_index(values: Any, name: str, is_duration: bool = False) -> Any:
    """Convert to a DatetimeIndex or TimedeltaIndex. `is_duration` applies to text."""
    series = pd.Series(values)
    dtype = series.dtype
    if isinstance(dtype, pd.PeriodDtype):
        return pd.PeriodIndex(series).to_timestamp()
    if dtype.kind in "mM" and not isinstance(dtype, pd.ArrowDtype):
        return pd.Index(series)
    items = series.to_numpy(dtype=object, na_value=None)
    non_missing = [item for item in items if item is not None]
    try:
        if non_missing and all(type(item) is datetime.date for item in non_missing):
            return pd.DatetimeIndex(items.astype("M8[D]").astype("M8[s]"))
        if isinstance(non_missing[0], _DURATION_TYPES) if non_missing else is_duration:
            return pd.to_timedelta(items)
        if not all(isinstance(item, (str, *_TIME_TYPES)) for item in non_missing):
            raise ValueError("it also contains values of another type")
        if non_missing and isinstance(non_missing[0], pd.Period):
            return pd.PeriodIndex(items).to_timestamp()
        return pd.to_timedelta(items) if is_duration else _parse_instants(items, non_missing)
    except (ValueError, TypeError, OverflowError) as error:
        cause = str(error).splitlines()[0].split(". You might")[0].rstrip(".")
        raise InputError(f"Cannot read {name!r} as dates or times: {cause}.") from None


def _parse_instants(items: Array, non_missing: list[Any]) -> Any:
    """Parse `items` to a DatetimeIndex in the time zone of the first; UTC offsets may differ."""
    if any(isinstance(item, str) for item in non_missing):
        items = np.array([_parse_text(item) for item in items], dtype=object)
        non_missing = [item for item in items if item is not None]
    zones = [getattr(item, "tzinfo", None) for item in non_missing]
    if not any(zones):
        return pd.DatetimeIndex(items)
    if not all(zones):
        raise ValueError("only some values have a time zone")
    return pd.to_datetime(items, utc=True).tz_convert(zones[0])


def _parse_text(item: Any) -> Any:
    """Parse `item` if it is a string. It must start with the year, as 01/02/2021 is ambiguous."""
    if not isinstance(item, str):
        return item
    return pd.to_datetime(item.replace("/", "-"), format="ISO8601")
