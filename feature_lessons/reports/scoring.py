"""Held-out predictions of the report's model, and of those that it is measured against."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from helpers.fitting.folds import Split
from helpers.fitting.terms import commonest, is_factor
from helpers.models.additive.bases import labels_of, parts_of
from helpers.models.additive.model import AdditiveModel

from .sampling import thinned

OURS, CURVES, WITH_TREES = "this model", "its curves alone", "with trees added"
BOOSTER, LINEAR, MEAN, MEDIAN = "boosted trees", "a plain linear model", "the mean", "the median"
LEVEL = 0.9  # the share of values that a range should hold
ENOUGH = 10_000  # once this many rows are scored, further folds would change little
_MOST_LEVELS = 250  # the booster takes no more


def plain_columns(X: pd.DataFrame) -> pd.DataFrame:
    """Dates in parts, and labels as categories, with the rarest joined."""
    parts = [part for name, column in X.items() for part in parts_of(name, column).values()]
    for at, part in enumerate(parts):
        if is_factor(part):
            codes, labels = labels_of(part)
            ranks = np.argsort(commonest(codes, len(labels))[0])[codes]
            parts[at] = pd.Series(np.minimum(ranks, _MOST_LEVELS), X.index, "category")
    return pd.DataFrame({f"x{at}": part for at, part in enumerate(parts)}, X.index, copy=False)


def _linear(X: pd.DataFrame) -> Pipeline:
    """Least squares, or ridge regression where there are under four rows for a column."""
    labels = list(X.select_dtypes("category"))
    width = X.shape[1] + sum(X[name].nunique() - 2 for name in labels)
    is_wide = 4 * width > len(X)
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(copy=False))
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), labels),
        remainder=numbers,
        sparse_threshold=0 if len(X) * width < 5e6 else 0.3,
    )
    if is_wide and len(X) <= 1_000:  # beyond that, searching for the penalty takes minutes
        return make_pipeline(encoder, RidgeCV(np.logspace(-2, 4, 13)))
    return make_pipeline(encoder, Ridge(10 if is_wide else 1e-6))


def _of_model(model: Any, X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> dict[str, Any]:
    """One fit of curves and trees gives the predictions and ranges of its curves too."""
    models = {OURS: model.fit(X, y)}
    if hasattr(model, "curves_"):
        models[CURVES] = model.curves_
    return {
        name: one.predict_interval(new, LEVEL).assign(prediction=one.predict(new))
        for name, one in models.items()
    }


def _of_rivals(X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> dict[str, Any]:
    filled = X.columns[X.notna().any()]
    X, new = X[filled], new[filled]
    rivals = {BOOSTER: HistGradientBoostingRegressor(random_state=0), LINEAR: _linear(X)}
    return {
        name: rival.fit(X, y).predict(new) if len(filled) else y.mean()
        for name, rival in rivals.items()
    }


@dataclass(frozen=True)
class Scores:
    """`errors` has a column per method, and `ranges` a `low` and a `high` for each of ours.

    Rows of one unit are not independent evidence.
    """

    actual: pd.Series
    errors: pd.DataFrame
    ranges: dict[str, pd.DataFrame]
    units: np.ndarray

    @classmethod
    def of(
        cls,
        X: pd.DataFrame,
        y: pd.Series,
        splits: list[Split],
        units: np.ndarray,
        *,
        model: type = AdditiveModel,
        with_rivals: bool = True,
    ) -> "Scores":
        plain = plain_columns(X) if with_rivals else None
        parts, ranges = list[pd.DataFrame](), []
        for train, test in splits:
            if sum(map(len, parts)) >= ENOUGH:
                break
            known, rows = y.iloc[train], thinned(y.iloc[test]).index
            # The booster's threads wait for each other, and all but stall on a busy machine.
            with threadpool_limits(1, "openmp"):
                ranges.append(_of_model(model(), X.iloc[train], known, X.loc[rows]))
                found = {name: ours["prediction"] for name, ours in ranges[-1].items()}
                if plain is not None:
                    found |= _of_rivals(plain.iloc[train], known, plain.loc[rows])
            parts.append(pd.DataFrame(found | {MEAN: known.mean(), MEDIAN: known.median()}, rows))
        predictions = pd.concat(parts)
        actual = y.loc[predictions.index]
        return cls(
            actual,
            predictions.rsub(actual, axis=0),
            {name: pd.concat(fold[name] for fold in ranges) for name in ranges[0]},
            units[y.index.get_indexer(actual.index)],
        )

    def of_curves(self) -> "Scores":
        """The same scores, with the curves alone as the report's model."""
        errors = self.errors.rename(columns={OURS: WITH_TREES, CURVES: OURS})
        errors.insert(0, OURS, errors.pop(OURS))
        return replace(self, errors=errors, ranges={OURS: self.ranges[CURVES]})

    @property
    def coverage(self) -> float:
        ranges = self.ranges[OURS]
        return float(self.actual.between(ranges["low"], ranges["high"]).mean())

    @property
    def ranges_fail(self) -> bool:
        """Whether they hold too few values, by five points and by two standard errors."""
        doubt = np.sqrt(LEVEL * (1 - LEVEL) / len(self.actual))
        return bool(self.coverage < LEVEL - max(0.05, 2 * doubt))

    def miss(self, method: str) -> float:
        return float(self.errors[method].abs().mean())

    def r2(self, method: str) -> float:
        return float(1 - (self.errors[method] ** 2).mean() / (self.actual.var(ddof=0) or 1))

    def clearly_better(self, method: str, other: str, by: float = 0.005, power: int = 1) -> bool:
        """Whether its misses, to this power, are smaller by two standard errors and this share."""
        ours, theirs = (self.errors[name].abs() ** power for name in (method, other))
        gains = theirs - ours
        per_unit = (gains - gains.mean()).groupby(self.units).sum()
        doubt = per_unit.std() * np.sqrt(len(per_unit)) / len(gains)
        return bool(gains.mean() > max(2 * doubt, power * by * theirs.mean()))

    def wins(self, method: str, other: str, by: float) -> bool:
        """Clearly better by the average miss or by the squared one, and no worse by either."""
        no_worse = self.miss(method) < self.miss(other) and self.r2(method) > self.r2(other)
        return no_worse and any(self.clearly_better(method, other, by, power) for power in (1, 2))

    def predicts(self, method: str) -> bool:
        """The median is the constant to beat on the average miss, and the mean on its square."""
        beats_constants = all(self.clearly_better(method, other) for other in (MEDIAN, MEAN))
        # A fold's mean is a little off for the rows that it lacks, and luck can beat that.
        explains = self.r2(method) > min(0, self.r2(MEAN) + 0.05)
        return beats_constants or (explains and self.clearly_better(method, MEAN, power=2))

    def table(self) -> pd.DataFrame:
        rows = {name: (self.miss(name), self.r2(name)) for name in self.errors}
        table = pd.DataFrame.from_dict(rows, "index", columns=["average miss", "R²"])
        return table.rename_axis("predicted by")
