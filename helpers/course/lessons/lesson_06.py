import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from statsmodels.regression.linear_model import OLS

from ..marking import exercise
from ..parameters import Parameter, seed
from ..scoring import fitted_r2
from .lesson_02 import SIX

DATA = "cruise_ships"
PARAMETERS = {
    "seed": seed(0),
    "n_resamples": Parameter(100, 10, 10000),
    "level": Parameter(0.9, 0.5, 0.99),
}


def _r2(ships: pd.DataFrame) -> float:
    return fitted_r2(ships, ships, ["Age", "passenger_density"], "crew")


@exercise(
    hint="Get the training R² first. Then n is the number of ships, and k is 2.",
    why="With many rows and few features, the adjustment is small.",
    tolerance=0.0006,
    mistakes={
        "That is the plain R².": _r2,
        "You used k = 3. The intercept is the 1 in n - k - 1.": lambda s: (
            1 - (1 - _r2(s)) * (len(s) - 1) / (len(s) - 4)
        ),
    },
)
def adjusted_r2(ships: pd.DataFrame) -> float:
    two = ships[["Age", "passenger_density"]]
    plain_r2 = LinearRegression().fit(two, ships["crew"]).score(two, ships["crew"])
    return 1 - (1 - plain_r2) * (len(ships) - 1) / (len(ships) - 2 - 1)


@exercise(
    hint="Read the definition of p again. It is a statement about useless features.",
    why="That is what the threshold means: one useless feature in twenty gets through.",
    tolerance=5,
    mistakes={
        "The threshold does not stop useless features. It only "
        "limits how many get through.": lambda _: 0,
        "That is how many will be above 0.05.": lambda _: 380,
    },
)
def false_alarms(ships: pd.DataFrame) -> float:
    return 400 * 0.05


def _best_score(ships: pd.DataFrame) -> float:
    ships, folds = ships.sample(25, random_state=0), KFold(5, shuffle=True, random_state=1)
    return (
        GridSearchCV(Ridge(), {"alpha": [0.1, 1, 3, 10, 30, 100]}, cv=folds)
        .fit(ships[SIX], ships["crew"])
        .best_score_
    )


@exercise(
    hint="Pass the GridSearchCV object itself to cross_val_score.",
    why=(
        "The outer folds had no say in alpha. With few rows and many values to try, that matters"
        " most."
    ),
    tolerance=0.0006,
    mistakes={
        "That is best_score_, from the same folds that chose "
        "alpha. Cross-validate the whole search.": _best_score
    },
)
def nested_score(ships: pd.DataFrame) -> float:
    from sklearn.model_selection import cross_val_score

    splitter = KFold(5, shuffle=True, random_state=1)
    tuned_ridge = GridSearchCV(Ridge(), {"alpha": [0.1, 1, 3, 10, 30, 100]}, cv=splitter)
    fleet = ships.sample(25, random_state=0).select_dtypes("number")
    return cross_val_score(
        tuned_ridge, fleet.drop(columns="crew"), fleet["crew"], cv=splitter
    ).mean()


def _limit(ships: pd.DataFrame, column: str, alpha: float) -> float:
    fit = OLS(ships["crew"], ships[["cabins"]].assign(intercept=1.0)).fit()
    return fit.get_prediction([10, 1]).summary_frame(alpha=alpha)[column].item()


@exercise(
    hint=(
        "get_prediction(...).summary_frame(alpha=...) has two kinds of interval. Which is for one"
        " observation?"
    ),
    why="It allows both for doubt about the line and for how far single ships lie from it.",
    tolerance=0.03,
    mistakes={
        "That is the confidence interval, for the average of all "
        "such ships. One ship varies more.": lambda s: _limit(s, "mean_ci_upper", 0.1),
        "That is a 95% interval. For 90%, alpha is 0.1.": lambda s: _limit(s, "obs_ci_upper", 0.05),
    },
)
def upper_limit(ships: pd.DataFrame) -> float:
    on_cabins = OLS(ships["crew"], ships[["cabins"]].assign(intercept=1.0)).fit()
    return on_cabins.get_prediction([10, 1]).summary_frame(alpha=0.1)["obs_ci_upper"].item()


def _misses(ships: pd.DataFrame) -> pd.Series:
    folds = KFold(5, shuffle=True, random_state=0)
    return ships["crew"] - cross_val_predict(
        LinearRegression(), ships[SIX], ships["crew"], cv=folds
    )


def _judge_margin(ships: pd.DataFrame, answer: np.ndarray) -> str:
    covered = (_misses(ships).abs() <= answer).mean()
    return "" if 0.77 <= covered <= 0.83 else f"That covers {covered:.0%} of held-out ships."


@exercise(
    hint=(
        "Get held-out predictions with cross_val_predict. Which quantile of the errors' sizes do"
        " you need?"
    ),
    why="Lesson 07 builds its intervals in the same way.",
    tolerance=0.01,
    judge=_judge_margin,
    mistakes={
        "That is a quantile of the signed errors. Misses on both "
        "sides count, so take their sizes.": lambda s: _misses(s).quantile(0.8)
    },
)
def tested_margin(ships: pd.DataFrame) -> float:
    six = ships.select_dtypes("number").drop(columns="crew")
    splitter = KFold(5, shuffle=True, random_state=0)
    unseen_crew = cross_val_predict(LinearRegression(), six, ships["crew"], cv=splitter)
    return (ships["crew"] - unseen_crew).abs().quantile(0.8)
