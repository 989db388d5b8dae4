from collections.abc import Iterator
from typing import Any

import pandas as pd

import helpers
from feature_lessons.answers.lesson_03 import better_guess

from . import SEEDS, Trials, claim

DAYS_EARLIER = range(45, 451, 45)  # how far each trial moves the lesson's test back
ARTICLES = ["article's trend", "article's lag"]
FULL = "trend, lags, weekday"
MONDAY, MIDWEEK, SATURDAY, SUNDAY = 0, [2, 3], 5, 6


def _origins(n: Any) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    for days in DAYS_EARLIER:
        known = n.table.iloc[:-days]
        yield known.iloc[: -n.test_days].dropna(), known.iloc[-n.test_days :]


def _misses(n: Any) -> Iterator[pd.DataFrame]:
    models = {
        "article's trend": ["time"],
        "article's lag": ["lag_1"],
        FULL: ["time", "lag_1", "lag_7", *n.weekdays],
    }
    for past, future in _origins(n):
        forecasts = {
            name: n.LinearRegression().fit(past[used], past["NumVehicles"]).predict(future[used])
            for name, used in models.items()
        } | {"same as yesterday": future["lag_1"], "same as last week": future["lag_7"]}
        yield pd.DataFrame(forecasts).sub(future["NumVehicles"], axis=0).abs()


def errors_at_origins(n: Any) -> Iterator[pd.DataFrame]:
    return (pd.DataFrame({"MAE": m.mean(), "RMSE": (m**2).mean() ** 0.5}) for m in _misses(n))


def _by_weekday(n: Any) -> Iterator[pd.DataFrame]:
    return (misses.groupby(misses.index.day_of_week).mean() for misses in _misses(n))


@claim("The lag was standing in for the trend.", over="samples")
def trend_explains_the_lag(n: Any) -> Trials:
    for seed in SEEDS:
        days = n.book_pairs.sample(frac=1, replace=True, random_state=seed)
        alone, beside_time = (
            n.LinearRegression().fit(days[columns], days["Hardcover"]).coef_[0]
            for columns in (["lag_1"], ["lag_1", "time"])
        )
        yield beside_time < alone / 2


@claim("The same day last week says more than yesterday", over="origins")
def week_beats_day(n: Any) -> Trials:
    correlations = (future.corr()["NumVehicles"] for _, future in _origins(n))
    return (r["lag_7"] > r["lag_1"] for r in correlations)


@claim("lag `364` or lag `365`", over="periods")
def whole_weeks_win(n: Any) -> Trials:
    for start in range(365, len(n.vehicles) - 42, 42):
        six_weeks = n.vehicles.iloc[start : start + 42]
        yield six_weeks.corr(n.vehicles.shift(364)) > six_weeks.corr(n.vehicles.shift(365))


@claim("copying last week's count beats both of the article's models", over="origins")
def last_week_beats_the_article(n: Any) -> Trials:
    for errors in errors_at_origins(n):
        yield (errors.loc["same as last week"] < errors.loc[ARTICLES].min()).all()


@claim("together with the weekday, they win", over="origins")
def full_model_wins(n: Any) -> Trials:
    return ((errors.idxmin() == FULL).all() for errors in errors_at_origins(n))


@claim("By RMSE the lag model beats copying yesterday.", over="origins")
def lag_model_wins_by_rmse(n: Any) -> Trials:
    rmses = (errors["RMSE"] for errors in errors_at_origins(n))
    return (rmse["article's lag"] < rmse["same as yesterday"] for rmse in rmses)


@claim("Copying is nearly right in midweek and badly wrong around each weekend.", over="origins")
def copying_fails_at_weekends(n: Any) -> Trials:
    copying = (days["same as yesterday"] for days in _by_weekday(n))
    return (3 * miss[MIDWEEK].mean() < miss[[SATURDAY, SUNDAY, MONDAY]].mean() for miss in copying)


@claim("accepting larger misses in midweek to soften the worst ones", over="origins")
def least_squares_hedges(n: Any) -> Trials:
    for days in _by_weekday(n):
        hedging, copying = days["article's lag"], days["same as yesterday"]
        yield hedging[MIDWEEK].mean() > copying[MIDWEEK].mean() and hedging.max() < copying.max()


@claim("A model that knows the weekday sees Sunday coming", over="origins")
def weekday_foresees_sunday(n: Any) -> Trials:
    sundays = (days.loc[SUNDAY] for days in _by_weekday(n))
    return (miss[FULL] < miss["article's lag"] / 2 for miss in sundays)


@claim("The model now looks clearly better than it is", over="samples")
def back_filling_flatters(n: Any) -> Trials:
    for seed in SEEDS:
        sparse = n.tunnel.sample(frac=2 / 3, random_state=seed).sort_index()
        sparse = helpers.add_lags(sparse, "NumVehicles", [1])
        honest, leaky = (days.corr().iloc[0, 1] ** 2 for days in (sparse.dropna(), sparse.bfill()))
        yield leaky > honest + 0.03


@claim("Its mean absolute error must be at least 2% below", over="origins")
def arithmetic_beats_last_week(n: Any) -> Trials:
    misses = (better_guess.solve(n.table) - n.vehicles).abs()
    for _, future in _origins(n):
        naive = (future["lag_7"] - future["NumVehicles"]).abs().mean()
        yield misses[future.index].mean() < 0.98 * naive
