"""A regression model that is a sum of parts, each of which can be drawn."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ...arguments import require_choice, require_count, require_names
from ...fitting.threads import one_thread
from ..raw_tables import RawTableRegressor, sample_of
from .bases import Basis, bases_of
from .effects import Effect, Layout
from .method import Curves
from .ranges import Ranges
from .scales import POWERS, Scale
from .sums import Sum


class AdditiveModel(RawTableRegressor):
    """A prediction is the sum of one curve per column, and of a few terms for pairs of columns.

    Use it on a raw table of numbers, labels, dates and gaps, when you want accuracy near a
    booster's and a picture of what each column does. A number gets a line and a curve, a label a
    value per level, and a date its trend, weekday, hour and, given over a year, its month. Each
    has its own ridge penalty, so what the data don't support shrinks away.

    `scale` is what the effects add up to: the target (`"plain"`), its `"root"` or its `"log"`.
    `"auto"` takes whichever predicts left-out rows best (`scale_`). `pairs` is the most pairs to
    keep, of those that clearly help on left-out rows; or a list of pairs of names, to keep those.

    Every row counts, by its share of `sample_weight` if you give that. A few rows that the others
    can't predict at all weigh less. Past the training range a curve levels off, and a new level
    counts as the average row; both widen the range. `terms_` has a row per term: its `importance`
    is how far it moves a typical prediction on average, and its `clarity` is about how many
    standard errors it is from 0.

    >>> stores = helpers.load_dataset("carseats")
    >>> X, y = stores.drop(columns="Sales"), stores["Sales"]
    >>> model = helpers.AdditiveModel().fit(X, y)
    >>> list(model.terms_.index[:3])
    ['Price', 'ShelveLoc', 'CompPrice']
    >>> model.effects("ShelveLoc")["effect"].round().to_dict()
    {'Medium': -0.0, 'Bad': -2.0, 'Good': 3.0}
    >>> model.predict_interval(X[:1]).round().to_numpy().tolist()
    [[5.0, 9.0]]
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        frame, target, weights = self._training_rows(X, y, sample_weight)
        # As in lesson 13: a number becomes a few smooth shapes, and a label one-hot columns.
        bases, places = bases_of(frame)
        shapes = [Effect(at, basis.shapes, basis.blocks) for at, basis in enumerate(bases)]
        sample = sample_of(len(target))
        layout = Layout.of(shapes, [column[sample] for column in places], weights[sample])
        with one_thread():
            # Ridge regression on those, for the target, its root or its log.
            curves = Curves.on_best_scale(layout, target[sample], self._scales(target))
            # Then the pairs, each of which must help on rows that were left out.
            curves = self._with_pairs(curves, bases)
            self.sum_ = Sum.of(curves, bases, places, target, weights)
            # The misses on such rows also set the ranges.
            self.held_out_ = curves.scale.predicted(curves.held_out() + self.sum_.lift)
            self.ranges_ = Ranges(layout, target[sample], self.held_out_)
        self.scale_, self.terms_ = curves.scale.name, self.sum_.table(layout.places, layout.weights)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predictions in the target's units."""
        frame = self._new_rows(X)
        return self.sum_.predicted(self.sum_.places(frame), len(frame))

    def predict_interval(self, X: Any, level: float = 0.9) -> pd.DataFrame:
        """`low` and `high`, between which this share of the actual values should fall."""
        middle = self.predict(X)
        return self.ranges_.around(middle, self.sum_, self._new_rows(X), level)

    def effects(self, name: Hashable) -> pd.DataFrame:
        """How each value of a term moves a typical prediction, with a 90% band."""
        check_is_fitted(self)
        require_names([name], self.sum_.terms, "term")
        return self.sum_.terms[name].band().apply(self.sum_.in_units)

    def _scales(self, target: np.ndarray) -> list[Scale]:
        require_choice("scale", self.scale, ["auto", *POWERS])
        scales = Scale.choices(target)
        if self.scale not in ["auto", *scales]:
            raise ValueError(
                f"scale={self.scale!r} needs a target of three or more values, none below 0."
            )
        return [scale for name, scale in scales.items() if self.scale in ("auto", name)]

    def _with_pairs(self, curves: Curves, bases: list[Basis]) -> Curves:
        if not isinstance(self.pairs, list | tuple):
            require_count("pairs", self.pairs, 0)
            return curves.with_earned_pairs(self.pairs)
        place_of = {basis.name: at for at, basis in enumerate(bases)}
        for pair in self.pairs:
            if not isinstance(pair, list | tuple) or len(pair) != 2 or pair[0] == pair[1]:
                raise ValueError(
                    f"Each of pairs must be two names, as in [('a', 'b')]; got {pair!r}."
                )
            require_names(pair, place_of, "term")
        wanted = {tuple(sorted(place_of[name] for name in pair)) for pair in self.pairs}
        return curves.with_pairs(wanted)
