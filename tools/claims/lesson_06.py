from collections.abc import Iterator
from functools import cache
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LassoCV, LinearRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers

from ..variables import run
from . import SEEDS, Trials, claim


def _other_folds(n: Any) -> Iterator[tuple[int, KFold]]:
    """The notebook's own functions use these folds too, until the next are drawn."""
    for seed in SEEDS:
        folds = KFold(5, shuffle=True, random_state=seed)
        with patch.dict(n.held_out_r2.__globals__, folds=folds):
            yield seed, folds


def _junk(n: Any, columns: int, seed: int) -> pd.DataFrame:
    values = np.random.default_rng(seed).normal(size=(len(n.ships), columns))
    return pd.DataFrame(values).add_prefix("junk_")


def _fleets(n: Any) -> Iterator[tuple[pd.DataFrame, pd.Series]]:
    for seed in SEEDS:
        features = n.features.sample(frac=0.8, random_state=seed)
        yield features, n.crew[features.index]


@cache
def _searches_of_noise() -> pd.DataFrame:
    n, results = run(6), []
    for seed, folds in _other_folds(n):
        noise, search = _junk(n, 100, seed), clone(n.search).set_params(cv=folds)
        winners = search.fit_transform(noise, n.crew)
        rounds = (search.fit(noise.iloc[a], n.crew.iloc[a]).support_ for a, _ in folds.split(noise))
        results.append(
            {
                "lowest p": n.ols(winners, n.crew).pvalues.drop("intercept").min(),
                "own folds": n.held_out_r2(LinearRegression(), winners),
                "choices": len(set(map(tuple, rounds))),
                "nested": n.held_out_r2(make_pipeline(search, LinearRegression()), noise),
            }
        )
    return pd.DataFrame(results)


@cache
def _intervals() -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    n = run(6)
    return [(n.tested(n.interval), n.tested(n.log_interval)) for _ in _other_folds(n)]


def _lowest_coverage(n: Any, ships: float) -> float:
    """Two standard errors below the promise."""
    return n.level - 2 * np.sqrt(n.level * (1 - n.level) / ships)


@claim("R² has jumped, and adjusted R² has moved far less", over="seeds")
def adjusted_r2_ignores_junk(n: Any) -> Trials:
    for seed in SEEDS:
        fit = n.ols(n.features.join(_junk(n, 60, seed)), n.crew)
        rise = fit.rsquared - n.full_fit.rsquared
        yield rise > 0.02 and abs(fit.rsquared_adj - n.full_fit.rsquared_adj) < rise / 2


@claim("About one in twenty gets under 0.05", over="seeds")
def useless_features_pass_one_time_in_twenty(n: Any) -> Trials:
    design, crew = n.features.assign(intercept=1.0).to_numpy(), n.crew.to_numpy()
    for seed in SEEDS:
        columns = _junk(n, 400, seed).to_numpy().T
        p = np.array([n.OLS(crew, np.c_[design, column]).fit().pvalues[-1] for column in columns])
        yield 0.025 <= (p < 0.05).mean() <= 0.075


@claim("Age could pass for a useless feature; cabins could not", over="samples")
def age_is_within_chance(n: Any) -> Trials:
    t_values = (n.ols(*fleet).tvalues for fleet in _fleets(n))
    return (abs(t["Age"]) < 2 and t["cabins"] > 4 for t in t_values)


@claim("We add that recount as a seventh feature.", over="seeds")
def twins_both_look_useless(n: Any) -> Trials:
    for seed in SEEDS:
        recount = n.features["cabins"] + 0.01 * np.sign(_junk(n, 1, seed)["junk_0"])
        fit = n.ols(n.features.assign(recount=recount), n.crew)
        yield fit.pvalues[["cabins", "recount"]].min() > 0.05


@claim("The methods disagree about the features", over="samples")
def methods_disagree(n: Any) -> Trials:
    for features, crew in _fleets(n):
        X = StandardScaler().fit_transform(features)
        yield len({tuple(clone(s).fit(X, crew).get_support()) for s in n.selectors.values()}) >= 3


@claim("nearly agree about the score. None clearly beats keeping all six.", over="splits")
def methods_tie(n: Any) -> Trials:
    models = [make_pipeline(StandardScaler(), s, LinearRegression()) for s in n.selectors.values()]
    for _ in _other_folds(n):
        scores = [n.held_out_r2(model, n.features) for model in [LinearRegression(), *models]]
        yield np.ptp(scores) < 0.02 and max(scores) < scores[0] + 0.005


@claim("They keep the same three", over="splits")
def scikit_learn_agrees(n: Any) -> Trials:
    for _, folds in _other_folds(n):
        theirs, ours = (
            clone(selector).set_params(cv=folds).fit(n.features, n.crew).get_support()
            for selector in (n.sequential, n.ours)
        )
        yield (theirs == ours).all()


@claim("Only cabins is chosen by every method, nearly every time", over="seeds")
def only_cabins_is_firm(n: Any) -> Trials:
    """Ten halves a seed, which is the fewest that the lesson allows."""
    X, crew, selectors = n.standardised, n.crew.to_numpy(), clone([*n.selectors.values()])
    for random in map(np.random.default_rng, SEEDS):
        halves = [random.permutation(len(X))[: len(X) // 2] for _ in range(10)]
        kept = [[s.fit(X[half], crew[half]).get_support() for half in halves] for s in selectors]
        yield list(n.features.columns[np.mean(kept, axis=1).min(axis=0) >= 0.9]) == ["cabins"]


@claim("This is pure noise, yet some of it has p below 0.05.", over="seeds")
def winners_have_small_p(n: Any) -> Trials:
    return _searches_of_noise()["lowest p"] < 0.05


@claim("It is above zero, as if noise could predict a crew.", over="seeds")
def steering_folds_flatter(n: Any) -> Trials:
    return _searches_of_noise()["own folds"] > 0


@claim("No two rounds agree", over="seeds")
def rounds_disagree(n: Any) -> Trials:
    return _searches_of_noise()["choices"] == 5


@claim("Below zero: the honest verdict on noise.", over="seeds")
def nesting_sees_through_noise(n: Any) -> Trials:
    return _searches_of_noise()["nested"] < 0


@claim("Its error on those twenty tends to fall, but watch its error on the rest.", over="samples")
def a_high_degree_overfits(n: Any) -> Trials:
    for seed in SEEDS:
        few = n.ships.sample(20, random_state=seed)
        line, wavy = (
            (np.polynomial.Polynomial.fit(few["length"], few["crew"], degree)(n.ships["length"]))
            for degree in (1, 7)
        )
        extra = (wavy - n.crew).abs() - (line - n.crew).abs()
        yield extra[few.index].mean() < 0 < extra.drop(few.index).mean()


@claim("Too little penalty overfits, and too much underfits", over="seeds")
def the_best_penalty_is_between(n: Any) -> Trials:
    for seed, folds in _other_folds(n):
        cluttered = n.features.join(_junk(n, 60, seed)).to_numpy()
        tuned = clone(n.tuned).set_params(cv=folds, return_train_score=False).fit(cluttered, n.crew)
        yield tuned.best_score_ > tuned.cv_results_["mean_test_score"][[0, -1]].max() + 0.01


@claim(
    "There is the harm that adjusted R² could not show, and the lasso wins most of it back.",
    over="seeds",
)
def the_lasso_wins_most_back(n: Any) -> Trials:
    """`LassoCV` searches the same alphas on the same folds as the lesson, in far less time."""
    for seed, folds in _other_folds(n):
        cluttered = n.features.join(_junk(n, 60, seed))
        clean, harmed = (n.held_out_r2(LinearRegression(), X) for X in (n.features, cluttered))
        tuned = make_pipeline(StandardScaler(), LassoCV(alphas=n.alphas, cv=folds, max_iter=20_000))
        yield harmed < clean - 0.02 and n.held_out_r2(tuned, cluttered) > (clean + harmed) / 2


@claim("Errors grow with the ship", over="samples")
def errors_grow(n: Any) -> Trials:
    for fit in (n.ols(*fleet) for fleet in _fleets(n)):
        small, _, large = fit.resid.groupby(pd.qcut(fit.fittedvalues, 3, labels=False)).std()
        yield large > 2 * small


@claim("a straight line is a fair shape", over="samples")
def no_curve_is_left(n: Any) -> Trials:
    return (helpers.check_model(*fleet).table.loc["residual pattern", "ok"] for fleet in _fleets(n))


@claim("the intervals keep their promise when taken together", over="splits")
def plain_intervals_cover(n: Any) -> Trials:
    lowest = _lowest_coverage(n, len(n.ships))
    return (plain["coverage"].mean() > lowest for plain, _ in _intervals())


@claim("For small ships that is more than is needed", over="splits")
def one_width_is_too_wide_for_small_ships(n: Any) -> Trials:
    for plain, _ in _intervals():
        is_one_width = np.ptp(plain["width"]) < 0.1 * plain["width"].mean()
        small = plain.loc["small"]
        yield is_one_width and small["coverage"] > n.level + 0.05 and small["below_zero"] > 0


@claim("Small ships get a much narrower interval", over="splits")
def log_widths_grow(n: Any) -> Trials:
    for plain, logs in _intervals():
        is_narrower = logs["width"]["small"] < 0.7 * plain["width"]["small"]
        yield is_narrower and logs["width"].is_monotonic_increasing


@claim("every coverage is within chance of the promise or above it", over="splits")
def log_intervals_cover_every_size(n: Any) -> Trials:
    lowest = _lowest_coverage(n, len(n.ships) / 3)
    return (logs["coverage"].min() > lowest for _, logs in _intervals())


@claim("All three agree to within a few percent on the crew", over="samples")
def the_doubtful_record_does_not_decide(n: Any) -> Trials:
    for features, _ in _fleets(n):
        known = n.numbers.loc[features.index.union([n.worst])]
        ways = (n.log_interval, known), (n.interval, known), (n.log_interval, known.drop(n.worst))
        crews = [method(ships, n.buyers_ship)["crew"].item() for method, ships in ways]
        yield np.ptp(crews) < 0.05 * np.mean(crews)
