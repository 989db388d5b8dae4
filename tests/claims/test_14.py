from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.stats import ttest_rel
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import helpers
from feature_lessons import answers, notebooks
from feature_lessons.answers import lesson_14
from feature_lessons.copies.working_copy import prepared
from tools.claims.lesson_14 import KEPT

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests


def trees_on_logs():
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.pipeline import make_pipeline

    numbers = FunctionTransformer(lambda X: X[["area", "quality", "year_built", "lot_area"]])
    model = make_pipeline(numbers, HistGradientBoostingRegressor(max_iter=30, learning_rate=0.2))
    return TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp)


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


def a_line():
    return line(SimpleImputer())


def no_imputer():
    return line("passthrough")


@pytest.fixture
def open_test(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda answer: answers.material(14).exercises["sealed_test"].mark(None, answer)


def test_the_notebook_holds_no_sale_of_2010():
    assert run("14").sales["year_sold"].value_counts().sort_index().to_dict() == {
        2006: 625,
        2007: 694,
        2008: 622,
        2009: 648,
    }


def test_each_year_is_priced_from_those_before_it():
    n = run(14)
    assert n.misses["plain line"].index.sort_values().equals(n.X.query("year_sold > 2006").index)
    design = np.column_stack([np.ones(len(n.X)), n.X[["area", "quality", "year_built"]]])
    for year in (2007, 2008, 2009):
        before, during = n.X["year_sold"] < year, n.X["year_sold"] == year
        weights = np.linalg.lstsq(design[before], n.price[before], rcond=None)[0]
        expected = n.price[during] - design[during] @ weights
        assert n.misses["plain line"][expected.index].tolist() == approx(list(expected), abs=0.01)


def test_the_ideas_that_are_kept_are_those_that_pass_the_rule():
    n = run(14)

    def passes(before, after):
        return ttest_rel(n.misses[before].abs(), n.misses[after].abs()).statistic > 2

    assert all(passes(*pair) for pair in pairwise(["plain line", *KEPT, "curves", "robust"]))
    assert not any(passes("fittings", name) for name in ["room size", "month", "extras"])
    assert not passes("AdditiveModel", "robust")
    assert all(passes(name, "robust") for name in ["default booster", *n.search])
    assert n.misses["tuned booster"].abs().mean() < n.misses["default booster"].abs().mean()
    assert n.by_alpha.idxmin() == 1


def test_no_basement_is_zero_and_an_unmeasured_garage_is_left_for_the_median():
    n = run(14)
    built = n.add_features(n.X[n.has_gap])
    assert built["basement_area"].tolist() == [0, 859]
    assert built["garage_cars"].isna().tolist() == [False, True]


def test_the_odd_sales():
    n = run(14)
    largest = n.sales.nlargest(5, "area")
    odd, others = largest[:3], largest[3:]
    assert set(odd["sale_condition"]) == {"Partial"}
    assert odd["price"].mean() / others["price"].mean() == approx(0.25, abs=0.03)
    assert odd["year_sold"].tolist() == [2008, 2007, 2007]
    assert set(n.size_of_miss.nlargest(2).index) == set(odd.index[1:])
    before = n.sales.query("year_sold < 2008").drop(odd.index[1:])
    unbent = clone(n.finalist).fit(before, before["price"]).predict(odd[:1]).item()
    assert unbent - odd["price"].iloc[0] > 5 * n.size_of_miss[odd.index[0]]


def test_the_learning_curves_have_the_gaps_described():
    gaps = {name: t["held out"] / t["training"] - 1 for name, t in run(14).learning.items()}
    assert gaps["curves"].iloc[0] > 0.3
    assert max(gaps["curves"].iloc[-1], gaps["plain line"].iloc[-1]) < 0.05


def test_the_write_up_has_the_figures_of_the_validation():
    n = run(14)
    misses = n.size_of_miss
    assert misses.mean() == approx(14_500, abs=250)
    assert n.tests["robust"].between(12_000, 17_000).mean() > 0.9
    assert round((misses / n.price).median(), 2) == 0.06
    assert misses[n.X["area"] > 3000].max() > 100_000
    assert (misses.groupby(n.X["sale_condition"]).max()[["Abnorml", "Partial"]] > 100_000).all()


def test_first_place_is_a_coin_toss():
    n = run(14)
    assert n.wins[["robust", "AdditiveModel"]].tolist() == approx([0.5, 0.5], abs=0.1)
    lead = n.held_out["AdditiveModel"] - n.held_out["robust"]
    drawn = n.tests["AdditiveModel"] - n.tests["robust"]
    assert drawn.std() == approx(lead.std() / np.sqrt(341), rel=0.05)


def test_the_solution_is_the_lessons_finalist():
    n = run(14)
    solution = lesson_14.price_model.solve().fit(n.X.loc[n.train], n.price[n.train])
    houses = n.X.loc[n.test]
    assert solution.predict(houses) == approx(n.fitted.predict(houses), rel=0.01)


def test_the_scores_are_those_of_a_plain_calculation(open_test):
    ames = helpers.load_dataset("ames")
    ames = ames.astype(dict.fromkeys(ames.select_dtypes(exclude="number"), "category"))
    price, late = ames.pop("price"), ames["year_sold"] == 2010
    misses = open_test(a_line).table["average miss ($)"]
    assert misses["the mean"] == approx((price[late] - price[~late].mean()).abs().mean())
    models = {"yours": a_line(), "AdditiveModel": helpers.AdditiveModel()}
    for name, model in (models | {"a default booster": HistGradientBoostingRegressor()}).items():
        predicted = model.fit(ames[~late], price[~late]).predict(ames[late])
        # The report's booster takes a gap among labels as a level, and this one as a gap.
        assert misses[name] == approx(
            (price[late] - predicted).abs().mean(), rel=1e-6 if name in models else 0.03
        )


def test_openings_are_counted_and_a_slip_is_not_one(open_test):
    assert "has not been opened" in open_test(...).message
    assert open_test(no_imputer).message.startswith("The test stays sealed")
    assert open_test(a_line()).status == "not yet"
    assert not list(Path().iterdir())
    first = open_test(a_line)
    score = f"The first opening had an average miss of ${first.table.iloc[-1, 0]:,.0f}."
    assert first.message.endswith(f"opened 1 time, for 1 model. {score}")
    assert open_test(a_line).message.endswith(f"opened 2 times, for 1 model. {score}")
    assert f"3 times, for 2 models. {score} The test has now" in open_test(trees_on_logs).message
    assert score in open_test(...).message


def test_a_log_of_format_2_still_counts(open_test):
    open_test(a_line)
    log = Path("sealed-test.log")
    log.write_text(log.read_text()[:8] + "\n")  # it had fingerprints alone
    told = open_test(trees_on_logs).message
    assert "2 times, for 2 models. The first opening's score is not in the log." in told
    again = open_test(a_line)
    assert f"first opening had an average miss of ${again.table.iloc[-1, 0]:,.0f}" in again.message


def test_the_solved_copy_runs_and_opens_the_test(tmp_path):
    executed = notebooks.execute(prepared(*notebooks.paths(["14"]), True), within=tmp_path)
    assert [s for _, s in notebooks.recorded(executed, "exercise")] == ["correct"] * 4 + ["opened"]


test_a_comparison_holds_elsewhere = comparison_tests(14)
test_it_runs_at_the_ends_of_each_range = setting_tests(14)
test_an_answer_is_marked_rightly = marking_tests(14)
