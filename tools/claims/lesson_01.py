"""Scores are in points, R² × 100. Boosting is slow, so each fit is made once."""

from functools import cache
from typing import Any

import pandas as pd
from sklearn.base import clone

from ..variables import run
from . import SEEDS, Trials, claim

YEARS = list(range(1977, 1985))  # 1976 has four days


@cache
def _misses(model: str, columns: tuple[str, ...], seed: int) -> pd.Series:
    n = run(1)
    X = n.features.assign(row=range(len(n.features)))[list(columns)]
    X_train, X_test, y_train, y_test = n.train_test_split(X, n.target, random_state=seed)
    return y_test - clone(n.models[model]).fit(X_train, y_train).predict(X_test)


def _on_splits(n: Any, columns: list[str], model: str = "boosting") -> pd.Series:
    misses = (_misses(model, tuple(columns), seed) for seed in SEEDS)
    return pd.Series([100 * (1 - (m**2).mean() / n.target[m.index].var(ddof=0)) for m in misses])


def _by_year(n: Any, misses: pd.Series) -> pd.Series:
    """Against the whole record's variance, so that a point is worth the same in every year."""
    squares = (misses**2).groupby(misses.index.year).mean()[YEARS]
    return 100 * (1 - squares / n.target.var(ddof=0))


def _date_gains(n: Any) -> pd.DataFrame:
    sets = n.date_sets | {"five + all three": n.with_dates}
    scores = pd.DataFrame({name: _on_splits(n, columns) for name, columns in sets.items()})
    return scores.sub(_on_splits(n, n.five), axis=0)


def _gain_from_waves(n: Any) -> pd.Series:
    number, waves = (_on_splits(n, columns, "linear") for columns in n.date_forms.values())
    return waves - number


@claim("the neighbours and boosting are close, and the line is behind them", over="splits")
def line_is_behind(n: Any) -> Trials:
    neighbours, line, boosting = (_on_splits(n, n.five, model) for model in n.models)
    return ((neighbours - boosting).abs() < 2) & (line < neighbours) & (line < boosting)


@claim("The weakest tells us almost nothing.", over="splits")
def weakest_is_useless(n: Any) -> Trials:
    return _on_splits(n, ["TG585"]) < 20


@claim("any one of the strong three explains well over half of the variation", over="splits")
def strong_three_work_alone(n: Any) -> Trials:
    return pd.concat([_on_splits(n, [name]) for name in n.five[:3]], axis=1).min(axis=1) > 60


@claim("A second station helps.", over="splits")
def second_helps(n: Any) -> Trials:
    return _on_splits(n, n.five[:2]) > _on_splits(n, n.five[:1]) + 1


@claim("the third adds next to nothing", over="splits")
def third_adds_little(n: Any) -> Trials:
    return _on_splits(n, n.five[:3]) < _on_splits(n, n.five[:2]) + 1


@claim("A line can't follow the seasons; a sine and a cosine can", over="splits")
def waves_follow_the_seasons(n: Any) -> Trials:
    return _gain_from_waves(n) > 40


@claim("each date feature raises the score", over="splits")
def each_date_feature_helps(n: Any) -> Trials:
    return _date_gains(n).min(axis=1) > 0


@claim("the three together give the best score so far", over="splits")
def three_are_best(n: Any) -> Trials:
    return _date_gains(n).idxmax(axis=1) == "five + all three"


@claim("Even the month adds a point or two", over="splits")
def month_helps(n: Any) -> Trials:
    return _date_gains(n)["five + month"].round().between(1, 2)


@claim("the plain day number does at least as well here as its sine or its cosine", over="splits")
def trees_manage_with_the_day_number(n: Any) -> Trials:
    gains = _date_gains(n)
    return gains["five + day"] >= gains[["five + day_sin", "five + day_cos"]].max(axis=1)


@claim("A linear model gains most from that.", over="splits")
def line_gains_most_from_waves(n: Any) -> Trials:
    number, waves = (_on_splits(n, columns) for columns in n.date_forms.values())
    return _gain_from_waves(n) > waves - number + 5


@claim("that is lower than the same model scored on the random split", over="splits")
def split_in_time_is_harder(n: Any) -> Trials:
    return _on_splits(n, n.with_dates) > n.in_time["test"].item()


@claim("the article's favourite feature set scores far lower", over="years")
def unseen_years_are_harder(n: Any) -> Trials:
    shuffled = pd.concat([_misses("boosting", tuple(n.with_dates), seed) for seed in SEEDS])
    return _by_year(n, n.year_misses["boosting", "five + all three"]) < _by_year(n, shuffled) - 5


@claim("boosting does as well with two stations as with five, or better", over="years")
def two_stations_are_enough(n: Any) -> Trials:
    two, five = (_by_year(n, n.year_misses["boosting", name]) for name in ("best two", "all five"))
    return two > five - 2


@claim("still predicts an unseen year, where the day number does little", over="years")
def waves_carry_to_a_new_year(n: Any) -> Trials:
    line = n.models["linear"]
    number, waves = (
        _by_year(n, n.target - n.cross_val_predict(line, n.features[form], n.target, **n.by_year))
        for form in n.date_forms.values()
    )
    return waves > number + 20


@claim("Then we add a second feature: the row's number", over="splits")
def row_number_raises_the_score(n: Any) -> Trials:
    return _on_splits(n, ["TG588", "row"]) > _on_splits(n, ["TG588"]) + 1
