import numpy as np
from pytest import approx

from .running import real, real_and_simulated, run

OTHER_SETTINGS = {"seed": 1, "vif_threshold": 10, "top_lines": 3}
SIZES = ["Tonnage", "passengers", "length", "cabins"]


@real_and_simulated
def test_findings(simulated):
    n = run("02", simulated)
    assert (n.name_counts == 1).mean() > 0.8
    assert n.correlations.loc[SIZES, [*SIZES, "crew"]].min(axis=None) > 0.85
    assert n.correlations["crew"].drop("crew").idxmax() == "cabins"
    assert n.vifs["vif"].tolist() == approx(n.vifs["by_hand"].tolist())
    assert n.vifs.index[n.vifs["vif"] >= 5].tolist() == SIZES
    assert n.pruner.dropped_.index[-1] == "cabins"
    assert n.pruner.get_feature_names_out().tolist() == list(n.remaining)
    assert np.ptp(n.components.loc["first", SIZES]) < 0.05
    assert (n.lasso.coef_ == 0).any()
    assert abs(n.fitted_lists["gain"]).max() < 0.005
    assert max(n.remedies, key=n.remedies.get) == "no remedy"
    assert sorted(n.remedies.values())[1] > n.remedies["drop high VIFs"] + 0.03
    mean, spread = n.bootstrap.mean(), n.bootstrap.std()
    assert mean["with the other five"] < 0 < mean["passengers alone"]
    assert spread["with the other five"] > 2 * spread["passengers alone"]
    assert spread["with the other five"] > -0.15 * mean["with the other five"]
    assert spread["typical crew"] < 0.03 * mean["typical crew"]


@real
def test_figures():
    n = run("02")
    assert n.vifs["vif"].tolist() == approx([1.904, 31.926, 34.538, 6.862, 25.920, 3.038], abs=5e-4)
    assert n.share.iloc[6] == approx(69.6, abs=0.05)
    scores = [n.remedies[name] for name in ("no remedy", "drop high VIFs", "cabins alone")]
    assert scores == approx([0.92, 0.80, 0.90], abs=0.015)
