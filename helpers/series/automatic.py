"""A forecast that needs no choices: seasons and drivers, then level, trend and lags."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from scipy.ndimage import median_filter

from ..arguments import as_frame, require_count, require_number
from ..fitting.terms import is_factor, read_term
from ..fitting.threads import one_thread
from .continuing import LONG, Continuation, level_of
from .patterns import Block, driver_blocks, fitted_effects, season_blocks
from .timeline import Timeline

MOST_VALUES = 20_000
SPIKE = 6  # standard deviations from its neighbours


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

    Use it when you want a sound forecast without designing one. A penalised regression takes out
    the calendar's seasons and the `drivers`, on square roots if every value is positive. What is
    left goes on from its weighted mean, at part of its long-run slope and part of its recent one.
    From 200 values up, a regression on lags and weighted windows corrects each step ahead. The
    interval comes from the same method's errors at earlier dates.

    `drivers` is a DataFrame by date, such as prices or holidays, that reaches over the horizon.
    `season` is the number of steps in a cycle, if the dates don't say. A lone spike is replaced
    by what its neighbours suggest, and listed in `attrs["spikes"]`. The latest 20,000 steps count.
    Fewer than three values give no interval, and a time of day that never has a value, no forecast.

    >>> tunnel = helpers.load_dataset("tunnel")["NumVehicles"]
    >>> outlook = helpers.auto_forecast(tunnel, horizon=7)
    >>> outlook["forecast"].idxmax().day_name(), outlook.attrs["seasons"]
    ('Friday', ['week', 'year'])
    """
    require_number("level", level, 0.01, 0.999)
    if season is not None:
        require_count("season", season)
    if drivers is not None:
        _require_numbers_or_labels(drivers)
    timeline = Timeline(y, horizon, step, most=MOST_VALUES)
    observed, future = timeline.values[: timeline.length], timeline.dates[timeline.length :]
    if not (count := np.count_nonzero(~np.isnan(observed))):
        raise ValueError("y has no values to forecast from.")
    seasons, periods = season_blocks(timeline, season)
    blocks = seasons + ([] if drivers is None else driver_blocks(timeline, drivers))
    names = list(dict.fromkeys(str(block.name) for block in seasons))
    echoes = [364, 365] if "year" in names and timeline.calendar.name == "day" else []
    scale = _Scale(observed)
    actual, longest = scale.forward(observed), max(periods, default=1)

    with one_thread():
        effects, rest, is_spike = _separate(actual, blocks, len(seasons), max([longest, *echoes]))
        pattern = sum(effects, np.zeros(len(timeline.values)))
        unexplained = actual - pattern[: len(actual)]
        continued = Continuation(rest, horizon, min(periods, default=1))
        if count >= LONG:
            continued.add_lags(unexplained, periods, echoes)
    middle = continued.paths[-1] + pattern[len(actual) :]
    middle[_is_closed(timeline)] = np.nan
    margin = continued.margins(unexplained, level, longest) if count >= 3 else np.nan
    paths = {"forecast": middle, "low": middle - margin, "high": middle + margin}
    outlook = pd.DataFrame({name: scale.back(path) for name, path in paths.items()}, future)

    by_driver: dict[Hashable, np.ndarray] = {}
    for block, effect in zip(blocks[len(seasons) :], effects[len(seasons) :], strict=True):
        by_driver[block.name] = by_driver.get(block.name, 0) + effect[: len(actual)]
    usual = np.median(rest[-365:])
    outlook.attrs = {
        "seasons": names,
        "spikes": list(timeline.dates[np.flatnonzero(is_spike)]),
        "effects": {
            name: _by_value(timeline, drivers, name, scale.back(usual + effect) - scale.back(usual))
            for name, effect in by_driver.items()
        },
    }
    return outlook


def _require_numbers_or_labels(drivers: pd.DataFrame) -> None:
    for name, column in as_frame(drivers).items():
        if not is_factor(column):
            read_term(name, column)


def _is_closed(timeline: Timeline) -> np.ndarray:
    """Future times of day that have had no value on any of five or more days."""
    if timeline.calendar.unit != "clock" or timeline.length < 5 * timeline.calendar.season:
        return np.zeros(timeline.horizon, bool)
    phases = np.arange(len(timeline.values)) % timeline.calendar.season
    return ~np.isin(phases[timeline.length :], phases[~np.isnan(timeline.values)])


class _Scale:
    """Standardised square roots if every value is positive, since swings grow with the level."""

    def __init__(self, values: np.ndarray) -> None:
        known = values[~np.isnan(values)]
        self.power = 0.5 if known.min() > 0 else 1
        self.floor = 0 if known.min() >= 0 else -np.inf
        self.centre, self.spread = np.mean(known**self.power), np.std(known**self.power) or 1.0

    def forward(self, y: np.ndarray) -> np.ndarray:
        return (y**self.power - self.centre) / self.spread

    def back(self, fitted: np.ndarray) -> np.ndarray:
        return np.maximum(fitted * self.spread + self.centre, self.floor) ** (1 / self.power)


def _by_value(timeline: Timeline, drivers: Any, name: Hashable, effect: np.ndarray) -> dict:
    """A driver's effect at each of its levels, or at the numbers where it is least and most."""
    values = timeline.looked_up(drivers[[name]])[name].iloc[: len(effect)]
    places = [int(np.argmin(effect)), int(np.argmax(effect))]
    if is_factor(values):
        places = np.flatnonzero(~values.duplicated()).tolist()
    return dict(zip(values.iloc[places].tolist(), effect[places].tolist(), strict=True))


def _separate(
    actual: np.ndarray, blocks: list[Block], seasons: int, period: int
) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """Each block's effect; the rest, with gaps and spikes filled in; and where the spikes are."""
    steps, is_spike = np.arange(len(actual)), np.zeros(len(actual), bool)
    weight = 0.2
    for attempt in range(3):
        values = np.where(is_spike, np.nan, actual)
        effects = fitted_effects(values, blocks, period, weight)
        known = np.flatnonzero(~np.isnan(values))
        rest = values[known] - sum(effect[known] for effect in effects)
        jumps = np.abs(rest - median_filter(rest, 5, mode="mirror"))
        changes = np.abs(np.diff(rest, prepend=rest[0]))
        usual = np.quantile(changes, 0.8) / 1.81  # for normal noise, its standard deviation
        # A spike bends the seasons, and so its own month in other years. Take the worst first.
        # A holiday that merely fails to show its usual effect is no spike.
        found = jumps > max(SPIKE * usual, jumps.max() / 2.5)
        found &= jumps > 1.5 * sum(np.abs(effect[known]) for effect in effects[seasons:])
        found &= len(known) >= 12 and usual > 1e-6
        if attempt == 2 or not (found.any() or (attempt == 0 and len(known) >= LONG)):
            break
        is_spike[known[found]] = True
        weight = level_of(rest[~found])[1] / 2  # follow the level about as fast as it moves
    return effects, np.interp(steps, known, rest), is_spike
