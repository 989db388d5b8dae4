"""A series taken apart: its seasons, its drivers' effects, its year, and the rest."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from .patterns import Block, patterns_in
from .seasons import YEAR, Cycles, month_blocks, season_blocks
from .timeline import Timeline
from .years import FEWEST_STEPS, FEWEST_YEARS, yearly_pattern

SPIKE = 0.25  # a value that was given less weight than this is worth a look
HALF_LIFE = 3  # cycles in which a step's weight halves, so that a season may drift
STEADY = (
    1 / 3
)  # of the series, at least, unless the cycle is a year: short cycles drift more slowly


@dataclass(frozen=True)
class Parts:
    """`pattern` is the sum of all but the rest, at every step. `swings` is the year's share of it.

    `events` has the drivers' blocks, with their effects. `rest` is at the known steps.
    """

    pattern: np.ndarray
    swings: np.ndarray
    events: list[tuple[Block, np.ndarray]]
    rest: np.ndarray
    spikes: np.ndarray
    seasons: list[str]
    fitted: float

    @classmethod
    def of(
        cls, values: np.ndarray, timeline: Timeline, cycles: Cycles, drivers: list[Block]
    ) -> Self:
        known, seasons = np.flatnonzero(~np.isnan(values)), season_blocks(timeline, cycles)
        period = max((period for _, period in cycles.values()), default=1)
        names = list(dict.fromkeys(str(block.name) for block in seasons))
        week = (
            7 * timeline.calendar.season * (timeline.calendar.unit == "clock" and "week" in names)
        )
        half_life = max(
            HALF_LIFE * max(period, week), 0 if "year" in cycles else STEADY * np.ptp(known)
        )
        fit = partial(patterns_in, seasons=seasons, period=period, half_life=half_life)
        found, swings, days = fit(values, events=drivers), *np.zeros((2, len(values)))
        if months := month_blocks(timeline, values - sum(found.effects)):
            found = fit(values, events=drivers + months)
            names.append("month")
        year = 0 if "year" in cycles else _year_of(timeline)
        if year > FEWEST_STEPS and np.ptp(known) > FEWEST_YEARS * year:
            calm = np.interp(np.arange(timeline.length), known, found.rest)
            rough = calm.copy()
            rough[known] = (values - sum(found.effects))[known]
            swings, days = yearly_pattern(calm, rough, len(values), year)
            found = fit(values - swings - days, events=drivers + months)
            names.append("year")
        events = [*zip(found.blocks, found.effects, strict=True)][len(seasons) :]
        events = [(block, effect) for block, effect in events if block.name is not None]
        pattern = sum(found.effects, swings + days)
        # A holiday that misses its usual effect, even all of it, is no surprise.
        explained = sum((np.abs(effect[known]) for _, effect in events), 0)
        is_odd = np.abs((values - pattern)[known] - found.rest) > 2 * explained
        spikes = known[(found.trust < SPIKE) & is_odd]
        return cls(pattern, swings, events, found.rest, spikes, names, found.fitted)


def _year_of(timeline: Timeline) -> float:
    """Steps in a year, for the calendars in which that is not a whole cycle. Otherwise 0."""
    calendar = timeline.calendar
    per_day = {
        "clock": 86_400e6,
        "day": 1,
        "business day": sum(calendar.open_days) / 7,
        "week": 1 / 7,
    }
    return YEAR * per_day.get(calendar.unit, 0) / calendar.size
