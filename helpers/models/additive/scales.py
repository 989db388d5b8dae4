"""The scale that a target is fitted on, and the way back to its own units."""

from dataclasses import dataclass, replace

import numpy as np

from .bases import REACH

_POWERS = {"plain": 1.0, "root": 0.5, "log": 0.0}


@dataclass(frozen=True)
class Scale:
    """Fitted values are standardised. `smearing` restores the mean that a log or root loses."""

    name: str
    shift: float
    lowest: float
    highest: float
    centre: float = 0.0
    spread: float = 1.0
    smearing: float = 1.0

    @classmethod
    def choices(cls, y: np.ndarray) -> list["Scale"]:
        """The scales that suit these values, the one to try first at the front."""
        low, high, is_share = y.min(), y.max(), y.min() >= 0 and y.max() <= 1
        can_bend = low >= 0 and ((low < y) & (y < high)).any()
        shift = float(np.quantile(y[y > 0], 0.1)) if can_bend and low == 0 else 0.0
        reach = REACH * (high - low)
        lowest = 0 if low >= 0 else low - reach
        highest = 1 if is_share else high + reach
        return [
            cls(name, shift if name == "log" else 0.0, lowest, highest).standardised(y)
            for name in (["root", "log", "plain"] if can_bend else ["plain"])
        ]

    def standardised(self, y: np.ndarray) -> "Scale":
        values = self.forward(y)
        return replace(self, centre=values.mean(), spread=values.std() or 1.0)

    def forward(self, y: np.ndarray) -> np.ndarray:
        bent = np.log(y + self.shift) if self.name == "log" else y ** _POWERS[self.name]
        return (bent - self.centre) / self.spread

    def back(self, fitted: np.ndarray) -> np.ndarray:
        bent = fitted * self.spread + self.centre
        if self.name == "log":
            bent = np.exp(np.minimum(bent, np.log(self.highest + self.shift))) - self.shift
        elif self.name == "root":
            bent = np.maximum(bent, 0) ** 2
        return self.bounded(bent * self.smearing)

    def moved(self, start: float, move: np.ndarray) -> np.ndarray:
        """How far a move on this scale takes the target from `start`, in its own units."""
        if self.name == "plain":
            return move * self.spread
        return self.back(start + move) - self.back(np.array(start))

    def bounded(self, y: np.ndarray) -> np.ndarray:
        return np.clip(y, self.lowest, self.highest)

    def smeared(self, fitted: np.ndarray, y: np.ndarray) -> "Scale":
        total = replace(self, smearing=1.0).back(fitted).sum()
        return (
            self if self.name == "plain" or not total else replace(self, smearing=y.sum() / total)
        )
