"""What `cv` and `groups` mean, for every helper that cross-validates."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection as splitters

from .arguments import aligned, require_count
from .design import Design
from .least_squares import root_of, stack

MAX_FOLDS = 5_000
_BLIND_TO_GROUPS = (
    splitters.KFold,
    splitters.RepeatedKFold,
    splitters.ShuffleSplit,
    splitters.LeaveOneOut,
    splitters.TimeSeriesSplit,
)


@dataclass(frozen=True)
class Folds:
    """(training, test) positions among a design's rows in use, and each row's group if any."""

    splits: list[tuple[np.ndarray, np.ndarray]]
    groups: np.ndarray | None
    is_partition: bool

    @classmethod
    def of(cls, design: Design, cv: Any, groups: Any = None) -> "Folds":
        dated = isinstance(design.all_labels, pd.DatetimeIndex | pd.PeriodIndex)
        if not hasattr(cv, "get_n_splits") and not pd.api.types.is_list_like(cv):
            require_count("cv", cv, 2)
            design.require_rows(cv, f"{cv}-fold cross-validation")
            if groups is None and not dated:
                _require_few(cv, design.n)
                numbers = _shuffled_fold_numbers(design.n, cv)[label_ranks(design)]
                held_out = [numbers == number for number in range(cv)]
                return cls(
                    [((~out).nonzero()[0], out.nonzero()[0]) for out in held_out], None, True
                )
            cv = splitters.KFold(cv) if groups is None else splitters.GroupKFold(cv)
            by_date = True
        else:
            by_date = isinstance(cv, splitters.TimeSeriesSplit)
        if groups is None and dated and by_date:
            groups = design.all_labels
        labels = codes = None
        if groups is not None:
            labels = design.used(pd.Index(aligned(groups, design.all_labels, "groups")))
            codes = pd.factorize(labels, sort=True)[0]
            if (codes < 0).any():
                raise ValueError(f"groups is missing on {(codes < 0).sum():,} rows.")

        if not hasattr(cv, "split"):
            places = np.full(len(design.all_labels), -1)
            places[design.used(np.arange(len(places)))] = np.arange(design.n)
            splits = (tuple(rows[rows >= 0] for rows in (places[a], places[b])) for a, b in cv)
        elif codes is not None and isinstance(cv, _BLIND_TO_GROUPS):
            splits = (
                tuple(np.flatnonzero(np.isin(codes, side)) for side in sides)
                for sides in cv.split(np.arange(codes.max() + 1))
            )
        else:
            target = design.used(design.terms[-1].values)
            splits = cv.split(target, target, None if labels is None else np.asarray(labels))
        return cls._checked(splits, codes, design.n)

    @classmethod
    def _checked(cls, splits: Any, groups: np.ndarray | None, n: int) -> "Folds":
        pairs = []
        for pair in splits:
            pairs.append(pair)
            _require_few(len(pairs), n)
        if not pairs or not all(len(train) and len(test) for train, test in pairs):
            raise ValueError("cv must give folds with complete rows in both training and test.")
        tested = np.bincount(np.concatenate([test for _, test in pairs]), minlength=n)
        partition = (tested == 1).all() and all(len(a) + len(b) == n for a, b in pairs)
        return cls(pairs, groups, bool(partition))

    def roots(self, design: Design) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each fold's (training, test) roots. A partition takes one pass over the rows."""
        tests = [root_of(design, test) for _, test in self.splits]
        if self.is_partition:
            trains = [stack(*tests[:fold], *tests[fold + 1 :]) for fold in range(len(tests))]
        else:
            trains = [root_of(design, train) for train, _ in self.splits]
        return list(zip(trains, tests, strict=True))

    def total_squares(self, design: Design) -> float:
        """The denominator of R² when the predictions of all folds are pooled."""
        tested = np.concatenate([test for _, test in self.splits])
        values = design.used(design.terms[-1].values)[tested]
        if values.min() == values.max():
            raise ValueError("The target is constant on the held-out rows, so R² is undefined.")
        return float(values.var(dtype=float) * len(values))


def _require_few(folds: int, n: int) -> None:
    most = max(100, min(MAX_FOLDS, 25_000_000 // max(n, 1)))
    if folds > most:
        raise ValueError(f"cv makes more than {most:,} folds, the limit for {n:,} rows.")


def label_ranks(design: Design) -> np.ndarray:
    """Each row's place when sorted by label, which reordering the rows does not change."""
    labels = design.used(design.all_labels)
    ranks = np.arange(design.n)
    if not labels.is_monotonic_increasing:
        ranks[np.argsort(pd.factorize(labels, sort=True)[0], kind="stable")] = np.arange(design.n)
    return ranks


@lru_cache(maxsize=2)
def _shuffled_fold_numbers(n: int, count: int) -> np.ndarray:
    numbers = np.empty(n, dtype=np.int32)
    splitter = splitters.KFold(count, shuffle=True, random_state=0)
    for number, (_, test) in enumerate(splitter.split(numbers)):
        numbers[test] = number
    return numbers
