import numpy as np
import pandas as pd
from pytest import approx

from ..answers import marking_tests
from .running import run

OTHER_SETTINGS = {"window_days": 14, "first_test_month": 10}


def test_the_calendar():
    n = run("12")
    assert len(n.bikes) == 365 * 24 - 115
    assert (n.bikes["casual"] + n.bikes["registered"]).equals(n.hires)
    codings = [n.hour, pd.get_dummies(n.hour), n.slots]
    errors = [n.error(n.linear, n.weather, coding) for coding in codings]
    assert errors == approx([71.4, 58.3, 48.7], abs=0.05)
    assert errors[-1] == approx((n.hires - n.last_week)["2011-11":].abs().mean(), abs=1.5)
    assert n.shapes["working day"][:12].idxmax() == 8
    assert n.shapes["working day"].idxmax() == 17
    assert 12 <= n.shapes["weekend or holiday"].idxmax() <= 16


def test_windows_and_groups():
    n = run("12")
    added = [[], [n.logs.rolling(3).mean()], [n.level], [n.level, n.usual]]
    logs, leaky, level, usual = (n.error(n.on_logs, n.weather, n.slots, *more) for more in added)
    assert logs == approx(50.5, abs=0.05)
    assert leaky < 15
    assert usual + 2 < level < 0.8 * logs
    noon = pd.Timestamp("2011-01-30 12:00")  # its window spans a day with no rows
    assert n.level[noon] == approx(n.logs["2011-01-22 13:00":"2011-01-29 12:00"].mean())
    saturdays_and_sundays = n.logs[(n.hour == 9) & (n.bikes["working_day"] == 0)]
    assert n.usual["2011-06-04 09:00"] == approx(saturdays_and_sundays[:"2011-06-03"][-10:].mean())
    errors = [float(title.split()[-1]) for title in n.slider.values()]
    assert errors == sorted(errors, reverse=True)


def test_drivers_and_boosting():
    n = run("12")
    line, trees, trees_with_means = n.results.to_numpy()
    assert line[0] + 2 < line[2] == approx(line[1], abs=1)
    assert n.results["none"].idxmin() == "line, with our means"
    assert n.error(n.trees, *n.plain, n.weather, n.slots) > trees[0] - 1
    assert trees[0] < n.error(n.linear, n.weather, n.slots)
    assert trees_with_means[0] < 0.8 * trees[0]
    assert trees_with_means[2] > 1.1 * trees[2]

    def training_error(*features):
        X = np.column_stack([f.reindex(n.bikes.index) for f in features])[~n.is_test]
        y = n.hires[~n.is_test]
        return np.abs(y - n.trees.fit(X, y).predict(X)).mean()

    assert training_error(*n.plain, n.level, n.usual) < 0.6 * training_error(*n.plain)


def test_horizons():
    n = run("12")
    without = n.results.loc["line, with our means", "none"]
    gains = without - n.by_horizon
    assert 0.42 < gains[1] / without < 0.5
    assert gains[:4].is_monotonic_decreasing
    assert (gains.loc[6:] < gains[1] / 4).all()


test_an_answer_is_marked_rightly = marking_tests(12)
