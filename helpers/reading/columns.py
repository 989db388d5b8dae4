"""Give each column of text its type: numbers, dates, true and false, or labels."""

import re
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arguments import listed
from . import dates, numbers
from .notes import Notes
from .patterns import matching
from .workbooks import TRUE_NUMBER

_SAMPLE = 1_000
_FEW = 10
_CODE = r"0\d+(\.\d+)?|\d{16,}"  # a number would lose its leading zero, or its last digits
_NAMED_AS_DATE = re.compile(r"(?i)^(date|day|datum)$|(?<!\bto)[ _]date$|^date[ _]")
_SPREADSHEET_DAYS = (20_000, 60_000)  # 1954 to 2064


@dataclass(frozen=True)
class Conventions:
    missing: list[str]
    text: list[str]
    decimal: str | None
    date_order: str | None
    separator: str | None
    is_parquet: bool


class Column:
    """A column's cells that are `present`, their `kind`, and the `spellings` that fit them all.

    Spellings are decimal marks or date orders. `strays` are cells that don't fit the kind.
    """

    def __init__(self, cells: pd.Series, how: Conventions) -> None:
        self.name, self.cells, self.how = cells.name, cells, how
        is_gap = cells.isna() | cells.isin([*numbers.MISSING_MARKS, *how.missing])
        if cells.str.startswith(": ").any():
            is_gap |= matching(cells.fillna(""), f":{numbers.FLAG}")
        self.present = cells[~is_gap] if is_gap.any() else cells
        self.gaps = cells[is_gap]
        self.plain = numbers.plain(self.present)
        self.sample = self.present.iloc[:: len(self.present) // _SAMPLE + 1]
        self.kind = "label" if self.name in how.text else self._kind()
        self.strays = self.present.iloc[:0]
        self.spellings: list[str] = []
        if self.kind == "number":
            self.spellings = self._decimal_marks()
        elif self.kind == "date":
            self._set_strays(matching(self.present, f"{dates.DATE}|{dates.COMPACT}"))
            self.spellings = dates.possible_orders(self.present)

    def _kind(self) -> str:
        sample = self.sample
        if sample.empty:
            return "number"
        is_dated = _NAMED_AS_DATE.search(str(self.name)) or sample.nunique() >= 20
        if is_dated and (~matching(sample, dates.COMPACT)).sum() <= len(sample) // 20:
            return "date"
        if self.plain is not None or _mostly(sample, numbers.NUMBER):
            return "label" if self._is_codes() or self._is_a_scale() else "number"
        if (
            matching(sample, "(?i)true|false").all()
            and matching(self.present, "(?i)true|false").all()
        ):
            return "flag"
        return "date" if _mostly(sample, dates.DATE) else "label"

    def _is_codes(self) -> bool:
        cells = self.present
        if (
            self.how.is_parquet
            and self.plain is not None
            and self.plain.nunique() < cells.nunique()
        ):
            return True  # the file says that they are text, and 1.10 is not 1.1
        if not matching(cells, _CODE).any():
            return False
        is_padded = cells.str.contains(".", regex=False).all() and cells.str.len().nunique() == 1
        return not is_padded

    def _is_a_scale(self) -> bool:
        """A few distinct numbers with a word among them, as in None, 1, 2, 3 or 1, 2, 3, 4+."""
        marks = set(self.gaps.dropna().unique()) - set(self.how.missing)
        has_none = "none" in map(str.lower, marks)
        if self.plain is not None and not has_none:
            return False
        counts = self.present.value_counts()
        values = pd.Series(counts.index, dtype=str)
        is_number = matching(values, numbers.NUMBER)
        if is_number.sum() > _FEW or not matching(values[is_number], r"\d+").all():
            return False
        if is_number.all():
            return has_none and "0" not in counts
        return counts.mean() >= 2 or matching(values, r"\d+\+?").all()

    def _decimal_marks(self) -> list[str]:
        """The marks that fit every cell. Whole numbers fit both."""
        if self.plain is not None:
            either = r"[-+]?([1-9]\d{0,2}\.\d{3}|\d+)"
            fits_both = matching(self.sample, either).all() and matching(self.present, either).all()
            return [".", ","] if fits_both else ["."]
        fits = {mark: matching(self.present, pattern) for mark, pattern in numbers.PATTERNS.items()}
        best = max(fits.values(), key=np.sum)
        self._set_strays(best)
        return [mark for mark, fit in fits.items() if fit.sum() == best.sum()]

    def _set_strays(self, fits: pd.Series) -> None:
        self.strays = pd.concat([self.strays, self.present[~fits]]).sort_index()
        self.present = self.present[fits]

    def rough_numbers(self) -> pd.Series:
        """Good enough to tell whether a row adds up."""
        if self.plain is not None:
            return self.plain
        mark = self.how.decimal if self.how.decimal in self.spellings else self.spellings[0]
        return numbers.parsed(self.present, mark, self.name, Notes())

    def typed(self, others: list["Column"], notes: Notes) -> pd.Series:
        """`others` are the columns of its kind whose own cells settle their spelling."""
        if self.kind == "label":
            return self._labels(notes)
        if self.kind == "flag":
            values = (self.present.str.lower() == "true").astype("boolean")
        elif self.kind == "number":
            values = self._numbers(others, notes)
        else:
            values = self._dates(others, notes)
        if len(self.strays):
            raise ValueError(
                f"Column {self.name!r} holds {self.kind}s, but row {self.strays.index[0]} has "
                f"{self.strays.iloc[0][:40]!r}. Correct it, declare it with the missing option, or "
                "read the column as labels with the text option."
            )
        if marks := sorted(set(self.gaps.dropna().unique()) - {""}):
            notes.add(f"{listed(marks)} was read as missing.", self.name)
        values = values.reindex(self.cells.index)
        return values.astype(bool) if self.kind == "flag" and not values.hasnans else values

    def _numbers(self, others: list["Column"], notes: Notes) -> pd.Series:
        mark = self._decimal_mark(others)
        if self.plain is not None and mark == ".":
            values = self.plain
        else:
            self._require_one_symbol(notes)
            values = numbers.parsed(self.present, mark, self.name, notes)
        if _are_spreadsheet_days(self.name, values):
            notes.add("the numbers were read as a spreadsheet's dates.", self.name)
            moments = pd.to_datetime(values, unit="D", origin="1899-12-30")
            return moments.dt.round("s").dt.as_unit("us")
        return values

    def _decimal_mark(self, others: list["Column"]) -> str:
        """Another column may confirm that a mark is a decimal one. It never makes it thousands."""
        if len(self.spellings) == 1:
            return self.spellings[0]
        marked = self.present[matching(self.present, ".*[.,].*")]
        if self.how.decimal or marked.empty:
            return self.how.decimal or "."
        own = "," if "," in marked.iloc[0] else "."
        shown = {other.spellings[0]: other.name for other in others}
        if self.how.separator == ",":  # such a file uses decimal points, unless it shows otherwise
            if own == "." or "," not in shown:
                return "."
        elif set(shown) == {own} or (not shown and own == "." and self.how.separator != ";"):
            return own
        beside = "".join(
            f" Column {name!r} has {m!r} as its decimal mark." for m, name in shown.items()
        )
        raise ValueError(
            f"In column {self.name!r}, {marked.iloc[0]!r} (row {marked.index[0]}) could have a "
            f"decimal mark or a thousands mark.{beside} Give '.' or ',' as the decimal option."
        )

    def _require_one_symbol(self, notes: Notes) -> None:
        symbols = self.present.str.replace(numbers.SYMBOLS.replace("[", "[^"), "", regex=True)
        if (marked := symbols != "").any():
            symbol = symbols[marked].mode()[0]
            self._set_strays((symbols == symbol) | (~marked & (symbol != "%")))
            notes.add(f"the {symbol} sign was dropped.", self.name)

    def _dates(self, others: list["Column"], notes: Notes) -> pd.Series:
        shown = {other.spellings[0] for other in others}
        usual = shown.pop() if len(shown) == 1 else None
        moments = dates.read_dates(self.present, self.spellings, self.how.date_order, usual, notes)
        self._set_strays(moments.notna())
        return moments

    def _labels(self, notes: Notes) -> pd.Series:
        labels = self.cells.mask(self.cells.isin(["", *self.how.missing]))  # here NA is a label
        if self.how.separator is None:
            labels = labels.str.removesuffix(TRUE_NUMBER)
        if self.name in self.how.text:
            return labels
        if matching(self.sample, numbers.NUMBER).mean() > 0.5:
            notes.add("the values look like codes or grades, and were kept as labels.", self.name)
        return _one_spelling(labels, notes)


def _mostly(sample: pd.Series, pattern: str) -> bool:
    """Whether any cells that don't fit are few enough to be faults."""
    fits = matching(sample, pattern)
    strays = int((~fits).sum())
    if strays <= 1:
        return not strays or len(sample) > 2
    return strays <= len(sample) / 5 and sample[fits].nunique() > _FEW


def _are_spreadsheet_days(name: Hashable, values: pd.Series) -> bool:
    if not _NAMED_AS_DATE.search(str(name)) or values.empty:
        return False
    runs_like_dates = values.is_monotonic_increasing or np.ptp(values) < 20 * 365
    return runs_like_dates and values.between(*_SPREADSHEET_DAYS).all()


def _one_spelling(labels: pd.Series, notes: Notes) -> pd.Series:
    """Good, good and GOOD become the commonest of them, unless case matters, as in mWh and MWh."""
    counts = labels.value_counts()
    if len(counts) > min(_SAMPLE, len(labels) / 2):
        return labels
    usual: dict[str, str] = {}
    same = {label: usual.setdefault(label.casefold(), label) for label in counts.index}
    changes = {label: other for label, other in same.items() if label != other and len(label) > 2}
    involved = [*changes, *changes.values()]
    plain = (
        label in (label.lower(), label.upper(), label.title(), label.capitalize())
        for label in involved
    )
    if not changes or not all(plain):
        return labels
    differed = f"{listed(changes)} differed only in case from {listed(changes.values())}"
    notes.add(f"{differed}, and joined them.", labels.name)
    return labels.replace(changes)
