"""A forecast that needs no choices: patterns out, then simple forecasts weighed by backtests."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import require_count, require_number
from ..fitting.threads import one_thread
from .closures import closed_steps
from .drivers import by_step, by_value, driver_blocks, groupings, require_ahead
from .margins import margins
from .parts import Parts
from .seasons import calendar_groupings, cycles_of
from .simple_forecasts import Past, simple_forecasts
from .timeline import Timeline
from .weighing import blended

MOST_VALUES = 20_000  # older ones would add time, and say little about the future
FEWEST_FOR_A_RANGE = 3  # values
FEWEST_DAYS = 5  # without a value at a time of day, to say that it never has one
SPARSE = 0.25  # with more zeros than this, a typical step is well below the average one
SPIKE = 0.25  # a value that was given less weight than this is worth a look


def auto_forecast(
    y: pd.Series,
    *,
    horizon: int,
    level: float = 0.9,
    drivers: pd.DataFrame | None = None,
    season: int | None = None,
    step: str | None = None,
) -> pd.DataFrame:
    """`forecast`, `low` and `high` for each of the next `horizon` steps, by date.

    Use it when you want a sound forecast without designing one. It takes out the seasons and
    the `drivers`, as lesson 07 does. Several simple forecasts carry on what is left, from levels,
    slopes and windows such as lesson 12 builds. They are weighed by how each did from earlier
    origins, and the range comes from the same backtest.

    `drivers` is a DataFrame by date, such as prices or holidays, that reaches over the horizon
    with no blanks. `season` is the number of steps in a cycle, if the dates don't say. The latest
    20,000 steps count. Fewer than three values give no range, and an hour or day that never has a
    value, no forecast. The result's `attrs` has:

    - `total`: the `forecast`, `low` and `high` of the sum over the horizon;
    - `closed`: dates forecast as 0, since their weekday, hour or driver has gone with zeros;
    - `spikes`: dates of lone values that nothing explains, which were given little weight;
    - `seasons`: the cycles that were allowed for; and `effects`: each driver's, by its value.

    >>> tunnel = helpers.load_dataset("tunnel")["NumVehicles"]
    >>> outlook = helpers.auto_forecast(tunnel, horizon=7)
    >>> outlook["forecast"].idxmax().day_name(), outlook.attrs["seasons"]
    ('Friday', ['week', 'year'])
    """
    require_number("level", level, 0.01, 0.999)
    if season is not None:
        require_count("season", season)
    timeline = Timeline(y, horizon, step, most=MOST_VALUES)
    if np.isnan(timeline.values).all():
        raise ValueError("y has no values to forecast from.")
    table, cycles, now = by_step(timeline, drivers), cycles_of(timeline, season), timeline.length
    calendar = calendar_groupings(timeline, cycles)

    # Zeros that the calendar or a driver explains are closures. The rest sees open steps alone.
    shut_by = closed_steps(timeline.values, calendar, groupings(table))
    is_closed = np.any([*shut_by.values()], axis=0)
    is_idle = _never_valued(timeline, calendar)
    require_ahead(timeline, drivers, table, (is_closed | is_idle)[now:])
    scale = _Scale(observed := np.where(is_closed, np.nan, timeline.values))
    values, known = scale.forward(observed), np.flatnonzero(~np.isnan(observed))

    with one_thread():
        # Take out the seasons, the drivers and the year.
        parts = Parts.of(values, timeline, cycles, driver_blocks(table, known))
        # Forecast what is left in several ways, from many origins, and weigh them by the results.
        past = Past(parts.rest, known, now, horizon, [period for _, period in cycles.values()])
        actual = (values - parts.pattern)[past.targets]
        is_sparse = np.mean(observed[known] == 0) > SPARSE
        paths = blended(simple_forecasts(past, parts.swings), actual, past, for_the_mean=is_sparse)
    (below, above), share = margins(actual - paths, past, level, parts.fitted)

    middle = paths[-1] + parts.pattern[now:]
    ends = scale.back(np.array([middle, middle - below, middle + above])) * ~is_closed[now:]
    ends[:, is_idle[now:]] = np.nan
    if len(known) < FEWEST_FOR_A_RANGE:
        ends[1:] = np.nan
    outlook = pd.DataFrame(ends.T, timeline.dates[now:], ["forecast", "low", "high"])
    totals = ends[:, ~np.isnan(ends[0])].sum(axis=1)
    outlook.attrs = {
        "total": dict(
            zip(outlook, (totals[0] + share * (totals - totals[0])).tolist(), strict=True)
        ),
        "closed": list(outlook.index[is_closed[now:]]),
        "spikes": list(timeline.dates[known[parts.trust < SPIKE]]),
        "seasons": parts.seasons,
        "effects": {
            name: _effects(column[:now], parts, scale, shut_by)
            for name, column in table.items()
            if name in parts.by_driver or shut_by.get(name, np.False_).any()
        },
    }
    return outlook


def _never_valued(timeline: Timeline, calendar: list[np.ndarray]) -> np.ndarray:
    """Times of day, and then weekdays of an hourly series, that have had no value on any turn."""
    is_idle = np.zeros(len(timeline.values), bool)
    if timeline.calendar.unit == "clock":
        days = timeline.length / timeline.calendar.season
        for codes, fewest in zip(calendar, [FEWEST_DAYS, 2 * 7], strict=False):
            is_idle |= (days >= fewest) & ~np.isin(codes, codes[~np.isnan(timeline.values)])
    return is_idle


class _Scale:
    """Standardised square roots if every value is positive, since swings grow with the level.

    What is never negative stays so, and a share stays from 0 to 1.
    """

    def __init__(self, values: np.ndarray) -> None:
        known = values[~np.isnan(values)]
        self.power = 0.5 if known.min() > 0 else 1
        self.floor = 0 if known.min() >= 0 else -np.inf
        self.ceiling = 1 if known.min() >= 0 and known.max() <= 1 else np.inf
        self.centre, self.spread = np.mean(known**self.power), np.std(known**self.power) or 1.0

    def forward(self, y: np.ndarray) -> np.ndarray:
        return (y**self.power - self.centre) / self.spread

    def back(self, fitted: np.ndarray) -> np.ndarray:
        bent = np.clip(fitted * self.spread + self.centre, self.floor, self.ceiling)
        return bent ** (1 / self.power)


def _effects(
    column: pd.Series, parts: Parts, scale: _Scale, shut_by: dict[Hashable, np.ndarray]
) -> dict[Any, float]:
    """How far each value of a driver moves a step at the series' usual level."""
    usual, nothing = np.median(parts.rest, keepdims=True), np.zeros(len(column))
    moved = scale.back(usual + parts.by_driver.get(column.name, nothing)[: len(column)])
    moved[shut_by.get(column.name, nothing > 0)[: len(column)]] = 0
    return by_value(column, moved - scale.back(usual))
