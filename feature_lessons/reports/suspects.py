"""Values that a table's owner should check. They are named, and stay in the data."""

import re
from typing import NamedTuple

import pandas as pd

from .scoring import OURS, Scores

_NINES = re.compile(r"9+[7-9](\.9+)?")
MOST_CELLS = 3


class Code(NamedTuple):
    column: str
    value: float
    rows: int
    next_highest: float


class Cell(NamedTuple):
    row: int
    column: str
    value: float
    expected: float  # of the target


def codes(table: pd.DataFrame) -> list[Code]:
    """Values such as 999 that recur, far above the rest of their column."""
    found = []
    for name, column in table.select_dtypes("number").items():
        if _NINES.fullmatch(f"{(top := column.max()):.12g}"):
            rest, rows = column[column < top], int((column == top).sum())
            if rows > 1 < rest.nunique() and top - rest.max() > (rest.max() - rest.min()) / 2:
                found.append(Code(name, top, rows, rest.max()))
    return found


def cells(X: pd.DataFrame, score: Scores) -> list[Cell]:
    """The cells behind held-out misses that dwarf the others, the worst first."""
    misses, ranges = score.errors[OURS].abs(), score.ranges[OURS]
    usual, numbers, found = misses.quantile(0.9), X.select_dtypes("number"), []
    for row, miss in misses[misses > 2 * usual].nlargest(MOST_CELLS).items():
        low, high, expected = ranges.loc[row, ["low", "high", "prediction"]]
        far = [name for name, column in numbers.items() if _stands_alone(column, row)]
        is_glaring = miss > 5 * max(usual, (high - low) / 2) and miss**2 > (misses**2).sum() / 20
        if far:
            found.append(Cell(row, far[0], X.loc[row, far[0]], expected))
        elif is_glaring:
            found.append(Cell(row, str(score.actual.name), score.actual[row], expected))
    return found


def _stands_alone(column: pd.Series, row: int) -> bool:
    """Whether it is further from all the other rows than they are from each other."""
    others = column.mask(column.index == row)
    low, high = others.min(), others.max()
    return bool(
        pd.notna(column[row]) and 0 < high - low < max(column[row] - high, low - column[row])
    )
