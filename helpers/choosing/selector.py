"""What the three selectors share: scikit-learn's conventions, on tables with factors and gaps."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arguments import as_frame


class Selector(SelectorMixin, BaseEstimator):
    support_: np.ndarray

    def _validated(self, X: Any, *, reset: bool) -> Any:
        if not hasattr(X, "columns"):
            return validate_data(self, X, reset=reset, ensure_all_finite="allow-nan")
        frame = as_frame(X)
        columns = frame.columns
        if columns.inferred_type not in {"string", "integer"}:
            frame = frame.rename(columns=str)  # scikit-learn refuses a header 2020 among text ones
        validate_data(self, frame, reset=reset, skip_check_array=True)
        if reset:
            self._columns = columns
        elif not columns.equals(getattr(self, "_columns", columns)):
            raise ValueError("The columns must be the ones seen in fit, in the same order.")
        return X

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "support_")
        return self.support_

    def transform(self, X: Any) -> Any:
        """The kept columns. A DataFrame stays a DataFrame, with its types."""
        keep = self.get_support(indices=True)
        return _safe_indexing(self._validated(X, reset=False), keep, axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
