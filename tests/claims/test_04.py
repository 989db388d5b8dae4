import numpy as np
from pytest import approx

from .running import run

OTHER_SETTINGS = {"seed": 1, "test_size": 0.4, "max_power": 3}


def test_findings():
    n = run("04")
    assert n.covariances.where(~np.eye(11, dtype=bool)).stack().idxmax() == ("CompPrice", "Price")
    assert n.covariances.min(axis=None) < 0
    articles = {"Advertising × Education", "Advertising × US", "Price × Age", "Age × Good"}
    assert articles.isdisjoint(n.pair_scores.nlargest(5).index)
    assert n.reduced_r2 < n.training_r2(n.with_pairs) < n.power_scores.max()
    limits = n.repeats[["full_r2", "full_rmse", "reduced_r2"]].quantile([0.025, 0.975]).T.to_numpy()
    # Both sets of 1,000 splits are random, so their quantiles differ a little.
    assert limits.ravel() == approx([0.860, 0.888, 0.953, 1.036, 0.685, 0.741], abs=0.005)
    assert n.with_junk["train_r2"].is_monotonic_increasing
    assert n.with_junk["gain"].iloc[-1] < -0.02
    assert np.sort(n.on_training_rows["train_gain"]) == approx(
        np.sort(n.pair_scores - n.reduced_r2), abs=1e-10
    )
    assert (n.search["cv_gain"] > 0).sum() == 6
    assert (n.lucky_gains >= n.real_gain).mean() == approx(0.87, abs=0.04)
    assert n.worth.loc["CompPrice", "gain"] > 0.15 > 0.005 > n.worth.loc["best pair", "gain"]
    leaders = n.full_search[["first", "second"]][:2].to_numpy().tolist()
    assert leaders == [["CompPrice", "Income"], ["Income", "Advertising"]]
    assert 0.05 < n.full_search["p_search"].min() < 0.15 < n.power_search["p_search"].min()
    planted = n.planted_search(0.4)
    assert planted[["first", "second"]][:2].to_numpy().tolist() == [
        ["Price", "Age"],
        ["CompPrice", "Age"],
    ]
    assert planted.loc[0, "p_search"] < 0.01
