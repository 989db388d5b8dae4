"""Sine and cosine features for quantities that wrap around."""

from typing import Any

import numpy as np
import pandas as pd

from ..arguments import require_choice, require_count, require_number
from ..fitting.terms import read_term
from .calendars import as_dates, labels_of


def cyclical(values: Any, period: float) -> pd.DataFrame:
    """`sin` and `cos` of the angle 2π × value / period.

    Use it for a number that wraps around, so that the end of the cycle lies next to its start.
    `period` is one full turn, and is never guessed: 24 for hours, not 23.

    >>> helpers.cyclical([23], period=24).round(4)
          sin     cos
    0 -0.2588  0.9659
    """
    require_number("period", period, 1e-12, 1e300)
    term = read_term(getattr(values, "name", None) or "values", pd.Series(values))
    if term.is_factor:
        raise ValueError(f"{term.name!r} holds labels; cyclical needs numbers.")
    angle = (2 * np.pi / period) * term.values.astype(float)
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)}, index=labels_of(values))


def _phase(dates: Any, cycle: str) -> np.ndarray:
    """How far through its year, week or day each date is on the local clock, from 0 up to 1."""
    require_choice("cycle", cycle, ["year", "week", "day"])
    moments = as_dates(dates).tz_localize(None)
    days = ((moments - moments.normalize()) / pd.Timedelta(days=1)).to_numpy()
    if cycle == "year":
        return (moments.day_of_year.to_numpy() - 1 + days) / (365 + moments.is_leap_year)
    return (moments.day_of_week.to_numpy() + days) / 7 if cycle == "week" else days


def calendar_cycle(dates: Any, cycle: str) -> pd.DataFrame:
    """`sin` and `cos` of how far each date is through its "year", "week" or "day".

    Use it in place of `cyclical` when you have dates. A year has 365 or 366 days, a week starts on
    Monday, and a day follows the local clock.

    >>> helpers.calendar_cycle(["2025-01-01"], "year")
       sin  cos
    0  0.0  1.0
    """
    return cyclical(pd.Series(_phase(dates, cycle), index=labels_of(dates)), 1)


def fourier_terms(dates: Any, cycle: str, order: int) -> pd.DataFrame:
    """Sines and cosines that repeat 1, 2, ... `order` times in each "year", "week" or "day".

    Use them for a long, smooth season. The first pair is `calendar_cycle`, and more pairs draw a
    sharper shape.

    >>> list(helpers.fourier_terms(pd.date_range("2025", periods=7), "week", 2))
    ['week_sin_1', 'week_cos_1', 'week_sin_2', 'week_cos_2']
    """
    require_count("order", order)
    require_number("order", order, 1, 500)
    angle = 2 * np.pi * _phase(dates, cycle)
    waves = {
        f"{cycle}_{wave.__name__}_{k}": wave(k * angle)
        for k in range(1, order + 1)
        for wave in (np.sin, np.cos)
    }
    return pd.DataFrame(waves, index=labels_of(dates))
