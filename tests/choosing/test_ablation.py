import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers
from helpers.choosing import ablation

from .. import slow_way

SETS = {"mean": [], "one": ["a"], "more": ["a", "b", "kind"]}
TREES = GradientBoostingRegressor(n_estimators=10, random_state=0)


@given(slow_way.seeds)
def test_least_squares_agrees_with_refitting(seed):
    X, y = slow_way.random_table(seed)
    table, splits = (
        helpers.ablation(LinearRegression(), X, y, SETS),
        list(slow_way.FIVE_FOLDS.split(X)),
    )
    designs = [slow_way.matrix(X[columns]) for columns in SETS.values()]
    assert table["cv_r2"].tolist() == approx([slow_way.r2(d, y, splits) for d in designs], abs=1e-8)
    by_fold = np.array([[slow_way.squared_error(d, y, [s]) for s in splits] for d in designs])
    gains = (by_fold[0] - by_fold) / (np.var(y) * 18)
    assert table["gain"].tolist() == approx(gains.mean(axis=1), abs=1e-8)
    assert table["gain_sd"].tolist() == approx(gains.std(axis=1, ddof=1), abs=1e-8)


@pytest.mark.parametrize(
    "model", [helpers.linear_model(), make_pipeline(StandardScaler(), LinearRegression())]
)
def test_pipelines_with_or_without_an_encoder_match_least_squares(model):
    X, y = slow_way.random_table(0)
    pd.testing.assert_frame_equal(
        helpers.ablation(model, X, y, SETS), helpers.ablation(LinearRegression(), X, y, SETS)
    )


def test_any_regressor_with_groups_agrees_with_scikit_learn():
    X, y = slow_way.random_table(0)
    how = {"cv": LeaveOneGroupOut(), "groups": X["kind"]}
    row = helpers.ablation(TREES, X, y, [["a", "b"]], **how).loc["a + b"]
    assert row["cv_r2"] == approx(r2_score(y, cross_val_predict(TREES, X[["a", "b"]], y, **how)))
    peer = cross_validate(TREES, X[["a", "b"]], y, return_train_score=True, **how)
    assert row["train_r2"] == approx(peer["train_score"].mean())


@pytest.mark.parametrize(
    "model", [LinearRegression(), make_pipeline(LinearRegression()), helpers.linear_model()]
)
def test_mixed_scales(model):
    X = pd.DataFrame({"x1": np.arange(8) * 1e6, "x2": [0, 1, 1, 0, 0, 1, 1, 0]})
    assert helpers.ablation(model, X, 5 * X["x2"], [["x1", "x2"]])["cv_r2"].item() == approx(1)


@pytest.mark.parametrize("model", [LinearRegression(), TREES])
def test_all_sets_use_the_same_rows(model):
    X, y = slow_way.random_table(0)
    X.loc[:9, "b"], X.loc[50:, "e"] = np.nan, np.nan
    table = helpers.ablation(model, X, y, SETS)
    assert set(table["n"]) == {80}
    pd.testing.assert_frame_equal(table, helpers.ablation(model, X[10:], y[10:], SETS))


def test_parallel_fits_keep_scikit_learns_settings():
    X, y = slow_way.random_table(0)
    by_name = make_column_transformer(("passthrough", ["a"]))  # needs the scaler to give a table
    model = make_pipeline(StandardScaler(), by_name, LinearRegression())
    with config_context(transform_output="pandas"):
        table = helpers.ablation(model, X, y, [["a", "b"]], n_jobs=2)
    expected = slow_way.r2(slow_way.matrix(X[["a"]]), y, list(slow_way.FIVE_FOLDS.split(X)))
    assert table["cv_r2"].item() == approx(expected)


def test_long_work_shows_progress(monkeypatch, capsys):
    helpers.ablation(TREES, *slow_way.random_table(0), SETS)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(ablation, "_SECONDS_BEFORE_PROGRESS", 0)
    helpers.ablation(TREES, *slow_way.random_table(0), SETS)
    assert "15/15" in capsys.readouterr().err


def test_a_local_dask_cluster_gives_the_same_table():
    from distributed import Client, get_task_stream

    X, y = slow_way.random_table(0)
    cluster = {"n_workers": 2, "processes": False, "dashboard_address": None, "host": "127.0.0.1"}
    with (
        Client(protocol="tcp", **cluster),
        joblib.parallel_config("dask"),
        get_task_stream() as tasks,
    ):
        on_dask = helpers.ablation(TREES, X, y, SETS, n_jobs=-1)
    assert tasks.data
    pd.testing.assert_frame_equal(on_dask, helpers.ablation(TREES, X, y, SETS))


def test_a_misspelt_column_gets_the_nearest_name(carseats):
    with pytest.raises(ValueError, match="Did you mean 'Price'"):
        helpers.ablation(TREES, *carseats, [["prise"]])
