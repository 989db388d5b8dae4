from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import helpers

from . import Trials, claim

# Ten origins that share the last year between them. None is one of the lesson's own.
ORIGINS, DAYS_EACH = 10, 37
LAGS, HOLIDAYS, WAVES = "+ lags 1 and 7", "+ holidays", "+ yearly waves"
NO_LAGS, COUNTS = "hybrid, no lags", "hybrid, lags of the count"
RESIDUALS = "hybrid, lags of the residuals"

_excesses: dict[tuple[str, int], pd.DataFrame] = {}


def _excess(n: Any, name: str, horizon: int = 1) -> pd.DataFrame:
    """Each method's forecast minus the count, indexed by the origin of its fit."""
    if (name, horizon) not in _excesses:
        seasons = {season: (n.linear, made, ()) for season, made in n.weekly.items()}
        model, features, lags = (n.candidates | seasons)[name]
        how = {"features": features, "lags": lags, "horizon": horizon, "refit_every": DAYS_EACH}
        rows = helpers.backtest(model, n.vehicles, test_size=ORIGINS * DAYS_EACH, **how).forecasts
        rows.index = (rows["origin"] - rows["origin"].min()).dt.days // DAYS_EACH
        methods = rows[["model", "naive", "seasonal_naive"]]
        _excesses[name, horizon] = methods.sub(rows["actual"], axis=0)
    return _excesses[name, horizon]


def error(n: Any, name: str, method: str = "model", horizon: int = 1) -> pd.Series:
    return _excess(n, name, horizon)[method].abs().groupby(level=0).mean()


def _bias(n: Any, name: str) -> pd.Series:
    return _excess(n, name)["model"].groupby(level=0).mean()


def _histories(n: Any) -> Iterator[pd.Series]:
    return (n.vehicles.iloc[: -DAYS_EACH * back] for back in range(1, ORIGINS + 1))


@claim("Weeks peak on Friday", over="stretches")
def weeks_peak_on_friday(n: Any) -> Trials:
    for rows in np.array_split(np.arange(len(n.vehicles)), ORIGINS):
        counts = n.vehicles.iloc[rows]
        yield counts.groupby(counts.index.day_name()).mean().idxmax() == "Friday"


@claim("The week dominates", over="origins")
def the_week_dominates(n: Any) -> Trials:
    for history in _histories(n):
        frequency, power = n.periodogram(history.to_numpy(), detrend="linear")
        yield round(1 / frequency[power.argmax()]) == 7


@claim("Lags 1 and 7 add the most", over="origins")
def lags_1_and_7_add_most(n: Any) -> Trials:
    for history in _histories(n):
        added = pd.Series(n.pacf(history, nlags=16)).iloc[1:]
        yield set(added.abs().nlargest(2).index) == {1, 7}


@claim("One smooth wave can't rise for five days and fall in two.", over="origins")
def one_wave_is_too_smooth(n: Any) -> Trials:
    return error(n, "indicators") < error(n, "1 pair")


@claim("With no lags the hybrid runs too high", over="origins")
def the_hybrid_runs_high(n: Any) -> Trials:
    return _bias(n, NO_LAGS) > 0


@claim("Lags of the count push it higher still.", over="origins")
def counts_push_it_higher(n: Any) -> Trials:
    return _bias(n, COUNTS) > _bias(n, NO_LAGS).clip(lower=0)


@claim("Lags of the residuals cut the error sharply", over="origins")
def residuals_cut_the_error(n: Any) -> Trials:
    return error(n, RESIDUALS) < 0.8 * np.minimum(error(n, NO_LAGS), error(n, COUNTS))


@claim("In the linear model, lags help most", over="origins")
def lags_help_most(n: Any) -> Trials:
    steps = ["trend and weekday", LAGS, HOLIDAYS, WAVES]
    changes = pd.DataFrame({name: error(n, name) for name in steps}).diff(axis=1)[steps[1:]]
    return (changes.idxmin(axis=1) == LAGS) & (changes[LAGS] < 0)


@claim("holidays help further", over="origins")
def holidays_help(n: Any) -> Trials:
    return error(n, HOLIDAYS) < error(n, LAGS)


@claim("our choice beats both naive forecasts", over="origins")
def our_choice_beats_naive(n: Any) -> Trials:
    naive = np.minimum(error(n, n.winner, "naive"), error(n, n.winner, "seasonal_naive"))
    return error(n, n.winner) < naive


@claim("the linear model beats the same weekday's count, weeks ahead", over="origins")
def no_waves_wins_weeks_ahead(n: Any) -> Trials:
    return error(n, HOLIDAYS, "model", n.horizon) < error(n, HOLIDAYS, "seasonal_naive", n.horizon)


@claim("the naive forecast usually gets worse further ahead", over="origins")
def naive_gets_worse(n: Any) -> Trials:
    return error(n, HOLIDAYS, "seasonal_naive", n.horizon) > error(n, HOLIDAYS, "seasonal_naive")
