"""The correlation of every pair of terms, on the rows that both have, in one pass over the rows."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from typing import Any

import numpy as np
from scipy.stats.contingency import association

from .design import Design

MIN_OVERLAP = 3  # any two points lie on a line
_TERMS_AT_ONCE = 32


class Undefined(StrEnum):
    """Why a term has no correlation."""

    TOO_FEW = "too few values"
    CONSTANT = "constant"
    IDENTIFIER = "nearly a label per row"
    CONSTANT_WHERE_SHARED = "no variation on the rows shared with y"


@dataclass(frozen=True)
class Correlations:
    """`r` and the rows behind it, `n`; and by term, why some have no r."""

    r: np.ndarray
    n: np.ndarray
    undefined: dict[int, Undefined]


def between_all(design: Design) -> Correlations:
    design.require_narrow()
    sums, terms = _Sums(design), range(len(design.terms))
    undefined = {term: why for term in terms if (why := sums.why_undefined(term))}
    factors = [term for term in terms if design.terms[term].is_factor and term not in undefined]
    with np.errstate(divide="ignore", invalid="ignore"):
        r = sums.pearson()
        for factor in factors:
            r[factor] = r[:, factor] = sums.correlation_ratios(factor)
    for first, second in combinations(factors, 2):
        r[first, second] = r[second, first] = sums.cramers_v(first, second)
    r[factors, factors] = 1
    r[list(undefined)] = r[:, list(undefined)] = np.nan
    r[sums.n < MIN_OVERLAP] = np.nan
    return Correlations(r.clip(-1, 1), sums.n.astype(int), undefined)


def with_target(design: Design) -> Correlations:
    """Each feature against the last term, a few at a time, so that time grows with the columns."""
    features = range(len(design.terms) - 1)
    r, n, undefined = np.empty(len(features)), np.empty(len(features), dtype=int), {}
    numbers = [term for term in features if not design.terms[term].is_factor]
    batches = [numbers[at : at + _TERMS_AT_ONCE] for at in range(0, len(numbers), _TERMS_AT_ONCE)]
    batches += [[term] for term in features if design.terms[term].is_factor]
    for batch in batches:
        terms = [design.terms[term] for term in [*batch, -1]]
        found = between_all(Design(terms, design.all_labels, complete_rows=False))
        r[batch], n[batch] = found.r[-1, :-1], found.n[-1, :-1]
        for place in np.flatnonzero(np.isnan(r[batch])).tolist():
            undefined[batch[place]] = found.undefined.get(place, Undefined.CONSTANT_WHERE_SHARED)
    return Correlations(r, n, undefined)


class _Sums:
    """`totals[c, t]` and `squares[c, t]` sum design column c over the rows that term t has."""

    def __init__(self, design: Design) -> None:
        self.design = design
        gappy = [place for place, term in enumerate(design.terms) if term.missing is not None]
        sums: list[Any] = [0, 0, 0, 0]
        for rows in design.chunks():
            sums = list(map(np.add, sums, self._of_block(rows, gappy)))
        self.cross, totals, squares, counts = sums
        mask_of = np.zeros(len(design.terms), dtype=int)  # mask 0 is "every row"
        mask_of[gappy] = np.arange(1, len(gappy) + 1)
        self.totals, self.squares = totals[:, mask_of], squares[:, mask_of]
        self.n = counts[np.ix_(mask_of, mask_of)]
        self.constant = design.constant(squares[:, 0])
        # For numbers: [i, j] is about term i, on the rows that it shares with term j.
        self.first = [span.start if span else 0 for span in design.spans]
        self.total = self.totals[self.first]
        spread = self.squares[self.first] - self.total**2 / np.maximum(self.n, 1)
        self.spread = np.where(spread > 1e-13 * self.squares[self.first], spread, np.nan)

    def _of_block(self, rows: slice, gappy: list[int]) -> tuple[np.ndarray, ...]:
        block = self.design.block(rows)
        if not gappy:
            cross = block @ block.T
            return cross, cross[:, :1], cross.diagonal()[:, None], cross[:1, :1]
        missing: Any = [self.design.terms[term].missing for term in gappy]
        masks = np.array([block[0], *(~gaps[rows] for gaps in missing)])
        np.copyto(block, 0, where=np.isnan(block))
        return block @ block.T, block @ masks.T, block**2 @ masks.T, masks @ masks.T

    def why_undefined(self, term: int) -> Undefined | None:
        span, n = self.design.spans[term], self.n[term, term]
        if n < MIN_OVERLAP:
            return Undefined.TOO_FEW
        if self.constant[span.start : span.stop].all():
            return Undefined.CONSTANT
        return Undefined.IDENTIFIER if len(span) > n / 2 else None

    def pearson(self) -> np.ndarray:
        together = self.cross[np.ix_(self.first, self.first)] - self.total * self.total.T / self.n
        return together / np.sqrt(self.spread) / np.sqrt(self.spread.T)

    def correlation_ratios(self, factor: int) -> np.ndarray:
        """Against each number: the root of the share of its variance that lies between levels."""
        levels, n, total = self.design.spans[factor], self.n[factor], self.total[:, factor]
        counts = _with_baseline(self.totals[levels], n)
        sums = _with_baseline(self.cross[levels][:, self.first], total)
        between = np.where(counts > 0, (sums - counts * total / n) ** 2 / counts, 0).sum(axis=0)
        return np.sqrt(between / self.spread[:, factor])

    def cramers_v(self, first: int, second: int) -> float:
        down, across = self.design.spans[first], self.design.spans[second]
        table = _with_baseline(self.cross[np.ix_(down, across)], self.totals[across, first])
        margin = _with_baseline(self.totals[down, second], self.n[first, second])
        table = _with_baseline(table.T, margin).round().astype(int)
        table = table[table.any(axis=1)][:, table.any(axis=0)]
        return association(table) if min(table.shape) > 1 else np.nan


def _with_baseline(by_level: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Add the level that has no column of its own."""
    return np.concatenate([by_level, [total - by_level.sum(axis=0)]])
