"""A workbook's sheet as a grid of strings, indexed by row number."""

import posixpath
import re
import zipfile
from datetime import date, timedelta
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..arguments import listed, require_names
from .limits import MAX_EXCEL_BYTES, require_at_most, require_small
from .notes import Notes

# Ends a true number such as 1.234, which as text could also be a thousand and more.
TRUE_NUMBER = "e+0"
_UNSAVED_FORMULA = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def read_workbook(file: Path, sheet: str | None, notes: Notes) -> pd.DataFrame:
    require_at_most(file.stat().st_size, MAX_EXCEL_BYTES, "bytes")
    try:
        with file.open("rb") as stream:
            chosen = _sheet(CalamineWorkbook.from_filelike(stream), sheet, notes)
    except CalamineError as error:
        raise ValueError(f"The file can't be opened as a workbook: {error}") from error
    require_small(chosen.total_height + 1, chosen.total_width + 1)
    rows = chosen.to_python(skip_empty_area=False, preserve_errors=True)
    grid = pd.DataFrame([list(map(_cell_text, row)) for row in rows], dtype=str)
    _require_saved_formulas(file, chosen.name)
    for place, column in enumerate(zip(*rows, strict=True)):
        kinds = set(map(type, column))
        if timedelta in kinds:
            notes.add(f"The durations in column {letters(place)} were read as numbers of hours.")
        if CellError in kinds:
            errors = listed(sorted({cell.value for cell in column if isinstance(cell, CellError)}))
            notes.add(f"In column {letters(place)}, {errors} was read as missing.")
    if file.suffix.lower() != ".ods":  # which does not tell its merged ranges
        _fill_merged(grid, chosen.merged_cell_ranges or [], notes)
    return grid.set_axis(range(1, len(grid) + 1))


def _sheet(book: CalamineWorkbook, name: str | None, notes: Notes) -> Any:
    def opened(name: str) -> Any:
        return book.get_sheet_by_name(name, load_merged_cells=True)

    if name:
        require_names([name], book.sheet_names, "sheet")
        return opened(name)
    visible = [
        opened(sheet.name)
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    filled = [sheet for sheet in visible if sheet.height]
    tables = [sheet for sheet in filled if min(sheet.height, sheet.width) > 1] or filled
    if not tables:
        raise ValueError("The file is empty.")
    if len(tables) > 1:
        names = listed(sheet.name for sheet in tables)
        raise ValueError(f"Several sheets hold tables: {names}. Choose one with the sheet option.")
    if len(book.sheet_names) > 1:
        notes.add(f"The table is on the sheet {tables[0].name!r}.")
    return tables[0]


def _cell_text(value: Any) -> str:
    if isinstance(value, CellError):
        return ""
    if isinstance(value, timedelta):
        value = value / timedelta(hours=1)
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text + TRUE_NUMBER if text[-4:-3] == "." and "e" not in text else text
    return value.isoformat() if isinstance(value, date) else str(value).strip()


def _require_saved_formulas(file: Path, sheet: str) -> None:
    if not zipfile.is_zipfile(file):
        return
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        own = next(entry.attrib for entry in sheets if entry.get("name") == sheet)
        link = next(value for key, value in own.items() if key.endswith("}id"))
        part = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
        unsaved = _UNSAVED_FORMULA.search(archive.read(posixpath.join("/xl", part)[1:]))
    if unsaved:
        raise ValueError(
            f"Cell {unsaved[1].decode()} has a formula that was saved without its value. Open the "
            "file in a spreadsheet program, and save it again."
        )


def _fill_merged(grid: pd.DataFrame, ranges: list[Any], notes: Notes) -> None:
    """A range fills its rows. Among the headings it fills its columns too, unless it is a title."""
    cells, filled_down = grid.to_numpy(dtype=object), set()
    used = cells != ""
    top, left_edge = used.any(axis=1).argmax(), used.any(axis=0).argmax()
    for (row, column), (last_row, last_column) in ranges:
        if row >= len(cells) or column >= cells.shape[1]:
            continue
        is_title = column <= left_edge and used[row].sum() == 1
        end = last_column if row < top + 10 and not is_title else column
        cells[row : last_row + 1, column : end + 1] = cells[row, column]
        if last_row > row:
            filled_down.add(column)
    if ranges:
        grid.iloc[:] = cells
    if filled_down:
        names = ", ".join(map(letters, sorted(filled_down)))
        notes.add(f"Merged cells in column {names} gave their value to each of their rows.")


def letters(place: int) -> str:
    """A spreadsheet's name for a column: A, B, ... Z, AA."""
    return (letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
