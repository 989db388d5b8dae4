"""What `cv` and `groups` mean, for every helper that cross-validates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection as splitters

from ..arguments import aligned, require_count
from .design import Design
from .least_squares import column_totals, root_of, stack

MAX_FOLDS = 5_000
_BLIND_TO_GROUPS = (
    splitters.KFold,
    splitters.RepeatedKFold,
    splitters.ShuffleSplit,
    splitters.LeaveOneOut,
    splitters.TimeSeriesSplit,
)

Split = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Folds:
    """(training, test) positions among a design's rows in use, and each row's group if any."""

    splits: list[Split]
    groups: np.ndarray | None
    is_partition: bool

    @classmethod
    def of(cls, X: Any, design: Design, cv: Any, groups: Any = None) -> "Folds":
        """The folds of `design`, which was made from the user's table `X`."""
        is_count = not hasattr(cv, "get_n_splits") and not pd.api.types.is_list_like(cv)
        labels = None
        if groups is not None:
            labels = design.used(pd.Index(aligned(groups, X, "groups")))
        elif is_dated(design.all_labels) and (
            is_count or isinstance(cv, splitters.TimeSeriesSplit)
        ):
            labels = design.used(design.all_labels)
        codes = None if labels is None else _group_codes(labels)

        if is_count:
            require_count("cv", cv, 2)
            design.require_rows(cv, f"{cv}-fold cross-validation")
            cv = splitters.KFold(cv) if groups is None else splitters.GroupKFold(cv)
        splits: Iterable[Split]
        if is_count and codes is None:
            splits = _shuffled(design, cv.n_splits)
        elif not hasattr(cv, "split"):
            splits = _among_rows_in_use(design, cv)
        elif codes is not None and isinstance(cv, _BLIND_TO_GROUPS):
            splits = of_whole_groups(cv, codes)
        else:
            splits = cv.split(design.target, design.target, labels)
        pairs = _checked(splits, design.n)
        return cls(pairs, codes, _is_partition(pairs, design.n))

    def test_roots(self, design: Design) -> list[np.ndarray]:
        return [root_of(design, test) for _, test in self.splits]

    def roots(self, design: Design) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each fold's (training, test) roots. A partition takes one pass over the rows."""
        tests = self.test_roots(design)
        if self.is_partition:
            trains = [stack(*tests[:fold], *tests[fold + 1 :]) for fold in range(len(tests))]
        else:
            trains = [root_of(design, train) for train, _ in self.splits]
        return [
            (train, design.as_trained(test, column_totals(train)))
            for train, test in zip(trains, tests, strict=True)
        ]

    @property
    def test_sizes(self) -> np.ndarray:
        return np.array([len(test) for _, test in self.splits])

    def total_squares(self, design: Design) -> float:
        """The denominator of R² when the predictions of all folds are pooled."""
        values = design.target[np.concatenate([test for _, test in self.splits])]
        if values.min() == values.max():
            raise ValueError("The target is constant on the held-out rows, so R² is undefined.")
        return float(values.var() * len(values))


def is_dated(labels: pd.Index) -> bool:
    return isinstance(labels, pd.DatetimeIndex | pd.PeriodIndex)


def label_ranks(design: Design) -> np.ndarray:
    """Each row's place when sorted by label, which reordering the rows does not change."""
    labels = design.used(design.all_labels)
    ranks = np.arange(design.n)
    if not labels.is_monotonic_increasing:
        ranks[np.argsort(pd.factorize(labels, sort=True)[0], kind="stable")] = np.arange(design.n)
    return ranks


def _group_codes(labels: pd.Index) -> np.ndarray:
    codes = pd.factorize(labels, sort=True)[0]
    if (codes < 0).any():
        raise ValueError(f"groups is missing on {(codes < 0).sum():,} rows.")
    return codes


def _shuffled(design: Design, count: int) -> Iterator[Split]:
    """`KFold(count, shuffle=True, random_state=0)` on the rows sorted by label."""
    order, ranks = np.random.RandomState(0).permutation(design.n), label_ranks(design)
    for places in np.array_split(order, count):
        is_test = np.zeros(design.n, dtype=bool)
        is_test[places] = True
        is_test = is_test[ranks]
        yield np.flatnonzero(~is_test), np.flatnonzero(is_test)


def _among_rows_in_use(design: Design, splits: Iterable[Split]) -> Iterator[Split]:
    """The user's positions count every row, complete or not."""
    places = np.full(len(design.all_labels), -1)
    places[design.used(np.arange(len(places)))] = np.arange(design.n)
    for sides in splits:
        train, test = (places[side] for side in sides)
        yield train[train >= 0], test[test >= 0]


def of_whole_groups(splitter: Any, codes: np.ndarray) -> Iterator[Split]:
    for train, test in splitter.split(np.arange(codes.max() + 1)):
        yield np.flatnonzero(np.isin(codes, train)), np.flatnonzero(np.isin(codes, test))


def _checked(splits: Iterable[Split], n: int) -> list[Split]:
    most = max(100, min(MAX_FOLDS, 25_000_000 // max(n, 1)))
    pairs = []
    for pair in splits:
        pairs.append(pair)
        if len(pairs) > most:
            raise ValueError(f"cv makes more than {most:,} folds, the limit for {n:,} rows.")
    if not pairs or not all(len(train) and len(test) for train, test in pairs):
        raise ValueError("cv must give folds with complete rows in both training and test.")
    return pairs


def _is_partition(splits: list[Split], n: int) -> bool:
    """Whether each row is tested once, and trains in all the other folds."""
    tested = np.bincount(np.concatenate([test for _, test in splits]), minlength=n)
    return bool((tested == 1).all()) and all(len(a) + len(b) == n for a, b in splits)
