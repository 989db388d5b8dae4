"""What the two report models share: they take a table as it comes, and give ranges."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from ..arguments import aligned, as_frame, listed
from ..fitting.terms import read_term

SAMPLE = 20_000  # rows on which the scale, the pairs and the ranges are found; more add only time


def sample_of(rows: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rows)[:SAMPLE])


class RawTableRegressor(RegressorMixin, BaseEstimator):
    def __init__(self, pairs: int | list[tuple[Any, Any]] = 20, scale: str = "auto") -> None:
        self.pairs, self.scale = pairs, scale

    def _training_rows(
        self, X: Any, y: Any, sample_weight: Any
    ) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        """The rows that have a target and some weight. Weights are scaled to average 1."""
        if hasattr(X, "columns") and y is not None:
            frame = as_frame(X)
            validate_data(self, frame.rename(columns=str), skip_check_array=True)
            y = aligned(y, X, "y")
        else:
            X, y = validate_data(self, X, y, ensure_all_finite="allow-nan", y_numeric=True)
            frame, y = pd.DataFrame(X), pd.Series(column_or_1d(y))
        if (term := read_term("y", y)).is_factor:
            raise ValueError("The target must be numeric, but it holds labels.")
        target, weights = term.values.astype(float), _weights(sample_weight, X)
        if not (usable := ~np.isnan(target)).any():
            raise ValueError("No row has a value of the target.")
        if not (usable := usable & (weights > 0)).any():
            raise ValueError("sample_weight is zero for every row that has a target.")
        self._columns = frame.columns
        self._dates = [name for name, kind in frame.dtypes.items() if kind.kind == "M"]
        frame, weights = frame if usable.all() else frame[usable], weights[usable]
        return frame, target[usable], weights / weights.mean()

    def _new_rows(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        if hasattr(X, "columns"):
            frame = as_frame(X)
        else:
            X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
            frame = pd.DataFrame(X, columns=self._columns)
        if absent := [name for name in self._columns if name not in frame]:
            raise ValueError(f"The model was trained with {listed(absent)}, which these rows lack.")
        frame = frame.copy(deep=False)
        for name in self._dates:
            frame[name] = pd.to_datetime(frame[name])
        return frame

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _weights(sample_weight: Any, X: Any) -> np.ndarray:
    if sample_weight is None:
        return np.ones(np.shape(X)[0])
    weights = aligned(sample_weight, X, "sample_weight").to_numpy(float, na_value=np.nan)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must be a number of at least 0 for every row.")
    return weights
