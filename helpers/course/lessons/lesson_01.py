from itertools import combinations

import numpy as np
from pandas import DataFrame
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, train_test_split

import helpers

from ..marking import columns_named, exercise
from ..parameters import Parameter, seed
from ..published import Published
from ..scoring import cv_r2, fitted_r2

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

_TWO = ["TG588", "TG597"]
_REMAINING = ["TG553", "TG585", "TG595", "TG597"]


@exercise(
    hint="Azapa lies low, near the coast. Which stations breathe different air?",
    why="Both mountain stations are weak guides, and Putre is the weaker.",
    mistakes={
        "A sensible guess: Caquena is the highest. But it shares more of "
        "Azapa's season than the other mountain station does.": lambda _: "TG553",
        "Lluta is the nearest to Azapa in altitude, and the strongest.": lambda _: "TG588",
        "That is Azapa itself, so its correlation is 1.": lambda _: "TG596",
    },
)
def weakest(stations: DataFrame) -> str:
    return stations.corr()["TG596"].abs().idxmin()


def _score_on(stations: DataFrame, part: int) -> float:
    parts = train_test_split(stations, test_size=0.25, random_state=1)
    return fitted_r2(parts[0], parts[part], ["TG588"], "TG596")


@exercise(
    hint="Fit on the first part that train_test_split returns, and call .score on the second.",
    why="A score is worth reporting only if it comes from rows that the fit never saw.",
    tolerance=0.0006,
    mistakes={
        "That is the training score. Report the score on the test rows.": lambda s: _score_on(s, 0),
        "That fits and scores on every row, so nothing was held out.": lambda s: fitted_r2(
            s, s, ["TG588"], "TG596"
        ),
    },
)
def test_score(stations: DataFrame) -> float:
    fit_rows, held_rows = train_test_split(stations, test_size=0.25, random_state=1)
    one_station = LinearRegression().fit(fit_rows[["TG588"]], fit_rows["TG596"])
    return one_station.score(held_rows[["TG588"]], held_rows["TG596"])


@exercise(
    hint="How many hours make one full turn of the clock? That is the period.",
    why="Hour 23 is one step short of a full turn, so its sine is just below zero.",
    tolerance=0.005,
    mistakes={
        "You used a period of 23, which puts 23:00 on top of midnight. The period is "
        "the length of the cycle, 24, not its largest value.": lambda _: np.sin(
            2 * np.pi * 23 / 23
        ),
        "That is the cosine.": lambda _: np.cos(2 * np.pi * 23 / 24),
        "The angle is missing its 2π.": lambda _: np.sin(23 / 24),
    },
)
def hour_wave(stations: DataFrame) -> float:
    return helpers.cyclical([23], period=24)["sin"].item()


@exercise(
    hint="stations.index.year == 1983 marks the rows to score on. Fit on all the others.",
    why="One year's score can be far from the pooled one, which is why we rotate through all.",
    tolerance=0.002,
    mistakes={
        "Your model was fitted on 1983 too, but that year's values were missing.": lambda s: (
            fitted_r2(s, s.loc["1983"], _TWO, "TG596")
        ),
        "You fitted on 1983 and scored on 1983. That is a training score.": lambda s: fitted_r2(
            s.loc["1983"], s.loc["1983"], _TWO, "TG596"
        ),
        "That is the training score, on the other years.": lambda s: fitted_r2(
            s[s.index.year != 1983], s[s.index.year != 1983], _TWO, "TG596"
        ),
    },
)
def unseen_year(stations: DataFrame) -> float:
    down, up = stations[stations.index.year == 1983], stations[stations.index.year != 1983]
    two_stations = LinearRegression().fit(up[["TG588", "TG597"]], up["TG596"])
    return two_stations.score(down[["TG588", "TG597"]], down["TG596"])


def _judge_stations(stations: DataFrame, answer: set[str]) -> str:
    columns = columns_named(answer, _REMAINING)
    if not columns or len(columns) > 2:
        return f"Choose one or two of {', '.join(_REMAINING)}."
    split = {"cv": LeaveOneGroupOut(), "groups": stations.index.year}
    options = [list(some) for size in (1, 2) for some in combinations(_REMAINING, size)]
    best = max(cv_r2(stations, option, "TG596", **split) for option in options)
    score = cv_r2(stations, columns, "TG596", **split)
    return "" if score >= best - 0.01 else f"That scores {score:.3f}, and {best:.3f} is possible."


@exercise(
    hint=(
        "Give helpers.ablation your candidates, with cv=LeaveOneGroupOut() and the years as groups."
    ),
    why="That is within 0.01 of the best R² that one or two of these stations can reach.",
    judge=_judge_stations,
    mistakes={
        "Lluta, TG588, has closed.": lambda _: _TWO,
        "Those are the mountain stations, which hardly follow Azapa.": lambda _: _REMAINING[:2],
    },
)
def without_lluta(stations: DataFrame) -> list[str]:
    open_stations = ["TG553", "TG585", "TG595", "TG597"]
    options = {(a, b): sorted({a, b}) for a in open_stations for b in open_stations}
    tried = helpers.ablation(
        LinearRegression(),
        stations,
        stations["TG596"],
        options,
        cv=LeaveOneGroupOut(),
        groups=stations.index.year,
    )
    return options[tried["cv_r2"].idxmax()]
