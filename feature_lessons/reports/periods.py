"""Rows gathered into periods: the one that each is in, its days, and whether it is whole."""

import numpy as np
import pandas as pd

from helpers.series.calendars import Calendar

_FREQUENCIES = {"minute": "min", "hour": "h", "day": "D", "business day": "D", "week": "W"}
_FREQUENCIES |= {"half month": "M", "month": "M", "quarter": "Q", "year": "Y"}
_LATE_IN_A_MONTH = 23  # a date from this day on names the end of its period


def _edges(times: pd.Series, step: str) -> tuple[pd.Series, pd.Series]:
    """The first and last moment of each time's period."""
    periods = times.dt.to_period(_FREQUENCIES[step]).dt
    start, end = periods.start_time, periods.end_time
    if step != "half month":
        return start, end
    middle = start + pd.Timedelta(days=15)
    is_second = times >= middle
    return start.mask(is_second, middle), end.where(is_second, middle)


def period_starts(times: pd.Series, step: str | None) -> pd.Series:
    """The start of each time's period if some share one; otherwise the times as they are."""
    if step is None:
        return times
    Calendar.of(pd.Index(times.iloc[:1]), step)  # refuses other steps, and times that aren't dates
    starts, _ = _edges(times, step)
    return starts if starts.nunique() < times.nunique() else times


def part_periods(times: pd.Series, starts: pd.Series, step: str | None) -> list[pd.Timestamp]:
    """The first or last period, if its rows stop further from its edge than in any other."""
    if step is None or starts.nunique() < 3 or starts.equals(times):
        return []
    ends = times.groupby(starts).agg(["min", "max"])
    opens, closes = _edges(ends["min"], step)
    late = ((ends["min"] - opens) / (closes - opens)).to_numpy()
    early = ((closes - ends["max"]) / (closes - opens)).to_numpy()
    return [
        ends.index[end]
        for end, slack in [(0, late), (-1, early)]
        if slack[end] > np.quantile(slack[1:-1], 0.98, method="higher") + 0.02
    ]


def period_days(
    days: pd.DatetimeIndex, calendar: Calendar
) -> list[tuple[pd.DatetimeIndex, pd.DatetimeIndex]]:
    """The first and last day of the period that each date names, for each way of reading it.

    A week may be named by either end, and its date does not say which.
    """
    day, size = pd.Timedelta(days=1), calendar.size
    is_late = np.quantile(days.day, 0.75) >= _LATE_IN_A_MONTH
    if calendar.unit == "month":
        is_last = is_late or days[0].month % size == 0
        first = days.to_period("M") - (size - 1) * int(is_last)
        return [(first.to_timestamp(), (first + size).to_timestamp() - day)]
    if calendar.unit == "half month":
        about = pd.Timedelta(days=15)
        if is_late:
            return [(days[:-1].insert(0, days[0] - about) + day, days)]
        return [(days, days[1:].append(days[-1:] + about) - day)]
    rest = day * ({"week": 7 * size, "day": size}.get(calendar.unit, 1) - 1)
    return [(days, days + rest), (days - rest, days)] if rest else [(days, days)]
