from typing import Any

from sklearn.base import clone

from . import SEEDS, Trials, claim


def _on_splits(n: Any, *models: Any) -> Trials:
    for seed in SEEDS:
        X_train, X_test, y_train, y_test = n.train_test_split(n.X, n.y, random_state=seed)
        yield [clone(model).fit(X_train, y_train).score(X_test, y_test) for model in models]


@claim("On new cars it is no better than the line.", over="splits")
def tree_is_no_better(n: Any) -> Trials:
    return (tree <= line for tree, line in _on_splits(n, n.tree, n.line))


@claim("the neighbours go from well behind the line to ahead of it", over="splits")
def scaling_helps_neighbours(n: Any) -> Trials:
    models = n.KNeighborsRegressor(), n.line, n.scaled_neighbours
    return (plain + 0.05 < line < scaled for plain, line, scaled in _on_splits(n, *models))
