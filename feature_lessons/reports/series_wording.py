"""A series report's findings, as sentences."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import counted

from .holiday_drivers import HOLIDAY, KIND
from .phrases import as_text, joined, moment, number, percent
from .replay import LONG_MEDIAN, MEDIAN, MODEL, Replay, cycles
from .series import HOLIDAYS, SeriesResult, SeriesResults
from .series_effects import Contrast

_TOO_NARROW = 0.8
_SLIGHT = 0.005  # of a standard deviation of the series


def method_names(report: SeriesResults, replay: Replay) -> dict[str, str]:
    words = {1: "value"} | cycles(report.found.calendar, report.settings["season"])
    names = {MODEL: "this forecast"}
    for method, period in replay.plain.items():
        if method in {MEDIAN, LONG_MEDIAN}:
            first, of, rest = words[period].partition(" of ")
            names[method] = f"repeating the median of recent {first}s{of}{rest}"
        else:
            names[method] = f"repeating the last {words[period]}"
        if replay.rows["origin"].min() + 1 < period:
            names[method] += " (or the last value, where there was none)"
    return names


def verdict(report: SeriesResults) -> list[str]:
    if len(report.results) > 1:
        return _for_several(report) + _on_drivers(report)
    [result] = report.results.values()
    return _on_outlook(report, result) + _on_backtest(report, result.replay) + _on_drivers(report)


def _for_several(report: SeriesResults) -> list[str]:
    results, span = report.results, report.found.calendar.span(report.found.horizon)
    lines = [
        f"There is a forecast of {report.target}, {span} ahead, for each of {len(results)} series."
    ]
    if len({result.outlook.index[0] for result in results.values()}) == 1:
        total = sum(result.attrs["total"]["forecast"] for result in results.values())
        lines[0] += f" Added up, they all come to {number(total)}."
    if tested := {name: r.replay for name, r in results.items() if len(r.replay.rows)}:
        gain = float(np.median([replay.gain[0] for replay in tested.values()]))
        wins = sum(replay.wins for replay in tested.values())
        lines.append(
            f"In a backtest, the median series' miss was {_more_or_less(gain)} than that of its"
            f" best plain forecast. The gain is clear for {wins or 'none'} of them."
        )
        if losers := [name for name, replay in tested.items() if replay.loses]:
            lines[-1] += f" A plain forecast did clearly better for {joined(losers)}."
        lines.append(_on_coverage(float(np.mean([replay.coverage for replay in tested.values()]))))
    if thin := [name for name, result in results.items() if result.replay.is_thin]:
        lines.append(f"Little could be tested for {joined(thin)}, with so short a past.")
    return lines


def _more_or_less(gain: float) -> str:
    size = percent(abs(gain)) if abs(gain) < 1 else f"{abs(gain):,.0%}"
    return f"{size} {'lower' if gain >= 0 else 'higher'}"


def _on_coverage(held: float) -> str:
    warning = ", so treat them as too narrow" if held < _TOO_NARROW else ""
    return f"The 90% ranges held {percent(held)} of the time{warning}."


def with_range(values: pd.Series | dict[str, float], when: str = "") -> str:
    middle, low, high = (values[name] for name in ("forecast", "low", "high"))
    size = np.nanmax(np.abs([middle, low, high]))
    likely = "" if np.isnan(low) else f" (90% range {number(low, size)} to {number(high, size)})"
    return f"{number(middle, size)}{when}{likely}"


def _on_outlook(report: SeriesResults, result: SeriesResult) -> list[str]:
    span, steps = report.found.calendar.span, result.open_steps
    horizon, closed = report.found.horizon, len(result.attrs["closed"])
    if steps.empty:
        fate = "is forecast at 0" if closed else "has no forecast"
        return [f"{report.target} {fate} for the next {span(horizon).removeprefix('1 ')}."]
    when = (
        moment(steps.index[0])
        if steps.index.dtype.kind == "M"
        else f"{report.time[0]} {steps.index[0]}"
    )
    first = with_range(steps.iloc[0], f" for {when}")
    lines = [f"{report.target} is forecast at {first}."]
    if horizon > 1:
        mean, total = number(steps["forecast"].mean()), with_range(result.attrs["total"])
        if closed:
            average = (
                f"Of the next {span(horizon)}, {closed:,} {'is' if closed == 1 else 'are'} forecast"
                f" at 0, like such times in the past. The other forecasts average {mean}"
            )
        else:
            average = f"The forecasts for the next {span(horizon)} average {mean}"
        lines.append(f"{average}. Added up, they come to {total}.")
    return lines


def _on_backtest(report: SeriesResults, replay: Replay) -> list[str]:
    if not len(replay.rows):
        return ["No backtest could be made from so few values, so this forecast is untested."]
    gain, margin = replay.gain
    ours, theirs = replay.mae[MODEL], replay.mae[replay.rival]
    doubt = f"give or take {counted(max(1, round(100 * min(margin, 1e9))), 'point')}"
    if replay.is_thin:
        sureness = "The series is short for this horizon, so little could be tested."
    elif not theirs:
        sureness = "Copying the past could not be bettered."
    elif replay.wins:
        sureness = f"That is a clear gain: {doubt}."
    elif replay.loses:
        sureness = "The plain forecast did clearly better, so prefer it."
    else:
        sureness = f"That could be luck: {doubt}."
    compared = f", so this one's miss is {_more_or_less(gain)}" if theirs else ""
    origins = counted(replay.rows["origin"].nunique(), "earlier date")
    return [
        f"In a backtest from {origins}, this forecast was off by {number(ours)} on average. The"
        f" best plain forecast, {method_names(report, replay)[replay.rival]}, was off by"
        f" {number(theirs)}{compared}. {sureness}",
        _on_coverage(replay.coverage),
    ]


def _value(value: Any) -> str:
    if pd.isna(value):
        return "blank"
    is_long = isinstance(value, float) and (len(as_text(value)) > 6 or abs(value) >= 10_000)
    return number(value) if is_long else as_text(value)


def comparison(name: str, contrast: Contrast) -> str:
    if contrast.per:
        return f"for each {_value(contrast.per)} more of {name}"
    return f"where {name} is {_value(contrast.high)} than where it is {_value(contrast.low)}"


def _is_slight(report: SeriesResults, sizes: pd.Series) -> bool:
    series = report.found.series
    return all(abs(size) <= _SLIGHT * series[str(name)].y.std() for name, size in sizes.items())


def _moves(report: SeriesResults, sizes: pd.Series, where: str) -> str:
    mean, largest = sizes.mean(), sizes.abs().max()
    side = "higher" if mean > 0 else "lower"
    line = f"The forecast puts {report.target} {number(abs(mean))} {side} {where}"
    if len(report.results) == 1:
        return f"{line}."
    if len(sizes) == 1:
        return f"{line}, in {sizes.index[0]}."
    return (
        f"{line}, on average over {len(sizes)} series: from {number(sizes.min(), largest)} in"
        f" {sizes.idxmin()} to {number(sizes.max(), largest)} in {sizes.idxmax()}."
    )


def _on_leaving_out(report: SeriesResults, name: str) -> str:
    tested = [result for result in report.results.values() if name in result.without]
    if not tested:
        return ""
    without = float(np.mean([result.without[name] for result in tested]))
    within = float(np.mean([result.replay.mae[MODEL] for result in tested]))
    where = f" in {len(tested)} of the largest series" * (len(tested) < len(report.results))
    return (
        f" The backtest's average miss{where} is {number(within)} with {name}, and"
        f" {number(without)} without."
    )


def holiday_step(report: SeriesResults) -> str:
    """What a holiday's effect is measured on."""
    holidays, step = report.found.holidays, report.found.calendar.name
    if holidays and KIND in holidays.drivers:
        closes = any(len(r.open_steps) < len(r.outlook) for r in report.results.values())
        each = f", per {step}" + " while open" * closes
        return "on a weekday holiday" + each * (report.found.calendar.unit == "clock")
    if HOLIDAY in report.holiday_effects.index:
        return "for each weekday holiday in a period"
    return "in a week with a weekday holiday"


def holidays_matter(report: SeriesResults) -> bool:
    return not _is_slight(report, report.holiday_effects.abs().max().dropna())


def _on_holidays(report: SeriesResults) -> list[str]:
    holidays, effects, lines = report.found.holidays, report.holiday_effects, []
    if not holidays:
        return []
    if not effects.empty:
        line = "The forecast gives public holidays next to no effect."
        if holidays_matter(report):
            line = _moves(report, effects.mean().dropna(), holiday_step(report))
            if (by_name := effects.mean(axis=1)).map(number).nunique() > 1:
                name = by_name.abs().idxmax()
                line += (
                    f" That is a mean, and {name} has the largest effect: {number(by_name[name])}."
                )
        line += _on_leaving_out(report, HOLIDAYS)
        if holidays.weeks_end is not None:
            end = "last" if holidays.weeks_end else "first"
            line += f" To place them, each date was taken as the {end} day of its period."
        lines.append(line)
    if regions := holidays.fuller_regions():
        lines.append(
            f"Only the national holidays of {holidays.country} were used. Some regions add more"
            f" ({joined(regions, 4)}): give yours as the holidays option."
        )
    return lines


def _on_drivers(report: SeriesResults) -> list[str]:
    lines = [
        (
            _moves(report, contrast.sizes, comparison(name, contrast))
            if contrast and not _is_slight(report, contrast.swings)
            else f"The forecast gives {name} next to no effect."
        )
        + _on_leaving_out(report, name)
        for name, contrast in report.contrasts.items()
    ]
    if lines and any(len(result.replay.rows) for result in report.results.values()):
        lines.append(
            "The backtest knew the drivers' true values. If yours are guesses, expect more error."
        )
    return lines + _on_holidays(report)
