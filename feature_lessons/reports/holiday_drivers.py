"""Public holidays as drivers of a forecast."""

from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import listed

COLUMNS = ["public holiday", "name of the holiday"]
ORDINARY, HOLIDAY = "an ordinary day", "a holiday"


def _calendar(code: str, years: range) -> Any:
    import holidays
    from holidays.registry import COUNTRIES

    country, _, region = code.strip().upper().partition("-")
    codes = {entry[1]: entry[1] for entry in COUNTRIES.values()}
    if country not in codes:
        codes |= {entry[0].upper(): entry[1] for entry in COUNTRIES.values()} | {"UK": "GB"}
        alike = [name for name in codes if name.startswith(country[:3])]
        near = [codes[name] for name in alike or get_close_matches(country, codes, 8, 0.4)]
    else:
        regions = {name.upper(): name for name in holidays.country_holidays(country).subdivisions}
        if not region or region in regions:
            return holidays.country_holidays(country, regions.get(region), years, language="en_US")
        near = [f"{country}-{name}" for name in get_close_matches(region, regions, 6, 0.3)]
    offer = listed(dict.fromkeys(near)) or "a country's code, such as 'CH'"
    raise ValueError(f"There is no holiday calendar {code!r}. Did you mean {offer}?")


def holiday_drivers(code: str, dates: pd.Index) -> pd.DataFrame:
    """For days and shorter steps, each one's kind and name; for longer ones, a count."""
    if not isinstance(dates, pd.DatetimeIndex):
        raise ValueError("Holidays need dates, but the times are whole numbers.")
    found = _calendar(code, range(dates[0].year - 1, dates[-1].year + 2))
    names = pd.Series(list(found.values()), pd.to_datetime(list(found)), dtype=str).sort_index()
    if len(dates) > 1 and (gap := np.median(np.diff(dates))) > np.timedelta64(3, "D"):
        edges = dates.append(dates[-1:] + gap)
        return pd.DataFrame({COLUMNS[0]: np.diff(names.index.searchsorted(edges))}, dates)
    days, day = dates.normalize(), pd.Timedelta(days=1)
    kinds = {
        "a holiday at the weekend": days.isin(names.index) & (days.day_of_week >= 5),
        HOLIDAY: days.isin(names.index),
        "the day after one": (days - day).isin(names.index),
        "the day before one": (days + day).isin(names.index),
    }
    kind = np.select(list(kinds.values()), list(kinds), ORDINARY)
    name = names.reindex(days).fillna(ORDINARY).to_numpy()
    return pd.DataFrame(dict(zip(COLUMNS, [kind, name], strict=True)), dates)
