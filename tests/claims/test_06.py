import re

import numpy as np
from pytest import approx

import helpers

from ..answers import marking_tests
from .running import comparison_tests, real, real_and_simulated, run, setting_tests

OTHER_SETTINGS = {"seed": 1, "n_resamples": 10, "level": 0.8}


@real_and_simulated
def test_choosing(simulated):
    n = run("06", simulated)
    rise = n.cluttered_fit.rsquared - n.full_fit.rsquared
    assert abs(n.cluttered_fit.rsquared_adj - n.full_fit.rsquared_adj) < rise / 2
    assert (n.useless["p"] < 0.05).mean() == approx(0.05, abs=0.025)
    assert abs(n.full_fit.tvalues["Age"]) < 2 < n.useless["t"].max() < n.full_fit.tvalues["cabins"]
    assert n.features["Age"].corr(n.crew) < -0.4
    first = helpers.StepwiseSelector().fit(n.features, n.crew).path_.loc[1, "feature"]
    assert n.first_step.idxmin() == first
    scores = n.comparison["cross-validated R²"]
    assert n.comparison["keeps"].nunique() > 3
    assert np.ptp(scores) < 0.02
    assert scores.max() < scores["no selection"] + 0.005
    assert n.survival.index[n.survival.min(axis=1) > 0.95].tolist() == ["cabins"]
    assert n.ols(n.winners, n.crew).pvalues.drop("intercept").min() < 0.05
    assert n.r2_score(n.crew, n.nested) == approx(n.in_one_call)
    assert n.in_one_call < 0 < n.own_folds
    rounds = [
        n.search.fit(n.noise.iloc[a], n.crew.iloc[a]).support_ for a, _ in n.folds.split(n.noise)
    ]
    assert len(set(map(tuple, rounds))) == 5
    (seen, unseen), (seen_later, unseen_later) = (
        [float(e.replace(",", "")) for e in re.findall(r"([\d,.]+) on", n.slider[degree])]
        for degree in (1, 10)
    )
    assert seen_later < seen
    assert unseen_later > 2 * unseen
    assert n.alphas[0] < n.tuned.best_params_["lasso__alpha"] < n.alphas[-1]
    assert n.curves["training"].is_monotonic_decreasing
    assert n.tuned_r2 > (n.unpenalised + scores["no selection"]) / 2 > n.unpenalised


@real_and_simulated
def test_checking(simulated):
    n = run("06", simulated)
    failed = n.check.table.index[~n.check.table["ok"]].tolist()
    assert failed == ["unequal variance", "normality", "collinearity"]
    assert n.spread["large"] > 2 * n.spread["small"]
    assert n.plain_test["coverage"].mean() > 0.9 - 0.05  # two standard errors, on 158 ships
    assert np.ptp(n.plain_test["width"]) < 0.1 * n.plain_test["width"].mean()
    assert n.plain_test.loc["small", "coverage"] > 0.95
    assert n.plain_test.loc["small", "below_zero"] > 0 == n.log_test["below_zero"].sum()
    assert n.log_test["width"].is_monotonic_increasing
    assert n.log_test.loc["small", "width"] < 0.7 * n.plain_test.loc["small", "width"]
    assert (n.log_test["coverage"] > 0.9 - 0.083).all()  # two standard errors, on 53 ships
    assert np.ptp(n.answers["crew"]) < 0.05 * n.answers["crew"].mean()


@real
def test_figures():
    n = run("06")
    assert (n.full_fit.rsquared, n.full_fit.rsquared_adj) == approx((0.92446, 0.92146), abs=5e-6)
    assert n.comparison.loc["backward", "keeps"] == "Tonnage, passengers, length, cabins"
    assert n.spread.tolist() == approx([0.42, 1.05, 1.24], abs=0.005)
    for selector in n.sequential, n.ours:
        assert list(selector.get_feature_names_out()) == ["passengers", "length", "cabins"]
    assert n.sisters["Ship_name"].iloc[0] == "Conquest"
    assert n.sisters["crew"].tolist() == [19.1, 11.6, 11.6, 11.6]
    assert n.sisters[["Cruise_line", "Tonnage"]].nunique().tolist() == [1, 1]


test_an_answer_is_marked_rightly = marking_tests(6)
test_a_comparison_holds_elsewhere = comparison_tests(6)
test_it_runs_at_the_ends_of_each_range = setting_tests(6)
