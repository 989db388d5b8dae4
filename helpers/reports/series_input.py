"""From a file's rows to one or more clean series, and the calendar features that suit each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import require_choice
from ..fitting.terms import is_factor
from ..series.calendars import Calendar, as_times
from ..series.cycles import fourier_terms
from ..series.forecasting import Features
from .source import Source

MAX_SERIES = 100


@dataclass(frozen=True)
class SeriesSet:
    series: dict[str, pd.Series]
    repeated: dict[str, int]
    group: str | None
    notes: list[str]


def _telling_column(data: pd.DataFrame, time: str, target: str) -> str | None:
    """The column of fewest labels that tells the rows of each date apart, if there is one."""
    candidates = [
        c
        for c in data.columns.drop([time, target])
        if is_factor(data[c]) or data[c].dtype.kind in "iu"
    ]
    for name in sorted(candidates, key=lambda c: (not is_factor(data[c]), data[c].nunique())):
        is_panel = data[name].nunique() <= 2 * data[time].value_counts().max()
        if is_panel and data.duplicated([time, name]).mean() <= 0.01:
            return name
    return None


def read_series(
    source: Source,
    target: str,
    time: str,
    group: str | None = None,
    step: str | None = None,
    repeats: str | None = None,
) -> SeriesSet:
    """Each series in date order, with one value per step."""
    require_choice("repeats", repeats, [None, "sum", "mean"])
    if len({target, time, group}) < 3:
        raise ValueError("The target, time and group must be different columns.")
    data, notes = source.data.dropna(subset=[time, target]), []
    if data.empty:
        raise ValueError(f"Too few rows: none has both {time!r} and {target!r}.")
    if lost := len(source.data) - len(data):
        notes.append(f"{lost:,} rows have no date or no value, and were left out.")
    if data[time].dtype.kind == "f" and (data[time] % 1 == 0).all():
        data = data.astype({time: "int64"})
    if data[time].dtype.kind not in "Miu":
        raise ValueError(
            f"The time column {time!r} must hold dates or whole numbers, not values such as"
            f" {str(data[time].iloc[0])[:40]!r}."
        )
    unexplained = group is None and repeats is None and data[time].duplicated().mean() > 0.05
    if unexplained and (group := _telling_column(data, time, target)):
        notes.append(
            f"Dates repeat, and {group!r} tells the rows apart, so each of its values is a series."
        )
    parts = (
        {target: data}
        if group is None
        else dict(iter(data.groupby(data[group].astype(str).fillna("(missing)"))))
    )
    if len(parts) > MAX_SERIES:
        raise ValueError(f"{group!r} makes {len(parts):,} series; the limit is {MAX_SERIES}.")

    series, repeated = {}, {}
    for name, rows in parts.items():
        rows = rows.sort_values(time, kind="stable")
        times = as_times(rows[time])
        steps = pd.Index(Calendar.of(times, step).steps(times))
        is_repeat = steps.duplicated()
        if repeats is None and is_repeat.mean() > 0.05:
            raise ValueError(
                f"Dates repeat, such as {times[is_repeat][0]}. Name the column that tells the"
                " series apart with the group option, or give 'sum' or 'mean' as the repeats"
                " option."
            )
        values = rows[target].astype(float).groupby(steps.to_numpy()).agg(repeats or "mean")
        series[name], repeated[name] = values.set_axis(times[~is_repeat]), int(is_repeat.sum())
    if total := sum(repeated.values()):
        notes.append(
            f"{total:,} rows repeat a date; each date has the {repeats or 'mean'} of its rows."
        )
    return SeriesSet(series, repeated, group, notes)


def calendar_features(y: pd.Series, *, trend: bool, season: bool) -> Features:
    """For `backtest`: a time step, indicators for short cycles, and waves for the year."""
    days = (y.index.max() - y.index.min()).days if isinstance(y.index, pd.DatetimeIndex) else 0

    def features(dates: Any) -> pd.DataFrame:
        table = pd.DataFrame({"time": np.arange(len(dates))} if trend else {}, index=dates)
        if not (season and days):
            return table
        gap = (dates[-1] - dates[0]) / (len(dates) - 1) / pd.Timedelta(days=1)
        if gap < 0.9:
            table["hour"] = pd.Categorical(dates.hour)
        if gap < 2 and days >= 28:
            table["weekday"] = pd.Categorical(dates.day_of_week)
        if gap < 25 and days >= 730:
            table = table.join(fourier_terms(dates, "year", 4))
        elif 25 <= gap < 300 and days >= 730:
            table["month"] = pd.Categorical(dates.month)
        return table

    return features
