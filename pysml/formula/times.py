"""Dates, date-times and durations inside an expression.

A time has a scale only while its expression is evaluated. The resulting variable is numeric.
"""

import datetime
import zoneinfo
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.factor import Factor
from .._core.times import DATE, SECONDS_PER_UNIT, TimeScale
from .._core.types import Floats
from .values import Value, is_categorical, to_factor, to_numeric

_COMPARISONS = {"==", "!=", "<", "<=", ">", ">=", "%in%"}
_FACTOR_CONVERSIONS = {"factor", "as.factor", "ordered", "as.ordered", "as.character"}
_SCALE_PRESERVING = {"(", "I", "c", "min", "max", "mean", "median", "pmin", "pmax", "+", "-"}


@dataclass(frozen=True)
class TimeVector:
    """Numeric time `values` in the unit of `scale`."""

    values: Floats
    scale: TimeScale

    def to_unit(self, unit: str) -> Floats:
        if unit == self.scale.unit:
            return self.values
        return self.values * SECONDS_PER_UNIT[self.scale.unit] / SECONDS_PER_UNIT[unit]


def drop_scale(value: Value | TimeVector) -> Value:
    return value.values if isinstance(value, TimeVector) else value


def apply_to_times(
    name: str, function: Callable[[list[Value]], Value], arguments: list[Value | TimeVector]
) -> Value | TimeVector:
    """Call the formula function `name` with `arguments`, of which at least one is a time."""
    if name in _FACTOR_CONVERSIONS:
        return function([_to_time_factor(a) if isinstance(a, TimeVector) else a for a in arguments])
    if name not in _COMPARISONS | _SCALE_PRESERVING:
        return function([drop_scale(argument) for argument in arguments])
    scales = [argument.scale for argument in arguments if isinstance(argument, TimeVector)]
    instant_scales = [scale for scale in scales if not scale.is_duration]
    scale = min(
        instant_scales or scales, key=lambda s: (SECONDS_PER_UNIT[s.unit], s.timezone is None)
    )
    result = function([_convert_operand(argument, scale) for argument in arguments])
    if name in _COMPARISONS:
        return result
    is_difference = name == "-" and len(instant_scales) == 2
    return TimeVector(
        to_numeric(result), TimeScale("difftime", scale.unit) if is_difference else scale
    )


def _convert_operand(value: Value | TimeVector, scale: TimeScale) -> Value:
    if isinstance(value, TimeVector):
        return value.to_unit(scale.unit)
    return _parse_times(to_factor(value), scale) if is_categorical(value) else value


def _parse_times(text: Factor, scale: TimeScale) -> Floats:
    parsed = scale.to_numbers(np.array(text.levels, dtype=object), "the text")
    return np.append(parsed, np.nan)[text.codes]


def _to_time_factor(times: TimeVector) -> Factor:
    """Convert `times` to a factor as R does, with levels in time order and in R's format."""
    factor = Factor.from_values(times.values)
    if times.scale.is_duration:
        return factor
    instants = times.scale.from_numbers(np.array(factor.categories, dtype=np.float64))
    names = [str(instant).removesuffix(" 00:00:00") for instant in instants.tz_localize(None)]
    return Factor(factor.codes, tuple(names)).recode_categories(tuple(dict.fromkeys(names)))


def _read_option(name: str, value: Any) -> str:
    if not (isinstance(value, Factor) and is_categorical(value) and len(value) == 1):
        raise InputError(f"{name} must be one string")
    return value.levels[value.codes[0]]


def _read_timezone(tz: Value | None) -> datetime.tzinfo | None:
    name = "" if tz is None else _read_option("tz", tz)
    try:
        return zoneinfo.ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        raise InputError(f"the time zone {name!r} is unknown") from None


def _convert_to_date(x: Value | TimeVector) -> TimeVector:
    """Implement `as.Date`. As in R, a date-time gives the date in its own time zone."""
    if not isinstance(x, TimeVector):
        return TimeVector(np.floor(to_numeric(_convert_operand(x, DATE))), DATE)
    local = x.scale.from_numbers(x.values)
    return TimeVector(np.floor(DATE.to_numbers(_drop_timezone(local), "x")), DATE)


def _drop_timezone(times: Any) -> Any:
    return times.tz_localize(None) if hasattr(times, "tz") else times


def _convert_to_datetime(x: Value | TimeVector, tz: Value | None = None) -> TimeVector:
    source_timezone = x.scale.timezone if isinstance(x, TimeVector) else None
    scale = TimeScale("POSIXct", "secs", _read_timezone(tz) or source_timezone)
    return TimeVector(to_numeric(_convert_operand(x, scale)), scale)


def _subtract_times(
    time1: Value | TimeVector, time2: Value | TimeVector, units: Value
) -> TimeVector:
    """Implement `difftime`. `units` is required, because R's default depends on the data."""
    unit = input_validation.match_option(
        "units", _read_option("units", units), list(SECONDS_PER_UNIT)
    )
    zones = [time.scale.timezone for time in (time1, time2) if isinstance(time, TimeVector)]
    scale = TimeScale("POSIXct", "secs", next(filter(None, zones), None))
    later, earlier = (to_numeric(_convert_operand(time, scale)) for time in (time1, time2))
    return TimeVector((later - earlier) / SECONDS_PER_UNIT[unit], TimeScale("difftime", unit))


TIME_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "as.Date": _convert_to_date,
    "as.POSIXct": _convert_to_datetime,
    "difftime": _subtract_times,
}
