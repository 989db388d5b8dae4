"""The noise test: repeat a whole search on residuals with random signs (a wild bootstrap).

No candidate can truly explain such a target. Unlike shuffling, random signs leave each row its
own error size, so unequal variance can't pass for an effect. Rows change sign in bundles (whole
groups, if there are any), so the cost of a draw does not grow with the rows.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from .design import Design
from .folds import Folds, label_ranks
from .least_squares import TOLERANCE, Fit, squares

_BUNDLES = 256


def _surprise(f_ratio: np.ndarray, df: np.ndarray) -> np.ndarray:
    """Wilson and Hilferty's normal score, so that wide and narrow candidates compete fairly."""
    return (np.cbrt(f_ratio) - 1 + 2 / (9 * df)) / np.sqrt(2 / (9 * df))


class NoiseTest:
    """Keeps, for every draw of noise, the score of the candidate that fits it best."""

    def __init__(self, design: Design, folds: Folds, base: Fit, draws: int, seed: int) -> None:
        self.design, self.best = design, np.full(draws, -np.inf)
        error, spare_rows = base.squared_error(base.root), design.n - len(base.columns)
        self.is_on = draws > 0 and error > TOLERANCE**2 * design.n * design.target.var()
        if not self.is_on:
            return
        self.bundle = (label_ranks(design) if folds.groups is None else folds.groups) % _BUNDLES
        shape = self.bundle.max() + 1, draws
        self.signs = np.random.default_rng(seed).integers(0, 2, shape) * 2.0 - 1

        def basis(block: np.ndarray) -> np.ndarray:
            return base.solver.T @ block[base.columns]

        # Leave-one-out residuals: plain ones understate the noise on the rows that matter most.
        blocks = map(design.block, design.chunks())
        self.residuals = np.concatenate(
            [base.errors(b.T) / np.maximum(1 - squares(basis(b)), 1e-6) for b in blocks]
        )
        unexplained = self.residuals @ self.residuals - squares(self.effects(basis))
        self.noise_variances = np.maximum(unexplained, TOLERANCE**2 * error) / spare_rows
        self.variance = error / spare_rows

    def effects(self, build: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The cross-products of some columns with each draw of noise, as (..., draws)."""
        sums: Any = 0
        for rows in self.design.chunks():
            columns = build(self.design.block(rows))
            count = columns.shape[-1]
            entries = self.residuals[rows], (np.arange(count), self.bundle[rows])
            sums += columns.reshape(-1, count) @ sparse.csr_array(entries, (count, len(self.signs)))
        return (sums @ self.signs).reshape(*columns.shape[:-1], -1)

    def record(self, gains: np.ndarray, df: np.ndarray) -> None:
        """Take in some candidates' gains on the noise, as (candidates, draws)."""
        sizes = df[df > 0, None]
        scores = _surprise(gains[df > 0] / sizes / self.noise_variances, sizes)
        self.best = np.maximum(self.best, scores.max(axis=0, initial=-np.inf))

    def p_values(self, gains: np.ndarray, df: np.ndarray) -> np.ndarray:
        """How often the best of all candidates, on noise, fits as well as each one really does."""
        draws, sizes = len(self.best), np.maximum(df, 1)
        if not self.is_on:
            return np.full(len(df), 1.0 if draws else np.nan)
        observed = _surprise(gains / sizes / self.variance, sizes)
        as_good = draws - np.searchsorted(np.sort(self.best), observed)
        smallest = 2.0 ** (1 - len(self.signs))  # a few groups have only so many sign patterns
        return np.where(df > 0, np.maximum((as_good + 1) / (draws + 1), smallest), 1)
