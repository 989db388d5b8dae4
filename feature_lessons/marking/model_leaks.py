"""Leak experiments for a transformer or a model, which may learn in `fit` and nowhere else."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import pearsonr, spearmanr
from sklearn.base import clone

from .calling import call
from .forms import as_table
from .leaks import OWN_TARGET, Baseline, move_from_other_rows
from .verdicts import NotYet, require

BEFOREHAND = "It holds something that was worked out beforehand, and not in fit."
FEWEST_ROWS, MOST_GROUPS, PROBES = 5, 40, 20
TELLING, BY_LUCK = 0.8, 0.001  # a correlation, and its p-value
TREND_DEGREE = 6


def require_no_leak(step: Any, X: pd.DataFrame, y: pd.Series) -> None:
    """It learns nothing from the rows that it is applied to, and hands no row its own target."""
    fitted = clone(step).fit(X, y)
    transforms = hasattr(fitted, "transform")
    apply = fitted.transform if transforms else fitted.predict
    if moved := move_from_other_rows(lambda rows: as_table(apply(rows), X), X):
        raise NotYet(
            f"I fitted it, changed the other new rows, and {moved}.",
            "It learns from the rows that it is applied to, and not only in fit.",
        )
    if not transforms:
        return

    def trained_on(target: pd.Series) -> pd.DataFrame:
        return as_table(call(clone(step).fit_transform, (X, target)), X)

    # A nudge, since a selector may rightly choose otherwise after a large change.
    is_row = np.arange(len(X)) == 0
    nudged = trained_on(y.astype(float).mask(is_row, y + y.std() / 10))
    if Baseline(lambda: trained_on(y)).own_move(nudged, is_row):
        raise NotYet("I nudged the target in one row, and that row's own value moved.", OWN_TARGET)


def require_nothing_known(
    model: Any, X: pd.DataFrame, y: pd.Series, column: str, groups: pd.Series
) -> None:
    """A model that is fitted without some `groups` can't know which of them have a high target.

    The groups follow from `column`, so setting that column moves a row into another group.
    """
    hidden = y.groupby(groups).mean()[_groups_to_hide(groups)]
    is_seen = ~groups.isin(hidden.index)
    fitted = clone(model).fit(X[is_seen], y[is_seen])
    probes = X[is_seen].sample(PROBES, random_state=0)
    values = [np.resize(X[column][groups == group].to_numpy(), PROBES) for group in hidden.index]
    moved = pd.concat([probes.assign(**{column: own}) for own in values], ignore_index=True)
    predicted = np.reshape(np.asarray(fitted.predict(moved), float), (len(hidden), -1)).mean(axis=1)
    guesses = _without_trend(pd.Series(predicted, hidden.index))
    if np.ptp(guesses) <= 1e-7 * np.abs(predicted).max():
        return
    for correlation in pearsonr, spearmanr:
        r, chance = correlation(_without_trend(hidden), guesses)
        require(
            abs(r) < TELLING or chance > BY_LUCK,
            f"I fitted it without {len(hidden)} of the {groups.name}, and yet its predictions for "
            f"them follow their real means, with |r| = {abs(r):.2f}. Let a step such as "
            "TargetEncoder learn those inside the pipeline.",
            BEFOREHAND,
        )


def _groups_to_hide(groups: pd.Series) -> pd.Index:
    """Some from all along the smaller ones, so that most rows are left to fit on."""
    sizes = groups.value_counts().loc[lambda rows: rows >= FEWEST_ROWS]
    smaller = sizes.index[len(sizes) // 4 :].sort_values()
    return smaller[:: math.ceil(len(smaller) / MOST_GROUPS)]


def _without_trend(means: pd.Series) -> pd.Series:
    """Where groups are numbers, such as years, a model may fairly guess one from the next."""
    if means.index.dtype.kind not in "fiu":
        return means
    place = means.index.to_numpy(float)
    return means - np.polynomial.Polynomial.fit(place, means, TREND_DEGREE)(place)
