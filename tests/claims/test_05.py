import numpy as np
import pandas as pd
from pytest import approx
from sklearn.linear_model import LinearRegression

import helpers

from .running import right, run, wrong

OTHER_SETTINGS = {
    "seed": 1,
    "test_size": 0.3,
    "relevance": 0.6,
    "pair_threshold": 0.85,
    "threshold": 0.8,
}
PREDICTIONS = {"lower_threshold": 0}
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


@right("count_pairs")
def by_a_double_loop(table, threshold):
    table = table.corr()
    return sum(abs(table.loc[a, b]) > threshold for a in table for b in table if a < b)


@right("training_fill")
def with_the_median(test, train):
    test["horsepower"] = test["horsepower"].fillna(train["horsepower"].median())
    return test


@right("training_fill")
def from_the_weight(test, train):
    train.dropna(inplace=True)
    line = np.polynomial.Polynomial.fit(train["weight"], train["horsepower"], 1)
    return test["horsepower"].fillna(test["weight"].map(line))


@wrong("training_fill", "learns from the test rows")
def with_every_row(test, train):
    return test["horsepower"].fillna(pd.concat([test, train])["horsepower"].mean())


@wrong("training_fill", "does not come from the training rows")
def typed_in(test, train):
    return test["horsepower"].fillna(104.5)


@right("selection_inside")
def by_a_loop(X, y):
    predicted, folds = np.zeros(len(y)), np.arange(len(y)) % 4
    for fold in range(4):
        train, test = folds != fold, folds == fold
        kept = X[train].corrwith(y[train]).abs().nlargest(5).index
        predicted[test] = LinearRegression().fit(X[train][kept], y[train]).predict(X[test][kept])
    return 1 - ((y - predicted) ** 2).mean() / np.var(y)


@wrong("selection_inside", "have helped to choose")
def selected_first(X, y):
    kept = X.corrwith(y).abs().nlargest(5).index
    return helpers.ablation(LinearRegression(), X, y, [kept])["cv_r2"]


@right("lean_model")
def by_name():
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline

    two = make_column_transformer(("passthrough", ["weight", "model year"]))
    return make_pipeline(two, LinearRegression())


@wrong("lean_model", "uses 7 features")
def everything():
    return helpers.linear_model()


@wrong("lean_model", "Using your answer raised ValueError: Input X contains NaN")
def unfilled():
    return LinearRegression()
