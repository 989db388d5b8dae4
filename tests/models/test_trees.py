import pickle

import numpy as np
import pandas as pd
from pytest import approx
from sklearn.ensemble import HistGradientBoostingRegressor

import helpers


def test_the_trees_add_what_curves_and_pairs_cannot_express(monkeypatch):
    monkeypatch.setattr("helpers.models.raw_tables.SAMPLE", 1500)
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(-1, 1, (3000, 4)), columns=list("abcd"))
    truth = 3 * X["d"] + 4 * (X[list("abc")] > 0).all(axis=1)
    known = X[:2000], truth[:2000] + random.normal(0, 0.3, 2000)
    model = pickle.loads(pickle.dumps(helpers.CurvesAndTrees().fit(*known)))
    ours, curves = (
        np.std(each.predict(X[2000:]) - truth[2000:]) for each in (model, model.curves_)
    )
    assert ours < 0.7 * curves
    assert model.curves_.predict(X) == approx(helpers.AdditiveModel().fit(*known).predict(X))
    assert model.predict(X[:0]).shape == (0,)


def test_it_beats_a_default_booster_on_the_concrete_mixes():
    mixes = helpers.load_dataset("concrete").sample(frac=1, random_state=0)
    X, y = mixes.iloc[:, :-1], mixes.iloc[:, -1]
    models = helpers.CurvesAndTrees(), HistGradientBoostingRegressor()
    ours, theirs = (model.fit(X[:600], y[:600]).score(X[600:], y[600:]) for model in models)
    assert ours > theirs


def test_on_few_rows_the_trees_do_no_harm():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(size=(220, 3)))
    y = 10 * X[0] + random.normal(size=220)
    model = helpers.CurvesAndTrees().fit(X[:20], y[:20])
    assert model.score(X[20:], y[20:]) > model.curves_.score(X[20:], y[20:]) - 0.02


def test_where_the_curves_are_all_but_exact_so_are_the_trees_and_their_ranges():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(size=(1500, 2)))
    y = 100 * X[0] - 50 * X[1] + random.normal(0, 0.01, 1500)
    model = helpers.CurvesAndTrees().fit(X[:500], y[:500])
    ends = model.predict_interval(X[500:])
    assert np.std(y[500:] - model.predict(X[500:])) < 0.012
    assert y[500:].between(ends["low"], ends["high"]).mean() == approx(0.9, abs=0.05)
