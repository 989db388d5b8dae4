from pytest import approx

from .running import run

OTHER_SETTINGS = {"lag": 7, "test_days": 30}


def test_findings():
    n = run("03")
    assert (n.book_trend.coef_[0], n.book_lag.coef_[0]) == approx((3.3306, 0.4759), abs=5e-5)
    assert n.days_spanned == len(n.traffic) == 747
    assert (n.trend_r2, n.lag_r2, n.lag_correlations[7] ** 2) == approx(
        (0.152, 0.284, 0.619), abs=5e-4
    )
    assert n.lag_slopes["fill with 0"] < n.lag_slopes["drop the row"] == approx(0.5330, abs=5e-5)
    assert n.lag_correlations.nlargest(3).index.tolist() == [7, 14, 1]
    assert n.errors.tolist() == approx([7639, 9897, 9363, 3214, 1988], abs=0.5)
    assert n.gappy.index[1].day_name() == "Sunday"
    assert (n.back_filled.nunique(axis=1) == 1).tolist() == [True, False, True, False]
    assert n.leak["empty lags back-filled"] > n.leak["empty lags dropped"] + 0.03
