"""The time step: a count of periods, for fitting a trend."""

from typing import Any

import pandas as pd

from .calendars import Calendar, as_times, labels_of


def time_step(dates: Any, *, step: str | None = None) -> pd.Series:
    """The number of periods since the earliest date, counting any that are missing.

    Use it as the feature for a trend, in place of a row number. Text dates must be in ISO form.
    `step` can name the period: "minute", "hour", "day", "business day", "week", "half month",
    "month", "quarter" or "year". Otherwise the first rule that fits gives a unit, and the period is
    the largest multiple of it that divides every gap:

    - pandas periods keep their own step, and for whole numbers the unit is 1;
    - several dates on one day: elapsed time, so with a time zone a clock change is no gap, and
      uneven times are refused;
    - one per month, on about the same day, such as the first business day: the month;
    - on two days of each month, such as the 1st and 15th: the half month (days 8 to 22 are one
      half, and the days round the turn of the month are the other);
    - one per week: the week;
    - mostly consecutive days, but never on certain weekdays (Monday to Friday, or any pattern seen
      for three weeks): the open day;
    - anything else: the day.

    >>> helpers.time_step(["2024-01-31", "2024-02-29", "2024-05-31"]).tolist()
    [0, 1, 4]
    """
    times = as_times(dates)
    if step is None and isinstance(getattr(dates, "dtype", None), pd.PeriodDtype) and len(times):
        periods = pd.PeriodIndex(dates)
        steps = (periods.asi8 - periods.asi8.min()) // periods.freq.n
    else:
        steps = Calendar.of(times, step).steps(times)
    return pd.Series(steps, index=labels_of(dates), name="time_step")
