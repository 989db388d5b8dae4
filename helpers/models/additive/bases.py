"""The shapes that an additive model may give to a column, as tables to look values up in."""

from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np
import pandas as pd

from ...arguments import listed
from ...fitting.terms import commonest, is_factor, read_term
from .shapes import AHEAD, Kind, curve_shapes

MOST_LEVELS, MOST_KNOTS = 1_000, 30  # of one column; more add time, and little else
MOST_SHAPES = 3_000  # fitting takes the cube of this
YEAR = 366  # days
BLANK = "(blank)"


def parts_of(name: Hashable, column: pd.Series) -> dict[Hashable, pd.Series]:
    """A column as it is; or a date as its trend, weekday, month and hour."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind != "M":
        return {name: column}
    dates = column.dt.tz_localize(None)
    return {
        f"{name} (trend)": (dates - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1),
        f"{name} (weekday)": dates.dt.day_of_week,
        f"{name} (month)": dates.dt.month,
        f"{name} (hour)": dates.dt.hour,
    }


@dataclass(frozen=True)
class Basis:
    """`shapes` has a row per shape, and a column per point or level, and then one for a gap.

    Shapes of the same kind in `blocks` share a penalty.
    """

    name: Hashable
    column: Hashable
    points: Any
    shapes: np.ndarray
    blocks: np.ndarray

    @property
    def is_factor(self) -> bool:
        return isinstance(self.points, pd.Index)

    @property
    def inside(self) -> slice:
        """Of the points, those that training rows reached."""
        return slice(None) if self.is_factor else slice(1, -len(AHEAD))

    def shown(self) -> tuple[pd.Index, np.ndarray]:
        """The values at which to show an effect, and their places. Any gap comes last."""
        index = pd.Index(list(self.points[self.inside]), name=self.name)
        places = np.arange(len(self.points))[self.inside]
        if self.is_trend:
            index = pd.to_datetime(index, unit="D").round("s")
        if Kind.GAP in self.blocks:
            return index.insert(len(index), np.nan), np.append(places, len(self.points))
        return index, places

    @property
    def is_trend(self) -> bool:
        return self.name == f"{self.column} (trend)"

    def places(self, column: pd.Series) -> np.ndarray:
        """Where each value falls: 2.5 is half way from point 2 to point 3."""
        if self.is_factor:
            codes, labels = labels_of(column)
            found = self.points.get_indexer(labels)
            found[found < 0] = self._respelt(labels[found < 0])
            return found[codes]
        if is_factor(column) and column.notna().any():
            raise ValueError(f"Column {self.name!r} held numbers in training, but now holds text.")
        values = read_term(self.name, column.astype(float)).values
        places = np.interp(values, self.points, np.arange(len(self.points)))
        return np.where(np.isnan(values), len(self.points), places)

    def _respelt(self, labels: pd.Index) -> list[int]:
        """NORTH is North, and 1.0 is "1". Any other new label takes the place of a gap."""
        known: dict[Hashable, list[int]] = {}
        for at, label in enumerate(self.points):
            known.setdefault(_plainly(label), []).append(at)
        found = [known.get(_plainly(label), [len(self.points)]) for label in labels]
        for label, places in zip(labels, found, strict=True):
            if len(places) > 1:
                options = listed(self.points[places])
                raise ValueError(f"In column {self.name!r}, {label!r} could be any of {options}.")
        return [places[0] for places in found]


def _plainly(label: Hashable) -> Hashable:
    try:
        number = Decimal(str(label))
    except InvalidOperation:
        return str(label).casefold()
    return number if number.is_finite() else str(label).casefold()


def look_up(table: np.ndarray, places: np.ndarray) -> np.ndarray:
    """A shape's values at these places, or each shape's, with straight lines between points."""
    below = places.astype(np.intp)
    values = table.take(below, axis=-1)
    if places.dtype.kind == "f":
        rises = np.diff(table, append=0).take(below, axis=-1)
        values += np.multiply(rises, places - below, out=rises)
    return values


def _usable_parts(name: Hashable, column: pd.Series) -> dict[Hashable, pd.Series]:
    """Until a month has come round again, its effect can't be told from the trend's."""
    parts = parts_of(name, column)
    if (days := parts.get(f"{name} (trend)")) is not None and days.max() - days.min() <= YEAR:
        del parts[f"{name} (month)"]
    return parts


def bases_of(frame: pd.DataFrame, fewest: int = 2) -> tuple[list[Basis], list[np.ndarray]]:
    """A basis for each column that varies, and the places of its rows.

    A level needs `fewest` rows. In a table, one row can't show that its level differs.
    """
    parts = [
        (name, column, values)
        for column, whole in frame.items()
        for name, values in _usable_parts(column, whole).items()
    ]
    if len(parts) > MOST_SHAPES:
        raise ValueError(f"There are {len(parts):,} columns; the limit is {MOST_SHAPES:,}.")
    factors = sum(is_factor(values) for _, _, values in parts)
    levels = min(MOST_LEVELS, MOST_SHAPES // max(factors, 1))
    # With few rows for each column, there is too little to go on for fine curves.
    knots = int(min(MOST_KNOTS, min(len(frame), MOST_SHAPES / 3) / max(len(parts), 1) + 2))
    bases, places = [], []
    for name, column, values in parts:
        if is_factor(values) or values.dtype.kind == "b":
            points, shapes, blocks = _level_shapes(values, levels, fewest)
        else:
            numbers = read_term(name, values).values.astype(float)
            values = pd.Series(numbers)
            points, shapes, blocks = curve_shapes(numbers, knots, name == f"{column} (trend)")
        if len(shapes):
            bases.append(Basis(name, column, points, shapes, blocks))
            places.append(bases[-1].places(values))
            _centre(shapes, places[-1])
    return bases, places


def shares(places: np.ndarray, size: int) -> np.ndarray:
    """The share of the rows that falls to each point."""
    below = places.astype(np.intp)
    moved = np.bincount(below, places - below, size)
    return (np.bincount(below, minlength=size) - moved + np.roll(moved, 1)) / len(places)


def _centre(shapes: np.ndarray, places: np.ndarray) -> None:
    """Average each shape to zero, so that an unseen level or gap counts as the average row."""
    weights = shares(places, shapes.shape[1])
    plain = shapes[:, -1] == 0
    known = weights[:-1] / weights[:-1].sum()
    shapes[plain, :-1] -= (shapes[plain, :-1] @ known)[:, None]
    shapes[~plain] -= (shapes[~plain] @ weights)[:, None]


def labels_of(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each row's code, and the labels. A gap has the label `BLANK`, which the column may too."""
    codes, found = pd.factorize(column)
    places, labels = pd.factorize(pd.Index([*found.tolist(), BLANK], dtype=object))
    return places[codes], labels


def _level_shapes(
    column: pd.Series, most: int, fewest: int
) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    codes, labels = labels_of(column)
    order, counts = commonest(codes, len(labels))
    common = order[counts >= fewest][:most]
    count = len(common) if counts[0] < len(codes) else 0
    return labels[common], np.eye(count, len(common) + 1), np.full(count, Kind.LEVEL)
