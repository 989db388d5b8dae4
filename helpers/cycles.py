"""Sine and cosine features for quantities that wrap around."""

from typing import Any

import numpy as np
import pandas as pd

from .arguments import require_choice, require_count, require_number
from .design import read_term
from .time_steps import as_dates, labels_of


def cyclical(values: Any, period: float) -> pd.DataFrame:
    """`sin` and `cos` of each value's angle. `period` is one full turn: 24 for hours, not 23."""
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
    """`sin` and `cos` of each date's place in its "year", "week" (from Monday) or "day"."""
    return cyclical(pd.Series(_phase(dates, cycle), index=labels_of(dates)), 1)


def fourier_terms(dates: Any, cycle: str, order: int) -> pd.DataFrame:
    """Waves that repeat 1 to `order` times per cycle: `{cycle}_sin_{k}` and `{cycle}_cos_{k}`."""
    require_count("order", order)
    require_number("order", order, 1, 500)
    angle = 2 * np.pi * _phase(dates, cycle)
    waves = {
        f"{cycle}_{wave.__name__}_{k}": wave(k * angle)
        for k in range(1, order + 1)
        for wave in (np.sin, np.cos)
    }
    return pd.DataFrame(waves, index=labels_of(dates))
