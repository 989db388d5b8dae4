import numpy as np
from pytest import approx

from .running import real, real_and_simulated, run

OTHER_SETTINGS = {"seed": 1, "test_size": 0.4}


@real_and_simulated
def test_findings(simulated):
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
def test_figures():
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
