from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from ..variables import run
from . import SEEDS, Trials, claim

KEPT = ["logs", "place", "condition", "land", "basement", "space", "garage", "fittings"]


@cache
def _halves() -> list[list[np.ndarray]]:
    """Three years are too few trials. On average, they train on half of the sales."""
    rows = np.arange(len(run(14).X))
    return [train_test_split(rows, test_size=0.5, random_state=seed) for seed in SEEDS]


@cache
def _fitted(name: str | float, rows: int | None) -> list[Any]:
    """One for each split. `name` is the notebook's name for a model, or a penalty."""
    n = run(14)
    model = (n.models | n.with_alpha)[name]
    return [clone(model).fit(n.X.loc[half[:rows]], n.price[half[:rows]]) for half, _ in _halves()]


@cache
def _misses(name: str | float, rows: int | None = None) -> list[pd.Series]:
    n = run(14)
    return [
        (n.price[test] - model.predict(n.X.loc[test])).abs()
        for model, (_, test) in zip(_fitted(name, rows), _halves(), strict=True)
    ]


def _miss(*model: Any) -> np.ndarray:
    return np.array([misses.mean() for misses in _misses(*model)])


def _gains(names: list[str]) -> np.ndarray:
    """A row for each idea after the first, and a column for each split."""
    return np.array([_miss(before) - _miss(after) for before, after in pairwise(names)])


@claim("Three columns remove about half of the miss.", over="splits")
def the_line_halves_the_miss(_: Any) -> Trials:
    return abs(_miss("plain line") / _miss("the mean") - 0.5) < 0.1


@claim("The logs are a clear gain.", over="splits")
def logs_gain(_: Any) -> Trials:
    return _miss("logs") < _miss("plain line") - 2000


@claim("All three help.", over="splits")
def place_condition_and_land_help(_: Any) -> Trials:
    return _gains(KEPT[:4]).min(axis=0) > 0


@claim("Both help again.", over="splits")
def basement_and_space_help(_: Any) -> Trials:
    return _gains(KEPT[3:6]).min(axis=0) > 0


@claim("These gains are much smaller", over="splits")
def garage_and_fittings_help_a_little(_: Any) -> Trials:
    late = _gains(KEPT[5:]).mean(axis=0)
    return (late > 0) & (late < _gains(KEPT[:6]).mean(axis=0) / 2)


@claim("None of the three is worth much", over="splits")
def the_failures_add_little(_: Any) -> Trials:
    best = np.min([_miss(name) for name in ["room size", "month", "extras"]], axis=0)
    return _miss("fittings") - best < 200


@claim("Small penalties do about equally well, and a large one does harm", over="splits")
def the_floor_is_level(_: Any) -> Trials:
    return (abs(_miss(0.001) - _miss("curves")) < 500) & (_miss(100) > _miss("curves") + 2000)


@claim("the curves do better than the straight lines", over="splits")
def curves_gain(_: Any) -> Trials:
    return _miss("curves") < _miss("fittings")


@claim("The robust loss gains a little more", over="splits")
def the_robust_loss_gains(_: Any) -> Trials:
    return _miss("robust") < _miss("curves")


@claim("More sales help the curves more than the plain line", over="splits")
def curves_gain_more_from_rows(_: Any) -> Trials:
    line, curves = (_miss(name, 100) - _miss(name) for name in ["plain line", "curves"])
    return curves > line


@claim("the finalist stays ahead of this small search", over="splits")
def the_tuned_booster_is_behind(_: Any) -> Trials:
    return _miss("robust") < _miss("tuned booster")


@claim("It is close to our finalist", over="splits")
def the_additive_model_is_close(_: Any) -> Trials:
    return abs(_miss("AdditiveModel") / _miss("robust") - 1) < 0.05


@claim("The model leans most on floor area, age and quality.", over="splits")
def three_columns_lead(n: Any) -> Trials:
    for model, (_, test) in zip(_fitted("robust", None), _halves(), strict=True):
        houses = n.X.loc[test[:300]]  # in random order, so rolling a column shuffles it
        copies = pd.concat([houses.assign(**{c: np.roll(houses[c], 1)}) for c in houses])
        predicted = model.predict(copies.reset_index(drop=True)).reshape(-1, len(houses))
        misses = abs(predicted - n.price[houses.index].to_numpy()).mean(axis=1)
        yield set(houses.columns[misses.argsort()[-3:]]) == {"area", "year_built", "quality"}


@claim("are missed by far more, even as a share", over="splits")
def large_houses_are_missed(n: Any) -> Trials:
    for misses in _misses("robust"):
        rest, large = (misses / n.price).groupby(n.X["area"] > 3000).median()
        yield large > 1.5 * rest


@claim(
    "Forced sales are missed by a larger share than normal ones, and unfinished houses by many "
    "more dollars.",
    over="splits",
)
def unusual_deals_are_missed(n: Any) -> Trials:
    for misses in _misses("robust"):
        share = (misses / n.price).groupby(n.X["sale_condition"]).median()
        size = misses.groupby(n.X["sale_condition"]).mean()
        yield share["Abnorml"] > share["Normal"] and size["Partial"] > 1.5 * size["Normal"]


@claim("It can't rank models that are this close.", over="splits")
def a_small_test_muddles_the_order(n: Any) -> Trials:
    for seed, *misses in zip(SEEDS, *map(_misses, n.finalists), strict=True):
        table = np.column_stack(misses)
        tests = np.random.default_rng(seed).choice(table, (500, 341)).mean(axis=1)
        yield (tests.argsort() == table.mean(axis=0).argsort()).all(axis=1).mean() < 0.8
