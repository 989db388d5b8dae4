from pytest import approx

from .running import run

OTHER_SETTINGS = {
    "seed": 1,
    "test_size": 0.3,
    "relevance": 0.6,
    "pair_threshold": 0.85,
    "threshold": 0.8,
}


def test_findings():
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
