"""Public holidays as drivers of a forecast, from the `holidays` package."""

import warnings
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import listed
from helpers.series.calendars import Calendar

from .periods import period_days

KIND, NAME, COUNT, WEEKEND_COUNT = COLUMNS = [
    "public holiday",
    "name of the holiday",
    "weekday holidays",
    "weekend holidays",
]
ORDINARY, HOLIDAY = "an ordinary day", "a holiday"
_DAY = pd.Timedelta(days=1)


def _place(code: str) -> tuple[str, str | None]:
    """A country and a region, as the package spells them."""
    import holidays
    from holidays.registry import COUNTRIES

    country, _, region = code.strip().upper().partition("-")
    codes = {name.upper(): entry[1] for entry in COUNTRIES.values() for name in entry}
    if country in codes:
        calendar = holidays.country_holidays(country := codes[country])
        regions = {name.upper(): name for name in calendar.subdivisions}
        regions |= {name.upper(): own for name, own in calendar.subdivisions_aliases.items()}
        if not region or region in regions:
            return country, regions.get(region)
        near = [f"{country}-{regions[name]}" for name in get_close_matches(region, regions, 6, 0.3)]
    else:
        alike = [name for name in codes if name.startswith(country[:3])]
        near = [codes[name] for name in alike or get_close_matches(country, codes, 8, 0.4)]
    offer = listed(dict.fromkeys(near)) or "a country's code, such as 'CH'"
    raise ValueError(f"There is no holiday calendar {code!r}. Did you mean {offer}?")


class Holidays:
    """A place's holidays over `dates`, which are a calendar's steps.

    `y` is the past, by step, which shows whether weeks are named by their start or their end.
    Without it, they are named by their start.
    `drivers` has a row for each date: a day's kind and name, or the counts of a longer step.
    """

    def __init__(self, code: str, dates: pd.Index, calendar: Calendar, y: pd.Series | None) -> None:
        if not isinstance(dates, pd.DatetimeIndex):
            raise ValueError("Holidays need dates, but the times are whole numbers.")
        self.country, self.region = _place(code)
        days = dates.tz_localize(None).normalize()
        readings = period_days(days, calendar)[: 1 if y is None else None]
        first, last = readings[-1][0][0] - _DAY, readings[0][1][-1] + _DAY
        found, self.warnings = self._listed(self.region, range(first.year, last.year + 1))
        names = pd.Series(list(found.values()), pd.to_datetime(list(found)), dtype=str).sort_index()
        # A lunar holiday is the same one, whether or not its date has been announced.
        self._names = names.str.replace(r" \(estimated\)|, estimated", "", regex=True)
        self._at_weekend = np.array([found.is_weekend(day) for day in names.index], bool)
        self._years = sorted(set(days.year))
        self.missing_years = [year for year in self._years if year not in names.index.year]
        self.weeks_end: bool | None = None
        if readings[0][0].equals(readings[0][1]):
            table = self._by_day(days)
        else:
            tables = [self._by_period(*reading) for reading in readings]
            if len(tables) > 1:
                self.weeks_end = _fit(tables[1][COUNT], y) > _fit(tables[0][COUNT], y)
            table = tables[1] if self.weeks_end else tables[0]
            if calendar.name != "week":  # the names would only repeat the season
                table = table.drop(columns=NAME)
        self.drivers = table.set_axis(dates)

    def _listed(self, region: str | None, years: Any) -> tuple[Any, list[str]]:
        import holidays

        with warnings.catch_warnings(record=True, action="always") as caught:
            found = holidays.country_holidays(
                self.country, region, years, expand=False, language="en_US"
            )
        return found, list(dict.fromkeys(str(warning.message) for warning in caught))

    def fuller_regions(self) -> list[str]:
        """If no region was named, those that have further holidays in the last year."""
        if self.region:
            return []
        shared, _ = self._listed(None, self._years[-1])
        return [
            f"{self.country}-{region}"
            for region in shared.subdivisions
            if set(self._listed(region, self._years[-1])[0]) - set(shared)
        ]

    def _by_day(self, days: pd.DatetimeIndex) -> pd.DataFrame:
        holidays = self._names.index
        kinds = {
            "a holiday at the weekend": days.isin(holidays[self._at_weekend]),
            HOLIDAY: days.isin(holidays),
            "the day after one": (days - _DAY).isin(holidays),
            "the day before one": (days + _DAY).isin(holidays),
        }
        kind = np.select(list(kinds.values()), list(kinds), ORDINARY)
        return pd.DataFrame({KIND: kind, NAME: self._first_names(days, days)})

    def _by_period(self, first: pd.DatetimeIndex, last: pd.DatetimeIndex) -> pd.DataFrame:
        def count(days: pd.Index) -> np.ndarray:
            return days.searchsorted(last, "right") - days.searchsorted(first)

        days = self._names.index
        counts = {
            COUNT: count(days[~self._at_weekend]),
            WEEKEND_COUNT: count(days[self._at_weekend]),
        }
        return pd.DataFrame({**counts, NAME: self._first_names(first, last)})

    def _first_names(self, first: pd.DatetimeIndex, last: pd.DatetimeIndex) -> np.ndarray:
        """The first weekday holiday in each period. One at the weekend has another effect."""
        names = self._names[~self._at_weekend]
        start, stop = names.index.searchsorted(first), names.index.searchsorted(last, "right")
        return np.append(names.to_numpy(), ORDINARY)[np.where(stop > start, start, -1)]

    @property
    def weekday_names(self) -> pd.Series:
        """Each step's weekday holiday, or a blank. In a step longer than a week it is unnamed."""
        if NAME in self.drivers:
            return self.drivers[NAME].where(self.drivers[NAME] != ORDINARY)
        return pd.Series(HOLIDAY, self.drivers.index).where(self.drivers[COUNT] > 0)


def _fit(counts: pd.Series, y: pd.Series | None) -> float:
    """How closely the changes from step to step in a count go with those in y."""
    changes = pd.DataFrame({"count": counts, "y": y}).diff()
    return float(np.nan_to_num(abs(changes.corr().to_numpy()[0, 1])))
