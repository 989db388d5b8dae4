"""The shapes from which a number's curve is built."""

from enum import IntEnum, auto

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval

from ...fitting.robust import SLIPS
from .scales import REACH

FEWEST_KNOTS = 5  # where the rows can pay for fewer, a column gets only its line
MOST_OF = 0.5  # of the standard deviation: if a few values make more, a line is theirs alone
AHEAD = REACH / np.array([16, 8, 4, 2, 1])  # points past the largest value, as shares of the range


class Kind(IntEnum):
    """Of a shape. Those of one kind in one term share a penalty."""

    CONSTANT = auto()
    LEVEL = auto()
    LINE = auto()
    WHOLE_LINE = auto()
    WAVE = auto()
    BOWL = auto()
    GAP = auto()
    PRODUCT = auto()
    SECOND_PRODUCT = auto()
    PAIR = auto()


def curve_shapes(
    values: np.ndarray, most: int, is_time: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points; a table of each shape at each point, and then at a gap; and each shape's kind.

    A straight line goes on a little way past the data, and bends stay as they ended. In time,
    bends may be the last days' luck, so there they end with the data: see `lasting`.
    """
    present = np.sort(values[~np.isnan(values)])
    if not len(present):
        return present, np.empty((0, 1)), np.empty(0, int)
    ends = _ends(present)
    knots = np.unique([*_knots(present, most), *ends[np.isfinite(ends)]])
    width = np.ptp(knots) or 1
    points = np.r_[knots[0] - REACH * width, knots, knots[-1] + AHEAD * width]
    shapes, kinds = [], []
    if len(knots) > 1:
        bulk = present.clip(*ends)
        shapes, kinds = [(points.clip(*ends) - bulk.mean()) / bulk.std()], [Kind.LINE]
    if np.isfinite(ends).all():
        shapes, kinds = (
            [*shapes, (points - present.mean()) / present.std()],
            [*kinds, Kind.WHOLE_LINE],
        )
    if len(knots) > 2 and most >= FEWEST_KNOTS:
        line = shapes[0][1 : 1 + len(knots)]
        bends = np.vstack(
            [_waves(len(knots)), line**2 / (np.interp(present, knots, line**2).std() or 1)]
        )
        if is_time:  # so that the line, which goes on, has the slope of all the days
            days = np.gradient(np.r_[line[0], line, line[-1]])[1:-1]
            bends -= polyval(line, polyfit(line, bends.T, 1, w=np.sqrt(days)))
        ahead = np.repeat(bends[:, -1:] * (not is_time), len(AHEAD), axis=1)
        shapes += list(np.c_[bends[:, 0], bends, ahead])
        kinds += [Kind.WAVE] * (len(knots) - 1) + [Kind.BOWL]
    table = np.c_[np.reshape(shapes, (-1, len(points))), np.zeros(len(shapes))]
    if len(values) - len(present) > 1:  # one row can't show that a gap matters
        table, kinds = np.vstack([table, np.append(0 * points, 1)]), [*kinds, Kind.GAP]
    return points, table, np.array(kinds, int)


def _ends(ordered: np.ndarray) -> np.ndarray:
    """Where a few far values make most of the spread, the ends of the rest.

    Such a column is offered two lines, one that stops there and one that takes the far values at
    their word. The fit decides whether they are slips or real.
    """
    if len(ordered) > 3 * SLIPS:
        ends = ordered[[SLIPS - 1, -SLIPS]]
        if 0 < ordered.clip(*ends).std() < MOST_OF * ordered.std():
            return ends
    return np.array([-np.inf, np.inf])


def _knots(ordered: np.ndarray, most: int) -> np.ndarray:
    """Every different value if they are few, and otherwise values with equal rows between them."""
    different = np.unique(ordered)
    if len(different) <= most + 1:
        return different
    spaced = ordered[np.linspace(0, len(ordered) - 1, most).astype(int)]
    return np.append(spaced, different[len(different) // 2])


def _waves(knots: int) -> np.ndarray:
    """Cosines through the knots, the faster the smaller, so that the penalty prefers smooth ones.

    They follow the ranks, and so are stiff in a thin tail. The square of the line makes up for it.
    """
    speed = np.arange(1, knots)[:, None]
    return np.cos(np.pi * speed * (np.arange(knots) + 0.5) / knots) / speed


def lasting(shapes: np.ndarray, kinds: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """A trend's shapes, with its last bend fading as slowly as its earlier ones did."""
    is_bend, last = np.isin(kinds, [Kind.WAVE, Kind.BOWL]), -2 - len(AHEAD)
    bends = (coefficients * is_bend) @ shapes[:, 1 : last + 1]
    if not bends.any():
        return shapes
    memory = np.clip(np.corrcoef(bends[1:], bends[:-1])[0, 1], 0, 1)  # from one knot to the next
    left = np.outer(is_bend, memory ** (AHEAD * (len(bends) - 1)))
    shapes = shapes.copy()
    shapes[:, last + 1 : -1] += left * (shapes[:, [last]] - shapes[:, last + 1 : -1])
    return shapes
