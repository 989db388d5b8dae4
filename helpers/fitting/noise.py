"""The noise test: repeat a whole search on residuals with random signs (a wild bootstrap).

No candidate can truly explain such a target. Unlike shuffling, random signs leave each row its
own error size, so unequal variance can't pass for an effect. Rows change sign in bundles (whole
groups, if there are any), so the cost of a draw does not grow with the rows.
"""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy import sparse

from .design import Design
from .folds import Folds, label_ranks
from .least_squares import TOLERANCE, Fit, squares

_BUNDLES = 256


def _surprise(f_ratio: np.ndarray, df: Any) -> np.ndarray:
    """Wilson and Hilferty's normal score, so that wide and narrow candidates compete fairly."""
    return (np.cbrt(f_ratio) - 1 + 2 / (9 * df)) / np.sqrt(2 / (9 * df))


class NoiseTest:
    """Sums residual × column within each bundle, and keeps the best gain of every draw."""

    def __init__(self, design: Design, folds: Folds, base: Fit, draws: int, seed: int) -> None:
        self.bundle = (label_ranks(design) if folds.groups is None else folds.groups) % _BUNDLES
        shape = self.bundle.max() + 1, draws
        self.signs = np.random.default_rng(seed).integers(0, 2, shape) * 2.0 - 1
        self.base, self.spare_rows = base, design.n - len(base.columns)
        self.sums: dict[int, Any] = defaultdict(float)
        self.base_sums = np.zeros((len(self.signs), len(base.columns)))
        self._total = 0.0
        self._best_by_df: dict[int, Any] = defaultdict(float)

    def start_block(self, block: np.ndarray, rows: np.ndarray) -> None:
        features = block[self.base.columns]
        basis = self.base.solver.T @ features
        # Leave-one-out residuals: plain ones understate the noise on the rows that matter most.
        residuals = block[-1] - self.base.root[:, -1] @ basis
        residuals /= np.maximum(1 - squares(basis), 1e-6)
        self._total += residuals @ residuals
        entries = (residuals, self.bundle[rows], np.arange(len(rows) + 1))
        self._bundler = sparse.csc_array(entries, shape=(len(self.signs), len(rows)))
        self.base_sums += self._bundler @ features.T

    def add(self, batch: int, columns: np.ndarray) -> None:
        self.sums[batch] += self._bundler @ columns.T

    def record(self, gains: np.ndarray, df: np.ndarray) -> None:
        """Take in some candidates' training gains, as (candidates, draws)."""
        for size in np.unique(df[df > 0]).tolist():
            self._best_by_df[size] = np.maximum(
                self._best_by_df[size], gains[df == size].max(axis=0)
            )

    def p_values(self, gains: np.ndarray, df: np.ndarray, error: float) -> np.ndarray:
        refitted = squares(self.base.solver.T @ self.base_sums.T @ self.signs)
        variances = np.maximum(self._total - refitted, TOLERANCE**2 * error) / self.spare_rows
        best = np.full(len(variances), -np.inf)
        for size, gain in self._best_by_df.items():
            best = np.maximum(best, _surprise(gain / size / variances, size))
        width = np.maximum(df, 1)
        observed = _surprise(gains / width / (error / self.spare_rows), width)
        as_good = len(best) - np.searchsorted(np.sort(best), observed)
        smallest = 2.0 ** (1 - len(self.signs))  # a few groups have only so many sign patterns
        return np.where(df > 0, np.maximum((as_good + 1) / (len(best) + 1), smallest), 1)
