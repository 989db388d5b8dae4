"""Selectors that drop features which other features repeat."""

from typing import Any, Self

import numpy as np
import pandas as pd

from ..arguments import require_number
from ..fitting.correlations import MIN_OVERLAP, Correlations, Undefined, between_all
from ..fitting.design import NO_TARGET, Design
from ..fitting.overlap import Overlap
from .correlation import TIE_DIGITS, exceeds, features, strongest_first
from .selector import Selector


class CorrelationPruner(Selector):
    """Keep the best feature, drop those whose `|r|` with it is above `threshold`, and go on.

    Use it to thin out near copies without losing the best predictor. Given `y`, the best feature is
    the one that explains most of it. Without, it is the one with the most values, and then the one
    least correlated with the rest. A column displaces another only if it is present for half of
    that one's values, and for ten rows (or half of a tiny table). Constants are dropped.

    `dropped_` says what went, why, and in favour of what.

    >>> stores = helpers.load_dataset("carseats")
    >>> X, y = stores.drop(columns="Sales"), stores["Sales"]
    >>> helpers.CorrelationPruner(0.5).fit(X, y).dropped_["in_favour_of"].to_dict()
    {'US': 'Advertising', 'CompPrice': 'Price'}
    """

    def __init__(self, threshold: float = 0.9) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        require_number("threshold", self.threshold, 0, 1)
        X = self._validated(X, reset=True)
        design = Design.of(X, NO_TARGET if y is None else y, complete_rows=False)
        design.require_rows(MIN_OVERLAP, "a correlation")
        matrix, names, count = between_all(design), design.names, self.n_features_in_
        r, n = matrix.r[:count, :count], matrix.n[:count, :count]
        enough_rows = np.maximum(n.diagonal() / 2, min(10, design.n / 2))
        can_stand_in = exceeds(r, self.threshold) & (n >= enough_rows[:, None])

        kept, dropped = np.zeros(count, dtype=bool), []
        for term in strongest_first(_merit(matrix, count, design.n)):
            stand_ins = can_stand_in[term] & kept
            if matrix.undefined.get(term) is Undefined.CONSTANT:
                dropped.append([names[term], "constant", None, np.nan, n[term, term]])
            elif stand_ins.any():
                best = np.where(stand_ins, np.abs(r[term]), 0).argmax()
                dropped.append(
                    [names[term], "correlated", names[best], r[term, best], n[term, best]]
                )
            else:
                kept[term] = True
        self.support_, self.dropped_ = kept, _record(dropped, "r")
        return self


def _merit(matrix: Correlations, count: int, rows: int) -> np.ndarray:
    strength = np.nan_to_num(np.abs(matrix.r[:count]))
    if len(matrix.r) > count:  # the target is there too
        # Weighted by coverage, so that a lucky r on a few rows does not come first.
        return strength[:, -1] ** 2 * matrix.n[:count, -1] / rows
    gaps = rows - matrix.n.diagonal()
    return -gaps - strength.sum(axis=1) / count


class VIFPruner(Selector):
    """Drop the feature with the highest VIF, recompute, and repeat until all are below `threshold`.

    Use it when you need coefficients that can be read. It ignores `y`, so it can drop your best
    predictor (lesson 02). A factor is judged by `vif_per_df`.

    `dropped_` gives each VIF when it went, and as `in_favour_of` the kept feature most like it.

    >>> X = helpers.load_dataset("carseats").drop(columns="Sales")
    >>> helpers.VIFPruner(2).fit(X).dropped_["reason"].to_dict()
    {'Advertising': 'high VIF'}
    """

    def __init__(self, threshold: float = 5.0) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        require_number("threshold", self.threshold, 1)
        design = Design.of(self._validated(X, reset=True))
        overlap, names = Overlap(design), design.names
        kept, vif_when_dropped = overlap.df > 0, {}
        while kept.sum() > 1:
            with np.errstate(divide="ignore"):
                vifs = 1 / overlap.one_minus_r_squared()
            worst = _highest(vifs, kept, overlap)
            if round(vifs[worst], TIE_DIGITS) < self.threshold:
                break
            kept[worst], vif_when_dropped[worst] = False, vifs[worst]
            overlap.drop(worst)

        constants = np.flatnonzero(overlap.df == 0)
        dropped = [[names[term], "constant", None, np.nan, design.n] for term in constants]
        for term, value in vif_when_dropped.items():
            reason = "exact dependence" if np.isinf(value) else "high VIF"
            most_alike = np.where(kept, overlap.likeness(term), -1).argmax()
            dropped.append([names[term], reason, names[most_alike], value, design.n])
        self.support_, self.dropped_ = kept, _record(dropped, "vif")
        return self


def _highest(vifs: np.ndarray, kept: np.ndarray, overlap: Overlap) -> int:
    """Of several infinite VIFs, the one most like the others. In a tie, the last."""
    tied = np.flatnonzero(kept & np.isclose(vifs, vifs[kept].max(), 10**-TIE_DIGITS, 0))
    if np.isinf(vifs[tied[0]]):
        alike = np.array([overlap.likeness(int(term))[tied].sum() for term in tied]).round(
            TIE_DIGITS
        )
        tied = tied[alike == alike.max()]
    return int(tied[-1])


def _record(dropped: list[list[Any]], measure: str) -> pd.DataFrame:
    names, reasons, stand_ins, values, n = ([row[place] for row in dropped] for place in range(5))
    columns = {"reason": reasons, "in_favour_of": pd.Index(stand_ins, object, tupleize_cols=False)}
    numbers = {measure: np.array(values, dtype=float), "n": np.array(n, dtype=int)}
    return pd.DataFrame(columns | numbers, features(names))
