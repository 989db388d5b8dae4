"""A forecast that needs no choices: patterns out, then simple forecasts weighed by backtests."""

import numpy as np
import pandas as pd

from ..arguments import require_count, require_number
from ..fitting.threads import one_thread
from .closures import closed_steps, idle_steps
from .drivers import by_step, driver_blocks, groupings, require_ahead
from .margins import margins
from .outlook import Scale, effects_of, outlook_of
from .parts import Parts
from .seasons import calendar_groupings, cycles_of
from .simple_forecasts import Past, simple_forecasts
from .timeline import Timeline
from .weighing import blended

MOST_VALUES = 20_000  # older ones would add time, and say little about the future
SPARSE = 0.25  # with more zeros than this, the median is often 0, so the forecast aims at the mean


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

    # Zeros that the calendar or a driver explains are closures. The rest sees open steps alone.
    shut_by = closed_steps(timeline.values, calendar_groupings(timeline, cycles), groupings(table))
    is_closed, is_idle = np.any([*shut_by.values()], axis=0), idle_steps(timeline)
    require_ahead(timeline, drivers, table, (is_closed | is_idle)[now:])
    scale = Scale(observed := np.where(is_closed, np.nan, timeline.values))
    values, known = scale.forward(observed), np.flatnonzero(~np.isnan(observed))

    with one_thread():
        # Take out the seasons, the drivers and the year.
        parts = Parts.of(values, timeline, cycles, driver_blocks(table, known))
        # Forecast what is left in several simple ways, from many origins.
        periods, zeros = [period for _, period in cycles.values()], np.mean(observed[known] == 0)
        past = Past(parts.rest, known, now, horizon, periods, is_sparse=zeros > SPARSE)
        forecasts = simple_forecasts(past, parts.swings)
        # Weigh those by how they did. The last origin is the present.
        actual = (values - parts.pattern)[past.targets]
        paths = blended(forecasts, actual, past)

    # Put the patterns back, and take the range from the same backtest's errors.
    ends = scale.back(
        paths[-1] + parts.pattern[now:] + margins(actual - paths, past, level, parts.fitted)
    )
    ends = np.where(is_idle[now:], np.nan, ends * ~is_closed[now:])
    outlook = outlook_of(ends, timeline.dates[now:])
    outlook.attrs |= {
        "closed": list(outlook.index[is_closed[now:]]),
        "spikes": list(timeline.dates[parts.spikes]),
        "seasons": parts.seasons,
        "effects": effects_of(table[:now], parts, scale, shut_by, known),
    }
    return outlook
