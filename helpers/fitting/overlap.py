"""How well the other terms predict each term, all from one fit."""

import numpy as np

from .design import Design
from .least_squares import Fit, root_of, squares, triangle


class Overlap:
    """Kept up to date as terms are dropped. `df` counts each term's columns: 0 for a constant."""

    def __init__(self, design: Design) -> None:
        design.require_narrow()
        design.require_rows(max(design.width, 2), f"VIF of {design.width - 1:,} model columns")
        root, self._spans = root_of(design), design.spans
        self._fit = Fit.of(root, range(design.width))
        self._centred = Fit.of(root, [0]).residuals(root)
        self._spreads = squares(self._centred)
        self._term_of = np.repeat(np.arange(-1, len(self._spans)), [1, *map(len, self._spans)])
        self.df = np.bincount(self._term_of[root.any(axis=0)] + 1, minlength=len(design.terms) + 1)
        self.df = self.df[1:]

    def drop(self, term: int) -> None:
        self._fit = self._fit.without(self._spans[term])

    def exact_partners(self) -> dict[int, set[int]]:
        """For each term that others determine exactly, the terms that it is bound up with."""
        partners: dict[int, set[int]] = {}
        for columns in self._fit.dependencies():
            terms = set(self._term_of[list(columns)].tolist())
            for term in terms:
                partners.setdefault(term, set()).update(terms - {term})
        return partners

    def one_minus_r_squared(self) -> np.ndarray:
        """For each term, regressed on the others; NaN if it is constant or has been dropped.

        For a factor it is the geometric mean over its columns, once they are made uncorrelated.
        """
        fit, shares = self._fit, np.full(len(self._spans), np.nan)
        terms = self._term_of[fit.columns]
        shares[terms[1:]] = 1 / (squares(fit.solver.T) * self._spreads[fit.columns])[1:]
        for term in np.flatnonzero((self.df > 1) & ~np.isnan(shares)):
            own = self._centred[:, self._spans[term]]
            volumes = _log_volume(fit.solver[terms == term].T) + _log_volume(own)
            shares[term] = np.exp(-volumes / self.df[term])
        shares[list(self.exact_partners())] = 0
        return np.minimum(shares, 1)

    def likeness(self, term: int) -> np.ndarray:
        """For every term, the largest |r| between one of its columns and one of this term's."""
        span, lengths = self._spans[term], np.sqrt(np.where(self._spreads > 0, self._spreads, 1))
        r = self._centred[:, span].T @ self._centred / lengths / lengths[span, None]
        by_term = np.zeros(len(self._spans))
        np.maximum.at(by_term, self._term_of[1:], np.abs(r).max(axis=0)[1:])
        return by_term


def _log_volume(matrix: np.ndarray) -> float:
    """log det(MᵀM), without squaring the condition number."""
    with np.errstate(divide="ignore"):
        return float(2 * np.log(np.abs(triangle(matrix).diagonal())).sum())
