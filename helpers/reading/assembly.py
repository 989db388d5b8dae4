"""From a table of text to typed columns, without its totals."""

import warnings

import pandas as pd

from ..arguments import listed, require_names
from .columns import Column, Conventions
from .layout import Table
from .notes import Notes
from .numbers import missing_codes
from .totals import summary_rows


class MissingCodeWarning(UserWarning):
    """A number such as -9999 was taken for a missing value."""


def typed_table(table: Table, how: Conventions, keep_codes: bool, notes: Notes) -> pd.DataFrame:
    require_names(how.text, table.cells.columns)
    cells = table.cells.astype(dict.fromkeys(how.text, str))
    columns = _columns(cells, how)
    numbers = {c.name: c.rough_numbers() for c in columns if c.kind == "number"}
    if not how.is_parquet and len(
        totals := summary_rows(pd.DataFrame(numbers, cells.index), cells)
    ):
        notes.add(f"Row {listed(totals, 12)} sums or averages other rows, and was skipped.")
        cells = cells.drop(totals)
        cells = cells.drop(columns=[name for name in table.beyond if (cells[name] == "").all()])
        columns = _columns(cells, how)
    _require_names_for_all(cells.filter(table.beyond), how, notes)

    settled = [column for column in columns if len(column.spellings) == 1]
    by_kind = {kind: [c for c in settled if c.kind == kind] for kind in ("number", "date")}
    for option, kind in [("decimal", "number"), ("date_order", "date")]:
        if len(shown := {column.spellings[0] for column in by_kind[kind]}) == 1:
            notes.settled[option] = shown.pop()
    typed = {c.name: c.typed(by_kind.get(c.kind, []), notes) for c in columns}
    result = {}
    for name in cells:
        values = typed.get(name, cells[name])
        if values.dtype.kind in "fiu":
            values = _without_codes(values.rename(name), how.missing, keep_codes, notes)
        is_whole = name in numbers and values.dtype.kind == "f" and _is_whole(values)
        result[name] = values.astype("int64") if is_whole else values
    return pd.DataFrame(result, cells.index).reset_index(drop=True)


def _columns(cells: pd.DataFrame, how: Conventions) -> list[Column]:
    return [
        Column(text, how) for _, text in cells.items() if isinstance(text.dtype, pd.StringDtype)
    ]


def _is_whole(values: pd.Series) -> bool:
    return bool((values == values.round()).all() and (values.abs() < 2**53).all())


def _require_names_for_all(beyond: pd.DataFrame, how: Conventions, notes: Notes) -> None:
    for name, cells in beyond.items():
        if how.separator is None:  # in a workbook no cell can have slipped
            notes.add(f"A column has no name, so it is called {name!r}.")
        else:
            raise ValueError(
                f"Row {(cells != '').idxmax()} has more cells than there are column names. Put "
                f"quotes around any cell that contains {how.separator!r}, or add the missing name."
            )


def _without_codes(values: pd.Series, declared: list[str], keep: bool, notes: Notes) -> pd.Series:
    if declared:
        is_declared = values.isin(pd.to_numeric(pd.Series(declared), errors="coerce").dropna())
        values = values.mask(is_declared) if is_declared.any() else values
    if keep or not (codes := missing_codes(values)):
        return values
    note = (
        f"Column {values.name!r} has {listed(f'{code:.10g}' for code in codes)} in "
        f"{values.isin(codes).sum():,} rows, far outside its other values, so those were read as "
        "missing. Confirm that with the missing option, or give 'keep' as the codes option."
    )
    notes.add(note)
    notes.settled.setdefault("missing", []).extend(f"{code:.10g}" for code in codes)
    warnings.warn(note, MissingCodeWarning, stacklevel=4)
    return values.mask(values.isin(codes))
