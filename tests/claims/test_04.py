import numpy as np
from pytest import approx

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests

OTHER_SETTINGS = {"seed": 1, "test_size": 0.4, "max_power": 3}


def test_walkthrough():
    n = run("04")
    assert n.covariances.where(~np.eye(11, dtype=bool)).stack().idxmax() == ("CompPrice", "Price")
    assert n.covariances.min(axis=None) < 0
    assert n.lines["rich town ($110,000)"] @ [-1, 1] > 1.3 * n.lines["poor town ($30,000)"] @ [
        -1,
        1,
    ]
    articles = {"Advertising × Education", "Advertising × US", "Price × Age", "Age × Good"}
    assert articles.isdisjoint(n.pair_scores.nlargest(5).index)
    assert n.reduced_r2 < n.training_r2(n.with_pairs) < n.power_scores.max()
    limits = n.ranges[["full_r2", "full_rmse", "reduced_r2"]].T.to_numpy()
    # Both sets of 1,000 splits are random, so their quantiles differ a little.
    assert limits.ravel() == approx([0.860, 0.888, 0.953, 1.036, 0.685, 0.741], abs=0.005)


def test_second_look():
    n = run("04")
    assert n.with_junk["train_r2"].is_monotonic_increasing
    assert n.with_junk["gain"].iloc[1:].max() < -0.005
    gains = np.sort(n.pair_scores - n.reduced_r2)
    assert np.sort(n.on_training_rows["train_gain"]) == approx(gains, abs=1e-10)
    assert (n.search["cv_gain"] > 0).sum() == 6
    assert n.search["cv_gain"].max() < 0.002
    assert not (n.reduced["Good"] * n.reduced["Medium"]).any()
    assert [n.share_as_good, n.search.loc[0, "p_search"]] == approx([0.87] * 2, abs=0.04)
    assert n.worth.loc["CompPrice", "gain"] > 0.15 > 0.005 > n.worth.loc["best pair", "gain"]
    assert n.named["p_search"].item() == approx(0.0055, abs=0.0044)  # its t test gives 0.0055
    runner_up = n.full_search.loc[1]
    assert runner_up[["first", "second"]].tolist() == ["Income", "Advertising"]
    assert runner_up["cv_gain"] == approx(n.named["cv_gain"].item())
    assert runner_up["p_search"] == approx(0.25, abs=0.05)
    assert 0.05 < n.full_search["p_search"].min() < n.power_search["p_search"].min()
    planted = n.planted_search(0.4)
    assert (planted["first"] + " " + planted["second"])[:2].tolist() == [
        "Price Age",
        "CompPrice Age",
    ]
    assert planted.loc[0, "cv_gain"] > 2 * planted.loc[1, "cv_gain"]
    assert planted.loc[0, "p_search"] < 0.01
    assert not n.slider[0].startswith("Price × Age")
    assert "product" in n.original


test_an_answer_is_marked_rightly = marking_tests(4)
test_a_comparison_holds_elsewhere = comparison_tests(4)
test_it_runs_at_the_ends_of_each_range = setting_tests(4)
