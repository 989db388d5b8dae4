"""Simple ways to carry on what is left of a series, once its patterns are out.

Each gives a row of forecasts from every origin, made from the values up to that origin. So one
call is both a backtest and, in its last row, the forecast.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..fitting.robust import few_of, trust
from .smoothing import level_of, slopes, smoothed

FEWEST_ORIGINS, MOST_ERRORS = 300, 15_000  # a backtest of more adds time, and little else
SHORTEST_CYCLE = 4  # steps that stand in for a cycle in a series that has none
# The shares of the long-run and the recent slope that go on. Together they are under 1, since
# trends more often slow than speed up (Gardner and McKenzie, 1985).
LONG_RUN, RECENT = 0.5, 0.3
DAMPING, MEMORY = 0.97, 5  # the recent slope fades by this a step, and looks back so many cycles
FEWEST_CYCLES = 12  # of at least a week's steps. With fewer, a backtest can't choose among these
SHAPE_SPEED = 0.3  # the latest cycle's weight in the recent shape: about the last six count
WINDOWS, MEDIANS = (1, 16), (3, 8)  # in cycles: one that is quick to follow, and one that is steady


@dataclass(frozen=True)
class Past:
    """`values` are those at the `known` steps, out of `length`."""

    values: np.ndarray
    known: np.ndarray
    length: int
    horizon: int
    periods: list[int]
    is_sparse: bool  # with many zeros, a typical step is well below the average, which totals need

    @property
    def cycle(self) -> int:
        return max([*self.periods[:1], SHORTEST_CYCLE])

    @property
    def ahead(self) -> np.ndarray:
        return np.arange(1, self.horizon + 1)

    @cached_property
    def places(self) -> np.ndarray:
        """Of the origins, among the known values."""
        first, last = min(self.cycle, len(self.known) // SHORTEST_CYCLE), len(self.known) - 1
        count = max(FEWEST_ORIGINS, MOST_ERRORS // self.horizon)
        return np.unique(np.linspace(first, last, count).round().astype(int))

    @cached_property
    def origins(self) -> np.ndarray:
        return np.append(self.known[self.places[:-1]], self.length - 1)

    @cached_property
    def targets(self) -> np.ndarray:
        return self.origins[:, None] + self.ahead

    @cached_property
    def level(self) -> np.ndarray:
        return level_of(self.values)[0]

    @cached_property
    def filled(self) -> np.ndarray:
        """A value for every step, with the level so far in a gap."""
        filled = self.level[
            np.searchsorted(self.known, np.arange(self.length), "right").clip(1) - 1
        ]
        filled[self.known] = self.values
        return filled

    def cycles_back(self, period: int) -> np.ndarray:
        """For each target, the latest step by its origin at the same place in the cycle."""
        return np.maximum(self.origins[:, None] - (-self.ahead % period), 0)


def recent_level(past: Past) -> np.ndarray:
    """A weighted mean, at the speed that has best forecast the next step."""
    return past.level[past.places, None]


def level_and_slope(past: Past) -> np.ndarray:
    """That level, carried on by part of the slope. A one-off step is not a slope."""
    changes = np.diff(past.values, prepend=past.values[0])
    unusual = changes - np.median(changes)
    steady = past.values - np.cumsum(unusual * (1 - trust(unusual, few_of(past.values))))
    long_run, recent = (
        slopes(steady, past.known, half_life)[past.places, None]
        for half_life in (np.inf, MEMORY * past.cycle)
    )
    drift = LONG_RUN * long_run * past.ahead + RECENT * recent * np.cumsum(DAMPING**past.ahead)
    return recent_level(past) + drift


def window_mean(past: Past, steps: int) -> np.ndarray:
    """A mean with weights that fade over this many steps. Over 1, it is the last value."""
    return smoothed(past.values, 1 / steps)[past.places, None]


def median_of_cycles(past: Past, period: int, cycles: int) -> np.ndarray:
    """The median at the same place in the latest cycles."""
    places = np.arange(past.length)[:, None] - period * np.arange(cycles)
    ordered = np.sort(past.filled[places.clip(0)])
    medians = (ordered[:, (cycles - 1) // 2] + ordered[:, cycles // 2]) / 2
    return medians[past.cycles_back(period)]


def recent_shape(past: Past, period: int) -> np.ndarray:
    """How each place in the cycle has lately differed from the rest, on the latest level."""
    means = uniform_filter1d(past.filled, period, origin=(period - 1) // 2, mode="nearest")
    by_cycle = np.pad(past.filled - means, (0, -past.length % period)).reshape(-1, period)
    shape = smoothed(by_cycle.T, SHAPE_SPEED).T.ravel()
    level = past.filled - np.pad(shape, (period, 0))[: past.length]
    return level[past.origins, None] + shape[past.cycles_back(period)]


def simple_forecasts(past: Past, swings: np.ndarray) -> np.ndarray:
    """All of them. The first is the one to trust until a backtest shows otherwise."""
    found = [level_and_slope(past)]
    if len(past.known) < FEWEST_CYCLES * max(past.cycle, 7):
        return np.array(found)
    found += [recent_level(past), window_mean(past, 1)]
    found += [window_mean(past, cycles * past.cycle) for cycles in WINDOWS]
    for period in past.periods:
        found.append(recent_shape(past, period))
        if not past.is_sparse:
            found += [median_of_cycles(past, period, cycles) for cycles in MEDIANS]
    if swings.any():  # as if the yearly swings had not been taken out
        whole = replace(past, values=past.values + swings[past.known])
        found.append(level_and_slope(whole) - swings[past.targets])
    return np.array(np.broadcast_arrays(*found))
