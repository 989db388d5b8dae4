import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx
from scipy.stats.contingency import association

import helpers

from .. import slow_way


def with_gaps(X, seed):
    return X.mask(np.random.default_rng(seed).random(X.shape) < 0.1)


@given(slow_way.seeds)
def test_ranking_agrees_with_pandas_and_ignores_disguise(seed):
    X, y = slow_way.random_table(seed)
    X, y = with_gaps(X, seed), with_gaps(y, seed + 1)
    table = helpers.rank_correlations(X, y)
    assert table["r"].abs().is_monotonic_decreasing
    for name in "abcde":
        assert table.loc[name, "r"] == approx(X[name].corr(y), abs=1e-10)
        assert table.loc[name, "n"] == (X[name].notna() & y.notna()).sum()
    both = X[["kind"]].assign(y=y).dropna()
    expected = slow_way.r2(slow_way.matrix(both[["kind"]]), both["y"])
    assert table.loc["kind", "r"] ** 2 == approx(expected, abs=1e-10)
    other = helpers.rank_correlations(*slow_way.disguised(X, y, seed)).rename(str.lower)
    assert other["r"].to_dict() == approx(table["r"].to_dict(), abs=1e-8)


@given(slow_way.seeds)
def test_pairs_agree_with_pandas_and_scipy(seed):
    X, _ = slow_way.random_table(seed)
    X = with_gaps(X.assign(band=pd.qcut(X["a"], 4, labels=list("klmn"))), seed)
    pairs = helpers.correlated_pairs(X, 0).set_index(["first", "second"])
    for first, second in [("a", "b"), ("c", "e")]:
        assert pairs.loc[(first, second), "r"] == approx(X[first].corr(X[second]), abs=1e-10)
    table = pd.crosstab(X["kind"], X["band"])
    assert pairs.loc[("kind", "band"), "r"] == approx(association(table), abs=1e-10)
    assert pairs.loc[("kind", "band"), "n"] == table.sum().sum()
    both = X[["band", "b"]].dropna()
    expected = slow_way.r2(slow_way.matrix(both[["band"]]), both["b"])
    assert pairs.loc[("b", "band"), "r"] ** 2 == approx(expected, abs=1e-10)


def test_negative_and_equal_correlations_are_all_listed(ab):
    pairs = helpers.correlated_pairs(ab.assign(minus=-ab["a"]), 0.8)
    assert pairs[["first", "second"]].to_numpy().tolist() == [
        ["a", "minus"],
        ["a", "b"],
        ["b", "minus"],
    ]
    assert pairs["r"].tolist() == approx([-1, 29 / 35, -29 / 35])


def test_undefined_correlations_are_named_and_come_last(ab):
    X = pd.DataFrame({"flat": 0.1, "thin": [1, 2, *[None] * 4], "id": list("uvwxyz"), "a": ab["a"]})
    table = helpers.rank_correlations(X, ab["b"])
    assert table["note"].to_dict() == {
        "a": "",
        "flat": "constant",
        "thin": "too few values",
        "id": "nearly a label per row",
    }
    assert table["r"].tolist() == approx([29 / 35, np.nan, np.nan, np.nan], nan_ok=True)
    assert table.loc["thin", "n"] == 2
    assert set(helpers.correlated_pairs(X, 0).attrs["undefined"]) == {"flat", "thin", "id"}


def test_a_very_wide_table_can_be_ranked():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 5200)))
    table = helpers.rank_correlations(X, -X[5100])
    assert (table.index[0], table["r"].iloc[0], len(table)) == (5100, approx(-1), 5200)


def test_y_is_matched_by_label_or_refused(ab):
    assert helpers.rank_correlations(ab[["a"]], ab["b"][::-1]).loc["a", "r"] == approx(29 / 35)
    with pytest.raises(ValueError, match="row labels of y differ"):
        helpers.rank_correlations(ab, ab["b"].set_axis(range(1, 7)))
    with pytest.raises(ValueError, match="5 values for 6 rows"):
        helpers.rank_correlations(ab, ab["b"][:5])


@pytest.mark.parametrize(
    ("y", "message"), [(list("ababab"), "numeric"), (None, "one column"), ([3] * 6, "constant")]
)
def test_unusable_targets(ab, y, message):
    with pytest.raises(ValueError, match=message):
        helpers.rank_correlations(ab, y)


def test_a_threshold_in_percent_is_refused(ab):
    with pytest.raises(ValueError, match="threshold must be a number from 0 to 1; got 80"):
        helpers.correlated_pairs(ab, 80)
