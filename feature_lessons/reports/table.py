"""The results for a table: what was set aside, how well the model scores, and what it leans on."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.choosing.correlation import correlated_pairs
from helpers.fitting.terms import is_factor
from helpers.models.additive.model import AdditiveModel

from .scoring import OURS, Scores, make_folds
from .screening import is_coded_label, likely_leaks, summands, unusable
from .source import Source
from .splits import first_copies

MIN_ROWS = 15
SHUFFLED = "shuffled folds"
CLEAR, CLEAR_PAIR = 2.5, 3.5  # standard errors; a pair was picked from many


class TableResult:
    """`X` and `y` are the usable columns and rows. Rows are numbered from 1, under the header."""

    def __init__(
        self, source: Source, target: Any, *, ignore: Any = "", keep: Any = "", group: Any = ""
    ) -> None:
        self.source, self.target = source, source.target(target, "mpg")
        self.notes = [*source.notes]
        data = self._rows_with_a_target()
        y = data.pop(self.target).astype(float)
        self.set_aside = dict.fromkeys(source.columns(ignore), "ignored, as you asked")
        if self.target in self.set_aside:
            raise ValueError(f"The target {self.target!r} can't also be ignored.")
        self.group = source.column(group, "group") if str(group or "") else None
        if self.group is not None:
            if self.group == self.target or data[self.group].nunique() < 2:
                raise ValueError(
                    f"The group column {self.group!r} needs two or more groups, and can't be the"
                    " target."
                )
            self.set_aside[self.group] = "marks the groups that were held out whole"
        X = self._screened(data.drop(columns=list(self.set_aside)), y, source.columns(keep))
        self.model = AdditiveModel().fit(X, y)
        self.X, self.y = X, y
        self._score(data.loc[self.y.index, self.group] if self.group else None)
        self._explain()

    def _rows_with_a_target(self) -> pd.DataFrame:
        data = self.source.data
        data = data.set_axis(data.index + 1).dropna(subset=self.target)
        if len(data) < MIN_ROWS:
            raise ValueError(
                f"Too few rows: {len(data)} have a value of {self.target!r}, and a report needs"
                f" {MIN_ROWS}."
            )
        if data[self.target].nunique() == 1:
            raise ValueError(
                f"The target {self.target!r} is constant, so there is nothing to predict."
            )
        if lost := len(self.source.data) - len(data):
            self.notes.append(f"{lost:,} rows have no {self.target!r}, and were left out.")
        return data

    def _screened(self, data: pd.DataFrame, y: pd.Series, keep: list[str]) -> pd.DataFrame:
        self.set_aside |= unusable(data, keep)
        data = data.drop(columns=list(self.set_aside), errors="ignore")
        self.coded = [name for name, column in data.items() if is_coded_label(column)]
        for name in self.coded:
            self.notes.append(f"Going by its name, {name!r} holds labels, not amounts.")
        data = data.astype(dict.fromkeys(self.coded, "category"))
        rows = data.index[:: len(data) // 20_000 + 1]
        labels = [name for name, column in data.items() if is_factor(column)]
        self._sample = data.loc[rows].astype(dict.fromkeys(labels, "category"))
        doubted = self._sample.drop(columns=keep, errors="ignore")
        self.summands = summands(doubted, y.loc[rows])
        self.leaks = likely_leaks(doubted.drop(columns=self.summands), y.loc[rows])
        for name in self.summands:
            self.set_aside[name] = "a likely leak: one of the columns that add up to the target"
        for name, r in self.leaks.items():
            self.set_aside[name] = f"a likely leak: it all but equals the target (r = {r:.4f})"
        return data.drop(columns=[*self.summands, *self.leaks])

    def _score(self, groups: pd.Series | None) -> None:
        """Score on each way to split that applies, the most demanding first."""
        X, y = self.X, self.y
        copies = first_copies(X, y.to_numpy())
        self.copies = int((copies != np.arange(len(y))).sum())
        schemes = {}
        if groups is not None:
            codes = pd.factorize(groups, use_na_sentinel=False)[0][copies]
            schemes[f"whole groups of {self.group} held out"] = make_folds(codes), codes
        dated = [name for name, c in X.items() if c.dtype.kind == "M" and c.nunique() > 2]
        self.date = max(dated, key=lambda name: X[name].count(), default=None)
        self.drift: tuple[float, float] | None = None
        if self.date is not None:
            order = X[self.date].rank(method="dense").fillna(1)  # undated rows only ever train
            folds = make_folds(order.to_numpy(), in_time=True)
            schemes[f"later dates of {self.date} held out"] = folds, copies
            fifths = [part.mean() for part in np.array_split(y.to_numpy()[order.argsort()], 5)]
            if abs(order.corr(y.rank())) > max(0.3, 3 / np.sqrt(len(y))):
                self.drift = fifths[0], fifths[-1]
        schemes[SHUFFLED] = make_folds(copies), copies
        self.scores = {name: Scores.of(X, y, *way) for name, way in schemes.items() if way[0]}
        self.scheme, self.score = next(iter(self.scores.items()))
        self.predicts = self.score.predicts(OURS)

    def _explain(self) -> None:
        """`importance` gives each column its own terms, and half of each pair that it is in."""
        terms = self.model.terms_
        widths = terms["columns"].map(len)
        share = terms["importance"] / (self.y - self.y.mean()).abs().mean()
        is_clear = terms["clarity"] > np.where(widths == 2, CLEAR_PAIR, CLEAR)
        shared = terms.assign(importance=terms["importance"] / widths).explode("columns")
        self.importance = shared.groupby("columns")["importance"].sum()
        self.importance = self.importance.reindex(self.X.columns, fill_value=0.0).astype(float)
        self.importance = self.importance.sort_values(ascending=False, kind="stable")
        self.clear_terms = terms[(share > np.where(is_clear, 0.01 * widths, 0.25)) & self.predicts]
        used = set(self.clear_terms["columns"].explode())
        self.kept = [name for name in self.X if name in used]
        self.pair_terms = terms[(widths == 2) & self.predicts]
        comparable = [
            name
            for name, column in self._sample[self.importance.index[:100]].items()
            if column.dtype.kind != "M"
            and 1 < column.nunique() <= (20 if is_factor(column) else 1e9)
        ]
        self.near_copies = correlated_pairs(self._sample[comparable], 0.8)
