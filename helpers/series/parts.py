"""A series taken apart: its seasons, its drivers' effects, its year, and the rest."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Self

import numpy as np

from .patterns import Block, patterns_in
from .seasons import YEAR, Cycles, month_blocks, season_blocks
from .timeline import Timeline
from .years import FEWEST_STEPS, FEWEST_YEARS, yearly_pattern


@dataclass(frozen=True)
class Parts:
    """`pattern` is the sum of all but the rest, at every step. `swings` is the year's share of it.

    `rest` and `trust` are at the known steps.
    """

    pattern: np.ndarray
    swings: np.ndarray
    by_driver: dict[Hashable, np.ndarray]
    rest: np.ndarray
    trust: np.ndarray
    seasons: list[str]
    fitted: float

    @classmethod
    def of(
        cls, values: np.ndarray, timeline: Timeline, cycles: Cycles, drivers: list[Block]
    ) -> Self:
        known, seasons = np.flatnonzero(~np.isnan(values)), season_blocks(timeline, cycles)
        period, nothing = (
            max((period for _, period in cycles.values()), default=1),
            np.zeros(len(values)),
        )
        found = patterns_in(values, seasons, drivers, period)
        rough, swings, days = values - sum(found.effects, nothing), nothing, nothing
        names, months = list(cycles), month_blocks(timeline, rough)
        if months:
            found, names = patterns_in(values, seasons, drivers + months, period), [*names, "month"]
            rough = values - sum(found.effects, nothing)
        year = _year_of(timeline)
        if (
            year > FEWEST_STEPS
            and "year" not in cycles
            and known[-1] - known[0] > FEWEST_YEARS * year
        ):
            steps = np.arange(timeline.length)
            calm = np.interp(steps, known, found.rest)
            swings, days = yearly_pattern(
                calm, np.where(np.isnan(rough[steps]), calm, rough[steps]), len(values), year
            )
            found = patterns_in(values - swings - days, seasons, drivers + months, period)
            names.append("year")
        by_driver: dict[Hashable, np.ndarray] = {}
        for block, effect in zip(drivers, found.effects[len(seasons) :], strict=False):
            by_driver[block.name] = by_driver.get(block.name, 0) + effect
        pattern = sum(found.effects, swings + days)
        return cls(pattern, swings, by_driver, found.rest, found.trust, names, found.fitted)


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
