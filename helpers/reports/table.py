"""The results for a table: what was set aside, what the recipe chose, and how well that scores."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..choosing.correlation import correlated_pairs, rank_correlations
from ..choosing.diagnostics import ModelCheck, check_model
from ..fitting.terms import is_factor
from .recipe import Recipe, has_many_levels, prepared
from .scoring import MEAN, OURS, PRUNERS, SELECTED, Scores, is_wide, make_folds
from .screening import is_coded_label, likely_leaks, unusable
from .source import Source

MIN_ROWS = 15


class TableResult:
    """`X` and `y` are the usable columns and rows, and `filled` is `X` as the models see it."""

    def __init__(
        self, source: Source, target: Any, *, ignore: Any = "", keep: Any = "", group: Any = ""
    ) -> None:
        self.source, self.target = source, source.target(target, "mpg")
        self.notes = [*source.notes]
        data = self._rows_with_a_target()
        self.y = data.pop(self.target).astype(float)
        self.set_aside = dict.fromkeys(source.columns(ignore), "ignored, as you asked")
        if self.target in self.set_aside:
            raise ValueError(f"The target {self.target!r} can't also be ignored.")
        self.dates: pd.Series | None = None
        folds = self._folds(data, source.column(group, "group") if str(group or "") else None)
        self.X = self._screened(data.drop(columns=list(self.set_aside)), source.columns(keep))
        self.scores = {name: Scores.of(self.X, self.y, splits) for name, splits in folds.items()}
        self.scheme, self.score = next(iter(self.scores.items()))
        self._choose_on_all_rows()

    def _rows_with_a_target(self) -> pd.DataFrame:
        source = self.source
        data = source.data[source.data[self.target].notna()]
        self.row_numbers, data = data.index + 1, data.reset_index(drop=True)
        if len(data) < MIN_ROWS:
            raise ValueError(
                f"Too few rows: {len(data)} have a value of {self.target!r}, and a report needs"
                f" {MIN_ROWS}."
            )
        if lost := len(source.data) - len(data):
            self.notes.append(f"{lost:,} rows have no {self.target!r}, and were left out.")
        return data

    def _screened(self, data: pd.DataFrame, keep: list[str]) -> pd.DataFrame:
        self.set_aside |= unusable(data, keep)
        doubted = data.drop(columns=[*self.set_aside, *keep], errors="ignore")
        self.leaks = likely_leaks(doubted, self.y)
        for name, r in self.leaks.items():
            self.set_aside[name] = f"a likely leak: it all but equals the target (r = {r:.4f})"
        usable = {name: self._typed(data[name]) for name in data if name not in self.set_aside}
        return pd.DataFrame(usable, data.index, copy=False)

    def _choose_on_all_rows(self) -> None:
        self.filled = prepared(self.X, self.y, np.arange(len(self.X)))
        self.encoded = [name for name in self.X if has_many_levels(self.X[name])]
        self.recipe = Recipe.chosen(self.filled, self.y, self.encoded)
        self.terms_failed = bool(self.recipe.new_terms) and self.score.gain(OURS, SELECTED)[0] <= 0
        if self.terms_failed:  # the reported score stays that of the whole procedure, the lower one
            self.recipe = replace(self.recipe, products=[], powers={})
        self.predicts = bool(self.recipe.columns) and self.score.clearly_better(OURS, MEAN)
        self.kept = [name for name in self.X if name in self.recipe.columns and self.predicts]
        self.is_wide = is_wide(self.filled)
        # A factor with many levels is ranked as the models see it, or it would win by its width.
        ranked = self.X.drop(columns=self.encoded).join(self.filled[self.encoded])
        self.ranking = rank_correlations(ranked, self.y)
        self.pairs = correlated_pairs(self.filled, 0.8)

    def _folds(self, data: pd.DataFrame, group: str | None) -> dict[str, Any]:
        """The ways to split, the most demanding of the user's own structure first."""
        folds = {}
        if group is not None:
            if group == self.target or data[group].nunique() < 2:
                raise ValueError(
                    f"The group column {group!r} needs two or more groups, and can't be the target."
                )
            self.set_aside[group] = "marks the groups that were held out whole"
            codes = pd.Series(pd.factorize(data[group], use_na_sentinel=False)[0])
            folds[f"whole groups of {group} held out"] = make_folds(self.y, codes)
        dated = [
            n
            for n, c in data.items()
            if c.dtype.kind == "M" and n not in self.set_aside and c.nunique() > 2
        ]
        if dated:
            date = max(dated, key=lambda name: data[name].count())
            self.set_aside[date] = "a date: it sets the order of the folds"
            self.dates = data[date].rank(method="dense").fillna(1)  # undated rows only ever train
            folds[f"later dates of {date} held out"] = make_folds(self.y, self.dates, in_time=True)
        return folds | {"shuffled folds": make_folds(self.y)}

    def _typed(self, column: pd.Series) -> pd.Series:
        if not (is_factor(column) or is_coded_label(column)):
            return column.astype(float)
        if not is_factor(column):
            self.notes.append(f"Going by its name, {column.name!r} holds labels, not amounts.")
        labels = (
            column.astype(object).where(column.notna(), "(missing)").astype(str).astype("category")
        )
        if has_many_levels(labels):
            self.notes.append(
                f"{column.name!r} has {len(labels.cat.categories):,} levels, so each stands for its"
                " mean target among other training rows."
            )
        return labels

    @property
    def pruned(self) -> pd.DataFrame:
        """What each pruner would drop, if it were run on all the rows."""
        dropped = {
            name: clone(pruner).fit(self.filled, self.y).dropped_
            for name, pruner in PRUNERS.items()
            if name in self.score.errors
        }
        return pd.concat(dropped, names=["method"]) if dropped else pd.DataFrame()

    def check(self) -> ModelCheck | None:
        """Residual checks of the chosen model on all rows, if it has residuals worth checking."""
        table = self.recipe.expanded(self.filled)
        if not self.predicts or is_wide(table) or self.score.r2(OURS) > 1 - 1e-9:
            return None
        table, y = table.set_axis(self.row_numbers), self.y.set_axis(self.row_numbers)
        if self.dates is not None:
            table = table.iloc[self.dates.argsort(kind="stable")]
        return check_model(table, y, ordered=self.dates is not None)
