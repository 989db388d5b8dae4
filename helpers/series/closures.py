"""Zeros that the calendar or a driver explains: the shop is shut, and not just quiet."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from .timeline import Timeline

FEWEST_DAYS, FEWEST_WEEKS = 5, 2  # to say that a time of day, or a weekday, never has a value
RUN = 6  # turns in a row with only zeros, to show a closure in a group that was once open
CHANCE = 0.005  # that a group is all zeros by luck, at its own earlier rate or that of other steps


def closed_steps(
    values: np.ndarray, calendar: list[np.ndarray], drivers: dict[Hashable, np.ndarray]
) -> dict[Hashable, np.ndarray]:
    """The past and future steps that each driver shuts; and under `None`, the calendar.

    Each grouping has a code for every step, such as its weekday, or whether it is a holiday.
    """
    shut_by: dict[Hashable, np.ndarray] = {None: np.zeros(len(values), bool)}
    if (values == 0).any() and (values > 0).any() and not (values < 0).any():
        for name, codes in [*((None, codes) for codes in calendar), *drivers.items()]:
            is_shut = _shut(values, codes)
            shut_by[name], values = (
                is_shut | shut_by.get(name, False),
                np.where(is_shut, np.nan, values),
            )
    return shut_by


def _shut(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The steps of each group whose latest values have all been zero, since it was last open."""
    steps = np.flatnonzero(~np.isnan(values))
    own, is_zero, size = codes[steps], values[steps] == 0, codes.max() + 1
    last_open = np.full(size, -1)
    last_open[own[~is_zero]] = steps[~is_zero]
    run = np.bincount(own[steps > last_open[own]], minlength=size)
    # The other steps since then: if they have fallen silent too, this group is not special.
    since = np.searchsorted(steps, last_open, side="right")
    zeros = np.r_[is_zero[::-1].cumsum()[::-1], 0][since] - run
    rate = (zeros + 0.5) / (len(steps) - since - run + 0.5)
    before = np.bincount(own, minlength=size) - run
    rate = np.maximum(rate, (np.bincount(own, is_zero, size) - run) / np.maximum(before, 1))
    is_new_turn = np.diff(own, prepend=-1) != 0  # a day of closed hours is one turn
    turns = np.bincount(own[is_new_turn & (steps > last_open[own])], minlength=size)
    is_shut = ((turns >= RUN) | (last_open < 0)) & (rate**run < CHANCE)
    return is_shut[codes] & (np.arange(len(values)) > last_open[codes])


def idle_steps(timeline: Timeline) -> np.ndarray:
    """In a series by the clock, the times of day and the weekdays that have never had a value."""
    is_idle, has_value = np.zeros(len(timeline.values), bool), ~np.isnan(timeline.values)
    if timeline.calendar.unit == "clock" and timeline.calendar.season > 1:
        dates = pd.DatetimeIndex(timeline.dates).tz_localize(None)
        days = timeline.length / timeline.calendar.season
        for places, fewest in [
            (dates - dates.normalize(), FEWEST_DAYS),
            (dates.day_of_week, 7 * FEWEST_WEEKS),
        ]:
            is_idle |= (days >= fewest) & ~places.isin(places[has_value])
    return is_idle
