"""The reference's rules about folds, on every helper that has `cv`, against plain refitting."""

from inspect import signature

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
)

import helpers

from .calls import WITH_CV, but, result, table

ROWS = np.arange(20)
GROUPS = np.random.default_rng(0).permutation(ROWS % 10)
SPLITTERS = [
    KFold(3),
    RepeatedKFold(n_splits=2, n_repeats=2, random_state=0),
    ShuffleSplit(3, test_size=0.3, random_state=0),
    LeaveOneOut(),
    TimeSeriesSplit(2, test_size=2),
]

each_helper = pytest.mark.parametrize("name", WITH_CV)
each_splitter = pytest.mark.parametrize("cv", SPLITTERS, ids=lambda cv: type(cv).__name__)


@pytest.fixture
def data():
    """One level is on the last row alone, so a fold that tests that row has never seen it."""
    X, y = table(len(ROWS))
    X.loc[ROWS[-1], "kind"] = "rare"
    return X.drop(columns="c"), y


def score(name, X, y, cv=5, groups=None):
    if name == "StepwiseSelector":
        selector = helpers.StepwiseSelector(criterion="cv", n_features=X.shape[1], cv=cv)
        return selector.fit(X, y, groups).path_["criterion"].iloc[-1]
    options = {
        "ablation": {},
        "search_interactions": {"columns": ["a", "b"], "n_noise": 0},
        "search_powers": {"columns": ["a"], "max_power": 2, "n_noise": 0},
    }
    found = result(name, X, y, cv=cv, groups=groups, **options[name])
    return found["cv_r2" if name == "ablation" else "cv_gain"].item()


def by_refitting(name, X, y, splits):
    """The same score from the pooled predictions of all folds."""
    added = X["a"] * X["b" if name == "search_interactions" else "a"]
    actual, errors = [], np.zeros(2)
    for train, test in splits:
        levels = pd.get_dummies(X["kind"]).to_numpy(float, copy=True)
        levels[~X["kind"].isin(X["kind"].iloc[train])] = levels[train].mean(axis=0)
        base = np.column_stack([X[["a", "b"]], levels])
        for place, design in enumerate([base, np.column_stack([base, added])]):
            weights = np.linalg.lstsq(design[train], y.iloc[train])[0]
            errors[place] += np.sum((y.iloc[test] - design[test] @ weights) ** 2)
        actual.extend(y.iloc[test])
    without, with_added = errors / len(actual)
    if name == "StepwiseSelector":
        return without
    if name == "ablation":
        return 1 - without / np.var(actual)
    return (without - with_added) / np.var(actual)


def of_whole_groups(cv):
    return [[ROWS[np.isin(GROUPS, side)] for side in sides] for sides in cv.split(range(10))]


def test_every_helper_with_cv_is_here():
    public = but(helpers.__all__, ["plots"])
    found = [name for name in public if "cv" in signature(getattr(helpers, name)).parameters]
    assert sorted(found) == sorted(WITH_CV)


@each_helper
def test_five_folds_are_shuffled_and_ignore_the_rows_order(name, data):
    X, y = data
    expected = by_refitting(name, X, y, KFold(5, shuffle=True, random_state=0).split(X))
    assert score(name, X.sample(frac=1, random_state=1), y) == approx(expected)


@each_helper
def test_groups_make_group_folds_and_are_matched_as_y_is(name, data):
    expected = approx(by_refitting(name, *data, GroupKFold(5).split(ROWS, groups=GROUPS)))
    assert score(name, *data, groups=GROUPS) == expected
    assert score(name, *data, groups=pd.Series(GROUPS)[::-1]) == expected
    with pytest.raises(ValueError, match="row labels of groups"):
        score(name, *data, groups=pd.Series(GROUPS, ROWS + 1))


@each_helper
@pytest.mark.parametrize(
    ("cv", "of_dates"), [(5, KFold(5)), (TimeSeriesSplit(2, test_size=2),) * 2]
)
def test_a_date_index_is_split_into_whole_dates(name, data, cv, of_dates):
    dated = (part.set_axis(pd.to_datetime(GROUPS, unit="D")) for part in data)
    assert score(name, *dated, cv) == approx(by_refitting(name, *data, of_whole_groups(of_dates)))


@each_helper
@each_splitter
def test_any_splitter_or_list_of_positions_is_followed_and_pooled(name, data, cv):
    splits = list(cv.split(ROWS))
    expected = approx(by_refitting(name, *data, splits))
    assert score(name, *data, cv) == expected
    assert score(name, *data, splits) == expected


@each_helper
@each_splitter
def test_given_groups_a_splitter_splits_whole_ones(name, data, cv):
    assert score(name, *data, cv, GROUPS) == approx(by_refitting(name, *data, of_whole_groups(cv)))


@each_helper
def test_too_many_folds_are_refused(name, data):
    with pytest.raises(ValueError, match="more than 5,000 folds"):
        score(name, *data, [(ROWS[:15], ROWS[15:])] * 5_001)
