"""The cycles of a series, and the columns that describe them."""

import numpy as np
import pandas as pd
from scipy.ndimage import median_filter

from .patterns import Block
from .timeline import Timeline

MOST_PHASES = 60  # a longer cycle is cut into this many parts
YEAR = 365.2425  # days
FEWEST_CYCLES = 1.5  # with less, a season can't be told from the level
FEWEST_MONTHS, CLEAR = 3, 4  # a day of the month must be this many standard errors from the rest

Cycles = dict[str, tuple[np.ndarray, int]]


def _indicators(phase: np.ndarray, period: int) -> np.ndarray:
    count = min(period, MOST_PHASES)
    return (phase * count // period == np.arange(count)[:, None]) - 1 / count


def cycles_of(timeline: Timeline, season: int | None) -> Cycles:
    """Each step's place in each cycle that the series has been round, and the cycle's length."""
    calendar, steps = timeline.calendar, np.arange(len(timeline.values))
    period, cycles = season or calendar.season, {}
    if period > 1 and (calendar.unit != "week" or season):
        names = {"clock": "day", "day": "week", "business day": "week"}
        name = names.get(calendar.unit, "year") if period == calendar.season else f"{period} steps"
        cycles[name] = steps % period, period
    if calendar.unit == "clock":  # by the local clock, which may change in spring and autumn
        dates, day = pd.DatetimeIndex(timeline.dates), calendar.season
        seconds = (3600 * dates.hour + 60 * dates.minute + dates.second).to_numpy(np.int64)
        if "day" in cycles:
            cycles["day"] = seconds * day // 86_400, day
        if day > 1:
            cycles["week"] = (
                day * dates.day_of_week.to_numpy(int) + seconds * day // 86_400,
                7 * day,
            )
    return {
        name: cycle for name, cycle in cycles.items() if timeline.length > FEWEST_CYCLES * cycle[1]
    }


def calendar_groupings(timeline: Timeline, cycles: Cycles) -> list[np.ndarray]:
    """Each step's place in each cycle. Hours go by their weekday too, as whole days may be shut."""
    phases = [phase for phase, _ in cycles.values()]
    if timeline.calendar.unit == "clock":
        phases.insert(1, pd.DatetimeIndex(timeline.dates).day_of_week.to_numpy(int))
    return phases


def season_blocks(timeline: Timeline, cycles: Cycles) -> list[Block]:
    """One-hot columns for each cycle, as in lesson 07."""
    calendar, by_the_clock = timeline.calendar, timeline.calendar.unit == "clock"
    own = {name: cycle for name, cycle in cycles.items() if not (by_the_clock and name == "week")}
    blocks = [Block(name, _indicators(*cycle)) for name, cycle in own.items()]
    if "year" in cycles and calendar.name == "month":  # a total grows with the month's days
        days = pd.DatetimeIndex(timeline.dates).days_in_month.to_numpy()
        blocks.append(Block("year", days[None] - YEAR / 12))
    if by_the_clock and timeline.length >= 7 * calendar.season > 7:
        dates = pd.DatetimeIndex(timeline.dates)
        weekday, hour = (
            _indicators(dates.day_of_week.to_numpy(), 7),
            _indicators(dates.hour.to_numpy(), 24),
        )
        is_weekend = dates.day_of_week.to_numpy() >= 5
        # One week shows the weekend, on its two days. Each day's own hours take longer.
        parts = [is_weekend[None] - 2 / 7, hour * is_weekend]
        parts += [weekday, (weekday[:, None] * hour).reshape(7 * 24, -1)] * ("week" in cycles)
        blocks += [Block("week", part) for part in parts]
    return blocks


def month_blocks(timeline: Timeline, rest: np.ndarray) -> list[Block]:
    """A column for each day that stands out month after month, such as a pay day."""
    if timeline.calendar.name not in ("day", "business day"):
        return []
    dates, known = pd.DatetimeIndex(timeline.dates), np.flatnonzero(~np.isnan(rest))
    departures = rest[known] - median_filter(rest[known], 15, mode="mirror")  # half a month
    is_last = np.append(np.diff(dates.month) != 0, dates[-1].is_month_end)
    days = np.vstack(
        [dates.day.to_numpy() == np.arange(1, 32)[:, None], is_last, np.r_[False, is_last[:-1]]]
    )
    # A median of n values has a standard error of about pi / 2 mean misses, over the root of n.
    least = CLEAR * np.pi / 2 * np.abs(departures).mean()
    seen = days[:, known]
    counts = seen.sum(axis=1)
    # By its mean, which suits rare counts; and by its median, which one holiday doesn't move.
    likely = (counts >= FEWEST_MONTHS) & (np.abs(seen @ departures) > least * np.sqrt(counts))
    return [
        Block(None, days[[at]] - days[at].mean())
        for at in np.flatnonzero(likely)
        if abs(np.median(departures[seen[at]])) * np.sqrt(counts[at]) > least
    ]
