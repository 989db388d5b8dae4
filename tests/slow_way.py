"""Independent references: every model refitted from its rows, with no code from helpers."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from sklearn.model_selection import KFold

seeds = st.integers(0, 10_000)
FIVE_FOLDS = KFold(5, shuffle=True, random_state=0)


def random_table(seed, rows=90, factor=True):
    """Correlated numbers, perhaps a three-level factor, and a target that some of them drive."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 5)) + random.normal(size=(rows, 1)) * random.uniform(0, 2, 5)
    X = pd.DataFrame(values, columns=list("abcde"))
    y = X @ (random.normal(size=5) * [1, 1, 0.3, 0, 0]) + 0.3 * X["a"] * X["b"]
    if factor:
        X["kind"] = random.permutation(np.resize(["x", "y", "z"], rows))
        y += random.normal() * (X["kind"] == "y")
    return X, y + random.normal(size=rows)


def disguised(X, y, seed):
    """The same table in other units, offsets, names, column order and row order."""
    random = np.random.default_rng(seed)
    X = X.copy()
    for name in X.select_dtypes("number"):
        X[name] = (X[name] + random.uniform(-1e4, 1e4)) * 10.0 ** random.integers(-9, 10)
    X = X.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    return X.rename(columns=str.upper), (y + 500) * 1e-3


def matrix(X):
    columns = [np.ones((len(X), 1))]
    if X.shape[1]:
        coded = pd.get_dummies(X, drop_first=True, dtype=float)
        columns.append(((coded - coded.mean()) / coded.std().replace(0, 1)).to_numpy())
    return np.hstack(columns)


def squared_error(design, y, splits=None):
    y, everything = np.asarray(y, dtype=float), slice(None)
    return sum(
        np.sum((y[test] - design[test] @ np.linalg.lstsq(design[train], y[train])[0]) ** 2)
        for train, test in splits or [(everything, everything)]
    )


def r2(design, y, splits=None):
    tested = np.concatenate([np.asarray(y)[test] for _, test in splits]) if splits else y
    return 1 - squared_error(design, y, splits) / (np.var(tested) * len(tested))


def criterion(X, y, kind, splits):
    design = matrix(X)
    if kind == "cv":
        return squared_error(design, y, splits) / sum(len(test) for _, test in splits)
    penalty = 2 if kind == "aic" else np.log(len(y))
    fit = len(y) * np.log(squared_error(design, y) / len(y))
    return fit + penalty * np.linalg.matrix_rank(design)


def stepwise(X, y, direction, kind):
    splits = list(FIVE_FOLDS.split(X))
    chosen = set(X) if direction == "backward" else set()
    path = [criterion(X[sorted(chosen)], y, kind, splits)]
    while True:
        moves = {"forward": set(X) - chosen, "backward": chosen, "both": set(X)}[direction]
        values = {name: criterion(X[sorted(chosen ^ {name})], y, kind, splits) for name in moves}
        if not values or min(values.values()) >= path[-1]:
            return chosen, path
        chosen = chosen ^ {min(values, key=values.get)}
        path.append(min(values.values()))
