"""Rolling-origin evaluation beside the naive forecasts, and intervals from its errors."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .arguments import require_count, require_number
from .forecasting import Features, Forecaster, Timeline

METHODS = ["model", "naive", "seasonal_naive"]
MAX_FORECASTS = 5_000_000


@dataclass(frozen=True, repr=False)
class Backtest:
    """`forecasts` has a row per origin and horizon, with `date`, `actual` and each method."""

    forecasts: pd.DataFrame

    def _misses(self) -> pd.DataFrame:
        return self.forecasts[METHODS].sub(self.forecasts["actual"], axis=0).abs()

    @property
    def mae(self) -> pd.Series:
        """Mean absolute error of each method over all forecasts."""
        return self._misses().mean().rename("mae")

    @property
    def errors(self) -> pd.DataFrame:
        """Mean absolute error of each method by horizon, and the count `n` behind it."""
        by_horizon = self._misses().groupby(self.forecasts["horizon"])
        return by_horizon.mean().assign(n=by_horizon.size())

    def margins(self, level: float = 0.9, method: str = "model") -> pd.Series:
        """By horizon, the distance that held `level` of the errors: forecast ± margin."""
        by_horizon = self._misses()[method].groupby(self.forecasts["horizon"])
        return by_horizon.apply(lambda misses: _margin(misses.to_numpy(), level)).rename("margin")

    def coverage(self, level: float = 0.9, method: str = "model") -> pd.DataFrame:
        """By horizon, how often such intervals held, each built from errors known at its origin."""
        rows = {}
        table = self.forecasts.assign(miss=self._misses()[method])
        for horizon, part in table.groupby("horizon"):
            misses = part["miss"].to_numpy()
            known = part["date"].searchsorted(part["origin"], side="right")
            margins = np.array([_margin(misses[:count], level) for count in known])
            held = (misses <= margins)[~np.isnan(margins)]
            rows[horizon] = {"coverage": held.mean() if len(held) else np.nan, "n": len(held)}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("horizon")

    def __repr__(self) -> str:
        return f"Mean absolute error by horizon\n{self.errors.round(3)}"


def _margin(misses: np.ndarray, level: float) -> float:
    """The conformal quantile, or NaN when there are too few errors to promise that level."""
    require_number("level", level, 0.01, 0.999)
    rank = int(np.ceil((len(misses) + 1) * level - 1e-9))
    return float(np.partition(misses, rank - 1)[rank - 1]) if rank <= len(misses) else np.nan


def backtest(
    model: Any,
    y: pd.Series,
    *,
    horizon: int = 1,
    test_size: int | None = None,
    lags: int | Iterable[int] = (),
    features: Features | None = None,
    every: int = 1,
    refit_every: int = 1,
    season: int | None = None,
    step: str | None = None,
) -> Backtest:
    """Forecast the last `test_size` steps of `y` (default: a quarter), each from an earlier origin.

    Origins are `every` steps apart. At each, the model has been fitted on earlier steps only
    (again at every `refit_every`-th origin) and forecasts up to `horizon` steps ahead. Its inputs
    are `lags` of `y` and `features(dates)`, a function that must use nothing but the dates.
    `season` is the step count for the seasonal-naive forecast; the default follows the calendar.
    """
    timeline = Timeline(y, horizon, step)
    test_size = max(timeline.length // 4, 1) if test_size is None else test_size
    season = timeline.calendar.season if season is None else season
    counts = {"test_size": test_size, "every": every, "refit_every": refit_every, "season": season}
    for argument, value in counts.items():
        require_count(argument, value)
    if test_size >= timeline.length:
        raise ValueError(f"test_size is {test_size:,}, but y spans only {timeline.length:,} steps.")
    origins = np.arange(timeline.length - test_size - 1, timeline.length - 1, every)
    if len(origins) * horizon > MAX_FORECASTS:
        raise ValueError(
            f"That is over {MAX_FORECASTS:,} forecasts. Raise every= or cut test_size=."
        )

    forecaster, predictions = Forecaster(model, timeline, lags, features), []
    for start in range(0, len(origins), refit_every):
        forecaster.fit(origins[start])
        predictions.append(forecaster.predict(origins[start : start + refit_every]))

    origin, ahead = np.repeat(origins, horizon), np.tile(np.arange(1, horizon + 1), len(origins))
    forecasts = pd.DataFrame(
        {
            "origin": timeline.dates[origin],
            "date": timeline.dates[origin + ahead],
            "horizon": ahead,
            "actual": timeline.values[origin + ahead],
            "model": np.concatenate(predictions).ravel(),
            "naive": timeline.last_known[origin],
            "seasonal_naive": seasonal_naive(timeline, origin, ahead, season),
        }
    )
    return Backtest(forecasts.dropna(subset="actual", ignore_index=True))


def seasonal_naive(timeline: Timeline, origin: Any, ahead: np.ndarray, season: int) -> np.ndarray:
    """The latest value known at the origin from the same point in the season, else the latest."""
    steps = np.arange(len(timeline.values))
    in_season = pd.Series(timeline.values).groupby(steps % season).ffill().to_numpy()
    source = origin - (-ahead % season)
    values = np.where(source >= 0, in_season[np.maximum(source, 0)], np.nan)
    return np.where(np.isnan(values), timeline.last_known[origin], values)
