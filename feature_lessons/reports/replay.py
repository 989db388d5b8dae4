"""A backtest of `auto_forecast`: stand at earlier dates, forecast, and compare with what came."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from helpers.series.automatic import auto_forecast
from helpers.series.backtesting import METHODS, Backtest, beside_naive
from helpers.series.timeline import Timeline

MODEL, NAIVE, SEASONAL = METHODS
STRETCHES = 13  # horizons' worth of the series that is replayed, or else its later half
_FEWEST = 4


@dataclass(frozen=True)
class Replay:
    """`rows` is a backtest's table, with `origin` as a step. `stretches` of it don't overlap."""

    rows: pd.DataFrame
    stretches: float

    @classmethod
    def of(cls, y: pd.Series, origins: int, **options: Any) -> "Replay":
        horizon = options["horizon"]
        timeline = Timeline(y, horizon, options["step"])
        period = options["season"] or timeline.calendar.season
        known = np.flatnonzero(y.notna())
        span = min(len(y) // 2, STRETCHES * horizon)
        last = len(y) - 1 - (horizon if span > 2 * horizon else 1)
        wanted = np.linspace(len(y) - 1 - span, last, origins).round()
        places = np.unique(np.searchsorted(known, wanted, "right") - 1)
        starts = known[places[places >= _FEWEST - 1]]
        outlooks = [auto_forecast(y.iloc[: start + 1], **options) for start in starts]
        predicted, low, high = np.reshape(outlooks, (-1, 3)).T
        rows = beside_naive(predicted, timeline, starts, period)
        rows = rows.assign(origin=starts.repeat(horizon), low=low, high=high)
        return cls(rows.dropna(subset=["actual", MODEL]), min(len(starts), span / horizon))

    @property
    def mae(self) -> pd.Series:
        return Backtest(self.rows).mae

    @property
    def rival(self) -> str:
        return SEASONAL if self.mae[SEASONAL] < self.mae[NAIVE] else NAIVE

    @property
    def coverage(self) -> float:
        return self.rows["actual"].between(self.rows["low"], self.rows["high"]).mean()

    @property
    def is_thin(self) -> bool:
        return self.stretches < 3

    def gain(self) -> tuple[float, float]:
        """The share of the better naive forecast's error that is saved, and a 95% margin."""
        theirs = self.mae[self.rival]
        if not theirs > 0:
            return 0.0, np.inf
        misses = Backtest(self.rows).misses()
        gains = (misses[self.rival] - misses[MODEL]) / theirs
        if self.is_thin:
            return gains.mean(), np.inf
        spread = gains.groupby(self.rows["origin"].to_numpy()).mean().std()
        return gains.mean(), stdtrit(self.stretches - 1, 0.975) * spread / np.sqrt(self.stretches)

    @property
    def wins(self) -> bool:
        gain, margin = self.gain()
        return bool(gain > margin)
