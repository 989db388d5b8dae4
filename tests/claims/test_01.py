import numpy as np
import pandas as pd
from pytest import approx
from statsmodels.formula.api import ols

from ..answers import marking_tests
from .running import comparison_tests, real, real_and_simulated, run, setting_tests

OTHER_SETTINGS = {"seed": 1, "test_size": 0.4}


@real_and_simulated
def test_walkthrough(simulated):
    n = run("01", simulated)
    assert n.complete_days.equals(n.stations)
    assert simulated or len(n.complete_days) < len(n.all_days) / 2
    lowland = ["TG588", "TG595", "TG596", "TG597"]
    assert n.correlations.loc[lowland, lowland].min(axis=None) > 0.7
    assert n.correlations.drop(lowland)[lowland].max(axis=None) < 0.6
    assert n.ranking.index.tolist() == n.five
    assert np.ptp(list(n.trial.values())) < 5
    assert simulated or n.trial["linear"] + 1 < min(n.trial["neighbours"], n.trial["boosting"])
    alone, together, dated = n.alone["test"], n.together["test"], n.dated["test"]
    assert alone["TG585"] < 15 < 66.6 < alone.iloc[1:].min()
    assert alone.max() + 2 < together["best two"] > together["best three"] - 1.5
    assert together["all five"] == approx(n.trial["boosting"])
    assert n.date_only.loc["day number", "test"] < n.date_only.loc["sine and cosine", "test"] / 1.8
    assert (dated > together["all five"]).all()
    assert dated.idxmax() == "five + all three" or simulated
    assert 1 < dated["five + month"] - together["all five"] < 2.5
    assert dated["five + day"] >= dated[["five + day_sin", "five + day_cos"]].max()
    assert n.in_time["test"].item() < dated["five + all three"] - (1 if simulated else 5)


@real_and_simulated
def test_second_look(simulated):
    n = run("01", simulated)
    assert n.has_neighbour.mean() > 0.8
    assert n.difference.min() < -2 < 2 < n.difference.max()
    assert n.difference.autocorr() > 0.5
    shuffled, boosting, linear = (n.unseen[column] for column in n.unseen)
    assert boosting["five + all three"] < shuffled["five + all three"] - 5
    assert boosting["five + all three"] < boosting["all five"] + 0.5
    assert boosting["best two"] > boosting["all five"] - 0.5
    assert linear["best two"] > boosting.max() - 0.5
    years = n.miss_by_year.loc[1977:]
    dates_help = years["boosting", "five + all three"] < years["boosting", "all five"]
    line_wins = years["linear", "best two"] < years["boosting", "best two"]
    assert set(dates_help) == set(line_wins) == {True, False}
    raw, encoded = n.date_only_by_year["test"]
    assert raw < 20 < 45 < encoded
    assert sum(abs(float(title.split()[-2])) > 0.5 for title in n.slider.values()) >= 3
    assert n.unscaled_score == approx(n.dated.loc["five + all three", "test"], abs=0.2)
    assert ((n.flags == 1).any(axis=1).sum(), len(n.frozen_coast)) == (150, 1)
    assert n.frozen_coast["TG588"].item() > 12


@real
def test_figures():
    n = run("01")
    assert n.ranking["r"].tolist() == approx([0.8727, 0.8309, 0.7959, 0.4548, 0.2986], abs=5e-5)
    table = pd.concat([n.alone[:2], n.together, n.dated[1:]])
    training = [15.52, 79.10, 90.19, 91.27, 92.91, 93.97, 93.42, 93.89, 94.19]
    assert table["training"].tolist() == approx(training, abs=0.01)
    test = [9.43, 77.07, 85.30, 85.06, 86.45, 89.35, 87.59, 88.61, 90.00]
    assert table["test"].tolist() == approx(test, abs=0.15)  # a model seed moves these by 0.1
    assert n.unseen.iloc[:, 1].tolist() == approx([79.5, 76.0, 75.6], abs=0.15)
    assert n.unseen.iloc[0, 2] == approx(80.2, abs=0.05)
    known, missing = n.stations[n.dates.year != 1983], n.stations.loc["1983"]
    line = ols("TG596 ~ TG588 + TG597", known).fit()
    miss = (missing["TG596"] - line.predict(missing)).abs().mean()
    assert n.miss_by_year.loc[1983, ("linear", "best two")] == approx(miss)
    assert n.in_time["test"].item() == approx(67, abs=1)
    assert n.date_only_by_year["test"].tolist() == approx([1, 67], abs=0.5)


test_a_comparison_holds_elsewhere = comparison_tests(1)
test_it_runs_at_the_ends_of_each_range = setting_tests(1)
test_an_answer_is_marked_rightly = marking_tests(1)
