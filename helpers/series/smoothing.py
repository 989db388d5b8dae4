"""Weighted means and slopes, each from the values up to a step and none after it."""

import numpy as np
from scipy.signal import lfilter

SPEEDS = np.array([0.03, 0.07, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0])  # weights of the latest value
MOST_EVIDENCE = 50  # errors are not independent, so no more than this many count in choosing
SETTLING = 37  # over the speed: steps by which a weight is lost in a float's last digit
CALM = 10  # added to a slope's spread of times, to calm the first few


def smoothed(values: np.ndarray, speed: float) -> np.ndarray:
    """The exponentially weighted mean."""
    means = lfilter([speed], [1, speed - 1], values)
    early = means[..., : int(SETTLING / speed)]  # their weights don't yet add up to 1
    early /= 1 - (1 - speed) ** np.arange(1, early.shape[-1] + 1)
    return means


def level_of(values: np.ndarray) -> tuple[np.ndarray, float]:
    """Weighted means, blended by how well each forecast the next step; and their usual speed."""
    levels = np.array([smoothed(values, speed) for speed in SPEEDS])
    errors = np.sum((values[1:] - levels[:, :-1]) ** 2, axis=1) + 1e-300
    evidence = (errors.min() / errors) ** (min(len(values), MOST_EVIDENCE) / 2)
    evidence /= evidence.sum()
    return evidence @ levels, float(evidence @ SPEEDS)


def slopes(values: np.ndarray, times: np.ndarray, half_life: float) -> np.ndarray:
    """The slope of a line through the values, with weights that halve in so many of them."""
    rows = np.array([np.ones(len(values)), times, times**2.0, values, times * values], float)
    count, t, tt, v, tv = lfilter([1], [1, -(0.5 ** (1 / half_life))], rows)
    return (tv - t * v / count) / (tt - t**2 / count + CALM)
