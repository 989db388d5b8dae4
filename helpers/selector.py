"""What the three selectors share: scikit-learn's conventions, on tables with factors and gaps."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .arguments import as_frame


class Selector(SelectorMixin, BaseEstimator):
    support_: np.ndarray

    def _validated(self, X: Any, *, reset: bool) -> Any:
        if not isinstance(X, pd.DataFrame):
            return validate_data(self, X, reset=reset, ensure_all_finite="allow-nan")
        named = as_frame(X)
        if named.columns.inferred_type not in {"string", "integer"}:
            named = named.rename(columns=str)  # scikit-learn refuses a header 2020 among text ones
        if reset:  # what validate_data would record, which takes it longer than a small fit
            self._columns, self.n_features_in_ = X.columns, X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
            if named.columns.inferred_type == "string":
                self.feature_names_in_ = named.columns.to_numpy(dtype=object)
            return X
        validate_data(self, named, reset=False, skip_check_array=True)
        if not X.columns.equals(getattr(self, "_columns", X.columns)):
            raise ValueError("The columns must be the ones seen in fit, in the same order.")
        return X

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "support_")
        return self.support_

    def transform(self, X: Any) -> Any:
        """The kept columns. A DataFrame stays a DataFrame, with its types."""
        keep = self.get_support()
        X = self._validated(X, reset=False)
        return X.iloc[:, keep] if isinstance(X, pd.DataFrame) else X[:, keep]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
