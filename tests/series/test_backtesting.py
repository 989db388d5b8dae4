import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

import helpers

TREE = DecisionTreeRegressor(max_depth=3, random_state=0)
MODELS = [LinearRegression(), TREE, helpers.TrendPlusResiduals(TREE)]


def calendar(dates):
    return pd.DataFrame({"time": np.arange(len(dates)), "weekend": dates.day_of_week >= 5})


@pytest.fixture
def traffic():
    return helpers.load_dataset("tunnel")["NumVehicles"][:120].astype(float)


def plain_forecast(model, history, horizon):
    def table(series):
        known = calendar(series.index).set_axis(series.index).astype(float)
        return known.assign(lag_2=series.shift(2), lag_7=series.shift(7))

    fitted = clone(model).fit(table(history)[7:], history[7:])
    for _ in range(horizon):
        date = history.index[-1] + pd.Timedelta(days=1)
        history = history.reindex([*history.index, date])
        history[date] = fitted.predict(table(history)[-1:])[0]
    return history[-horizon:]


@pytest.mark.parametrize("model", MODELS)
def test_agrees_with_a_plain_loop(traffic, model):
    how = {"horizon": 9, "lags": [2, 7], "features": calendar}
    result = helpers.backtest(model, traffic, test_size=12, every=3, **how)
    assert result.forecasts["origin"].unique().tolist() == traffic.index[107:119:3].tolist()
    for origin, rows in result.forecasts.groupby("origin"):
        expected = plain_forecast(model, traffic[:origin], len(rows))
        assert rows["date"].tolist() == expected.index.tolist()
        assert rows["model"].tolist() == approx(expected.tolist(), rel=1e-9)
        assert rows["actual"].tolist() == traffic[expected.index].tolist()
        assert set(rows["naive"]) == {traffic[origin]}
        assert (
            rows["seasonal_naive"].tolist() == np.resize(traffic[:origin][-7:], len(rows)).tolist()
        )
    first = result.forecasts.query("horizon == 1")
    assert result.errors.loc[1, "model"] == approx((first["model"] - first["actual"]).abs().mean())
    future = helpers.forecast(model, traffic, **how)
    assert future.to_dict() == approx(plain_forecast(model, traffic, 9).to_dict(), rel=1e-9)


@pytest.mark.parametrize("refit_every", [1, 4])
@pytest.mark.parametrize("model", MODELS)
def test_nothing_after_an_origin_reaches_its_forecasts(traffic, model, refit_every):
    traffic = traffic.drop(traffic.index[[50, 101, 104]])
    origin = pd.Timestamp("2004-02-13")  # itself a gap
    how = {"horizon": 10, "test_size": 20, "lags": [1, 7], "features": calendar}
    before, after = (
        helpers.backtest(model, series, refit_every=refit_every, **how).forecasts
        for series in (traffic, traffic.where(traffic.index <= origin, -1e6))
    )
    early = before["origin"] <= origin
    assert (before["origin"] == origin).sum() == 10
    pd.testing.assert_frame_equal(
        before[early].drop(columns="actual"), after[early].drop(columns="actual")
    )
    assert (before.loc[~early, "naive"] != after.loc[~early, "naive"]).all()


def test_tunnel_figures():
    def trend_and_weekday(dates):
        return pd.DataFrame({"time": np.arange(len(dates)) * 1e9, "weekday": dates.day_name()})

    traffic = helpers.load_dataset("tunnel")["NumVehicles"][::-1]
    result = helpers.backtest(
        LinearRegression(),
        traffic,
        test_size=90,
        lags=[1, 7],
        features=trend_and_weekday,
        refit_every=90,
    )
    assert result.mae.tolist() == approx([1988, 9363, 3214], abs=0.5)


def test_intervals_cover_what_they_promise():
    noise = np.random.default_rng(0).normal(size=1500)
    result = helpers.backtest(
        LinearRegression(), pd.Series(noise), horizon=2, test_size=1000, lags=1
    )
    assert result.margins(0.9).tolist() == approx([1.645] * 2, abs=0.1)
    assert result.coverage(0.9)["coverage"].tolist() == approx([0.9] * 2, abs=0.03)
    # Nine errors must be known first, and two-step errors are known a step later.
    assert result.coverage(0.9)["n"].tolist() == [1000 - 9, 999 - 10]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "nothing to go on"),
        ({"lags": 1, "test_size": 500}, "spans only 120"),
        ({"lags": 100}, "Too few rows"),
        ({"lags": 1, "horizon": 0}, "horizon must be"),
        ({"features": lambda dates: calendar(dates)[1:]}, "one row per date"),
    ],
)
def test_refusals(traffic, arguments, message):
    with pytest.raises(ValueError, match=message):
        helpers.backtest(LinearRegression(), traffic, **arguments)


def test_a_repeated_date_is_named(traffic):
    with pytest.raises(ValueError, match=r"2003-11-01.* is repeated"):
        helpers.backtest(LinearRegression(), pd.concat([traffic, traffic[:1]]), lags=1)


@pytest.mark.parametrize("model", MODELS)
def test_a_table_of_features_gives_what_a_function_does(traffic, model):
    table = calendar(traffic.index).set_axis(traffic.index)
    how = {"horizon": 5, "test_size": 10, "lags": [1], "refit_every": 4}
    pd.testing.assert_frame_equal(
        helpers.backtest(model, traffic, features=table[::-1], **how).forecasts,
        helpers.backtest(model, traffic, features=calendar, **how).forecasts,
    )
    with pytest.raises(ValueError, match="'time' is missing on 2004-02-29"):
        helpers.forecast(model, traffic, features=table)
    with pytest.raises(ValueError, match="the series itself"):
        helpers.backtest(model, traffic, features=table.join(traffic))


@pytest.mark.parametrize("level", [0.5, 0.9, 0.95])
def test_coverage_agrees_with_sorting_the_errors_at_each_origin(traffic, level):
    result = helpers.backtest(LinearRegression(), traffic, horizon=3, test_size=70, lags=1)
    for horizon, rows in result.forecasts.groupby("horizon"):
        misses, held = (rows["model"] - rows["actual"]).abs(), []
        for origin, miss in zip(rows["origin"], misses, strict=True):
            known = sorted(misses[rows["date"] <= origin])
            rank = math.ceil((len(known) + 1) * Fraction(str(level)))
            if rank <= len(known):
                held.append(miss <= known[rank - 1])
        assert result.coverage(level).loc[horizon].tolist() == approx([np.mean(held), len(held)])
