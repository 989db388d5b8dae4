"""Score the recipe and its rivals on the same held-out rows."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import TimeSeriesSplit

from ..choosing.pruning import CorrelationPruner, VIFPruner
from ..fitting.design import Design
from ..fitting.folds import Folds
from ..models.linear import linear_model
from .recipe import Recipe, has_many_levels, least_squares_errors, model_columns, prepared

MEAN, ALL, SELECTED, OURS = "mean only", "all columns", "selected columns", "this report's model"
NEGLIGIBLE = 0.005  # a difference in R² too small to mention
PRUNERS = {"correlation pruning": CorrelationPruner(0.9), "VIF pruning": VIFPruner(5)}


def is_wide(table: pd.DataFrame) -> bool:
    return bool(model_columns(table).sum() > len(table) / 2)


def make_folds(y: pd.Series, groups: pd.Series | None = None, in_time: bool = False) -> Folds:
    count = 5 if groups is None else min(5, groups.nunique() - in_time)
    X = y.to_frame()[[]]
    return Folds.of(X, Design.of(X, y), TimeSeriesSplit(count) if in_time else count, groups)


@dataclass(frozen=True)
class Scores:
    """Each method's held-out errors, and how many folds' recipes used each column."""

    errors: pd.DataFrame
    variance: float
    times_chosen: Counter[str]
    folds: int

    @classmethod
    def of(cls, X: pd.DataFrame, y: pd.Series, folds: Folds) -> "Scores":
        splits = [(a, b) for a, b in folds.splits if len(a) >= 8 and y.iloc[a].nunique() > 1]
        if not splits:
            raise ValueError("Too few rows: no fold leaves enough varied rows to train on.")
        parts, chosen = [], Counter[str]()
        for train, test in splits:
            errors, recipe = _fold_errors(X, y, train, test)
            parts.append(pd.DataFrame(errors, index=test))
            chosen.update(recipe.columns)
        table = pd.concat(parts).dropna(axis=1)
        return cls(table, float(y.iloc[table.index].var(ddof=0) or y.var()), chosen, len(splits))

    def r2(self, method: str) -> float:
        return float(1 - (self.errors[method] ** 2).mean() / self.variance)

    def gain(self, method: str, over: str) -> tuple[float, float]:
        """The difference in R², and its standard error."""
        saved = (self.errors[over] ** 2 - self.errors[method] ** 2) / self.variance
        return float(saved.mean()), float(saved.sem())

    def clearly_better(self, method: str, than: str) -> bool:
        gain, error = self.gain(method, than)
        return gain > max(NEGLIGIBLE, 2 * error)

    def table(self) -> pd.DataFrame:
        rows = {
            name: [self.r2(name), misses.abs().mean(), *self.gain(name, ALL)]
            for name, misses in self.errors.items()
        }
        columns = [
            "held-out R²",
            "mean absolute error",
            "R² against all columns",
            "its standard error",
        ]
        return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("method")


def _fold_errors(
    X: pd.DataFrame, y: pd.Series, train: np.ndarray, test: np.ndarray
) -> tuple[dict[str, np.ndarray], Recipe]:
    table = prepared(X, y, train)
    seen, seen_y = table.iloc[train], y.iloc[train]
    recipe = Recipe.chosen(seen, seen_y, [name for name in X if has_many_levels(X[name])])

    def errors_with(columns: pd.DataFrame) -> np.ndarray:
        if not is_wide(columns.iloc[: len(train)]):
            return least_squares_errors(columns, y, train, test)
        ridge = linear_model(RidgeCV(np.logspace(-2, 5, 15))).fit(columns.iloc[train], seen_y)
        return y.to_numpy()[test] - ridge.predict(columns.iloc[test])

    errors = {MEAN: y.to_numpy()[test] - seen_y.mean(), ALL: errors_with(table)}
    for name, pruner in PRUNERS.items():
        if X.shape[1] > 1 and not (isinstance(pruner, VIFPruner) and is_wide(seen)):
            kept = clone(pruner).fit(seen, seen_y).get_support()
            errors[name] = errors[ALL] if kept.all() else errors_with(table.loc[:, kept])
    errors[SELECTED] = errors_with(table[recipe.selected])
    errors[OURS] = (
        errors_with(recipe.expanded(table, train)) if recipe.new_terms else errors[SELECTED]
    )
    return errors, recipe
