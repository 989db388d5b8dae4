"""The results for a table: what was set aside, how well the model scores, and what it leans on."""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers.choosing.correlation import correlated_pairs
from helpers.fitting.terms import is_factor
from helpers.models.additive.model import AdditiveModel
from helpers.models.trees import CurvesAndTrees

from . import influence, leaks, splits, suspects
from .sampling import thinned
from .scoring import CURVES, OURS, Scores
from .screening import is_coded_label, share_repeated, unusable
from .source import Source
from .splits import Question

MIN_ROWS, MOST_DRAWN = 15, 40
CLOSE = 0.02  # the trees must take this share off the misses, as they can't be drawn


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
        keep = source.columns(keep)
        X = self._usable(data.drop(columns=list(self.set_aside)), y, keep)
        self.date = splits.time_column(X)
        self.subject = self.group or splits.subject_column(X, self.date)
        if self.subject in X and not is_factor(X[self.subject]):
            self.coded.append(self.subject)
            X = X.astype({self.subject: "category"})
        self.X, self.y = self._without_leaks(X, y, keep), y
        subjects = None if self.subject is None else data[self.subject]
        self._score(subjects)
        self._explain(subjects)
        self._check()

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

    def _usable(self, X: pd.DataFrame, y: pd.Series, keep: list[str]) -> pd.DataFrame:
        coded = [name for name, column in X.items() if is_coded_label(column, y)]
        X = X.astype(dict.fromkeys(coded, "category"))
        reasons = unusable(X, keep)
        self.set_aside |= reasons
        self.coded = [name for name in coded if name not in reasons]
        return X.drop(columns=list(reasons))

    def _without_leaks(self, X: pd.DataFrame, y: pd.Series, keep: list[str]) -> pd.DataFrame:
        sample = thinned(X)
        labels = [name for name, column in X.items() if is_factor(column)]
        self._sample = sample = sample.astype(dict.fromkeys(labels, "category"))
        doubted = sample.drop(columns=[*keep, self.subject, self.date], errors="ignore")
        y = y.loc[sample.index]
        self.summands = leaks.summands(doubted, y)
        doubted = doubted.drop(columns=self.summands)
        self.multiplicands = leaks.multiplicands(doubted, y)
        # Of area and price_per_m2, only the name can tell which was made from the price.
        hint = re.compile(rf"(?i)(^|[\W_])({re.escape(self.target)}|per)($|[\W_])|/")
        self.derived = [*filter(hint.search, self.multiplicands)] or self.multiplicands
        self.leaks = leaks.likely_leaks(doubted.drop(columns=self.derived), y)
        for name in self.summands:
            self.set_aside[name] = "a likely leak: one of the columns that add up to the target"
        for name in self.derived:
            self.set_aside[name] = "a likely leak: one of the columns that multiply to the target"
        for name, r in self.leaks.items():
            self.set_aside[name] = f"a likely leak: it all but equals the target (r = {r:.4f})"
        return X.drop(columns=[*self.summands, *self.derived, *self.leaks])

    def _score(self, subjects: pd.Series | None) -> None:
        """The first scheme chooses the model. That model is then scored on the others."""
        X, y = self.X, self.y
        copies = splits.first_copies(X, y.to_numpy())
        self.copies = int((copies != np.arange(len(y))).sum())
        lead, *others = splits.schemes(X, copies, subjects, self.date, self.group is not None)
        score = Scores.of(X, y, lead.splits, lead.units, model=CurvesAndTrees)
        self.uses_trees = score.predicts(OURS) and score.wins(OURS, CURVES, CLOSE)
        kind = CurvesAndTrees if self.uses_trees else AdditiveModel
        self.question, self.score = lead.question, score if self.uses_trees else score.of_curves()
        self.scores = {self.question: self.score} | {
            way.question: Scores.of(X, y, way.splits, way.units, model=kind, with_rivals=False)
            for way in others
        }
        self.predicts = self.score.predicts(OURS)
        self.model = model = kind().fit(X, y)
        self.curves: AdditiveModel = model.curves_ if isinstance(model, CurvesAndTrees) else model

    def _explain(self, subjects: pd.Series | None) -> None:
        self.importance = influence.importances(self.curves, self.X)
        terms = self.curves.terms_
        is_pair = terms["columns"].map(len) == 2
        share = terms["importance"] / (self.y - self.y.mean()).abs().mean()
        is_clear = is_pair | (terms["clarity"] > influence.CLEAR)
        unproven = self._unproven(subjects)
        is_proven = terms["columns"].map(unproven.isdisjoint).astype(bool)
        self.clear_terms = terms[(share > np.where(is_clear, 0.01, 0.25)) & is_proven]
        self.pair_terms = self.clear_terms[self.clear_terms["columns"].map(len) == 2]
        used = set(self.clear_terms["columns"].explode())
        self.kept = [name for name in self.X if name in used]
        self.ranked = [name for name in self.importance.index if name in used]
        leaders = self._sample[self.importance.index[:100]]
        self.overlaps = influence.overlaps(leaders, self.ranked[:MOST_DRAWN])
        comparable = [
            name
            for name, column in leaders.items()
            if column.dtype.kind != "M"
            and 1 < column.nunique() <= (20 if is_factor(column) else 1e9)
        ]
        self.near_copies = correlated_pairs(leaders[comparable], 0.8)

    def _unproven(self, subjects: pd.Series | None) -> set[str]:
        """Columns for which held-out rows give no support, whatever the curves make of them."""
        if not any(score.predicts(OURS) for score in self.scores.values()):
            return set(self.X)
        unproven, X = set(), self.X
        times = None if self.date is None else X[self.date]
        for question, units in {Question.NEW_SUBJECT: subjects, Question.LATER_TIME: times}.items():
            if units is None or share_repeated(units) < 0.5:
                continue
            # What is fixed for a subject, or a year, can stand in for it and seem to matter.
            traits = set(splits.fixed_by(units, X))
            can_tell = self.scores.get(question, self.score).predicts(OURS)
            if traits and can_tell and units.nunique() >= splits.FEWEST_SUBJECTS:
                others = X.drop(columns=[self.subject], errors="ignore")
                traits -= influence.clear_between(units, others, self.y)
            unproven |= traits
        return unproven

    def _check(self) -> None:
        X, y = self.X, self.y
        self.codes = suspects.codes(y.to_frame()) + suspects.codes(X)
        coded = {(code.column, code.value) for code in self.codes}
        cells = suspects.cells(X, self.scores[Question.SAME_KIND])
        self.suspects = [cell for cell in cells if (cell.column, cell.value) not in coded]
        self.drift: tuple[float, float] | None = None
        if self.date is not None:
            times = X[self.date].dropna().rank()
            if abs(times.corr(y.rank())) > max(0.3, 3 / np.sqrt(len(times))):
                dated, (early, late) = y[times.index], times.quantile([0.2, 0.8])
                self.drift = dated[times <= early].mean(), dated[times >= late].mean()
