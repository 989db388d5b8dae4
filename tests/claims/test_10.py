import numpy as np
from pytest import approx
from scipy.interpolate import BSpline

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests


def test_a_log_and_a_ratio():
    n = run("10")
    tables = n.X, n.logged, n.built[["age", "ratio"]]
    assert [n.score(n.linear, table) for table in tables] == approx([0.606, 0.815, 0.775], abs=5e-4)
    assert n.ages["age"].tolist() == [7, 14, 28, 90, 180, 365]
    assert n.linear.fit(n.X, n.built["ratio"]).score(n.X, n.built["ratio"]) > 0.95
    assert (n.X["slag"] == 0).mean() > 0.3


def test_bins_and_humps():
    n = run("10")
    assert (n.X["age"] < 365 / 5).mean() > 0.5
    assert n.blocks.loc[n.few].to_numpy().argmax(axis=1).tolist() == [1, 2, 2, 3, 4, 4]
    knots = np.arange(-3, 8) * np.log(365) / 4
    humps = BSpline.design_matrix(n.logged["age"], knots, 3, extrapolate=True).toarray()
    assert n.humps.to_numpy() == approx(humps)
    assert n.weights == approx(np.linalg.lstsq(humps, n.strength, rcond=None)[0])
    at_90, at_270 = BSpline(knots, n.weights, 3)(np.log([90, 270]))
    assert at_270 < at_90 - 5
    assert n.X.query("age >= 180")["water"].mean() > n.X.query("age < 180")["water"].mean() + 20


def by_truncated_powers(n, days, scale, knots):
    """The average prediction of a cubic spline in another basis. With two knots it is a cubic."""

    def design(age):
        x = scale(age.to_numpy(float))[:, None] / scale(365)
        joints = np.linspace(scale(1) / scale(365), 1, knots)[1:-1]
        bends = np.maximum(x - joints, 0) ** 3
        return np.column_stack([x ** np.arange(4), bends, n.X.drop(columns="age")])

    weights = np.linalg.lstsq(design(n.X["age"]), n.strength, rcond=None)[0]
    return (design(0 * n.X["age"] + days) @ weights).mean()


def test_beyond_the_data():
    n = run("10")
    assert [n.X["age"].min(), n.X["age"].max()] == [1, 365]
    expected = [by_truncated_powers(n, 730, f, k) for f in (np.abs, np.log) for k in (2, 5)]
    assert [n.strength_at(730, step) for step in n.shapes.values()] == approx(expected)
    at_a_year = by_truncated_powers(n, 365, np.abs, 2)
    assert n.strength_at(3650, n.capped_cubic) == approx(at_a_year)
    assert n.score(n.with_age_as(n.capped_cubic), n.X) == approx(
        n.score(n.with_age_as(n.cubic), n.X)
    )


def test_smearing():
    n = run("10")
    assert [n.back, n.smear] == approx([10, (1 / 10 + 100 / 10) / 2])


def test_ridge_makes_the_stated_total_smallest():
    n = run("10")
    humps = n.many_humps.fit_transform(n.built)
    assert (humps > 0).sum(axis=0).min() < 5
    humps -= humps.mean(axis=0)
    weights = np.linalg.solve(humps.T @ humps + np.eye(9 * 22), humps.T @ n.strength)
    assert n.splines.fit(n.built, n.strength)[-1].coef_ == approx(weights, abs=1e-6)


def test_new_mixes():
    n = run("10")
    assert n.mixes.nunique() == len(n.X.drop(columns="age").drop_duplicates()) == 427
    assert (n.mixes.value_counts()[n.mixes] > 1).mean() > 0.7
    assert all(set(n.mixes[train]).isdisjoint(n.mixes[test]) for train, test in n.new_mixes)


test_a_comparison_holds_elsewhere = comparison_tests(10)
test_it_runs_at_the_ends_of_each_range = setting_tests(10)
test_an_answer_is_marked_rightly = marking_tests(10)
