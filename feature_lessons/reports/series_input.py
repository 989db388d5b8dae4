"""From a file's rows to whole series, with a record of all that was left out, filled or joined."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.arguments import require_choice
from helpers.fitting.terms import is_factor
from helpers.series.calendars import Calendar
from helpers.series.timeline import MAX_HORIZON, MAX_STEPS

from .holiday_drivers import holiday_drivers
from .periods import part_periods, period_starts
from .phrases import moment
from .times import require_whole_time, strays, times_of

MAX_SERIES = 100
_USUAL_HORIZON = {"day": 28, "business day": 20, "week": 13, "month": 12, "quarter": 8}
_USUAL_HORIZON |= {"half month": 24}


@dataclass(frozen=True)
class OneSeries:
    """`y` has every step from its first value to its last, with NaN in the gaps."""

    y: pd.Series
    drivers: pd.DataFrame | None
    rows: int
    repeated: pd.Index
    without_a_row: int
    part_periods: list[pd.Timestamp]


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
        self.target, self.step, self.repeats, self.holidays = target, step, repeats, holidays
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
        starts = period_starts(times, step)
        self.calendar = Calendar.of(pd.Index(starts[known]), step)
        rows = pd.DataFrame({"time": times, "start": starts, "value": data[target].astype(float)})
        rows["step"] = self.calendar.steps(pd.Index(starts))
        self._part = self._part_periods(rows[known])
        self._last = int(rows.loc[known & ~starts.isin(self._part), "step"].max())
        self.horizon = self._horizon(horizon, int(rows["step"].max()))
        self._grid = self.calendar.grid(pd.Index(starts), self._last + 1 + self.horizon)
        self._holidays = holiday_drivers(holidays, self._grid) if holidays else None
        self.series = {
            name: self._one(part, data.loc[part.index, self.driver_names])
            for name, part in self._parts(data, rows).items()
            if part["value"].notna().any()
        }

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
        drivers = self._drivers(columns, rows["step"])
        return OneSeries(y, drivers, len(known), repeated, len(without_a_row), part)

    def _drivers(self, columns: pd.DataFrame, steps: pd.Series) -> pd.DataFrame | None:
        if not columns.shape[1]:
            return self._holidays
        ways = {name: "first" if is_factor(column) else "mean" for name, column in columns.items()}
        table = (
            columns.groupby(steps).agg(ways).reindex(range(len(self._grid))).set_axis(self._grid)
        )
        return table if self._holidays is None else table.assign(**self._holidays)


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
