from pytest import approx

from .running import run

OTHER_SETTINGS = {"seed": 1, "test_days": 180, "horizon": 14, "level": 0.8}


def test_findings():
    n = run("07")
    assert n.by_week.mean(axis=1).agg(["idxmax", "idxmin"]).tolist() == [4, 6]
    assert n.by_year[2004].idxmin() == n.by_year[2005].idxmin() == 1
    assert (n.by_year.loc[7] < n.by_year.loc[[6, 8]].min()).sum() == 2
    assert n.spectrum.nlargest(2).index.tolist() == approx([7, 3.5], abs=0.02)
    assert n.added.abs().nlargest(5).index.tolist() == [7, 1, 6, 8, 14]
    assert n.replay.forecasts["model"].tolist() == approx(n.by_hand)
    assert n.weekly_errors[:4].is_monotonic_decreasing
    assert n.weekly_errors["3 pairs"] == approx(n.weekly_errors["indicators"])
    assert (n.deepest["holiday"] != "").mean() > 0.5
    assert n.extrapolations["boosted trees"].nunique() == 1
    assert n.extrapolations["straight line"][-90:].mean() > n.history[-90:].mean()
    assert n.hybrid.predict(n.calendar) == approx(n.summed)
    assert n.winner == "+ yearly waves"
    assert 0.97 < n.validation[n.winner] / n.validation["+ holidays"] < 1
    assert n.validation["hybrid, calendar only"] > 1.3 * n.validation[n.winner]
    chosen, last_week, simple = n.final
    assert (last_week, simple) == approx((3214, 1988), abs=0.5)
    assert n.error_without_waves < chosen < last_week
    assert simple < chosen
    assert not n.vehicles.index[-90:].isin(n.holiday_dates).any()
    errors = n.long_range.errors
    assert (errors[["model", "naive", "seasonal_naive"]].idxmin(axis=1) == "model").all()
    assert errors.loc[28, "model"] > errors.loc[1, "model"]
    assert len(n.outlook) == 28
    assert n.margins[-1] > n.margins[0]
    assert n.by_week_ahead.between(0.9, 0.96).all()
