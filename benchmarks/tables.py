"""Seeded tables for the benchmark."""

import numpy as np
import pandas as pd


def table(rows: int, columns: int, kind: str = "plain") -> tuple[pd.DataFrame, pd.Series]:
    """Correlated columns, a fifth of them near copies. `kind` may add "factors" or "gaps"."""
    random = np.random.default_rng(rows + columns)
    shared = random.normal(size=rows)
    data = {f"x{i}": random.normal(size=rows) + 0.5 * shared for i in range(columns)}
    for i in range(4, columns, 5):
        data[f"x{i}"] = data[f"x{i - 1}"] + random.normal(0, 0.2, rows)
    X = pd.DataFrame(data)
    drivers = X.iloc[:, [i for i in range(columns) if i % 5 < 3][:10]]
    y = drivers @ np.linspace(1, 0.3, drivers.shape[1]) + random.normal(0, 2, rows)
    if kind == "factors":
        for name in X.columns[2::10]:
            X[name] = pd.qcut(X[name], 8, labels=list("abcdefgh")).astype(str)
    if kind == "gaps":
        X = X.mask(random.random(X.shape) < 0.005)
    return X, y.rename("y")


def series(rows: int) -> pd.DataFrame:
    """An hourly series with a trend and a daily season."""
    steps = np.arange(rows)
    values = steps / rows + np.sin(steps * np.pi / 12) + np.random.default_rng(0).normal(size=rows)
    return pd.DataFrame({"y": values}, index=pd.date_range("1950", periods=rows, freq="h"))
