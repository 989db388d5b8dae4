"""Ablation: one model, several sets of features, the same rows and folds for all."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from ..arguments import aligned, as_frame, as_list, require_names
from ..fitting.design import Design
from ..fitting.folds import Folds, Split
from ..fitting.least_squares import QuickFit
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

    rows, target = frame if design.rows is None else frame.iloc[design.rows], design.target
    quick: list[QuickFit | None] = [None] * len(folds.splits)
    if is_plain_least_squares(model):  # the same answers, from one pass over the rows
        quick = [QuickFit(design, train, test) for train, test in folds.roots(design)]

    fits = []
    for columns in sets.values():
        for split, quick_fit in zip(folds.splits, quick, strict=True):
            fits.append(delayed(_squared_errors)(model, rows, target, columns, split, quick_fit))
    done = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")(fits)
    errors = tqdm(done, "Fits", len(fits), delay=_SECONDS_BEFORE_PROGRESS, disable=not progress)

    # Each is (feature set, fold). R² is 1 - squared error / the target's own.
    train_errors, test_errors = np.transpose(list(errors)).reshape(2, len(sets), -1)
    train_totals = [target[train].var() * len(train) for train, _ in folds.splits]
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


def _squared_errors(
    model: Any,
    X: pd.DataFrame,
    y: np.ndarray,
    columns: list[Hashable],
    split: Split,
    quick_fit: QuickFit | None,
) -> list[float]:
    """Fit on a fold's training rows, and sum the squared errors there and on its test rows."""
    if quick_fit and (errors := quick_fit.squared_errors(columns)):
        return errors
    # scikit-learn refuses a header 2020 among text ones.
    X = X[columns] if X.columns.inferred_type == "integer" else X[columns].rename(columns=str)
    fitted = ready_for(model, X).fit(X.iloc[split[0]], y[split[0]])
    misses = y - np.ravel(fitted.predict(X))
    return [misses[rows] @ misses[rows] for rows in split]
