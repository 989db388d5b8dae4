"""A fitted term of an additive model: what it adds to a sum, and how sure that is."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pandas as pd

from ...fitting.penalised import Ridge
from .bases import Basis, look_up
from .effects import Effect, spans_of
from .shapes import Kind, lasting

Z_90 = 1.645  # standard errors on each side of a 90% band
NEAR = 0.1  # of a column's range: rows this close to a point can speak for the curve there


@dataclass(frozen=True)
class Term:
    """One column's effect, or all the effects of one pair. `scarcity` is a variance per point."""

    bases: list[Basis]
    effects: list[Effect]
    coefficients: np.ndarray
    covariance: np.ndarray
    clarity: float
    noise: float
    scarcity: np.ndarray | float

    @property
    def name(self) -> Hashable:
        first, *second = (basis.name for basis in self.bases)
        return f"{first} × {second[0]}" if second else first

    def at(self, places: list[np.ndarray]) -> np.ndarray:
        parts = (e.at(places, self.coefficients[span - 1]) for e, span in spans_of(self.effects))
        return reduce(np.add, parts)

    def doubt(self, column: pd.Series, places: np.ndarray) -> np.ndarray:
        """For values that training lacked, a standard deviation of what the effect might be."""
        [basis], curve = self.bases, self.coefficients @ self.effects[0].shapes
        seen = curve[:-1][basis.inside]
        is_new = (places == len(basis.points)) & (Kind.GAP not in basis.blocks)
        if basis.is_factor or len(seen) < 2:
            return is_new * seen.std()
        knots, values = basis.points[basis.inside], column.astype(float).to_numpy()
        beyond = np.nan_to_num(np.abs(values - values.clip(knots[0], knots[-1]))) / np.ptp(knots)
        bends = seen - np.interp(knots, knots[[0, -1]], seen[[0, -1]])
        # The curve might go on as it rose, and wander as it bent, like a random walk; or stop.
        drift = beyond * max(np.ptp(seen), self.noise) + np.sqrt(beyond) * np.ptp(bends)
        moved = np.abs(look_up(curve, places) - seen[-1]) * (values > knots[-1])
        return is_new * seen.std() + np.hypot(drift / Z_90, moved)

    def band(self) -> pd.DataFrame:
        """The effect, and the ends of its band, at each point or each pair of points."""
        indexes, points = zip(*(basis.shown() for basis in self.bases), strict=True)
        grid = [axis.ravel() for axis in np.meshgrid(*points, indexing="ij")]
        places = dict(zip(self.effects[0].columns, grid, strict=True))
        shapes = np.concatenate([effect.at(places) for effect in self.effects])
        variance = np.abs(np.sum(shapes * (self.covariance @ shapes), axis=0))
        middle, margin = (
            self.coefficients @ shapes,
            Z_90 * np.sqrt(np.maximum(variance, self.scarcity)),
        )
        index = pd.MultiIndex.from_product(indexes) if indexes[1:] else indexes[0]
        return pd.DataFrame(
            {"effect": middle, "low": middle - margin, "high": middle + margin}, index
        )


def terms_of(
    bases: list[Basis],
    effects: list[Effect],
    ridge: Ridge,
    places: list[np.ndarray],
    errors: np.ndarray,
) -> dict[Hashable, Term]:
    """Terms by name. `places` and `errors` are of the same rows."""
    grouped: dict[tuple[int, ...], list[tuple[Effect, np.ndarray]]] = {}
    for effect, span in spans_of(effects):
        if effect.by is None and bases[effect.of].is_trend:
            shapes = lasting(effect.shapes, effect.kinds, ridge.coefficients[span])
            effect = replace(effect, shapes=shapes)
        grouped.setdefault(effect.columns, []).append((effect, span))
    terms = {}
    for columns, parts in grouped.items():
        span, own = np.concatenate([span for _, span in parts]), [bases[at] for at in columns]
        is_curve = len(own) == 1 and not own[0].is_factor
        term = Term(
            own,
            [effect for effect, _ in parts],
            ridge.coefficients[span],
            ridge.covariance(span),
            _clarity(ridge, span, is_curve),
            np.sqrt(ridge.noise),
            _scarcity(own[0], places[columns[0]], errors) if is_curve else 0.0,
        )
        terms[term.name] = term
    return terms


def _clarity(ridge: Ridge, span: np.ndarray, has_line: bool) -> float:
    """How many standard errors an effect is from nothing, be it straight, bent or diffuse."""
    gram, weights = ridge.sums.gram[np.ix_(span, span)], ridge.coefficients[span]
    covariance = ridge.covariance(span)
    if not (doubt := np.sum(gram * covariance)) > 0:
        return 0.0
    sharp = np.sqrt(abs(weights @ gram @ weights) / doubt)
    # Doubt about the bends says nothing against the slope, which is along the first shape.
    straight = (
        has_line * abs(gram[0] @ weights) / np.sqrt(abs(gram[0] @ covariance @ gram[0]) + 1e-300)
    )
    # Many levels can each be within chance, and yet differ too much for chance as a whole.
    found, by_chance = (each[span] for each in ridge.evidence())
    diffuse = (found.sum() - by_chance.sum()) / np.sqrt(2 * by_chance @ by_chance + 1)
    return float(max(straight, sharp, diffuse if np.count_nonzero(ridge.freedom[span]) > 2 else 0))


def _scarcity(basis: Basis, places: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """The variance of a plain mean of the rows near each point.

    A smooth curve borrows from far-off rows, and its own band trusts that it may.
    """
    is_known = places < len(basis.points)
    values, squares = look_up(basis.points, places[is_known]), errors[is_known] ** 2
    order, knots = np.argsort(values), basis.points[basis.inside]
    reach, totals = NEAR * np.ptp(knots), np.r_[0, squares[order].cumsum()]
    first = np.searchsorted(values[order], knots - reach)
    last = np.searchsorted(values[order], knots + reach, side="right")
    rows = last - first
    variance = (
        (totals[last] - totals[first] + np.mean(errors**2)) / np.maximum(rows, 1) / (rows + 1)
    )
    # The effect is a distance from the average row, which these rows are a part of.
    variance *= 1 - rows / len(errors)
    return np.append(variance, np.zeros(len(basis.shown()[1]) - len(knots)))
