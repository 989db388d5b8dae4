from functools import partial

import pandas as pd

import helpers

from ..marking import Trials, prediction, reads_ahead, require, task
from ..marking.published import Published
from ..parameters import Parameter
from .scoring import require_values

DATA = "tunnel"
PARAMETERS = {"lag": Parameter(1, 1, 21), "test_days": Parameter(90, 14, 365)}
PUBLISHED = {
    "books_start": Published("First five hardcover sales", [139, 128, 172, 139, 191]),
    "tunnel_start": Published("First five tunnel counts", [103536, 92051, 100795, 102352, 106569]),
    "slope": Published("Trend, vehicles per day", 22.5, tolerance=0.05, digits=4),
    "intercept": Published("Trend, vehicles on day 0", 98176, tolerance=0.5, digits=1),
}
_NO_PEEKING = (reads_ahead("NumVehicles", notice="1D"),)


@task(
    hint="shift(k) moves each value k rows later.",
    why="The first two days are empty, since nothing is known from before the series began.",
    experiments=_NO_PEEKING,
    mistakes={
        "That is lag 1.": lambda tunnel: tunnel["NumVehicles"].shift(1),
        "Zeros invent two days without traffic. Leave them empty.": lambda tunnel: (
            tunnel["NumVehicles"].shift(2).fillna(0)
        ),
    },
)
def two_day_lag(tunnel: pd.DataFrame) -> pd.Series:
    return tunnel["NumVehicles"].shift(2)


@prediction(
    options=(364, 365),
    outcome=lambda r: int(r.idxmax().split()[-1]),
    hint="What day of the week was it 365 days ago?",
    why="364 days are 52 whole weeks, so that lag matches the weekday as well as the season.",
)
def last_year(tunnel: pd.DataFrame) -> pd.Series:
    return pd.Series({f"r at lag {k}": tunnel["NumVehicles"].autocorr(k) for k in (364, 365)})


def _outages(tunnel: pd.DataFrame) -> Trials:
    outage = pd.date_range("2004-03-10", "2004-03-12")
    return {
        "the tunnel without 10 to 12 March 2004": (tunnel.drop(outage),),
        "the tunnel with a fifth of its days missing": (
            tunnel.sample(frac=0.8, random_state=0).sort_index(),
        ),
    }


@task(
    hint='Use helpers.add_lags and take its new column, or try .shift(7, freq="D").',
    why="Where the day a week before is missing, the feature is empty, as it should be.",
    trials=_outages,
    experiments=_NO_PEEKING,
    mistakes={
        "That goes seven rows back, which after a gap is more than seven days.": lambda tunnel: (
            tunnel["NumVehicles"].shift(7)
        ),
    },
)
def last_week(tunnel: pd.DataFrame) -> pd.Series:
    return helpers.add_lags(tunnel, "NumVehicles", [7])["NumVehicles_lag_7"]


def _two_tunnels(tunnel: pd.DataFrame) -> Trials:
    """The second keeps the weekly rhythm, but no count or weekday mean of the first fits it."""
    known = tunnel.iloc[:-90]
    other = known.shift(-22, freq="7D").loc[known.index[0] :].copy()
    is_weekend = other.index.day_of_week >= 5
    other.loc[is_weekend] = other.loc[is_weekend] * 3 // 4
    other.attrs["is_invented"] = True
    return {
        "the days before the last 90": (known,),
        "invented counts for another tunnel": (other,),
    }


def _judge_forecast(forecast: pd.Series, tunnel: pd.DataFrame) -> None:
    counts = tunnel["NumVehicles"]
    require_values(forecast[56:])
    ours, naive = ((guess - counts)[56:].abs().mean() for guess in (forecast, counts.shift(7)))
    # The invented counts only expose a leak, so any gain there will do.
    needed = naive if tunnel.attrs.get("is_invented") else 0.98 * naive
    require(
        ours < needed,
        f"your error is {ours:,.0f}. Last week's value has {naive:,.0f}, and you need "
        f"less than {needed:,.0f}.",
    )


def _mean_of_weeks(tunnel: pd.DataFrame, weeks: int) -> pd.Series:
    return sum(tunnel["NumVehicles"].shift(7 * back) for back in range(1, weeks + 1)) / weeks


@task(
    hint=(
        "Start from last week's count. If yesterday was busier than the same day a week before, "
        "today probably is too. Part of that difference is chance, so add about half of it."
    ),
    why="A little arithmetic on lags can beat the naive forecast, before any model is fitted.",
    trials=_two_tunnels,
    experiments=_NO_PEEKING,
    judge=_judge_forecast,
    mistakes={
        "That is last week's value itself.": lambda tunnel: tunnel["NumVehicles"].shift(7),
        "An average of the last seven days has lost the weekday.": lambda tunnel: (
            tunnel["NumVehicles"].shift(1).rolling(7).mean()
        ),
        "All of yesterday's change brings its noise along. Try a part of it.": lambda tunnel: (
            tunnel["NumVehicles"].shift(7) + tunnel["NumVehicles"].diff(7).shift(1)
        ),
        **{
            f"That is the mean of {weeks} weeks. Older weeks are a worse guide than the last, so "
            "bring in yesterday.": partial(_mean_of_weeks, weeks=weeks)
            for weeks in (2, 3, 4, 8)
        },
    },
    version=2,
)
def better_guess(tunnel: pd.DataFrame) -> pd.Series:
    counts = tunnel["NumVehicles"]
    yesterdays_change = counts.shift(1) - counts.shift(8)
    return counts.shift(7) + yesterdays_change / 2
