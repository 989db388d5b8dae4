"""The steps by which an additive model is fitted to a target."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...fitting.robust import capped, few_of, trust
from . import pairs
from .effects import Effect, Fit, Layout
from .scales import Scale

STEPS = 3  # from a fit of the log towards a fit of the mean; each closes most of the gap
PAIR_ROUNDS = 3  # a pair may show only once a larger one is in
# With few rows, or few for each column, the penalties fit their luck and flatter left-out errors.
FEW_ROWS, FEW_PER_COLUMN, FOLDS = 300, 25, 5


@dataclass(frozen=True)
class Curves:
    """A fit of `y` on one scale. The fit's own target is in sums, and `y` is in its units."""

    y: np.ndarray
    weights: np.ndarray
    scale: Scale
    fit: Fit

    @classmethod
    def on_best_scale(cls, layout: Layout, y: np.ndarray, scales: list[Scale]) -> Self:
        """Of these scales, the one that predicts left-out rows best."""
        middle, few = scales[len(scales) // 2], few_of(y)
        start = middle.forward(y)  # the penalties found for it serve to compare all the scales
        fit = layout.reweighted(layout.weights * trust(start - np.median(start), few)).fit(start)
        tried = []
        for scale in scales:
            sums = fit.fitted(scale.forward(y))
            for _ in range(STEPS * (scale.name != "plain")):
                sums = fit.fitted(sums + capped(scale.aimed_at(y, sums) - sums, few))
            aim = sums + capped(scale.aimed_at(y, sums) - sums, few)
            tried.append(cls(y, layout.weights, scale, replace(fit, target=aim)))
        # Large amounts miss by more, and unweighted they would decide this by their luck.
        sizes = middle.slope(np.median([each.left_out for each in tried], axis=0))
        misses = np.concatenate([(y - each.left_out) / sizes for each in tried])
        misses = capped(misses, len(tried) * few)
        best = tried[np.argmin(misses.reshape(len(tried), -1) ** 2 @ layout.weights)]
        return best.again()

    @property
    def left_out(self) -> np.ndarray:
        return self.scale.predicted(self.fit.target - self.fit.errors)

    def again(self, layout: Layout | None = None) -> Self:
        """Fit afresh, with less weight on the few rows that this fit misses by far."""
        fit, scale, y = self.fit, self.scale, self.y
        unseen = fit.target - fit.errors
        few = few_of(y, fit.ridge.degrees.sum())
        weights = self.weights * trust(scale.aimed_at(y, unseen) - unseen, few)
        aim = scale.aimed_at(y, fit.fitted(fit.target))
        return replace(self, fit=(layout or fit.layout).reweighted(weights).fit(aim))

    def plus(self, effects: list[Effect]) -> Self:
        return self.again(self.fit.layout.plus(effects))

    def without(self, unwanted: set[pairs.Pair]) -> Self:
        return self.again(self.fit.layout.without(unwanted)) if unwanted else self

    def with_pairs(self, wanted: set[pairs.Pair]) -> Self:
        return self.plus(pairs.promising(self.fit, wanted)).again()

    def with_earned_pairs(self, most: int) -> Self:
        """Try the promising pairs together, and keep those that earn their place."""
        curves = self
        for _ in range(PAIR_ROUNDS if most else 0):
            if not (new := pairs.promising(curves.fit)):
                break
            larger = curves.plus(new)
            unearned = pairs.unearned(larger.fit, most)
            if all(effect.columns in unearned for effect in new):
                break
            curves = larger.without(unearned)
        return curves.without(pairs.due_to_the_scale(curves.fit, self.y))

    def held_out(self) -> np.ndarray:
        """Each row's sum by a fit that did not see it."""
        layout, target = self.fit.layout, self.fit.target
        if not FOLDS <= len(target) < max(FEW_ROWS, FEW_PER_COLUMN * len(layout.places)):
            return target - self.fit.errors
        ranks, sums = self.y.argsort().argsort(), np.empty(len(target))
        fold = np.random.default_rng(0).permutation(len(target))[ranks] % FOLDS
        for is_held in fold == np.arange(FOLDS)[:, None]:
            fit = layout.reweighted(layout.weights * ~is_held).fit(target)
            sums[is_held] = fit.fitted(target)[is_held]
        return sums
