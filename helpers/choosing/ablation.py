"""Ablation: one model, several sets of features, the same rows and folds for all."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from tqdm import tqdm

from ..arguments import aligned, as_frame, as_list, require_names
from ..fitting.design import Design
from ..fitting.folds import Folds, Split
from ..fitting.least_squares import Fit
from ..models.linear import is_plain_least_squares, ready_for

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
    """Cross-validate one regressor on each set of columns, with the same rows and folds.

    Use it to measure what a feature adds to the others. `feature_sets` is a dict of lists, or a
    list of lists; an empty one predicts the mean. A set's row has `n_features`, `train_r2`,
    `cv_r2`, the `gain` in `cv_r2` over `baseline` (default: the first set), that gain's standard
    deviation from fold to fold, `gain_sd`, and `n`.

    Factors are one-hot encoded, unless the model contains an encoder. Fits go through joblib, in
    threads unless you choose a backend, with a progress bar after three seconds.

    >>> from sklearn.linear_model import LinearRegression
    >>> stores = helpers.load_dataset("carseats")
    >>> sets = {"price": ["Price"], "and shelf": ["Price", "ShelveLoc"]}
    >>> table = helpers.ablation(LinearRegression(), stores, stores["Sales"], sets)
    >>> table["train_r2"].round(2).to_dict()
    {'price': 0.2, 'and shelf': 0.54}
    """
    frame = as_frame(X)
    sets = _named_sets(feature_sets, frame.columns)
    baseline = next(iter(sets)) if baseline is None else baseline
    require_names([baseline], sets, "feature set")
    frame = frame[list(dict.fromkeys(name for columns in sets.values() for name in columns))]
    design = Design.of(frame, aligned(y, X, "y"))
    design.require_rows(3, "an ablation")
    folds = Folds.of(X, design, cv, groups)

    # Squared errors, as (feature set, fold). R² is 1 - squared error / the target's own.
    train_errors, test_errors = _errors(model, frame, design, sets, folds, n_jobs, progress)
    train_totals = [design.target[train].var() * len(train) for train, _ in folds.splits]
    test_total = folds.total_squares(design)
    saved = test_errors[list(sets).index(baseline)] - test_errors
    gain_by_fold = saved / (test_total * folds.test_sizes / folds.test_sizes.sum())
    return pd.DataFrame(
        {
            "n_features": [len(columns) for columns in sets.values()],
            "train_r2": (1 - train_errors / train_totals).mean(axis=1),
            "cv_r2": 1 - test_errors.sum(axis=1) / test_total,
            "gain": saved.sum(axis=1) / test_total,
            "gain_sd": pd.DataFrame(gain_by_fold).std(axis=1).to_numpy(),
            "n": design.n,
        },
        index=pd.Index(list(sets), name="features", tupleize_cols=False),
    )


def _named_sets(feature_sets: Any, columns: pd.Index) -> dict[Hashable, list[Hashable]]:
    if not isinstance(feature_sets, Mapping):
        feature_sets = {" + ".join(map(str, as_list(s))) or "(mean)": s for s in feature_sets}
    if not feature_sets:
        raise ValueError("feature_sets is empty; give at least one list of columns.")
    sets = {name: list(dict.fromkeys(as_list(some))) for name, some in feature_sets.items()}
    require_names([name for some in sets.values() for name in some], columns)
    return sets


def _errors(
    model: Any,
    frame: pd.DataFrame,
    design: Design,
    sets: dict[Hashable, list[Hashable]],
    folds: Folds,
    n_jobs: int | None,
    progress: bool,
) -> np.ndarray:
    """Squared errors, as (training or test, feature set, fold)."""
    errors = np.full((len(sets), len(folds.splits), 2), np.nan)
    if is_plain_least_squares(model):
        errors[:] = _without_refitting(design, sets.values(), folds)
    if len(unsolved := np.argwhere(np.isnan(errors[..., 0]))):
        rows = frame if design.rows is None else frame.iloc[design.rows]
        if rows.columns.inferred_type == "integer":
            tables = [rows[columns] for columns in sets.values()]
        else:  # scikit-learn refuses a header 2020 among text ones
            tables = [rows[columns].rename(columns=str) for columns in sets.values()]
        refit = delayed(_by_refitting)
        jobs = [refit(model, tables[s], design.target, folds.splits[f]) for s, f in unsolved]
        done = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")(jobs)
        bar = tqdm(done, "Fits", len(jobs), delay=_SECONDS_BEFORE_PROGRESS, disable=not progress)
        errors[*unsolved.T] = list(bar)
    return errors.transpose(2, 0, 1)


def _by_refitting(model: Any, X: pd.DataFrame, y: np.ndarray, split: Split) -> list[float]:
    fitted = ready_for(model, X).fit(X.iloc[split[0]], y[split[0]])
    misses = y - np.ravel(fitted.predict(X))
    return [misses[rows] @ misses[rows] for rows in split]


def _without_refitting(design: Design, sets: Iterable[list[Hashable]], folds: Folds) -> list[Any]:
    """NaN where several fits are equally good and predict differently: the model must choose."""
    roots, span_of = folds.roots(design), dict(zip(design.names[:-1], design.spans, strict=False))

    def errors(names: list[Hashable], train: np.ndarray, test: np.ndarray) -> list[float]:
        fit = Fit.of(train, [0, *(column for name in names for column in span_of[name])])
        if not fit.determines(test):
            return [np.nan, np.nan]
        return [fit.squared_error(train), fit.squared_error(test)]

    return [[errors(names, *pair) for pair in roots] for names in sets]
