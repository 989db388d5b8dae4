"""Columns that give the target away: a copy of it, or those that it is calculated from."""

import numpy as np
import pandas as pd

from helpers.choosing.correlation import rank_correlations
from helpers.fitting.terms import is_factor

from .sampling import thinned

LEAK = 0.995
_MOST_LEVELS = 200


def likely_leaks(X: pd.DataFrame, y: pd.Series) -> dict[str, float]:
    """The r of each column that all but equals the target."""
    leaks: dict[str, float] = {}
    suspects = X.select_dtypes(exclude=["datetime", "datetimetz"])
    levels = suspects.nunique()
    wide = [n for n, c in suspects.items() if is_factor(c) and levels[n] > _MOST_LEVELS]
    suspects = suspects.drop(columns=[*wide, *levels.index[levels < 2]])
    if y.nunique() < 2:
        return leaks
    # Ranks also catch a copy of the target on another scale, such as its logarithm.
    for table, target in [(suspects, y), (suspects.select_dtypes("number").rank(), y.rank())]:
        ranking = rank_correlations(table, target)
        is_leak = (ranking["r"].abs() >= LEAK) & (ranking["n"] >= 10)
        leaks = ranking.loc[is_leak, "r"].to_dict() | leaks
    return leaks


def summands(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """The columns that add up to the target, if some do. They may also be subtracted."""
    numbers = thinned(X, 2_000).select_dtypes("number").astype(float).fillna(0)
    return _whole_multiples(numbers, y.loc[numbers.index], 1)


def multiplicands(X: pd.DataFrame, y: pd.Series) -> list[str]:
    """The columns that multiply to the target, in any unit. They may also divide, or be squared."""
    y = thinned(y[y > 0], 2_000)
    numbers = X.loc[y.index].select_dtypes("number").astype(float)
    numbers = numbers.loc[:, (numbers > 0).mean() > 0.8]
    logs = np.log(numbers.where(numbers > 0)).dropna()
    target = np.log(y.loc[logs.index])
    found = _whole_multiples(logs - logs.mean(), target - target.mean(), 2, has_constant=True)
    return found if len(found) > 1 else []


def _whole_multiples(
    numbers: pd.DataFrame, y: pd.Series, most: int, *, has_constant: bool = False
) -> list[str]:
    """The columns in a sum that gives `y` on 95% of the rows, each taken up to `most` times."""
    values, target = numbers.to_numpy(), y.to_numpy()
    if not 2 <= values.shape[1] <= len(values) / 2:
        return []
    sizes = np.abs(values).mean(axis=0) + 1e-300
    design = np.c_[values / sizes, np.ones(len(values))]
    reach = np.abs(design).max(axis=1)
    rows = reach <= np.quantile(reach, 0.98)  # one far value would steer the first fit
    for _ in range(2):  # the second time without the worst rows, which may be typing errors
        weights = np.linalg.lstsq(design[rows], target[rows])[0]
        misses = np.abs(target - design @ weights)
        rows = misses <= np.quantile(misses, 0.95)
    weights = weights[:-1] / sizes
    times = weights.round().clip(-most, most)
    times[np.abs(weights - times) > 0.1] = 0
    left = target - values @ times
    misses = np.abs(left - has_constant * np.median(left))
    fits = misses <= 0.02 * np.abs(target - np.median(target)).mean()
    return list(numbers.columns[times != 0]) if fits.mean() > 0.95 else []
