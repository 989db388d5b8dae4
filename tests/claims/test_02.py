import re

import numpy as np
from pytest import approx
from statsmodels.formula.api import ols

import helpers

from ..answers import marking_tests
from .running import comparison_tests, outputs_with, real, real_and_simulated, run, setting_tests

OTHER_SETTINGS = {"seed": 1, "vif_threshold": 10, "top_lines": 3}
SIZES = ["Tonnage", "passengers", "length", "cabins"]


@real_and_simulated
def test_walkthrough(simulated):
    n = run("02", simulated)
    assert n.overview["missing"].sum() == 0
    assert n.rows_per_level["Ship_name"] < 1.2 < 7 < n.rows_per_level["Cruise_line"] < 10
    assert n.line_counts.iloc[6] >= 10
    assert n.share.iloc[6] > 65
    assert n.correlations.loc[SIZES, [*SIZES, "crew"]].min(axis=None) > 0.85
    assert n.correlations["crew"].drop("crew").idxmax() == "cabins"
    assert n.cabins_r2 > 0.95
    assert n.vifs["cabins"] == approx(1 / (1 - n.cabins_r2))
    assert n.vifs.index[n.vifs >= 5].tolist() == SIZES
    assert list(n.low_vif) == ["Age", "passenger_density"]
    assert n.pruner.get_feature_names_out().tolist() == list(n.remaining)
    assert n.combined_vifs["vif"].max() < 5
    assert np.ptp(n.components.loc["first", SIZES]) < 0.05
    assert (n.lasso.coef_ == 0).any()
    assert abs(n.fitted_lists["gain"]).max() < 0.005
    assert n.with_line.loc["Cruise_line", "vif_per_df"] < 1.5


@real_and_simulated
def test_second_look(simulated):
    n = run("02", simulated)
    costs, best = n.costs, n.costs["no remedy"]
    assert costs.max() < best + 0.005
    assert costs["drop all high VIFs"] < 0.5 < costs["drop one at a time"] < costs["cabins alone"]
    assert n.pruner.dropped_.index[-1] == "cabins"
    assert "cabins" in helpers.VIFPruner(10).fit(n.features).get_feature_names_out()
    assert best - costs["one at a time, at 10"] < (best - costs["drop one at a time"]) / 2
    assert n.features.columns[2] == "passengers"
    mean, spread = n.bootstrap.mean(), n.bootstrap.std()
    assert n.bootstrap["alone"].min() > 0
    assert (n.bootstrap["beside the others"] < 0).mean() > 0.95
    assert spread["beside the others"] > 2 * spread["alone"]
    assert spread["typical crew"] < 0.03 * mean["typical crew"]
    (each, total), (each_later, total_later) = (
        map(float, re.findall(r"by ([\d.]+)", n.slider[r])) for r in (0, 0.99)
    )
    assert each_later > 5 * each
    assert total_later <= total


@real_and_simulated
def test_the_vif_and_the_bootstrap_are_reconciled(simulated):
    n = run("02", simulated)
    alone, full = (
        ols(f"crew ~ {terms}", n.ships).fit() for terms in ("passengers", "+".join(n.features))
    )
    degrees = np.sqrt(full.df_resid / alone.df_resid)
    textbook = full.bse["passengers"] / alone.bse["passengers"]
    assert n.overlap == approx(5.9, abs=0.05)
    assert n.overlap * n.better_fit == approx(textbook * degrees)
    # These standard errors let each ship's miss have its own size, and so close the gap.
    unequal = full.HC3_se["passengers"] / alone.HC3_se["passengers"]
    assert n.widening == approx(unequal, rel=0.1)
    is_large = n.ships["passengers"] > n.ships["passengers"].median()
    for fit in (alone, full):
        assert fit.resid[is_large].abs().mean() > 1.3 * fit.resid[~is_large].abs().mean()


@real
def test_the_title_follows_the_threshold():
    shown = "".join(outputs_with(2, {"vif_threshold": 50.0}))
    assert "Dropping at a VIF of 50 does no worse than using one column" in shown


@real
def test_figures():
    n = run("02")
    assert n.vifs.tolist() == approx([1.904, 31.926, 34.538, 6.862, 25.920, 3.038], abs=5e-4)
    assert n.share.iloc[6] == approx(69.6, abs=0.05)
    assert n.correlations.loc["length", "crew"] == approx(0.8959, abs=5e-5)
    names = ["no remedy", "drop one at a time", "cabins alone", "drop all high VIFs"]
    assert n.costs[names].tolist() == approx([0.92, 0.80, 0.90, 0.35], abs=0.015)
    assert n.costs["one at a time, at 10"] == approx(0.895, abs=5e-4)
    assert (n.bootstrap["beside the others"] < 0).sum() == 399


test_a_comparison_holds_elsewhere = comparison_tests(2)
test_it_runs_at_the_ends_of_each_range = setting_tests(2)
test_an_answer_is_marked_rightly = marking_tests(2)
