from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    LeaveOneGroupOut,
    train_test_split,
)

import helpers

from ..marking import (
    UP_DOWN_SAME,
    Trials,
    direction,
    prediction,
    require,
    task,
)
from ..marking.published import Published
from ..parameters import Parameter, seed
from .scoring import fitted_r2, linear_r2, require_columns

DATA = "stations"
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


def _targets(stations: pd.DataFrame) -> Trials:
    return {
        "the lesson's table, for TG596": (stations, "TG596"),
        "the lesson's table, for TG588": (stations.drop(columns="TG597"), "TG588"),
        "a table in which TG588 has its sign flipped": (stations.eval("TG588 = -TG588"), "TG596"),
    }


@task(
    hint="Strength ignores the sign, so take .abs(). Then .idxmax() gives the largest's label.",
    why="I also flipped a station's sign. An r of -0.9 is as useful as one of 0.9.",
    trials=_targets,
    mistakes={
        "That takes the largest r, and so misses a strong negative one.": lambda table, name: (
            table.corr()[name].drop(name).idxmax()
        ),
        "That is the weakest.": lambda table, name: table.corr()[name].abs().idxmin(),
    },
)
def best_guide(stations: pd.DataFrame, name: str) -> str:
    r = stations.corr()[name].drop(name)
    strength = r.abs()
    return strength.idxmax()


def _score_on(stations: pd.DataFrame, fitted: int, scored: int) -> float:
    parts = [*train_test_split(stations, test_size=0.25, random_state=1), stations]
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
        "That is R² × 100. Return the fraction.": lambda s: 100 * _score_on(s, 0, 1),
    },
)
def test_score(stations: pd.DataFrame) -> float:
    train, test = train_test_split(stations, test_size=0.25, random_state=1)
    model = LinearRegression().fit(train[["TG588"]], train["TG596"])
    return model.score(test[["TG588"]], test["TG596"])


def _waves(angle: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


@task(
    hint="How many hours make one full turn of the clock? That is the period.",
    why="Hour 23 is now as close to hour 0 as hour 1 is.",
    tolerance=0.005,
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
        "with no meaning can raise a shuffled score, and it would be useless for a new year."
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


def _closures(stations: pd.DataFrame) -> Trials:
    return {
        f"the table without {closed}": (stations.drop(columns=closed),)
        for closed in ("TG588", "TG597", "TG585")
    }


def _judge_pair(pair: list[str], stations: pd.DataFrame) -> None:
    others = stations.drop(columns="TG596")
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
    why="Whichever station I closed, your pair was within 0.01 of the best R² for unseen years.",
    trials=_closures,
    judge=_judge_pair,
)
def best_pair(stations: pd.DataFrame) -> list[str]:

    from itertools import combinations

    pairs = [list(pair) for pair in combinations(stations.columns.drop("TG596"), 2)]
    by_year = {"cv": LeaveOneGroupOut(), "groups": stations.index.year}
    tried = helpers.ablation(LinearRegression(), stations, stations["TG596"], pairs, **by_year)
    return pairs[tried["cv_r2"].argmax()]
