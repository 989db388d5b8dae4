"""A line for the trend, and another model for what the line leaves."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from ..arguments import aligned, as_frame, as_list, require_names
from ..fitting.design import Design
from ..fitting.terms import read_term, read_terms
from .linear import ready_for


class TrendPlusResiduals(RegressorMixin, BaseEstimator):
    """A straight line on the `trend` columns, plus `residual_model` on the others for the rest.

    Use it to forecast a rising or falling series with trees, which can't continue a trend. It
    trains on the complete rows.

    `lags` names any columns that hold earlier values of the target; `backtest` and `forecast` call
    theirs `lag_1`, `lag_7` and so on. The line's value for the row is taken off those too. Along
    a time step, that makes them lags of the residuals, give or take a constant. Name them all: a
    lag that keeps its trend lets the residual model count the growth a second time.

    >>> from sklearn.ensemble import GradientBoostingRegressor
    >>> traffic = helpers.load_dataset("tunnel")["NumVehicles"]
    >>> def calendar(dates):
    ...     return pd.DataFrame({"time": helpers.time_step(dates), "weekday": dates.day_name()})
    >>> trees = GradientBoostingRegressor(n_estimators=20, random_state=0)
    >>> hybrid = helpers.TrendPlusResiduals(trees)
    >>> outlook = helpers.forecast(hybrid, traffic, horizon=8, features=calendar)
    >>> round(outlook.iloc[7] - outlook.iloc[0])  # a week of the trend, 22.5 a day
    157
    """

    def __init__(self, residual_model: Any, trend: Any = "time", lags: Any = ()) -> None:
        self.residual_model = residual_model
        self.trend = trend
        self.lags = lags

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        frame, y = as_frame(X), aligned(y, X, "y")
        design = Design([*read_terms(frame), read_term("y", y)], frame.index)
        design.require_rows(1, "a trend")
        complete = design.used(np.arange(len(frame)))
        (trend, others), y = self._parts(frame.iloc[complete]), y.iloc[complete]
        self.line_ = ready_for(LinearRegression(), trend).fit(trend, y)
        line = self.line_.predict(trend)
        others, residuals = self._detrended(others, line), _above(line, y)
        self.residual_model_ = ready_for(self.residual_model, others).fit(others, residuals)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        trend, others = self._parts(X)
        line = self.line_.predict(trend)
        return line + self.residual_model_.predict(self._detrended(others, line))

    def score(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> float:
        return r2_score(aligned(y, X, "y"), self.predict(X), sample_weight=sample_weight)

    def _parts(self, X: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        frame, names = as_frame(X), as_list(self.trend)
        require_names(names, frame.columns)
        return frame[names].rename(columns=str), frame.drop(columns=names).rename(columns=str)

    def _detrended(self, others: pd.DataFrame, line: np.ndarray) -> pd.DataFrame:
        names = [str(name) for name in as_list(self.lags)]
        require_names(names, others.columns)
        return others.assign(**{name: _above(line, others[name]) for name in names})


def _above(line: np.ndarray, values: pd.Series) -> pd.Series:
    # The line's last digits differ between machines, and would tip a tree's ties. Drop them.
    return (values - line).astype("float32").astype(float)
