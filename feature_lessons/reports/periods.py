"""Rows gathered into periods: which period each is in, and whether the end ones are whole."""

import numpy as np
import pandas as pd

from helpers.arguments import require_choice
from helpers.series.calendars import Calendar

_FREQUENCIES = {"minute": "min", "hour": "h", "day": "D", "business day": "D", "week": "W"}
_FREQUENCIES |= {"month": "M", "quarter": "Q", "year": "Y"}


def period_starts(times: pd.Series, step: str | None) -> pd.Series:
    """The start of each time's period if some share one; otherwise the times as they are."""
    if step is None:
        return times
    require_choice("step", step, _FREQUENCIES)
    Calendar.of(pd.Index(times.iloc[:1]), step)  # refuses times that are not dates
    starts = times.dt.to_period(_FREQUENCIES[step]).dt.start_time
    return starts if starts.nunique() < times.nunique() else times


def part_periods(times: pd.Series, starts: pd.Series, step: str | None) -> list[pd.Timestamp]:
    """The first or last period, if its rows stop further from its edge than in any other."""
    if step is None or starts.nunique() < 3 or starts.equals(times):
        return []
    ends = times.groupby(starts).agg(["min", "max"])
    periods = pd.DatetimeIndex(ends.index).to_period(_FREQUENCIES[step])
    length = periods.end_time - periods.start_time
    late = ((ends["min"] - periods.start_time) / length).to_numpy()
    early = ((periods.end_time - ends["max"]) / length).to_numpy()
    return [
        ends.index[end]
        for end, slack in [(0, late), (-1, early)]
        if slack[end] > np.quantile(slack[1:-1], 0.98, method="higher") + 0.02
    ]
