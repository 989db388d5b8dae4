"""A series laid out on its full grid of steps."""

import numpy as np
import pandas as pd

from ..arguments import require_count
from ..fitting.terms import read_term
from .calendars import Calendar, as_times

MAX_STEPS = 5_000_000
MAX_HORIZON = 10_000


class Timeline:
    """A series on its full grid of steps, with NaN in the gaps and `horizon` steps of future."""

    def __init__(
        self, y: pd.Series, horizon: int, step: str | None = None, most: int | None = None
    ) -> None:
        require_count("horizon", horizon)
        if not isinstance(y, pd.Series) or y.empty:
            raise ValueError("y must be a pandas Series of numbers with its dates as the index.")
        term, times = read_term(y.name or "y", y), as_times(y.index)
        if term.is_factor:
            raise ValueError(f"The series {term.name!r} must be numeric, but it holds labels.")
        self.name, self.calendar = y.name, Calendar.of(times, step)
        steps = self.calendar.steps(times)
        if (repeated := pd.Index(steps).duplicated()).any():
            raise ValueError(
                f"The date {times[repeated][0]} is repeated. Combine those rows first."
            )
        values = term.values
        if most is not None:  # from the first to the last value, and no more than so many steps
            known = steps[~np.isnan(values)] if term.missing is not None else steps
            first, last = (known.min(), known.max()) if len(known) else (0, steps.max())
            if not (keep := (max(first, last - most) <= steps) & (steps <= last)).all():
                times, values, steps = times[keep], values[keep], steps[keep] - steps[keep].min()
        self.length, self.horizon = int(steps.max()) + 1, horizon
        if self.length > MAX_STEPS or horizon > MAX_HORIZON:
            raise ValueError(
                f"The series spans {self.length:,} steps of one {self.calendar.name}, with a "
                f"horizon of {horizon:,}; the limits are {MAX_STEPS:,} and {MAX_HORIZON:,}."
            )
        self.values = np.full(self.length + horizon, np.nan)
        self.values[steps] = values
        self.dates = self.calendar.grid(times, len(self.values))
        self._own_dates = steps, times
        self.last_known = pd.Series(self.values).ffill().to_numpy()

    def looked_up(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table's row for each step, by its date: NaN where it has none."""
        steps, times = self._own_dates
        table = table.set_axis(as_times(table.index))
        if table.index.dtype.kind != times.dtype.kind or not table.index.is_unique:
            raise ValueError("features must be indexed like y, with one row for each date.")
        rows = table.index.get_indexer(self.dates)
        rows[steps] = table.index.get_indexer(times)  # these can be a day or two off the grid
        return table.reset_index(drop=True).reindex(rows).reset_index(drop=True)

    def seasonal_naive(self, origin: np.ndarray, ahead: np.ndarray, season: int) -> np.ndarray:
        """The latest known value from the same point in the season, or else the latest of all."""
        steps = np.arange(len(self.values))
        in_season = pd.Series(self.values).groupby(steps % season).ffill().to_numpy()
        source = origin - (-ahead % season)
        values = np.where(source >= 0, in_season[np.maximum(source, 0)], np.nan)
        return np.where(np.isnan(values), self.last_known[origin], values)
