"""Forecasts from an origin, using nothing later than it."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from .arguments import require_count
from .design import is_factor, read_term
from .lags import checked_lags
from .least_squares import Fit, stack
from .models import is_plain_least_squares, safely_scaled
from .time_steps import Calendar, as_times

MAX_STEPS = 5_000_000
MAX_HORIZON = 10_000

Features = Callable[[Any], pd.DataFrame]


class Timeline:
    """A series on its full grid of steps, with NaN in the gaps and `horizon` steps of future."""

    def __init__(self, y: pd.Series, horizon: int, step: str | None = None) -> None:
        require_count("horizon", horizon)
        if not isinstance(y, pd.Series) or y.empty:
            raise ValueError("y must be a pandas Series of numbers with its dates as the index.")
        term, times = read_term(y.name or "y", y), as_times(y.index)
        if term.is_factor:
            raise ValueError(f"The series {term.name!r} must be numeric, but it holds labels.")
        self.calendar = Calendar.of(times, step)
        steps = self.calendar.steps(times)
        if (repeated := pd.Index(steps).duplicated()).any():
            raise ValueError(
                f"The date {times[repeated][0]} is repeated. Combine those rows first."
            )
        self.length, self.horizon = int(steps.max()) + 1, horizon
        if self.length > MAX_STEPS or horizon > MAX_HORIZON:
            raise ValueError(
                f"The series spans {self.length:,} steps of one {self.calendar.name}, with a "
                f"horizon of {horizon:,}; the limits are {MAX_STEPS:,} and {MAX_HORIZON:,}."
            )
        self.values = np.full(self.length + horizon, np.nan)
        self.values[steps] = term.values
        self.dates = self.calendar.grid(times, len(self.values))
        self.last_known = pd.Series(self.values).ffill().to_numpy()


class Forecaster:
    """A model of a timeline from its lags and from features that the date alone determines."""

    def __init__(
        self, model: Any, timeline: Timeline, lags: int | Iterable[int], features: Features | None
    ) -> None:
        self.model, self.timeline = model, timeline
        self.lags = np.array(checked_lags(lags), dtype=int)
        known = pd.DataFrame(index=timeline.dates)
        if features is not None:
            known = pd.DataFrame(features(timeline.dates))
            if len(known) != len(timeline.dates):
                raise ValueError("features(dates) must return one row per date, in their order.")
        if factors := [name for name, column in known.items() if is_factor(column)]:
            known = pd.get_dummies(known, columns=factors, drop_first=True)
        self.names = [*map(str, known.columns), *(f"lag_{lag}" for lag in self.lags)]
        if not self.names:
            raise ValueError("The model has nothing to go on. Give lags=, features= or both.")
        columns = [read_term(name, column).values for name, column in known.items()]
        columns += [pd.Series(timeline.values).shift(lag).to_numpy() for lag in self.lags]
        self.table = np.column_stack([*columns, timeline.values]).astype(float, copy=False)
        self.complete = np.flatnonzero(~np.isnan(self.table).any(axis=1))
        self._root, self._rows_in_root = np.empty((0, len(self.names) + 2)), 0

    def fit(self, origin: int) -> None:
        """Train on the steps up to `origin`. Later calls must have later origins."""
        rows = self.complete[: np.searchsorted(self.complete, origin, side="right")]
        plain = is_plain_least_squares(self.model)
        if len(rows) < (len(self.names) + 2 if plain else 3):
            raise ValueError(
                f"Too few rows: only {len(rows)} complete ones up to {self.timeline.dates[origin]},"
                f" for {len(self.names)} features. Use shorter lags, fewer features or a later"
                " start."
            )
        if plain:
            # The root takes in the new rows only, so all origins together cost one pass.
            centre = self.table[rows[0]]
            new = self.table[rows[self._rows_in_root :]] - centre
            self._root = stack(self._root, np.column_stack([np.ones(len(new)), new]))
            self._rows_in_root = len(rows)
            fit, weights = Fit.of(self._root, range(len(centre))), np.zeros(len(centre))
            weights[fit.columns] = fit.solver @ self._root[:, -1]
            self._predict = lambda X: (X - centre[:-1]) @ weights[1:] + weights[0] + centre[-1]
        else:
            training = pd.DataFrame(self.table[rows, :-1], columns=self.names)
            fitted = safely_scaled(self.model).fit(training, self.table[rows, -1])
            self._predict = lambda X: np.ravel(fitted.predict(pd.DataFrame(X, columns=self.names)))

    def predict(self, origins: np.ndarray) -> np.ndarray:
        """Forecasts as (origins, horizon). A lag that reaches past the origin reads a forecast."""
        horizon = self.timeline.horizon
        forecasts = np.empty((len(origins), horizon))
        stride = int(self.lags.min(initial=horizon))  # this many steps don't depend on each other
        for start in range(0, horizon, stride):
            ahead = np.arange(start, min(start + stride, horizon))
            X = self.table[origins[:, None] + ahead + 1, :-1]
            for column, lag in enumerate(self.lags, len(self.names) - len(self.lags)):
                source = ahead - lag
                past = self.timeline.last_known[origins[:, None] + np.minimum(source + 1, 0)]
                X[..., column] = np.where(source >= 0, forecasts[:, np.maximum(source, 0)], past)
            if np.isnan(X).any():
                name = self.names[np.isnan(X).any(axis=(0, 1)).argmax()]
                raise ValueError(f"The feature {name!r} is missing on a date to be forecast.")
            forecasts[:, ahead] = self._predict(X.reshape(-1, X.shape[2])).reshape(X.shape[:2])
        return forecasts


def forecast(
    model: Any,
    y: pd.Series,
    *,
    horizon: int = 1,
    lags: int | Iterable[int] = (),
    features: Features | None = None,
    step: str | None = None,
) -> pd.Series:
    """Fit on all of `y` and forecast the next `horizon` steps. The arguments are `backtest`'s."""
    timeline = Timeline(y, horizon, step)
    forecaster = Forecaster(model, timeline, lags, features)
    forecaster.fit(timeline.length - 1)
    values = forecaster.predict(np.array([timeline.length - 1]))[0]
    return pd.Series(values, index=timeline.dates[timeline.length :], name="forecast")
