"""The capstone's leak experiment: stop the clock, change all that is not yet known, and look."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ..marking import NotYet
from ..marking.leaks import Baseline

NOTICE, MINUTE = pd.Timedelta(hours=1), pd.Timedelta(minutes=1)
LANDED = pd.Timedelta(hours=6)  # after leaving; the longest flight was in the air for 5½
SECONDS_BEFORE_PROGRESS = 3

Features = Callable[..., Any]
_CHANGES = {
    "own delay": ("its own delay", "Your feature reads its own flight's delay."),
    "arrival": (
        "the arrival delays of flights that had not landed",
        "Your feature reads an arrival delay before the flight has landed.",
    ),
    "delay": (
        "the delays of flights that had not left",
        "Your feature reads the delays of flights that have not left yet.",
    ),
    "weather": (
        "the weather of the hours that had not ended",
        "Your feature reads the weather of an hour that has not ended.",
    ),
}


def left_at(flights: pd.DataFrame) -> pd.Series:
    return flights["scheduled"] + pd.to_timedelta(flights["delay"], unit="min")


def reads_too_early(
    features: Features,
    flights: pd.DataFrame,
    *weather: pd.DataFrame,
    stops: int = 5,
    since: str = "",
) -> None:
    """No feature of a flight may move when something unknown an hour before it is changed."""
    flights = _one_a_minute(flights)

    def computed(*tables: pd.DataFrame) -> pd.DataFrame:
        return _as_numbers(features(*tables))

    before, asked = Baseline(lambda: computed(flights, *weather)), flights["scheduled"] - NOTICE
    moments = _telling_moments(flights[flights["scheduled"] >= since] if since else flights, stops)
    bar = tqdm(list(moments), "Looking for leaks", delay=SECONDS_BEFORE_PROGRESS, leave=False)
    for turn, now in enumerate(bar):
        watched, own = (asked <= now).to_numpy(), np.zeros(len(flights), bool)
        after = computed(*_changed(flights, weather, now, turn, list(_CHANGES), own))
        if not (moved := before.moves(after, watched)).any():
            continue
        bar.close()
        row = np.flatnonzero(moved.any(axis=1))[-1]
        own[row] = True
        for change in _CHANGES:  # one at a time, to find which it read
            alone = computed(*_changed(flights, weather, now, turn, [change], own))
            if (columns := np.flatnonzero(before.moves(alone, watched)[row])).size:
                raise _leak(flights.iloc[row], now, before.values.columns[columns[0]], change)
        raise _leak(flights.iloc[row], now, before.values.columns[moved[row].argmax()], "delay")


def _leak(flight: pd.Series, now: pd.Timestamp, column: Any, change: str) -> NotYet:
    changed, mistake = _CHANGES[change]
    due, name = flight["scheduled"], "your value" if column is None else f"your column {column!r}"
    return NotYet(
        f"Flight {flight['carrier']} {flight['flight']} was due at {due:%H:%M on %d %B}, so it is "
        f"predicted at {due - NOTICE:%H:%M}. I stopped the clock at {now:%H:%M on %d %B} and "
        f"changed {changed}, and {name} for that flight moved.",
        mistake,
    )


def _one_a_minute(flights: pd.DataFrame) -> pd.DataFrame:
    """A sort may swap flights that left in the same minute, and that would look like a leak."""
    minutes = ((left_at(flights) - flights["scheduled"].min()) / MINUTE).sort_values(kind="stable")
    places = np.arange(len(minutes))
    waits = (minutes - places).cummax() + places - minutes
    return flights.assign(delay=flights["delay"] + waits)


def _telling_moments(flights: pd.DataFrame, count: int) -> Iterator[pd.Timestamp]:
    """In each stretch, the time of a prediction at which most flights are overdue; or a dawn."""
    due = flights["scheduled"].to_numpy()
    gone = np.sort(np.maximum(due, left_at(flights).to_numpy()))
    asked = due - NOTICE.to_numpy()
    overdue = np.searchsorted(due, asked, "right") - np.searchsorted(gone, asked, "right")
    for turn, rows in enumerate(np.array_split(np.arange(len(due)), count)):
        yield pd.Timestamp(asked[rows[(np.argmin if turn == 4 else np.argmax)(overdue[rows])]])


def _changed(
    flights: pd.DataFrame,
    weather: tuple[pd.DataFrame, ...],
    now: pd.Timestamp,
    turn: int,
    changes: list[str],
    own: np.ndarray,
) -> tuple[pd.DataFrame, ...]:
    """Another future with the same past. A flight that is overdue stays so, for longer or less."""
    left, delay, arrival = left_at(flights), flights["delay"], flights["arrival_delay"]
    soonest = ((now - flights["scheduled"]) / MINUTE + 1).clip(lower=-25)
    other = soonest if turn % 2 else delay + 100 + np.arange(len(flights)) % 50
    delay = delay.mask(
        (left > now) & (("delay" in changes) | own & ("own delay" in changes)), other
    )
    if "arrival" in changes:
        arrival = arrival.mask(left + LANDED > now, arrival.fillna(0) + (-300 if turn % 2 else 300))
    if "weather" in changes:
        weather = tuple(
            table.mask(pd.Series(table.index + NOTICE > now, table.index), table / 7 + 0.3, axis=0)
            for table in weather
        )
    return flights.assign(delay=delay, arrival_delay=arrival), *weather


def _as_numbers(features: Any) -> pd.DataFrame:
    """Labels and dates become codes, which move whenever they do."""
    table = pd.DataFrame(features)
    columns = [
        column.astype(float)
        if column.dtype.kind in "fiub"
        else pd.util.hash_pandas_object(column, index=False) % 100_003 * 1.0
        for _, column in table.items()
    ]
    names = [None] if isinstance(features, pd.Series) else table.columns
    return pd.concat(columns, axis=1).set_axis(names, axis=1)
