"""Small scikit-learn models that the lessons share."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from .arguments import as_list, require_names
from .design import is_factor


def linear_model(regressor: Any = None) -> Pipeline:
    """Scale the numbers, one-hot encode the factors, then fit `regressor` (default: least squares).

    Scaling matters: on columns of very different sizes a bare `LinearRegression` can silently
    ignore the small ones. Given no columns at all, the model predicts the mean.
    """
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = ColumnTransformer(
        [("numbers", StandardScaler(), _numbers), ("factors", encoder, _factors)]
    )
    regressor = LinearRegression() if regressor is None else regressor
    return make_pipeline(FunctionTransformer(_as_table), columns, regressor)


def _as_table(X: Any) -> pd.DataFrame:
    table = pd.DataFrame(X).rename(columns=str)
    return table if table.shape[1] else table.assign(nothing=0.0)


def _factors(X: pd.DataFrame) -> list[bool]:
    return [
        dtype.kind in "OU" and is_factor(X.iloc[:, place]) for place, dtype in enumerate(X.dtypes)
    ]


def _numbers(X: pd.DataFrame) -> list[bool]:
    return [not factor for factor in _factors(X)]


def safely_scaled(model: Any) -> Any:
    """A fresh copy. A final `LinearRegression` gets scaled columns, so that it ignores none."""
    model = clone(model)
    *steps, (_, last) = model.steps if isinstance(model, Pipeline) else [("model", model)]
    if type(last) is not LinearRegression:
        return model
    return Pipeline([*steps, ("rescale", StandardScaler(with_mean=False)), ("regress", last)])


def is_plain_least_squares(model: Any) -> bool:
    """Whether the least-squares core can stand in for this model."""
    return type(model) is LinearRegression and model.fit_intercept and not model.positive


class TrendPlusResiduals(RegressorMixin, BaseEstimator):
    """A line on the `trend` columns, and `residual_model` on the others for what is left."""

    def __init__(self, residual_model: Any, trend: Any = "time") -> None:
        self.residual_model = residual_model
        self.trend = trend

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        trend, rest = self._parts(X)
        self.line_ = safely_scaled(LinearRegression()).fit(trend, y)
        self.residual_model_ = safely_scaled(self.residual_model).fit(
            rest, y - self.line_.predict(trend)
        )
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        trend, rest = self._parts(X)
        return self.line_.predict(trend) + self.residual_model_.predict(rest)

    def _parts(self, X: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        require_names(as_list(self.trend), X.columns)
        is_trend, values = X.columns.isin(as_list(self.trend)), X.to_numpy(dtype=float)
        return values[:, is_trend], values[:, ~is_trend]
