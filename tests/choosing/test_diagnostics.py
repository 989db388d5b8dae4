import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from pytest import approx
from scipy.stats import f_oneway
from statsmodels.stats import diagnostic, stattools

import helpers
from helpers.choosing import checks

from .. import slow_way


@given(slow_way.seeds)
def test_agrees_with_statsmodels(seed):
    X, y = slow_way.random_table(seed)
    check, peer = (
        helpers.check_model(X, y, ordered=True),
        sm.OLS(y.to_numpy(), slow_way.matrix(X)).fit(),
    )
    thirds = pd.Series(peer.resid).groupby(pd.qcut(peer.fittedvalues, 3))
    distances = [(third - third.median()).abs() for _, third in thirds]  # Brown and Forsythe's
    by_features = diagnostic.het_breuschpagan(peer.resid, peer.model.exog)[1]
    expected = {
        "residual pattern": diagnostic.linear_reset(peer, 3, use_f=True).pvalue,
        "unequal variance": min(1, 2 * by_features, 2 * f_oneway(*distances).pvalue),
        "normality": stattools.jarque_bera(peer.resid)[1],
        "autocorrelation": diagnostic.acorr_ljungbox(peer.resid, [10])["lb_pvalue"].item(),
    }
    assert check.table["p_value"].dropna().to_dict() == approx(expected, abs=1e-8)
    influence = peer.get_influence()
    assert check.rows["cooks_distance"].tolist() == approx(influence.cooks_distance[0], abs=1e-8)
    assert check.table["value"].iloc[0] == approx(1 - influence.ess_press / peer.centered_tss)
    assert (check.r2, check.adjusted_r2) == approx((peer.rsquared, peer.rsquared_adj))


@pytest.mark.remote_data
def test_ships_as_in_r(ships):
    names = helpers.load_dataset("cruise_ships")["Ship_name"]
    check = helpers.check_model(*(part.set_axis(names) for part in ships))
    assert (check.r2, check.adjusted_r2) == approx((0.92446, 0.92146), abs=5e-6)
    plain = sm.OLS(ships[1].to_numpy(), slow_way.matrix(ships[0])).fit()
    assert checks.spread_by_features(plain)[1] == approx(0.6044, abs=5e-5)
    thirds = check.rows["residual"].groupby(pd.qcut(check.rows["predicted"].to_numpy(), 3))
    assert thirds.std().tolist() == approx([0.42, 1.05, 1.24], abs=0.01)
    assert not check.table.loc["unequal variance", "ok"]
    assert check.table.loc["influence", "value"] == approx(0.208, abs=5e-4)
    assert "Conquest" in check.table.loc["influence", "verdict"]


def test_epoch_seconds_and_a_full_set_of_dummies_change_no_p_value():
    X, y = slow_way.random_table(0)
    X["t"] = np.arange(90)
    awkward = pd.get_dummies(X.assign(t=1_700_000_000 + 86_400 * X["t"]))
    plain, other = (
        helpers.check_model(table, y).table["p_value"].dropna() for table in (X, awkward)
    )
    assert other.tolist() == approx(plain.tolist(), abs=1e-8)


@pytest.mark.parametrize(
    ("fault", "spoil"),
    [
        ("actual against predicted", lambda x, e: np.cos(np.arange(len(x)) * np.pi)),
        ("residual pattern", lambda x, e: x**2 + e),
        ("unequal variance", lambda x, e: x + x * e),
        ("normality", lambda x, e: x + np.exp(e)),
        ("influence", lambda x, e: x + e + 200 * (x == x.max())),
        ("autocorrelation", lambda x, e: x + e.cumsum()),
    ],
)
def test_a_planted_fault_fails_its_check_and_gets_a_next_step(fault, spoil):
    x, noise = np.linspace(1, 10, 300), np.random.default_rng(0).normal(size=300)
    X = pd.DataFrame({"x": x}, index=pd.date_range("2024", periods=300))
    assert helpers.check_model(X, x + noise).table.loc[fault, "ok"]
    y = pd.Series(spoil(x, noise), X.index)
    row = helpers.check_model(X.sample(frac=1, random_state=0), y).table.loc[fault]
    assert not row["ok"]
    assert row["next_step"]


def test_a_level_with_one_row_and_a_model_with_one_flag():
    X, y = slow_way.random_table(0)
    X.loc[0, "kind"] = "alone"
    for table in (X, X[["a"]] > 0, X[[]]):
        check = helpers.check_model(table, y)
        assert check.table["value"].notna().all()
        assert len(check.figure().axes) == 6


def test_a_perfect_fit_is_refused():
    X, _ = slow_way.random_table(0)
    with pytest.raises(ValueError, match="no residuals"):
        helpers.check_model(X, 2 * X["a"])


@pytest.mark.parametrize("skewed", [False, True])
def test_equal_variance_fails_about_one_time_in_twenty(skewed):
    alarms = []
    for seed in range(100):
        X, _ = slow_way.random_table(seed, 150, factor=False)
        noise = np.random.default_rng([seed, 1]).normal(size=150)
        y = X["a"] + (np.exp(noise / 2) if skewed else noise)
        alarms.append(not helpers.check_model(X, y).table.loc["unequal variance", "ok"])
    assert np.mean(alarms) <= 0.115  # 0.05 and three standard errors


def test_one_check_can_be_drawn_alone():
    check = helpers.check_model(*slow_way.random_table(0), ordered=True)
    for name, verdict in check.table["verdict"].items():
        figure = check.figure(name)
        assert len(figure.axes) == 1
        assert figure.get_suptitle().split() == verdict.removesuffix(".").split()
