import numpy as np
import pandas as pd
from pytest import approx

from ..answers import marking_tests
from .running import run

OTHER_SETTINGS = {"seed": 1, "knots": 8, "old_age": 1000}


def test_a_log_and_a_ratio():
    n = run("10")
    raw, logged, with_ratio = (n.score(n.linear, table) for table in (n.X, n.logged, n.built))
    assert [raw, logged, n.score(n.linear, n.pair)] == approx([0.606, 0.815, 0.775], abs=5e-4)
    assert (1 - logged) / (1 - raw) == approx(0.5, abs=0.05)
    assert with_ratio == approx(logged, abs=0.001)
    assert n.linear.fit(n.X, n.built["ratio"]).score(n.X, n.built["ratio"]) > 0.95
    young, middle, old = n.errors.groupby(pd.cut(n.X["age"], [0, 7, 180, 365])).mean()
    assert max(young, old) < -8 < 0 < middle
    assert n.strength.corr(n.logged["age"]) ** 2 > 2 * n.strength.corr(n.X["age"]) ** 2
    water, ratio = (x[n.month].corr(n.strength) for x in n.across.values())
    assert ratio < 0
    assert ratio**2 > 2 * water**2
    assert (n.X["slag"] == 0).mean() > 0.3


def test_curves():
    n = run("10")
    cubic, bins, spline = (n.score(n.with_age_as(step), n.X) for step in n.shapes.values())
    assert n.score(n.linear, n.logged) - 0.03 < cubic < bins < spline < bins + 0.01
    assert n.X["age"].max() == 365
    assert n.curves["cubic"][-1] > 900  # structural steel yields at 250 to 450
    for name in ["bins", "spline"]:
        assert np.ptp(n.curves[name][n.ages >= 365]) < 1e-9
        assert 30 < n.curves[name][-1] < n.strength.max()


def test_a_log_target():
    n = run("10")
    assert n.score(n.on_logs, n.built) < n.score(n.linear, n.built) - 0.05
    assert n.back.mean() < n.strength.mean()
    assert n.smear > 1.02


def test_boosting_and_new_mixes():
    n = run("10")
    line, line_built, splines, trees, trees_built = n.results.to_numpy()
    assert n.mixes.nunique() == 427
    assert (n.mixes.value_counts()[n.mixes] > 1).mean() > 0.7
    assert trees == approx([0.927, 0.882], abs=5e-4)
    assert line[1] < line_built[1] < splines[1] < trees[1] < trees_built[1] - 0.01
    assert (trees - splines)[1] < 0.6 * (trees - splines)[0]
    few, many = ([float(w) for w in n.slider[k].split() if w[:2] == "0."] for k in (5, 30))
    assert many[0] >= few[0] > few[1] > many[1] + 0.05
    curve = n.draw_water(5).axes[0].lines[0].get_ydata()
    assert 0 < curve.argmax() < curve.argmin() < len(curve) - 1


test_an_answer_is_marked_rightly = marking_tests(10)
