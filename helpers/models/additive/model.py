"""A regression model that is a sum of parts, each of which can be drawn."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from ...arguments import aligned, as_frame, listed, require_names, require_number
from ...fitting.terms import read_term
from ...fitting.threads import one_thread
from .bases import bases_of, parts_of
from .effects import Effect, EffectsFit
from .margins import Margins
from .oddities import first_copies, wild
from .scales import Scale

SAMPLE = 10_000  # rows on which the scale and the pairs are chosen
PAIR_ROUNDS = 3


class AdditiveModel(RegressorMixin, BaseEstimator):
    """A prediction is the sum of one curve per column, and of a few terms for pairs of columns.

    Use it on a raw table of numbers, labels, dates and gaps, when you want accuracy near a
    booster's and a picture of what each column does. A number gets a line and a curve, a label a
    value per level, and a date its trend, weekday, month and hour. Each has its own ridge penalty,
    so what the data don't support shrinks away. The sum is fitted to the target, its square root
    or its log, whichever predicts left-out rows best (`scale_`).

    Past the training range a curve levels off. An unseen level counts as the average row. A value
    three times as far from its column's median as any other counts as a gap, and copies of a row
    count once. `terms_` has a row per term: its `importance` is how far it moves a typical
    prediction on average, and its `clarity` is about how many standard errors it is from 0.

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

    def fit(self, X: Any, y: Any) -> Self:
        frame, target = self._training_rows(X, y)
        self._bases, places = bases_of(frame)
        rows = np.random.default_rng(0).permutation(len(target))[:SAMPLE]
        rows.sort()
        sample, actual = [column[rows] for column in places], target[rows]
        with one_thread():
            scales = Scale.choices(target)
            fit = EffectsFit(self._bases, sample, scales[0].forward(actual))
            scale = min(scales, key=lambda scale: _left_out_error(fit, scale, actual))
            fit.tune(fit.tamed(scale.forward(actual)), fit.ridge.freedom, 2)
            for _ in range(PAIR_ROUNDS):
                if not (larger := fit.with_pairs()):
                    break
                fit = larger
            fit.drop_slight_pairs()
        left_out = fit.left_out(fit.target)
        self._scale = scale.smeared(left_out, actual)
        self._margins = Margins(self._scale.back(left_out), actual, fit.ridge)
        if len(target) > SAMPLE:
            fit.refit(places, scale.forward(target))
        self._keep(fit, sample)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Predictions in the target's units."""
        check_is_fitted(self)
        frame = self._new_rows(X)
        parts: dict[Hashable, pd.Series] = {}
        for name in dict.fromkeys(basis.column for basis in self._bases):
            column = pd.to_datetime(frame[name]) if name in self._dates else frame[name]
            parts |= parts_of(name, column)
        places = [basis.places(parts[basis.name]) for basis in self._bases]
        total = np.full(len(frame), self._intercept)
        for effect, weights, _ in self._terms.values():
            total += effect.at(places, weights)
        return self._scale.back(total)

    def predict_interval(self, X: Any, level: float = 0.9) -> pd.DataFrame:
        """`low` and `high`, between which this share of the actual values should fall."""
        require_number("level", level, 0.01, 0.999)
        low, high = map(self._scale.bounded, self._margins.around(self.predict(X), level))
        return pd.DataFrame({"low": low, "high": high}, index=as_frame(X).index)

    def effects(self, name: Hashable) -> pd.DataFrame:
        """How each value of a term moves a typical prediction, with a 90% band."""
        check_is_fitted(self)
        require_names([name], self._terms, "term")
        effect, weights, covariance = self._terms[name]
        index, shapes = self._at_points(effect.of, effect.shapes)
        if effect.by is not None and effect.times is not None:
            other, times = self._at_points(effect.by, effect.times)
            index, shapes = pd.MultiIndex.from_product([index, other]), np.kron(shapes, times)
        middle = weights @ shapes
        margin = 1.645 * np.sqrt(np.abs(np.sum(shapes * (covariance @ shapes), axis=0)))
        moves = {"effect": middle, "low": middle - margin, "high": middle + margin}
        return pd.DataFrame({key: self._in_units(move) for key, move in moves.items()}, index)

    def _in_units(self, move: np.ndarray) -> np.ndarray:
        return self._scale.moved(self._intercept, move)

    def _at_points(self, at: int, table: np.ndarray) -> tuple[pd.Index, np.ndarray]:
        basis = self._bases[at]
        inside = slice(None) if basis.is_factor else slice(1, -1)
        index = pd.Index(list(basis.points[inside]), name=basis.name)
        values = table[..., :-1][..., inside]
        if basis.column in self._dates and basis.name == f"{basis.column} (trend)":
            index = pd.to_datetime(index, unit="D").round("s")
        if basis.shapes[:, -1].any():  # it had gaps
            return index.insert(len(index), np.nan), np.append(values, table[..., -1:], axis=-1)
        return index, values

    def _keep(self, fit: EffectsFit, sample: list[np.ndarray]) -> None:
        self._intercept, self.scale_ = float(fit.ridge.coefficients[0]), self._scale.name
        self._terms: dict[Hashable, tuple[Effect, np.ndarray, np.ndarray]] = {}
        rows = []
        for effect, span in fit.spans():
            bases = [self._bases[at] for at in (effect.of, effect.by) if at is not None]
            name = bases[0].name if len(bases) == 1 else f"{bases[0].name} × {bases[1].name}"
            weights = fit.ridge.coefficients[span]
            if len(bases) == 1 or weights.any():
                self._terms[name] = effect, weights, fit.ridge.covariance(span)
                moves = self._in_units(effect.at(sample, weights))
                clarity = fit.clarity(span)
                columns = tuple(basis.column for basis in bases)
                rows.append((name, columns, np.abs(moves).mean(), clarity))
        table = pd.DataFrame(rows, columns=["term", "columns", "importance", "clarity"])
        self.terms_ = table.set_index("term").sort_values("importance", ascending=False)

    def _training_rows(self, X: Any, y: Any) -> tuple[pd.DataFrame, np.ndarray]:
        if hasattr(X, "columns") and y is not None:
            frame = as_frame(X)
            validate_data(self, frame.rename(columns=str), skip_check_array=True)
            y = aligned(y, X, "y")
        else:
            X, y = validate_data(self, X, y, ensure_all_finite="allow-nan", y_numeric=True)
            frame, y = pd.DataFrame(X), pd.Series(column_or_1d(y))
        if (term := read_term("y", y)).is_factor:
            raise ValueError("The target must be numeric, but it holds labels.")
        target = term.values.astype(float)
        usable = ~np.isnan(target) & ~wild(target)
        usable &= first_copies(frame, target) == np.arange(len(target))
        if not usable.any():
            raise ValueError("No row has a value of the target.")
        self._columns = frame.columns
        self._dates = {name for name, kind in frame.dtypes.items() if kind.kind == "M"}
        return (frame if usable.all() else frame[usable]), target[usable]

    def _new_rows(self, X: Any) -> pd.DataFrame:
        if not hasattr(X, "columns"):
            X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
            return pd.DataFrame(X, columns=self._columns)
        frame = as_frame(X)
        if absent := [name for name in self._columns if name not in frame]:
            raise ValueError(f"The model was trained with {listed(absent)}, which these rows lack.")
        return frame

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _left_out_error(fit: EffectsFit, scale: Scale, actual: np.ndarray) -> float:
    left_out = fit.left_out(scale.forward(actual))
    return np.mean((actual - scale.smeared(left_out, actual).back(left_out)) ** 2)
