"""Leak experiments for a transformer or a model, which may learn in `fit` and nowhere else."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from .calling import call
from .forms import as_table
from .leaks import OWN_TARGET, Baseline, move_from_other_rows
from .verdicts import NotYet, require

BEFOREHAND = "It holds something that was learnt from the target beforehand."
FEWEST_ROWS, MOST_GROUPS, PROBES = 5, 40, 20
TELLING = 0.9  # a correlation; luck all but never reaches it over ten groups or more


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
    if moved := Baseline(lambda: trained_on(y)).own_move(nudged, is_row):
        raise NotYet(f"I changed the target in one row, and {moved}.", OWN_TARGET)


def require_nothing_known(
    model: Any, X: pd.DataFrame, y: pd.Series, column: str, groups: pd.Series
) -> None:
    """A model that is fitted without some `groups` can't know which of them have a high target.

    The groups follow from `column`, so setting that column moves a row into another group.
    """
    means = y.groupby(groups).mean()[groups.value_counts() >= FEWEST_ROWS].sort_values()
    hidden = means.iloc[:: max(2, len(means) // MOST_GROUPS)]
    is_seen = ~groups.isin(hidden.index)
    fitted, probes = clone(model).fit(X[is_seen], y[is_seen]), X[is_seen][:PROBES]
    values = X[column].groupby(groups).first()[hidden.index]
    moved = pd.concat([probes.assign(**{column: one}) for one in values], ignore_index=True)
    predicted = np.reshape(np.asarray(fitted.predict(moved), float), (len(hidden), -1)).mean(axis=1)
    if np.ptp(predicted) > 1e-7 * np.abs(predicted).max():
        guesses = pd.Series(predicted, hidden.index)
        r = max(abs(hidden.corr(guesses, method)) for method in ("pearson", "spearman"))
        require(
            r < TELLING,
            f"I fitted it without {len(hidden)} of the {groups.name}, and yet its predictions for "
            f"them follow their real means, with r = {r:.2f}. Let a step such as TargetEncoder "
            "learn those inside the pipeline.",
            BEFOREHAND,
        )
