"""The scale on which effects are added, and the way back to the target's own units."""

from dataclasses import dataclass

import numpy as np

POWERS = {"plain": 1.0, "root": 0.5, "log": 0.0}
NEAR_ZERO = 0.1  # of the mean. Below it, a tiny miss would look huge on a root or a log
REACH = 0.25  # a prediction may pass the targets seen by this share of their range


def limits_of(y: np.ndarray) -> tuple[float, float]:
    """What is never negative stays so, and a share stays from 0 to 1."""
    if y.min() < 0:
        return -np.inf, np.inf
    return 0.0, 1.0 if y.max() <= 1 else np.inf


@dataclass(frozen=True)
class Scale:
    """A sum of 0 stands for the target's `mean`, and there a step of 1 is worth its `spread`."""

    name: str
    mean: float
    spread: float
    floor: float  # of a range
    ceiling: float
    lowest: float  # of a prediction
    highest: float

    @classmethod
    def choices(cls, y: np.ndarray) -> dict[str, "Scale"]:
        """The scales that suit these values. A root or a log needs amounts, none below 0."""
        low, high = y.min(), y.max()
        are_amounts = low >= 0 and ((low < y) & (y < high)).any()
        reach = REACH * (high - low)
        floor, ceiling = limits_of(y)
        bounds = floor, ceiling, low - reach if low < 0 else 0, 1 if ceiling == 1 else high + reach
        names = POWERS if are_amounts else ["plain"]
        return {name: cls(name, y.mean(), y.std() or 1.0, *bounds) for name in names}

    def forward(self, y: np.ndarray) -> np.ndarray:
        """The target as a sum. Zeros have no log, so this only gives a fit its start."""
        if self.name == "plain":
            return (y - self.mean) / self.spread
        ratio = np.maximum(y / self.mean, NEAR_ZERO * min(1, np.median(y[y > 0]) / self.mean))
        bent = np.log(ratio) if self.name == "log" else 2 * (np.sqrt(ratio) - 1)
        return bent * self.mean / self.spread

    def back(self, sums: np.ndarray) -> np.ndarray:
        """Sums in the target's units."""
        if self.name == "plain":
            return self.mean + self.spread * sums
        bent = sums * self.spread / self.mean
        if self.name == "root":
            return self.mean * np.maximum(1 + bent / 2, 0) ** 2
        return self.mean * np.exp(np.minimum(bent, np.log(self.highest / self.mean)))

    def predicted(self, sums: np.ndarray) -> np.ndarray:
        return np.clip(self.back(sums), self.lowest, self.highest)

    def slope(self, predicted: np.ndarray) -> np.ndarray:
        """What a step of 1 in the sum is worth at these predictions."""
        if self.name == "plain":
            return np.full(len(predicted), self.spread)
        return self.spread * np.maximum(predicted / self.mean, NEAR_ZERO) ** (1 - POWERS[self.name])

    def move_to_add(self, amount: float, predicted: np.ndarray, weights: np.ndarray) -> float:
        """The move in every sum that adds this amount to the predictions' weighted total."""
        if self.name == "plain":
            return amount / weights.sum() / self.spread
        mean = np.average(predicted, weights=weights)
        before, after = self.forward(np.array([mean, mean + amount / weights.sum()]))
        return after - before

    def aimed_at(self, y: np.ndarray, sums: np.ndarray) -> np.ndarray:
        """The sums, plus their misses on this scale.

        A fit to the log itself would predict the median. A fit to this predicts the mean: it is
        a step of a generalised linear model's fit (Nelder and Wedderburn, 1972).
        """
        predicted = self.back(sums)
        return sums + (y - predicted) / self.slope(predicted)
