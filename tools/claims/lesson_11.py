from functools import cache
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline

from ..variables import run
from . import SEEDS, Trials, claim

NEGLIGIBLE = 0.003  # of R²


def _cross_validated(model: Any, X: Any, y: Any) -> np.ndarray:
    splits = [KFold(5, shuffle=True, random_state=seed) for seed in SEEDS]
    return np.array([r2_score(y, cross_val_predict(model, X, y, cv=cv)) for cv in splits])


@cache
def _houses(columns: str, model: str = "line") -> np.ndarray:
    """R² for each seed. The arguments are the notebook's names."""
    n = vars(run(11))
    return _cross_validated(make_pipeline(n[columns], n[model]), n["X"], n["log_price"])


@cache
def _cars(columns: str) -> np.ndarray:
    n = run(11)
    return _cross_validated(make_pipeline(vars(n)[columns], n.ridge), n.cars, n.cars["mpg"])


def _neighbourhood() -> np.ndarray:
    """With or without the penalty that the blocks get, whichever does better."""
    return np.maximum(_houses("with_place"), _houses("with_place", "ridge"))


@claim("Numbering adds next to nothing to the baseline.", over="splits")
def numbering_adds_nothing(_: Any) -> Trials:
    return abs(_houses("with_numbered") - _houses("baseline")) < NEGLIGIBLE


@claim("With `rare` at 10, one-hot is a clear gain.", over="splits")
def one_hot_gains(_: Any) -> Trials:
    return _houses("with_place") > np.maximum(_houses("baseline"), _houses("with_numbered")) + 0.02


@claim("The kitchen helps a little", over="splits")
def kitchen_helps(_: Any) -> Trials:
    return _houses("with_kitchen") > _houses("with_place") + NEGLIGIBLE


@claim("one ordered column does about as well as four", over="splits")
def order_is_enough(_: Any) -> Trials:
    return abs(_houses("with_kitchen") - _houses("with_grades")) < NEGLIGIBLE


@claim("Keeping the gaps does better than filling them.", over="splits")
def gaps_are_worth_keeping(_: Any) -> Trials:
    return _houses("with_kept") > _houses("with_filled")


@claim("frontage adds next to nothing", over="splits")
def frontage_adds_nothing(_: Any) -> Trials:
    return abs(_houses("careful") - _houses("with_kept")) < NEGLIGIBLE


@claim("Careful encoding buys the trees much less than it buys the line.", over="splits")
def trees_need_less_care(n: Any) -> Trials:
    for seed in SEEDS:  # one test set each, since boosting is slow
        X, X_test, y, y_test = train_test_split(n.X, n.log_price, random_state=seed)
        careful_line, lazy_line, careful_trees, lazy_trees = (
            clone(make_pipeline(columns, model)).fit(X, y).score(X_test, y_test)
            for model in (n.line, n.boosting)
            for columns in (n.careful, n.lazy)
        )
        yield careful_trees - lazy_trees < (careful_line - lazy_line) / 2


@claim("One column beats every line that we have fitted", over="splits")
def the_leak_looks_best(_: Any) -> Trials:
    return _houses("with_means") > np.maximum(_houses("careful"), _houses("with_kept"))


@claim("seem to explain", over="seeds")
def random_codes_explain_nearly_half(n: Any) -> Trials:
    for seed in SEEDS:
        codes = np.random.default_rng(seed).integers(1500, size=len(n.X))
        yield 0.4 < r2_score(n.log_price, n.log_price.groupby(codes).transform("mean")) < 0.5


@claim("The block does help, but most of the apparent gain was the leak.", over="splits")
def most_of_the_gain_was_the_leak(_: Any) -> Trials:
    real, apparent = (
        _houses(name) - _houses("baseline") for name in ("with_encoded", "with_means")
    )
    return (real > NEGLIGIBLE) & (real < apparent / 2)


@claim("target encoding loses to the plain neighbourhood", over="splits")
def target_encoding_comes_last(_: Any) -> Trials:
    return _houses("with_encoded") < _houses("with_place")


@claim(
    "One-hot blocks with ridge beat both**, though the neighbourhood only narrowly", over="splits"
)
def one_hot_blocks_win(_: Any) -> Trials:
    blocks = _houses("with_blocks", "ridge")
    lead = blocks - _neighbourhood()
    return (blocks > _houses("with_encoded")) & (lead > 0) & (lead < 0.01)


@claim("Blocks and neighbourhoods together do best of the four.", over="splits")
def both_do_best(_: Any) -> Trials:
    alone = np.maximum(_houses("with_blocks", "ridge"), _neighbourhood())
    return _houses("with_both", "ridge") > alone


@claim("The make adds a little", over="splits")
def make_adds_a_little(_: Any) -> Trials:
    gain = _cars("with_make") - _cars("plain")
    return (gain > 0) & (gain < 0.015)


@claim("the words add much more", over="splits")
def words_add_more(_: Any) -> Trials:
    return _cars("with_words") > _cars("with_make") + 0.015


@claim('The model has found "diesel" without being told.', over="samples")
def diesel_leads(n: Any) -> Trials:
    for seed in SEEDS:
        cars = n.cars.sample(frac=0.8, random_state=seed)
        model = clone(n.word_model).fit(cars, cars["mpg"])
        yield model[0].get_feature_names_out()[model[-1].coef_.argmax()].endswith("diesel")
