"""A table as a least-squares design, encoded a block of rows at a time and never copied whole.

Column 0 is the intercept. Numbers are centred, and a factor's commonest level has no column, as
the intercept stands for it. The target, if there is one, comes last.
"""

import warnings
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import aligned, as_frame, listed
from .encoder import MAX_WIDTH, Coding, require_narrow, spans_of, unseen_as_average
from .terms import Term, commonest, read_target, read_terms

BLOCK_ROWS = 4_096
NO_TARGET = object()  # not None, so that a y of None is an error


class Design:
    """Terms on their complete rows (`rows`, or None for all). `spans` has each term's columns."""

    def __init__(
        self,
        terms: list[Term],
        index: pd.Index,
        *,
        complete_rows: bool = True,
        absent_levels: bool = False,
    ) -> None:
        """With `absent_levels`, a level that only the other rows have gets a column too."""
        self.terms, self.all_labels = terms, index
        gaps = [term.missing for term in terms if term.missing is not None]
        self.rows = np.flatnonzero(~np.any(gaps, axis=0)) if complete_rows and gaps else None
        self.n = len(index) if self.rows is None else len(self.rows)
        self.codings = [self._coding(term, absent_levels) for term in terms]
        self.spans = spans_of(self.codings, start=1)
        self.width = 1 + sum(map(len, self.spans))

    @classmethod
    def of(cls, X: Any, y: Any = NO_TARGET, *, complete_rows: bool = True) -> "Design":
        frame = as_frame(X)
        terms = read_terms(frame)
        if y is not NO_TARGET:
            terms.append(read_target(aligned(y, X, "y")))
        return cls(terms, frame.index, complete_rows=complete_rows)

    def _coding(self, term: Term, absent_levels: bool) -> Coding:
        if term.levels is not None:
            codes, counts = commonest(self.used(term.values), len(term.levels))
            return Coding(codes=np.sort(codes[(counts > 0) | absent_levels][1:]))
        # Centring on one of the column's own values makes a constant exactly zero.
        stride = self.n // 32 + 1
        if self.rows is not None:
            sample = term.values[self.rows[::stride]]
        elif term.missing is not None:
            known = term.values[~term.missing]
            sample = known[:: len(known) // 32 + 1]
        else:
            sample = term.values[::stride]
        return Coding(float(np.sort(sample)[len(sample) // 2]) if len(sample) else 0.0)

    @property
    def names(self) -> list[Hashable]:
        return [term.name for term in self.terms]

    @property
    def target(self) -> np.ndarray:
        return self.used(self.terms[-1].values).astype(float, copy=False)

    def used(self, values: Any) -> Any:
        """The entries of a full-length array that belong to the rows in use."""
        return values if self.rows is None else values[self.rows]

    def encode(self, values: Iterable[np.ndarray], count: int) -> np.ndarray:
        """Each term's values on `count` rows, as (design columns, rows)."""
        block = np.empty((self.width, count))
        block[0] = 1
        for some, coding, span in zip(values, self.codings, self.spans, strict=True):
            coding.write(some, block[span.start : span.stop])
        return block

    def block(self, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        """The design on some of the rows in use."""
        count = len(range(self.n)[rows]) if isinstance(rows, slice) else len(rows)
        chosen = rows if self.rows is None else self.rows[rows]
        return self.encode((term.values[chosen] for term in self.terms), count)

    def chunks(self, rows: np.ndarray | None = None, size: int = BLOCK_ROWS) -> Iterator[Any]:
        """Row selections that together cover `rows`, each small enough to stay in cache."""
        for start in range(0, self.n if rows is None else len(rows), size):
            yield slice(start, start + size) if rows is None else rows[start : start + size]

    def _level_counts(self, totals: np.ndarray) -> Iterator[tuple[range, np.ndarray]]:
        """Each factor's rows per level, its baseline last, from the totals of the columns."""
        for term, span in zip(self.terms, self.spans, strict=True):
            if term.is_factor:
                yield span, np.append(totals[span], totals[0] - totals[span].sum()).round()

    def has_every_level(self, totals: np.ndarray) -> bool:
        return all(counts.all() for _, counts in self._level_counts(totals))

    def as_trained(self, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """Test rows, or their root, for a model whose training rows have these column totals."""
        if self.has_every_level(totals):
            return rows
        rows = rows.copy()
        for span, counts in self._level_counts(totals):
            every_level = np.column_stack([rows[:, span], rows[:, 0] - rows[:, span].sum(axis=1)])
            rows[:, span] = unseen_as_average(every_level, rows[:, 0], counts)[:, :-1]
        return rows

    def constant(self, squares: np.ndarray) -> np.ndarray:
        """Which design columns vary by rounding error at most, given their sums of squares."""
        centres = [0, *(coding.centre for coding in self.codings)]
        sizes = np.abs(centres).repeat([1, *map(len, self.spans)])
        return np.sqrt(squares / max(self.n, 1)) <= 2 * np.finfo(float).eps * sizes

    def require_narrow(self) -> None:
        if self.width > MAX_WIDTH + 2:  # the intercept and the target are not counted
            require_narrow(self.terms, list(map(len, self.spans)))

    def require_rows(self, needed: int, purpose: str) -> None:
        """Refuse too few complete rows, and point out when gaps have cost most of the table."""
        total = len(self.all_labels)
        if self.n >= needed and 2 * self.n >= total:
            return
        gaps = {term.name: term.missing.sum() for term in self.terms if term.missing is not None}
        cause = ""
        if gaps:
            worst = listed(sorted(gaps, key=gaps.__getitem__, reverse=True), 3)
            cause = f" {total - self.n:,} of {total:,} rows have gaps, most of all in {worst}."
        if self.n < needed:
            raise ValueError(
                f"Too few rows: {purpose} needs at least {needed:,} complete rows, "
                f"and got {self.n:,} (n_samples={self.n}).{cause}"
            )
        warnings.warn(f"Only {self.n:,} complete rows are used.{cause}", stacklevel=3)
