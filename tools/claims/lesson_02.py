from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import helpers
from feature_lessons.answers.lesson_02 import middle_sized

from ..variables import run
from . import SEEDS, Trials, claim

REMEDIES = ["drop all", "one at a time", "at 10", "combine", "components", "lasso"]


@cache
def _scores() -> pd.DataFrame:
    """Cross-validated R², with a row for each way of dealing the folds."""
    n = run(2)
    line = n.LinearRegression()
    rivals = {
        "no remedy": (n.features, line),
        "drop all": (n.low_vif, line),
        "one at a time": (n.features, n.pruner, line),
        "at 10": (n.features, helpers.VIFPruner(10), line),
        "combine": (n.features, n.scaler, n.FunctionTransformer(n.one_size), line),
        "components": (n.features, n.scaler, n.PCA(3), line),
        "lasso": (n.features, n.scaler, n.lasso),
        "cabins": (n.features[["cabins"]], line),
    } | {name: (n.with_lines[columns], line) for name, columns in n.lists.items()}

    def score(seed: int, table: pd.DataFrame, *steps: Any) -> float:
        folds = n.KFold(5, shuffle=True, random_state=seed)
        estimated = n.cross_val_predict(n.make_pipeline(*steps), table, n.crew, cv=folds)
        return n.r2_score(n.crew, estimated)

    return pd.DataFrame({name: [score(s, *rival) for s in SEEDS] for name, rival in rivals.items()})


@cache
def _bootstraps() -> list[pd.DataFrame]:
    """Of 200 fleets each, which is half the lesson's number."""
    n = run(2)

    def bootstrap(random: np.random.Generator) -> pd.DataFrame:
        fleets = (n.numbers.sample(frac=1, replace=True, random_state=random) for _ in range(200))
        return pd.DataFrame(map(n.estimates, fleets))

    return [bootstrap(np.random.default_rng(seed)) for seed in SEEDS]


def _fleets(n: Any) -> Trials:
    return (n.ships.sample(frac=1, replace=True, random_state=seed) for seed in SEEDS)


@claim("Will the VIF of `cabins` go", over="samples")
def vif_falls_among_middle_sized_ships(n: Any) -> Trials:
    return (middle_sized.settle(fleet)[0] == "down" for fleet in _fleets(n))


@claim("the two lists do equally well", over="splits")
def lists_are_level(_: Any) -> Trials:
    return (_scores()["selected"] - _scores()["base"]).abs() < 0.005


@claim("none of the remedies improves the predictions", over="splits")
def no_remedy_helps(_: Any) -> Trials:
    return _scores()[REMEDIES].max(axis=1) <= _scores()["no remedy"]


@claim("Dropping all the high VIFs at once ruins them", over="splits")
def dropping_all_is_ruinous(_: Any) -> Trials:
    return _scores()["drop all"] < _scores()["no remedy"] / 2


@claim("even the gentle way does worse than one column alone", over="splits")
def pruning_loses_to_one_column(_: Any) -> Trials:
    return _scores()["one at a time"] < _scores()["cabins"]


@claim("`cabins`, the best predictor of crew", over="samples")
def cabins_is_best(n: Any) -> Trials:
    ranked = (fleet[list(n.features)].corrwith(fleet["crew"]).abs() for fleet in _fleets(n))
    return (r.idxmax() == "cabins" for r in ranked)


@claim("most of the loss goes away", over="splits")
def ten_loses_less(_: Any) -> Trials:
    loss = _scores().rsub(_scores()["no remedy"], axis=0)
    return loss["at 10"] < loss["one at a time"] / 2


@claim("The coefficient has become over twice as uncertain", over="seeds")
def coefficient_widens(_: Any) -> Trials:
    return (b["beside the others"].std() > 2 * b["alone"].std() for b in _bootstraps())


@claim("steady to within a few percent", over="seeds")
def prediction_is_steady(_: Any) -> Trials:
    return (2 * b["typical crew"].std() < 0.05 * b["typical crew"].mean() for b in _bootstraps())


@claim("it is negative in nearly every fleet", over="seeds")
def sign_turns(_: Any) -> Trials:
    return ((b["beside the others"] < 0).mean() > 0.95 for b in _bootstraps())


def _spreads(r: float, seed: int) -> tuple[float, float]:
    """Of one estimate and of their sum, in the slider's experiment."""
    random = np.random.default_rng(seed)
    samples = random.multivariate_normal([0, 0], [[1, r], [r, 1]], (300, 40), method="cholesky")
    fits = np.array(
        [np.linalg.lstsq(X, X.sum(axis=1) + random.normal(size=40))[0] for X in samples]
    )
    return fits[:, 0].std(), fits.sum(axis=1).std()


@claim("each estimate becomes about 5 times as uncertain", over="seeds")
def spread_follows_the_vif(_: Any) -> Trials:
    return (4 < _spreads(0.98, seed)[0] / _spreads(0, seed)[0] < 6 for seed in SEEDS)


@claim("so their sum stays steady", over="seeds")
def sum_is_steady(_: Any) -> Trials:
    return (_spreads(0.99, seed)[1] <= _spreads(0, seed)[1] for seed in SEEDS)
