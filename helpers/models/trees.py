"""An additive model, with trees for what a sum of curves can't express."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor

from ..fitting.robust import without_slips
from ..fitting.threads import one_thread
from .additive.model import AdditiveModel
from .raw_tables import RawTableRegressor, sample_of

PRIOR_ROWS = 5  # a label's mean target is shrunk as if it had this many more average rows
TREES, ROUNDS, LEAVES = 40, 80, 16  # more gain little, for much more time
TREE_LEAF, BOOSTER_LEAF = 2, 10  # rows; a forest averages its noise away, and a booster doesn't
ENOUGH_ROWS = LEAVES * BOOSTER_LEAF  # with fewer, the trees have that much less say
COLUMN_SHARE = 0.5  # offered to each split, so that trees differ and their noise averages out


class CurvesAndTrees(RawTableRegressor):
    """`AdditiveModel`'s curves, improved by two kinds of trees. Use it when accuracy comes first.

    It takes the same raw tables. The trees are given each number, each label as its mean target,
    and the curves' prediction. Extra trees learn what the curves miss, and a booster learns the
    target afresh; a prediction is the mean of the two. The first is good where the truth is
    smooth, and the second reins the curves in where they overshoot. A date's trend is left to the
    curves, since a tree would carry the luck of the last few days into every later one.

    `curves_` is the fitted `AdditiveModel`, to which `pairs` and `scale` are passed. It can be
    drawn, and what the trees add can't.

    >>> mixes = helpers.load_dataset("concrete").sample(frac=1, random_state=0)
    >>> X, y = mixes.iloc[:, :-1], mixes.iloc[:, -1]
    >>> model = helpers.CurvesAndTrees().fit(X[:800], y[:800])
    >>> round(model.curves_.score(X[800:], y[800:]), 2), round(model.score(X[800:], y[800:]), 2)
    (0.93, 0.94)
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        frame, target, weights = self._training_rows(X, y, sample_weight)
        self.curves_ = AdditiveModel(self.pairs, self.scale).fit(frame, target, weights)
        curves, sample = self.curves_.sum_, sample_of(len(target))
        places = curves.places(frame)
        held_out = (predicted := curves.predicted(places, len(target))).copy()
        held_out[sample] = self.curves_.held_out_
        misses = without_slips(target, held_out) / curves.scale.spread
        # Rounded, so that the last digits of a change of units can't decide a tie between splits.
        aim, misses = np.array([self._standard(held_out) + misses, misses], np.float32)
        self._means = {
            at: _mean_by_level(places[at], aim, weights, len(basis.points))
            for at, basis in enumerate(curves.bases)
            if basis.is_factor
        }
        features = self._features(places, predicted)
        given = None if sample_weight is None else weights  # the trees are quicker without
        self._forest = ExtraTreesRegressor(
            TREES,
            min_samples_leaf=TREE_LEAF,
            max_features=COLUMN_SHARE,
            bootstrap=True,
            random_state=0,
        )
        self._forest.fit(features[sample], misses[sample], None if given is None else given[sample])
        self._booster = HistGradientBoostingRegressor(
            max_iter=ROUNDS,
            max_leaf_nodes=LEAVES,
            min_samples_leaf=BOOSTER_LEAF,
            max_features=COLUMN_SHARE,
            early_stopping=False,
            random_state=0,
        )
        with one_thread():
            self._booster.fit(features, aim, given)
            misfit = np.mean((aim[sample] - self._booster.predict(features[sample])) ** 2)
        self._forest_share = min(len(target) / ENOUGH_ROWS, 1) / 2
        # Its steps are coarse: it yields where the curves are closer even on rows that it has seen.
        self._booster_share = self._forest_share * min(
            np.mean(misses[sample] ** 2) / (misfit or 1), 1
        )
        # The booster has seen every row, so the ranges rest on the forest's errors alone.
        learnt = _out_of_bag(self._forest, features[sample]) * curves.scale.spread
        self._ranges = self.curves_.ranges_.of_errors(
            (target - held_out)[sample] - 2 * self._forest_share * learnt
        )
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predictions in the target's units."""
        frame, curves = self._new_rows(X), self.curves_.sum_
        if not len(frame):
            return np.empty(0)
        places, scale = curves.places(frame), curves.scale
        predicted = curves.predicted(places, len(frame))
        features = self._features(places, predicted)
        own = self._standard(predicted)
        with one_thread():
            boosted = self._booster_share * (self._booster.predict(features) - own)
        both = own + boosted + self._forest_share * self._forest.predict(features)
        return np.clip(scale.mean + scale.spread * both, scale.lowest, scale.highest)

    def predict_interval(self, X: Any, level: float = 0.9) -> pd.DataFrame:
        """`low` and `high`, between which this share of the actual values should fall."""
        middle = self.predict(X)
        return self._ranges.around(middle, self.curves_.sum_, self._new_rows(X), level)

    def _standard(self, values: np.ndarray) -> np.ndarray:
        scale = self.curves_.sum_.scale
        return (values - scale.mean) / scale.spread

    def _features(self, places: list[np.ndarray], predicted: np.ndarray) -> np.ndarray:
        """A number is its place among its curve's knots, which no unit or outlier moves."""
        columns = [
            self._means[at][place] if basis.is_factor else place
            for at, (basis, place) in enumerate(zip(self.curves_.sum_.bases, places, strict=True))
            if not basis.is_trend
        ]
        return np.array([*columns, self._standard(predicted)], np.float32).T


def _mean_by_level(
    codes: np.ndarray, y: np.ndarray, weights: np.ndarray, levels: int
) -> np.ndarray:
    """One for each level, and then 0 for a new one."""
    totals, rows = (np.bincount(codes, each, levels)[:levels] for each in (weights * y, weights))
    return np.append(totals / (rows + PRIOR_ROWS), 0)


def _out_of_bag(forest: ExtraTreesRegressor, features: np.ndarray) -> np.ndarray:
    """Each training row's prediction by the trees that did not draw it, or 0 if all did."""
    totals, counts = np.zeros((2, len(features)))
    for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        unseen = np.bincount(drawn, minlength=len(features)) == 0
        totals += unseen * tree.predict(features)
        counts += unseen
    return totals / np.maximum(counts, 1)
