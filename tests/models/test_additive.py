import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import Ridge as SklearnRidge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

import helpers
from helpers.fitting.penalised import Ridge, Sums


@parametrize_with_checks([helpers.AdditiveModel(), helpers.CurvesAndTrees()])
def test_scikit_learn_accepts_it(estimator, check, monkeypatch):
    """All but one check, which its own forests fail too: here a weight is a share, not a count."""
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    if check.func.__name__ == "check_sample_weight_equivalence_on_dense_data":
        with pytest.raises(AssertionError, match="not equivalent to fitting with removed"):
            check(estimator)
    else:
        check(estimator)


def planted(rows=3000, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.uniform(-2, 2, (rows, 4)), columns=["wave", "a", "b", "noise"])
    X["kind"] = random.choice(["p", "q", "r"], rows)
    signal = (
        np.sin(2 * X["wave"]) + X["a"] + X["a"] * X["b"] + X["kind"].map({"p": 0, "q": 1, "r": 3})
    )
    return X, signal + random.normal(0, 0.3, rows), signal


def test_the_ridge_and_its_leave_one_out_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(30, 4)), random.normal(size=30)
    fit, theirs = (
        Ridge(Sums(X.T @ X, X.T @ y, y @ y, 30), np.full(4, 0.5)),
        SklearnRidge(2, fit_intercept=False),
    )
    assert fit.coefficients == approx(theirs.fit(X, y).coef_)
    left_out = y - (y - X @ fit.coefficients) / (1 - fit.leverage(X.T.copy()))
    assert left_out == approx(cross_val_predict(theirs, X, y, cv=LeaveOneOut()))


@pytest.mark.parametrize("sample", [10_000, 1_000])
def test_planted_effects_are_recovered(monkeypatch, sample):
    monkeypatch.setattr("helpers.models.raw_tables.SAMPLE", sample)
    X, y, _ = planted()
    model = pickle.loads(pickle.dumps(helpers.AdditiveModel().fit(X, y)))
    wave = model.effects("wave")
    assert wave["effect"].to_numpy() == approx(np.sin(2 * wave.index), abs=0.15)
    kinds = model.effects("kind")["effect"]
    assert (kinds["r"] - kinds["p"], kinds["q"] - kinds["p"]) == approx((3, 1), abs=0.06)
    assert {frozenset(c) for c in model.terms_["columns"][:4]} == {
        frozenset(c) for c in (["wave"], ["a"], ["kind"], "ab")
    }
    new, actual, signal = planted(seed=1)
    assert np.std(model.predict(new) - signal) < 0.12
    interval = model.predict_interval(new, 0.8)
    assert actual.between(interval["low"], interval["high"]).mean() == approx(0.8, abs=0.03)


def test_skew_gets_a_log_and_intervals_that_grow():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(2000, 3)) / 2)
    model = helpers.AdditiveModel().fit(X, np.exp(X.sum(axis=1) + random.normal(0, 0.2, 2000)))
    ends = pd.DataFrame([[-0.4] * 3, [0.4] * 3])
    assert model.scale_ == "log"
    assert model.predict(ends) == approx(np.exp([-1.2 + 0.02, 1.2 + 0.02]), rel=0.05)
    narrow, wide = np.ptp(model.predict_interval(ends).to_numpy(), axis=1)
    assert wide > 5 * narrow


@pytest.mark.parametrize("kind", [helpers.AdditiveModel, helpers.CurvesAndTrees])
def test_predictions_stay_where_the_target_can_be(kind):
    X, y, _ = planted(400)
    far = X.assign(a=100 * X["a"], b=100 * X["b"])
    for target, highest, ceiling in [(y.clip(0), 1.25 * y.max(), np.inf), (y > 1, 1, 1)]:
        model = kind().fit(X, target)
        middle, ends = model.predict(far), model.predict_interval(far)
        assert 0 <= middle.min() <= middle.max() <= highest
        assert 0 <= ends.min(axis=None) <= ends.max(axis=None) <= ceiling


def test_unseen_levels_gaps_dates_and_column_order():
    days = pd.date_range("2023", periods=700)
    X = pd.DataFrame({"when": days, "kind": np.resize(["Low"] * 2 + ["High"], 700), "x": 1.0})
    X.loc[::5, "x"] = np.nan
    y = 6.0 * (days.day_of_week == 5) + 9 * (X["kind"] == "High") - 4 * X["x"].isna()
    model = helpers.AdditiveModel().fit(X, y + np.random.default_rng(0).normal(0, 0.1, 700))
    new = pd.DataFrame({"x": [1, 1, None], "kind": ["new", "HIGH", "Low"], "when": "2024-06-01"})
    assert model.predict(new) == approx([6 + 3, 6 + 9, 6 - 4], abs=0.15)
    with pytest.raises(ValueError, match="'kind', which these rows lack"):
        model.predict(new.drop(columns="kind"))


def test_units_and_row_order_change_nothing():
    X, y, _ = planted(500)
    moved = X.assign(a=X["a"] * 1e-9, b=X["b"] + 1e5)
    plain = helpers.AdditiveModel().fit(X, y).predict(X)
    assert helpers.AdditiveModel().fit(moved, 1e-6 * y[::-1]).predict(moved) == approx(
        1e-6 * plain, abs=1e-9
    )
