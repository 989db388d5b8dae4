"""A forecast in the series' own units, with what it has to say about itself."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..fitting.terms import is_factor
from ..models.additive.scales import limits_of
from .drivers import has_levels
from .parts import Parts

COLUMNS = ["forecast", "low", "high"]


class Scale:
    """Standardised square roots if every value is positive, since swings grow with the level."""

    def __init__(self, values: np.ndarray) -> None:
        known = values[~np.isnan(values)]
        self.power = 0.5 if known.min() > 0 else 1
        self.floor, self.ceiling = limits_of(known)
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
    past: pd.DataFrame,
    parts: Parts,
    scale: Scale,
    shut_by: dict[Hashable, np.ndarray],
    known: np.ndarray,
) -> dict[Hashable, dict[Any, float]]:
    """How far each driver moves the series.

    For a label, that is the average over the steps that have each value. For a number, it is the
    least and the most that it moves a usual step.
    """
    effects, nothing = {}, np.zeros(len(parts.pattern))
    fitted = parts.pattern[: len(past)] + np.interp(np.arange(len(past)), known, parts.rest)
    for name, column in past.items():
        is_label, is_shut = has_levels(column), shut_by.get(name, nothing > 0)[: len(past)]
        own = [
            e
            for block, e in parts.events
            if block.name == name and (is_label or not block.is_scaled)
        ]
        if not own and not is_shut.any():
            continue
        effect = sum(own, nothing)[: len(past)]
        without = fitted - effect if is_label else np.median(fitted[known])
        moves = scale.back(without + effect) * ~is_shut - scale.back(without)
        steps = pd.Series(moves).iloc[np.union1d(known, np.flatnonzero(is_shut))]
        by_value = steps.groupby(column, dropna=not is_label, sort=False).mean()
        if by_value.empty:
            continue
        ends = (
            by_value if is_factor(column) else by_value.iloc[[by_value.argmin(), by_value.argmax()]]
        )
        effects[name] = ends.to_dict()
    return effects
