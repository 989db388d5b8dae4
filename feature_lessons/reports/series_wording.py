"""A series report's findings, and its reasons for using a column or not, as sentences."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import counted
from helpers.plots.display import amount

from . import holiday_drivers
from .phrases import decision_table, joined, moment
from .replay import MODEL, NAIVE, SEASONAL
from .series import HOLIDAYS, SeriesResult, SeriesResults

_SAME_POINT = {
    "clock": "the same time a day earlier",
    "day": "the same day a week earlier",
    "business day": "the same day a week earlier",
    "week": "the same week a year earlier",
    "half month": "the same period a year earlier",
    "month": "the same period a year earlier",
}


def method_names(report: SeriesResults) -> dict[str, str]:
    """Without a season, the seasonal naive forecast is just the naive one."""
    calendar, season = report.found.calendar, report.settings["season"]
    names = {MODEL: "this forecast", NAIVE: "the naive forecast (the last value)"}
    if (season or calendar.season) > 1:
        point = (
            f"the value {calendar.span(season)} earlier" if season else _SAME_POINT[calendar.unit]
        )
        origins = [result.replay.rows["origin"].min() for result in report.results.values()]
        if any(origin + 1 < (season or calendar.season) for origin in origins):
            point += ", or the last value where there was none"
        names[SEASONAL] = f"the seasonal naive forecast ({point})"
    return names


def verdict(report: SeriesResults) -> list[str]:
    results, span = report.results, report.found.calendar.span(report.found.horizon)
    if len(results) == 1:
        return _for_one(report, *results.values())
    tested = {name: result.replay for name, result in results.items() if len(result.replay.rows)}
    lines = [
        f"There is a forecast of {report.target}, {span} ahead, for each of {len(results)} series."
    ]
    if tested:
        gain = float(np.median([replay.gain()[0] for replay in tested.values()]))
        wins = sum(replay.wins for replay in tested.values())
        held = float(np.mean([replay.coverage for replay in tested.values()]))
        lines.append(
            f"In a backtest, the middle one's error was {_more_or_less(gain)} than its better naive"
            f" forecast's. The gain is clear for {wins or 'none'} of them. {_on_coverage(held)}"
        )
    if thin := [name for name, result in results.items() if result.replay.is_thin]:
        lines.append(f"Little could be tested for {joined(thin)}, with so short a past.")
    return lines


def _more_or_less(gain: float) -> str:
    return f"{abs(gain):.0%} {'lower' if gain >= 0 else 'higher'}"


def _on_coverage(held: float) -> str:
    warning = ", so treat them as too narrow" if held < 0.8 else ""
    return f"The 90% ranges held {held:.0%} of the time{warning}."


def _for_one(report: SeriesResults, result: SeriesResult) -> list[str]:
    first = result.outlook.iloc[result.outlook["forecast"].notna().argmax()]
    replay, found = result.replay, report.found
    likely = f" (90% range {amount(first['low'])} to {amount(first['high'])})"
    mean, span = amount(result.outlook["forecast"].mean()), found.calendar.span(found.horizon)
    later = f", and at {mean} on average over the next {span}" if found.horizon > 1 else ""
    lines = [
        f"{report.target} is forecast at {amount(first['forecast'])} for {moment(first.name)}"
        f"{likely if first.notna().all() else ''}{later}."
    ]
    if not len(replay.rows):
        return [*lines, "The series is too short for a backtest, so this forecast is untested."]
    gain, margin = replay.gain()
    if replay.is_thin:
        sureness = "The series is short for this horizon, so little could be tested."
    elif np.isinf(margin):
        sureness = "Copying the past could not be bettered."
    elif replay.wins:
        sureness = f"That is a clear gain: give or take {100 * margin:.0f} points."
    elif gain < -margin:
        sureness = "The naive forecast did clearly better, so prefer it."
    else:
        sureness = f"That could be luck: give or take {100 * margin:.0f} points."
    compared = f": {_more_or_less(gain)}" if replay.mae[replay.rival] > 0 else ""
    lines.append(
        f"In a backtest from {counted(replay.rows['origin'].nunique(), 'earlier date')}, it was off"
        f" by {amount(replay.mae[MODEL])} on average, against {amount(replay.mae[replay.rival])}"
        f" for {method_names(report)[replay.rival]}{compared}. {sureness}"
    )
    return [*lines, _on_coverage(replay.coverage)]


def _value(value: Any) -> str:
    if pd.isna(value):
        return "blank"
    return amount(value, value or 1) if isinstance(value, float) else str(value)


def _on_effect(target: str, name: str, effects: dict[str, dict[Any, float]]) -> str:
    kind, which = holiday_drivers.COLUMNS
    own = effects.get(kind if name == HOLIDAYS else name, {})
    if name == HOLIDAYS and holiday_drivers.HOLIDAY in own:
        named = dict(effects.get(which, {}))
        ordinary = own[holiday_drivers.ORDINARY] + named.pop(holiday_drivers.ORDINARY, 0)
        size = own[holiday_drivers.HOLIDAY] + np.mean([*named.values()] or 0) - ordinary
        side = "higher" if size > 0 else "lower"
        return f"The forecast puts {target} {amount(abs(size))} {side} on a weekday holiday"
    if not own or not (size := max(own.values()) - min(own.values())):
        return f"No effect of {name} shows in the past"
    high, low = (_value(pick(own, key=own.__getitem__)) for pick in (max, min))
    subject = "the number of holidays" if name == HOLIDAYS else name
    return (
        f"The forecast puts {target} {amount(size)} higher where {subject} is {high} than where"
        f" it is {low}"
    )


def on_drivers(report: SeriesResults) -> list[str]:
    """Each driver's effect in the first series, and what it saved in those that were tested."""
    (series, first), *others = report.results.items()
    tested = [result for result in report.results.values() if result.without]
    lines = []
    for name in [*report.found.driver_names, *([HOLIDAYS] if report.found.holidays else [])]:
        line = _on_effect(report.target, name, first.outlook.attrs["effects"])
        line += f" (for {series})." if others else "."
        pairs = [(r.without[name], r.replay.mae[MODEL]) for r in tested if name in r.without]
        if pairs and np.isfinite(errors := np.mean(pairs, axis=0)).all():
            without, within = map(amount, errors)
            line += f" The backtest's error is {within} with {name}, and {without} without."
        lines.append(line)
    if report.found.driver_names:
        lines.append(
            "The backtest knew the drivers' true values. If yours are guesses, expect more error."
        )
    return lines


def cautions(report: SeriesResults) -> list[str]:
    """Everything that was left out, filled or combined."""
    found, lines = report.found, []
    series, step = found.series.values(), found.calendar.name
    if len(found.strays):
        named = joined(f"{moment(time)} (row {row + 1})" for row, time in found.strays.items())
        lines.append(f"Left out, as far from every other date: {named}. Is the year mistyped?")
    if found.undated:
        lines.append(f"Left out for want of a date: {counted(found.undated, 'row')}.")
    if found.telling:
        fate = "each is its own series" if found.group else "they were added up"
        advice = "" if found.group else " For a forecast of each, name it with the group option."
        lines.append(f"Dates repeat across the values of {found.telling}, and {fate}.{advice}")
    if parts := sorted({start for one in series for start in one.part_periods}):
        lines.append(
            f"Left out, as the rows cover only part of it: the {step} from"
            f" {joined(map(moment, parts))}."
        )
    if repeated := [time for one in series for time in one.repeated]:
        how = "added up" if found.repeats == "sum" else "averaged"
        which = "" if found.repeats else f" ({joined(map(moment, dict.fromkeys(repeated)), 4)})"
        lines.append(f"Rows of the same {step} were {how}{which}.")
    steps, absent = sum(len(one.y) for one in series), sum(one.without_a_row for one in series)
    share = f"There is no row for {absent:,} of the {found.calendar.span(steps)}."
    if absent and found.repeats == "sum":
        lines.append(f"{share} Each counts as zero.")
    elif absent:
        lines.append(
            f"{share} They count as unknown. If they mean zero, give 'sum' as the repeats option."
        )
    gaps = sum(one.y.isna().sum() for one in series) - (0 if found.repeats == "sum" else absent)
    if gaps:
        lines.append(
            f"{report.target} is blank for {found.calendar.span(gaps)} between a first and a last"
            " value. Those are unknown."
        )
    ends = {name: one.y.index[-1] for name, one in found.series.items()}
    if early := [name for name, end in ends.items() if end < max(ends.values())]:
        lines.append(f"The forecast starts earlier, where the values stop, for {joined(early)}.")
    return lines + _on_patterns(report) + report.source.alerts


def _on_patterns(report: SeriesResults) -> list[str]:
    lines, results = [], report.results
    spikes = [
        f"{moment(time)} ({amount(report.found.series[name].y[time])})"
        + (f" in {name}" if len(results) > 1 else "")
        for name, result in results.items()
        for time in result.outlook.attrs["spikes"][::-1]
    ]
    if spikes:
        lines.append(
            f"Far from what was expected, so kept from steering the forecast: {joined(spikes)}."
        )
    if any(result.outlook["forecast"].hasnans for result in results.values()):
        lines.append("Times of day that never have a value get no forecast.")
    if not any(result.outlook.attrs["seasons"] for result in results.values()):
        has_cycle = (report.settings["season"] or report.found.calendar.season) > 1
        why = (
            "The series is too short to show one."
            if has_cycle
            else ("If there is one, give its number of steps as the season option.")
        )
        lines.append(f"No season was used. {why}")
    return lines


def _follows_from(dates: pd.Series, column: pd.Series) -> bool:
    """Whether the column is a part of the date, or a label for one, such as a weekday's name."""
    parts = dates.dt.day_of_week, dates.dt.day, dates.dt.day_of_year, dates.dt.month, dates.dt.year
    return any(
        column.groupby(part).nunique().max() == 1
        # A part that seldom repeats would seem to fix any column.
        and (2 * part.nunique() <= dates.nunique() or column.eq(part).all())
        for part in parts
    )


def decisions(report: SeriesResults) -> pd.DataFrame:
    found, data = report.found, report.source.data
    roles = dict.fromkeys(report.time, "gives the trend and the seasons")
    roles[report.target] = "the target"
    roles |= dict.fromkeys(found.group, "tells the series apart")
    roles |= dict.fromkeys(found.driver_names, "a driver: the file gives its future values")
    rows = {name: ("keep", role) for name, role in roles.items()}
    dates = data[report.time[0]]
    for name in data.columns.difference(list(roles), sort=False):
        if name in report.options.get("ignore", []):
            reason = "ignored, as you asked"
        elif data[name].nunique() < 2:
            reason = "it does not vary"
        elif dates.dtype.kind == "M" and _follows_from(dates, data[name]):
            reason = "it follows from the date, which is used already"
        else:
            reason = (
                "the file has no future values for it. To use it, add rows for the dates to"
                f" forecast, with this column filled in and {report.target} blank"
            )
        rows[name] = "drop", reason
    return decision_table(rows)
