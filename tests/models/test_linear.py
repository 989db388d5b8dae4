import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor

import helpers

from .. import slow_way

SELECTORS = [helpers.CorrelationPruner(), helpers.VIFPruner(), helpers.StepwiseSelector()]


def test_it_trains_on_complete_rows_and_a_gap_counts_as_their_average():
    X, y = slow_way.random_table(0)
    X.loc[:9, "a"], X.loc[10:14, "kind"], y[15] = np.nan, None, np.nan
    model, design = helpers.linear_model().fit(X, y), slow_way.matrix(X[16:])
    assert model.predict(X[16:]) == approx(design @ np.linalg.lstsq(design, y[16:])[0])
    assert model.predict(X[:1].map(lambda _: np.nan)) == approx([y[16:].mean()])


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_after_a_selector_with_gaps_mixed_headers_and_a_reordered_y(carseats, selector):
    X, y = carseats
    pipeline = make_pipeline(selector, helpers.linear_model())
    X = X.rename(columns={"Price": 2020})
    X.loc[::40, "Age"] = np.nan
    assert cross_val_score(pipeline, X, y, error_score="raise").mean() == approx(0.86, abs=0.01)
    shuffled = y.sample(frac=1, random_state=0)
    assert pipeline.fit(X, shuffled).score(X, shuffled) == approx(0.87, abs=0.01)
    model = pipeline[-1]
    coefficients = pd.Series(model[-1].coef_, model[:-1].get_feature_names_out())
    assert coefficients["2020"] / X[2020].std() == approx(-0.0954, abs=0.001)  # as in ISLR


def test_the_regressor_can_be_tuned_by_its_usual_name(carseats):
    pipeline = make_pipeline(helpers.VIFPruner(), helpers.linear_model(Ridge()))
    search = GridSearchCV(pipeline, {"pipeline__ridge__alpha": [1e6, 1]}).fit(*carseats)
    assert list(search.best_params_.values()) == [1]


def test_weights_and_several_targets_follow_their_rows():
    X = pd.DataFrame({"x": [np.nan, 0, 1, 0, 1]})
    y = pd.DataFrame({"up": [9, 0, 1, 7, 7], "down": [9, 0, -1, 7, 7]})[::-1]
    model = helpers.linear_model().fit(X, y, linearregression__sample_weight=[1, 1, 1, 0, 0])
    assert model.predict([[2]]).ravel() == approx([2, -2])


def test_a_changed_column_is_named(carseats):
    model = helpers.linear_model().fit(*carseats)
    with pytest.raises(ValueError, match="no column named 'Price'"):
        model.predict(carseats[0].drop(columns="Price"))
    with pytest.raises(ValueError, match="'Price' held numbers"):
        model.predict(carseats[0].assign(Price="high"))


def test_the_hybrid_takes_labels_and_matches_y_by_label():
    X = pd.DataFrame({"time": np.arange(40), "day": list("abba") * 10})
    y = 2.0 * X["time"] + 5 * (X["day"] == "a")
    hybrid = helpers.TrendPlusResiduals(DecisionTreeRegressor()).fit(X, y[::-1])
    assert hybrid.predict(X) == approx(y.to_numpy())


def test_the_hybrid_counts_growth_once_if_its_lags_are_named():
    # The swings are symmetric, so the line finds the trend exactly and only the lag can mislead.
    time = np.arange(400)
    y = pd.Series(time + np.tile([50] * 5 + [-50] * 10 + [50] * 5, 20), dtype=float)
    X = pd.DataFrame({"time": time, "earlier": y.shift(20)})

    def misses(**lags):
        hybrid = helpers.TrendPlusResiduals(DecisionTreeRegressor(), **lags).fit(X[:100], y[:100])
        return hybrid.predict(X[100:]) - y[100:].to_numpy()

    assert misses(lags="earlier") == approx(0, abs=1e-4)
    assert misses().mean() > 25
    with pytest.raises(ValueError, match="earlier_still"):
        misses(lags=["earlier_still"])


@pytest.mark.parametrize("option", [{"positive": True}, {"fit_intercept": False}], ids=str)
def test_the_options_of_linear_regression_are_honoured(option):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["up", "down"])
    y, model = 5 + X["up"] - X["down"], LinearRegression(**option)
    expected = clone(model).fit(X[:-5], y[:-5]).predict(X[-5:])
    assert helpers.forecast(model, y[:-5], horizon=5, features=X).to_numpy() == approx(expected)
    scores = helpers.ablation(model, X, y, [list(X)], cv=[(np.arange(35), np.arange(35, 40))])
    assert scores["cv_r2"].item() == approx(r2_score(y[-5:], expected))
