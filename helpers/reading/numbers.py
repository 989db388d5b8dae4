"""Numbers as they are written: either decimal mark, thousands marks, currency and percent signs."""

import numpy as np
import pandas as pd

MISSING_MARKS = [
    spelling
    for mark in [
        *[
            "",
            "?",
            "*",
            "-",
            "--",
            "–",
            "—",
            ".",
            "..",
            "NA",
            "N/A",
            "N.A.",
            "NaN",
            "NaT",
            "<NA>",
            "null",
        ],
        *["none", "missing", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "\\N"],
    ]
    for spelling in {mark, mark.lower(), mark.upper(), mark.title()}
]
_SPACES = " \u00a0\u202f\u2009'’"
SYMBOLS = "[$€£¥₹%]"


def _pattern(decimal: str, thousands: str) -> str:
    in_threes = rf"[1-9]\d{{0,2}}([{thousands}{_SPACES}]\d{{3}})+"
    in_lakhs = rf"[1-9]\d?({thousands}\d\d)+{thousands}\d{{3}}"
    plain = rf"(\d+({decimal}\d*)?|{decimal}\d+)([eE][-+]?\d+)?"
    digits = rf"({plain}|({in_threes}|{in_lakhs})({decimal}\d+)?|[iI]nf)"
    symbol = f"({SYMBOLS}[ \u00a0]?)?"
    amount = f"{symbol}[-−]?{digits}([ \u00a0]?{SYMBOLS})?"
    return rf"([-+−]?{amount}|\({amount}\))"


PATTERNS = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}
NUMBER = "|".join(PATTERNS.values())

_CODES = [sign * (10**digits - 1) for digits in range(2, 9) for sign in (-1, 1)]
_CODES += [-99.9, -99.99, -999.9, -999.99, -9999.9, -9999.99, 999.9, 9999.9]


def parsed(cells: pd.Series, decimal: str) -> pd.Series:
    """Floats from cells that all match `PATTERNS[decimal]`."""
    if decimal == ",":
        cells = cells.str.replace(".", "", regex=False).str.replace(",", ".", regex=False)
    if cells.str.contains(r"[^-0-9.eEinf]").any():
        cells = cells.str.replace(r"^\(|−", "-", regex=True)
        cells = cells.str.replace(r"[^-0-9.eEinfI]", "", regex=True)
    return cells.astype("double[pyarrow]").astype(float)


def missing_codes(values: pd.Series) -> list[float]:
    """All-nines values that lie far outside the rest of their column."""
    is_code = values.isin(_CODES)
    if not is_code.any():
        return []
    rest = values[~is_code & np.isfinite(values)]
    low, high = (rest.min(), rest.max()) if len(rest) else (0, 0)
    found = []
    for code in values[is_code].unique():
        if code < 0:  # among values that are never negative, distance doesn't matter
            is_outlying = low >= 0 or (code < 2 * low and code < 2 * low - high) or code < 3 * low
        else:
            is_outlying = len(rest) >= 5 and code > max(4 * high, 99) and code > 2 * high - low
        if is_outlying:
            found.append(float(code))
    return found
