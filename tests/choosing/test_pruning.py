import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx

import helpers

from .. import slow_way


def kept(selector):
    return {name.lower() for name in selector.get_feature_names_out()}


@given(slow_way.seeds)
def test_correlation_pruning_agrees_with_a_plain_loop(seed):
    X, y = slow_way.random_table(seed, factor=False)
    expected = []
    for name in X.corrwith(y).abs().sort_values(ascending=False).index:
        if all(abs(X[name].corr(X[other])) <= 0.5 for other in expected):
            expected.append(name)
    assert kept(helpers.CorrelationPruner(0.5).fit(X, y)) == set(expected)


@given(slow_way.seeds)
def test_vif_pruning_agrees_with_a_plain_loop(seed):
    X, _ = slow_way.random_table(seed, factor=False)
    pruner, left, values = helpers.VIFPruner(1.8).fit(X), X, []
    while (vifs := np.linalg.inv(left.corr()).diagonal().round(11)).max() >= 1.8:
        values.append(vifs.max())
        left = left.drop(columns=left.columns[vifs == vifs.max()][-1])
    assert kept(pruner) == set(left)
    assert pruner.dropped_["vif"].tolist() == approx(values, rel=1e-8)
    assert set(pruner.dropped_["in_favour_of"]) <= set(left)


@given(slow_way.seeds)
def test_the_same_columns_survive_any_disguise(seed):
    X, y = slow_way.random_table(seed)
    other, other_y = slow_way.disguised(X, y, seed)
    pruner = helpers.CorrelationPruner(0.5)
    assert kept(pruner.fit(X, y)) == kept(pruner.fit(other, other_y))
    assert kept(pruner.fit(X)) == kept(pruner.fit(other))
    assert kept(helpers.VIFPruner(2).fit(X)) == kept(helpers.VIFPruner(2).fit(other))


@pytest.mark.parametrize("target", [None, "u", "both", "w"])
def test_in_a_chain_every_dropped_column_has_a_kept_partner(target):
    u, w = np.array([1, -1, 1, -1] * 3), np.array([1, 1, -1, -1] * 3)
    X = pd.DataFrame({"u": u, "both": u + w, "w": w})
    pruner = helpers.CorrelationPruner(0.7).fit(X, None if target is None else X[target])
    assert kept(pruner) == ({"both"} if target == "both" else {"u", "w"})
    for name, partner in pruner.dropped_["in_favour_of"].items():
        assert partner in kept(pruner)
        assert abs(X[name].corr(X[partner])) > 0.7


@pytest.mark.parametrize("pruner", [helpers.CorrelationPruner(1), helpers.VIFPruner(5)])
def test_of_opposites_the_left_one_stays_and_constants_go(ab, pruner):
    pruner.fit(pd.DataFrame({"flat": 7, "a": ab["a"], "minus": -ab["a"]}))
    assert kept(pruner) == {"a"}
    assert pruner.dropped_.loc["minus", "in_favour_of"] == "a"
    assert pruner.dropped_.loc["flat", "reason"] == "constant"


@pytest.mark.parametrize(("rows", "present"), [(6, 2), (200, 4)])
def test_a_thin_column_displaces_nothing(rows, present):
    X, y = slow_way.random_table(0, rows=rows, factor=False)
    X = pd.DataFrame({"thin": X["a"][:present], "a": X["a"]})
    y[:present] = X["thin"][:present]
    assert "a" in kept(helpers.CorrelationPruner(0.9).fit(X, y))


def test_a_total_goes_and_its_parts_stay():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=list("abc"))
    X.insert(0, "total", X.sum(axis=1))
    pruner = helpers.VIFPruner(5).fit(X)
    assert pruner.dropped_["reason"].to_dict() == {"total": "exact dependence"}


@pytest.mark.parametrize("pruner", [helpers.CorrelationPruner(0.9), helpers.VIFPruner(5)])
def test_a_factor_is_dropped_whole(carseats, pruner):
    X, y = carseats
    result = pruner.fit_transform(X.assign(again=X["ShelveLoc"].str.lower()), y)
    pd.testing.assert_frame_equal(result, X)


@pytest.mark.remote_data
def test_ships_lose_their_size_columns_in_order(ships):
    dropped = helpers.VIFPruner(5).fit(ships[0]).dropped_
    assert dropped.index.tolist() == ["passengers", "Tonnage", "cabins"]
