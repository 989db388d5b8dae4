import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, LeaveOneGroupOut, LeaveOneOut, TimeSeriesSplit

from helpers.fitting.design import Design
from helpers.fitting.folds import Folds

from .. import slow_way


def folds_of(X, y, cv, groups=None):
    return Folds.of(X, Design.of(X, y), cv, groups)


@pytest.mark.parametrize("cv", [4, KFold(3, shuffle=True, random_state=0), LeaveOneGroupOut()])
def test_no_group_is_on_both_sides(cv):
    X, y = slow_way.random_table(0)
    groups = pd.Series(np.arange(90) % 7)
    for train, test in folds_of(X, y, cv, groups[::-1]).splits:
        assert set(groups[train]).isdisjoint(groups[test])


@pytest.mark.parametrize("cv", [4, TimeSeriesSplit(4)])
def test_no_date_is_on_both_sides(cv):
    X, y = slow_way.random_table(0)
    dates = pd.date_range("2024", periods=13).repeat(7)[:90][::-1]
    for train, test in folds_of(X.set_axis(dates), y.to_numpy(), cv).splits:
        assert set(dates[train]).isdisjoint(dates[test])
        assert cv == 4 or dates[train].max() < dates[test].min()


def test_explicit_splits_count_the_rows_as_given():
    X, y = slow_way.random_table(0, rows=6)
    X.loc[1, "a"] = np.nan
    [(train, test)] = folds_of(X, y, [([0, 1, 2], [3, 4, 5])]).splits
    assert (X.dropna().index[train].tolist(), X.dropna().index[test].tolist()) == (
        [0, 2],
        [3, 4, 5],
    )


@pytest.mark.parametrize(("cv", "message"), [(1, "at least 2"), (LeaveOneOut(), "limit")])
def test_refusals(cv, message):
    with pytest.raises(ValueError, match=message):
        folds_of(*slow_way.random_table(0, rows=50_000), cv)


def test_a_count_means_scikit_learns_shuffled_folds_of_the_rows_sorted_by_label():
    X, y = slow_way.random_table(0)
    expected = KFold(4, shuffle=True, random_state=0).split(X)
    for ours, theirs in zip(folds_of(X[::-1], y, 4).splits, expected, strict=True):
        assert [sorted(X.index[::-1][rows]) for rows in ours] == [list(rows) for rows in theirs]
