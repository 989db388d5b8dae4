"""Columns other than the series' own past, such as prices and holidays, laid out by step."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import as_frame
from ..fitting.terms import is_factor, read_term
from ..models.additive.bases import bases_of, labels_of, look_up
from .patterns import Block
from .timeline import Timeline

COMMON = 0.1  # of past steps. A label that was blank this often has blank as one of its values


def by_step(timeline: Timeline, drivers: Any) -> pd.DataFrame:
    """A row for each step, of numbers and labels."""
    if drivers is None:
        return pd.DataFrame(index=range(len(timeline.values)))
    drivers = as_frame(drivers)
    for name, column in drivers.items():
        if not is_factor(column):
            read_term(name, column)
    return timeline.looked_up(drivers)


def require_ahead(
    timeline: Timeline, drivers: Any, table: pd.DataFrame, is_shut: np.ndarray
) -> None:
    """Refuse a future step whose forecast needs a driver that is absent or blank."""
    if drivers is None:
        return
    given = timeline.looked_up(pd.DataFrame({"given": 1}, drivers.index))["given"].notna()
    past, ahead = table[given & (table.index < timeline.length)], table[timeline.length :][~is_shut]
    if not given[ahead.index].all():
        date = timeline.dates[given[ahead.index].idxmin()]
        raise ValueError(f"drivers must reach over the horizon, but they have no row for {date}.")
    for name, column in ahead.items():
        is_label = is_factor(column) or table[name].nunique() <= 1
        if column.hasnans and not (is_label and past[name].isna().mean() >= COMMON):
            date = str(timeline.dates[column.isna().idxmax()]).removesuffix(" 00:00:00")
            raise ValueError(
                f"The driver {name!r} is blank for {date}. Fill in what you expect it to be, or "
                "leave the driver out."
            )


def groupings(table: pd.DataFrame) -> dict[Hashable, np.ndarray]:
    """A code for each step, by each driver that is a label or a flag."""
    return {name: labels_of(column)[0] for name, column in table.items() if has_levels(column)}


def has_levels(column: pd.Series) -> bool:
    return is_factor(column) or column.nunique() <= 2


def driver_blocks(table: pd.DataFrame, known: np.ndarray) -> list[Block]:
    """The shapes that `AdditiveModel` would give them. One day is enough to show an effect."""
    blocks = []
    for basis in bases_of(table.iloc[known], fewest=1)[0] if table.shape[1] else []:
        features = look_up(basis.shapes, basis.places(table[basis.column]))
        blocks += [
            Block(basis.column, features[basis.blocks == kind]) for kind in np.unique(basis.blocks)
        ]
    return blocks
