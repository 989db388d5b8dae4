"""Forecasts from an origin, using nothing later than it."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..arguments import as_frame
from ..fitting.design import Design
from ..fitting.terms import Term, read_terms
from ..models.linear import is_plain_least_squares, ready_for
from .lags import checked_lags
from .rolling import RollingFit
from .timeline import Timeline

_ROWS_AT_ONCE = 100_000

Features: TypeAlias = Callable[[Any], pd.DataFrame] | pd.DataFrame
# From steps as (origins, some steps ahead), and the value of each lag there, to forecasts.
Predictor = Callable[[np.ndarray, list[np.ndarray]], np.ndarray]


def forecast(
    model: Any,
    y: pd.Series,
    *,
    horizon: int = 1,
    lags: int | Iterable[int] = (),
    features: Features | None = None,
    step: str | None = None,
) -> pd.Series:
    """Fit a regressor on all of `y`, and forecast the next `horizon` steps.

    Use it once `backtest`, whose arguments these are, has shown that the model is worth having. A
    DataFrame of `features` must reach over the horizon.

    >>> from sklearn.linear_model import LinearRegression
    >>> traffic = helpers.load_dataset("tunnel")["NumVehicles"]
    >>> helpers.forecast(LinearRegression(), traffic, horizon=28, lags=[1, 7]).index[-1]
    Timestamp('2005-12-14 00:00:00')
    """
    timeline = Timeline(y, horizon, step)
    forecaster = Forecaster(model, timeline, lags, features, needs_future=True)
    last_step = timeline.length - 1
    [values] = forecaster.from_origins(np.array([last_step]), refit_every=1)
    return pd.Series(values, index=timeline.dates[last_step + 1 :], name="forecast")


class Forecaster:
    """A model of a timeline from its lags, and from features that are known in advance."""

    def __init__(
        self,
        model: Any,
        timeline: Timeline,
        lags: int | Iterable[int],
        features: Features | None,
        needs_future: bool = False,
    ) -> None:
        self.model, self.timeline, self.lags = model, timeline, checked_lags(lags)
        self.known = _known_in_advance(features, timeline, needs_future)
        if not self.lags and not self.known.shape[1]:
            raise ValueError("The model has nothing to go on. Give lags=, features= or both.")
        values = pd.Series(timeline.values)
        self.inputs = self._with_lags(self.known, [values.shift(lag) for lag in self.lags])
        target = Term("y", timeline.values, np.isnan(timeline.values))
        self.design = Design(
            [*read_terms(self.inputs), target], self.inputs.index, absent_levels=True
        )
        self.complete = self.design.used(np.arange(len(values)))

    def from_origins(self, origins: np.ndarray, refit_every: int) -> np.ndarray:
        """Forecasts as (origins, horizon), with a new fit at every `refit_every`-th origin."""
        counts = np.searchsorted(self.complete, origins[::refit_every], side="right")
        is_plain = is_plain_least_squares(self.model)
        needed = self.design.width if is_plain else 3
        if counts[0] < needed:
            raise ValueError(
                f"Too few rows: only {counts[0]} complete ones up to "
                f"{self.timeline.dates[origins[0]]}, for {self.design.width - 2} features. "
                "Use shorter lags, fewer features or a later start."
            )
        if is_plain:
            fits = RollingFit(self.design, counts.repeat(refit_every)[: len(origins)])
            return self._step_ahead(fits.predict, origins)
        batches = np.split(origins, range(refit_every, len(origins), refit_every))
        return np.concatenate(list(map(self._step_ahead, map(self._fitted, counts), batches)))

    def _fitted(self, count: int) -> Predictor:
        rows = self.complete[:count]
        model = ready_for(self.model, self.inputs)
        model.fit(self.inputs.iloc[rows], self.timeline.values[rows])

        def predict(steps: np.ndarray, lagged: list[np.ndarray]) -> np.ndarray:
            table = self._with_lags(self.known.iloc[steps.ravel()], map(np.ravel, lagged))
            return np.reshape(model.predict(table), steps.shape)

        return predict

    def _step_ahead(self, predict: Predictor, origins: np.ndarray) -> np.ndarray:
        """A lag that reaches past the origin reads the model's own forecast."""
        horizon, origin = self.timeline.horizon, origins[:, None]
        forecasts = np.zeros((len(origins), horizon))

        def value_at(ahead: np.ndarray) -> np.ndarray:
            known = self.timeline.last_known[origin + np.minimum(ahead, 0)]
            return np.where(ahead > 0, forecasts[:, np.maximum(ahead, 1) - 1], known)

        # Steps closer together than the shortest lag don't depend on each other.
        together = min([*self.lags, _ROWS_AT_ONCE // len(origins) + 1])
        for first in range(1, horizon + 1, together):
            ahead = np.arange(first, min(first + together, horizon + 1))
            lagged = [value_at(ahead - lag) for lag in self.lags]
            self._require_features(origin + ahead)
            forecasts[:, ahead - 1] = predict(origin + ahead, lagged)
        return forecasts

    def _with_lags(self, known: pd.DataFrame, lagged: Iterable[Any]) -> pd.DataFrame:
        names = (f"lag_{lag}" for lag in self.lags)
        return pd.concat(
            [known, pd.DataFrame(dict(zip(names, lagged, strict=True)), known.index)], axis=1
        )

    def _require_features(self, steps: np.ndarray) -> None:
        for term in self.design.terms[: self.known.shape[1]]:
            if term.missing is not None and term.missing[steps].any():
                date = self.timeline.dates[steps[term.missing[steps]].min()]
                raise ValueError(
                    f"The feature {term.name!r} is missing on {date}, a date to be forecast."
                )


def _known_in_advance(
    features: Features | None, timeline: Timeline, needs_future: bool
) -> pd.DataFrame:
    if features is None:
        return pd.DataFrame(index=range(len(timeline.dates)))
    if callable(features):
        table = as_frame(features(timeline.dates))
        if len(table) != len(timeline.dates):
            raise ValueError("features(dates) must return one row per date, in their order.")
    else:
        table = timeline.looked_up(as_frame(features))
        if timeline.name in table:
            raise ValueError(
                f"features holds {timeline.name!r}, the series itself, which is not known in "
                "advance. Drop that column, and ask for its past with lags=."
            )
    table = table.reset_index(drop=True).rename(columns=str)
    # A step with no actual value is never scored, and is only a stepping stone for the lags.
    is_unscored = np.isnan(timeline.values)
    if needs_future:
        is_unscored[timeline.length :] = False
    return table.mask(table.isna() & is_unscored[:, None], table.ffill())
