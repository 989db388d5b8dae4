"""What each waiting term would add to a growing regression, without refitting it."""

from collections.abc import Iterable

import numpy as np

from .least_squares import orthonormaliser

# What is left of a waiting column is found by subtraction, so less than this share is rounding.
_REDUNDANT = 1e-12


class Part:
    """Rows of roots, and for one or more folds a 0/1 mask of those that train and that test."""

    def __init__(self, roots: list[np.ndarray], trains: np.ndarray, tests: np.ndarray) -> None:
        """`trains` and `tests` are (folds, roots). A part of one fold has `train` and `test`."""
        self.train, self.test = roots[0], roots[-1]
        self.columns = np.concatenate([root.T for root in roots], axis=1)
        sizes = list(map(len, roots))
        self.trains, self.tests = trains.repeat(sizes, axis=1), tests.repeat(sizes, axis=1)
        self.target_squares = float((self.tests @ self.columns[-1] ** 2).sum())


class Sweep:
    """Gram-Schmidt in several folds at once. Arrays run over (folds, ...).

    Each column that joins gives a direction, of length 1 on the training rows. What would be
    left of the waiting columns is never formed: only its cross-products within each term are kept.
    """

    def __init__(self, part: Part, spans: list[range]) -> None:
        self.columns, self.trains, self.tests = part.columns, part.trains, part.tests
        self.spans, folds = spans, len(part.trains)
        self.directions = np.empty((folds, 0, self.columns.shape[1]))
        self.loadings = np.empty((folds, 0, len(self.columns)))
        self.errors = np.tile(self.columns[-1], (folds, 1))
        squared = np.square(self.columns).T
        self.spread, self.test_spread = self.trains @ squared, self.tests @ squared
        self.negligible = _REDUNDANT * self.spread
        self.blocks = {}  # for each wide term, its columns' (training, test) cross-products
        for span in (span for span in spans if len(span) > 1):
            own = self.columns[span]
            self.blocks[span] = [own * mask[:, None] @ own.T for mask in (self.trains, self.tests)]

    def now(self) -> tuple[np.ndarray, np.ndarray]:
        return np.sum(self.tests * self.errors**2), self.directions[0].any(axis=1).sum()

    def _along_directions(self, vectors: np.ndarray, mask: np.ndarray) -> np.ndarray:
        return (self.directions @ (mask * vectors)[..., None]).swapaxes(1, 2)

    def _products(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With what is left of each column, on (training, test) rows.

        `vectors` must be at right angles to the directions on the training rows.
        """
        masked = np.concatenate([self.trains * vectors, self.tests * vectors])
        on_train, on_test = np.split((self.columns @ masked.T).T, 2)
        explained = self._along_directions(vectors, self.tests) @ self.loadings
        return on_train, on_test - explained[:, 0]

    def _left_of(self, vectors: np.ndarray) -> np.ndarray:
        return vectors - (self._along_directions(vectors, self.trains) @ self.directions)[:, 0]

    def add(self, columns: Iterable[int]) -> None:
        for column in columns:
            new = self._left_of(self._left_of(self.columns[column]))  # twice, against rounding
            spread = np.vecdot(self.trains * new, new)
            new /= np.sqrt(np.where(spread > self.negligible[:, column], spread, np.inf))[:, None]
            loading, on_test = self._products(new)
            # Each column's test rows lose loading × new, so their squares lose 2 × loading × this.
            on_test -= loading * np.vecdot(self.tests * new, new)[:, None] / 2
            self.spread -= loading**2
            self.test_spread -= 2 * loading * on_test
            for span, (train, test) in self.blocks.items():
                own = loading[:, span.start : span.stop, None]
                train -= own * own.swapaxes(1, 2)
                lost = own * on_test[:, None, span.start : span.stop]
                test -= lost + lost.swapaxes(1, 2)
            self.errors -= new * np.vecdot(self.trains * new, self.errors)[:, None]
            self.directions = np.concatenate([self.directions, new[:, None]], axis=1)
            self.loadings = np.concatenate([self.loadings, loading[:, None]], axis=1)

    def with_each(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        on_train, on_test = self._products(self._left_of(self.errors))
        useful = self.spread > self.negligible
        slopes = on_train / np.where(useful, self.spread, np.inf)
        spans = [self.spans[term] for term in terms]
        firsts = [span.start for span in spans]
        saved = (slopes * (2 * on_test - slopes * self.test_spread)).sum(axis=0)[firsts]
        added = useful[0, firsts].astype(int)
        for place, span in enumerate(spans):
            if len(span) > 1:
                train, test = self.blocks[span]
                weights = orthonormaliser(train, self.negligible[:, span])
                slopes = weights.swapaxes(1, 2) @ weights @ on_train[:, span, None]
                saved[place] = np.sum(slopes * (2 * on_test[:, span, None] - test @ slopes))
                added[place] = weights[0].any(axis=1).sum()
        error, rank = self.now()
        return error - saved, rank + added
