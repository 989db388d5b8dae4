"""Open each file format. Text and Excel files become a grid of strings, indexed by row number."""

import csv
import re
from datetime import date
from itertools import product
from pathlib import Path
from statistics import mode
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from bs4 import UnicodeDammit
from python_calamine import CalamineError

from ..arguments import listed, require_names

MAX_TEXT_BYTES = 500_000_000
MAX_EXCEL_BYTES = 100_000_000
MAX_CELLS = 60_000_000
MAX_COLUMNS = 5_000
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_QUOTED = re.compile(r'"[^"]*"')


def _signature(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(4)


def _require_at_most(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise ValueError(
            f"The file has {found:,} {what}; the limit is {limit:,}. Use a part of it."
        )


def _require_small(rows: int, columns: int) -> None:
    _require_at_most(columns, MAX_COLUMNS, "columns")
    _require_at_most(rows * columns, MAX_CELLS, "cells")


def read_parquet(file: Path) -> pd.DataFrame | None:
    """The table, or None if this is not a Parquet file."""
    if _signature(file) != b"PAR1":
        return None
    metadata = pyarrow.parquet.read_metadata(file)
    _require_small(metadata.num_rows, metadata.num_columns)
    table = pd.read_parquet(file)
    labelled = any(table.index.names) or isinstance(table.index, pd.DatetimeIndex)
    table = table.reset_index(drop=not labelled).rename(columns=lambda name: str(name).strip())
    return table.set_axis(range(1, len(table) + 1))


def read_grid(
    file: Path, sheet: str | None, separator: str | None, encoding: str | None, notes: list[str]
) -> tuple[pd.DataFrame, str | None]:
    """Every cell as trimmed text ("" if empty), and the separator if the file has one."""
    if _signature(file) in {b"PK\x03\x04", b"\xd0\xcf\x11\xe0"}:
        _require_at_most(file.stat().st_size, MAX_EXCEL_BYTES, "bytes")
        grid, separator = _excel_grid(file, sheet, notes), None
    else:
        _require_at_most(file.stat().st_size, MAX_TEXT_BYTES, "bytes")
        text = _decoded(file, encoding, notes)
        separator = separator or _sniffed(text[:500_000])
        grid = _text_grid(text, separator)
        if separator != "," and grid.shape[1] > 1:
            notes.append(f"Cells are separated by {_SEPARATORS.get(separator, repr(separator))}.")
    return (
        pd.DataFrame({place: column.fillna("").str.strip() for place, column in grid.items()}),
        separator,
    )


def _decoded(file: Path, encoding: str | None, notes: list[str]) -> str:
    choices = [encoding] if encoding else ["utf-8", "windows-1252"]
    decoded = UnicodeDammit(file.read_bytes(), user_encodings=choices)
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise ValueError(
            "The file is not text, Excel or Parquet. If it is text, use the encoding option."
        )
    if not text or text.isspace():
        raise ValueError("The file is empty.")
    if decoded.original_encoding != "utf-8":
        notes.append(
            f"The text was read as {decoded.original_encoding}; if letters look wrong, use the"
            " encoding option."
        )
    return text


def _sniffed(start: str) -> str:
    """The sniffer needs even lines, so offer it runs of them until one gets past any titles."""
    lines = [line for line in _QUOTED.sub("x", start).splitlines() if line.strip()][:200]
    has_commas = any("," in line for line in lines[1:])
    if (
        has_commas
        and "," not in lines[0]
        and all(re.fullmatch(r"[-\d.]+(,\d+)?", x) for x in lines[1:])
    ):
        return ";"  # one column, in which any comma is a decimal mark
    marks = [re.sub(r"[^\t;,|]", "", line) for line in lines]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    for size, first in product((10, 3, 2, 1), range(len(marks))):
        run = marks[first : first + size]
        if len(run) == size and all(run) and 2 * sum(map(bool, marks)) >= len(marks):
            try:
                return sniffer.sniff("\n".join(run), "".join(_SEPARATORS)).delimiter
            except csv.Error:
                continue
    return ","


def _text_grid(text: str, separator: str) -> pd.DataFrame:
    if len(separator) != 1:
        raise ValueError(f"separator must be one character; got {separator!r}.")

    def split(line: str) -> list[str]:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])

    # Arrow reads the rows of the usual width quickly, and hands back the others to be split here.
    lines = _QUOTED.sub("x", text[:500_000]).splitlines()[:500]
    width = mode(line.count(separator) + 1 for line in lines if line) if any(lines) else 1
    _require_small(text.count("\n"), width)
    odd_rows: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        odd_rows[row.number] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    content = (
        re.sub(f'(?<={re.escape(separator)}) +"', '"', text) if f'{separator} "' in text else text
    )
    try:
        grid = pyarrow.csv.read_csv(
            pa.BufferReader(content.encode() + b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).to_pandas()
        others = pd.DataFrame(
            [dict(enumerate(split(line))) for line in odd_rows.values()], list(odd_rows), dtype=str
        )
    except (pa.ArrowInvalid, csv.Error) as error:
        raise ValueError(
            "The file can't be split into rows. Is a quotation mark left open?"
        ) from error
    _require_small(len(grid) + len(others), max(width, others.shape[1]))
    grid.columns = range(width)
    grid.index = pd.RangeIndex(1, len(grid) + len(others) + 1).difference(others.index)
    grid = pd.concat([grid, others]).sort_index().astype(str) if odd_rows else grid
    if text.count('"') % 2:
        spills = grid.apply(lambda column: column.str.contains("\n", regex=False)).any(axis=1)
        if spills.any():
            raise ValueError(f"A quotation mark in row {spills.idxmax()} is never closed.")
    return grid


def _excel_grid(file: Path, sheet: str | None, notes: list[str]) -> pd.DataFrame:
    try:
        with file.open("rb") as stream, pd.ExcelFile(stream, engine="calamine") as book:
            require_names([sheet] if sheet else [], book.sheet_names, "sheet")
            sheets = pd.read_excel(
                book, [sheet] if sheet else None, header=None, dtype=object, na_filter=False
            )
    except CalamineError as error:
        raise ValueError(f"The file can't be opened as a workbook: {error}") from error
    filled = [name for name, cells in sheets.items() if cells.size]
    tables = [name for name in filled if min(sheets[name].shape) > 1] or filled
    if not tables:
        raise ValueError("The file is empty.")
    if len(tables) > 1:
        raise ValueError(
            f"Several sheets hold tables: {listed(tables)}. Choose one with the sheet option."
        )
    if len(sheets) > 1:
        notes.append(f"The table is on the sheet {tables[0]!r}.")
    cells = sheets[tables[0]]
    _require_small(*cells.shape)
    return cells.map(_cell_text).astype(str).set_axis(range(1, len(cells) + 1))


def _cell_text(value: Any) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal stops a true number such as 1.234 from looking like 1234.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return value.isoformat() if isinstance(value, date) else str(value)
