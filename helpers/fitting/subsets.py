"""A regression on some of a design's terms, and its error with one term more or one fewer."""

from itertools import chain, compress

import numpy as np

from .design import Design
from .folds import Folds
from .least_squares import TOLERANCE, Fit, column_totals, root_of, squares
from .sweep import Part, Sweep

_MOST_SHARED_CELLS = 1_000_000


class Subset:
    """Errors are sums of squares: on the folds' test rows, or without folds on all the rows."""

    def __init__(self, design: Design, folds: Folds | None, *, grows: bool, shrinks: bool) -> None:
        """It starts with no terms if it `grows`, and otherwise with all of them."""
        self.spans = design.spans[:-1]
        self.chosen = np.full(len(self.spans), not grows)
        self._has_columns = np.array(list(map(bool, self.spans)), dtype=bool)
        self.tested = design.n if folds is None else int(folds.test_sizes.sum())
        self._parts = _parts(design, folds, shared=not shrinks)
        self._sweeps = self._swept() if grows else []
        self._fits = []
        if shrinks:
            self._fits = [(Fit.of(part.train, self._columns), part.test) for part in self._parts]
        # Errors this small are rounding: without a floor, a perfect fit would go on "improving".
        self._floor = TOLERANCE**2 * sum(part.target_squares for part in self._parts)

    @property
    def size(self) -> int:
        return int(self.chosen.sum())

    def addable(self) -> np.ndarray:
        return np.flatnonzero(~self.chosen & self._has_columns & bool(self._sweeps))

    def droppable(self) -> np.ndarray:
        return np.flatnonzero(self.chosen & bool(self._fits))

    @property
    def _columns(self) -> list[int]:
        return [0, *chain.from_iterable(compress(self.spans, self.chosen))]

    def _swept(self) -> list[Sweep]:
        sweeps = [Sweep(part, self.spans) for part in self._parts]
        for sweep in sweeps:
            sweep.add(self._columns)
        return sweeps

    def _pooled(self, results: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, ...]:
        errors, ranks = zip(*results, strict=True)
        return np.maximum(np.sum(errors, axis=0), self._floor), ranks[0]

    def now(self) -> tuple[np.ndarray, ...]:
        """(error, number of coefficients)"""
        if self._sweeps:
            return self._pooled([sweep.now() for sweep in self._sweeps])
        return self._pooled(
            [(np.array(f.squared_error(test)), np.array(len(f.columns))) for f, test in self._fits]
        )

    def with_each(self, terms: np.ndarray) -> tuple[np.ndarray, ...]:
        """(errors, numbers of coefficients) with each of these terms added in turn."""
        return self._pooled([sweep.with_each(terms) for sweep in self._sweeps])

    def without_each(self, terms: np.ndarray) -> tuple[np.ndarray, ...]:
        """(errors, numbers of coefficients) with each of these terms dropped in turn."""
        spans = [self.spans[term] for term in terms]
        return self._pooled([_without_each(fit, test, spans) for fit, test in self._fits])

    def toggle(self, term: int) -> None:
        """Add a term that is out, or drop one that is in."""
        span = self.spans[term]
        self.chosen[term] = not self.chosen[term]
        if self.chosen[term]:
            self._fits = [(fit.adding(span), test) for fit, test in self._fits]
            for sweep in self._sweeps:
                sweep.add(span)
        else:
            self._fits = [(fit.without(span), test) for fit, test in self._fits]
            self._sweeps = self._swept() if self._sweeps else []


def _parts(design: Design, folds: Folds | None, shared: bool) -> list[Part]:
    if folds is None:
        return [Part([root_of(design)], np.ones((1, 1)), np.ones((1, 1)))]
    count = len(folds.splits)
    cells = count * np.minimum(folds.test_sizes, design.width).sum()
    if shared and folds.is_partition and cells <= _MOST_SHARED_CELLS:
        # Each fold trains on the others' test roots, so one copy of those serves all the folds.
        roots = folds.test_roots(design)
        totals = sum(map(column_totals, roots))
        if all(design.has_every_level(totals - column_totals(root)) for root in roots):
            return [Part(roots, 1 - np.eye(count), np.eye(count))]
    return [Part(list(pair), np.eye(2)[:1], np.eye(2)[1:]) for pair in folds.roots(design)]


def _without_each(fit: Fit, test: np.ndarray, spans: list[range]) -> tuple[np.ndarray, np.ndarray]:
    coefficients, errors = fit.solver @ fit.root[:, -1], fit.errors(test)
    # Column j is how the predictions move when coefficient j is forced and the rest adjust.
    moves = fit.solver.T if test is fit.root else test[:, fit.columns] @ fit.solver @ fit.solver.T
    singles = squares(errors[:, None] + moves * (coefficients / squares(fit.solver.T)))
    row_of = {column: row for row, column in enumerate(fit.columns)}
    entangled = set().union(*fit.dependencies())
    results = []
    for span in spans:
        rows = [row_of[column] for column in span if column in row_of]
        if not entangled.isdisjoint(span):
            smaller = fit.without(span)
            results.append((smaller.squared_error(test), len(smaller.columns)))
        elif len(rows) == 1:
            results.append((singles[rows[0]], len(row_of) - 1))
        else:
            force = np.linalg.solve(fit.solver[rows] @ fit.solver[rows].T, coefficients[rows])
            error = np.sum((errors + moves[:, rows] @ force) ** 2)
            results.append((error, len(row_of) - len(rows)))
    errors, ranks = np.array(results).T
    return errors, ranks
