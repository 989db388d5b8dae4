"""Give each column of text its type: numbers, dates, true and false, or labels."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import listed, require_names
from . import dates, numbers
from .patterns import matching

_SAMPLE = 1_000
_EXACT_DIGITS = 15
_NAMED_AS_DATE = re.compile(r"(?i)(^|[ _])(date|day|datum)$|^date[ _]")
_EXCEL_DAYS = (20_000, 60_000)  # 1954 to 2064


@dataclass(frozen=True)
class Conventions:
    missing: list[str]
    keep_codes: bool
    text: list[str]
    decimal: str | None
    date_order: str | None
    separator: str | None


def _kind(cells: pd.Series) -> str:
    """Judged on a sample of the cells that are present. The rest are checked when converted."""
    if cells.empty:
        return "number"
    if matching(cells, r"-?\d*\.\d+|-?[1-9]\d{0,6}|0").all():  # by far the commonest case
        return "number"
    sample = cells.iloc[:: len(cells) // _SAMPLE + 1]
    named_as_date = _NAMED_AS_DATE.search(str(cells.name))
    if matching(sample, dates.COMPACT).all() and (named_as_date or sample.nunique() >= 20):
        return "date"
    if (
        sample.str.lower().isin(["true", "false"]).all()
        and cells.str.lower().isin(["true", "false"]).all()
    ):
        return "flag"
    for kind, pattern in [("number", numbers.NUMBER), ("date", dates.DATE)]:
        fits = matching(sample, pattern)
        strays = int((~fits).sum())
        # A few words among many numbers are faults; among 1, 2, 3 and "4+" they are labels.
        if (
            not strays
            or (strays == 1 and len(sample) > 2)
            or (strays <= len(sample) / 5 and sample[fits].nunique() > 10)
        ):
            is_code = (
                kind == "number" and matching(cells, rf"0\d+|\d{{{_EXACT_DIGITS + 1},}}").any()
            )
            return "label" if is_code and cells.str.isdigit().all() else kind
    return "label"


def _refuse_strays(cells: pd.Series, fits: pd.Series, kind: str) -> None:
    if not fits.all():
        row = (~fits).idxmax()
        raise ValueError(
            f"Column {cells.name!r} holds {kind}, but row {row} has {cells[row][:40]!r}. Correct"
            " it, declare it with the missing option, or read the column as labels with the text"
            " option."
        )


def _decimal_marks(cells: pd.Series) -> list[str]:
    """The marks that fit every cell. Whole numbers fit both."""
    if (
        matching(cells, r"-?\d+(\.\d+)?").all()
        and not matching(cells, r"-?[1-9]\d{0,2}(\.\d{3})?|-?\d+").all()
    ):
        return ["."]
    marks = [
        mark
        for mark, pattern in numbers.PATTERNS.items()
        if matching(cells.iloc[:20], pattern).all() and matching(cells, pattern).all()
    ]
    if not marks:
        fits = max((matching(cells, pattern) for pattern in numbers.PATTERNS.values()), key=np.sum)
        _refuse_strays(cells, fits, "numbers")
    return marks


def _settled(fitting: dict[Any, list[str]], given: str | None) -> dict[Any, str | None]:
    """A column's own evidence first, then the user's word, then what the other columns all show."""
    shown = {choices[0] for choices in fitting.values() if len(choices) == 1}
    otherwise = given or (shown.pop() if len(shown) == 1 else None)
    return {name: fits[0] if len(fits) == 1 else otherwise for name, fits in fitting.items()}


def _numbers(
    cells: pd.Series, decimal: str | None, separator: str | None, notes: list[str]
) -> pd.Series:
    if decimal is None and separator != ",":  # a comma-separated file uses decimal points
        doubtful = "[.,]" if separator == ";" else ","
        if (unclear := cells[cells.str.contains(doubtful)]).size:
            raise ValueError(
                f"In column {cells.name!r}, {unclear.iloc[0]!r} (row {unclear.index[0]}) could have"
                " a decimal mark or a thousands mark. Give '.' or ',' as the decimal option."
            )
    if (marked := cells.str.contains(numbers.SYMBOLS)).any():
        symbols = cells.str.replace(numbers.SYMBOLS.replace("[", "[^"), "", regex=True)
        symbol = symbols[marked].mode()[0]
        _refuse_strays(
            cells, (symbols == symbol) | (~marked & (symbol != "%")), f"amounts in {symbol}"
        )
        notes.append(f"Column {cells.name!r} is in {symbol}; the sign was dropped.")
    return numbers.parsed(cells, decimal or ".")


def _dates(cells: pd.Series, order: str | None, orders: list[str], notes: list[str]) -> pd.Series:
    if (unclear := dates.order_matters(cells)).size:
        if not orders:
            raise ValueError(
                f"Column {cells.name!r} mixes day-first and month-first dates. Rewrite them as"
                " 2024-01-31."
            )
        if order is None:
            raise ValueError(
                f"The dates in column {cells.name!r} are ambiguous: {unclear.iloc[0]!r} could be "
                "day-first or month-first. Say which with the date_order option."
            )
        notes.append(f"The dates in {cells.name!r} were read {order}.")
    moments = dates.parsed(cells, order or "day-first")
    _refuse_strays(
        cells, moments.notna() & matching(cells, f"{dates.DATE}|{dates.COMPACT}"), "dates"
    )
    return moments


def _one_spelling(labels: pd.Series, notes: list[str]) -> pd.Series:
    """Good, good and GOOD become the commonest of them. Short codes and identifiers stay apart."""
    counts = labels.value_counts()
    if len(counts) > min(_SAMPLE, len(labels) / 2):
        return labels
    usual: dict[str, str] = {}
    changes = {
        label: usual.setdefault(label.casefold(), label) for label in counts.index if len(label) > 2
    }
    if not (changes := {label: same for label, same in changes.items() if label != same}):
        return labels
    notes.append(
        f"In {labels.name!r}, {listed(changes)} differed only in case from"
        f" {listed(changes.values())}, and joined them."
    )
    return labels.replace(changes)


def typed_table(
    cells: pd.DataFrame, how: Conventions, notes: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The typed table, and a note for each missing-value code that was found."""
    require_names(how.text, cells.columns)
    present = {
        name: column[column.notna() & ~column.isin([*numbers.MISSING_MARKS, *how.missing])]
        for name, column in cells.items()
        if isinstance(column.dtype, pd.StringDtype)
    }
    kinds = {
        name: "label" if name in how.text else _kind(values) for name, values in present.items()
    }
    marks = {name: _decimal_marks(present[name]) for name in kinds if kinds[name] == "number"}
    orders = {
        name: dates.day_month_orders(present[name]) for name in kinds if kinds[name] == "date"
    }
    decimal_of, order_of = _settled(marks, how.decimal), _settled(orders, how.date_order)
    if [","] in marks.values():
        notes.append("Commas in numbers are decimal marks.")
    declared = pd.to_numeric(pd.Series(how.missing, dtype=str), errors="coerce").dropna()

    table, code_notes = {}, []
    for name, column in cells.items():
        if name in marks:
            column = _numbers(present[name], decimal_of[name], how.separator, notes)
            if (
                _NAMED_AS_DATE.search(str(name))
                and len(column)
                and column.between(*_EXCEL_DAYS).all()
            ):
                notes.append(f"The numbers in {name!r} were read as a spreadsheet's dates.")
                column = (
                    pd.to_datetime(column, unit="D", origin="1899-12-30")
                    .dt.round("s")
                    .dt.as_unit("us")
                )
            column = column.reindex(cells.index)
        elif name in orders:
            column = _dates(present[name], order_of[name], orders[name], notes).reindex(cells.index)
        elif kinds.get(name) == "flag":
            column = (present[name].str.lower() == "true").astype("boolean").reindex(cells.index)
            column = column if column.hasnans else column.astype(bool)
        elif name in kinds:
            column = column.mask(column.isin(["", *how.missing]))  # among labels, NA is a label
            column = column if name in how.text else _one_spelling(column, notes)
        elif pd.api.types.infer_dtype(column) == "date":
            column = pd.to_datetime(column).dt.as_unit("us")
        if column.dtype.kind in "fiu" and name not in how.text:
            column = column.mask(column.isin(declared)) if len(declared) else column
            if codes := [] if how.keep_codes else numbers.missing_codes(column):
                code_notes.append(
                    f"Column {name!r} has {listed(f'{code:.10g}' for code in codes)} in"
                    f" {column.isin(codes).sum():,} rows, far outside its other values, so those"
                    " were read as missing. Confirm that with the missing option, or give 'keep'"
                    " as the codes option."
                )
                column = column.mask(column.isin(codes))
            if name in marks and (column.abs() < 2**53).all() and (column == column.round()).all():
                column = column.astype("int64")
        table[name] = column
    return pd.DataFrame(table).reset_index(drop=True), code_notes
