"""Conversion of R's dates and times to pandas arrays."""

import datetime
import re
import zoneinfo
from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._core.times import SECONDS_PER_UNIT
from .._core.types import Floats
from .errors import DamagedFileError
from .r_objects import RList, RObject, RVector

_MAXIMUM_TICKS = 9.2e18
_FIXED_OFFSET_ZONE = re.compile(r"(?:[A-Za-z]{3,}|<[^>]+>)([+-]?)(1?\d|0\d)(?::([0-5]\d))?")
# A year has 365.25 days, and a month is a twelfth of that.
_PERIOD_SLOTS = {"minute": 60, "hour": 3600, "day": 86_400, "month": 2_629_800, "year": 31_557_600}
# Python's time zones end with its calendar, in the years 1 and 9999.
_ZONE_RANGE_SECONDS = (-62_135_000_000, 253_402_000_000)


def convert_numbers(vector: RVector) -> Floats:
    """Return a numeric vector as floats, with a quiet NaN for NA and NaN."""
    if vector.type not in ("logical", "integer", "double"):
        raise DamagedFileError(f"expected a numeric vector, but found type {vector.type}")
    is_missing = np.isnan(vector.values) if vector.type == "double" else vector.find_na()
    return np.where(is_missing, np.nan, vector.values)


def convert_dates(vector: RVector) -> Any:
    """Return a Date vector as naive datetimes. A fraction of a day becomes the time of day."""
    days = convert_numbers(vector)
    seconds = np.clip(days, -1e300, 1e300, where=np.isfinite(days), out=days.copy())
    datetimes = _build_datetimes(seconds * SECONDS_PER_UNIT["days"])
    return days if datetimes is None else datetimes


def convert_posixct(vector: RVector) -> Any:
    """Return a POSIXct vector as datetimes in its time zone."""
    seconds = convert_numbers(vector)
    datetimes = _build_datetimes(seconds)
    if datetimes is None:
        return seconds
    # The instants do not depend on the zone, so they stay exact where UTC must replace it.
    zone = _find_zone(_get_zone_name(vector)) if _is_in_zone_range(seconds) else None
    return pd.DatetimeIndex(datetimes).tz_localize("UTC").tz_convert(zone or "UTC").array


def convert_posixlt(calendar: RList) -> Any:
    """Return a POSIXlt list as datetimes in its time zone. Fields may overflow or be recycled."""
    # The first six fields have fixed positions, and `isdst` is the ninth.
    vectors = [item for item in calendar.values[:9] if isinstance(item, RVector)]
    if len(vectors) < 9:
        raise DamagedFileError("a POSIXlt object is missing some of its fields")
    length = max(map(len, vectors)) if all(map(len, vectors)) else 0
    second, minute, hour, day, month, year, _, _, is_daylight = (
        np.resize(convert_numbers(vector), length) for vector in vectors
    )
    month_count = (year - 70) * 12 + month
    month_start = np.nan_to_num(month_count).astype("datetime64[M]").astype("datetime64[D]")
    day_count = np.where(np.isnan(month_count), np.nan, month_start.astype(np.int64) + day - 1)
    seconds = day_count * SECONDS_PER_UNIT["days"] + hour * 3600 + minute * 60 + second
    name = _get_zone_name(calendar)
    zone, wall_times = _find_zone(name), _build_datetimes(seconds)
    if zone is None:
        raise InputError(
            f"A POSIXlt value has the unknown time zone {name!r}. "
            "In R, convert it with as.POSIXct() before saving."
        )
    if wall_times is None or not (zone is datetime.UTC or _is_in_zone_range(seconds)):
        raise InputError(
            "A POSIXlt value lies outside the years 1 to 9999. "
            "In R, convert it with as.POSIXct() before saving."
        )
    localized = pd.DatetimeIndex(wall_times).tz_localize(
        zone, ambiguous=is_daylight != 0, nonexistent=datetime.timedelta(hours=1)
    )
    return localized.array


def convert_period(vector: RVector) -> Floats:
    """Return a lubridate Period in seconds. Its larger units are in slots, not in its values."""
    seconds = convert_numbers(vector)
    for slot, unit_seconds in _PERIOD_SLOTS.items():
        seconds += np.array(vector.get_attribute_values(slot), float) * unit_seconds
    return seconds


def _build_datetimes(seconds: Floats) -> Any:
    """Return datetime64 values, with NaT for infinite ones, or None if no unit spans `seconds`.

    The unit is microseconds unless the values need a finer or a coarser one.
    """
    is_finite = np.isfinite(seconds)
    finite = np.where(is_finite, seconds, 0.0)
    integer_seconds = np.floor(finite)
    fraction = finite - integer_seconds
    maximum_seconds = float(np.abs(integer_seconds).max(initial=0)) + 1
    units = [("ns", 10**9), ("us", 10**6), ("ms", 10**3), ("s", 1)]
    if np.array_equal(integer_seconds + np.rint(fraction * 1e6) / 1e6, finite):
        del units[0]
    for unit, ticks_per_second in units:
        if maximum_seconds * ticks_per_second < _MAXIMUM_TICKS:
            ticks = integer_seconds.astype(np.int64) * ticks_per_second
            ticks += np.rint(fraction * ticks_per_second).astype(np.int64)
            return np.where(is_finite, ticks, np.iinfo(np.int64).min).view(f"datetime64[{unit}]")
    return None


def _is_in_zone_range(seconds: Floats) -> bool:
    finite = seconds[np.isfinite(seconds)]
    return bool(np.all((_ZONE_RANGE_SECONDS[0] < finite) & (finite < _ZONE_RANGE_SECONDS[1])))


def _get_zone_name(value: RObject) -> str:
    names = value.get_attribute_values("tzone")
    return str(names[0] or "") if names else ""


def _find_zone(name: str) -> datetime.tzinfo | None:
    """Return the zone `name`, or None if it is unknown. "" (R's session zone) maps to UTC."""
    if name in ("", "UTC"):
        return datetime.UTC
    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        match = _FIXED_OFFSET_ZONE.fullmatch(name)
    if match is None:
        return None
    offset = datetime.timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
    return datetime.timezone(offset if match[1] == "-" else -offset)  # POSIX: west is positive.
