from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..marking import SealedTest, Trials, require, require_no_leak, task
from ..marking.calling import call
from ..marking.sealed import Result
from ..parameters import Parameter
from .flight_leaks import NOTICE, Features, left_at, reads_too_early
from .flight_scores import (
    BOOSTER,
    RIVALS,
    SEALED,
    YOURS,
    compared,
    misses,
    points,
    rival_misses,
    tables,
)

DATA = "flights"
PARAMETERS = {"first_month": Parameter(7, 2, 10)}
CHECKED_FROM = "2013-09-01"
MOST_OF_A_YEAR = 50_000  # flights; on fewer, an honest column may well be empty


def _error(flights: pd.DataFrame, fitted: Any, scored: Any, power: int = 2) -> float:
    sizes = (flights["delay"][scored] - flights["delay"][fitted].mean()).abs()
    return float((sizes**power).mean() ** (1 / power))


def _by_month(chosen: Callable[[pd.Series, int], Any], power: int = 2) -> Callable[..., float]:
    """The error in a month of the mean of the `chosen` months."""

    def error(flights: pd.DataFrame, month: int) -> float:
        months = flights["scheduled"].dt.month
        return _error(flights, chosen(months, month), months == month, power)

    return error


@task(
    hint='flights["scheduled"].dt.month < month marks the past. Square the misses, and average.',
    why="The mean knows nothing, so its error tells how hard a month is.",
    trials=lambda _: {"July": (tables(SEALED)[0], 7), "March": (tables(SEALED)[0], 3)},
    mistakes={
        "That mean includes the month itself.": _by_month(pd.Series.le),
        "That is the month's own mean, which nobody knew beforehand.": _by_month(pd.Series.eq),
        "That mean includes later months.": _by_month(pd.Series.ne),
        "That mean is of every month, later ones too.": _by_month(lambda m, _: m > 0),
        "That is the mean absolute error.": _by_month(pd.Series.lt, power=1),
        "That is the mean squared error. Take its root.": lambda *given: (
            _by_month(pd.Series.lt)(*given) ** 2
        ),
    },
)
def mean_error(flights: pd.DataFrame, month: int) -> float:
    months = flights["scheduled"].dt.month
    guess = flights["delay"][months < month].mean()
    return np.sqrt(((flights["delay"][months == month] - guess) ** 2).mean())


def _three_weeks(_: pd.DataFrame, with_weather: bool = False) -> Trials:
    flights, weather = tables(SEALED)
    some = flights[flights["scheduled"].between("2013-03-04", "2013-03-25")]
    return {"three weeks of March": (some, weather) if with_weather else (some,)}


def _require_close(feature: pd.Series, right: pd.Series, what: str, within: float) -> None:
    """Methods differ at a window's edges and in where they leave a gap, so most rows must do."""
    near = (feature - right).abs() <= within * (1 + right.abs() / 10)
    share = near[right.notna()].mean()
    require(
        share > (0.85 if within else 0.98), f"it is {what} for only {share:.0%} of the flights."
    )


@task(
    hint="A flight due at 9:30 is predicted at 8:30. The last hour to have ended began at 7:00.",
    why="An hour's row is known when that hour ends, and the prediction is an hour early as well.",
    trials=partial(_three_weeks, with_weather=True),
    experiments=(reads_too_early,),
    agree=partial(_require_close, what="the latest known temperature", within=0),
    mistakes={
        "That was known in time, but so was the hour after it.": lambda flights, weather: (
            weather["temperature"].asof(pd.Index(flights["scheduled"] - 3 * NOTICE)).to_numpy()
        ),
    },
)
def known_temperature(flights: pd.DataFrame, weather: pd.DataFrame) -> pd.Series:
    latest_start = flights["scheduled"] - pd.Timedelta(hours=2)
    return weather["temperature"].reindex(latest_start, method="ffill").set_axis(flights.index)


def _exact_window(flights: pd.DataFrame, hours: int) -> pd.Series:
    """By running totals, so that the window ends at the very minute of each prediction."""
    gone = flights.assign(left=left_at(flights)).sort_values("left")
    asked, totals = flights["scheduled"] - NOTICE, np.append(0, gone["delay"].cumsum())
    start, end = (gone["left"].searchsorted(t, "right") for t in (asked - hours * NOTICE, asked))
    return (totals[end] - totals[start]) / pd.Series(end - start, flights.index).replace(0, np.nan)


def _require_window(feature: pd.Series, right: pd.Series, hours: int, by: str = "") -> None:
    """It may end at the prediction, or at the last departure before it."""
    flights = tables(SEALED)[0].loc[right.index]
    parts = [part for _, part in flights.groupby(by)] if by else [flights]
    exact = pd.concat([_exact_window(part, hours) for part in parts]).reindex(right.index)
    nearer = exact.where((feature - exact).abs() < (feature - right).abs(), right)
    _require_close(feature, nearer.where(exact.notna()), "close to that window's mean", within=1)


@task(
    hint=(
        'Sort by the time that each flight left, and take .rolling("2h", on="left") of the delay. '
        "Then look that mean up with pd.merge_asof, at an hour before each flight is due."
    ),
    why="A delay is known when the flight leaves, so the window runs along the times of leaving.",
    trials=_three_weeks,
    experiments=(reads_too_early,),
    agree=partial(_require_window, hours=2),
)
def airport_delay(flights: pd.DataFrame) -> pd.Series:
    left = flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min")
    gone = flights.assign(left=left).sort_values("left")
    means = gone.rolling("2h", on="left")["delay"].mean()
    news = pd.DataFrame({"time": gone["left"], "mean": means})
    asked = pd.DataFrame({"time": flights["scheduled"] - pd.Timedelta(hours=1)})
    return pd.merge_asof(asked, news, on="time")["mean"].set_axis(flights.index)


@task(
    hint=(
        'Group by carrier before you roll, and reset_index afterwards. Then merge_asof with by="'
        "carrier\" looks each flight up among its own carrier's rows."
    ),
    why="One carrier's trouble, such as late crews, says little about the others.",
    trials=_three_weeks,
    experiments=(reads_too_early,),
    agree=partial(_require_window, hours=6, by="carrier"),
)
def carrier_delay(flights: pd.DataFrame) -> pd.Series:
    left = flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min")
    gone = flights.assign(time=left).sort_values("time")
    news = gone.groupby("carrier").rolling("6h", on="time")["delay"].mean().reset_index()
    asked = flights[["carrier"]].assign(time=flights["scheduled"] - pd.Timedelta(hours=1))
    found = pd.merge_asof(asked, news.sort_values("time", kind="stable"), on="time", by="carrier")
    return found["delay"].set_axis(flights.index)


def _built(features: Features, flights: pd.DataFrame, weather: pd.DataFrame) -> pd.DataFrame:
    """Under other row labels, so that a column of the notebook can't line up with these."""
    labels = flights.index + 10**6
    table = pd.DataFrame(call(features, (flights.set_axis(labels), weather)))
    require(
        len(table) == len(flights) and table.shape[1],
        f"I gave your features {len(flights):,} flights, and got {len(table):,} rows back. Build "
        "every column from the function's own two arguments.",
    )
    require(
        len(flights) < MOST_OF_A_YEAR or table.notna().any().all(),
        "a column of your features is empty. Build each from the function's own two arguments.",
    )
    if table.index.isin(labels).all():
        table = table.reindex(labels)
    return table.set_axis(flights.index)


def _parts_of(entry: Any) -> tuple[Features, Any]:
    is_pair = isinstance(entry, tuple | list) and len(entry) == 2 and callable(entry[0])
    require(is_pair, "Return two things: the function that builds your features, and a model.")
    require(not isinstance(entry[1], type), "Your model is a class. Put brackets after its name.")
    require(hasattr(entry[1], "predict"), "The second thing that you return is not a regressor.")
    return partial(_built, entry[0]), clone(entry[1])


def _judge_entry(entry: Any) -> str:
    features, model = _parts_of(entry)
    flights, weather = tables(SEALED)
    [(some, _)] = _three_weeks(flights, with_weather=True).values()
    reads_too_early(features, some, weather)
    # A mean over some of the months leaks only in those months.
    reads_too_early(features, flights[flights["scheduled"] < CHECKED_FROM][::4], weather, stops=4)
    X = features(flights, weather)
    errors = pd.DataFrame({YOURS: misses(model, X, flights, CHECKED_FROM)})
    require(np.isfinite(errors[YOURS]).all(), "some of its predictions are not numbers.")
    require_no_leak(model, X.loc[some.index[:2000]], some["delay"][:2000])
    errors[BOOSTER] = rival_misses(BOOSTER, CHECKED_FROM, SEALED)
    scores = compared(errors, flights["scheduled"])
    booster = scores.loc[BOOSTER]
    return (
        f"Its RMSE is {scores.loc[YOURS, 'rmse']:.1f} minutes, and the default booster's is "
        f"{booster['rmse']:.1f}: you are {'ahead' if booster['lead'] > 0 else 'behind'} by "
        f"{abs(booster['lead']):.1f}, give or take {2 * booster['standard_error']:.1f}."
    )


@task(
    hint=(
        "Put the columns of exercises 15.2 to 15.4 side by side, with the time of day. Fill their "
        "gaps in a pipeline that ends in Ridge, and then add one idea at a time."
    ),
    why="No feature reads anything that was unknown an hour before its flight was due.",
    trials=lambda _: {"September and October, after training on the months before": ()},
    judge=_judge_entry,
)
def delay_model() -> Any:
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler

    def flight_features(flights: pd.DataFrame, weather: pd.DataFrame) -> pd.DataFrame:
        due, hour = flights["scheduled"], pd.Timedelta(hours=1)
        left = due + pd.to_timedelta(flights["delay"], unit="min")
        asked = flights.assign(time=due - hour, airport="LGA")
        # One flight that is ten hours late should not swamp a mean.
        gone = asked.assign(time=left, delay=flights["delay"].clip(upper=120)).sort_values("time")

        def lately(window: str, by: list[str]) -> np.ndarray:
            news = gone.groupby(by).rolling(window, on="time")["delay"].mean().reset_index()
            news, fresh = news.sort_values("time", kind="stable"), pd.Timedelta(window)
            found = pd.merge_asof(asked[["time", *by]], news, on="time", by=by, tolerance=fresh)
            return found["delay"].to_numpy()

        def count_by_then(times: pd.Series) -> np.ndarray:
            return times.sort_values().searchsorted(asked["time"], side="right")

        known = weather.reindex(due - 2 * hour, method="ffill").set_axis(flights.index)
        return known.assign(
            time_of_day=due.dt.hour + due.dt.minute / 60,
            carrier=flights["carrier"],
            at_the_airport=lately("2h", ["airport"]),
            of_the_carrier=lately("6h", ["carrier"]),
            to_the_destination=lately("6h", ["destination"]),
            of_this_flight=lately("30D", ["carrier", "flight"]),
            overdue=count_by_then(due) - count_by_then(left.clip(lower=due)),
        )

    # A gap in a window means that no flight has left lately, and so that none was late.
    numbers = make_pipeline(SimpleImputer(strategy="constant", fill_value=0), StandardScaler())
    carriers = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (SplineTransformer(), ["time_of_day"]), (carriers, ["carrier"]), remainder=numbers
    )
    return flight_features, make_pipeline(columns, Ridge())


def _predict_sealed(entry: Any) -> np.ndarray:
    features, model = _parts_of(entry)
    flights, weather = tables(None)
    reads_too_early(features, flights, weather, stops=2, since=SEALED)
    errors = misses(model, features(flights, weather), flights, SEALED)
    require(np.isfinite(errors).all(), "some of its predictions are not numbers.")
    return (flights["delay"][errors.index] - errors).to_numpy()


def _judge_sealed(predictions: np.ndarray, expected: float) -> Result:
    flights = tables(None)[0]
    errors = pd.DataFrame({name: rival_misses(name, SEALED, None) for name in RIVALS})
    errors[YOURS] = flights["delay"][errors.index] - predictions
    scores = compared(errors, flights["scheduled"])
    rmse, earned = scores.loc[YOURS, "rmse"], points(scores)
    lead = ["is not clearly ahead of", "is over one standard error ahead of", "is clearly ahead of"]
    sentence = (
        f"On the {len(errors):,} flights of November and December your RMSE is {rmse:.1f} minutes, "
        f"where you expected {expected:.1f}. That {lead[earned]} all three rivals, which earns "
        f"{earned} of the rubric's 2 points for the result."
    )
    table = pd.DataFrame({"RMSE (minutes)": scores["rmse"], "your lead": scores["lead"]})
    table["standard error, by day"] = scores["standard_error"]
    table.loc[YOURS, table.columns[1:]] = np.nan
    words = f"an RMSE of {rmse:.1f} minutes, where {expected:.1f} was expected"
    return Result(rmse, words, sentence, table.rename_axis("predicted by"))


sealed_test = SealedTest(
    lesson="15",
    entry=delay_model,
    predict=_predict_sealed,
    judge=_judge_sealed,
    hint="Put delay_model in place of the first three dots, and then give your estimate.",
    expected=35.8,  # the solution's RMSE in the notebook's own backtest
)
