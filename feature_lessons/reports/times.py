"""A file's time column or columns, as dates or as whole numbers that count periods."""

import re

import numpy as np
import pandas as pd

from helpers.arguments import listed
from helpers.reading.dates import DATE, MONTH, as_moments
from helpers.reading.patterns import matching

_CLOCK = r"\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?"
_PARTS = re.compile(r"(?i)month|mon$|mnth|quarter|qtr|week$|hour|hr$")
# Whole numbers that stand for dates, and how to write them as dates. The first that fits is used.
_YEAR, _MONTH, _DAY = r"(1[7-9]\d\d|2[01]\d\d)", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_CODES = {
    f"{_YEAR}([1-4])": r"\1Q\2",
    f"{_YEAR}{_MONTH}": r"\1M\2",
    rf"{_YEAR}(0[1-9]|[1-4]\d|5[0-3])": r"\1W\2",
    f"{_YEAR}{_MONTH}{_DAY}": r"\1-\2-\3",
    rf"{_YEAR}{_MONTH}{_DAY}([01]\d|2[0-4])": r"\1-\2-\3 \4:00",
}
_UNIX = {"s": (1e8, 5e9), "ms": (1e11, 5e12)}


def require_periods_down(data: pd.DataFrame) -> None:
    names = pd.Series(data.columns, dtype=str)
    periods = names[matching(names, rf"{DATE}|{MONTH}|(19|20)\d\d")]
    if len(periods) >= 4 and len(periods) >= len(names) / 2:
        raise ValueError(
            f"The periods run across the columns ({listed(periods, 3)}). A forecast needs them to"
            " run down: a row per period, with one column for the date and one for the value."
        )


def times_of(data: pd.DataFrame, names: list[str]) -> pd.Series:
    """Rows that lack a time are left out."""
    rows = data[names].dropna()
    if len(names) == 1:
        return _one(rows[names[0]])
    if len(names) == 2:
        for first, second in (names, names[::-1]):
            if (joined := _joined(rows[first], rows[second])) is not None:
                return joined
    raise ValueError(
        f"{listed(names)} can't be joined into one time. Name a date and a time of day, or a year"
        " and a month, quarter or week."
    )


def require_whole_time(data: pd.DataFrame, name: str, others: list[str]) -> None:
    """Refuse one half of a time that is in two columns."""
    for other in others:
        rows = data[[name, other]].dropna()
        if rows[other].dtype.kind == "f" and _whole(rows[other]) is None:
            continue  # 7.5 hours is more likely an amount than a time of day
        is_named = any(map(_PARTS.search, rows)) or any(_is_clock(c) for _, c in rows.items())
        if not is_named or rows[name].nunique() >= len(rows.drop_duplicates()) / 1.5:
            continue
        for first, second in ([name, other], [other, name]):
            if _joined(rows[first], rows[second]) is not None:
                raise ValueError(
                    f"The time is in two columns. Give {f'{first},{second}'!r} as the time option."
                )


def _whole(column: pd.Series) -> pd.Series | None:
    if column.dtype == "str" and matching(column, r"\d+").all():  # 01, 02 are read as labels
        return column.astype("int64")
    is_whole = column.dtype.kind in "iuf" and (column % 1 == 0).all()
    return column.astype("int64") if is_whole else None


def _is_clock(column: pd.Series) -> bool:
    return column.dtype == "str" and bool(matching(column, _CLOCK).all())


def _decoded(numbers: pd.Series) -> pd.Series | None:
    codes = numbers.astype(str)
    for pattern, form in _CODES.items():
        if matching(codes, pattern).all():
            text = codes.str.replace(pattern, form, regex=True)
            if (moments := as_moments(text)).hasnans:
                raise ValueError(f"The time {text[moments.isna()].iloc[0]} is not in the calendar.")
            return moments
    return None


def _one(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M" or column.empty:
        return column
    if (numbers := _whole(column)) is None:
        raise ValueError(
            f"The time column {column.name!r} must hold dates or whole numbers, not values such as"
            f" {str(column.iloc[0])[:40]!r}."
        )
    if (moments := _decoded(numbers)) is not None:
        return moments
    for unit, (low, high) in _UNIX.items():
        if numbers.between(low, high).all():
            return pd.to_datetime(numbers, unit=unit)
    return numbers


def _joined(first: pd.Series, second: pd.Series) -> pd.Series | None:
    years, parts = _whole(first), _whole(second)
    if first.dtype.kind == "M":
        if _is_clock(second):
            return first + (as_moments("2000-01-01 " + second) - pd.Timestamp("2000"))
        hours = second if parts is None else parts
        is_hour = hours.dtype.kind in "if" and hours.between(0, 24).all()
        return first + pd.to_timedelta((3600.0 * hours).round(), "s") if is_hour else None
    if years is None:
        return None
    if parts is None:  # March or Q1
        moments = as_moments(second.astype(str).str[:3] + " " + years.astype(str))
        return None if moments.hasnans else moments
    is_quarter = parts.max() == 4 and years.nunique() > 1
    is_code = years.between(1700, 2199).all() and parts.between(1, 53).all()
    return _decoded(years * (10 if is_quarter else 100) + parts) if is_code else None


def strays(times: pd.Series) -> pd.Series:
    """The few times, at either end, that lie far from the rest, as a mistyped year does."""
    distinct = np.unique(times)
    if len(distinct) < 12:
        return times.iloc[:0]
    gaps, few = np.diff(distinct).astype(float), max(1, len(distinct) // 100)
    typical = np.quantile(gaps, 0.95, method="lower")
    if times.dtype.kind == "M":  # a night or a weekend is no reason for doubt
        typical = max(
            typical, (np.timedelta64(3, "D") + 0 * np.diff(distinct[:2])[0]).astype(float)
        )
    breaks = np.flatnonzero(gaps > 10 * typical)
    first = max(breaks[breaks < few] + 1, default=0)
    last = min(breaks[breaks >= len(gaps) - few], default=len(gaps))
    return times[~times.between(distinct[first], distinct[last])]
