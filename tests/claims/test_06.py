import numpy as np
from pytest import approx

from .running import real, real_and_simulated, run

OTHER_SETTINGS = {"seed": 1, "n_resamples": 10, "level": 0.8}


@real_and_simulated
def test_findings(simulated):
    n = run("06", simulated)
    assert n.r2_by_junk["R²"].is_monotonic_increasing
    assert np.ptp(n.r2_by_junk["adjusted R²"]) < np.ptp(n.r2_by_junk["R²"]) / 4
    assert (n.useless["p"] < 0.05).mean() == approx(0.05, abs=0.025)
    assert abs(n.full_fit.tvalues["Age"]) < 2 < n.useless["t"].max() < n.full_fit.tvalues["cabins"]
    assert n.features["Age"].corr(n.crew) < -0.4
    assert n.first_step.idxmin() == n.forward.path_.loc[1, "feature"]
    scores = n.comparison["cross-validated R²"]
    assert n.comparison["keeps"].nunique() > 3
    assert np.ptp(scores) < 0.02
    assert scores.max() < scores["no selection"] + 0.005
    assert n.survival.index[n.survival.min(axis=1) > 0.95].tolist() == ["cabins"]
    assert n.ols(n.winners, n.crew).pvalues.drop("intercept").min() < 0.05
    assert n.after_search["nested"] < 0 < n.after_search["the search's own folds"]
    for name, (_, alphas) in n.grids.items():
        assert alphas[0] < n.tuning.loc[name, "best alpha"] < alphas[-1]
    unpenalised = n.held_out_r2(n.LinearRegression(), n.cluttered, n.crew)
    assert n.tuning.loc["lasso", "nested R²"] > (unpenalised + scores["no selection"]) / 2
    falls = n.learning.iloc[0] - n.learning.iloc[-1]
    assert abs(falls["6 features, held out"]) < 0.05 < 0.5 < falls["66 features, held out"]
    assert not n.check.table.loc[["normality", "collinearity"], "ok"].any()
    assert not n.car_check.table.loc["unequal variance", "ok"]
    usual, robust, bootstrap = n.standard_errors
    assert 1.25 * usual < robust == approx(bootstrap, rel=0.1)
    assert (n.covered.loc[0.9] > 0.9 - 0.05).all()  # two standard errors, on 158 ships


@real
def test_figures():
    n = run("06")
    assert n.check.table.index[~n.check.table["ok"]].tolist() == [
        "unequal variance",
        "normality",
        "collinearity",
    ]
    assert n.comparison.loc["backward, AIC", "keeps"] == "Tonnage, passengers, length, cabins"
    assert (n.covered["ships held out"] > n.covered.index).all()
    assert (n.covered.loc[0.9] >= 0.9).all()
