from typing import Any

import pandas as pd
from sklearn.linear_model import LinearRegression

import helpers

from ..marking import exercise
from ..parameters import Parameter
from ..published import Published

DATA = "tunnel"
PARAMETERS = {"lag": Parameter(1, 1, 21), "test_days": Parameter(90, 14, 365)}
PUBLISHED = {
    "books_start": Published("First five hardcover sales", [139, 128, 172, 139, 191]),
    "tunnel_start": Published("First five tunnel counts", [103536, 92051, 100795, 102352, 106569]),
    "slope": Published("Trend, vehicles per day", 22.5, tolerance=0.05, digits=4),
    "intercept": Published("Trend, vehicles on day 0", 98176, tolerance=0.5, digits=1),
}

_OUTAGE = pd.date_range("2004-03-10", "2004-03-12")


@exercise(
    hint="shift(k) moves each value k rows later.",
    why="The first two days are empty, since nothing is known from before the series began.",
    mistakes={
        "That is shifted the wrong way: each day holds the count from two days "
        "later, which is the future. Use a positive shift.": (lambda t: t["NumVehicles"].shift(-2)),
        "That is lag 1.": lambda t: t["NumVehicles"].shift(1),
        "Back-filling gives the first day its own count. Leave the first two empty.": lambda t: (
            t["NumVehicles"].shift(2).bfill()
        ),
        "Zeros invent two days without traffic. Leave them empty.": lambda t: (
            t["NumVehicles"].shift(2).fillna(0)
        ),
    },
)
def two_day_lag(tunnel: pd.DataFrame) -> pd.Series:
    return tunnel["NumVehicles"].shift(2)


@exercise(
    hint="Which earlier day is most like a Sunday?",
    why="Traffic follows the working week.",
    mistakes={
        "Yesterday is the nearest day, but Sunday is a poor guide to Monday.": lambda _: 1,
        "Close. Six days back is a neighbouring weekday, not the same one.": lambda _: 6,
    },
)
def best_lag(tunnel: pd.DataFrame) -> int:
    return max(range(1, 8), key=tunnel["NumVehicles"].autocorr)


@exercise(
    hint="Seven days before 15 March is a date. Look it up, or use helpers.add_lags.",
    why="That is the count of 8 March, the Monday before.",
    mistakes={
        "That is seven rows back, which is now ten days: a "
        "Friday, offered for a Monday.": lambda t: (
            t["NumVehicles"].drop(_OUTAGE).shift(7)["2004-03-15"]
        ),
        "That is seven days later. A lag looks back.": lambda t: t["NumVehicles"]["2004-03-22"],
    },
)
def gap_lag(tunnel: pd.DataFrame) -> float:
    interrupted = tunnel.drop(pd.date_range("2004-03-10", "2004-03-12"))
    return helpers.add_lags(interrupted, "NumVehicles", [7]).loc["2004-03-15", "NumVehicles_lag_7"]


def _judge_lags(tunnel: pd.DataFrame, answer: set[str]) -> str:
    if not (1 <= len(answer) <= 3 and answer <= set(map(str, range(1, 29)))):
        return "Give one to three whole numbers from 1 to 28. Lag 0 would be the answer itself."
    how: dict[str, Any] = {"lags": sorted(map(int, answer)), "test_size": 90, "refit_every": 90}
    errors = helpers.backtest(LinearRegression(), tunnel["NumVehicles"], **how).mae
    ours, naive = errors["model"], errors["seasonal_naive"]
    return "" if ours < naive else f"That gives an error of {ours:,.0f}, against {naive:,.0f}."


@exercise(
    hint="Start from last week's value. Which two lags tell you how this week differs from last?",
    why="Lags can share the work: one gives the weekday, and others how traffic has run since.",
    judge=_judge_lags,
    mistakes={
        "None of those is the same weekday, so the model can't see the week.": lambda _: [1, 2, 3]
    },
)
def better_lags(tunnel: pd.DataFrame) -> list[int]:
    # Last week's count, corrected by how yesterday differed from its own week before.
    return [1, 7, 8]
