"""A forecast in the series' own units, with what it has to say about itself."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from .drivers import by_value
from .parts import Parts

COLUMNS = ["forecast", "low", "high"]


class Scale:
    """Standardised square roots if every value is positive, since swings grow with the level.

    What is never negative stays so, and a share stays from 0 to 1.
    """

    def __init__(self, values: np.ndarray) -> None:
        known = values[~np.isnan(values)]
        self.power = 0.5 if known.min() > 0 else 1
        self.floor = 0 if known.min() >= 0 else -np.inf
        self.ceiling = 1 if known.min() >= 0 and known.max() <= 1 else np.inf
        self.centre, self.spread = np.mean(known**self.power), np.std(known**self.power) or 1.0

    def forward(self, y: np.ndarray) -> np.ndarray:
        return (y**self.power - self.centre) / self.spread

    def back(self, fitted: np.ndarray) -> np.ndarray:
        bent = np.clip(fitted * self.spread + self.centre, self.floor, self.ceiling)
        return bent ** (1 / self.power)


def outlook_of(ends: np.ndarray, dates: pd.Index) -> pd.DataFrame:
    """From rows of forecasts, lows and highs, and then the lows and highs that suit a total."""
    outlook = pd.DataFrame(ends[:3].T, dates, COLUMNS)
    totals = ends[[0, 3, 4]][:, ~np.isnan(ends[0])].sum(axis=1)
    outlook.attrs["total"] = dict(zip(COLUMNS, totals.tolist(), strict=True))
    return outlook


def effects_of(
    past: pd.DataFrame, parts: Parts, scale: Scale, shut_by: dict[Hashable, np.ndarray]
) -> dict[Hashable, dict[Any, float]]:
    """How far each value of each driver moves a step at the series' usual level."""
    effects, nothing = {}, np.zeros(len(parts.pattern))
    for name, column in past.items():
        usual, is_shut = np.median(parts.rest), shut_by.get(name, nothing > 0)
        if name in parts.by_driver or is_shut.any():
            moved = scale.back(usual + parts.by_driver.get(name, nothing)) * ~is_shut
            effects[name] = by_value(column, moved[: len(past)] - scale.back(usual))
    return effects
