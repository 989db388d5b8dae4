"""A fitted additive model as it is used: a constant, its terms, and the way back to units."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...fitting.robust import few_of, trust, without_slips
from .bases import Basis, parts_of
from .effects import refitted, total
from .method import Curves
from .scales import Scale
from .terms import Term, terms_of


@dataclass(frozen=True)
class Sum:
    bases: list[Basis]
    constant: float
    lift: float  # of the constant, owed to the rows that weighed less
    terms: dict[Hashable, Term]
    scale: Scale

    @classmethod
    def of(
        cls,
        curves: Curves,
        bases: list[Basis],
        places: list[np.ndarray],
        y: np.ndarray,
        weights: np.ndarray,
    ) -> Self:
        """From curves that were chosen on these rows, or on a sample of them."""
        scale, fit = curves.scale, curves.fit
        effects, ridge = fit.layout.effects, fit.ridge
        sums = total(effects, ridge.coefficients, places, len(y))
        if len(y) > len(curves.y):
            aim = scale.aimed_at(y, sums)
            trusted = weights * trust(aim - sums, few_of(y, ridge.degrees.sum()))
            effects, ridge = refitted(fit, places, aim, trusted)
            sums = total(effects, ridge.coefficients, places, len(y))
        # Rows that weighed less in the shapes still count in the average.
        predicted = scale.back(sums)
        move = scale.move_to_add(weights @ without_slips(y, predicted), predicted, weights)
        terms = terms_of(bases, effects, ridge, fit.layout.places, fit.errors)
        return cls(bases, ridge.coefficients[0] + move, move, terms, scale)

    def places(self, frame: pd.DataFrame) -> list[np.ndarray]:
        return [basis.places(part) for basis, part in self._parts(frame)]

    def predicted(self, places: list[np.ndarray], rows: int) -> np.ndarray:
        parts = (term.at(places) for term in self.terms.values() if term.coefficients.any())
        return self.scale.predicted(sum(parts, np.full(rows, self.constant)))

    def doubt(self, frame: pd.DataFrame, places: list[np.ndarray]) -> np.ndarray:
        """A standard deviation of each row's sum, owed to values that training lacked."""
        parts = zip(self._parts(frame), places, strict=True)
        doubts = (self.terms[basis.name].doubt(part, own) ** 2 for (basis, part), own in parts)
        return np.sqrt(sum(doubts, np.zeros(len(frame))))

    def in_units(self, move: np.ndarray) -> np.ndarray:
        """How far this move in the sum takes a typical prediction."""
        if self.scale.name == "plain":
            return move * self.scale.spread
        return self.scale.back(self.constant + move) - self.scale.back(np.array(self.constant))

    def table(self, places: list[np.ndarray], weights: np.ndarray) -> pd.DataFrame:
        rows = [
            (
                name,
                tuple(basis.column for basis in term.bases),
                np.average(np.abs(self.in_units(term.at(places))), weights=weights),
                term.clarity,
            )
            for name, term in self.terms.items()
        ]
        table = pd.DataFrame(rows, columns=["term", "columns", "importance", "clarity"])
        return table.set_index("term").sort_values("importance", ascending=False)

    def _parts(self, frame: pd.DataFrame) -> list[tuple[Basis, pd.Series]]:
        parts: dict[Hashable, pd.Series] = {}
        for column in dict.fromkeys(basis.column for basis in self.bases):
            parts |= parts_of(column, frame[column])
        return [(basis, parts[basis.name]) for basis in self.bases]
