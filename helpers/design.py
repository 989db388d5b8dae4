"""A DataFrame seen as a regression design: a term per column, read in blocks, never copied whole.

Design column 0 is the intercept. A number takes one design column. A factor takes one for each
level except its baseline, the most common level. The target, if any, comes last.
"""

import warnings
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from .arguments import aligned, as_frame, listed

MAX_WIDTH = 5_000
BLOCK_ROWS = 4_096
NO_TARGET = object()  # not None, so that a y of None is an error
_CHEAP_TO_COPY = 2_000_000
_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


@dataclass(frozen=True)
class Term:
    """One column of the user's table: its numbers, or its level codes with -1 for missing."""

    name: Hashable
    values: np.ndarray
    is_factor: bool
    missing: np.ndarray | None


def is_factor(column: pd.Series) -> bool:
    if column.dtype == object:
        return types.infer_dtype(column) in {"string", "bytes", "mixed", "mixed-integer"}
    return isinstance(column.dtype, pd.CategoricalDtype) or types.is_string_dtype(column.dtype)


def read_term(name: Hashable, column: pd.Series) -> Term:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        values = column.to_numpy()
    elif is_factor(column):
        codes, levels = pd.factorize(column)
        if not isinstance(column.dtype, pd.CategoricalDtype):
            _refuse_numbers_stored_as_text(name, levels)
        return Term(name, codes, True, codes < 0 if (codes < 0).any() else None)
    elif column.dtype.kind in "fiub" or types.infer_dtype(column) in _NUMBER_KINDS:
        values = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        raise ValueError(
            f"Column {name!r} holds {column.dtype} values, which are neither numbers nor labels. "
            "Drop it or convert it; for dates, see time_step and calendar_cycle."
        )
    return _number_term(name, values)


def _number_term(name: Hashable, values: np.ndarray) -> Term:
    if values.dtype.kind != "f" or np.isfinite(values).all():
        return Term(name, values, False, None)
    if np.isinf(values).any():
        raise ValueError(f"Column {name!r} holds inf. Replace it with NaN or with a real value.")
    return Term(name, values, False, np.isnan(values))


def _read_terms(frame: pd.DataFrame) -> list[Term]:
    if frame.size <= _CHEAP_TO_COPY and all(dtype == np.float64 for dtype in frame.dtypes):
        columns = np.ascontiguousarray(frame.to_numpy().T)  # far quicker than a Series per column
        return list(map(_number_term, frame.columns.tolist(), columns))
    return [read_term(name, column) for name, column in frame.items()]


def _refuse_numbers_stored_as_text(name: Hashable, levels: pd.Index) -> None:
    if len(levels) < 4:
        return
    words = levels[pd.isna(pd.to_numeric(levels, errors="coerce"))]
    if 0 < len(words) <= len(levels) / 4:
        raise ValueError(
            f"Column {name!r} is text, but mostly numbers (not {listed(words, 3)}). Convert it "
            "with pd.to_numeric(..., errors='coerce'), or with .astype('category') if it is labels."
        )


class Design:
    """The terms of a table, on its complete rows (`rows`), or on all rows."""

    def __init__(self, terms: list[Term], index: pd.Index, *, complete_rows: bool = True) -> None:
        self.terms, self.all_labels = terms, index
        gaps = [term.missing for term in terms if term.missing is not None]
        self.rows = None
        if complete_rows and gaps:
            incomplete = np.zeros(len(index), dtype=bool)
            for gap in gaps:
                incomplete |= gap
            self.rows = np.flatnonzero(~incomplete)
        self.n = len(index) if self.rows is None else len(self.rows)
        self.spans: list[range] = []
        self._coding: list[Any] = []
        self.width = 1
        for term in terms:
            self._add(term)

    @classmethod
    def of(cls, X: Any, y: Any = NO_TARGET, *, complete_rows: bool = True) -> "Design":
        frame = as_frame(X)
        terms = _read_terms(frame)
        if y is not NO_TARGET:
            if not isinstance(X, pd.DataFrame | pd.Series):
                y = np.asarray(y)
            terms.append(read_target(aligned(y, frame.index, "y")))
        return cls(terms, frame.index, complete_rows=complete_rows)

    def _add(self, term: Term) -> None:
        if term.is_factor:
            codes = self.used(term.values)
            counts = np.bincount(codes + 1, minlength=term.values.max(initial=0) + 2)[1:]
            coded = counts > 0
            coded[counts.argmax()] = False
            size = int(coded.sum())
            # The baseline and the missing code both point at the intercept, which is 1 anyway.
            coding: Any = np.append(np.where(coded, self.width + np.cumsum(coded) - 1, 0), 0)
        else:
            size, coding = 1, self._middling_value(term)
        self._coding.append(coding)
        self.spans.append(range(self.width, self.width + size))
        self.width += size

    def _middling_value(self, term: Term) -> float:
        """A value of the column itself to centre on, so that a constant becomes exactly zero."""
        stride = self.n // 32 + 1
        sample = term.values[::stride] if self.rows is None else term.values[self.rows[::stride]]
        if self.rows is None and term.missing is not None:
            sample = sample[~np.isnan(sample)]
            sample = sample if len(sample) > 8 else term.values[~term.missing]
        return float(np.sort(sample)[len(sample) // 2]) if len(sample) else 0.0

    def centre(self, term: int) -> float:
        """What has been subtracted from a numeric term."""
        return float(self._coding[term])

    def used(self, values: Any) -> Any:
        """The entries of a full-length array that belong to the rows in use."""
        return values if self.rows is None else values[self.rows]

    @property
    def names(self) -> list[Hashable]:
        return [term.name for term in self.terms]

    def block(self, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        """The design on some of the rows in use, as (design columns, rows)."""
        chosen = rows if self.rows is None else self.rows[rows]
        count = len(range(self.n)[chosen]) if isinstance(chosen, slice) else len(chosen)
        block = np.empty((self.width, count))
        block[0] = 1
        for term, span, coding in zip(self.terms, self.spans, self._coding, strict=True):
            if term.is_factor:
                block[span.start : span.stop] = 0
                block[coding[term.values[chosen]], np.arange(count)] = 1
            else:
                np.subtract(term.values[chosen], coding, out=block[span.start], dtype=float)
        return block

    def chunks(self, rows: np.ndarray | None = None, size: int = BLOCK_ROWS) -> Iterator[Any]:
        """Row selections that together cover `rows`, each small enough to stay in cache."""
        for start in range(0, self.n if rows is None else len(rows), size):
            yield slice(start, start + size) if rows is None else rows[start : start + size]

    def constant(self, squares: np.ndarray) -> np.ndarray:
        """Which design columns vary by rounding error at most, given their sums of squares."""
        centres = np.zeros(self.width)
        for term, span, coding in zip(self.terms, self.spans, self._coding, strict=True):
            if not term.is_factor:
                centres[span.start] = coding
        return np.sqrt(squares / max(self.n, 1)) <= 2 * np.finfo(float).eps * np.abs(centres)

    def require_narrow(self) -> None:
        if self.width > MAX_WIDTH + 2:
            widest = max(range(len(self.terms)), key=lambda term: len(self.spans[term]))
            levels = len(self.spans[widest]) + 1
            cause = f" {self.names[widest]!r} alone has {levels:,} levels." if levels > 2 else ""
            raise ValueError(
                f"The table makes {self.width - 1:,} model columns; the limit is {MAX_WIDTH:,}."
                f"{cause} Pass fewer columns, and leave identifiers out."
            )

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


def read_target(y: pd.Series) -> Term:
    target = read_term("y" if y.name is None else y.name, y)
    if target.is_factor:
        raise ValueError(f"The target {target.name!r} must be numeric, but it holds labels.")
    present = target.values if target.missing is None else target.values[~target.missing]
    if len(present) > 1 and present.min() == present.max():
        raise ValueError(f"The target {target.name!r} is constant, so there is nothing to predict.")
    return target
