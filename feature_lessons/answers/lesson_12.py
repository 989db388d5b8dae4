from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

import helpers

from ..marking import UP_DOWN_SAME, Trials, direction, prediction, reads_ahead, require, task
from ..marking.forms import difference
from ..parameters import Parameter
from .scoring import require_values

DATA = "bikes"
PARAMETERS = {"window_days": Parameter(7, 2, 60), "first_test_month": Parameter(11, 7, 12)}
_COUNTS = "bikers", "casual", "registered"
_MEASURED = *_COUNTS, "temperature", "humidity", "wind", "weather"
_A_DAY_OLD = (reads_ahead(*_MEASURED, notice="24h"),)


def _require_same(feature: pd.Series, right: pd.Series) -> None:
    """Methods differ in where they leave a gap, so a few more gaps are allowed."""
    both = right.notna() & feature.notna()
    fault = difference(right[both], feature[both], 0)
    require(not fault, f"{fault}.")
    lost = 1 - both.sum() / right.count()
    require(lost < 0.05, f"{lost:.0%} of your values are gaps that need not be.")


def _last_weeks(bikes: pd.DataFrame) -> Trials:
    return {"its last weeks": (bikes[-700:],)}


def _by_rows(bikes: pd.DataFrame) -> pd.Series:
    return bikes["bikers"].rolling(24).mean().shift(24)


@task(
    hint='A window can be a length of time, such as "24h". On an hourly grid, a day is 24 rows.',
    why="Its newest count is a day old, whatever hours are missing.",
    other_rows=_last_weeks,
    experiments=_A_DAY_OLD,
    agree=_require_same,
    mistakes={
        "That counts rows, and some hours have no row.": _by_rows,
        'A window of 24 rows is a gap if any hour in it is. Ask for "24h".': lambda bikes: (
            bikes["bikers"].asfreq("h").rolling(24).mean().shift(24)
        ),
        "That is the mean of the logs, and not of bikers.": lambda bikes: (
            np.log(bikes["bikers"]).asfreq("h").rolling("24h").mean().shift(24)
        ),
    },
)
def day_old_mean(bikes: pd.DataFrame) -> pd.Series:
    every_hour = bikes["bikers"].asfreq("h")
    return every_hour.rolling("24h").mean().shift(24).reindex(bikes.index)


@task(
    hint="Group by bikes.index.hour. In each group, shift by one and take .expanding().mean().",
    why="Each day gets the mean of the days before it, just as it would have at the time.",
    other_rows=_last_weeks,
    experiments=_A_DAY_OLD,
    agree=_require_same,
    mistakes={
        "Your mean runs over all hours. Put the shift and the mean inside transform.": (
            lambda bikes: bikes["bikers"].groupby(bikes.index.hour).shift().expanding().mean()
        )
    },
)
def hour_so_far(bikes: pd.DataFrame) -> pd.Series:
    by_hour = bikes["bikers"].groupby(bikes.index.hour)
    return by_hour.transform(lambda counts: counts.shift().expanding().mean())


@prediction(
    options=UP_DOWN_SAME,
    outcome=direction(2),
    hint="Does rain at five today say much about rain at five tomorrow?",
    why="Showers don't keep appointments. And the season's warmth is in the recent counts already.",
    digits=1,
)
def stale_weather(bikes: pd.DataFrame) -> pd.Series:
    logs, slots = np.log(bikes["bikers"]), [bikes.index.hour, bikes["working_day"]]
    usual = logs.groupby(slots).transform(lambda own: own.shift().rolling(10, 1).mean())
    weather = pd.get_dummies(bikes[["temperature", "humidity", "weather"]], dtype=float)
    stale = weather.asfreq("h").ffill().shift(24)
    tables = {"error with no weather": usual.to_frame()}
    tables["with yesterday's"] = usual.to_frame().join(stale)
    errors = {}
    for name, X in tables.items():
        train, test = X[:"2011-10"].dropna(), X["2011-11":]
        predicted = np.exp(LinearRegression().fit(train, logs[train.index]).predict(test))
        errors[name] = (bikes["bikers"][test.index] - predicted).abs().mean()
    return pd.Series(errors)


@task(
    hint="Put the counts on an hourly grid, fill each gap from before it, and then shift.",
    why="A forecast for six hours ahead may use this, and one for tomorrow may not.",
    other_rows=_last_weeks,
    experiments=(reads_ahead(*_MEASURED, notice="6h"),),
    mistakes={
        "That counts rows, and some hours have no row.": lambda bikes: bikes["bikers"].shift(6),
        "Where that hour has no row, take the one before.": lambda bikes: bikes["bikers"].shift(
            freq="6h"
        ),
    },
)
def six_hours_old(bikes: pd.DataFrame) -> pd.Series:
    return bikes["bikers"].asfreq("h").ffill().shift(6).reindex(bikes.index)


def _two_schemes(bikes: pd.DataFrame) -> Trials:
    """In the copy, each hour of the day is busier by a factor of its own."""
    factors = np.random.default_rng(0).integers(2, 7, 24)[bikes.index.hour]
    busier = bikes.assign(**{name: bikes[name] * factors for name in _COUNTS})
    return {
        "the lesson's table": (bikes,),
        "its later months with other counts": (busier["2011-08":],),
    }


def _knows_the_rain(forecast: Callable[..., pd.Series], bikes: pd.DataFrame) -> None:
    """The notebook's own weather columns are out of reach of reads_ahead."""
    shuffled = np.random.default_rng(0).permutation(bikes["weather"])
    values = forecast(bikes.assign(**dict.fromkeys(_COUNTS, 100), weather=shuffled))
    require(
        not abs(values.corr(bikes["weather"].str.contains("rain"))) > 0.4,
        "I levelled the counts and shuffled the weather, and your forecast still follows the "
        "hours in which it really rained.",
        "Your forecast uses weather that would not be known yet.",
    )


def _error(forecast: pd.Series, bikes: pd.DataFrame) -> float:
    return (forecast - bikes["bikers"])["2011-11":].abs().mean()


def _judge_forecast(forecast: pd.Series, bikes: pd.DataFrame) -> None:
    require_values(forecast["2011-11":])
    error = _error(forecast, bikes)
    missed = f"it is off by {error:.1f} hires an hour in November and December"
    if bikes["bikers"].equals(helpers.load_dataset(DATA)["bikers"]):
        require(error < 42, f"{missed}.")
    else:
        naive = _error(bikes["bikers"].asfreq("h").ffill().shift(7 * 24), bikes)
        require(
            error < naive,
            f"{missed}, and last week's count by {naive:.1f}. Work out your forecast inside your "
            "function, from the table that it is given, and not beforehand.",
            "Your forecast does not follow the counts that I hand in.",
        )


@task(
    hint="Last week's count is one noisy number. Average several hours that are like this one.",
    why="One good group mean, with no model at all, is most of the way to our best forecast.",
    trials=_two_schemes,
    experiments=(*_A_DAY_OLD, _knows_the_rain),
    judge=_judge_forecast,
    version=2,
)
def no_model(bikes: pd.DataFrame) -> pd.Series:
    alike = bikes["bikers"].groupby([bikes.index.hour, bikes["working_day"]])
    return alike.transform(lambda counts: counts.shift().ewm(halflife=3).mean())
