"""Correlation between columns, each pair on the rows that both have.

With a factor, r is never negative: against a number it is the correlation ratio (the square
root of the R² of the level means), and against another factor it is Cramér's V.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .arguments import require_number
from .design import Design

MIN_OVERLAP = 3  # any two points lie on a line
TIE_DIGITS = 10
_TERMS_AT_ONCE = 1_000


@dataclass(frozen=True)
class Correlations:
    """`r` and `n` by pair of terms, and for each term why it has no r at all ("" if it has)."""

    r: np.ndarray
    n: np.ndarray
    notes: list[str]


def correlations(design: Design, *, last_only: bool = False) -> Correlations:
    """Every term against every term, or against the last one only, in one pass over the rows."""
    design.require_narrow()
    terms = list(range(len(design.terms)))
    others = terms[-1:] if last_only else terms
    gappy = [term for term in terms if design.terms[term].missing is not None]
    mask_of = np.zeros(len(terms), dtype=int)  # mask 0 is "every row"
    mask_of[gappy] = np.arange(1, len(gappy) + 1)
    cross, sums, square_sums, counts = _moments(design, gappy, last_only)

    constant = design.constant(square_sums[:, 0])
    notes = [_why_undefined(design, term, counts[mask_of[term], 0], constant) for term in terms]
    n = counts[np.ix_(mask_of, mask_of[others])]
    first = np.array([span.start if span else 0 for span in design.spans], dtype=int)
    with np.errstate(divide="ignore", invalid="ignore"):
        # [i, j] is about term i, on the rows where term j is present; `_t` is the reverse.
        mine, theirs = np.ix_(first, mask_of[others]), np.ix_(first[others], mask_of)
        total, total_t = sums[mine], sums[theirs].T
        spread = _spread(square_sums[mine], total, n)
        spread_t = _spread(square_sums[theirs].T, total_t, n)
        products = cross[first] if last_only else cross[np.ix_(first, first)]
        r = (products - total * total_t / n) / (np.sqrt(spread) * np.sqrt(spread_t))

        factors = [term for term in terms if design.terms[term].is_factor and not notes[term]]
        for factor in factors:
            levels = np.array(design.spans[factor])
            level_n = _with_baseline(sums[np.ix_(levels, mask_of[others])], n[factor])
            level_sums = cross[levels] if last_only else cross[np.ix_(levels, first)]
            level_sums = _with_baseline(level_sums, total_t[factor])
            centred = level_sums - level_n * total_t[factor] / n[factor]
            between = np.where(level_n > 0, centred**2 / level_n, 0).sum(axis=0)
            r[factor] = np.sqrt(between / spread_t[factor])
            if last_only:
                continue
            for other in factors:
                margin = sums[design.spans[other], mask_of[factor]]
                table = _with_baseline(cross[np.ix_(levels, np.array(design.spans[other]))], margin)
                r[factor, other] = _cramers_v(_with_baseline(table.T, level_n[:, other]))
            r[:, factor] = r[factor]

    undefined = np.array([bool(note) for note in notes], dtype=bool)
    r[(n < MIN_OVERLAP) | undefined[:, None] | undefined[others]] = np.nan
    return Correlations(r.clip(-1, 1), n.astype(int), notes)


def _moments(design: Design, gappy: list[int], last_only: bool) -> list[np.ndarray]:
    """Cross-products; then sums, sums of squares and counts under each term's presence mask."""
    totals: list[Any] = [0.0] * 4
    for rows in design.chunks():
        block = design.block(rows)
        masks = np.ones((len(gappy) + 1, block.shape[1]))
        for mask, term in zip(masks[1:], gappy, strict=True):
            missing = np.flatnonzero(design.terms[term].missing[rows])  # type: ignore[index]
            mask[missing] = 0
            block[design.spans[term].start : design.spans[term].stop, missing] = 0
        cross = block @ (block[-1:] if last_only else block).T
        if gappy or last_only:
            moments = [
                _under_masks(values, masks, last_only) for values in (block, block**2, masks)
            ]
        else:
            moments = [cross[:, :1], cross.diagonal()[:, None], cross[:1, :1]]
        parts = (cross, *moments)
        totals = [total + part for total, part in zip(totals, parts, strict=True)]
    return totals


def _under_masks(values: np.ndarray, masks: np.ndarray, last_only: bool) -> np.ndarray:
    if not last_only or len(masks) <= 2:
        return values @ masks.T
    # Only the last term's row and mask, and the mask of all rows, will be read.
    sums = np.zeros((len(values), len(masks)))
    sums[:, [0, -1]], sums[-1] = values @ masks[[0, -1]].T, masks @ values[-1]
    return sums


def _why_undefined(design: Design, term: int, n: float, constant: np.ndarray) -> str:
    if n < MIN_OVERLAP:
        return "too few values"
    if constant[design.spans[term]].all():
        return "constant"
    if design.terms[term].is_factor and len(design.spans[term]) > max(n / 2, 1):
        return "nearly a label per row"
    return ""


def _spread(square_sums: np.ndarray, sums: np.ndarray, n: np.ndarray) -> np.ndarray:
    spread = square_sums - sums**2 / n
    return np.where(spread > 1e-13 * square_sums, spread, np.nan)


def _with_baseline(by_level: np.ndarray, total: np.ndarray) -> np.ndarray:
    return np.vstack([by_level, total - by_level.sum(axis=0)])


def _cramers_v(table: np.ndarray) -> float:
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return np.nan
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    chi_squared = ((table - expected) ** 2 / expected).sum()
    return float(np.sqrt(chi_squared / table.sum() / (min(table.shape) - 1)))


def strongest_first(strength: np.ndarray) -> np.ndarray:
    """Positions from largest to smallest. Ties, up to rounding error, keep their order."""
    return np.argsort(-strength.round(TIE_DIGITS), kind="stable")


def rank_correlations(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """A row per feature, strongest first: `r` with `y`, `n` rows used, a `note` if r is NaN."""
    design = Design.of(X, y, complete_rows=False)
    design.require_rows(MIN_OVERLAP, "a correlation")
    *features, target = design.terms
    r, n, notes = [], [], []
    for start in range(0, len(features), _TERMS_AT_ONCE):
        some = [*features[start : start + _TERMS_AT_ONCE], target]
        if len(some) < len(design.terms):
            found = correlations(
                Design(some, design.all_labels, complete_rows=False), last_only=True
            )
        else:
            found = correlations(design, last_only=True)
        r += found.r[:-1, 0].tolist()
        n += found.n[:-1, 0].tolist()
        notes += found.notes[:-1]
    notes = [
        note or ("no variation on the rows shared with y" if np.isnan(value) else "")
        for note, value in zip(notes, r, strict=True)
    ]
    names = pd.Index(design.names[:-1], name="feature", tupleize_cols=False)
    table = pd.DataFrame({"r": r, "n": n, "note": notes}, index=names)
    return table.take(strongest_first(np.abs(r)))


def exceeds(r: np.ndarray, threshold: float) -> np.ndarray:
    """|r| above the threshold. Perfect correlation counts at any threshold, 1 included."""
    strength = np.abs(r).round(TIE_DIGITS)
    return (strength > threshold) | (strength == 1)


def correlated_pairs(X: pd.DataFrame, threshold: float = 0.8) -> pd.DataFrame:
    """A row per pair with |r| above `threshold`, strongest first: `first`, `second`, `r`, `n`."""
    require_number("threshold", threshold, 0, 1)
    design = Design.of(X, complete_rows=False)
    design.require_rows(MIN_OVERLAP, "a correlation")
    found = correlations(design)
    first, second = np.nonzero(np.triu(exceeds(found.r, threshold), 1))
    order = strongest_first(np.abs(found.r[first, second]))
    first, second = first[order], second[order]
    names = pd.Index(design.names, tupleize_cols=False)
    table = pd.DataFrame(
        {
            "first": names[first],
            "second": names[second],
            "r": found.r[first, second],
            "n": found.n[first, second],
        }
    )
    table.attrs["undefined"] = {
        name: note for name, note in zip(design.names, found.notes, strict=True) if note
    }
    return table
