"""The additive model on simulated tables, where the right answer is known."""

import numpy as np
import pandas as pd
from pytest import approx

import helpers

SHIFTS = pd.Series({"p": -3.0, "q": -1.0, "r": 1.0, "s": 3.0})


def test_an_effects_band_holds_the_truth_nine_times_in_ten():
    X, held = pd.DataFrame({"kind": SHIFTS.index.repeat(50)}), []
    for seed in range(100):
        y = X["kind"].map(SHIFTS) + np.random.default_rng(seed).normal(size=len(X))
        band = helpers.AdditiveModel().fit(X, y).effects("kind").loc[SHIFTS.index]
        held.append(SHIFTS.between(band["low"], band["high"]))
    assert np.mean(held) == approx(0.9, abs=0.05)  # three standard errors


def test_a_curves_band_holds_the_truth_and_says_something():
    X, held, widths = pd.DataFrame({"x": np.linspace(-2, 2, 300)}), [], []
    for seed in range(30):
        y = np.sin(2 * X["x"]) + np.random.default_rng(seed).normal(0, 0.5, len(X))
        band = helpers.AdditiveModel().fit(X, y).effects("x")
        truth = np.sin(2 * band.index.to_series())
        held.append(truth.between(band["low"], band["high"]).mean())
        widths.append((band["high"] - band["low"]).mean())
    assert 0.8 < np.mean(held) < 0.99
    assert max(widths) < 2 * 1.645 * 0.5 / np.sqrt(10)  # what a mean of ten rows would give


def test_a_few_wrong_targets_count_in_the_average_but_do_not_bend_the_curve():
    """They lie within the target's usual range, so only the other columns give them away."""
    X, errors, of_a_line = pd.DataFrame({"x": np.linspace(-1, 1, 400)}), [], []
    truth = 20 * X["x"]
    for seed in range(5):
        random = np.random.default_rng(seed)
        y = truth + random.normal(size=len(X))
        y[random.choice(100, 8, replace=False)] += 30
        predicted = helpers.AdditiveModel().fit(X, y).predict(X)
        assert predicted.mean() == approx(y.mean())
        errors.append(np.std(predicted - truth))
        of_a_line.append(np.std(np.polynomial.Polynomial.fit(X["x"], y, 1)(X["x"]) - truth))
    assert np.mean(errors) < np.mean(of_a_line) / 2


def test_a_skewed_target_is_predicted_at_its_mean_and_not_its_median():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.uniform(-1, 1, (4000, 2)))
    median = np.exp(X.sum(axis=1))
    model = helpers.AdditiveModel().fit(X, median * random.lognormal(0, 0.8, len(X)))
    assert np.mean(model.predict(X) / median) == approx(np.exp(0.8**2 / 2), rel=0.06)
