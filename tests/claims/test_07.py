import pandas as pd
from pytest import approx
from sklearn.linear_model import LinearRegression

from ..answers import marking_tests
from .running import run

OTHER_SETTINGS = {"seed": 1, "test_days": 180, "horizon": 14, "level": 0.8}


def test_features():
    n = run("07")
    assert n.by_weekday.agg(["idxmax", "idxmin"]).tolist() == ["Friday", "Sunday"]
    assert n.by_year[2004].idxmin() == n.by_year[2005].idxmin() == 1
    assert (n.by_year.loc[7] < n.by_year.loc[[6, 8]].min()).sum() == 2
    assert n.spectrum.nlargest(2).index.tolist() == approx([7, 3.5], abs=0.02)
    assert n.spectrum[n.spectrum.index < 3].idxmax() == approx(7 / 3, abs=0.02)
    assert n.added.abs().nlargest(5).index.tolist() == [7, 1, 6, 8, 14]
    assert n.replay.forecasts["model"].tolist() == approx(n.by_hand)
    assert {pd.Timestamp("2004-12-25"), pd.Timestamp("2005-03-27")} <= set(n.days[-270:])
    assert n.weekly_errors[:4].is_monotonic_decreasing
    assert n.weekly_errors["3 pairs"] == approx(n.weekly_errors["indicators"])
    assert (n.deepest["holiday"] != "").mean() > 0.5
    assert n.onwards["boosted trees"].nunique() == 1
    assert n.onwards["straight line"][-90:].mean() > n.history[-90:].mean() + 5_000
    assert n.hybrid.predict(n.calendar) == approx(n.summed)


def test_choosing():
    n = run("07")
    errors = n.validation
    assert n.winner == "+ yearly waves"
    assert errors.iloc[:4].diff().nsmallest(2).index.tolist() == ["+ lags 1 and 7", "+ holidays"]
    assert 0.97 < errors[n.winner] / errors["+ holidays"] < 1
    assert errors["linear, no lags"] == approx(4375, abs=0.5)
    assert errors["linear, no lags"] < errors["hybrid, no lags"] < errors["hybrid, with lags"]
    assert errors["hybrid, with lags"] > 5800 > 1.5 * errors["boosting, with lags"]
    assert (n.rows["model"] > n.rows["actual"]).mean() > 0.75
    before, counts = n.calendar.iloc[:-270], n.history.iloc[:-270]
    alone, together = (
        LinearRegression().fit(X, counts).coef_[0] for X in (before[["time"]], before)
    )
    assert alone > 1.5 * together
    chosen, yesterday, last_week, simple = n.final
    assert (yesterday, last_week, simple) == approx((9363, 3214, 1988), abs=0.5)
    assert max(simple, n.without_waves) < chosen < last_week
    assert not n.vehicles.index[-90:].isin(n.holiday_dates).any()


def test_weeks_ahead():
    n = run("07")
    validation, locked = n.on_validation.errors, n.on_locked.errors
    assert (validation["model"] < validation["seasonal_naive"]).all()
    assert (locked["model"] > locked["seasonal_naive"]).mean() > 0.8
    assert n.on_locked.mae[["model", "seasonal_naive"]].tolist() == approx([4278, 3575], abs=0.5)
    assert n.on_locked.mae["model"] == approx(n.on_validation.mae["model"], rel=0.05)
    assert n.on_locked.mae["seasonal_naive"] < 0.6 * n.on_validation.mae["seasonal_naive"]
    assert n.held.mean() > 0.93
    assert len(n.outlook) == 28
    assert n.margins.iloc[-1] > n.margins.iloc[0]


test_an_answer_is_marked_rightly = marking_tests(7)
