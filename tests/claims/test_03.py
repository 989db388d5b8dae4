from pytest import approx
from statsmodels.formula.api import ols

from tools.claims.lesson_03 import errors_at_origins

from ..answers import marking_tests
from .running import comparison_tests, outputs_with, run, setting_tests

OTHER_SETTINGS = {"lag": 7, "test_days": 30}


def test_walkthrough():
    n = run("03")
    assert (n.book_trend.coef_[0], n.book_lag.coef_[0]) == approx((3.3306, 0.4759), abs=5e-5)
    both = ols("Hardcover ~ time + lag_1", n.books).fit()
    assert n.book_both.coef_ == approx(both.params.iloc[1:].tolist())
    assert n.book_both.coef_ == approx([3.35, -0.03], abs=0.005)
    lower, fitted, higher = n.squared_errors.values()
    assert lower > fitted < higher
    assert n.days_spanned == len(n.traffic) == 747
    r2 = n.trend_r2, n.lag_model.score(n.X, n.y), n.lag_correlations[7] ** 2
    assert r2 == approx((0.152, 0.284, 0.619), abs=5e-4)
    assert n.lag_slopes["zero"] + 0.04 < n.lag_slopes["drop"] == approx(0.5330, abs=5e-5)
    assert n.X.index.equals(n.y.index)
    by_weekday = n.fitted_lag.groupby(n.X.index.day_of_week).mean()
    assert (n.y.groupby(n.y.index.day_of_week).mean().idxmin(), by_weekday.idxmin()) == (6, 0)


def test_second_look():
    n = run("03")
    assert n.lag_correlations.nlargest(3).index.tolist() == [7, 14, 1]
    assert n.errors["MAE"].tolist() == approx([7639, 9897, 9363, 3214, 1988], abs=0.5)
    assert (n.errors.loc["same as last week"] < n.errors[:2].min() / 2).all()
    assert set(n.errors.idxmin()) == {"trend, lags, weekday"}
    assert (n.errors.iloc[1] > n.errors.iloc[2]).tolist() == [True, False]
    by_weekday = n.misses.abs().groupby(n.misses.index.day_of_week).mean()
    copying, hedging = by_weekday["same as yesterday"], by_weekday["article's lag"]
    assert copying[[2, 3]].max() < hedging[[2, 3]].min()
    assert copying.max() > hedging.max()
    assert by_weekday.loc[6, "trend, lags, weekday"] < hedging[6] / 3
    assert n.gappy.index[1:3].day_name().tolist() == ["Sunday", "Wednesday"]
    assert (n.compared["time_step"] - n.compared["by_arange"]).tolist() == [0, 0, 2, 2]
    assert (n.back_filled.nunique(axis=1) == 1).tolist() == [True, False, True, False]
    assert n.leaky_r**2 > n.honest_r**2 + 0.03


def test_other_times_of_year_differ_as_the_text_says():
    maes = [errors["MAE"] for errors in errors_at_origins(run("03"))]
    assert sum(mae["same as last week"] > mae.iloc[:2].min() / 2 for mae in maes) >= 4
    assert {mae["article's lag"] < mae["same as yesterday"] for mae in maes} == {True, False}


def test_another_lag_is_not_called_the_articles():
    shown = "".join(outputs_with(3, {"lag": 7}))
    assert "echoes the series, 7 days late" in shown
    assert "lag 7 alone" in shown
    assert "Last week's value beats both of the article's models" in shown


test_a_comparison_holds_elsewhere = comparison_tests(3)
test_it_runs_at_the_ends_of_each_range = setting_tests(3)
test_an_answer_is_marked_rightly = marking_tests(3)
