"""A series' own step, worked out from its dates."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import counted, require_choice

_STEPS = {
    "minute": ("clock", 60 * 10**6),
    "hour": ("clock", 3600 * 10**6),
    "day": ("day", 1),
    "business day": ("business day", 1),
    "week": ("week", 1),
    "half month": ("half month", 1),
    "month": ("month", 1),
    "quarter": ("month", 3),
    "year": ("month", 12),
}
_WEEKDAYS = (True,) * 5 + (False,) * 2
_MONDAY_OFFSET = 3  # day 0, 1970-01-01, was a Thursday


def labels_of(values: Any) -> pd.Index | None:
    if isinstance(values, pd.Series):
        return values.index
    return values if isinstance(values, pd.Index) else None


def as_dates(dates: Any) -> pd.DatetimeIndex:
    index = pd.Index(dates)
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if isinstance(index, pd.DatetimeIndex):
        return index
    name = "The dates" if index.name is None else f"The dates in {index.name!r}"
    if pd.api.types.is_numeric_dtype(index):
        raise ValueError(f"{name} are numbers. Convert them with pd.to_datetime.")
    try:
        return pd.DatetimeIndex(pd.to_datetime(index, format="ISO8601"))
    except ValueError as error:
        raise ValueError(
            f"{name} are not all written as 2024-01-31. Convert them with pd.to_datetime, "
            "giving their format, or read the file with read_table."
        ) from error


@dataclass(frozen=True)
class Calendar:
    """One step is `size` units. A "number" is a plain count, and "clock" units are microseconds."""

    unit: str
    size: int = 1
    open_days: tuple[bool, ...] = _WEEKDAYS

    @classmethod
    def of(cls, times: pd.Index, step: str | None = None) -> "Calendar":
        """The calendar that `step` names, or else the coarsest one that fits every date."""
        if not isinstance(times, pd.DatetimeIndex):
            if step is not None:
                raise ValueError(f"step={step!r} needs dates, but the times are whole numbers.")
            return cls("number", int(np.gcd.reduce(np.diff(np.unique(times)))) or 1)
        if step is not None:
            require_choice("step", step, _STEPS)
            return cls(*_STEPS[step])
        distinct = times.unique().sort_values()
        calendar = cls._unit_of(distinct)
        gaps = np.diff(calendar._count(distinct))
        size = int(np.gcd.reduce(gaps)) or 1
        if calendar.unit == "clock" and len(gaps) >= 4 and np.mean(gaps == size) < 0.1:
            odd = distinct[1:][gaps % int(np.quantile(gaps, 0.5, method="lower")) != 0]
            if len(odd):
                raise ValueError(
                    f"The times are not evenly spaced (see {odd[0]}). "
                    "Say which step to count in, such as step='hour' or step='day'."
                )
        return replace(calendar, size=size)

    @classmethod
    def _unit_of(cls, distinct: pd.DatetimeIndex) -> "Calendar":
        days = cls("day")._count(distinct)
        gaps = np.diff(days)
        if not gaps.all():
            return cls("clock")
        if not len(gaps):
            return cls("day")
        is_uneven = len(set(gaps)) > 1 and (gaps % 7).any()  # no step of days or weeks fits
        if gaps.min() >= 25 and cls("month")._once_each(distinct):
            is_near = (np.abs(gaps / 30.44 - (gaps / 30.44).round()) < 0.2).all()
            if (is_uneven and is_near) or cls("month")._share_on_grid(distinct) == 1:
                return cls("month")
        halves = cls("half month")
        could_be_halves = is_uneven and len(gaps) >= 3 and gaps.min() >= 10
        if (
            could_be_halves
            and halves._once_each(distinct)
            and halves._share_on_grid(distinct) > 0.8
        ):
            return halves
        whole_weeks = not (gaps % 7).any() or np.median(gaps) == 7
        if whole_weeks and cls("week")._once_each(distinct):
            return cls("week")
        seen = np.bincount((days + _MONDAY_OFFSET) % 7, minlength=7)
        open_days = tuple((seen > 0).tolist())
        weekend_skipped = open_days == _WEEKDAYS and gaps.max() > 1
        if distinct.freqstr == "B":
            return cls("business day")
        if not all(open_days) and np.median(gaps) == 1 and (weekend_skipped or seen.max() >= 3):
            return cls("business day", open_days=open_days)
        return cls("day")

    def _once_each(self, distinct: pd.DatetimeIndex) -> bool:
        return bool(np.diff(self._count(distinct)).all())

    def _share_on_grid(self, distinct: pd.DatetimeIndex) -> float:
        steps = self.steps(distinct)
        return float(np.mean(_days(self.grid(distinct, steps[-1] + 1))[steps] == _days(distinct)))

    def _count(self, times: Any) -> np.ndarray:
        """Whole units since 1970. Hours are elapsed time; longer units follow the local date."""
        if self.unit == "number":
            return times.to_numpy(dtype=np.int64)
        if self.unit == "clock":
            return times.as_unit("us").asi8
        days = _days(times)
        if self.unit == "month":
            return days.astype("datetime64[M]").astype(np.int64)
        if self.unit == "half month":  # by whichever is nearer, the turn of a month or its middle
            return 2 * Calendar("month")._count(times) + np.digitize(times.day, [8, 23])
        if self.unit == "business day":
            return np.busday_count(np.datetime64(0, "D"), days, weekmask=self.open_days)
        numbers = days.astype(np.int64)
        return (numbers + _MONDAY_OFFSET) // 7 if self.unit == "week" else numbers

    def steps(self, times: pd.Index) -> np.ndarray:
        counts = self._count(times)
        start = counts.min() if len(counts) else 0
        leeway = self.size // 2 if self.unit == "clock" else 0
        return (counts - start + leeway) // self.size

    def grid(self, times: Any, length: int) -> pd.Index:
        """The times of steps 0 to length - 1, with gaps filled in and the future continued."""
        start, offsets = times.min(), np.arange(length) * self.size
        if self.unit == "number":
            return pd.Index(start + offsets)
        if self.unit == "clock":
            return start + pd.to_timedelta(offsets, unit="us")
        start = start.tz_localize(None)
        day = start.to_datetime64().astype("datetime64[D]")
        if self.unit == "month":
            days = _usual_days(times, self._count(times).min() + offsets)
        elif self.unit == "half month":  # two monthly series that take turns
            counts, days = self._count(times), np.full(length, day)
            wanted = counts.min() + offsets
            for half in (0, 1):
                own, places = times[counts % 2 == half], wanted % 2 == half
                own = own if len(own) else times + pd.Timedelta(days=15)
                days[places] = _usual_days(own, wanted[places] // 2 - (np.median(own.day) >= 23))
        elif self.unit == "business day":
            days = np.busday_offset(day, offsets, roll="forward", weekmask=self.open_days)
        else:
            if self.unit == "week":  # on the usual weekday, even if the first date is not
                offsets = 7 * offsets + np.bincount(times.day_of_week).argmax() - start.day_of_week
            days = day + offsets.astype("timedelta64[D]")
        local = pd.DatetimeIndex(days).as_unit(times.unit) + (start - start.normalize())
        first_of_two = np.ones(length, dtype=bool)
        return local.tz_localize(times.tz, ambiguous=first_of_two, nonexistent="shift_forward")

    @property
    def step(self) -> str | None:
        """The name that asks for this calendar, if it has one."""
        return self.name if self.name in _STEPS and self.open_days == _WEEKDAYS else None

    @property
    def name(self) -> str:
        """The step in words: "day", "quarter", "15 minutes"."""
        for name, (unit, size) in reversed(_STEPS.items()):
            if unit == self.unit and self.size % size == 0:
                return name if self.size == size else f"{self.size // size} {name}s"
        return "step" if self.unit == "number" else f"{self.size / 1e6:g} seconds"

    def span(self, steps: int) -> str:
        """A number of steps in words: "28 days", "4 steps of 15 minutes"."""
        if self.unit == "number" or (self.unit, self.size) in _STEPS.values():
            return counted(steps, self.name)
        return f"{counted(steps, 'step')} of {self.name}"

    @property
    def season(self) -> int:
        """Steps in the shortest calendar cycle (day, week or year), or 1 if there is none."""
        cycle = {
            "clock": 24 * _STEPS["hour"][1],
            "day": 7,
            "business day": sum(self.open_days),
            "week": 52,
            "half month": 24,
            "month": 12,
        }.get(self.unit, 1)
        return cycle // self.size if cycle % self.size == 0 else 1


def _days(times: Any) -> np.ndarray:
    return times.tz_localize(None).to_numpy().astype("datetime64[D]")


def _usual_days(times: pd.DatetimeIndex, months: np.ndarray) -> np.ndarray:
    """A date in each month: on the day, and with the move off a weekend, that fit most `times`."""

    def dates(months: np.ndarray, day: int, roll: Any) -> np.ndarray:
        first = months.astype("datetime64[M]")
        last = (first + np.timedelta64(1, "M")) - np.timedelta64(1, "D")
        days = np.minimum(first + np.timedelta64(day - 1, "D"), last)
        return np.busday_offset(days, 0, roll) if roll else days

    known, rolls = np.unique(_days(times)), ["modifiedfollowing", "modifiedpreceding"]
    is_business = (times.freqstr or "").startswith("B")
    rules = product(rolls if is_business else [None, *rolls], [31, int(np.median(times.day)), 1])
    roll, day = max(rules, key=lambda rule: (dates(known, rule[1], rule[0]) == known).sum())
    return dates(months, day, roll)


def as_times(times: Any) -> pd.Index:
    """Dates, or whole numbers that count periods. None may be missing."""
    index = pd.Index(times)
    if not pd.api.types.is_integer_dtype(index):
        index = as_dates(index)
    if index.hasnans:
        raise ValueError(f"{index.isna().sum():,} dates are missing. Fill them or drop those rows.")
    return index
