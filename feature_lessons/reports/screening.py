"""Which columns hold labels, and which a table report sets aside before any model sees them."""

import re

import pandas as pd

from helpers.fitting.terms import is_factor

SUBJECTS = (
    "patient|subject|person|participant|respondent|customer|client|user|student|employee|household"
)
_NAMED_AS_CODE = re.compile(r"(?i:(^|[_ .-])(id|key|code|zip|zipcode|postcode))$|[a-z](Id|ID)$")
_NAMED_AS_NUMBERED = re.compile(
    rf"(?i:(^|[_ .-])(number|num|no|nr)\.?|^({SUBJECTS}|flight|route|store|shop|firm))$"
    r"|[a-z](Number|Num|No)$"
)


def is_whole(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and bool((column.dropna() % 1 == 0).all())


def could_be_years(values: pd.Series | pd.Index) -> bool:
    return values.dtype.kind in "iuf" and bool(values.min() >= 1800 and values.max() <= 2100)


def share_repeated(column: pd.Series) -> float:
    """The share of the values that another row has too."""
    return float(column.dropna().duplicated(keep=False).mean())


def is_coded_label(column: pd.Series, y: pd.Series) -> bool:
    """Whether these are whole numbers that name things, such as a store_id or a flight number.

    A week number is named alike, but there neighbouring values have similar targets.
    """
    name = str(column.name)
    if _NAMED_AS_CODE.search(name):
        return is_whole(column)
    if not (_NAMED_AS_NUMBERED.search(name) and is_whole(column)) or share_repeated(column) < 0.5:
        return False
    means = y.rank().groupby(column).mean()
    # Steps between unrelated values have twice their variance.
    return len(means) >= 10 and bool((means.diff() ** 2).mean() > means.var())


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
    if is_factor(column):
        if share_repeated(values) < 0.2:
            distinct = values.nunique()
            return (
                f"looks like an identifier: {distinct:,} different values in {len(values):,} rows"
            )
    elif column.dtype.kind in "iu" and values.is_unique:
        is_run = values.max() - values.min() < 1.05 * len(values)
        if is_run and not could_be_years(values):
            return "looks like an identifier: it numbers the rows"
    return ""


def unusable(X: pd.DataFrame, keep: list[str]) -> dict[str, str]:
    """The reason for each column that should not be used. Those in `keep` are not doubted."""
    return {name: why for name, column in X.items() if (why := _unusable(column, name in keep))}
