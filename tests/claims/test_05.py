from pytest import approx

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests

OTHER_SETTINGS = {
    "seed": 1,
    "test_size": 0.3,
    "relevance": 0.6,
    "pair_threshold": 0.85,
    "threshold": 0.8,
}
BULK = ["cylinders", "displacement", "horsepower", "weight"]


def test_walkthrough():
    n = run("05")
    expected = [-0.8317, -0.8042, -0.7754, -0.7714, 0.5793, 0.5635, 0.4203]
    assert n.ranking["r"].tolist() == approx(expected, abs=5e-5)
    assert (n.ranking.index[0], n.ranking.index[-1]) == ("weight", "acceleration")
    assert (n.correlations.loc[BULK, "mpg"] < 0).all()
    assert ({*n.pairs["first"], *n.pairs["second"]}, len(n.pairs)) == (set(BULK), 6)
    assert (n.every_pair.abs() > 0.8).sum() == 6


def test_second_look():
    n = run("05")
    assert 0.89 < n.correlations.loc["weight", "cylinders"] < 0.9
    assert n.dropped_in_reverse == ["displacement", "cylinders"]
    assert n.pruner.dropped_["in_favour_of"].to_dict() == {"displacement": "weight"}
    assert n.costs["cv_r2"].tolist() == approx([0.810, 0.759, 0.809], abs=0.002)
    assert n.costs["cv_r2"].idxmax() == "all"
    assert n.honest_scores.mean() == approx(0.809, abs=0.005)
    assert n.leaky > 0.2 > 0 > n.sound
    assert len(n.article_pairs) < len(n.tricky_pairs) == 6
    assert (n.tricky_pairs["r"] < 0).sum() == 3
    usa, europe, japan = n.by_origin
    assert japan - europe < (europe - usa) / 2


test_an_answer_is_marked_rightly = marking_tests(5)
test_a_comparison_holds_elsewhere = comparison_tests(5)
test_it_runs_at_the_ends_of_each_range = setting_tests(5)
