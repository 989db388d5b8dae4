"""A file's time column or columns, as dates or as whole numbers that count periods."""

import calendar
import re

import numpy as np
import pandas as pd

from helpers.arguments import listed
from helpers.reading.dates import DATE
from helpers.reading.patterns import matching

_CLOCK = r"\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?"
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
_PARTS = re.compile(r"(?i)month|mon$|mnth|quarter|qtr|week$|hour|hr$")
_UNIX = {"s": (1e8, 5e9), "ms": (1e11, 5e12)}


def require_periods_down(data: pd.DataFrame) -> None:
    names = pd.Series(data.columns, dtype=str)
    is_month = names.str.fullmatch(r"[A-Za-z]{3,9}") & names.str[:3].str.lower().isin(_MONTHS)
    periods = names[matching(names, rf"{DATE}|(19|20)\d\d") | is_month]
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


def _in_year(years: pd.Series, parts: pd.Series, kind: str) -> pd.Series:
    if kind == "week":
        text = years.astype(str) + parts.astype(str).str.zfill(2) + "1"
        return pd.to_datetime(text, format="%G%V%u")
    months = 3 * parts - 2 if kind == "quarter" else parts
    return pd.to_datetime(pd.DataFrame({"year": years, "month": months, "day": 1}))


def _one(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M" or column.empty:
        return column
    if (numbers := _whole(column)) is None:
        raise ValueError(
            f"The time column {column.name!r} must hold dates or whole numbers, not values such as"
            f" {str(column.iloc[0])[:40]!r}."
        )
    for size, most, kind in [(10, 4, "quarter"), (100, 12, "month"), (100, 53, "week")]:
        years, parts = divmod(numbers, size)
        if years.between(1700, 2200).all() and parts.between(1, most).all():
            return _in_year(years, parts, kind)
    for size, unit, most in [(1, "h", 0), (100, "h", 24)]:
        if (numbers // size).between(17_000_101, 22_001_231).all() and (
            numbers % size <= most
        ).all():
            days = pd.to_datetime((numbers // size).astype(str), format="%Y%m%d", errors="coerce")
            if not days.hasnans:
                return days + pd.to_timedelta(numbers % size, unit)
    for unit, (low, high) in _UNIX.items():
        if numbers.between(low, high).all():
            return pd.to_datetime(numbers, unit=unit)
    return numbers


def _joined(first: pd.Series, second: pd.Series) -> pd.Series | None:
    parts = _whole(second)
    if first.dtype.kind == "M":
        if _is_clock(second):
            clock = pd.to_datetime(
                "2000-01-01 " + second.str.replace(r"^24:", "00:", regex=True), format="mixed"
            )
            return (
                first
                + (clock - pd.Timestamp("2000"))
                + pd.to_timedelta(second.str.startswith("24:") * 1, "D")
            )
        is_hour = parts is not None and parts.between(0, 24).all()
        return first + pd.to_timedelta(parts, "h") if is_hour else None
    years = _whole(first)
    if years is None or not years.between(1700, 2200).all():
        return None
    is_quarter = False
    if parts is None and second.dtype == "str":
        is_quarter = bool(second.str.fullmatch("Q[1-4]").all())
        parts = _whole(
            second.str[1].astype(int) if is_quarter else second.str[:3].str.lower().map(_MONTHS)
        )
    if parts is None or not parts.between(1, 53).all():
        return None
    is_quarter |= parts.max() == 4 and years.nunique() > 1
    return _in_year(
        years, parts, "quarter" if is_quarter else "month" if parts.max() <= 12 else "week"
    )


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
