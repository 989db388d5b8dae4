"""Catch a leak by experiment: change what a feature may not know, and see whether it moves."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..reports.phrases import joined
from .forms import label, value
from .verdicts import NotYet

# Takes the learner's function and a trial's arguments, of which the first is the table.
Experiment = Callable[..., None]
OWN_TARGET = "Your feature reads its own row's target."
LUCK = 2  # times the largest difference between two calls on the very same table
FAR, VERY_FAR = 10, 10_000  # factors; the second stands out even from a feature's own luck


class Baseline:
    """A feature's values before anything is changed, and how far they move by luck alone."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self.values, again = pd.DataFrame(compute()), pd.DataFrame(compute())
        self.luck = np.zeros(self.values.shape[1])
        if again.shape == self.values.shape:
            self.luck = LUCK * np.nan_to_num(self._distances(again), posinf=0).max(axis=0)
        self.factor = VERY_FAR if self.luck.any() else FAR

    def _distances(self, after: pd.DataFrame) -> np.ndarray:
        """0 where the two agree, and inf where only one has a value."""
        old, new = self.values.to_numpy(), after.to_numpy()
        with np.errstate(invalid="ignore"):
            distances = np.nan_to_num(np.abs(new - old), nan=np.inf, posinf=np.inf)
        return np.where(np.isclose(old, new, 1e-7, 1e-9, equal_nan=True), 0, distances)

    def moves(self, after: pd.DataFrame, watched: np.ndarray, share: float = 0) -> np.ndarray:
        """The cells of the watched rows that moved, by this `share` of their column's most."""
        if after.shape != self.values.shape:
            return np.broadcast_to(watched[:, None], self.values.shape)
        distances = self._distances(after)
        largest = np.nan_to_num(distances, posinf=0).max(axis=0)
        return (distances > self.luck) & (distances >= share * largest) & watched[:, None]

    def first_move(self, result: Any, watched: np.ndarray, share: float = 0) -> str:
        """In words, or ""."""
        after = pd.DataFrame(result)
        if after.shape != self.values.shape:
            return "your table changed its shape"
        moved = self.moves(after, watched, share)
        if not moved.any():
            return ""
        row, column = np.argwhere(moved)[0]
        return (
            f"your value for row {label(after.index[row])} went from "
            f"{value(self.values.iloc[row, column])} to {value(after.iloc[row, column])}"
        )

    def own_move(self, result: Any, is_row: np.ndarray) -> str:
        """A scaler after honest cross-fitting moves every row a little, so that doesn't count."""
        return self.first_move(result, is_row, share=0.5)


def reads_ahead(*columns: str, notice: str) -> Experiment:
    """For a feature by date, which may read `columns` only from at least `notice` earlier."""

    def experiment(feature: Callable[..., Any], table: pd.DataFrame, *others: Any) -> None:
        before, dates = Baseline(lambda: feature(table, *others)), table.index
        for turn, cut in enumerate(_telling_dates(dates)):
            after = feature(_disturbed(table, columns, dates >= cut, before.factor, turn), *others)
            if moved := before.first_move(after, dates < cut + pd.Timedelta(notice)):
                raise NotYet(
                    f"I changed {joined(columns, 9)} from {label(cut)} on, and {moved}.",
                    "Your feature reads values that would not be known yet.",
                )

    return experiment


def reads_target(target: str) -> Experiment:
    """For a feature that may not depend on its own row's target."""

    def experiment(feature: Callable[..., Any], table: pd.DataFrame, *others: Any) -> None:
        before = Baseline(lambda: feature(table, *others))
        for turn, place in enumerate(np.linspace(0, len(table) - 1, 8).astype(int)):
            is_row = np.arange(len(table)) == place
            after = feature(_disturbed(table, [target], is_row, before.factor, turn), *others)
            if moved := before.own_move(after, is_row):
                raise NotYet(f"I changed {target} in one row, and {moved}.", OWN_TARGET)

    return experiment


def reads_other_rows(feature: Callable[..., Any], table: pd.DataFrame, *others: Any) -> None:
    """For a feature that should come from its own row alone."""
    if moved := move_from_other_rows(lambda rows: feature(rows, *others), table):
        raise NotYet(
            f"I changed the other rows, and {moved}.",
            "Your feature learns from the whole table, test rows included.",
        )


def move_from_other_rows(apply: Callable[[pd.DataFrame], Any], table: pd.DataFrame) -> str:
    """Most rows become copies of the last. Each label stays, so one-hot columns stay too."""
    is_kept = np.arange(len(table)) % 7 == 0
    for _, column in table.items():
        if column.dtype.kind not in "fiu" and column.nunique() < len(table) / 10:
            is_kept |= ~column.duplicated().to_numpy()
    copies = table.iloc[np.where(is_kept, np.arange(len(table)), -1)].set_axis(table.index)
    return Baseline(lambda: apply(table)).first_move(apply(copies), is_kept)


def _telling_dates(dates: pd.Index) -> pd.Index:
    """Some from all along, then the first ones and those after gaps, where fills leak."""
    steps = np.diff(dates)
    after_gaps = np.flatnonzero(steps > steps.min())[:4] + 1
    along = np.linspace(0, len(dates) - 1, 9).astype(int)[1:]
    return dates[[*along, 0, 1, *after_gaps]]


def _disturbed(
    table: pd.DataFrame, columns: Iterable[str], rows: np.ndarray, factor: int, turn: int
) -> pd.DataFrame:
    """Far up or far down by turns, so that a median moves too. Each column keeps its type."""

    def changed(column: pd.Series) -> pd.Series:
        if column.dtype.kind not in "fiu":
            levels = column.dropna().unique().tolist()
            steps = turn % max(len(levels) - 1, 1) + 1
            return column.map(dict(zip(levels, np.roll(levels, steps).tolist(), strict=True)))
        return ((column / factor if turn % 2 else column * factor) + 1).astype(column.dtype)

    return table.assign(**{name: table[name].mask(rows, changed(table[name])) for name in columns})
