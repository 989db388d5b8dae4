"""Fit a sum of effects: one per column, and then the pairs that the errors call for."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...fitting.penalised import Ridge, Sums, tuned
from .bases import CONSTANT, LINE, PAIR, PRODUCT, Basis, look_up, shares

LEADERS = 14  # pairs are sought among this many of the strongest columns
MOST_PAIRS, PAIR_SHAPES = 12, 24  # in one round; and for one pair
SURPRISE = 2  # how far beyond chance, in standard deviations, a pair must follow the errors
CAP = 2.5  # on the standardised factors of a pair, so that two extremes don't multiply
OUTLYING = 4  # standard deviations
ROUNDS = 3
HURDLE = 6  # rows' worth of error that a pair must save, since it was picked for doing so
SLIGHT = 0.1  # of the noise's standard deviation
_CHUNK = 10_000


@dataclass(frozen=True)
class Effect:
    """Shapes of column `of`. In a pair, each is multiplied by the curve `times` of column `by`."""

    of: int
    shapes: np.ndarray
    kinds: np.ndarray
    by: int | None = None
    times: np.ndarray | None = None

    def at(self, places: list[np.ndarray], weights: np.ndarray | None = None) -> np.ndarray:
        """Each shape's value for each row; or with `weights`, their weighted sum."""
        values = look_up(self.shapes if weights is None else weights @ self.shapes, places[self.of])
        if self.by is not None and self.times is not None:
            values *= look_up(self.times, places[self.by])
        return values


def _design(effects: list[Effect], places: list[np.ndarray], rows: int) -> np.ndarray:
    return np.concatenate([np.ones((1, rows)), *(effect.at(places) for effect in effects)])


class EffectsFit:
    """A penalised fit of `target`, with every row's leave-one-out prediction."""

    def __init__(self, bases: list[Basis], places: list[np.ndarray], target: np.ndarray) -> None:
        self.places, self.target = places, target
        self.effects = [Effect(at, basis.shapes, basis.blocks) for at, basis in enumerate(bases)]
        self.design = _design(self.effects, places, len(target))
        self.gram = self.design @ self.design.T
        start = np.full(len(self.gram), 1 / max(len(bases), 1) ** 0.5)
        start[0] = 1e6
        self.tune(target, start, ROUNDS)

    def tune(self, target: np.ndarray, freedom: np.ndarray, rounds: int) -> None:
        self.target = target
        sums = Sums(self.gram, self.design @ target, target @ target, len(target))
        self.ridge = self._tuned(sums, freedom, rounds)
        self.leverage = self.ridge.leverage(self.design)

    def _tuned(self, sums: Sums, freedom: np.ndarray, rounds: int) -> Ridge:
        kinds = np.concatenate([[CONSTANT], *(effect.kinds for effect in self.effects)])
        owners = np.repeat(np.arange(len(self.effects) + 1), np.diff([0, *self._edges]))
        blocks = np.unique(10 * owners + kinds, return_inverse=True)[1]
        return tuned(sums, freedom, blocks, kinds, rounds)

    @property
    def _edges(self) -> np.ndarray:
        return np.cumsum([1, *(len(effect.shapes) for effect in self.effects)])

    def spans(self) -> Iterator[tuple[Effect, slice]]:
        edges = self._edges
        return zip(self.effects, map(slice, edges, edges[1:]), strict=False)

    def left_out(self, target: np.ndarray) -> np.ndarray:
        """What each row would be predicted to be, had it been left out."""
        fitted = self.ridge.solve(self.design @ target) @ self.design
        return target - (target - fitted) / (1 - self.leverage)

    def clarity(self, span: slice) -> float:
        """How many standard errors an effect is from nothing, be it sharp or diffuse."""
        ridge, used = self.ridge, self.ridge.freedom[span] > 0
        gram, weights = self.gram[span, span], ridge.coefficients[span]
        if not (doubt := np.sum(gram * ridge.covariance(span))) > 0:
            return 0.0
        sharp = np.sqrt(abs(weights @ gram @ weights) / doubt)
        # Many levels can each be within chance, and yet differ too much for chance as a whole.
        found, by_chance = (each[span] for each in ridge.evidence())
        excess = found.sum() - by_chance.sum()
        diffuse = excess / np.sqrt(2 * by_chance @ by_chance + 1) if used.sum() > 2 else 0
        return float(max(sharp, diffuse))

    def tamed(self, target: np.ndarray) -> np.ndarray:
        """The target, with values that nothing explains drawn in, so that they don't steer."""
        expected = self.left_out(target)
        limit = OUTLYING * np.quantile(np.abs(target - expected), 0.9) / 1.645
        return expected + np.clip(target - expected, -limit, limit) if limit else target

    def with_pairs(self) -> Self | None:
        """A fit with the most promising pairs added, if its leave-one-out errors are smaller."""
        errors = self.target - self.left_out(self.target)
        if not (pairs := self._promising(errors)):
            return None
        fit, new = copy(self), _design(pairs, self.places, len(errors))[1:]
        across = self.design @ new.T
        fit.gram = np.block([[self.gram, across], [across.T, new @ new.T]])
        fit.design, fit.effects = np.concatenate([self.design, new]), [*self.effects, *pairs]
        fit.tune(self.target, np.append(self.ridge.freedom, np.full(len(new), 0.02)), ROUNDS)
        after = self.target - fit.left_out(self.target)
        saves_enough = after @ after <= (errors @ errors) * (1 - HURDLE * len(pairs) / len(errors))
        return fit if saves_enough else None

    def drop_slight_pairs(self) -> None:
        """Take out the pairs that move predictions too little to be worth a reader's time."""
        freedom = self.ridge.freedom.copy()
        for effect, span in self.spans():
            if effect.by is not None:
                moves = self.ridge.coefficients[span] @ self.design[span]
                if np.mean(moves**2) < SLIGHT**2 * self.ridge.noise:
                    freedom[span] = 0
        if (freedom != self.ridge.freedom).any():
            self.tune(self.target, freedom, 0)

    def _promising(self, errors: np.ndarray) -> list[Effect]:
        """Pairs in which one column's effect, times another's shapes, follows the errors."""
        mains = [(effect, span) for effect, span in self.spans() if effect.by is None]
        curves = [self.ridge.coefficients[span] @ effect.shapes for effect, span in mains]
        weights = [shares(self.places[at], len(curve)) for at, curve in enumerate(curves)]
        sizes = np.sqrt([weight @ curve**2 for weight, curve in zip(weights, curves, strict=True)])
        leaders = np.argsort(-sizes)[:LEADERS].tolist()
        if len(leaders) < 2:
            return []
        units = {}
        for at in leaders:  # a column with no effect of its own stands in as its first shape
            curve = curves[at] if sizes[at] else mains[at][0].shapes[0]
            units[at] = np.clip(curve / (np.sqrt(weights[at] @ curve**2) or 1), -CAP, CAP)
        products = np.array([look_up(units[at], self.places[at]) for at in leaders])
        with_errors = (products * errors).T
        squares = (products**2 * (errors**2 + errors.var()) / 2).T
        taken = {frozenset([e.of, e.by]) for e in self.effects if e.by is not None}
        found = []
        for row, of in enumerate(leaders):
            own = self.design[mains[of][1]][:PAIR_SHAPES]
            shapes = np.concatenate([products[row : row + 1], own])
            z_squared = (shapes @ with_errors) ** 2 / (shapes**2 @ squares + 1e-300)
            count = np.arange(1, len(shapes) + 1)[:, None]
            # Wilson and Hilferty's cube root makes chi-squares of different sizes comparable.
            means = np.cumsum(z_squared, axis=0) / count
            surprise = ((np.cbrt(means) - 1 + 2 / 9 / count) * np.sqrt(4.5 * count)).max(axis=0)
            found += [(surprise[at], of, by) for at, by in enumerate(leaders) if by != of]
        pairs: list[Effect] = []
        for score, of, by in sorted(found, reverse=True):
            if score > SURPRISE and frozenset([of, by]) not in taken and len(pairs) < MOST_PAIRS:
                taken.add(frozenset([of, by]))
                shapes = np.vstack([units[of], mains[of][0].shapes[:PAIR_SHAPES]]).clip(-CAP, CAP)
                kinds = np.append(PRODUCT, np.full(len(shapes) - 1, PAIR))
                pairs.append(Effect(of, shapes, kinds, by, units[by]))
        return pairs

    def refit(self, places: list[np.ndarray], target: np.ndarray) -> None:
        """Fit the effects in use, and every straight line, to many more rows, a chunk at a time."""
        freedom, effects = self.ridge.freedom.copy(), []
        for effect, span in self.spans():
            freedom[span] += (effect.kinds == LINE) / len(self.target)
            used = freedom[span] > 0
            effects.append(replace(effect, shapes=effect.shapes[used], kinds=effect.kinds[used]))
        self.effects, freedom = effects, freedom[freedom > 0]
        gram, with_target = np.zeros((len(freedom), len(freedom))), np.zeros(len(freedom))
        for start in range(0, len(target), _CHUNK):
            rows = slice(start, start + _CHUNK)
            design = _design(self.effects, [column[rows] for column in places], len(target[rows]))
            gram += design @ design.T
            with_target += design @ target[rows]
        self.gram, sums = gram, Sums(gram, with_target, target @ target, len(target))
        self.ridge = self._tuned(sums, freedom, ROUNDS)
