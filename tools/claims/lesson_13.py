from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import KFold

from ..variables import run
from . import SEEDS, Trials, claim

GARAGE = ["garage_cars", "garage_area"]


class Split:
    """The lesson's models and measures, on another split of its houses."""

    def __init__(self, n: Any, seed: int) -> None:
        self.n, self.seed = n, seed
        parts = n.train_test_split(n.X, n.y, random_state=seed)
        self.train, self.test, self.y_train, self.y_test = parts
        self.splines = n.spline_model().fit(self.train, self.y_train)
        self.boosting = clone(n.boosting).fit(self.train, self.y_train)
        self.score = self.splines.score(self.test, self.y_test)
        self.scaled = (self.train - self.train.mean()) / self.train.std()
        knows = n.mutual_info_regression(self.train, self.y_train, random_state=seed)
        self.knows = pd.Series(knows, n.numbers)
        self.uses, self.cost = cache(self._uses), cache(self._cost)

    def fall(self, model: Any, columns: list[str], table: pd.DataFrame | None = None) -> float:
        table = self.test if table is None else table
        spoilt = self.n.shuffled(table, columns)
        return float(model.score(table, self.y_test) - model.score(spoilt, self.y_test))

    def _uses(self, column: str) -> np.ndarray:
        return np.array([self.fall(model, [column]) for model in (self.splines, self.boosting)])

    def falls_with(self, extra: dict[str, Any], *groups: list[str]) -> list[float]:
        model = self.n.spline_model().fit(self.train.assign(**extra), self.y_train)
        return [self.fall(model, group, self.test.assign(**extra)) for group in groups]

    def refitted(self, columns: list[str]) -> float:
        model = self.n.spline_model().fit(self.train[columns], self.y_train)
        return float(model.score(self.test[columns], self.y_test))

    def _cost(self, *gone: str) -> float:
        return self.score - self.refitted([name for name in self.train if name not in gone])

    def cost_of_mean_area(self) -> float:
        average = self.test.assign(area=self.train["area"].mean())
        return float(self.score - self.splines.score(average, self.y_test))

    def chosen(self, selector: Any, table: pd.DataFrame) -> list[str]:
        return list(clone(selector).fit(table, self.y_train[table.index]).get_feature_names_out())


@cache
def _splits() -> list[Split]:
    return [Split(run(13), seed) for seed in SEEDS]


@claim("Both predict well, and about equally so.", over="splits")
def models_are_close(n: Any) -> Trials:
    for s in _splits():
        trees = s.boosting.score(s.test, s.y_test)
        yield min(s.score, trees) > 0.8 and abs(s.score - trees) < 0.02


@claim("The garage knows a lot, and the month of the sale next to nothing.", over="splits")
def garage_knows(n: Any) -> Trials:
    for s in _splits():
        yield s.knows[GARAGE].min() > s.knows.max() / 2 and s.knows["month_sold"] < 0.05


@claim("and the models hardly use it", over="splits")
def garage_is_hardly_used(n: Any) -> Trials:
    return (max(s.uses(column).max() for column in GARAGE) < 0.03 for s in _splits())


@claim("`rooms` is all but ignored beside the area", over="splits")
def rooms_is_ignored(n: Any) -> Trials:
    return (s.uses("rooms").max() < 0.015 for s in _splits())


@claim("it knows less than either garage column, yet it is used more", over="splits")
def condition_is_the_reverse(n: Any) -> Trials:
    for s in _splits():
        used_more = all((s.uses("condition") > s.uses(column)).all() for column in GARAGE)
        yield used_more and s.knows["condition"] < s.knows[GARAGE].min()


_METRES = {"area_m2": lambda table: (table["area"] / 10.764).round()}


@claim("Area has dropped below the year of building", over="splits")
def a_copy_hides_area(n: Any) -> Trials:
    for s in _splits():
        area, year = s.falls_with(_METRES, ["area"], ["year_built"])
        yield area < year < s.fall(s.splines, ["area"])


@claim("Their two falls don't even add up to the fall for both.", over="splits")
def falls_do_not_add_up(n: Any) -> Trials:
    for s in _splits():
        feet, metres, both = s.falls_with(_METRES, ["area"], ["area_m2"], ["area", "area_m2"])
        yield feet + metres < both


@claim("Slide the number of copies to make area all but vanish.", over="splits")
def six_copies_hide_area(n: Any) -> Trials:
    copies = {f"copy {k}": lambda table: table["area"] for k in range(6)}
    for s in _splits():
        alone, together, quality = s.falls_with(copies, ["area"], ["area", *copies], ["quality"])
        yield alone < 0.02 and together > quality


@claim("Does the ratio still repeat the number of cars?", over="splits")
def recasts_hardly_overlap(n: Any) -> Trials:
    """The worked one, and exercise 13.1's."""
    for s in _splits():
        houses = s.train.query("garage_cars > 0")
        pairs = [(houses[a], houses[b]) for a, b in [GARAGE, ("rooms", "area")]]
        yield all(count.corr(a) > 0.75 and abs(count.corr(a / count)) < 0.3 for count, a in pairs)


@claim("we shuffle the random numbers among the *training* houses", over="splits")
def noise_matters_only_in_training(n: Any) -> Trials:
    for s in _splits():
        noise = np.random.default_rng(s.seed).normal(size=len(n.X))
        X = n.X[["area", "quality", "year_built"]].assign(noise=noise)
        train = X.loc[s.train.index]
        trees = clone(n.boosting).fit(train, s.y_train)
        before, after = (trees.score(t, s.y_train) for t in (train, n.shuffled(train, ["noise"])))
        yield before - after > 0.01 > s.fall(trees, ["noise"], X.loc[s.test.index])


@claim("Either garage column can go at almost no cost", over="splits")
def either_garage_column_can_go(n: Any) -> Trials:
    return (max(map(s.cost, GARAGE)) < 0.003 for s in _splits())


@claim("Dropping both costs little too, but more than the two put together.", over="splits")
def both_garage_columns_cost_more(n: Any) -> Trials:
    return (sum(map(s.cost, GARAGE)) < s.cost(*GARAGE) < 0.015 for s in _splits())


@claim("Area is missed far less than its shuffling suggests", over="splits")
def area_is_missed_little(n: Any) -> Trials:
    return (s.cost("area") < s.fall(s.splines, ["area"]) / 3 for s in _splits())


@claim("about twice the harm of calling every house average", over="splits")
def wrong_is_worse_than_none(n: Any) -> Trials:
    return (1.5 < s.fall(s.splines, ["area"]) / s.cost_of_mean_area() < 2.5 for s in _splits())


@claim("idle until now, it earns its place once the area has gone", over="splits")
def rooms_stands_in(n: Any) -> Trials:
    for s in _splits():
        yield s.cost("rooms") < 0.005 and s.cost("area", "rooms") > s.cost("area") + 0.01


@claim("But it explains only a small part of the difference", over="splits")
def rooms_explains_little(n: Any) -> Trials:
    for s in _splits():
        area = s.cost("area")
        yield s.cost("area", "rooms") - area < (s.fall(s.splines, ["area"]) - area) / 4


@claim("and the model leans on those too", over="splits")
def others_stand_in(n: Any) -> Trials:
    others = ["quality", "basement_area", *GARAGE]
    for s in _splits():
        rest = s.train.columns.drop(["area", "rooms"])
        model = n.spline_model().fit(s.train[rest], s.y_train)
        yield s.fall(model, others, s.test[rest]) > s.fall(s.splines, others) + 0.05


@claim("Standardised, it is among the strongest.", over="splits")
def standardised_slopes(n: Any) -> Trials:
    for s in _splits():
        slopes = n.LinearRegression().fit(s.scaled, s.y_train).coef_
        yield "area" in pd.Series(slopes, n.numbers).abs().nlargest(3)


@claim("standardising brings area back and raises the score", over="splits")
def standardising_helps(n: Any) -> Trials:
    for s in _splits():
        raw, scaled = (s.chosen(n.eliminate, table) for table in (s.train, s.scaled))
        yield "area" in set(scaled) - set(raw) and s.refitted(scaled) > s.refitted(raw)


@claim("the splines use the basement more", over="splits")
def basement_is_used_more(n: Any) -> Trials:
    for s in _splits():
        yield s.fall(s.splines, ["basement_area"]) > s.fall(s.splines, ["garage_cars"])


def _basements_gains(n: Any, model: Any) -> Trials:
    for seed in SEEDS:
        folds = KFold(5, shuffle=True, random_state=seed)
        yield n.helpers.ablation(model, n.X, n.y, n.fifth, cv=folds).loc["basement_area", "gain"]


@claim("For a line there is little to choose between them", over="splits")
def a_line_is_indifferent(n: Any) -> Trials:
    return (abs(gain) < 0.005 for gain in _basements_gains(n, n.LinearRegression()))


@claim("For the splines the basement is clearly better.", over="splits")
def splines_prefer_the_basement(n: Any) -> Trials:
    return (gain > 0.01 for gain in _basements_gains(n, n.spline_model()))


@claim("Leave those two out, and elimination keeps the basement.", over="splits")
def two_houses_sway_the_line(n: Any) -> Trials:
    for s in _splits():
        usual = s.train.query("basement_area < 4000")
        yield "basement_area" in s.chosen(n.eliminate, usual / usual.std())


@claim("it asks about the basement, and keeps nearly all of the score of the ten", over="splits")
def the_form_is_good(n: Any) -> Trials:
    for s in _splits():
        form = s.chosen(n.forward, s.train)
        yield "basement_area" in form and s.refitted(form) > 0.95 * s.score


@claim("The model's price rises steadily with area", over="splits")
def the_curve_rises(n: Any) -> Trials:
    for s in _splits():
        yield (np.diff(_curve(s.splines, s.test, "area")) > 0).all()


@cache
def _final_models() -> list[SimpleNamespace]:
    """For each split, the three models' misses, and their curves for each of the two columns."""
    n, results = run(13), []
    for s in _splits():
        train, test = n.table.loc[s.train.index], n.table.loc[s.test.index]
        fits = [clone(model).fit(train, n.price[train.index]) for model in n.models.values()]
        misses = [(n.price[test.index] - fit.predict(test)).abs().mean() for fit in fits]
        curves = [[_curve(fit, test[:200], c) for fit in fits] for c in ["area", "year_built"]]
        results.append(SimpleNamespace(misses=misses, curves=curves))
    return results


def _curve(model: Any, table: pd.DataFrame, column: str) -> np.ndarray:
    """The lesson's `effect_curve`, from one call of `predict`, which is quicker."""
    values = np.linspace(table[column].quantile(0.02), table[column].quantile(0.98), 15)
    stacked = pd.concat([table.assign(**{column: value}) for value in values], ignore_index=True)
    return np.asarray(model.predict(stacked).reshape(len(values), -1).mean(axis=1))


@claim("The three miss by about as much.", over="splits")
def final_models_are_close(n: Any) -> Trials:
    return (max(r.misses) < 1.1 * min(r.misses) for r in _final_models())


@claim("a model that you can read keep up with one that you can't", over="splits")
def by_hand_keeps_up(n: Any) -> Trials:
    return (r.misses[0] < 1.03 * r.misses[2] for r in _final_models())


@claim("The two additive models draw nearly the same curves", over="splits")
def additive_curves_agree(n: Any) -> Trials:
    for r in _final_models():
        yield all(np.allclose(ours, helper, rtol=0.05) for ours, helper, _ in r.curves)


@claim("the trees go the same way in rougher and flatter strokes", over="splits")
def trees_are_rougher(n: Any) -> Trials:
    for r in _final_models():
        yield all(
            0 < trees[-1] - trees[0] < ours[-1] - ours[0]
            and np.diff(trees, 2).std() > np.diff(ours, 2).std()
            for ours, _, trees in r.curves
        )
