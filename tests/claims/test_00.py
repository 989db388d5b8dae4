import numpy as np
from pytest import approx

from .running import right, run, wrong

OTHER_SETTINGS = {}
PREDICTIONS = {"jumpier": "Paperbacks"}


def test_findings():
    n = run("00")
    assert n.tree.score(n.X_train, n.y_train) > 0.99
    assert n.tree.score(n.X_test, n.y_test) <= n.line.score(n.X_test, n.y_test)
    assert n.predicted == approx(n.in_one_call)
    by_fold = [n.r2_score(n.y.iloc[rows], n.predicted[rows]) for _, rows in n.folds.split(n.X)]
    assert 0.03 < np.ptp(by_fold) < 0.1
    unscaled, scaled = (
        n.r2_score(n.y, n.cross_val_predict(model, n.X, n.y, cv=n.folds))
        for model in (n.KNeighborsRegressor(), n.scaled_neighbours)
    )
    assert unscaled + 0.1 < n.r2_score(n.y, n.predicted) < scaled


@right("mean_sales")
def by_adding_up(books):
    books = books.pop("Hardcover")
    return round(sum(books) / len(books), 1)


@wrong("mean_sales", "same answer whatever it is given")
def typed_in(books):
    return 198.83


@right("sold_yesterday")
def as_a_new_column(books):
    books["total"] = [np.nan, *books.sum(axis=1).iloc[:-1]]
    return books


@wrong("sold_yesterday", "your value for row 2000-04-03 went from")
def tomorrow(books):
    return books.sum(axis=1).shift(-1)


@right("ten_neighbours")
def with_named_steps():
    from sklearn import neighbors, pipeline, preprocessing

    steps = [("a", preprocessing.StandardScaler()), ("b", neighbors.KNeighborsRegressor(10))]
    return pipeline.Pipeline(steps)


@wrong("ten_neighbours", "does not scale")
def unscaled():
    from sklearn.neighbors import KNeighborsRegressor

    return KNeighborsRegressor(10)
