"""The four figures that a series report draws for each series."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .. import plots
from .series_choice import LEVEL, SeriesResult
from .wording import amount

_MOST_POINTS = 3_000


def _trend(result: SeriesResult) -> np.polynomial.Polynomial:
    known = np.flatnonzero(result.observed.notna())
    return np.polynomial.Polynomial.fit(known, result.observed.iloc[known], 1).convert()


def _history(result: SeriesResult, name: str, units: str) -> Figure:
    line, size = _trend(result), len(result.observed) // _MOST_POINTS + 1
    steps = np.arange(len(result.observed))
    shown = result.observed.groupby(steps // size).mean().set_axis(result.observed.index[::size])
    return plots.lines(
        pd.Series(line(steps[::size]), shown.index, name="straight trend"),
        observed=shown,
        title=f"{name}: the trend is {amount(line(1) - line(0))} per {result.calendar.name}",
        x="date" if size == 1 else f"date (each point averages {size:,} steps)",
        y=units,
    )


def _rhythm(result: SeriesResult, name: str, units: str) -> Figure:
    season, dates = result.calendar.season, result.observed.index
    rest = result.observed - _trend(result)(np.arange(len(dates)))
    lags = range(1, min(max(2 * season, 12), len(dates) // 3, 100) + 1)
    with np.errstate(
        invalid="ignore", divide="ignore"
    ):  # a straight line leaves nothing to correlate
        echoes = pd.Series(
            {lag: rest.corr(rest.shift(lag), min_periods=5) for lag in lags}, name="r"
        )
    title = f"{name}: its season and its memory, with the trend removed"
    if season == 1:
        return plots.lines(echoes, title=title, x="lag (steps)", y="correlation")
    cycle = {"clock": "hour", "month": "month", "week": "month"}.get(
        result.calendar.unit, "day_of_week"
    )
    _, (left, right) = plots.panels(title)
    label = "weekday (0 is Monday)" if cycle == "day_of_week" else cycle
    plots.lines(
        rest.groupby(getattr(dates, cycle)).mean(),
        title="Season",
        x=label,
        y="mean above trend",
        axes=left,
    )
    return plots.lines(echoes, title="Memory", x="lag (steps)", y="correlation", axes=right)


def _errors(result: SeriesResult, name: str, units: str) -> Figure:
    verdict = "the model beats" if result.beats_naive else "the model does not clearly beat"
    title = f"{name}: {verdict} the naive forecasts"
    return plots.lines(
        result.test.errors.drop(columns="n"),
        title=title,
        x="horizon (steps)",
        y="mean absolute error",
    )


def _forecast(result: SeriesResult, name: str, units: str) -> Figure:
    outlook = result.outlook
    return plots.lines(
        outlook["forecast"],
        observed=result.observed.iloc[-max(3 * result.horizon, 24) :],
        band={f"{LEVEL:.0%} interval": (outlook["low"], outlook["high"])},
        title=(
            f"{name}: the next {result.calendar.span(result.horizon)}, by the"
            f" {result.method.replace('_', '-')} forecast"
        ),
        x="date",
        y=units,
    )


DRAW = {"history": _history, "rhythm": _rhythm, "errors": _errors, "forecast": _forecast}
