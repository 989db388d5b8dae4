"""Columns that a table report sets aside before any model sees them, and why."""

import re

import numpy as np
import pandas as pd

from helpers.choosing.correlation import rank_correlations
from helpers.fitting.terms import is_factor

LEAK = 0.995
_NAMED_AS_ID = re.compile(r"(?i:(^|[_ .-])(id|key|code|zip))$|[a-z](Id|ID)$")
_LEAK_SAMPLE, _LEAK_LEVELS = 20_000, 200


def is_coded_label(column: pd.Series) -> bool:
    """Whole numbers under a name such as store_id, which are labels and not amounts."""
    named = _NAMED_AS_ID.search(str(column.name))
    return bool(named) and column.dtype.kind in "iuf" and (column.dropna() % 1 == 0).all()


def _unusable(column: pd.Series, insisted: bool) -> str:
    if not (is_factor(column) or column.dtype.kind in "fiubM"):
        return "holds values that are not numbers, labels or dates"
    values = column.dropna()
    if values.empty or (values == values.iloc[0]).all():
        is_tick_box = 2 <= len(values) <= len(column) - 2
        return "" if is_tick_box else "constant" if len(values) else "empty"
    if insisted:
        return ""
    if len(values) < max(5, len(column) / 5):
        return f"{1 - len(values) / len(column):.0%} of its values are missing"
    if is_factor(column) or is_coded_label(column):
        if (distinct := values.nunique()) > len(values) / 2:
            return (
                f"looks like an identifier: {distinct:,} different values in {len(values):,} rows"
            )
    elif column.dtype.kind in "iu" and values.is_unique:
        is_run = values.max() - values.min() < 1.05 * len(values)
        if is_run and not values.between(1800, 2100).all():
            return "looks like an identifier: it numbers the rows"
    return ""


def unusable(X: pd.DataFrame, keep: list[str]) -> dict[str, str]:
    """The reason for each column that should not be used. Those in `keep` are not doubted."""
    return {name: why for name, column in X.items() if (why := _unusable(column, name in keep))}


def likely_leaks(X: pd.DataFrame, y: pd.Series) -> dict[str, float]:
    """The r of each column that all but equals the target."""
    leaks: dict[str, float] = {}
    rows = slice(None, None, len(X) // _LEAK_SAMPLE + 1)
    suspects, y = X.iloc[rows].select_dtypes(exclude=["datetime", "datetimetz"]), y.iloc[rows]
    levels = suspects.nunique()
    wide = [n for n, c in suspects.items() if is_factor(c) and levels[n] > _LEAK_LEVELS]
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
    numbers = X.iloc[:: len(X) // 2_000 + 1].select_dtypes("number").astype(float).fillna(0)
    values, target = numbers.to_numpy(), y.loc[numbers.index].to_numpy()
    if not 2 <= values.shape[1] <= len(values) / 2:
        return []
    sizes = np.abs(values).mean(axis=0) + 1e-300
    reach = np.abs(values / sizes).max(axis=1)
    rows = reach <= np.quantile(reach, 0.98)  # one far value would steer the first fit
    for _ in range(2):  # the second time without the worst rows, which may be typing errors
        weights = np.linalg.lstsq(values[rows] / sizes, target[rows])[0] / sizes
        misses = np.abs(target - values @ weights)
        rows = misses <= np.quantile(misses, 0.95)
    signs = np.where(np.abs(np.abs(weights) - 1) < 0.1, np.sign(weights), 0)
    adds_up = np.abs(target - values @ signs) <= 0.02 * np.abs(target - np.median(target)).mean()
    return list(numbers.columns[signs != 0]) if adds_up.mean() > 0.95 else []
