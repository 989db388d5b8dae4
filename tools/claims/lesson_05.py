from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

import helpers

from ..variables import run
from . import SEEDS, Trials, claim

CLOSE = 0.01  # in R²


def _samples(n: Any) -> Iterator[pd.DataFrame]:
    return (n.numeric.sample(frac=1 - n.test_size, random_state=seed) for seed in SEEDS)


def _score(model: Any, X: Any, y: Any, seed: int) -> float:
    return cross_val_score(model, X, y, cv=KFold(5, shuffle=True, random_state=seed)).mean()


@cache
def _gains() -> pd.DataFrame:
    """What each set of features gains over all seven, in a row per split."""
    n = run(5)
    sets = n.kept | {"weight and year": ["weight", "model year"]}
    splits = (KFold(5, shuffle=True, random_state=seed) for seed in SEEDS)
    return pd.DataFrame(
        helpers.ablation(LinearRegression(), n.predictors, n.mpg, sets, cv=folds)["gain"]
        for folds in splits
    )


@cache
def _on_noise(rows: int, columns: int) -> pd.DataFrame:
    """The scores with ten columns chosen before the split and inside it, in a row per seed."""
    n, scores = run(5), []
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        X, y = random.normal(size=(rows, columns)), random.normal(size=rows)
        leaky = _score(LinearRegression(), clone(n.ten_best).fit_transform(X, y), y, seed)
        scores.append({"leaky": leaky, "sound": _score(n.select_then_fit, X, y, seed)})
    return pd.DataFrame(scores).eval("flattery = leaky - sound")


@claim("Weight is the best single predictor.", over="samples")
def weight_is_best(n: Any) -> Trials:
    return (cars.corr()["mpg"].drop("mpg").abs().idxmax() == "weight" for cars in _samples(n))


@claim("Four measures of bulk rise together, and mpg falls", over="samples")
def bulk_is_one_block(n: Any) -> Trials:
    bulk = ["cylinders", "displacement", "horsepower", "weight"]
    for r in (cars.corr() for cars in _samples(n)):
        yield r.loc[bulk, bulk].min(axis=None) > 0.8 and r.loc[bulk, "mpg"].max() < -0.7


@claim("The rule dropped the best predictor", over="samples")
def column_order_decides(n: Any) -> Trials:
    for cars in _samples(n):
        in_reverse = n.article_rule(cars.drop(columns="mpg").iloc[:, ::-1])
        yield "weight" in n.article_rule(cars) and "weight" not in in_reverse


@claim("the pruner is nearly free, and the article's rule is costly", over="splits")
def losing_weight_is_costly(n: Any) -> Trials:
    return (_gains()["pruner"] > -CLOSE) & (_gains()["article"] < -3 * CLOSE)


@claim("Neither rule *improves* the score", over="splits")
def pruning_gains_nothing(n: Any) -> Trials:
    return _gains()[["article", "pruner"]].max(axis=1) < CLOSE / 2


@claim("Here the leak was harmless", over="splits")
def the_leak_is_harmless_on_the_cars(n: Any) -> Trials:
    for seed in SEEDS:
        leaky = _score(LinearRegression(), n.predictors[n.kept["pruner"]], n.mpg, seed)
        yield abs(leaky - _score(n.pipeline, n.unfilled, n.mpg, seed)) < CLOSE


@claim("Selecting before the split makes pure noise look predictable", over="seeds")
def the_leak_makes_skill_of_noise(n: Any) -> Trials:
    scores = _on_noise(*n.noise.shape)
    return (scores["leaky"] > 0.2) & (scores["sound"] < 0)


@claim("The more candidates you have for each row, the more a leak flatters.", over="seeds")
def wide_tables_flatter_most(n: Any) -> Trials:
    wide, tall, narrow = (_on_noise(*shape) for shape in [(100, 5000), (5000, 100), (100, 12)])
    return wide["flattery"] > np.maximum(tall["flattery"], narrow["flattery"]) + 0.1


@claim("Europe is much nearer to Japan.", over="samples")
def europe_is_not_halfway(n: Any) -> Trials:
    means = (cars.groupby("origin")["mpg"].mean() for cars in _samples(n))
    return (abs(japan - europe) < abs(europe - usa) / 2 for usa, europe, japan in means)


@claim("How lean can the model be?", over="splits")
def weight_and_year_tell_nearly_all(n: Any) -> Trials:
    return _gains()["weight and year"] > -CLOSE
