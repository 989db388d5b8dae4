"""Fit a sum of effects by ridge regression, and see how it does on each row left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...fitting.penalised import FREE, Ridge, Sums, tuned
from .bases import look_up
from .shapes import Kind

_CHUNK = 10_000  # rows whose design is in memory at once


@dataclass(frozen=True, eq=False)
class Effect:
    """Shapes of column `of`. In a pair, each is multiplied by the curve `times` of column `by`."""

    of: int
    shapes: np.ndarray
    kinds: np.ndarray
    by: int | None = None
    times: np.ndarray | None = None

    @property
    def columns(self) -> tuple[int, ...]:
        return (self.of,) if self.by is None else (min(self.of, self.by), max(self.of, self.by))

    def at(
        self, places: list[np.ndarray] | dict[int, np.ndarray], weights: np.ndarray | None = None
    ) -> np.ndarray:
        """Each shape's value for each row; or with `weights`, their weighted sum."""
        values = look_up(self.shapes if weights is None else weights @ self.shapes, places[self.of])
        if self.by is not None and self.times is not None:
            values *= look_up(self.times, places[self.by])
        return values


def spans_of(effects: list[Effect]) -> Iterator[tuple[Effect, np.ndarray]]:
    """Each effect, and the places of its coefficients. The constant comes first."""
    edges = np.cumsum([1, *(len(effect.shapes) for effect in effects)])
    return zip(effects, map(np.arange, edges, edges[1:]), strict=False)


def total(
    effects: list[Effect], coefficients: np.ndarray, places: list[np.ndarray], rows: int
) -> np.ndarray:
    """The constant plus every effect."""
    sums = np.full(rows, coefficients[0])
    for effect, span in spans_of(effects):
        if coefficients[span].any():
            sums += effect.at(places, coefficients[span])
    return sums


def _design(effects: list[Effect], places: list[np.ndarray], rows: int) -> np.ndarray:
    return np.concatenate([np.ones((1, rows)), *(effect.at(places) for effect in effects)])


def _tuned(effects: list[Effect], sums: Sums, freedom: np.ndarray | None = None) -> Ridge:
    """Shapes of one kind in one effect share a penalty."""
    kinds = np.concatenate([[Kind.CONSTANT], *(effect.kinds for effect in effects)])
    owners = np.repeat(np.arange(len(effects) + 1), [1, *(len(e.shapes) for e in effects)])
    blocks = np.unique(len(Kind) * owners + kinds, return_inverse=True)[1]
    if freedom is None:
        freedom = np.where(owners == 0, FREE, 1 / np.sqrt(max(len(effects), 1)))
    return tuned(sums, freedom, blocks, kinds)


@dataclass(frozen=True)
class Layout:
    """Effects at the training rows. `design` has a row per shape, and `gram` their products."""

    effects: list[Effect]
    places: list[np.ndarray]
    weights: np.ndarray
    design: np.ndarray
    gram: np.ndarray

    @classmethod
    def of(cls, effects: list[Effect], places: list[np.ndarray], weights: np.ndarray) -> Self:
        design = _design(effects, places, len(weights))
        scaled = design * np.sqrt(weights)
        return cls(effects, places, weights, design, scaled @ scaled.T)

    def plus(self, effects: list[Effect], places: list[np.ndarray] | None = None) -> Self:
        """With further effects, which may be of further `places`."""
        places = places or self.places
        new = _design(effects, places, len(self.weights))[1:]
        design = np.concatenate([self.design, new])
        across = design @ (new * self.weights).T
        gram = np.block([[self.gram, across[: len(self.gram)]], [across.T]])
        return type(self)([*self.effects, *effects], places, self.weights, design, gram)

    def without(self, unwanted: set[tuple[int, ...]]) -> Self:
        kept = [(e, span) for e, span in spans_of(self.effects) if e.columns not in unwanted]
        rows = np.concatenate([[0], *(span for _, span in kept)])
        effects, gram = [effect for effect, _ in kept], self.gram[np.ix_(rows, rows)]
        return replace(self, effects=effects, design=self.design[rows], gram=gram)

    def reweighted(self, weights: np.ndarray) -> Self:
        changed = weights != self.weights
        rows = self.design[:, changed]
        gram = self.gram + (rows * (weights - self.weights)[changed]) @ rows.T
        return replace(self, weights=weights, gram=gram)

    def fit(self, target: np.ndarray) -> "Fit":
        weighted = self.weights * target
        sums = Sums(
            self.gram, self.design @ weighted, weighted @ target, int(np.sum(self.weights > 0))
        )
        ridge = _tuned(self.effects, sums)
        return Fit(
            self, target, ridge, np.minimum(self.weights * ridge.leverage(self.design), 1 - 1e-6)
        )


@dataclass(frozen=True)
class Fit:
    layout: Layout
    target: np.ndarray
    ridge: Ridge
    leverage: np.ndarray  # how much of its own fitted value each row decides

    def fitted(self, target: np.ndarray) -> np.ndarray:
        """The fit, with these penalties, to any target."""
        design = self.layout.design
        return self.ridge.solve(design @ (self.layout.weights * target)) @ design

    def left_out(self, target: np.ndarray) -> np.ndarray:
        """What each row would be predicted to be, had it been left out."""
        return target - (target - self.fitted(target)) / (1 - self.leverage)

    @cached_property
    def errors(self) -> np.ndarray:
        return self.target - self.left_out(self.target)


def refitted(
    fit: Fit, places: list[np.ndarray], target: np.ndarray, weights: np.ndarray
) -> tuple[list[Effect], Ridge]:
    """Fit the shapes that a sample used, and every straight line, to many more rows."""
    freedom, effects = fit.ridge.freedom.copy(), []
    for effect, span in spans_of(fit.layout.effects):
        freedom[span] += np.isin(effect.kinds, [Kind.LINE, Kind.WHOLE_LINE]) / len(fit.target)
        used = freedom[span] > 0
        effects.append(replace(effect, shapes=effect.shapes[used], kinds=effect.kinds[used]))
    freedom = freedom[freedom > 0]
    gram, with_target = np.zeros((len(freedom), len(freedom))), np.zeros(len(freedom))
    for start in range(0, len(target), _CHUNK):
        rows = slice(start, start + _CHUNK)
        chunk = Layout.of(effects, [column[rows] for column in places], weights[rows])
        gram += chunk.gram
        with_target += chunk.design @ (weights * target)[rows]
    sums = Sums(gram, with_target, weights @ target**2, len(target))
    return effects, _tuned(effects, sums, freedom)
