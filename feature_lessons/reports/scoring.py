"""Held-out predictions of the report's model, and of three that it is measured against."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from helpers.fitting.folds import Split, of_whole_groups
from helpers.fitting.terms import commonest, is_factor
from helpers.models.additive.bases import labels_of, parts_of
from helpers.models.additive.model import AdditiveModel

OURS, BOOSTER, LINEAR, MEAN = "this model", "boosted trees", "a plain linear model", "the mean"
ENOUGH = 10_000  # once this many rows are scored, further folds would change little
_MOST_LEVELS = 250  # the booster takes no more


def make_folds(units: np.ndarray, *, in_time: bool = False) -> list[Split]:
    """Five folds of whole units, shuffled or else forwards in time (the latest first)."""
    distinct, codes = np.unique(units, return_inverse=True)
    if in_time:
        splits = [*of_whole_groups(TimeSeriesSplit(min(5, len(distinct) - 1)), codes)][::-1]
    else:
        splitter = KFold(min(5, len(distinct)), shuffle=True, random_state=0)
        splits = [*of_whole_groups(splitter, codes)]
    return [(train, test) for train, test in splits if len(train) > 1]


def _for_rivals(X: pd.DataFrame) -> pd.DataFrame:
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


def _held_out(X: pd.DataFrame, plain: pd.DataFrame, y: pd.Series, split: Split) -> pd.DataFrame:
    train, test = split
    known = y.iloc[train]
    model = AdditiveModel().fit(X.iloc[train], known)
    predictions = model.predict_interval(X.iloc[test])
    predictions[OURS], predictions[MEAN] = model.predict(X.iloc[test]), known.mean()
    before, after = plain.iloc[train], plain.iloc[test]
    filled = before.columns[before.notna().any()]
    before, after = before[filled], after[filled]
    booster = HistGradientBoostingRegressor(random_state=0)
    for name, rival in {LINEAR: _linear(before), BOOSTER: booster}.items():
        predictions[name] = rival.fit(before, known).predict(after) if len(filled) else known.mean()
    return predictions


@dataclass(frozen=True)
class Scores:
    """`errors` has a column per method. Rows of one unit are not independent evidence."""

    actual: pd.Series
    errors: pd.DataFrame
    coverage: float
    units: np.ndarray

    @classmethod
    def of(cls, X: pd.DataFrame, y: pd.Series, splits: list[Split], units: np.ndarray) -> "Scores":
        plain, parts = _for_rivals(X), list[pd.DataFrame]()
        for split in splits:
            if sum(map(len, parts)) < ENOUGH:
                # The booster's threads wait for each other, and all but stall on a busy machine.
                with threadpool_limits(1, "openmp"):
                    parts.append(_held_out(X, plain, y, split))
        found = pd.concat(parts)
        actual = y.loc[found.index]
        errors = found[[OURS, BOOSTER, LINEAR, MEAN]].rsub(actual, axis=0)
        coverage = actual.between(found["low"], found["high"]).mean()
        return cls(actual, errors, coverage, units[y.index.get_indexer(found.index)])

    def miss(self, method: str) -> float:
        return float(self.errors[method].abs().mean())

    def r2(self, method: str) -> float:
        return float(1 - (self.errors[method] ** 2).mean() / (self.actual.var(ddof=0) or 1))

    def clearly_better(self, method: str, other: str, by: float = 0.005) -> bool:
        """Whether its misses are smaller by two standard errors, and by this share."""
        gains = self.errors[other].abs() - self.errors[method].abs()
        per_unit = (gains - gains.mean()).groupby(self.units).sum()
        doubt = per_unit.std() * np.sqrt(len(per_unit)) / len(gains)
        return bool(gains.mean() > max(2 * doubt, by * self.miss(other)))

    def predicts(self, method: str) -> bool:
        """Smaller misses are not enough: always saying 0 has those, if the target seldom is not."""
        ranks = self.actual.rank(), (self.actual - self.errors[method]).rank()
        follows = ranks[1].nunique() > 1 < ranks[0].nunique() and ranks[0].corr(ranks[1]) > 0.3
        explains = self.r2(method) > min(0, self.r2(MEAN) + 0.05)
        return self.clearly_better(method, MEAN) and bool(explains or follows)

    def table(self) -> pd.DataFrame:
        rows = {name: (self.miss(name), self.r2(name)) for name in self.errors}
        table = pd.DataFrame.from_dict(rows, "index", columns=["average miss", "R²"])
        return table.rename_axis("predicted by")
