import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.model_selection import LeaveOneOut, ShuffleSplit, TimeSeriesSplit

from helpers import search_interactions, search_powers

from .. import slow_way

splitters = st.sampled_from(
    [slow_way.FIVE_FOLDS, ShuffleSplit(3, test_size=0.3, random_state=0), TimeSeriesSplit(2)]
)


def gains(base, extra, y, splits):
    larger = np.column_stack([base, extra])
    return [slow_way.r2(larger, y, s) - slow_way.r2(base, y, s) for s in (None, splits)]


@given(slow_way.seeds, splitters)
def test_interactions_agree_with_refitting(seed, cv):
    X, y = slow_way.random_table(seed)
    table, base = search_interactions(X, y, cv=cv), slow_way.matrix(X)
    assert len(table) == 15
    assert table["cv_gain"].is_monotonic_decreasing
    for row in table.itertuples():
        extra = slow_way.matrix(X[[row.first]])[:, 1:] * slow_way.matrix(X[[row.second]])[:, 1:]
        assert row.df == extra.shape[1]
        expected = gains(base, extra, y, list(cv.split(X)))
        assert [row.train_gain, row.cv_gain] == approx(expected, abs=1e-8)


@given(slow_way.seeds, splitters)
def test_each_power_is_judged_with_its_lower_powers_in(seed, cv):
    X, y = slow_way.random_table(seed)
    table = search_powers(X, y, cv=cv)
    assert len(table) == 20
    for row in table.itertuples():
        powers = slow_way.matrix(X[[row.feature]])[:, 1:] ** np.arange(2, row.power + 1)
        base = np.column_stack([slow_way.matrix(X), powers[:, :-1]])
        expected = gains(base, powers[:, -1], y, list(cv.split(X)))
        assert [row.train_gain, row.cv_gain] == approx(expected, rel=1e-8, abs=1e-8)
        total = gains(slow_way.matrix(X), powers, y, list(cv.split(X)))[1]
        assert row.total_cv_gain == approx(total, rel=1e-8, abs=1e-8)


@given(slow_way.seeds, st.sampled_from([search_interactions, search_powers]))
def test_disguise_changes_nothing(seed, search):
    X, y = slow_way.random_table(seed)
    columns = ["df", "train_gain", "cv_gain", "p_search"]
    plain, other = search(X, y), search(*slow_way.disguised(X, y, seed))
    assert other[columns].to_numpy() == approx(plain[columns].to_numpy(), rel=1e-8, abs=1e-8)


def test_two_factors_and_many_chunks_with_gaps():
    X, y = slow_way.random_table(0, rows=7000)
    X["band"] = pd.qcut(X.pop("e"), 4, labels=list("klmn"))
    X.loc[::9, "a"] = np.nan
    row = search_interactions(X, y, columns=["kind", "band"]).iloc[0]
    X, y = X.dropna(), y[X["a"].notna()]
    cells = pd.get_dummies(X["kind"] + X["band"].astype(str), dtype=float)
    expected = gains(slow_way.matrix(X), cells, y, list(slow_way.FIVE_FOLDS.split(X)))
    assert row[["train_gain", "cv_gain", "df", "n"]].tolist() == approx([*expected, 6, len(X)])


def test_carseats_match_the_independent_figures(carseats):
    X, y = carseats
    X = pd.get_dummies(X, drop_first=True)
    table = search_interactions(X.drop(columns="CompPrice"), y, cv=LeaveOneOut())
    assert (len(table), (table["cv_gain"] > 0).sum()) == (45, 6)
    assert table["train_gain"].max() == approx(0.7129 - 0.7100, abs=1e-4)
    assert table["p_search"].min() == approx(0.87, abs=0.05)
    empty = table.set_index(["first", "second"]).loc["ShelveLoc_Good", "ShelveLoc_Medium"]
    assert empty[["df", "train_gain", "cv_gain", "p_search"]].tolist() == [0, 0, 0, 1]
    assert search_interactions(X, y)["p_search"].min() == approx(0.06, abs=0.04)


@pytest.mark.parametrize("rows", [60, 600])
@pytest.mark.parametrize("unequal_variance", [False, True])
def test_noise_passes_about_one_time_in_twenty(rows, unequal_variance):
    false_alarms = []
    for seed in range(200):
        X, _ = slow_way.random_table(seed, rows)
        noise = np.random.default_rng([seed, 1]).normal(size=rows)
        y = X["a"] + noise * ((X["a"] * X["b"]).abs() if unequal_variance else 1)
        false_alarms.append(search_interactions(X, y, n_noise=199)["p_search"].min() <= 0.05)
    assert 0.005 <= np.mean(false_alarms) <= 0.1  # 0.05 ± three standard errors


def test_planted_effects_are_found():
    X, _ = slow_way.random_table(0, rows=400)
    noise = np.random.default_rng(1).normal(size=400)
    pairs = search_interactions(X, X["c"] * (X["kind"] == "z") + noise)
    assert pairs.loc[0, ["first", "second"]].tolist() == ["c", "kind"]
    powers = search_powers(X, X["d"] ** 2 + noise)
    assert powers.loc[0, ["feature", "power"]].tolist() == ["d", 2]
    assert max(pairs.loc[0, "p_search"], powers.loc[0, "p_search"]) < 0.01


def test_years_flags_and_huge_integers():
    small = pd.DataFrame({"t": np.tile(np.arange(11), 4), "flag": [0, 1] * 22, "flat": 1})
    y = (small["t"] - 3.0) ** 3 + np.random.default_rng(0).normal(size=44)
    expected = search_powers(small, y)
    assert set(expected["feature"]) == {"t"}
    for offset in (2000, 1_700_000_000):
        pd.testing.assert_frame_equal(
            search_powers(small.assign(t=small["t"] + offset), y), expected
        )


def test_a_perfect_base_model_leaves_nothing_to_find():
    X, _ = slow_way.random_table(0)
    table = search_interactions(X.assign(copy=X["a"], flat=1, label="x"), 2 * X["a"])
    assert table["cv_gain"].abs().max() < 1e-12
    assert set(table["p_search"]) == {1}


def test_no_candidates_give_an_empty_table(ab):
    assert search_interactions(ab[["a"]], ab["b"]).empty


def test_an_oversized_search_says_how_to_narrow_it():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 300)))
    with pytest.raises(ValueError, match=r"44,850 candidate columns.*columns=\["):
        search_interactions(X, X[0])
    assert len(search_interactions(X, X[0] * X[1], columns=range(10))) == 45
