"""Numbers as they are written: either decimal mark, thousands marks, currency, signs and flags."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arguments import listed
from .notes import Notes
from .patterns import matching

_MARKS = "? * - -- – — . .. : NA N/A N.A. n.d. NaN NaT <NA> null none missing \\N"
_MARKS += " #N/A #DIV/0! #VALUE! #NUM! #REF!"
MISSING_MARKS = sorted(
    {
        "",
        *(case(mark) for mark in _MARKS.split() for case in (str, str.lower, str.upper, str.title)),
    }
)
_SPACES = " \u00a0\u202f\u2009'’"
_CURRENCIES = "$€£¥₹"
SYMBOLS = f"[{_CURRENCIES}%]"
# Eurostat's letters for a break, an estimate and so on. None of them is k, m or g.
FLAG = " [bcdefnprsuz]{1,3}"


def _pattern(decimal: str, thousands: str) -> str:
    in_threes = rf"[1-9]\d{{0,2}}([{thousands}{_SPACES}]\d{{3}})+"
    in_lakhs = rf"[1-9]\d?({thousands}\d\d)+{thousands}\d{{3}}"
    plain = rf"(\d+({decimal}\d*)?|{decimal}\d+)([eE][-+]?\d+)?"
    digits = rf"({plain}|({in_threes}|{in_lakhs})({decimal}\d+)?|[iI]nf)"
    before, after = f"({SYMBOLS}[ \u00a0]*)?", f"([ \u00a0]*{SYMBOLS})?"
    amount = f"{before}[-−]?{digits}{after}"
    negative = rf"{before}\({amount}\){after}|{before}{digits}-{after}"
    zero = f"[{_CURRENCIES}] *-|- *[{_CURRENCIES}]"
    return f"([-+−]?{amount}|{negative}|{zero}|< ?{digits}|-?{digits}{FLAG})"


PATTERNS = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}
NUMBER = "|".join(PATTERNS.values())
_CODES = [1 - 10**digits for digits in range(3, 9)] + [-999.9, -999.99, -9999.9, -9999.99]


def plain(cells: pd.Series) -> pd.Series | None:
    """The numbers, if every cell is written as a program would write it."""
    try:
        return pd.Series(pa.array(cells.array).cast(pa.float64()).to_numpy(False), cells.index)
    except pa.ArrowInvalid:
        return None


def parsed(cells: pd.Series, decimal: str, name: Hashable, notes: Notes) -> pd.Series:
    """Floats from cells that all match `PATTERNS[decimal]`."""
    if decimal == ",":
        if cells.str.contains(",", regex=False).any():
            notes.add("commas are decimal marks.", name)
        cells = cells.str.replace(".", "", regex=False).str.replace(",", ".", regex=False)
    if (values := plain(cells)) is not None:
        return values
    if cells.str.contains(f"\\d[,{_SPACES}]\\d").any():
        notes.add("thousands marks were dropped.", name)
    if matching(cells, f".*{FLAG}").any():
        notes.add("letters after some numbers were taken for flags, and dropped.", name)
        cells = cells.str.replace(f"{FLAG}$", "", regex=True)
    if (is_zero := ~cells.str.contains(r"\d|nf")).any():
        notes.add("a dash beside the currency sign was read as 0.", name)
    if (is_bracketed := cells.str.contains(r"\(|\d-")).any():
        notes.add("brackets or a minus after an amount make it negative.", name)
    if (is_bound := cells.str.startswith("<")).any():
        notes.add(f"{listed(cells[is_bound].unique(), 3)} was read as half of that limit.", name)
    digits = cells.str.replace(r"^[^0-9.iI]+|[^0-9f]+$", "", regex=True)
    sizes = digits.str.replace(f"[,{_SPACES}]", "", regex=True).mask(is_zero, "0").astype(float)
    is_negative = (is_bracketed | cells.str.contains(r"^[^0-9]*[-−]")) & ~is_zero
    return sizes.mask(is_negative, -sizes).mask(is_bound, sizes / 2)


def missing_codes(values: pd.Series) -> list[float]:
    """Values such as -9999 that lie far outside the rest of their column."""
    if not values.min() <= -999:
        return []
    is_code = values.isin(_CODES)
    rest = values[~is_code & np.isfinite(values)]
    low = rest.min() if len(rest) else 0
    return [float(code) for code in values[is_code].unique() if low >= 0 or code < 3 * low]
