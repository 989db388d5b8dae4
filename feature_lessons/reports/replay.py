"""A backtest of `auto_forecast`: stand at earlier dates, forecast, and compare with what came."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from helpers.series.automatic import auto_forecast
from helpers.series.timeline import Timeline

MODEL, NAIVE, SEASONAL = "model", "naive", "seasonal_naive"
STRETCHES = 13  # horizons' worth of the series that is replayed, or else its later half
_FEWEST = 4


@dataclass(frozen=True)
class Replay:
    """`rows` has the forecasts by `origin` and step. `stretches` is how many don't overlap."""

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
        ahead, parts = np.arange(1, horizon + 1), []
        for origin in known[places[places >= _FEWEST - 1]]:
            outlook = auto_forecast(y.iloc[: origin + 1], **options)
            part = dict(zip([MODEL, "low", "high"], outlook.to_numpy().T, strict=True))
            part |= {
                "origin": origin,
                "actual": timeline.values[origin + ahead],
                NAIVE: y.iloc[origin],
            }
            part[SEASONAL] = timeline.seasonal_naive(np.full(horizon, origin), ahead, period)
            parts.append(pd.DataFrame(part))
        columns = [MODEL, "low", "high", "origin", "actual", NAIVE, SEASONAL]
        rows = pd.concat(parts) if parts else pd.DataFrame(columns=columns, dtype=float)
        return cls(rows.dropna(subset=["actual", MODEL]), min(len(parts), span / horizon))

    @property
    def _misses(self) -> pd.DataFrame:
        return self.rows[[MODEL, NAIVE, SEASONAL]].sub(self.rows["actual"], axis=0).abs()

    @property
    def mae(self) -> pd.Series:
        return self._misses.mean()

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
        gains = (self._misses[self.rival] - self._misses[MODEL]) / theirs
        if self.is_thin:
            return gains.mean(), np.inf
        spread = gains.groupby(self.rows["origin"].to_numpy()).mean().std()
        return gains.mean(), stdtrit(self.stretches - 1, 0.975) * spread / np.sqrt(self.stretches)

    @property
    def wins(self) -> bool:
        gain, margin = self.gain()
        return bool(gain > margin)
