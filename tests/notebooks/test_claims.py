"""What the prose and figure titles claim, checked on each notebook's own variables.

Exact values come from independent calculations with pandas, scikit-learn and R.
"""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from helpers import datasets
from helpers.course import Lesson, notebooks

real = pytest.mark.remote_data
real_and_simulated = pytest.mark.parametrize("simulated", [pytest.param(False, marks=real), True])
SIZES = ["Tonnage", "passengers", "length", "cabins"]


@cache
def run(number, simulated=False):
    def every_slider_position(self, draw, label, options, start, alt):
        names["slider_titles"] = {value: draw(value).get_suptitle() for value in options}

    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Lesson, "show", lambda *_, **__: None)
        patch.setattr(Lesson, "explore", every_slider_position)
        if simulated:
            patch.setattr(datasets, "_remote_texts", lambda *_: None)
        for cell in notebooks.read(*notebooks.paths([number])).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    assert len(set(names["slider_titles"].values())) > 3
    return SimpleNamespace(**names)


@real_and_simulated
def test_01_findings(simulated):
    n = run("01", simulated)
    assert n.complete_days.equals(n.stations)
    assert n.ranking.index.tolist() == n.five
    assert n.ranking["r"].iloc[2] > 0.7 > 0.55 > n.ranking["r"].iloc[3]
    assert np.ptp(n.trial["test"]) < 5
    test = n.shuffled["test"]
    assert test["weakest station"] < 15 < 70 < test["best station"] < test["best two"]
    assert test["best three"] - test["best two"] < 1.5
    assert (test[list(n.date_sets)] > test["all five"]).all()
    assert n.extras["test"].iloc[1] < test["five + all three"]
    assert n.has_neighbour > 0.8
    assert n.difference.min() < -2 < 2 < n.difference.max()
    shuffled, boosting, linear = (n.unseen[column] for column in n.unseen)
    assert boosting["five + all three"] < shuffled["five + all three"] - 5
    assert boosting["five + all three"] < boosting["all five"] + 0.5
    assert boosting["best two"] > boosting["all five"] - 0.5
    assert linear["best two"] > boosting.max() - 0.5
    assert n.unscaled_score == approx(test["five + all three"], abs=0.2)
    assert (n.suspect.sum(), len(n.frozen_coast)) == (150, 1)


@real
def test_01_figures():
    n = run("01")
    assert n.ranking["r"].tolist() == approx([0.8727, 0.8309, 0.7959, 0.4548, 0.2986], abs=5e-5)
    training = [15.52, 79.10, 90.19, 91.27, 92.91, 93.97, 93.42, 93.89, 94.19]
    assert n.shuffled["training"].tolist() == approx(training, abs=0.01)
    test = [9.43, 77.07, 85.30, 85.06, 86.45, 89.35, 87.59, 88.61, 90.00]
    assert n.shuffled["test"].tolist() == approx(test, abs=0.15)  # a model seed moves these by 0.1
    assert n.shuffled["test"].idxmax() == "five + all three"
    assert n.unseen.iloc[:, 1].tolist() == approx([70.4, 79.5, 79.3, 76.0, 75.6], abs=0.15)
    assert n.unseen.iloc[1, 2] == approx(80.2, abs=0.05)
    assert n.extras["test"].iloc[1] == approx(67, abs=1)


@real_and_simulated
def test_02_findings(simulated):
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
def test_02_figures():
    n = run("02")
    assert n.vifs["vif"].tolist() == approx([1.904, 31.926, 34.538, 6.862, 25.920, 3.038], abs=5e-4)
    assert n.share.iloc[6] == approx(69.6, abs=0.05)
    scores = [n.remedies[name] for name in ("no remedy", "drop high VIFs", "cabins alone")]
    assert scores == approx([0.92, 0.80, 0.90], abs=0.015)


def test_03():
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


def test_04():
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


def test_05():
    n = run("05")
    expected = [-0.8317, -0.8042, -0.7754, -0.7714, 0.5793, 0.5635, 0.4203]
    assert n.ranking["r"].tolist() == approx(expected, abs=5e-5)
    assert (n.ranking.index[0], n.ranking.index[-1]) == ("weight", "acceleration")
    assert {*n.pairs["first"], *n.pairs["second"]} == {
        "cylinders",
        "displacement",
        "horsepower",
        "weight",
    }
    assert n.correlations.loc["weight", "cylinders"] < 0.9
    assert n.dropped_in_reverse == ["displacement", "cylinders"]
    assert n.pruner.dropped_["in_favour_of"].to_dict() == {"displacement": "weight"}
    assert n.costs["cv_r2"].tolist() == approx([0.810, 0.759, 0.809], abs=0.002)
    assert n.honest_scores.mean() == approx(0.809, abs=0.005)
    assert n.leaky.mean() > 0.2 > 0 > n.sound.mean()
    assert (n.article_count, len(n.tricky_pairs)) == (1, 6)
    assert (
        n.by_origin["Japan"] - n.by_origin["Europe"]
        < (n.by_origin["Europe"] - n.by_origin["USA"]) / 2
    )


@real_and_simulated
def test_06_findings(simulated):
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
def test_06_figures():
    n = run("06")
    assert n.check.table.index[~n.check.table["ok"]].tolist() == ["normality", "collinearity"]
    assert n.comparison.loc["backward, AIC", "keeps"] == "Tonnage, passengers, length, cabins"
    assert (n.covered["ships held out"] > n.covered.index).all()
    assert (n.covered.loc[0.9] >= 0.9).all()


def test_07():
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
