import numpy as np
from pytest import approx
from sklearn.inspection import partial_dependence

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests


def test_a_shuffle_moves_one_columns_values_and_nothing_else():
    n = run("13")
    assert n.houses["year_sold"].max() == 2009
    assert sorted(n.wrong_area["area"]) == sorted(n.X_test["area"])
    assert (n.wrong_area["area"] != n.X_test["area"]).mean() > 0.95
    assert n.wrong_area.drop(columns="area").equals(n.X_test.drop(columns="area"))
    assert n.losses["area shuffled"] == approx(n.found.loc["area", "splines"], abs=0.03)


def test_what_goes_with_what():
    n = run("13")
    r = n.X.corr()
    assert r.loc["garage_cars", ["area", "quality", "year_built"]].min() > 0.45
    assert r.loc["area", ["quality", "basement_area", "garage_area"]].min() > 0.4
    old = n.houses[n.houses["year_built"] < 1950]
    assert old["condition"].corr(old["price"]) > 0.25
    assert n.X["rooms"].corr(n.y) > 0.45


def test_the_choices_at_the_default_settings():
    n = run("13")
    assert n.numbers[np.abs(n.slopes["standardised"]).argmin()] == "month_sold"
    assert set(n.kept) == {*n.four, "garage_cars"}
    assert set(n.form) == {*n.four, "basement_area"}
    assert n.swap["splines"].tolist() == approx([0.855, 0.871], abs=0.001)


def test_two_huge_basements_flatten_the_line():
    n = run("13")
    assert n.huge.sum() == 2
    assert n.price[n.huge].between(*n.price.quantile([0.25, 0.75])).all()
    columns = np.c_[np.ones(len(n.X)), n.X[n.fifth["basement_area"]]]
    with_them = np.linalg.lstsq(columns, n.y)[0][-1]
    without = np.linalg.lstsq(columns[~n.huge], n.y[~n.huge])[0][-1]
    assert with_them < 0.85 * without


def test_the_curve_by_hand_is_scikit_learns():
    n = run("13")
    table, areas = n.X_test.astype(float), n.our_curve.index
    theirs = partial_dependence(n.splines, table, ["area"], custom_values={"area": areas})
    assert n.our_curve.tolist() == approx(theirs["average"][0])
    assert n.differences.abs().max() < 0.0005


test_a_comparison_holds_elsewhere = comparison_tests(13)
test_it_runs_at_the_ends_of_each_range = setting_tests(13)
test_an_answer_is_marked_rightly = marking_tests(13)
