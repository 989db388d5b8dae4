"""Every route from a table to a prediction follows the same rules."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from pytest import approx
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import helpers
from helpers.fitting.encoder import Encoder

from .. import slow_way

ROUTES = [LinearRegression(), make_pipeline(LinearRegression()), helpers.linear_model()]
# The mean of these 25 rows is 20.8.
LEVELS = pd.DataFrame({"kind": ["low"] * 5 + ["usual"] * 12 + ["high"] * 8})
VALUES = LEVELS["kind"].map({"low": 0.0, "usual": 10.0, "high": 50.0}).rename("y")


def averaged(X, train, name="kind"):
    """Indicators in which a level that training lacks has the training rows' shares."""
    indicators = pd.get_dummies(X[name], dtype=float)
    indicators.loc[~X[name].isin(X[name].iloc[train])] = indicators.iloc[train].mean().to_numpy()
    return indicators.to_numpy()


def test_linear_model_predicts_the_average_row_for_an_unseen_level_or_a_gap():
    model = helpers.linear_model().fit(LEVELS, VALUES)
    assert model.predict(pd.DataFrame({"kind": ["new", None, "low"]})) == approx([20.8, 20.8, 0])


@pytest.mark.parametrize("model", ROUTES)
@pytest.mark.parametrize("new_rows", [2, 20])  # with 20, the unseen level is the commonest of all
def test_ablation_does_too(model, new_rows):
    X = pd.DataFrame({"kind": [*LEVELS["kind"], *["new"] * new_rows]})
    y = np.r_[VALUES, np.arange(new_rows)]
    split = [(np.arange(25), np.arange(25, len(y)))]
    expected = r2_score(y[25:], [20.8] * new_rows)
    assert helpers.ablation(model, X, y, [["kind"]], cv=split)["cv_r2"].item() == approx(expected)


@pytest.mark.parametrize("model", ROUTES)
def test_forecasts_do_too(model):
    y = VALUES.set_axis(pd.date_range("2024", periods=25))
    kinds = pd.DataFrame({"kind": [*LEVELS["kind"], "new"]}, pd.date_range("2024", periods=26))
    assert helpers.forecast(model, y, features=kinds).item() == approx(20.8)


@given(slow_way.seeds)
def test_selection_and_searches_do_too(seed):
    X, y = slow_way.random_table(seed, rows=120)
    X["kind"] = X["kind"].mask(np.arange(120) < 40, X["kind"].str.upper())
    X, groups = X[["a", "kind"]], np.arange(120) // 40
    errors = np.zeros(2)
    for train, test in GroupKFold(3).split(X, groups=groups):
        base = np.column_stack([X["a"], averaged(X, train)])
        for place, design in enumerate([base, np.hstack([base, base[:, :1] * base[:, 1:]])]):
            errors[place] += slow_way.squared_error(design, y, [(train, test)])
    for direction in ("forward", "backward"):
        selector = helpers.StepwiseSelector(direction, "cv", 2, cv=3).fit(X, y, groups)
        assert selector.path_["criterion"].iloc[-1] == approx(errors[0] / 120)
    gain = helpers.search_interactions(X, y, cv=3, groups=groups)["cv_gain"].item()
    assert gain == approx((errors[0] - errors[1]) / (120 * np.var(y)))


@pytest.mark.remote_data
def test_ships_by_line_get_one_score():
    ships = helpers.load_dataset("cruise_ships")
    X, y, lines = ships[["cabins", "Cruise_line"]], ships["crew"], ships["Cruise_line"]
    error = 0
    for train, test in GroupKFold(5).split(X, groups=lines):
        design = np.column_stack([X["cabins"], averaged(X, train, "Cruise_line")])
        error += slow_way.squared_error(design, y, [(train, test)])
    expected = 1 - error / (len(y) * np.var(y))
    for model in ROUTES:
        assert helpers.ablation(model, X, y, [list(X)], groups=lines)["cv_r2"].item() == approx(
            expected
        )
    predicted = cross_val_predict(helpers.linear_model(), X, y, cv=GroupKFold(5), groups=lines)
    assert r2_score(y, predicted) == approx(expected)


def test_routes_agree_when_there_are_more_columns_than_rows():
    random = np.random.default_rng(0)
    X, y = pd.DataFrame(random.normal(size=(20, 30))), random.normal(size=20)
    first, *others = (helpers.ablation(model, X, y, [list(X)])["cv_r2"].item() for model in ROUTES)
    assert others == approx([first] * 2)


@pytest.mark.parametrize("model", [Ridge(), helpers.linear_model()])
def test_a_label_per_row_is_refused_before_it_is_encoded(model):
    X = pd.DataFrame({"id": [f"row {i}" for i in range(30_000)]})
    with pytest.raises(ValueError, match="'id' alone has 24,000 levels"):
        helpers.ablation(model, X, np.arange(30_000.0), [["id"]])


@pytest.mark.parametrize("convert", [pd.DataFrame.to_numpy, pl.from_pandas])
@pytest.mark.parametrize("model", ROUTES)
def test_without_row_labels_y_and_groups_go_by_position(model, convert):
    X, y = slow_way.random_table(0, factor=False)
    labels, groups = np.random.default_rng(0).permutation(90), np.arange(90) // 10
    splits = list(GroupKFold(5).split(X, groups=groups))
    table = convert(X)
    names = list(getattr(table, "columns", range(5)))
    scores = helpers.ablation(
        model, table, y.set_axis(labels), [names], groups=pd.Series(groups, labels)
    )
    assert scores["cv_r2"].item() == approx(slow_way.r2(slow_way.matrix(X), y, splits))


def test_a_polars_frame_keeps_its_names(carseats):
    X, y = carseats
    table, target = pl.from_pandas(X), pl.from_pandas(y)
    pd.testing.assert_frame_equal(helpers.vif(table), helpers.vif(X))
    assert helpers.rank_correlations(table, target).index[0] == "ShelveLoc"
    assert helpers.check_model(table, target).r2 == approx(0.8734, abs=5e-5)
    pipeline = make_pipeline(helpers.StepwiseSelector(), helpers.linear_model())
    assert "ShelveLoc_Good" in pipeline.fit(table, target)[-1][-1].feature_names_in_
    days = pl.DataFrame({"day": [1, 2, 4], "y": [10, 20, 40]})
    assert helpers.add_lags(days, "y", 1, time="day")["y_lag_1"].fillna(0).tolist() == [0, 10, 0]


def test_names_stay_apart():
    X = pd.DataFrame({"a": ["b", "c"], "a_b": [1, 2], 7: [0, 1], "7": [1, 0]})
    assert Encoder().fit_transform(X).columns.is_unique


def test_a_gap_and_the_label_blank_are_one_level_of_an_additive_model():
    X = pd.DataFrame({"kind": ["(blank)", None, "a", "b"] * 25})
    predicted = helpers.AdditiveModel().fit(X, [5.0, 5, 0, 10] * 25).predict(X[:4])
    assert predicted == approx([5, 5, 0, 10], abs=0.1)
