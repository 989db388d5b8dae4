"""A figure that an article publishes, and the verdict on ours."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

MISSED = "MISSED"


@dataclass(frozen=True)
class Published:
    label: str
    value: Any
    tolerance: float = 0  # the article's rounding, unless a comment says otherwise
    digits: int = 0  # decimals to show of ours
    wording: str = ""  # how the article puts it, if not as a plain number
    correct: Any = None  # if the article is wrong: an independent value, which ours must match
    printed: bool = True  # if not, the value is what the article's code gives, run independently
    bracket: bool = False  # ours is a (low, high) range that must contain the value
    depends_on: tuple[str, ...] = ()  # parameters whose default the figure assumes

    def verdict(self, ours: Any) -> str:
        if self.bracket:
            low, high = ours
            return "bracketed" if low <= self.value <= high else MISSED
        if self.correct is not None:
            return "article is wrong" if self._matches(ours, self.correct) else MISSED
        return "reproduced" if self._matches(ours, self.value) else MISSED

    def _matches(self, ours: Any, expected: Any) -> bool:
        if isinstance(expected, str):
            return bool(ours == expected)
        same_shape = np.shape(ours) == np.shape(expected)
        return same_shape and np.allclose(ours, expected, 0, self.tolerance)


def _written(value: Any, form: str, between: str = ", ") -> str:
    if isinstance(value, str):
        return value
    return between.join(format(number, form) for number in np.atleast_1d(value).tolist())


def compare(
    figures: Mapping[str, Published],
    ours: Mapping[str, Any],
    simulated: bool,
    changed: Iterable[str],
) -> pd.DataFrame:
    """A row per published figure: `figure`, `published`, `ours`, `verdict`."""
    if unmatched := sorted(set(ours) ^ set(figures)):
        raise ValueError(f"These figures are missing or unknown: {unmatched}.")
    rows = []
    for key, figure in figures.items():
        applies = not simulated and set(changed).isdisjoint(figure.depends_on)
        between = " to " if figure.bracket else ", "
        said = figure.wording or _written(figure.value, ".10g")
        rows.append(
            {
                "figure": figure.label,
                "published": said if figure.printed else f"not printed; its code gives {said}",
                "ours": _written(ours[key], f".{figure.digits}f", between),
                "verdict": figure.verdict(ours[key]) if applies else "not checked",
            }
        )
    return pd.DataFrame(rows)
