"""Rolling-origin evaluation beside the naive forecasts, and intervals from its errors."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import require_count, require_number
from .forecasting import Features, Forecaster
from .timeline import Timeline

METHODS = ["model", "naive", "seasonal_naive"]
MAX_FORECASTS = 5_000_000


@dataclass(frozen=True, repr=False)
class Backtest:
    """`forecasts` has a row per origin and horizon, with `date`, `actual` and each method."""

    forecasts: pd.DataFrame

    def misses(self) -> pd.DataFrame:
        return self.forecasts[METHODS].sub(self.forecasts["actual"], axis=0).abs()

    @property
    def mae(self) -> pd.Series:
        """Mean absolute error of each method over all forecasts."""
        return self.misses().mean().rename("mae")

    @property
    def errors(self) -> pd.DataFrame:
        """Mean absolute error of each method by horizon, and the count `n` behind it."""
        by_horizon = self.misses().groupby(self.forecasts["horizon"])
        return by_horizon.mean().assign(n=by_horizon.size())

    def margins(self, level: float = 0.9, method: str = "model") -> pd.Series:
        """By horizon, the distance that held `level` of the errors: forecast ± margin."""
        by_horizon = self.misses()[method].groupby(self.forecasts["horizon"])
        return by_horizon.apply(lambda misses: _margins_so_far(misses, level)[-1]).rename("margin")

    def coverage(self, level: float = 0.9, method: str = "model") -> pd.DataFrame:
        """By horizon, how often such intervals held, each built from errors known at its origin."""
        rows = {}
        table = self.forecasts.assign(miss=self.misses()[method])
        for horizon, part in table.groupby("horizon"):
            errors_known = part["date"].searchsorted(part["origin"], side="right")
            margins = _margins_so_far(part["miss"], level)[errors_known]
            held = (part["miss"] <= margins)[~np.isnan(margins)]
            rows[horizon] = {"coverage": held.mean(), "n": len(held)}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("horizon")

    def __repr__(self) -> str:
        return f"Mean absolute error by horizon\n{self.errors.round(3)}"


def _margins_so_far(misses: pd.Series, level: float) -> np.ndarray:
    """From the first 0, 1, 2, ... errors, the margin for the next. NaN while they are too few.

    With n errors it is the ceil((n + 1) × level)-th smallest, which allows for the next one being
    the largest yet. A value below them all and one above make an ordinary quantile give just that.
    """
    require_number("level", level, 0.01, 0.999)
    too_large = np.finfo(float).max
    padded = pd.Series(np.append([-1, too_large], misses))
    margins = padded.expanding().quantile(level - 1e-12, interpolation="higher").to_numpy()[1:]
    return np.where(margins < too_large, margins, np.nan)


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
    """Replay the past: at each origin, fit on what was known then, and forecast `horizon` steps.

    Use it to score a regressor as a forecaster, beside the naive forecasts. `y` is a Series indexed
    by date. Origins are `every` steps apart, and cover its last `test_size` steps (default: a
    quarter). The model is fitted again at every `refit_every`-th origin.

    Its inputs are `lags` of `y`, and `features` that are known in advance: a DataFrame indexed by
    date, or a function that is called once with the whole run of dates and uses nothing else. A lag
    that reaches past the origin reads the model's own forecast. Training skips rows with gaps, and
    a forecast fills a missing lag with the value before it. `season` is the number of steps that
    the seasonal-naive forecast looks back; the default is a day, a week or a year. The result has:

    - `forecasts`: `origin`, `date`, `horizon`, `actual`, `model`, `naive` and `seasonal_naive`;
    - `mae` and `errors`: each method's mean absolute error, overall and by horizon;
    - `margins(level=0.9)`: by horizon, the distance that held that share of the errors;
    - `coverage(level=0.9)`: by horizon, how often such intervals held, each built from the errors
      known at its origin.

    >>> from sklearn.linear_model import LinearRegression
    >>> traffic = helpers.load_dataset("tunnel")["NumVehicles"]
    >>> def calendar(dates):
    ...     return pd.DataFrame({"time": helpers.time_step(dates), "weekday": dates.day_name()})
    >>> how = {"lags": [1, 7], "features": calendar, "test_size": 90, "refit_every": 90}
    >>> helpers.backtest(LinearRegression(), traffic, **how).mae.round().to_dict()
    {'model': 1988.0, 'naive': 9363.0, 'seasonal_naive': 3214.0}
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

    predictions = Forecaster(model, timeline, lags, features).from_origins(origins, refit_every)
    forecasts = beside_naive(predictions.ravel(), timeline, origins, season)
    return Backtest(forecasts.dropna(subset="actual", ignore_index=True))


def beside_naive(
    predicted: np.ndarray, timeline: Timeline, origins: np.ndarray, season: int
) -> pd.DataFrame:
    """A row per origin and step ahead: what came, what was predicted, and the naive forecasts."""
    origin = np.repeat(origins, timeline.horizon)
    ahead = np.tile(np.arange(1, timeline.horizon + 1), len(origins))
    return pd.DataFrame(
        {
            "origin": timeline.dates[origin],
            "date": timeline.dates[origin + ahead],
            "horizon": ahead,
            "actual": timeline.values[origin + ahead],
            "model": predicted,
            "naive": timeline.last_known[origin],
            "seasonal_naive": timeline.seasonal_naive(origin, ahead, season),
        }
    )
