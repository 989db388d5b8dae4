import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from ..marking import UP_DOWN_SAME, direction, prediction, reads_ahead, require, task
from ..marking.forms import difference
from ..parameters import Parameter
from .scoring import require_values

DATA = "bikes"
PARAMETERS = {"window_days": Parameter(7, 2, 60), "first_test_month": Parameter(11, 7, 12)}
_MEASURED = "bikers", "casual", "registered", "temperature", "humidity", "wind"
_A_DAY_OLD = (reads_ahead(*_MEASURED, notice="24h"),)


def _require_same(feature: pd.Series, right: pd.Series) -> None:
    """Methods differ in where they leave a gap, so a few more gaps are allowed."""
    both = right.notna() & feature.notna()
    fault = difference(right[both], feature[both], 0)
    require(not fault, f"{fault}.")
    lost = 1 - both.sum() / right.count()
    require(lost < 0.05, f"{lost:.0%} of your values are gaps that need not be.")


def _by_rows(bikes: pd.DataFrame) -> pd.Series:
    return bikes["bikers"].rolling(24).mean().shift(24)


@task(
    hint='A window can be a length of time, such as "24h". On an hourly grid, a day is 24 rows.',
    why="Its newest count is a day old, whatever hours are missing.",
    trials=lambda bikes: {"the lesson's table": (bikes,), "its first weeks": (bikes[:1500],)},
    experiments=_A_DAY_OLD,
    agree=_require_same,
    mistakes={
        "That counts rows, and some hours have no row.": _by_rows,
        'A window of 24 rows is a gap if any hour in it is. Ask for "24h".': lambda bikes: (
            bikes["bikers"].asfreq("h").rolling(24).mean().shift(24)
        ),
    },
)
def day_old_mean(bikes: pd.DataFrame) -> pd.Series:
    every_hour = bikes["bikers"].asfreq("h")
    return every_hour.rolling("24h").mean().shift(24).reindex(bikes.index)


@task(
    hint="Group by bikes.index.hour. In each group, shift by one and take .expanding().mean().",
    why="Each day gets the mean of the days before it, just as it would have at the time.",
    trials=lambda bikes: {"its first weeks": (bikes[:1500],), "its last weeks": (bikes[-700:],)},
    experiments=_A_DAY_OLD,
    agree=_require_same,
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
    trials=lambda bikes: {"its first weeks": (bikes[:1500],)},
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


def _judge_forecast(forecast: pd.Series, bikes: pd.DataFrame) -> None:
    require_values(forecast["2011-11":])
    error = (forecast - bikes["bikers"])["2011-11":].abs().mean()
    require(error < 42, f"it is off by {error:.1f} hires an hour in November and December.")


@task(
    hint="Last week's count is one noisy number. Average several hours that are like this one.",
    why="One good group mean, with no model at all, is most of the way to our best forecast.",
    trials=lambda bikes: {"the lesson's table": (bikes,)},
    experiments=_A_DAY_OLD,
    judge=_judge_forecast,
)
def no_model(bikes: pd.DataFrame) -> pd.Series:
    alike = bikes["bikers"].groupby([bikes.index.hour, bikes["working_day"]])
    return alike.transform(lambda counts: counts.shift().ewm(halflife=3).mean())
