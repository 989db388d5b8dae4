"""Repeated rows and rare large values are data. Only a slip that nothing explains weighs less."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx

import helpers

both = pytest.mark.parametrize("kind", [helpers.AdditiveModel, helpers.CurvesAndTrees])


def normal(rows, names, seed=0):
    random = np.random.default_rng(seed)
    return random, pd.DataFrame(random.normal(size=(rows, len(names))), columns=list(names))


@both
@pytest.mark.parametrize(("share", "low", "high"), [(0.1, 0.4, 0.7), (0.02, 2, 4)])
def test_rows_repeated_at_list_price_count_beside_the_odd_ones(kind, share, low, high):
    random = np.random.default_rng(7)
    item = random.integers(0, 100, 2000)
    paid = (20.0 + item) * np.where(random.random(2000) < share, random.uniform(low, high, 2000), 1)
    X = pd.DataFrame({"item": [f"item {number}" for number in item]})
    assert kind().fit(X, paid).predict(X).mean() == approx(paid.mean(), rel=0.005)


@pytest.mark.parametrize(("rows", "times"), [(1000, 1), (600, 1000), (30_000, 1)])
def test_a_fee_that_five_rows_paid_is_learnt(rows, times):
    random, X = normal(rows, ["use"], 8)
    X["fee"] = np.r_[40.0, 50, 60, 70, 80, np.zeros(rows - 5)] * times
    model = helpers.AdditiveModel().fit(X, 50 + 3 * X["use"] + X["fee"] + random.normal(size=rows))
    new = pd.DataFrame({"use": 0.0, "fee": [0, 60 * times]})
    assert model.predict(new) == approx([50, 50 + 60 * times], rel=0.015)


def test_rare_claims_keep_each_groups_mean():
    random, risky = np.random.default_rng(0), np.arange(4000) % 2
    claims = (random.random(4000) < 0.02 + 0.06 * risky) * random.gamma(2, 500, 4000)
    predicted = helpers.AdditiveModel().fit(risky[:, None], claims).predict([[0], [1]])
    errors = pd.Series(claims).groupby(risky).sem()
    assert (abs(predicted - pd.Series(claims).groupby(risky).mean()) < errors).all()


@both
@pytest.mark.parametrize("shape", [lambda total: 50 + 5 * total, lambda total: np.exp(total / 2)])
@pytest.mark.parametrize("typos", [{"y": [7]}, {"y": [7, 8, 9]}, {"a": [7]}])
def test_a_slip_of_three_zeros_barely_moves_the_other_predictions(kind, shape, typos):
    random, X = normal(600, "ab")
    table = X.assign(a=X["a"] + 10, y=shape(X["a"] + X["b"] + random.normal(0, 0.3, 600)))
    new = table.iloc[400:, :2]
    clean = kind().fit(table.iloc[:400, :2], table["y"][:400])
    for column, rows in typos.items():
        table.loc[rows, column] *= 1000
    model = kind().fit(table.iloc[:400, :2], table["y"][:400])
    assert model.score(new, table["y"][400:]) > clean.score(new, table["y"][400:]) - 0.03


@both
def test_weights_are_shares_and_zero_leaves_a_row_out(kind):
    random, X = normal(500, "ab")
    is_heavy = np.arange(500) % 2
    y = X["a"] * (1 + 2 * is_heavy) + 4 * is_heavy + random.normal(0, 0.3, 500)
    weights = pd.Series(1 + 8 * is_heavy)
    predicted = kind().fit(X, y, weights).predict(X)
    theirs = sm.WLS(y, sm.add_constant(X), weights).fit().params
    assert sm.OLS(predicted, sm.add_constant(X)).fit().params.tolist() == approx(
        theirs.tolist(), abs=0.3
    )
    assert kind().fit(X, y, 1024 * weights[::-1]).predict(X) == approx(predicted)
    without = kind().fit(X[1::2], y[1::2], np.ones(250))
    assert kind().fit(X, y, is_heavy).predict(X) == approx(without.predict(X))


@pytest.mark.parametrize("weights", [[-1, 1, 1], [np.nan, 1, 1], [0, 0, 0], [1, 1]])
def test_bad_weights_are_named(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        helpers.AdditiveModel().fit(pd.DataFrame({"x": [1, 2, 3]}), [1, 2, 4], weights)


@both
@pytest.mark.parametrize(
    ("learnt", "asked"),
    [(["1", "2", "3"], [1.0, 2.0, 3.0]), (pd.Categorical([10.0, 20.0, 30.0]), ["10", "20", "3e1"])],
)
def test_a_label_is_known_again_in_another_type(kind, learnt, asked):
    zone = np.arange(300) % 3
    y = np.array([10, 50, 20])[zone] + np.random.default_rng(9).normal(size=300)
    model = kind().fit(pd.DataFrame({"zone": pd.Series(learnt).array[zone]}), y)
    assert model.predict(pd.DataFrame({"zone": asked})) == approx([10, 50, 20], abs=0.4)


def test_a_label_that_could_be_either_of_two_is_refused_by_name():
    model = helpers.AdditiveModel().fit(pd.DataFrame({"code": ["7", "007"] * 9}), [1, 5] * 9)
    assert model.predict(pd.DataFrame({"code": ["007"]})) == approx([5], abs=0.01)
    with pytest.raises(ValueError, match=r"'code', 7\.0 could be any of '7', '007'"):
        model.predict(pd.DataFrame({"code": [7.0]}))
