from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, train_test_split

import helpers

from ..marking import UP_DOWN_SAME, Trials, direction, prediction, require, task
from ..marking.forms import difference
from ..marking.published import Published
from ..parameters import Parameter, seed
from .scoring import fitted_r2, linear_r2, noise, require_columns

DATA = "stations"
WAVE_ROUNDING = 0.005  # two decimals are enough
PARAMETERS = {"seed": seed(7), "test_size": Parameter(0.25, 0.05, 0.9)}
# The article's boosting is unseeded. A model seed moves a test score by about 0.1, and its day
# number, which ignores 29 February, moves a training score by 0.2. Gains combine two scores.
PUBLISHED = {
    "strongest": Published("Station most correlated with TG596", "TG588"),
    "weakest": Published("Station least correlated with TG596", "TG585"),
    "one_train": Published(
        "TG588, training R² × 100",
        79.09,
        tolerance=0.05,
        digits=2,
        depends_on=("seed", "test_size"),
    ),
    "two_train": Published(
        "Two stations, training", 90.18, tolerance=0.05, digits=2, depends_on=("seed", "test_size")
    ),
    "three_train": Published(
        "Three stations, training",
        91,
        wording="about 91",
        tolerance=0.5,
        digits=2,
        depends_on=("seed", "test_size"),
    ),
    "five_train": Published(
        "Five stations, training", 92.91, tolerance=0.05, digits=2, depends_on=("seed", "test_size")
    ),
    "five_test": Published(
        "Five stations, test", 86.5, tolerance=0.2, digits=2, depends_on=("seed", "test_size")
    ),
    "day_train_gain": Published(
        "Gain from the day number, training",
        1.06,
        tolerance=0.05,
        digits=2,
        depends_on=("seed", "test_size"),
    ),
    "day_test_gain": Published(
        "Gain from the day number, test",
        2.83,
        tolerance=0.3,
        digits=2,
        depends_on=("seed", "test_size"),
    ),
    "dates_train": Published(
        "All date features, training",
        94.18,
        tolerance=0.05,
        digits=2,
        depends_on=("seed", "test_size"),
    ),
    "dates_test": Published(
        "All date features, test", 90.01, tolerance=0.2, digits=2, depends_on=("seed", "test_size")
    ),
    "tuned_test": Published(
        "Tuned model, test",
        92,
        wording="close to 92",
        tolerance=0.5,
        digits=2,
        depends_on=("seed", "test_size"),
    ),
}


def _flipped(stations: pd.DataFrame) -> Trials:
    flipped = stations.drop(columns="TG588").eval("TG597 = -TG597")
    return {"a table that lacks TG588 and has TG597's sign flipped": (flipped, "TG596")}


@task(
    hint="Strength ignores the sign, so take .abs(). Then .idxmax() gives the largest's label.",
    why="An r of -0.9 is as useful as one of 0.9.",
    trials=lambda stations: {f"station {name}": (stations, name) for name in ("TG596", "TG585")},
    other_rows=_flipped,
    mistakes={
        "That takes the largest r, and so misses a strong negative one.": lambda table, name: (
            table.corr()[name].drop(name).idxmax()
        ),
        "That is the station itself, whose r is always 1. Drop it first.": lambda _, name: name,
        "That is the weakest.": lambda table, name: table.corr()[name].abs().idxmin(),
    },
)
def best_guide(stations: pd.DataFrame, name: str) -> str:
    r = stations.corr()[name].drop(name)
    strength = r.abs()
    return strength.idxmax()


def _score_on(stations: pd.DataFrame, fitted: int, scored: int, split: int = 1) -> float:
    parts = [*train_test_split(stations, test_size=0.25, random_state=split), stations]
    return fitted_r2(parts[fitted], parts[scored], ["TG588"], "TG596")


@task(
    hint='Fit on train[["TG588"]] and train["TG596"], then call .score with the same two of test.',
    why="A score is worth reporting only if it comes from rows that the fit never saw.",
    mistakes={
        "That is the training score. Report the score on the test rows.": lambda s: _score_on(
            s, 0, 0
        ),
        "That fits on the test rows, so they are not held out.": lambda s: _score_on(s, 1, 1),
        "That fits and scores on every row, so nothing is held out.": lambda s: _score_on(s, 2, 2),
        "That fits on every row, test rows included.": lambda s: _score_on(s, 2, 1),
        "That is the lesson's own split. Make a new one, with random_state=1.": lambda s: _score_on(
            s, 0, 1, split=7
        ),
        "That is R² × 100. Return the fraction.": lambda s: 100 * _score_on(s, 0, 1),
    },
)
def test_score(stations: pd.DataFrame) -> float:
    train, test = train_test_split(stations, test_size=0.25, random_state=1)
    model = LinearRegression().fit(train[["TG588"]], train["TG596"])
    return model.score(test[["TG588"]], test["TG596"])


def _waves(angle: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


def _judge_waves(table: pd.DataFrame, hours: pd.Series) -> None:
    """The hours themselves may stay beside their waves."""
    waves = table.loc[:, table.ne(hours, axis=0).any()]
    fault = difference(hour_wave.solve(hours), waves, WAVE_ROUNDING)
    require(not fault, f"{fault}.")


@task(
    hint="How many hours make one full turn of the clock? That is the period.",
    why="Hour 23 is now as close to hour 0 as hour 1 is.",
    tolerance=WAVE_ROUNDING,
    judge=_judge_waves,
    trials=lambda _: {
        "the hours 0 to 23": (pd.Series(range(24)),),
        "a shop's hours, 9 to 17": (pd.Series(range(9, 18)),),
    },
    mistakes={
        "A period of 23 puts 23:00 on top of midnight.": lambda h: _waves(2 * np.pi * h / 23),
        "The period is the length of the cycle, not the largest value in the data.": lambda h: (
            _waves(2 * np.pi * h / h.max())
        ),
        "The period is the length of the cycle, not the number of rows.": lambda h: _waves(
            2 * np.pi * h / len(h)
        ),
        "The angle is missing its 2π.": lambda h: _waves(h / 24),
    },
)
def hour_wave(hours: pd.Series) -> pd.DataFrame:
    angle = 2 * np.pi * hours / 24
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


def _year_score(stations: pd.DataFrame, fitted: Any, scored: Any) -> float:
    return fitted_r2(stations[fitted], stations[scored], ["TG588", "TG597"], "TG596")


@task(
    hint="stations.index.year == year marks the rows to score on. Fit on all the others, with ~.",
    why="One year's score can be far from the pooled one, which is why we rotate through them all.",
    trials=lambda stations: {f"the year {year}": (stations, year) for year in (1983, 1978)},
    mistakes={
        "Your model is fitted on that year too.": lambda s, year: _year_score(
            s, s.index.notna(), s.index.year == year
        ),
        "You fit on that year and score on it, which is a training score.": lambda s, year: (
            _year_score(s, s.index.year == year, s.index.year == year)
        ),
        "That is the training score, on the other years.": lambda s, year: _year_score(
            s, s.index.year != year, s.index.year != year
        ),
        "That is the wrong way round: it fits on that year, and scores the others.": (
            lambda s, year: _year_score(s, s.index.year == year, s.index.year != year)
        ),
        "That is R² × 100. Return the fraction.": lambda s, year: (
            100 * _year_score(s, s.index.year != year, s.index.year == year)
        ),
        "That fits on the earlier years only. For a gap, the later ones are known too.": (
            lambda s, year: _year_score(s, s.index.year < year, s.index.year == year)
        ),
    },
)
def unseen_year(stations: pd.DataFrame, year: int) -> float:
    is_down = stations.index.year == year
    known, missing = stations[~is_down], stations[is_down]
    model = LinearRegression().fit(known[["TG588", "TG597"]], known["TG596"])
    return model.score(missing[["TG588", "TG597"]], missing["TG596"])


@prediction(
    options=UP_DOWN_SAME,
    outcome=direction(margin=1),
    hint="A row number is not weather. But what could a tree look up with it?",
    why=(
        "The trees use the row number to look up the drift on nearby training days. A feature "
        "with no meaning can raise a shuffled score. A new year has no such days to look up."
    ),
    digits=1,
)
def row_number(stations: pd.DataFrame) -> pd.Series:
    train, test = train_test_split(stations.assign(row=range(len(stations))), random_state=7)
    scores = {}
    for name, columns in {"without": ["TG588"], "with it": ["TG588", "row"]}.items():
        model = GradientBoostingRegressor(random_state=7).fit(train[columns], train["TG596"])
        scores[f"test R² × 100 {name}"] = 100 * model.score(test[columns], test["TG596"])
    return pd.Series(scores)


def _changed_networks(stations: pd.DataFrame) -> Trials:
    """In the real table the two best single stations are also the best pair. A twin parts them."""
    twin = stations["TG588"] + noise(len(stations), 1, seed=0).squeeze().to_numpy() / 10
    return {
        "the table without TG588": (stations.drop(columns="TG588"),),
        "the table without TG597": (stations.drop(columns="TG597"),),
        "a table in which TG597 is a near copy of TG588": (stations.assign(TG597=twin),),
    }


def _judge_pair(pair: list[str], stations: pd.DataFrame) -> None:
    others = stations.drop(columns="TG596")
    require("TG596" not in pair, "your pair includes it.", "TG596 is the target, so leave it out.")
    require_columns(pair, others.columns)
    require(len(pair) == 2, f"you name {len(pair)} stations, not two.")
    split = {"cv": LeaveOneGroupOut(), "groups": stations.index.year}
    score, best = (
        linear_r2(others[names], stations["TG596"], **split)
        for names in (pair, best_pair.solve(stations))
    )
    require(score >= best - 0.01, f"your pair scores {score:.3f}, and {best:.3f} is possible.")


@task(
    hint=(
        "itertools.combinations(names, 2) lists the pairs. Give them to helpers.ablation, with "
        "cv=LeaveOneGroupOut() and the years as groups."
    ),
    why="Two good stations may repeat each other, so each pair is scored, on unseen years.",
    trials=_changed_networks,
    judge=_judge_pair,
    mistakes={
        "Those are the two largest correlations, and they may repeat each other. Score pairs.": (
            lambda s: list(s.corr()["TG596"].drop("TG596").abs().nlargest(2).index)
        ),
    },
    version=2,
)
def best_pair(stations: pd.DataFrame) -> list[str]:
    from itertools import combinations

    pairs = [list(pair) for pair in combinations(stations.columns.drop("TG596"), 2)]
    by_year = {"cv": LeaveOneGroupOut(), "groups": stations.index.year}
    tried = helpers.ablation(LinearRegression(), stations, stations["TG596"], pairs, **by_year)
    return pairs[tried["cv_r2"].argmax()]
