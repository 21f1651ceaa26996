"""Date ticks for an axis whose coordinates are times that a model converted to numbers."""

from typing import Any

import numpy as np
from matplotlib import dates as untyped_dates
from matplotlib import ticker

from .._core.times import SECONDS_PER_UNIT, TimeScale

dates: Any = untyped_dates


class _TimeLocator(ticker.Locator):
    def __init__(self, scale: TimeScale) -> None:
        self._units_per_day = SECONDS_PER_UNIT["days"] / SECONDS_PER_UNIT[scale.unit]
        self._scale = scale
        self.date_locator = dates.AutoDateLocator(scale.timezone, minticks=3, maxticks=7)

    def __call__(self) -> Any:
        limits = np.sort(self.axis.get_view_interval())  # type: ignore[union-attr]
        first, last = dates.num2date(self.to_days(limits), self._scale.timezone)
        days = np.asarray(self.date_locator.tick_values(first, last))
        return (days - dates.date2num(np.datetime64("1970-01-01"))) * self._units_per_day

    def to_days(self, values: Any) -> Any:
        """Convert coordinates to matplotlib's day numbers."""
        epoch = dates.date2num(np.datetime64("1970-01-01"))
        return np.asarray(values) / self._units_per_day + epoch


class _TimeFormatter(ticker.Formatter):
    def __init__(self, locator: _TimeLocator, scale: TimeScale) -> None:
        self._locator = locator
        self._date_formatter = dates.ConciseDateFormatter(locator.date_locator, scale.timezone)

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._date_formatter.format_data_short(self._locator.to_days(x))

    def format_ticks(self, values: Any) -> list[str]:
        return self._date_formatter.format_ticks(self._locator.to_days(values))

    def get_offset(self) -> str:
        return self._date_formatter.get_offset()


def set_date_ticks(axis: Any, scale: TimeScale | None) -> None:
    """Show dates on a matplotlib `axis` if `scale` is that of a date or a date-time."""
    if scale is not None and not scale.is_duration:
        locator = _TimeLocator(scale)
        axis.set_major_locator(locator)
        axis.set_major_formatter(_TimeFormatter(locator, scale))
