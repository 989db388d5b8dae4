"""Dates as they are written. Day and month are never swapped on a guess."""

import pandas as pd

_TIME = r"(?:[T ,]+\d{1,2}:\d\d.*)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_YEAR_FIRST = rf"[12]\d{{3}}(?:[-/.]\d\d?[-/.]\d\d?{_TIME}|[-/]\d\d)"
_YEAR_LAST = rf"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{{4}}|\d\d)({_TIME})"
_NAMED = (
    rf"(?:[A-Za-z]{{3,9}},? )?(?:{_DAY}[- /]?{_MONTH}[-,/ ]*|{_MONTH}[- ]{_DAY}[-,"
    rf" ]+)(?:\d{{4}}|\d\d){_TIME}"
    rf"|{_MONTH}[- /][12]\d{{3}}|[12]\d{{3}}[- ]{_MONTH}(?:[- ]\d\d?)?|\d\d?/[12]\d{{3}}"
)
_SHORT_MONTH = rf"{_MONTH}-\d\d"
_QUARTER = r"([12]\d{3})[- ]?Q([1-4])|Q([1-4])[- ]([12]\d{3})"
_OFFSET = r"(?<=\d) ?(?:Z|UTC|[-+]\d\d:?\d\d)$"
DATE = "|".join([_YEAR_FIRST, _YEAR_LAST, _NAMED, _SHORT_MONTH, _QUARTER])
COMPACT = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"


def day_month_orders(cells: pd.Series) -> list[str]:
    """The orders that fit the cells written like 01/02/2024: both if the cells can't tell."""
    parts = cells[cells.str.fullmatch(_YEAR_LAST)].drop_duplicates().str.extract(_YEAR_LAST)
    first, second = parts[0].astype(int), parts[2].astype(int)
    fits = {"day-first": (second <= 12).all(), "month-first": (first <= 12).all()}
    if all(fits.values()) and len(parts) and (parts[1] == ".").all():
        return ["day-first"]  # no country puts the month first with dots
    return [order for order, possible in fits.items() if possible]


def order_matters(cells: pd.Series) -> pd.Series:
    """The cells that mean different days in the two orders."""
    written = cells[cells.str.fullmatch(_YEAR_LAST)].drop_duplicates()
    parts = written.str.extract(_YEAR_LAST)
    return written[parts[0].astype(int) != parts[2].astype(int)]


def parsed(cells: pd.Series, order: str) -> pd.Series:
    """Timestamps, with NaT for any cell that is no real date."""
    codes, distinct = pd.factorize(cells)
    text = pd.Series(distinct)

    def rewrite(pattern: str, replacement: str) -> None:
        matches = text.str.fullmatch(pattern)
        text[matches] = text[matches].str.replace(f"^(?:{pattern})$", replacement, regex=True)

    rewrite(_YEAR_LAST, r"\4-\3-\1\5" if order == "day-first" else r"\4-\1-\3\5")
    rewrite(r"(69|[7-9]\d)(-\d\d?-\d.*)", r"19\1\2")
    rewrite(r"(\d\d)(-\d\d?-\d.*)", r"20\1\2")
    rewrite(r"(\d{4})[/.](\d\d?)[/.](.*)", r"\1-\2-\3")
    rewrite(rf"({_MONTH})-(69|[7-9]\d)", r"1 \1 19\2")
    rewrite(rf"({_MONTH})-(\d\d)", r"1 \1 20\2")
    for quarter, month in enumerate(["01", "04", "07", "10"], 1):
        rewrite(rf"(\d{{4}})[- ]?Q{quarter}", rf"\1-{month}")
        rewrite(rf"Q{quarter}[- ](\d{{4}})", rf"\1-{month}")

    zoned = text.str.contains(r":\d\d.*(?:Z|UTC|[-+]\d\d:?\d\d)$")
    moments = _timestamps(text)
    if zoned.any():
        # Daily stamps mean local dates. Finer ones need UTC, or a clock change repeats an hour.
        local = _timestamps(text.mask(zoned, text.str.replace(_OFFSET, "", regex=True)))
        one_offset = (local - moments).nunique() == 1
        moments = local if one_offset or local.dt.time.nunique() == 1 else moments
    return pd.Series(moments.dt.tz_localize(None).to_numpy()[codes], cells.index)


def _timestamps(text: pd.Series) -> pd.Series:
    is_iso = text.str.match(r"\d{4}-\d|\d{8}$")
    moments = pd.to_datetime(text.where(is_iso), format="ISO8601", errors="coerce", utc=True)
    moments = moments.dt.as_unit("us")
    # The slow, lenient parser would swap an impossible month with the day, so it never sees one.
    rest = moments.isna() & ~text.str.match(r"\d{4}-(?:1[3-9]|[2-9]\d)")
    moments[rest] = pd.to_datetime(
        text[rest], format="mixed", errors="coerce", utc=True
    ).dt.as_unit("us")
    return moments
