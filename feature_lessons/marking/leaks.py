"""Catch a leak by experiment: change what a feature may not know, and see whether it moves."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import clone

from .calling import call
from .forms import label, value
from .verdicts import NotYet

# Takes the learner's function and a trial's arguments, of which the first is the table.
Experiment = Callable[..., None]
_OWN_TARGET = "Your feature reads its own row's target."


def reads_ahead(*columns: str, notice: str) -> Experiment:
    """For a feature by date, which may read `columns` only from at least `notice` earlier."""

    def experiment(feature: Callable[..., Any], table: pd.DataFrame, *others: Any) -> None:
        before, dates = feature(table, *others), table.index
        names = " and ".join(filter(None, [", ".join(columns[:-1]), columns[-1]]))
        for turn, cut in enumerate(_telling_dates(dates)):
            after = feature(_disturbed(table, columns, dates >= cut, turn), *others)
            if moved := _first_move(before, after, dates < cut + pd.Timedelta(notice)):
                raise NotYet(
                    f"I changed {names} from {label(cut)} on, and {moved}.",
                    "Your feature reads values that would not be known yet.",
                )

    return experiment


def reads_target(target: str) -> Experiment:
    """For a feature that may not depend on its own row's target."""

    def experiment(feature: Callable[..., Any], table: pd.DataFrame, *others: Any) -> None:
        before = feature(table, *others)
        for turn, place in enumerate(np.linspace(0, len(table) - 1, 8).astype(int)):
            is_row = np.arange(len(table)) == place
            after = feature(_disturbed(table, [target], is_row, turn), *others)
            if moved := _first_move(before, after, is_row):
                raise NotYet(f"I changed {target} in that one row, and {moved}.", _OWN_TARGET)

    return experiment


def reads_other_rows(feature: Callable[..., Any], table: pd.DataFrame, *others: Any) -> None:
    """For a feature that should come from its own row alone."""
    is_kept = np.arange(len(table)) % 7 == 0
    before, after = feature(table, *others), feature(_copies_of(table, is_kept), *others)
    if moved := _first_move(before, after, is_kept):
        raise NotYet(
            f"I changed the other rows, and {moved}.",
            "Your feature learns from the whole table, test rows included.",
        )


def require_no_leak(step: Any, X: pd.DataFrame, y: pd.Series) -> None:
    """For a transformer or a model: it learns in `fit` alone, and hands no row its own target."""
    fitted, is_kept = clone(step).fit(X, y), np.arange(len(X)) % 7 == 0
    transforms = hasattr(fitted, "transform")
    apply = fitted.transform if transforms else fitted.predict
    before, after = (as_table(apply(rows), X) for rows in (X, _copies_of(X, is_kept)))
    if moved := _first_move(before, after, is_kept):
        raise NotYet(
            f"I fitted it, changed the other new rows, and {moved}.",
            "It learns from the rows that it is applied to, and not only in fit.",
        )
    if not transforms:
        return
    # A nudge, since a selector may rightly choose otherwise after a large change.
    is_row = np.arange(len(X)) == 0
    targets = y, y.mask(is_row, y + y.std() / 10)
    before, after = (as_table(call(clone(step).fit_transform, (X, t)), X) for t in targets)
    if moved := _first_move(before, after, is_row):
        raise NotYet(f"I changed the target in that one row, and {moved}.", _OWN_TARGET)


def as_table(values: Any, rows: pd.DataFrame) -> pd.DataFrame:
    """What a transformer returns, be it sparse, an array or a table."""
    return pd.DataFrame(
        np.asarray(values.toarray() if issparse(values) else values, float), rows.index
    )


def _copies_of(table: pd.DataFrame, is_kept: np.ndarray) -> pd.DataFrame:
    """The rows that are not kept all become copies of the last row."""
    places = np.where(is_kept, np.arange(len(table)), -1)
    return table.iloc[places].set_axis(table.index)


def _telling_dates(dates: pd.Index) -> pd.Index:
    """Some from all along, then the first ones and those after gaps, where fills leak."""
    steps = np.diff(dates)
    after_gaps = np.flatnonzero(steps > steps.min())[:4] + 1
    along = np.linspace(0, len(dates) - 1, 9).astype(int)[1:]
    return dates[[*along, 0, 1, *after_gaps]]


def _disturbed(table: pd.DataFrame, columns: Any, rows: np.ndarray, turn: int) -> pd.DataFrame:
    """Far up or far down by turns, so that a median or a clipped value moves too."""
    factor = 0.1 if turn % 2 else 10
    changed = {name: table[name].astype(float) for name in columns}
    return table.assign(**{name: c.mask(rows, c * factor + 0.5) for name, c in changed.items()})


def _first_move(before: Any, after: Any, watched: np.ndarray) -> str:
    old, new = pd.DataFrame(before), pd.DataFrame(after)
    if old.shape != new.shape:
        return "your table changed its shape"
    moved = ~np.isclose(old, new, 1e-7, 1e-9, equal_nan=True) & watched[:, None]
    if not moved.any():
        return ""
    row, column = np.argwhere(moved)[0]
    return (
        f"your value for row {label(old.index[row])} went from {value(old.iloc[row, column])} "
        f"to {value(new.iloc[row, column])}"
    )
