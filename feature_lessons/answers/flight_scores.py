"""The capstone's data, its three one-line rivals, and margins that count days and not flights."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

import helpers

SEALED = "2013-11-01"
MEAN, BOOSTER, ADDITIVE, YOURS = "the mean", "a default booster", "AdditiveModel", "yours"
RIVALS = [MEAN, BOOSTER, ADDITIVE]


@cache
def tables(before: str | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The flights that left, and the weather."""
    flights = helpers.load_dataset("flights", before=before).dropna(subset="delay")
    return flights.reset_index(drop=True), helpers.load_dataset("airport_weather", before=before)


def plain_columns(flights: pd.DataFrame, weather: pd.DataFrame) -> pd.DataFrame:
    """What the rivals get: the timetable, and the latest weather that was known."""
    due = flights["scheduled"]
    known = weather.reindex(due - pd.Timedelta(hours=2), method="ffill").set_axis(flights.index)
    timetable = flights[["carrier", "destination"]].astype("category").join(flights["distance"])
    return timetable.assign(
        time=due.dt.hour + due.dt.minute / 60, weekday=due.dt.day_of_week, **known
    )


def misses(model: Any, X: Any, flights: pd.DataFrame, start: str) -> pd.Series:
    """Actual less predicted from `start` on, after training on the flights before it."""
    is_past, delay = (flights["scheduled"] < start).to_numpy(), flights["delay"]
    # A booster's threads wait for each other, and all but stall on a busy machine.
    with threadpool_limits(1, "openmp"):
        predicted = model.fit(X[is_past], delay[is_past]).predict(X[~is_past])
    return delay[~is_past] - np.asarray(predicted, float).reshape(-1)


@cache
def rival_misses(name: str, start: str, before: str | None) -> pd.Series:
    flights, weather = tables(before)
    model = {
        MEAN: DummyRegressor,
        BOOSTER: lambda: HistGradientBoostingRegressor(random_state=0),
        ADDITIVE: helpers.AdditiveModel,
    }[name]()
    return misses(model, plain_columns(flights, weather), flights, start)


def compared(errors: pd.DataFrame, due: pd.Series) -> pd.DataFrame:
    """Each column's RMSE, and the lead that YOURS has over it, with its standard error.

    One storm delays a whole day's flights, so a day counts as one piece of evidence.
    """
    squares = errors**2
    rmse, gains = np.sqrt(squares.mean()), squares.sub(squares[YOURS], axis=0)
    by_day = (gains - gains.mean()).groupby(due[errors.index].dt.normalize()).sum()
    doubt = by_day.std() * np.sqrt(len(by_day)) / len(errors) / (rmse + rmse[YOURS])
    return pd.DataFrame({"rmse": rmse, "lead": rmse - rmse[YOURS], "standard_error": doubt})


def points(scores: pd.DataFrame) -> int:
    """The rubric's points: by how many standard errors it leads every rival, up to 2."""
    rivals = scores.drop(YOURS)
    return sum(bool((rivals["lead"] > bar * rivals["standard_error"]).all()) for bar in (1, 2))
