"""The table models against their peers, on real data. Each function yields a table's rows."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

import helpers
from feature_lessons.reports import Source, TableReport

from . import real_tables
from .targets import HEADER, row

SMALL = ["ISLP/Hitters", "modeldata/concrete", "mlba/Airfares"]
TREES, CURVES, BOOSTER, CATBOOST = "CurvesAndTrees", "AdditiveModel", "booster", "CatBoost"


def _fitted(model: Any, X: pd.DataFrame, y: pd.Series) -> tuple[Any, float]:
    start = perf_counter()
    return model.fit(X, y), perf_counter() - start


def _contenders(X: pd.DataFrame) -> dict[str, tuple[Any, pd.DataFrame]]:
    """Each model at its defaults, and the table in the form that it takes."""
    from catboost import CatBoostRegressor

    labels = list(X.select_dtypes("category"))
    coded = X.assign(**{c: X[c].cat.codes for c in labels if X[c].nunique() > 255})  # its limit
    text = X.assign(**{c: X[c].astype(str).fillna("") for c in labels})
    quiet = {"verbose": False, "allow_writing_files": False}
    return {
        TREES: (helpers.CurvesAndTrees(), X),
        CURVES: (helpers.AdditiveModel(), X),
        BOOSTER: (HistGradientBoostingRegressor(random_state=0), coded),
        CATBOOST: (CatBoostRegressor(cat_features=labels, thread_count=1, **quiet), text),
    }


def _one_split(name: str, seed: int, folder: Path) -> dict[str, Any]:
    X, y = real_tables.split_columns(name)
    known, actual = train_test_split(y, test_size=0.25, random_state=seed)
    found: dict[str, Any] = {"name": name}
    errors, seconds, r2 = {}, {}, {}
    for who, (model, table) in _contenders(X).items():
        seconds[who] = _fitted(model, table.loc[known.index], known)[1]
        predicted = model.predict(table.loc[actual.index])
        errors[who], r2[who] = (
            root_mean_squared_error(actual, predicted),
            r2_score(actual, predicted),
        )
        if who in (TREES, CURVES):
            ends = model.predict_interval(X.loc[actual.index])
            held = actual.between(ends["low"], ends["high"]).to_numpy()
            found[f"{who} held"] = held.mean()
            for third, part in enumerate(np.array_split(predicted.argsort(), 3)):
                found[f"{who} third {third}"] = held[part].mean()
    for who, peer in [(TREES, BOOSTER), (TREES, CATBOOST), (CURVES, BOOSTER), (CATBOOST, BOOSTER)]:
        found[f"{who} ÷ {peer}"] = errors[who] / errors[peer]
        found[f"{who} ÷ {peer}, time"] = seconds[who] / seconds[peer]
    if seed == 0:  # the report, on the training rows, with nothing set aside
        X.loc[known.index].join(known).to_parquet(folder / "table.parquet")
        summary = TableReport(Source(folder / "table.parquet"), y.name, keep=list(X)).summary
        found["gap"] = abs(summary["scores"][-1]["r2"] - r2[summary["model"]])
    return found


def tables() -> Iterator[list[str]]:
    yield HEADER
    groups = real_tables.DEVELOPMENT, real_tables.UNSEEN
    with TemporaryDirectory() as folder, threadpool_limits(1):
        splits = [(name, seed) for names in groups for name in names for seed in range(3)]
        rows = [_one_split(name, seed, Path(folder)) for name, seed in splits]
    found = pd.DataFrame(rows).groupby("name", sort=False).mean()
    print(found.round(3).to_string(), file=sys.stderr)
    parts = [found.loc[list(names)] for names in groups]
    ways = {"geometric mean": gmean, "median": np.median, "worst": np.max}
    wanted: dict[str, dict[str, float]] = {
        f"{TREES} ÷ {BOOSTER}": {"geometric mean": 0.87, "median": np.inf, "worst": 1.05},
        f"{TREES} ÷ {CATBOOST}": {"geometric mean": 0.92, "median": np.inf, "worst": np.inf},
        f"{TREES} ÷ {CATBOOST}, time": {"geometric mean": 0.2, "median": 0.2, "worst": np.inf},
        f"{TREES} ÷ {BOOSTER}, time": {"median": np.inf},
        f"{CATBOOST} ÷ {BOOSTER}": {"geometric mean": np.inf},
        f"{CURVES} ÷ {BOOSTER}": {"geometric mean": 0.9, "median": np.inf, "worst": 1.1},
        f"{CURVES} ÷ {BOOSTER}, time": {"median": 1},
    }
    for column, targets in wanted.items():
        label = column if column.endswith("time") else f"{column}, RMSE"
        for way, most in targets.items():
            yield row(f"{label}: {way}", [ways[way](part[column]) for part in parts], high=most)
    for who in TREES, CURVES:
        yield row(
            f"{who}: 90% ranges that hold", [t[f"{who} held"].mean() for t in parts], 0.87, 0.93
        )
        thirds = [part.filter(like=f"{who} third").mean().min() for part in parts]
        yield row("The same, in the worst third of the predictions", thirds, 0.85)
    gaps = [part["gap"].median() for part in parts]
    yield row("Stated R² against the hold-out's, median gap", gaps, high=0.025)


def ebm() -> Iterator[list[str]]:
    from interpret.glassbox import ExplainableBoostingRegressor

    yield ["Table", "RMSE ÷ EBM's", "Target", "Faster by", "Target"]
    for name in SMALL:
        X, y = real_tables.split_columns(name)
        known, new, y_known, actual = train_test_split(X, y, test_size=0.25, random_state=0)
        helpers.AdditiveModel().fit(known, y_known)  # so that no import is timed
        fits = [
            _fitted(m, known, y_known)
            for m in (helpers.AdditiveModel(), ExplainableBoostingRegressor())
        ]
        ours, theirs = (root_mean_squared_error(actual, model.predict(new)) for model, _ in fits)
        speed = row("", [fits[1][1] / fits[0][1]], 200)[1:]
        yield row(name, [ours / theirs], high=1.03) + speed
