"""Keep a few huge misses from steering a fit, without leaving any row out."""

import numpy as np

SLIPS = 5  # up to four far values may be slips of the hand. This many are a pattern
MINORITY = 0.25  # of the rows that differ from the median: a rare outcome is not a slip


def huber_limit(errors: np.ndarray, few: float) -> float:
    """The size at which to cap errors so that `few` capped ones would match all their squares.

    Fewer than `few` rows can pass it, and it grows with the table. So a slip is capped, while a
    long tail or a rare fee counts in full. See Wang, Zheng, Zhou and Zhou (2021).
    """
    squares = np.sort(errors**2)
    capped = np.arange(min(np.ceil(few), len(squares)), dtype=int)
    limits = np.cumsum(squares)[::-1][capped] / (few - capped)
    enough = limits >= squares[::-1][capped]
    return float(np.sqrt(limits[enough][0])) if enough.any() and limits[enough][0] else np.inf


def trust(errors: np.ndarray, few: float) -> np.ndarray:
    """A weight per row: 1, or for one that misses by over the limit, that of a noisier row."""
    return trust_within(errors, huber_limit(errors, few))


def trust_within(errors: np.ndarray, limit: float) -> np.ndarray:
    return 1 / np.maximum(np.abs(errors) / limit, 1) ** 2


def capped(errors: np.ndarray, few: float) -> np.ndarray:
    limit = huber_limit(errors, few)
    return np.clip(errors, -limit, limit)


def few_of(target: np.ndarray, degrees: float = 0) -> float:
    """How many rows count as few: the fit's degrees of freedom and twice the log of its rows.

    By the paper's bound, capping so few costs a fit less than its own noise does.
    """
    unusual = np.count_nonzero(target != np.median(target))
    return min(degrees + 2 * np.log(len(target)), MINORITY * unusual)


def without_slips(y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """The misses, with up to four huge ones drawn in."""
    return capped(y - predicted, min(SLIPS, few_of(y)))
