"""Selectors that drop features which other features repeat."""

from typing import Any, Self

import numpy as np
import pandas as pd

from .arguments import require_number
from .collinearity import Inflation
from .correlation import MIN_OVERLAP, TIE_DIGITS, correlations, exceeds, strongest_first
from .design import NO_TARGET, Design
from .selector import Selector

_ENOUGH_OVERLAP = 10


class _Pruner(Selector):
    _measure: str
    _dropped: list[tuple[Any, ...]]

    @property
    def dropped_(self) -> pd.DataFrame:
        """Built when asked for: most fits happen inside cross-validation, where nobody looks."""
        columns = ["feature", "reason", "in_favour_of", self._measure, "n"]
        table = pd.DataFrame(self._dropped, columns=columns, dtype=object)
        return table.astype({self._measure: float, "n": int}).set_index("feature")


class CorrelationPruner(_Pruner):
    """Keep the best feature, drop those with |r| above `threshold` against it, and go on.

    Given `y`, "best" is the best predictor. Without, it is the one with the most values, then
    the one least correlated with the rest. In an exact tie the column further left stays.
    `dropped_` says what went, why, and in favour of what.
    """

    _measure = "r"

    def __init__(self, threshold: float = 0.9) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        require_number("threshold", self.threshold, 0, 1)
        target = NO_TARGET if y is None else y
        design = Design.of(self._validated(X, reset=True), target, complete_rows=False)
        design.require_rows(MIN_OVERLAP, "a correlation")
        found, names, count = correlations(design), design.names, self.n_features_in_
        r, n = found.r[:count, :count], found.n[:count, :count]
        strength = np.nan_to_num(np.abs(r))
        if y is None:
            merit = (n.diagonal() - design.n) - strength.sum(axis=1) / count
        else:
            # Weighted by coverage, so that a lucky r on a few rows does not come first.
            merit = np.nan_to_num(found.r[:count, -1]) ** 2 * found.n[:count, -1] / design.n

        # [i, j]: j can stand in for i, as they are alike and j is there for most of i's rows.
        enough = np.maximum(n.diagonal() / 2, min(_ENOUGH_OVERLAP, design.n / 2))
        stands_in = exceeds(r, self.threshold) & (n >= enough[:, None])
        self.support_ = np.zeros(count, dtype=bool)
        dropped: list[tuple[Any, ...]] = []
        for term in strongest_first(merit):
            partners = stands_in[term] & self.support_
            if found.notes[term] == "constant":
                dropped.append((names[term], "constant", None, np.nan, n[term, term]))
            elif partners.any():
                kept = (strength[term] * partners).argmax()
                dropped.append(
                    (names[term], "correlated", names[kept], r[term, kept], n[term, kept])
                )
            else:
                self.support_[term] = True
        self._dropped = dropped
        return self


class VIFPruner(_Pruner):
    """Drop the feature with the highest VIF, recompute, and repeat until all are below `threshold`.

    A factor is judged by `vif_per_df`. `y` is ignored. In an exact tie the column further left
    stays. `dropped_` gives each VIF when it went, and the kept feature most like it.
    """

    _measure = "vif"

    def __init__(self, threshold: float = 5.0) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        require_number("threshold", self.threshold, 1)
        design = Design.of(self._validated(X, reset=True))
        inflation, names = Inflation.of(design), design.names
        self.support_ = ~np.array(inflation.constant, dtype=bool)
        dropped: list[tuple[Any, ...]] = [
            (names[term], "constant", None, np.nan, design.n)
            for term in np.flatnonzero(~self.support_)
        ]
        lengths = np.sqrt(inflation.spreads)
        unit = inflation.centred / np.where(lengths > 0, lengths, 1)

        def likeness(term: int, others: np.ndarray) -> np.ndarray:
            overlap = np.abs(unit[:, design.spans[term]].T @ unit).max(axis=0)
            by_term = np.zeros(len(names))
            np.maximum.at(by_term, inflation.term_of[1:], overlap[1:])
            return by_term[others]

        losers = {}
        while len(left := np.flatnonzero(self.support_)) > 1:
            logs = (inflation.log_vifs(left) / inflation.df[left]).round(TIE_DIGITS)
            if logs.max() < np.log(self.threshold).round(TIE_DIGITS):
                break
            tied = left[logs == logs.max()]
            if np.isinf(logs.max()):
                # All are infinite, so drop the one that most resembles the rest of them.
                alike = np.array([likeness(term, tied).sum() for term in tied]).round(TIE_DIGITS)
                tied = tied[alike == alike.max()]
            losers[tied[-1]] = np.exp(logs.max())
            self.support_[tied[-1]] = False
            inflation.drop(tied[-1])
        for term, value in losers.items():
            reason = "exact dependence" if np.isinf(value) else "high VIF"
            dropped.append(
                (names[term], reason, names[left[likeness(term, left).argmax()]], value, design.n)
            )
        self._dropped = dropped
        return self
