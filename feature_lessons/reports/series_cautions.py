"""What a series report left out, filled or combined, and why, as sentences."""

import pandas as pd

from helpers.arguments import counted

from .phrases import joined, moment, number
from .series import SeriesResults

_NO_FUTURE = "the file has no future values for it"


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
    if found.partly_blank:
        lines.append(
            f"The sum may be too low for {found.calendar.span(found.partly_blank)}, where"
            f" {report.target} is blank in some of the rows."
        )
    if found.stopped:
        named = joined(f"{name} (after {moment(time)})" for name, time in found.stopped.items())
        lines.append(
            f"The values stop early for {named}. The sum counts nothing for what is missing, so"
            " unless that is right, the forecast is too low. Add those rows, or end the file there."
        )
    ends = {name: one.y.index[-1] for name, one in found.series.items()}
    if early := [name for name, end in ends.items() if end < max(ends.values())]:
        lines.append(f"The forecast starts earlier, where the values stop, for {joined(early)}.")
    if lacking := [name for name, one in found.series.items() if one.lacks_drivers]:
        lines.append(
            f"There are no rows to forecast for {joined(lacking)}, so the file's drivers were not"
            " used there."
        )
    if found.has_future_rows and (
        blank := [n for n, why in unused(report).items() if why == _NO_FUTURE]
    ):
        lines.append(f"Not used, as blank in every row to forecast: {joined(blank)}.")
    return lines + _on_holidays(report) + _on_patterns(report) + report.source.alerts


def _on_holidays(report: SeriesResults) -> list[str]:
    if not (holidays := report.found.holidays):
        return []
    lines = [f"The holidays package warns: {warning}" for warning in holidays.warnings]
    if years := holidays.missing_years:
        is_run = len(years) > 2 and years[-1] - years[0] == len(years) - 1
        when = f"{years[0]} to {years[-1]}" if is_run else joined(years)
        lines.append(
            f"The holidays package lists none for {holidays.country} in {when}, so every day then"
            " counts as an ordinary one."
        )
    horizon, seen = report.found.horizon, report.holiday_effects.index
    ahead = holidays.weekday_names.tail(horizon).dropna()
    if unseen := list(dict.fromkeys(ahead[~ahead.isin(seen)])):
        fate = "goes by the other holidays" if len(seen) else "can't allow for that"
        lines.append(
            f"The horizon holds {joined(unseen)}, on which the past has no value. The forecast"
            f" {fate}."
        )
    return lines


def _on_patterns(report: SeriesResults) -> list[str]:
    lines, results = [], report.results
    spikes = [
        f"{moment(time)} ({number(report.found.series[name].y[time])})"
        + (f" in {name}" if len(results) > 1 else "")
        for name, result in results.items()
        for time in result.attrs["spikes"][::-1]
    ]
    if spikes:
        lines.append(f"Far from what was expected, so given little weight: {joined(spikes)}.")
    if any(result.outlook["forecast"].hasnans for result in results.values()):
        lines.append("Times that never have a value get no forecast.")
    if not any(result.attrs["seasons"] for result in results.values()):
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


def unused(report: SeriesResults) -> dict[str, str]:
    """The reason for each column that the forecast does not see."""
    found, data = report.found, report.source.data
    used = [*report.time, report.target, *found.group, *found.driver_names]
    dates, reasons = data[report.time[0]], {}
    for name in data.columns.difference(used, sort=False):
        if name in report.options.get("ignore", []):
            reasons[name] = "ignored, as you asked"
        elif name == found.telling:
            reasons[name] = "its rows were added up"
        elif data[name].nunique() < 2:
            reasons[name] = "it does not vary"
        elif dates.dtype.kind == "M" and _follows_from(dates, data[name]):
            reasons[name] = "it follows from the date, which is used already"
        elif data[name].dtype.kind == "M":
            reasons[name] = "it holds other dates"
        else:
            reasons[name] = _NO_FUTURE
    return reasons
