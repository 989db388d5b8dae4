"""How far a forecast may be off, from its errors at earlier origins."""

import numpy as np
from scipy.special import ndtri, stdtrit

from .simple_forecasts import Past
from .smoothing import smoothed

FEWEST = 3  # values, for any range at all
FLATTERY = 1.06  # the method was fitted to the series that it is backtested on; set on real series
STRETCHES = 10  # horizons of backtest at which its own tails count as much as a bell curve's
LASTING = 0.75  # the power to which a spell of large errors goes on: most of it, but not all
WILD = 3  # times the error that few others pass. One slip in the past must not widen every range
CALMEST = 0.25  # of the usual error: a quiet spell may end at any time
LATELY = 0.05  # the latest origin's weight in how large errors have lately been
PRIOR = 10  # usual errors that are added to those of each place in the cycle


def margins(errors: np.ndarray, past: Past, level: float, fitted: float) -> np.ndarray:
    """What to add to each step: 0; its range's two ends; and its share of a total's two ends.

    Errors are divided by the size to expect of them, and the margins are quantiles of the ratios.
    `fitted` is how many numbers were fitted to the series, which flatters its errors.
    """
    is_known, rows = ~np.isnan(errors), len(past.known)
    if rows < FEWEST or not np.nan_to_num(errors).any():
        return np.array([[0], *[[np.nan if rows < FEWEST else 0]] * 4])
    cap = WILD * np.quantile(np.abs(errors[is_known]), max(level, 0.95)) or np.inf
    errors = errors.clip(-cap, cap)
    sizes = _sizes(np.abs(np.nan_to_num(errors)), is_known, past)
    ratios, tail = (errors / sizes)[is_known], (1 - level) / 2
    seen = np.quantile(ratios, [tail, 1 - tail]) * [-1, 1]
    # A short backtest can't place the tails, so it leans on a bell curve's.
    bell = -ndtri(tail) * np.sqrt(np.mean(ratios**2))
    stretches = rows / past.horizon
    below, above = np.maximum(bell + (seen - bell) * stretches / (stretches + STRETCHES), 0)
    apart = np.maximum(rows / past.ahead, 2)  # errors that don't overlap
    widened = stdtrit(apart, tail) / ndtri(tail) * (FLATTERY + fitted / rows)
    counts = is_known.sum(axis=1)
    full = counts >= max(counts.max() / 2, 1)
    totals = np.nansum(errors[full], axis=1) / np.sum((sizes * is_known)[full], axis=1)
    in_all = -ndtri(tail) * np.sqrt(np.mean(totals**2))  # a sum's errors follow a bell curve
    return np.outer([0, -below, above, -in_all, in_all], sizes[-1] * widened)


def _sizes(misses: np.ndarray, is_known: np.ndarray, past: Past) -> np.ndarray:
    """Larger further ahead, at a noisy place in the cycle, and after a spell of large errors."""
    counts = is_known.sum(axis=0)
    tested = np.flatnonzero(counts >= counts.max() / 2)
    by_step = np.maximum.accumulate(misses[:, tested].sum(axis=0) / counts[tested]) + 1e-300
    # Beyond the steps that were well tested, they grow as a random walk's do.
    beyond = np.sqrt(np.maximum(past.ahead / past.ahead[tested[-1]], 1))
    sizes = np.interp(past.ahead, past.ahead[tested], by_step) * beyond
    phases = past.targets % max(past.periods[:1], default=1)
    totals, counts = (
        np.bincount(phases.ravel(), each.ravel()) for each in (misses / sizes, is_known)
    )
    prior = PRIOR * counts.sum() / len(past.known)
    by_phase = ((totals + prior) / (counts + prior))[phases]
    first = np.where(is_known[:, 0], misses[:, 0] / sizes[0] / by_phase[:, 0], 1)
    lately = smoothed(np.r_[np.ones(PRIOR), first[:-1]], LATELY)[PRIOR - 1 :]
    return sizes * by_phase * np.maximum(lately[:, None], CALMEST) ** LASTING
