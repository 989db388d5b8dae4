import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

import helpers

from ..marking import Trials, direction, prediction, reads_ahead, require, task
from ..parameters import Parameter, seed
from .scoring import noise, require_values

DATA = "tunnel"
PARAMETERS = {
    "seed": seed(0),
    "test_days": Parameter(90, 35, 180),
    "horizon": Parameter(28, 7, 35),
    "level": Parameter(0.9, 0.5, 0.95),
}


def _dates(tunnel: pd.DataFrame) -> Trials:
    return {
        "the tunnel's dates": (tunnel.index,),
        "March to December 2030": (pd.date_range("2030-03-01", "2030-12-31"),),
    }


def _slow_wave(dates: pd.DatetimeIndex) -> pd.DataFrame:
    angle = np.pi * dates.day_of_year / 365.25
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)}, index=dates)


def _judge_wave(pair: pd.DataFrame, dates: pd.DatetimeIndex) -> None:
    require(pair.shape[1] == 2, f"you return {pair.shape[1]} columns, not two.")
    require_values(pair)

    def draws(order: int) -> bool:
        waves = helpers.fourier_terms(dates, "year", order).iloc[:, -2:]
        return LinearRegression().fit(pair, waves).score(pair, waves) > 0.99

    require(not draws(1), "it repeats once a year.", "That is the first pair, not the second.")
    require(draws(2), "your columns are not a sine and a cosine that repeat twice a year.")


@task(
    hint="The first pair's angle is 2π × fraction. The second goes round twice as fast.",
    why="Weighted and added, those two can draw a half-yearly wave of any height and timing.",
    trials=_dates,
    judge=_judge_wave,
    mistakes={
        "That goes round once every two years. Double the first pair's angle.": _slow_wave,
    },
)
def half_year_wave(dates: pd.DatetimeIndex) -> pd.DataFrame:
    fraction = dates.day_of_year / 365.25
    angle = 2 * 2 * np.pi * fraction
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)}, index=dates)


def _calendars(tunnel: pd.DataFrame) -> Trials:
    holidays = pd.to_datetime(
        ["2004-01-01", "2004-04-09", "2004-05-20", "2005-08-01", "2005-11-01"]
    )
    later = pd.date_range("2030-01-01", "2030-06-30")
    return {
        "the tunnel's dates": (tunnel.index, holidays),
        "a calendar for 2030": (later, later[10::17]),
    }


@task(
    hint=(
        'dates.day_name() == "Friday" marks Fridays, and (dates - one_day).isin(holidays) '
        "marks the days after a holiday. Join conditions with & and |."
    ),
    why="It uses nothing but a calendar, so it is known for any future date.",
    trials=_calendars,
    mistakes={
        "That has the Fridays, but not the Mondays.": lambda dates, holidays: (
            (dates.day_of_week == 4) & dates.isin(holidays + pd.Timedelta(days=1))
        ),
        "Wrong way round: look back from Friday, and ahead from Monday.": lambda dates, holidays: (
            (dates.day_of_week == 4) & dates.isin(holidays - pd.Timedelta(days=1))
            | (dates.day_of_week == 0) & dates.isin(holidays + pd.Timedelta(days=1))
        ),
        "No day is marked. None is both a Friday and a Monday: use |.": lambda dates, _: np.zeros(
            len(dates)
        ),
        "That marks every neighbour of a holiday, whatever the weekday.": lambda dates, holidays: (
            dates.isin(holidays + pd.Timedelta(days=1))
            | dates.isin(holidays - pd.Timedelta(days=1))
        ),
    },
)
def bridge_days(dates: pd.DatetimeIndex, holidays: pd.DatetimeIndex) -> pd.Series:
    one_day = pd.Timedelta(days=1)
    fridays = (dates.day_name() == "Friday") & (dates - one_day).isin(holidays)
    mondays = (dates.day_name() == "Monday") & (dates + one_day).isin(holidays)
    return pd.Series(fridays | mondays, index=dates)


@prediction(
    options=("rising", "flat", "falling"),
    outcome=lambda ends: {"up": "rising", "same": "flat", "down": "falling"}[direction(1)(ends)],
    hint="Which training days are nearest to a day next month? And to a day next year?",
    why=(
        "Every future day has the same nearest neighbours: the last days of training. Trees are "
        "not the only models that can only repeat what they have seen."
    ),
    digits=0,
)
def neighbours_forecast(tunnel: pd.DataFrame) -> pd.Series:
    steps = np.arange(365).reshape(-1, 1)
    model = KNeighborsRegressor(28).fit(steps, tunnel["NumVehicles"].iloc[:365])
    return pd.Series(model.predict([[365], [545]]), ["forecast for the next day", "half a year on"])


@task(
    hint="Ten days before a Friday, has the Friday before it happened yet?",
    why="Ten days ahead, last week's count is not known yet. The one from two weeks back is.",
    experiments=(reads_ahead("NumVehicles", notice="10D"),),
    mistakes={
        "Last week's count would not be known yet.": lambda t: t["NumVehicles"].shift(7),
        "That count was known, but it is from another weekday.": lambda t: t["NumVehicles"].shift(
            10
        ),
        "That is the right weekday, but a later one was known.": lambda t: t["NumVehicles"].shift(
            21
        ),
    },
)
def ten_days_ahead(tunnel: pd.DataFrame) -> pd.Series:
    return tunnel["NumVehicles"].shift(14)


def _memories(_: pd.DataFrame) -> Trials:
    candidates, trials = [[1], [3], [7], list(range(1, 61))], {}
    for memory in (7, 3):
        values = noise(240, 1, memory)["noise_0"].to_numpy(copy=True)
        for step in range(memory, len(values)):
            values[step] += 0.85 * values[step - memory]
        series = pd.Series(values, pd.date_range("2030-01-01", periods=len(values)), name="y")
        trials[f"a made-up series that echoes after {memory} days"] = series, candidates
    return trials


def _judge_lags(lags: list[int], series: pd.Series, candidates: list[list[int]]) -> None:
    require(lags in candidates, "you return something that is not one of the candidates.")
    best = best_lags.solve(series, candidates)
    require(
        lags != candidates[-1],
        f"you choose all sixty lags, and {best} forecasts better.",
        "The most lags always fit the training days best.",
    )
    require(lags == best, f"you choose {lags}, and {best} forecasts better.")


@task(
    hint='helpers.backtest(LinearRegression(), series, lags=lags).mae["model"] scores one.',
    why=(
        "A backtest scores each candidate on days that it was not fitted to, so a long list of "
        "lags gets no credit for fitting noise."
    ),
    trials=_memories,
    judge=_judge_lags,
)
def best_lags(series: pd.Series, candidates: list[list[int]]) -> list[int]:
    def error(lags: list[int]) -> float:
        result = helpers.backtest(LinearRegression(), series, lags=lags, refit_every=20)
        return result.mae["model"]

    return min(candidates, key=error)
