"""Ablation: one model, several sets of features, the same rows and folds for all."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyRegressor
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder
from tqdm import tqdm

from .arguments import aligned, as_frame, as_list, require_names
from .design import Design, is_factor
from .folds import Folds
from .least_squares import Fit
from .models import is_plain_least_squares, safely_scaled

_ENCODERS = (ColumnTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder)
_SECONDS_BEFORE_PROGRESS = 3


def ablation(
    model: Any,
    X: pd.DataFrame,
    y: pd.Series,
    feature_sets: Mapping[Hashable, Iterable[Hashable]] | Iterable[Iterable[Hashable]],
    *,
    cv: Any = 5,
    groups: Any = None,
    baseline: Hashable | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """A row per feature set: `train_r2`, `cv_r2`, and the `gain` over `baseline` with `gain_sd`.

    `cv_r2` pools the held-out predictions of all folds. `baseline` is the first set unless named.
    `gain_sd` is the standard deviation of the gain from fold to fold. An empty set is the mean.
    """
    X = as_frame(X)
    if not isinstance(feature_sets, Mapping):
        feature_sets = {" + ".join(map(str, as_list(s))) or "(mean)": s for s in feature_sets}
    sets = {name: as_list(columns) for name, columns in feature_sets.items()}
    if not sets:
        raise ValueError("feature_sets is empty; give at least one list of columns.")
    baseline = next(iter(sets)) if baseline is None else baseline
    require_names([baseline], sets, "feature set")
    wanted = list(dict.fromkeys(column for columns in sets.values() for column in columns))
    require_names(wanted, X.columns)
    X, y = X[wanted], aligned(y, X.index, "y")
    design = Design.of(X, y)
    design.require_rows(3, "an ablation")
    folds = Folds.of(design, cv, groups)
    target = design.used(design.terms[-1].values).astype(float)

    if is_plain_least_squares(model):
        results = list(_least_squares_errors(design, sets.values(), folds))
    else:
        rows = X.iloc[design.used(np.arange(len(X)))]
        tables = [_for_model(model, rows[columns]) for columns in sets.values()]
        jobs = [
            delayed(_errors)(model, t, target, *split) for t in tables for split in folds.splits
        ]
        finished = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")(jobs)
        bar = tqdm(
            finished, "Fits", len(jobs), delay=_SECONDS_BEFORE_PROGRESS, disable=not progress
        )
        results = list(bar)

    train_errors, test_errors = np.reshape(results, (len(sets), -1, 2)).transpose(2, 0, 1)
    train_totals = np.array([target[train].var() * len(train) for train, _ in folds.splits])
    sizes, total = np.array([len(test) for _, test in folds.splits]), folds.total_squares(design)
    saved = test_errors[list(sets).index(baseline)] - test_errors
    fold_gains = saved / (total * sizes / sizes.sum())
    return pd.DataFrame(
        {
            "n_features": [len(columns) for columns in sets.values()],
            "train_r2": 1 - (train_errors / train_totals).mean(axis=1),
            "cv_r2": 1 - test_errors.sum(axis=1) / total,
            "gain": saved.sum(axis=1) / total,
            "gain_sd": fold_gains.std(axis=1, ddof=1) if len(sizes) > 1 else np.nan,
            "n": design.n,
        },
        index=pd.Index(list(sets), name="features", tupleize_cols=False),
    )


def _least_squares_errors(
    design: Design, sets: Iterable[list[Hashable]], folds: Folds
) -> Iterator[tuple[float, float]]:
    roots, span_of = folds.roots(design), dict(zip(design.names[:-1], design.spans, strict=False))
    for names in sets:
        for train, test in roots:
            fit = Fit.of(train, [0, *(column for name in names for column in span_of[name])])
            yield np.sum(fit.errors(train) ** 2), np.sum(fit.errors(test) ** 2)


def _for_model(model: Any, X: pd.DataFrame) -> pd.DataFrame:
    """One-hot encode the factors, unless the model has an encoder of its own."""
    factors = [name for name, column in X.items() if is_factor(column)]
    if factors and not any(isinstance(part, _ENCODERS) for part in model.get_params().values()):
        X = pd.get_dummies(X, columns=factors, dtype=float)
    return X.rename(columns=str) if X.columns.inferred_type != "integer" else X


def _errors(
    model: Any, X: pd.DataFrame, y: np.ndarray, train: np.ndarray, test: np.ndarray
) -> tuple[float, ...]:
    fitted = (safely_scaled(model) if X.shape[1] else DummyRegressor()).fit(X.iloc[train], y[train])
    errors = y - np.ravel(fitted.predict(X))
    return tuple(errors[rows] @ errors[rows] for rows in (train, test))
