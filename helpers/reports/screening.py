"""Columns that a table report sets aside before any model sees them, and why."""

import re

import pandas as pd

from ..choosing.correlation import rank_correlations
from ..fitting.terms import is_factor

LEAK = 0.995
_NAMED_AS_ID = re.compile(r"(?i:(^|[_ .-])(id|key|code|zip))$|[a-z](Id|ID)$")
_LEAK_SAMPLE, _LEAK_LEVELS = 20_000, 200


def is_coded_label(column: pd.Series) -> bool:
    """Whole numbers under a name such as store_id, which are labels and not amounts."""
    named = _NAMED_AS_ID.search(str(column.name))
    return bool(named) and column.dtype.kind in "iuf" and (column.dropna() % 1 == 0).all()


def _unusable(column: pd.Series, insisted: bool) -> str:
    if column.dtype.kind in "Mm" or not (is_factor(column) or column.dtype.kind in "fiub"):
        return "holds dates or other values that are neither numbers nor labels"
    values = column.dropna()
    if values.empty or (values == values.iloc[0]).all():
        return "constant" if len(values) else "empty"
    if insisted:
        return ""
    if len(values) < max(5, len(column) / 5):
        return f"{1 - len(values) / len(column):.0%} of its values are missing"
    if is_factor(column) or is_coded_label(column):
        if (distinct := values.nunique()) > len(values) / 2:
            return (
                f"looks like an identifier: {distinct:,} different labels in {len(values):,} rows"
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
    suspects, y = X.iloc[rows], y.iloc[rows]
    wide = [name for name, c in suspects.items() if is_factor(c) and c.nunique() > _LEAK_LEVELS]
    suspects = suspects.drop(columns=wide)
    if y.nunique() < 2:
        return leaks
    # Ranks also catch a copy of the target on another scale, such as its logarithm.
    for table, target in [(suspects, y), (suspects.select_dtypes("number").rank(), y.rank())]:
        ranking = rank_correlations(table, target)
        is_leak = (ranking["r"].abs() >= LEAK) & (ranking["n"] >= 10)
        leaks = ranking.loc[is_leak, "r"].to_dict() | leaks
    return leaks
