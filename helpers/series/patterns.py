"""What a series owes to its seasons and drivers, by one penalised regression."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from ..fitting.penalised import Sums, tuned
from ..models.additive.bases import bases_of, look_up
from .timeline import Timeline

_MOST_PHASES, _YEAR = 60, 365.2425
WAVES = 20  # in a year
HALF = 4  # seasons in which a row's weight halves


@dataclass(frozen=True)
class Block:
    """Features that share a penalty: a row for each, and a column for each step."""

    name: Hashable
    features: np.ndarray


def smoothed(values: np.ndarray, weight: float) -> np.ndarray:
    """The exponentially weighted mean up to each step."""
    totals = lfilter([1], [1, weight - 1], values)
    return totals / lfilter([1], [1, weight - 1], np.ones(values.shape[-1]))


def _indicators(phase: np.ndarray, period: int) -> np.ndarray:
    count = min(period, _MOST_PHASES)
    return (phase * count // period == np.arange(count)[:, None]) - 1 / count


def season_blocks(timeline: Timeline, season: int | None) -> tuple[list[Block], list[int]]:
    """Features for each cycle that the series has been round twice, and the cycles' lengths."""
    calendar, known = timeline.calendar, timeline.length
    steps, period = np.arange(len(timeline.values)), season or calendar.season
    blocks, periods = [], []
    is_weekly = calendar.unit == "week" and season is None
    if period > 1 and known >= 1.5 * period + 1 and not is_weekly:
        names = {"clock": "day", "day": "week", "business day": "week"}
        name = names.get(calendar.unit, "year") if period == calendar.season else f"{period} steps"
        phase = steps % period
        if name == "day":  # by the local clock, which may change in spring and autumn
            dates = pd.DatetimeIndex(timeline.dates)
            seconds = (3600 * dates.hour + 60 * dates.minute + dates.second).to_numpy(np.int64)
            phase = seconds * period // 86_400
        blocks, periods = [Block(name, _indicators(phase, period))], [period]
    if calendar.unit in ("number", "half month"):
        return blocks, periods
    dates = pd.DatetimeIndex(timeline.dates)
    if calendar.unit == "month":
        if blocks and calendar.size == 1:  # a month's total grows with its number of days
            blocks.append(Block(blocks[0].name, dates.days_in_month.to_numpy()[None] - _YEAR / 12))
        return blocks, periods
    days = ((dates - dates[0]) / pd.Timedelta(days=1)).to_numpy()
    if calendar.unit == "clock" and days[known - 1] >= 13:
        weekday = _indicators(dates.day_of_week.to_numpy(), 7)
        hour = _indicators(dates.hour.to_numpy(), 24)
        blocks.append(Block("week", weekday))
        blocks.append(Block("week", hour * (dates.day_of_week >= 5)))
        blocks.append(Block("week", (weekday[:, None] * hour).reshape(168, -1)))
        periods += [7 * calendar.season] if calendar.season > 1 else []
    if days[known - 1] >= 1.2 * _YEAR:
        speed = np.arange(1, WAVES + 1)[:, None]
        angle = 2 * np.pi * speed * days / _YEAR
        blocks.append(Block("year", np.r_[np.sin(angle) / speed, np.cos(angle) / speed]))
        periods += [period] if is_weekly and period > 1 else []
    return blocks, periods


def driver_blocks(timeline: Timeline, drivers: pd.DataFrame) -> list[Block]:
    table = timeline.looked_up(drivers)
    given = timeline.looked_up(pd.DataFrame({"given": 1}, drivers.index))["given"]
    ahead = given[timeline.length :]
    if ahead.hasnans:
        date = timeline.dates[ahead.isna().idxmax()]
        raise ValueError(f"drivers must reach over the horizon, but they have no row for {date}.")
    bases = bases_of(table[: timeline.length])[0]
    blocks = []
    for basis in bases:
        features = look_up(basis.shapes, basis.places(table[basis.column]))
        blocks += [
            Block(basis.column, features[basis.blocks == b]) for b in np.unique(basis.blocks)
        ]
    return blocks


def fitted_effects(
    values: np.ndarray, blocks: list[Block], period: int, weight: float
) -> list[np.ndarray]:
    """Each block's effect at every step, the future included.

    Series and features are both taken as departures from their own recent mean, so that a
    wandering level is not mistaken for a season. Recent rows weigh more.
    """
    known = np.flatnonzero(~np.isnan(values))
    if not blocks or len(known) < 6:
        return [np.zeros(block.features.shape[1]) for block in blocks]
    rows = np.concatenate([values[None, known], *(block.features[:, known] for block in blocks)])
    rows = rows[:, 1:] - smoothed(rows, weight)[:, :-1]
    weights = 0.5 ** ((known[-1] - known[1:]) / (HALF * period))
    rows = np.concatenate([rows[:1], np.ones((1, len(weights))), rows[1:]]) * np.sqrt(weights)
    gram = rows @ rows.T
    sums = Sums(gram[1:, 1:], gram[0, 1:], gram[0, 0], weights.sum() ** 2 / (weights @ weights))
    owners = np.repeat(np.arange(len(blocks) + 1), [1, *(len(block.features) for block in blocks)])
    freedom = np.where(owners == 0, 1e6, 1.0)
    coefficients = tuned(sums, freedom, owners, owners, 3).coefficients
    return [coefficients[owners == at] @ block.features for at, block in enumerate(blocks, 1)]
