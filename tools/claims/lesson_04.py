from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, train_test_split
from sklearn.pipeline import make_pipeline

import helpers
from feature_lessons.answers.lesson_04 import FOUR, PUBLISHED

from ..variables import run
from . import SEEDS, Trials, claim

PLANTED, ECHO, MANAGERS = ("Price", "Age"), ("CompPrice", "Age"), ("Income", "Advertising")


def _training_rows(n: Any) -> Iterator[Any]:
    return (train_test_split(n.stores.index, random_state=seed)[0] for seed in SEEDS)


def _scores(X: pd.DataFrame, y: pd.Series, sets: Any, seed: int) -> pd.DataFrame:
    folds = KFold(5, shuffle=True, random_state=seed)
    return helpers.ablation(LinearRegression(), X, y, sets, cv=folds)


def _searches(X: pd.DataFrame, y: pd.Series, **options: Any) -> Iterator[pd.DataFrame]:
    """With other folds and other noise."""
    for seed in SEEDS:
        folds = KFold(5, shuffle=True, random_state=seed)
        found = helpers.search_interactions(X, y, cv=folds, random_state=seed, **options)
        yield found.set_index(["first", "second"])


@cache
def _searches_of_samples() -> list[pd.DataFrame]:
    n = run(4)
    return [
        helpers.search_interactions(n.reduced.loc[rows], n.sales[rows], cv=LeaveOneOut())
        for rows in _training_rows(n)
    ]


@claim("Price and CompPrice have the largest covariance", over="splits")
def prices_overlap_most(n: Any) -> Trials:
    for rows in _training_rows(n):
        strongest = helpers.correlated_pairs(n.prepared.loc[rows, n.numeric], 0).iloc[0]
        yield {strongest["first"], strongest["second"]} == {"Price", "CompPrice"}


@claim("Another split gives another list", over="splits")
def the_best_five_change(n: Any) -> Trials:
    for found in _searches_of_samples():
        best = found.nlargest(5, "train_gain")
        yield (best["first"] + " × " + best["second"]).isin(
            n.pair_scores.nlargest(5).index
        ).sum() <= 3


@claim("all of the article's scores are plausible", over="seeds")
def the_article_is_bracketed(n: Any) -> Trials:
    y = n.sales.to_numpy()
    for seed in SEEDS:
        splits = ShuffleSplit(1000, test_size=n.test_size, random_state=seed).split(y)
        rows = np.array([train for train, _ in splits])
        scores = {}
        for name, design in n.designs.items():
            X, target = design[rows], y[rows, None]
            misses = (target - X @ np.linalg.solve(X.mT @ X, X.mT @ target))[..., 0]
            scores[f"{name}_r2"] = 1 - misses.var(axis=1) / y[rows].var(axis=1)
        scores["full_rmse"] = np.sqrt((1 - scores["full_r2"]) * y[rows].var(axis=1))
        ranges = pd.DataFrame(scores).quantile([0.025, 0.975])
        yield all(low <= PUBLISHED[key].value <= high for key, (low, high) in ranges.items())


@claim("Random columns raise the training score and lower the real one", over="seeds")
def junk_flatters_and_harms(n: Any) -> Trials:
    for seed in SEEDS:
        junk = np.random.default_rng(seed).normal(size=n.junk.shape)
        table = n.reduced.join(pd.DataFrame(junk, columns=n.junk.columns))
        none, most = _scores(table, n.sales, n.junk_sets, seed).iloc[[0, -1]].itertuples()
        yield most.train_r2 > none.train_r2 + 0.01 and most.cv_r2 < none.cv_r2 - 0.01


@claim("fit the model to only 25 stores instead of 400", over="samples")
def few_stores_flatter_a_worse_model(n: Any) -> Trials:
    whole = LinearRegression().fit(n.reduced, n.sales).score(n.reduced, n.sales)
    for seed in SEEDS:
        X, X_new, y, y_new = train_test_split(n.reduced, n.sales, train_size=25, random_state=seed)
        model = LinearRegression().fit(X, y)
        yield model.score(X, y) > whole + 0.01 and model.score(X_new, y_new) < whole - 0.05


@claim("Return the R² that you should report.", over="splits")
def the_cubic_memorises(n: Any) -> Trials:
    X = n.stores[list(FOUR)]
    for rows in _training_rows(n):
        model = make_pipeline(clone(n.expand), LinearRegression()).fit(X.loc[rows], n.sales[rows])
        held_out = model.score(X.drop(rows), n.sales.drop(rows))
        yield model.score(X.loc[rows], n.sales[rows]) > held_out + 0.05


@claim("Only a handful help, and those by a hair.", over="samples")
def few_pairs_help(n: Any) -> Trials:
    gains = (found["cv_gain"] for found in _searches_of_samples())
    return ((gain > 0).sum() <= 10 and gain.max() < 0.01 for gain in gains)


@claim("The same search on noise usually finds something better", over="seeds")
def noise_usually_wins(n: Any) -> Trials:
    return (found["p_search"].min() > 0.5 for found in _searches(n.reduced, n.sales))


@claim("The two shares are close.", over="seeds")
def signs_and_shuffles_agree(n: Any) -> Trials:
    shares = (found["p_search"].min() for found in _searches(n.reduced, n.sales))
    return (abs(share - n.share_as_good) < 0.05 for share in shares)


@claim("Here there is none.", over="samples")
def no_pair_is_a_find(n: Any) -> Trials:
    return (found["p_search"].min() > 0.05 for found in _searches_of_samples())


@claim("One well-chosen column can be worth more than every product together.", over="splits")
def the_dropped_column_is_best(n: Any) -> Trials:
    products = {f"{a} × {b}": n.reduced[a] * n.reduced[b] for a, b in n.combinations(n.reduced, 2)}
    sets = n.options | {"every pair": [*n.reduced, *products]}
    for seed in SEEDS:
        gains = _scores(n.candidates.assign(**products), n.sales, sets, seed)["gain"]
        yield gains["CompPrice"] > gains.drop("CompPrice").max() + 0.1


@claim("Noise does as well only about once in a hundred tries, or less.", over="seeds")
def the_named_pair_has_evidence(n: Any) -> Trials:
    searches = _searches(n.everything, n.sales, columns=MANAGERS)
    return (found["p_search"].item() < 0.015 for found in searches)


@claim("The manager's pair is near the top", over="splits")
def the_named_pair_is_near_the_top(n: Any) -> Trials:
    return (MANAGERS in found.index[:3] for found in _searches(n.everything, n.sales, n_noise=0))


@claim("something as good about one time in four", over="seeds")
def a_search_needs_more_evidence(n: Any) -> Trials:
    searches = _searches(n.everything, n.sales)
    return (1 / 5 < found["p_search"][MANAGERS] < 1 / 3 for found in searches)


@claim("Powers fare no better.", over="samples")
def no_power_is_a_find(n: Any) -> Trials:
    for rows in _training_rows(n):
        yield helpers.search_powers(n.everything.loc[rows], n.sales[rows])["p_search"].min() > 0.05


@claim(
    "The planted pair leads, and noise almost never does as well. The runner-up is its echo",
    over="splits",
)
def a_planted_pair_is_found(n: Any) -> Trials:
    planted = n.sales + 0.4 * n.prepared["Price"] * n.prepared["Age"]
    for found in _searches(n.everything, planted):
        first, second = found["cv_gain"].iloc[:2]
        is_clear = found["p_search"].iloc[0] < 0.01 and first > 2 * second
        yield is_clear and list(found.index[:2]) == [PLANTED, ECHO]


@claim("it must predict `Sales` as well as the two prices do together", over="splits")
def the_difference_does_for_both_prices(n: Any) -> Trials:
    table = n.stores.eval("difference = Price - CompPrice")
    sets = [["ShelveLoc", "Price", "CompPrice"], ["ShelveLoc", "difference"]]
    return (_scores(table, n.sales, sets, seed)["gain"].iloc[1] > -0.03 for seed in SEEDS)
