"""90% ranges hold about 90% of new rows, wherever those rows are."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers

both = pytest.mark.parametrize("kind", [helpers.AdditiveModel, helpers.CurvesAndTrees])


def held(model, X, y, known):
    ends = model.fit(X[:known], y[:known]).predict_interval(X[known:])
    return y[known:].between(ends["low"], ends["high"])


@pytest.mark.parametrize(("rows", "columns"), [(15, 10), (25, 3)])
def test_from_few_rows(rows, columns):
    shares = []
    for seed in range(60):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(random.normal(size=(rows + 400, columns))).add_prefix("x")
        y = 20 + 1.5 * (X["x0"] + X["x1"]) + random.normal(size=len(X))
        shares.append(held(helpers.AdditiveModel(), X, y, rows).mean())
    assert np.mean(shares) == approx(0.9, abs=0.035)  # three standard errors


@both
@pytest.mark.parametrize("column", ["group", "age"])
def test_within_noisier_rows_and_calmer_ones(kind, column):
    random = np.random.default_rng(10)
    group = random.choice(["calm", "noisy"], 5000, p=[0.8, 0.2])
    X = pd.DataFrame({"group": group, "x": random.normal(size=5000)})
    noise = random.normal(size=5000)
    X["age"] = random.uniform(20, 70, 5000)
    is_noisy = X["group"] == "noisy" if column == "group" else X["age"] > 60
    y = 100 + 3 * X["x"] + noise * np.where(is_noisy, 8, 1)
    shares = held(kind(), X, y, 1000).groupby(is_noisy).mean()
    assert shares.tolist() == approx([0.9, 0.9], abs=0.06)  # three standard errors, on 200 rows


@both
@pytest.mark.parametrize(("slope", "far"), [(2, 30), (-3, -15)])
def test_far_outside_the_training_range(kind, slope, far):
    random = np.random.default_rng(12)
    X = pd.DataFrame({"x": random.uniform(0, 10, 300)})
    model = kind().fit(X, 5 + slope * X["x"] + random.normal(size=300))
    inside, outside = model.predict_interval(pd.DataFrame({"x": [5, far]})).itertuples()
    assert outside.low < 5 + slope * far < outside.high
    assert inside.high - inside.low == approx(2 * 1.645, rel=0.25)


@pytest.mark.parametrize(
    "spelt", [lambda year: year, lambda year: pd.to_datetime(year.astype(str))]
)
def test_forwards_in_time(spelt):
    shares, year = [], pd.Series(np.repeat(np.arange(2000, 2023), 20))
    for seed in range(30):
        random = np.random.default_rng(seed)
        y = random.normal(0, 3, 23).cumsum()[year - 2000] + pd.Series(random.normal(size=460))
        shares.append(held(helpers.AdditiveModel(), spelt(year).to_frame("year"), y, 400).mean())
    assert 0.8 < np.mean(shares) < 0.99


def test_for_new_subjects():
    random, patient = np.random.default_rng(0), np.repeat(np.arange(400), 6)
    y = pd.Series(random.normal(0, 5, 400)[patient] + random.normal(size=2400))
    X = pd.DataFrame({"patient": pd.Categorical(patient)})
    assert held(helpers.AdditiveModel(), X, y, 900).mean() == approx(0.9, abs=0.06)


def test_trees_do_not_learn_a_rows_own_target_from_its_labels():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"shop": pd.Categorical(random.integers(0, 40, 4000))})
    y = X["shop"].astype(int) / 10 + random.normal(size=4000)
    assert held(helpers.CurvesAndTrees(), X, y, 1000).mean() == approx(0.9, abs=0.03)


@both
@pytest.mark.parametrize("days", [3, 6])
def test_a_bad_last_week_is_not_carried_into_later_months(kind, days):
    random, day = np.random.default_rng(0), np.repeat(np.arange(300), 8)
    X = pd.DataFrame({"when": pd.Timestamp("2013-01-01") + pd.to_timedelta(day, "D")})
    y = 10 + 60 * ((180 - days <= day) & (day < 180)) + random.normal(0, 10, len(day))
    predicted = kind().fit(X[day < 180], y[day < 180]).predict(X[day >= 210])
    assert predicted.mean() < 10 + 60 / 4


@pytest.mark.parametrize("lift", [48, -30])
def test_a_curves_band_is_wide_where_rows_are_few(lift):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"nights": np.r_[random.poisson(1, 3000), 51]})
    y = X["nights"] * 0.1 + random.normal(0, 3, 3001) + lift * (X["nights"] == 51)
    band = helpers.AdditiveModel().fit(X, y).effects("nights")
    assert band.loc[51, "low"] < 0.1 * 50 < band.loc[51, "high"]
    assert band.loc[1, "high"] - band.loc[1, "low"] < 0.5


def test_with_more_columns_than_rows():
    shares = []
    for random in map(np.random.default_rng, range(3)):
        X = pd.DataFrame(random.normal(size=(400, 200)))
        shares.append(held(helpers.AdditiveModel(), X, X[0] + random.normal(size=400), 100).mean())
    assert np.mean(shares) == approx(0.9, abs=0.06)
