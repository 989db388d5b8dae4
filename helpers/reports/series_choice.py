"""Choose a forecast for one series on earlier origins, and test it on later ones."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from math import gcd
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from ..arguments import require_count
from ..series.backtesting import METHODS, Backtest, backtest
from ..series.forecasting import forecast
from ..series.timeline import Timeline
from .series_input import calendar_features, read_series
from .source import Source

LEVEL = 0.9
MIN_VALUES = 20
NAIVE = {
    "naive": "the last value",
    "seasonal_naive": "the last value from the same point in the season",
}
_ORIGINS, _REFITS = 400, 40


@dataclass(frozen=True)
class Recipe:
    trend: bool
    season: bool
    lags: tuple[int, ...]
    log: bool = False

    def arguments(self, y: pd.Series) -> dict[str, Any]:
        features = calendar_features(y, trend=self.trend, season=self.season)
        return {"y": np.log(y) if self.log else y, "lags": self.lags, "features": features}

    def restored(self, values: Any) -> Any:
        return np.exp(np.minimum(values, 700)) if self.log else values


def _recipes(y: pd.Series, season: int) -> dict[str, Recipe]:
    lags = sorted({1, 2, season, season + 1, *([168] if season == 24 else [])})
    usable = tuple(lag for lag in lags if lag <= max(2, len(y) / 5))
    has_season = calendar_features(y, trend=False, season=True)(y.index).shape[1] > 0
    recipes = {}
    for trend, seasonal, some in [
        (0, 0, (1, 2)),
        (1, 0, ()),
        (1, 1, ()),
        (0, 1, usable),
        (1, 1, usable),
    ]:
        recipe = Recipe(bool(trend), bool(seasonal and has_season), some)
        parts = {"trend": trend, "season": recipe.season, f"lags {', '.join(map(str, some))}": some}
        recipes[" + ".join(name for name, is_in in parts.items() if is_in)] = recipe
    if y.min() > 0:
        recipes[f"{list(recipes)[-1]}, on logs"] = Recipe(True, has_season, usable, log=True)
    return recipes


class SeriesResult:
    """`method` is what to forecast with: "model" if it clearly won, or else a naive one."""

    def __init__(self, y: pd.Series, horizon: int, step: str | None) -> None:
        timeline = Timeline(y, 1, step)
        self.y, self.calendar, season = y, timeline.calendar, timeline.calendar.season
        self.gaps = timeline.length - len(y)
        self.observed = pd.Series(timeline.values, timeline.dates, name=y.name).iloc[:-1]
        self.test_size = min(timeline.length // 5, 5_000)
        usual = {7: 28, 5: 20, 52: 13, 4: 8}.get(season, min(max(season, 6), 96))
        self.horizon = horizon or max(1, min(usual, self.test_size // 2))
        if self.horizon > self.test_size:
            raise ValueError(
                f"A horizon of {horizon:,} is too long to test on this series; the most is"
                f" {self.test_size:,}."
            )
        # Origins must not all fall on the same weekday or hour.
        every = next(
            n for n in count(2 * self.test_size // _ORIGINS + 1) if gcd(n, 7 * season) == 1
        )
        common = {"model": LinearRegression(), "horizon": self.horizon, "step": step}
        replay: dict[str, Any] = {
            "test_size": 2 * self.test_size,
            "every": every,
            "refit_every": 2 * self.test_size // every // _REFITS + 1,
        }
        recipes, tried = _recipes(y, season), {}
        for name, recipe in recipes.items():
            with suppress(ValueError):  # too few complete rows for this one
                table = backtest(**common, **replay, **recipe.arguments(y)).forecasts
                table[["actual", *METHODS]] = recipe.restored(table[["actual", *METHODS]])
                tried[name] = table
        cut = timeline.dates[timeline.length - self.test_size - 1]
        earlier = {name: Backtest(table[table["date"] <= cut]).mae for name, table in tried.items()}
        self.validation = pd.Series(
            {name: errors["model"] for name, errors in earlier.items()}, dtype=float
        ).dropna()
        if self.validation.empty:
            raise ValueError(
                f"Too few rows: {self.gaps:,} of {timeline.length:,} steps are missing. Try a"
                " longer step option."
            )
        self.name = str(self.validation.idxmin())
        self.validation = pd.concat([self.validation, earlier[self.name][list(NAIVE)]])
        self.recipe, self.replay = recipes[self.name], Backtest(tried[self.name])
        self.test = Backtest(self.replay.forecasts[self.replay.forecasts["origin"] >= cut])
        self.naive = str(self.test.mae[list(NAIVE)].idxmin())
        self.beats_naive = self._clearly_wins(earlier[self.name])
        self.method = "model" if self.beats_naive else self.naive

        future, ahead = Timeline(y, self.horizon, step), np.arange(1, self.horizon + 1)
        if self.beats_naive:
            values = self.recipe.restored(forecast(**common, **self.recipe.arguments(y)).to_numpy())
        else:
            values = future.seasonal_naive(
                np.array(future.length - 1), ahead, season if self.naive != "naive" else 1
            )
        margins = self.replay.margins(LEVEL, self.method).reindex(ahead).to_numpy()
        limits = {"forecast": values, "low": values - margins, "high": values + margins}
        self.outlook = pd.DataFrame(limits, future.dates[future.length :].rename("date"))
        if y.min() >= 0:
            self.outlook = self.outlook.clip(lower=0)
        held = self.replay.coverage(LEVEL, self.method).dropna()
        self.coverage = (
            float(np.average(held["coverage"], weights=held["n"])) if len(held) else None
        )

    def _clearly_wins(self, earlier: pd.Series) -> bool:
        """It must win in both periods, and by a wide margin or steadily through them."""
        periods = [
            (errors["model"], errors[list(NAIVE)].min()) for errors in (earlier, self.test.mae)
        ]
        if not all(model < 0.98 * naive for model, naive in periods):
            return False
        table = self.replay.forecasts
        saved = (table[self.naive] - table["actual"]).abs() - (
            table["model"] - table["actual"]
        ).abs()
        # Neighbouring forecasts share their luck, so judge stretches of them.
        stretches = int(np.clip(2 * self.test_size // self.horizon, 4, 20))
        by_stretch = saved.groupby(np.arange(len(saved)) * stretches // len(saved)).mean()
        is_wide = all(model < 0.75 * naive for model, naive in periods)
        return bool(is_wide or by_stretch.mean() > 2 * by_stretch.sem())


class SeriesResults:
    """`results` holds each series' choice, test and forecast, by name."""

    def __init__(
        self,
        source: Source,
        target: Any,
        time: Any,
        *,
        group: Any = "",
        horizon: int = 0,
        step: str = "",
        repeats: str = "",
    ) -> None:
        require_count("horizon", horizon, 0)
        self.source, self.target = source, source.target(target, "NumVehicles")
        self.time = source.column(time, "time", "Day")
        self.options = {
            "group": source.column(group, "group") if str(group or "") else None,
            "step": step or None,
            "repeats": repeats or None,
        }
        self.found = read_series(source, self.target, self.time, **self.options)
        self.results: dict[str, SeriesResult] = {}
        self.skipped: dict[str, str] = {}
        for name, y in self.found.series.items():
            try:
                if len(y) < MIN_VALUES:
                    raise ValueError(
                        f"Too few rows: {len(y)} dates have a value, and a forecast report needs"
                        f" {MIN_VALUES}."
                    )
                self.results[name] = SeriesResult(y, horizon, step or None)
            except ValueError as error:
                self.skipped[name] = str(error)
        if not self.results:
            split = f" Each value of {self.found.group!r} is a series." if self.found.group else ""
            raise ValueError(next(iter(self.skipped.values())) + split)
        self.notes = [
            *source.notes,
            *self.found.notes,
            *(f"{n} was left out. {why}" for n, why in self.skipped.items()),
        ]
