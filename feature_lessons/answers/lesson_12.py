from collections.abc import Callable

import numpy as np
import pandas as pd

from ..marking import Trials, prediction, reads_ahead, require, task
from ..marking.forms import difference
from ..marking.leaks import Experiment
from ..parameters import Parameter
from .scoring import require_values

DATA = "bikes"
PARAMETERS = {"window_days": Parameter(7, 2, 60), "first_test_month": Parameter(3, 3, 12)}
_COUNTS = "bikers", "casual", "registered"
_MEASURED = *_COUNTS, "temperature", "humidity", "wind", "weather"


def _is_whole_year(bikes: pd.DataFrame) -> bool:
    return bool(bikes.index[0].month == 1)


def _once(experiment: Experiment) -> Experiment:
    """An experiment calls the answer many times, so it skips the trial on later months."""
    return lambda answer, bikes: experiment(answer, bikes) if _is_whole_year(bikes) else None


def _known_ahead(notice: str) -> Experiment:
    return _once(reads_ahead(*_MEASURED, notice=notice))


def _error(forecast: pd.Series, bikes: pd.DataFrame) -> float:
    """The average of the monthly errors, after two months in which windows may fill."""
    misses = (forecast - bikes["bikers"]).abs()
    return float(misses.groupby(misses.index.month).mean().iloc[2:].mean())


def _last_week(bikes: pd.DataFrame) -> pd.Series:
    return bikes["bikers"].asfreq("h").ffill().shift(7 * 24)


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
    experiments=(_known_ahead("24h"),),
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
    experiments=(_known_ahead("24h"),),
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
    options=("mean", "last week"),
    outcome=lambda errors: errors.idxmin(),
    hint="Averaging removes noise. But which ten days go into the mean for 08:00 on a Sunday?",
    why="Mixing the two kinds of day gives Sundays a rush hour, and blunts Monday's. "
    "A group mean is only as good as its groups.",
    digits=1,
)
def hour_alone(bikes: pd.DataFrame) -> pd.Series:
    hires = bikes["bikers"]
    by_hour = hires.groupby(hires.index.hour)
    mean = by_hour.transform(lambda own: own.shift().rolling(10, min_periods=1).mean())
    last_week = hires.asfreq("h").ffill().shift(7 * 24)
    forecasts = pd.DataFrame({"mean": mean, "last week": last_week})
    misses = forecasts.sub(hires, axis=0).abs().loc["2011-03":]
    return misses.groupby(misses.index.month).mean().mean()


@task(
    hint="Put the counts on an hourly grid, fill each gap from before it, and then shift.",
    why="A forecast for six hours ahead may use this, and one for tomorrow may not.",
    other_rows=_last_weeks,
    experiments=(_known_ahead("6h"),),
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


def _judge_forecast(forecast: pd.Series, bikes: pd.DataFrame) -> None:
    require_values(forecast[forecast.index.month >= bikes.index[0].month + 2])
    error = _error(forecast, bikes)
    missed = f"it is off by {error:.1f} hires an hour"
    if _is_whole_year(bikes):
        require(error < 42, f"{missed} from March to December.")
    else:
        naive = _error(_last_week(bikes), bikes)
        require(
            error < naive,
            f"{missed}, and last week's count by {naive:.1f}. Work out your forecast inside your "
            "function, from the table that it is given, and not beforehand.",
            "Your forecast does not follow the counts that I hand in.",
        )


@task(
    hint="Last week's count is known in time, but it is one noisy number. So is the count of "
    "the week before. Average a few of them.",
    why="The same hour of the same weekday is a group whose newest value is a week old. "
    "Averaging a few weeks smooths out the odd wet day, and still follows the seasons.",
    trials=_two_schemes,
    experiments=(_known_ahead("7D"), _once(_knows_the_rain)),
    judge=_judge_forecast,
    version=2,
)
def no_model(bikes: pd.DataFrame) -> pd.Series:
    every_hour = bikes["bikers"].asfreq("h").ffill()
    earlier = [every_hour.shift(weeks * 7 * 24) for weeks in [1, 2, 3, 4]]
    return pd.concat(earlier, axis=1).mean(axis=1).reindex(bikes.index)
