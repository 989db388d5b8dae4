"""The yearly pattern of a daily or weekly series: what other years did on the same days."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.optimize import nnls

from .seasons import YEAR

FEWEST_YEARS = 1.1  # with less, no day has been seen in two years
FEWEST_STEPS = 12  # in a year. With fewer, they fall on other days in each one
WIDTHS = np.array([3, 10, 30])  # days: swings as short as a holiday week, a break, or a summer
PRIOR_SHARE, PRIOR_WIDTHS = 0.8, 10  # a swing is presumed mostly to repeat, on this much evidence
NOISE = 2  # typical misses: a single day that stood out by less may well have been luck


def yearly_pattern(
    calm: np.ndarray, rough: np.ndarray, steps: int, year: float
) -> tuple[np.ndarray, np.ndarray]:
    """Its swings, and its single days such as Christmas, at each of `steps` steps.

    `calm` and `rough` are the series without its other patterns, with its spikes drawn in and as
    they were. A step's pattern never comes from its own year, so a backtest can judge it. Each
    kind of detail is kept as far as other years have foretold it.
    """
    whole, known, widths = round(year), len(calm), WIDTHS * year / YEAR
    trend = uniform_filter1d(calm, whole)[np.arange(known).clip(whole // 2, known - whole // 2 - 1)]
    theirs = _other_years(calm - trend, steps, year)
    has_any = ~np.isnan(theirs)
    theirs = np.interp(np.arange(steps), np.flatnonzero(has_any), theirs[has_any])
    swings, seen = np.zeros(steps), np.flatnonzero(has_any[:known])
    for own, other, width in zip(
        _details(calm - trend, widths), _details(theirs, widths), widths, strict=True
    ):
        share = own[seen] @ other[seen] / (other[seen] @ other[seen] + 1e-300)
        evidence = len(seen) / width / PRIOR_WIDTHS
        swings += np.clip((evidence * share + PRIOR_SHARE) / (evidence + 1), 0, 1) * other
    days = rough - gaussian_filter1d(calm, widths[0], mode="nearest")
    # Christmas keeps its date, and Thanksgiving its weekday.
    shifts = [1, 7] if year == YEAR else [1]
    alike = np.nan_to_num([_other_years(days, steps, year, shift) for shift in shifts])
    alike *= alike**2 / (alike**2 + (NOISE * np.median(np.abs(days))) ** 2 + 1e-300)
    return swings, nnls(alike[:, :known].T, days)[0].clip(0, 1) @ alike


def _other_years(values: np.ndarray, steps: int, year: float, shift: int = 1) -> np.ndarray:
    """The median of the other years, which one odd year doesn't move. NaN where there is none."""
    apart = (np.arange(1, steps / year) * year / shift).round().astype(int) * shift
    places = np.arange(steps) + np.r_[apart, -apart][:, None]
    is_known = (places >= 0) & (places < len(values))
    ordered = np.sort(np.where(is_known, values.take(places, mode="clip"), np.nan), axis=0)
    count = is_known.sum(axis=0)
    return np.take_along_axis(ordered, np.array([(count - 1) // 2, count // 2]), 0).mean(axis=0)


def _details(values: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """What each width of smoothing shows that the next one doesn't."""
    return -np.diff(
        [gaussian_filter1d(values, width, mode="nearest") for width in widths], axis=0, append=0
    )
