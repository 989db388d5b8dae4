"""From a file's rows to whole series, with a record of all that was left out, filled or joined."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import require_choice
from helpers.fitting.terms import is_factor
from helpers.series.calendars import Calendar
from helpers.series.timeline import MAX_HORIZON, MAX_STEPS

from .holiday_drivers import Holidays
from .periods import part_periods, period_starts
from .phrases import as_text, moment
from .times import require_whole_time, strays, times_of

MAX_SERIES = 100
_USUAL_HORIZON = {"day": 28, "business day": 20, "week": 13, "month": 12, "quarter": 8}
_USUAL_HORIZON |= {"half month": 24}


@dataclass(frozen=True)
class OneSeries:
    """`y` has every step from its first value to its last, with NaN in the gaps.

    A series `lacks_drivers` if the file has some, but no rows for this one's horizon.
    """

    y: pd.Series
    drivers: pd.DataFrame | None
    rows: int
    repeated: pd.Index
    without_a_row: int
    part_periods: list[pd.Timestamp]
    lacks_drivers: bool


class SeriesSet:
    """The series of a table, by name. The keywords are the options of `lessons report`."""

    def __init__(
        self,
        data: pd.DataFrame,
        target: str,
        time: Sequence[str],
        *,
        group: Sequence[str] = (),
        ignore: Sequence[str] = (),
        horizon: int = 0,
        step: str | None = None,
        repeats: str | None = None,
        holidays: str | None = None,
    ) -> None:
        require_choice("repeats", repeats, [None, "sum", "mean"])
        if len({target, *time, *group}) < 1 + len(time) + len(group):
            raise ValueError("The target, time and group must be different columns.")
        self.target, self.step, self.repeats = target, step, repeats
        others = [name for name in data if name not in {target, *time, *group, *ignore}]
        if len(time) == 1 and not group and not (repeats and data[time[0]].dtype.kind == "M"):
            require_whole_time(data, time[0], others)
        times = times_of(data, list(time))
        has_value = data[target].notna()
        self.strays = strays(times[has_value])
        times = times.drop(self.strays.index)
        self.undated = len(data) - len(times) - len(self.strays)
        data, known = data.loc[times.index], has_value.loc[times.index]
        if not known.any():
            raise ValueError(f"Too few rows: none has both a time and a value of {target!r}.")

        self.telling = None if group else _telling_column(data[known][others], times[known])
        self.group = [self.telling] if self.telling and repeats != "sum" else list(group)
        is_future = times > times[known].max()
        self.driver_names = [
            name
            for name in others
            if name not in [*self.group, self.telling]
            and data[name].dtype.kind != "M"
            and data.loc[is_future, name].notna().any()
        ]
        for name in self.driver_names:  # a tick-box, such as 1 or blank, holds labels
            if data[name].nunique() == 1 and data[name].hasnans:
                data[name] = data[name].map(as_text, na_action="ignore").astype(str)
        self.has_future_rows = bool(is_future.any())
        starts = period_starts(times, step)
        self.calendar = Calendar.of(pd.Index(starts[known]), step)
        rows = pd.DataFrame({"time": times, "start": starts, "value": data[target].astype(float)})
        rows["step"] = self.calendar.steps(pd.Index(starts))
        self._part = self._part_periods(rows[known])
        self._last = int(rows.loc[known & ~starts.isin(self._part), "step"].max())
        self.horizon = self._horizon(horizon, int(rows["step"].max()))
        self._grid = self.calendar.grid(pd.Index(starts), self._last + 1 + self.horizon)
        self.holidays = None
        if holidays:
            usual = rows[known].groupby("step")["value"].agg(repeats or "mean")
            is_gathered = not starts.equals(times)
            self.holidays = Holidays(
                holidays, self._grid, self.calendar, None if is_gathered else usual
            )
        parts = self._parts(data, rows)
        self.series = {
            name: self._one(part, data.loc[part.index, self.driver_names])
            for name, part in parts.items()
            if part["value"].notna().any()
        }
        self.stopped: dict[str, Any] = {}
        self.partly_blank = sum(map(_partly_blank, parts.values())) if repeats == "sum" else 0
        if repeats == "sum":
            for name in [*group, *others]:
                if name in [*group, self.telling] or is_factor(data[name]):
                    self.stopped |= _stopped_early(data.loc[known, name], rows[known])

    def _parts(self, data: pd.DataFrame, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
        if not self.group:
            return {self.target: rows}
        first, *rest = (data[name].astype(str).fillna("(missing)") for name in self.group)
        names = first.str.cat(rest, sep=" / ") if rest else first
        if (count := names.nunique()) > MAX_SERIES:
            raise ValueError(
                f"{', '.join(self.group)} makes {count:,} series; the limit is {MAX_SERIES}."
            )
        return {str(name): part for name, part in rows.groupby(names)}

    def _part_periods(self, rows: pd.DataFrame) -> list[pd.Timestamp]:
        return part_periods(rows["time"], rows["start"], self.step) if self.repeats == "sum" else []

    def _horizon(self, asked: int, last_row: int) -> int:
        calendar, given = self.calendar, last_row - self._last
        if last_row > MAX_STEPS or asked > MAX_HORIZON:
            raise ValueError(
                f"The times span {calendar.span(last_row)}, and the horizon is {asked:,}; the"
                f" limits are {MAX_STEPS:,} and {MAX_HORIZON:,}."
            )
        if self.driver_names and asked > given:
            raise ValueError(
                f"The rows to forecast reach {calendar.span(given)} ahead, short of the horizon of"
                f" {asked}. Add rows, or lower the horizon option."
            )
        usual = _USUAL_HORIZON.get(calendar.name, 2 * calendar.season if calendar.season > 1 else 6)
        return asked or (given if self.driver_names else max(1, min(usual, (self._last + 1) // 3)))

    def _one(self, rows: pd.DataFrame, columns: pd.DataFrame) -> OneSeries:
        known = rows.dropna(subset="value")
        part = sorted({*self._part, *self._part_periods(known)} & set(known["start"].unique()))
        known = known[~known["start"].isin(part)] if known["start"].nunique() > len(part) else known
        is_repeat = known["step"].duplicated()
        if self.repeats is None and is_repeat.mean() > 0.05:
            raise ValueError(
                f"Dates repeat, such as {moment(known.loc[is_repeat, 'start'].iloc[0])}. Name the"
                " column that tells the series apart with the group option, or give 'sum' or"
                " 'mean' as the repeats option."
            )
        values = known.groupby("step")["value"].agg(self.repeats or "mean")
        is_summed, is_cut = self.repeats == "sum", any(p > known["start"].max() for p in part)
        last = max(values.index[-1], self._last if is_summed and not is_cut else 0)
        steps = np.arange(values.index[0], last + 1)
        without_a_row = np.setdiff1d(steps, rows["step"])
        values = values.reindex(steps)
        if is_summed:
            values[without_a_row] = 0.0
        y = values.set_axis(self._grid[steps]).rename(self.target)
        repeated = pd.Index(known.loc[is_repeat, "start"])
        lacks_drivers = bool(self.driver_names) and rows["step"].max() <= last
        tables = [self.holidays.drivers] if self.holidays else []
        if self.driver_names and not lacks_drivers:
            tables.insert(0, self._drivers(columns, rows["step"], last))
        drivers = pd.concat(tables, axis=1) if tables else None
        return OneSeries(y, drivers, len(known), repeated, len(without_a_row), part, lacks_drivers)

    def _drivers(self, columns: pd.DataFrame, steps: pd.Series, last: int) -> pd.DataFrame:
        """A row for each step. A future mean is blank if any of its rows is."""
        ways = {name: "first" if is_factor(column) else "mean" for name, column in columns.items()}
        table = columns.groupby(steps).agg(ways)
        for name in [name for name, way in ways.items() if way == "mean"]:
            table[name] = table[name].mask(
                table.index.isin(steps[columns[name].isna() & (steps > last)])
            )
            if columns[name].dtype.kind == "b" and not (table[name] % 1).any():
                table[name] = table[name].astype("boolean")
        return table.reindex(range(len(self._grid))).set_axis(self._grid)


def _partly_blank(rows: pd.DataFrame) -> int:
    """The number of steps in which some rows have a value and some have none."""
    is_blank = rows["value"].isna()
    return len(np.intersect1d(rows.loc[is_blank, "step"], rows.loc[~is_blank, "step"]))


def _stopped_early(labels: pd.Series, rows: pd.DataFrame) -> dict[str, Any]:
    """The last time of each label, such as a shop, that has been silent for longer than usual."""
    if labels.nunique() > MAX_SERIES:
        return {}
    stopped, end = {}, rows["time"].max()
    is_shared = labels.groupby(rows["step"]).transform("nunique") > 1
    for label, own in rows["time"].groupby(labels):
        times = own.drop_duplicates().sort_values()
        # Labels that take turns, as the names of months do, are not parts of a sum.
        if len(times) > 2 and is_shared[own.index].mean() > 0.5:
            pause = times.diff().dropna().quantile(0.99, interpolation="higher")
            if end - times.iloc[-1] >= pause:
                stopped[f"{labels.name} {as_text(label)}"] = times.iloc[-1]
    return stopped


def _telling_column(data: pd.DataFrame, times: pd.Series) -> str | None:
    """The column of fewest labels that tells the rows of each date apart, if there is one."""
    if not (is_shared := times.duplicated(keep=False)).any():
        return None
    candidates = [name for name, c in data.items() if is_factor(c) or c.dtype.kind in "iu"]
    for name in sorted(candidates, key=lambda c: (not is_factor(data[c]), data[c].nunique())):
        is_panel = data[name].nunique() <= 2 * times.value_counts().max()
        overlaps = is_shared.groupby(data[name]).mean().max() >= 0.5
        left = pd.concat([times, data[name]], axis=1).duplicated().sum()
        if is_panel and overlaps and left <= 0.02 * times.duplicated().sum():
            return str(name)
    return None
