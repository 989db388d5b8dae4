import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression

import helpers

from ..marking import exercise
from ..parameters import Parameter, seed

DATA = "tunnel"
PARAMETERS = {
    "seed": seed(0),
    "test_days": Parameter(90, 35, 180),
    "horizon": Parameter(28, 7, 35),
    "level": Parameter(0.9, 0.5, 0.95),
}


@exercise(
    hint="Beside the intercept, how many columns do weekday indicators need? A pair makes two.",
    why="Six columns and an intercept can give each of seven days its own level.",
    mistakes={
        "One pair draws a single smooth wave, and a week has corners.": lambda _: 1,
        "That is the number of columns. Each pair makes two.": lambda _: 6,
        "That would be fourteen columns for seven days.": lambda _: 7,
    },
)
def weekly_pairs(tunnel: pd.DataFrame) -> int:
    return (7 - 1) // 2


@exercise(
    hint='A tree asks questions such as "is time above 350?". What do all future days answer?',
    why="Every future day lands in the same leaf of every tree.",
    mistakes={
        "A line would rise. A tree has no slope, only cuts "
        "between the values that it has seen.": lambda _: "rising",
        "That would need cuts beyond the last day that it has seen, and it has none.": lambda _: (
            "falling"
        ),
    },
)
def tree_forecast(tunnel: pd.DataFrame) -> str:
    steps = np.arange(500).reshape(-1, 1)
    on_time = GradientBoostingRegressor().fit(steps[:365], tunnel["NumVehicles"][:365])
    return "flat" if np.ptp(on_time.predict(steps[365:])) == 0 else "rising"


def _copying_error(tunnel: pd.DataFrame, lag: int) -> float:
    return tunnel["NumVehicles"].diff(lag).abs().iloc[-90:].mean()


@exercise(
    hint=(
        "Ten days before the day to be forecast, has the same weekday of the week before happened"
        " yet?"
    ),
    why="Last week's count was still in the future, so the one from two weeks back had to do.",
    tolerance=1,
    mistakes={
        "That copies the count from 7 days before, which is 3 "
        "days after the origin: a leak.": lambda t: _copying_error(t, 7),
        "That copies the origin's own count, which is another weekday.": lambda t: _copying_error(
            t, 10
        ),
        "That is shifted the wrong way, and copies from the future.": lambda t: _copying_error(
            t, -14
        ),
    },
)
def ten_days_ahead(tunnel: pd.DataFrame) -> float:
    copied = tunnel["NumVehicles"].shift(14)
    return (tunnel["NumVehicles"] - copied).abs().iloc[-90:].mean()


def _judge_pairs(tunnel: pd.DataFrame, answer: np.ndarray) -> str:
    if answer not in range(1, 41):
        return "Give a whole number from 1 to 40."
    ours, best = (_error_with(tunnel, int(pairs)) for pairs in (answer, yearly_pairs.solve(tunnel)))
    return (
        ""
        if ours <= 1.05 * best
        else f"That gives an error of {ours:,.0f}; {best:,.0f} is possible."
    )


def _error_with(tunnel: pd.DataFrame, pairs: int) -> float:
    def columns(dates: pd.DatetimeIndex) -> pd.DataFrame:
        waves = helpers.fourier_terms(dates, "year", pairs)
        return waves.assign(time=helpers.time_step(dates), weekday=dates.day_name())

    counts = tunnel["NumVehicles"]
    return helpers.backtest(
        LinearRegression(), counts, features=columns, test_size=270, refit_every=270
    ).mae["model"]


@exercise(
    hint=(
        "Write a features function for each number of pairs, and backtest each with test_size=270"
        " and refit_every=270."
    ),
    why=(
        "That is within 5% of the best. Too few pairs miss the year's shape, and too many copy last"
        " year's accidents."
    ),
    judge=_judge_pairs,
    mistakes={
        "That fits the training days best, but so many waves copy last "
        "year's accidents, such as the date of Easter.": lambda _: 40
    },
)
def yearly_pairs(tunnel: pd.DataFrame) -> int:
    dates, known = tunnel.index, tunnel["NumVehicles"].iloc[:-270]
    plain = pd.get_dummies(dates.day_name()).set_axis(dates).assign(time=helpers.time_step(dates))
    tried = {}
    for count in range(1, 41):
        table = plain.join(helpers.fourier_terms(dates, "year", count))
        guess = LinearRegression().fit(table.iloc[:-270], known).predict(table.iloc[-270:])
        tried[count] = (tunnel["NumVehicles"].iloc[-270:] - guess).abs().mean()
    return pd.Series(tried).idxmin()
