"""Dates as they are written. Day, month and year are never swapped on a guess."""

import pandas as pd

from .notes import Notes
from .patterns import matching

ORDERS = {"day-first": r"\4-\3-\1\5", "month-first": r"\4-\1-\3\5", "year-first": r"\1-\3-\4\5"}

_TIME = r"(?:[T ,]+\d{1,2}:\d\d.*)?"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_ISO = rf"[12]\d{{3}}[-/.]\d\d?[-/.]\d\d?{_TIME}"
_NUMERIC = rf"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{{4}}|\d\d)({_TIME})"
_DAY_AND_MONTH = rf"(?:[A-Za-z]{{3,9}},? )?(?:{_DAY}[- /]?{MONTH}|{MONTH}[- ]{_DAY}\b)"
_SHORT_MONTH = rf"({MONTH})-(\d\d)"
_WEEK = r"([12]\d{3})-?W(\d\d)"
_OFFSET = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)$"
_OTHERS = [
    rf"{_DAY_AND_MONTH}[-,/ ]*(?:\d{{4}}|\d\d){_TIME}",
    rf"{MONTH}[- /][12]\d{{3}}|[12]\d{{3}}[- ]{MONTH}(?:[- ]\d\d?)?",
    r"\d\d?/[12]\d{3}|[12]\d{3}(?:[-/]|-? ?M)(?:0[1-9]|1[0-2])",
    r"[12]\d{3}[- ]?Q[1-4]|Q[1-4][- ][12]\d{3}",
]
DATE = "|".join([_ISO, _NUMERIC, _SHORT_MONTH, _WEEK, *_OTHERS])
COMPACT = r"(1[6-9]|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"


def possible_orders(cells: pd.Series) -> list[str]:
    """The orders that fit the cells written like 01/02/24; all of them if there are no such."""
    written = cells[matching(cells, _NUMERIC)].drop_duplicates()
    if written.empty:
        return list(ORDERS)
    parts = written.str.extract(_NUMERIC)
    first, middle, last = (parts[place].astype(int) for place in (0, 2, 3))
    fits = {"day-first": (middle <= 12) & (first <= 31), "month-first": first <= 12}
    orders = [order for order, possible in fits.items() if possible.all()]
    if not ((middle <= 12) & last.between(1, 31) & (parts[0].str.len() == 2)).all():
        return orders
    # 24-01-13 could also start with its year. Only the run of the dates can tell.
    in_run = [o for o in [*orders, "year-first"] if _is_sorted(as_moments(written, o))]
    if "year-first" not in in_run:
        return orders if in_run or (orders and parts[1].iloc[0] != "-") else [*orders, "year-first"]
    if len(in_run) == 1:
        return in_run
    is_usual = parts[1].iloc[0] != "-" and first.nunique() >= last.nunique()
    return orders if is_usual else [*orders, "year-first"]


def read_dates(
    cells: pd.Series, orders: list[str], given: str | None, usual: str | None, notes: Notes
) -> pd.Series:
    """Timestamps, or NaT where there is no such date. `usual` is the other columns' order."""
    codes, distinct = pd.factorize(cells)
    text = pd.Series(distinct, name=cells.name)
    _require_years(text, given)
    order = _order(text, orders, given, usual, notes)
    if text.str.contains(_OFFSET.replace("(:", "(?::")).any():
        notes.add("times are kept as on the local clock, without their offsets.", cells.name)
    moments = _unswapped(text, as_moments(text, order), given, notes)
    return pd.Series(moments.to_numpy()[codes], cells.index)


def _order(
    text: pd.Series, orders: list[str], given: str | None, usual: str | None, notes: Notes
) -> str:
    written = text[matching(text, _NUMERIC)]
    if not orders:
        raise ValueError(
            f"Column {text.name!r} mixes day-first and month-first dates. Rewrite them as "
            "2024-01-31, or read them as labels with the text option."
        )
    readings = pd.DataFrame({order: as_moments(written, order) for order in orders})
    unclear = written[readings.ne(readings.iloc[:, 0], axis=0).any(axis=1)]
    has_dots = written.str.contains(r"^\d+\.").all() and "year-first" not in orders
    own = orders[0] if unclear.empty else None
    short_years = len(written) and not written.str.contains(r"\d{4}").any()
    allowed = [*orders, "year-first"] if short_years else orders
    choices = [given, own, "day-first" if has_dots else usual]  # no country has month.day.year
    order = next((choice for choice in choices if choice in allowed), None)
    if order is None:
        raise ValueError(
            f"The dates in column {text.name!r} are ambiguous: {unclear.iloc[0]!r} could be "
            f"{' or '.join(orders)}. Say which with the date_order option."
        )
    if len(written):
        notes.add(f"the dates were read {order}.", text.name)
    return order


def _require_years(text: pd.Series, given: str | None) -> None:
    """Jan-01 is a month of 2001 only if the months, and not the numbers, run fastest."""
    written = text[matching(text, _SHORT_MONTH)]
    if written.empty or given == "month-first":
        return
    months, numbers = written.str[:3].nunique(), written.str[-2:].astype(int)
    runs_by_month = numbers.nunique() <= months or _is_sorted(as_moments(written, "day-first"))
    if numbers.between(1, 31).all() and not (months > 1 and runs_by_month):
        raise ValueError(
            f"In column {text.name!r}, {written.iloc[0]!r} is ambiguous: its number could be a day "
            "or a year. If it is a year, give month-first as the date_order option. If it is a "
            "day, add the year to the file, or read the column as labels with the text option."
        )


def _unswapped(text: pd.Series, moments: pd.Series, given: str | None, notes: Notes) -> pd.Series:
    """A spreadsheet set to the other order converts the dates that it can, and leaves the rest."""
    converted, left = matching(text, _ISO), matching(text, _NUMERIC)
    days = moments.dt.day
    is_telling = (
        converted.sum() > 1 and left.any() and days[converted].max() <= 12 < days[left].min()
    )
    if not is_telling or _is_sorted(moments):
        return moments
    if given is None:
        raise ValueError(
            f"Column {text.name!r} mixes real dates with text dates, as in {text[left].iloc[0]!r}. "
            "A spreadsheet may have swapped day and month in the real ones. To swap them back, "
            "give the text dates' order as the date_order option."
        )
    notes.add("day and month were swapped back in the real dates.", text.name)
    swapped = moments[converted].dt.strftime("%Y-%d-%m %H:%M:%S")
    return moments.mask(converted, pd.to_datetime(swapped, format="ISO8601"))


def _is_sorted(moments: pd.Series) -> bool:
    return moments.is_monotonic_increasing or moments.is_monotonic_decreasing


def as_moments(text: pd.Series, order: str = "year-first") -> pd.Series:
    """Timestamps, or NaT. `order` is that of any dates written like 01/02/24."""
    text = text.str.replace(_OFFSET, r"\1", regex=True)

    def rewrite(pattern: str, replacement: str) -> None:
        if (matches := matching(text, pattern)).any():
            text[matches] = text[matches].str.replace(f"^(?:{pattern})$", replacement, regex=True)

    rewrite(_NUMERIC, ORDERS[order])
    rewrite(_SHORT_MONTH, r"1 \1 \2")
    for century, years in [("19", r"69|[7-9]\d"), ("20", r"\d\d")]:
        rewrite(rf"({years})(-\d\d?-\d.*)", rf"{century}\1\2")
        rewrite(rf"({_DAY_AND_MONTH})[-,/ ]*({years})({_TIME})", rf"\1 {century}\2\3")
    rewrite(r"(\d{4})[/.](\d\d?)[/.](.*)", r"\1-\2-\3")
    rewrite(r"(\d{4})-? ?M(\d\d)", r"\1-\2")
    for quarter, month in enumerate(["01", "04", "07", "10"], 1):
        rewrite(rf"(\d{{4}})[- ]?Q{quarter}", rf"\1-{month}")
        rewrite(rf"Q{quarter}[- ](\d{{4}})", rf"\1-{month}")
    ends_the_day = matching(text, r".*[T ]24:00(:00)?")
    rewrite(r"(.*)[T ]24:00(?::00)?", r"\1")
    return _timestamps(text) + pd.to_timedelta(ends_the_day.astype(int), unit="D")


def _timestamps(text: pd.Series) -> pd.Series:
    def read(cells: pd.Series, form: str) -> pd.Series:
        moments = pd.to_datetime(cells, format=form, errors="coerce", utc=True)
        return moments.dt.tz_localize(None).dt.as_unit("us")

    moments = read(text.where(text.str.match(r"\d{4}-\d|\d{8}$")), "ISO8601")
    weeks = matching(text, _WEEK)
    moments[weeks] = read(text[weeks].str.replace("-", "") + "1", "%GW%V%u")
    # The slow, lenient parser would swap an impossible month with the day, so it never sees one.
    rest = moments.isna() & matching(text, DATE) & ~text.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)")
    moments[rest] = read(text[rest], "mixed")
    return moments
