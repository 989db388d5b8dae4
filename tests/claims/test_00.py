import numpy as np
from pytest import approx

from ..answers import marking_tests
from .running import comparison_tests, run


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


test_an_answer_is_marked_rightly = marking_tests(0)
test_a_comparison_holds_elsewhere = comparison_tests(0)
