"""A backtest of `auto_forecast`: stand at earlier dates, forecast, and compare with what came."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from helpers.fitting.terms import is_factor
from helpers.series.automatic import auto_forecast
from helpers.series.backtesting import METHODS, beside_naive
from helpers.series.calendars import Calendar
from helpers.series.timeline import Timeline

MODEL, NAIVE, SEASONAL = METHODS
MEDIAN, LONG_SEASONAL, LONG_MEDIAN = (
    "seasonal_median",
    "long_seasonal_naive",
    "long_seasonal_median",
)
STRETCHES = 13  # horizons' worth of values that are replayed, or else the later half
RECENT_CYCLES = 4
_FEWEST = 4


def cycles(calendar: Calendar, season: int | None) -> dict[int, str]:
    """The steps in each cycle that a plain forecast can repeat, and its name, the shorter first."""
    short = calendar.season
    if season and season != short:
        return {season: f"cycle of {calendar.span(season)}" if season > 1 else "value"}
    if short == 1:
        return {1: "value"}
    if calendar.unit == "clock":
        return {short: "day", 7 * short: "week"}
    if calendar.unit in {"day", "business day"}:
        return {short: "week", 52 * short: "year"}
    return {short: "year"}


@dataclass(frozen=True)
class Replay:
    """`rows` is a backtest's table, with `origin` as a step. `stretches` of it don't overlap.

    `plain` has the cycle of each plain forecast among its columns. Steps that have always been
    zero, and were forecast so, are left out: they would flatter every method.
    """

    rows: pd.DataFrame
    stretches: float
    plain: dict[str, int]

    @classmethod
    def of(
        cls, y: pd.Series, origins: int, drivers: pd.DataFrame | None, **options: Any
    ) -> "Replay":
        horizon = options["horizon"]
        timeline = Timeline(y, horizon, options["step"])
        starts = _origins(np.flatnonzero(y.notna()), horizon, origins)
        if drivers is not None or options["step"] is None:
            starts = np.array([s for s in starts if _shows_calendar(y, s, timeline)], int)
        outlooks = [_outlook(y, start, drivers, options) for start in starts]
        predicted, low, high = np.reshape(outlooks, (-1, 3)).T

        periods = cycles(timeline.calendar, options["season"])
        rows, plain = _beside_plain(predicted, timeline, starts, min(periods), max(periods))
        rows = rows.assign(low=low, high=high)
        for name in [MODEL, "low", "high"]:  # a rounding error is no miss
            is_exact = np.isclose(rows[name], rows["actual"], rtol=1e-12, atol=0)
            rows[name] = np.where(is_exact, rows["actual"], rows[name])

        week = next((steps for steps, name in periods.items() if name == "week"), min(periods))
        places = (rows["origin"] + rows["horizon"]) % week
        is_idle = (rows[MODEL] == 0) & ~places.isin(np.flatnonzero(y.fillna(0)) % week)
        rows = rows if is_idle.all() else rows[~is_idle]
        rows = rows.dropna(subset=["actual", MODEL])
        apart = rows["origin"].nunique() * rows["date"].nunique() / max(len(rows), 1)
        span = len(y) - 1 - starts.min(initial=len(y) - 1)
        return cls(rows, min(apart, span / horizon), plain)

    @cached_property
    def misses(self) -> pd.DataFrame:
        methods = list(dict.fromkeys([*METHODS, *self.plain]))
        return self.rows[methods].sub(self.rows["actual"], axis=0).abs()

    @cached_property
    def mae(self) -> pd.Series:
        return self.misses.mean()

    @property
    def rival(self) -> str:
        """The plain forecast that missed by least."""
        return min(self.plain, key=self.mae.__getitem__)

    @cached_property
    def coverage(self) -> float:
        return self.rows["actual"].between(self.rows["low"], self.rows["high"]).mean()

    @property
    def is_thin(self) -> bool:
        return self.stretches < 3

    @cached_property
    def gain(self) -> tuple[float, float]:
        """The share of the best plain forecast's error that is saved, and a 95% margin."""
        theirs = self.mae[self.rival]
        if not theirs > 0:
            return 0.0, np.inf
        gains = (self.misses[self.rival] - self.misses[MODEL]) / theirs
        if self.is_thin:
            return gains.mean(), np.inf
        spread = gains.groupby(self.rows["origin"].to_numpy()).mean().std()
        return gains.mean(), stdtrit(self.stretches - 1, 0.975) * spread / np.sqrt(self.stretches)

    @property
    def wins(self) -> bool:
        gain, margin = self.gain
        return bool(gain > margin)

    @property
    def loses(self) -> bool:
        gain, margin = self.gain
        return bool(gain < -margin)


def _origins(known: np.ndarray, horizon: int, count: int) -> np.ndarray:
    """Up to `count` of the steps that have values, spread evenly over the later ones."""
    span = min(len(known) // 2, STRETCHES * horizon)
    first, last = len(known) - 1 - span, len(known) - 2
    if span > 2 * horizon:  # enough to leave each origin a whole horizon
        last = int(np.searchsorted(known, known[-1] - horizon, "right")) - 1
    places = np.unique(np.linspace(first, last, count).round().astype(int))
    return known[places[places >= _FEWEST - 1]]


def _shows_calendar(y: pd.Series, origin: int, whole: Timeline) -> bool:
    """Whether the past implies the right dates to come. Ten days don't show a six-day week."""
    own = Timeline(y.iloc[: origin + 1], whole.horizon, whole.calendar.step).dates[origin + 1 :]
    return own.equals(whole.dates[origin + 1 :][: whole.horizon])


def _outlook(
    y: pd.Series, origin: int, drivers: pd.DataFrame | None, options: dict[str, Any]
) -> np.ndarray:
    """The forecast from an earlier step. A step with a blank amount among its drivers gets none."""
    past = y.iloc[: origin + 1]
    if drivers is None or not drivers.isna().any(axis=None):
        return auto_forecast(past, drivers=drivers, **options).to_numpy()
    labels = [name for name, c in drivers.items() if is_factor(c) or c.dtype.kind == "b"]
    gappy = [name for name in labels if drivers[name].hasnans]
    drivers = drivers.astype(dict.fromkeys(gappy, str)).fillna(dict.fromkeys(gappy, "(blank)"))
    first = drivers.index.searchsorted(past.index[-1], "right")
    future = drivers.iloc[first : first + options["horizon"]]
    # The call needs some number there, and what it gives for those steps is not scored.
    stand_ins = drivers.ffill().bfill().loc[future.index]
    drivers = pd.concat([drivers.iloc[:first], stand_ins])
    outlook = auto_forecast(past, drivers=drivers, **options).to_numpy()
    return np.where(future.isna().any(axis=1).to_numpy()[:, None], np.nan, outlook)


def _beside_plain(
    predicted: np.ndarray, timeline: Timeline, starts: np.ndarray, short: int, long: int
) -> tuple[pd.DataFrame, dict[str, int]]:
    """A backtest's table, and the cycle of each plain forecast that the past is long enough for."""
    rows = beside_naive(predicted, timeline, starts, short)
    origin, ahead = starts.repeat(timeline.horizon), rows["horizon"].to_numpy()
    plain = {NAIVE: 1} | ({SEASONAL: short} if short > 1 else {})
    if short < long <= starts.min(initial=timeline.length) + 1:
        plain[LONG_SEASONAL] = long
        rows[LONG_SEASONAL] = timeline.seasonal_naive(origin, ahead, long)
    for copy, median in [(SEASONAL, MEDIAN), (LONG_SEASONAL, LONG_MEDIAN)]:
        if copy in rows and (period := plain.get(copy, 1)) <= starts.max(initial=0):
            plain[median] = period
            rows[median] = _median(timeline, origin, ahead, period).fillna(rows[copy])
    return rows.assign(origin=origin), plain


def _median(timeline: Timeline, origin: np.ndarray, ahead: np.ndarray, period: int) -> pd.Series:
    """The median of the same point in the latest cycles that were known at each origin."""
    steps = (origin - (-ahead % period))[:, None] - period * np.arange(RECENT_CYCLES)
    return pd.DataFrame(np.where(steps >= 0, timeline.values[steps.clip(0)], np.nan)).median(axis=1)
