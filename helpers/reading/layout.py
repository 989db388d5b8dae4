"""Find the table in a grid of text: its header, and the rows that are not titles or footers."""

import re

import numpy as np
import pandas as pd

from ..arguments import as_frame, listed
from .dates import DATE
from .numbers import MISSING_MARKS, NUMBER
from .patterns import matching

_VALUE = f"{NUMBER}|{DATE}"
_ROWS_SEARCHED = 200
_SUMMARY = re.compile(
    r"(grand |sub-?)?(totals?|sum|summe|gesamt|average|mean)\b[\w ()]{0,12}:?", re.I
)
_REMARK = re.compile(r"^[#*©(]|: |:$|\.$| .* .* ")


class _Rows:
    """What kind of cell fills the first and last rows of a grid."""

    def __init__(self, grid: pd.DataFrame) -> None:
        self.numbers, self.cells = grid.index.to_numpy(), grid.to_numpy(dtype=object)
        flat = pd.Series(self.cells.ravel(), dtype=str)
        self.values = matching(flat, _VALUE).to_numpy().reshape(grid.shape)
        self.words = ~flat.isin(MISSING_MARKS).to_numpy().reshape(grid.shape) & ~self.values
        self.filled = (self.cells != "").sum(axis=1)
        body = slice(max(len(grid) // 2, min(1, len(grid) - 1)), None)
        # Columns of numbers or dates: a word in one of those marks a row that is not data.
        self.typed = self.values[body].sum(axis=0) > self.words[body].sum(axis=0)
        self.usual = np.quantile(self.filled[body], 0.5, method="higher")
        self.wide = self.filled >= max(min(2, self.usual), 0.6 * self.usual)
        self.stray_words = self.words[:, self.typed].sum(axis=1)
        self.wordy = self.wide & (self.stray_words > self.values[:, self.typed].sum(axis=1))

    def is_bracketed(self, row: int) -> bool:
        return all(re.fullmatch(r"[(\[].*[)\]]|", cell) for cell in self.cells[row, self.typed])

    def after_blank(self, row: int) -> bool:
        return row > 0 and self.numbers[row] > self.numbers[row - 1] + 1


def _header(rows: _Rows) -> int:
    """The position of the row with the column names."""
    if not rows.typed.any():
        return int(np.argmax(rows.filled >= rows.usual))
    is_data = rows.wide & (rows.stray_words == 0) & rows.values.any(axis=1)
    first_data = int(is_data.argmax()) if is_data.any() else len(is_data) - 1
    header = _worded_header(rows, first_data)
    if _numbered(rows, first_data) and (
        header is None
        or (
            header < first_data
            and rows.after_blank(first_data)
            and rows.filled[header] < rows.filled[first_data]
        )
    ):
        return first_data
    if header is None:
        raise ValueError(
            f"No row of column names was found: row {rows.numbers[first_data]} looks like data. "
            "Add names, or give their row with the header_row option."
        )
    above = header - 1
    if not header or rows.after_blank(header) or not rows.wordy[above] or rows.values[above].any():
        return header
    if rows.is_bracketed(header):  # units, under the names
        return above
    covers = ((rows.cells[above] != "") >= (rows.cells[header] != "")).all()
    if covers and rows.filled[above] <= rows.usual and not _REMARK.search(rows.cells[above, 0]):
        raise ValueError(
            f"Rows {rows.numbers[above]} and {rows.numbers[header]} both look like column names. "
            "Say which with the header_row option."
        )
    return header


def _worded_header(rows: _Rows, first_data: int) -> int | None:
    """The last row that has words over the numbers and that comes before the real data."""
    only_first_blank = (rows.cells[:, 1:] != "").all(axis=1)
    named = (rows.wide | only_first_blank) & (rows.stray_words > 0)
    header = None
    for row in np.flatnonzero(named[:_ROWS_SEARCHED]).tolist():
        if row < first_data:
            is_better = header is None or rows.wordy[row] or not rows.wordy[header]
        else:  # a preamble of "name, number" lines looks like data, until the real header comes
            is_early = rows.wordy[row] and 2 * row < len(named)
            if header is None:
                is_better = is_early and not _numbered(rows, first_data)
            else:
                is_new = (rows.cells[row] != rows.cells[header]).all(where=rows.cells[row] != "")
                is_better = is_early and is_new and rows.after_blank(row)
        header = row if is_better else header
    return header


def _numbered(rows: _Rows, row: int) -> bool:
    """Whether a row of numbers is a header after all, such as region, 2020, 2021."""
    cells = rows.cells[row, rows.values[row]]
    if not all(cell.isdigit() and len(cell) < 9 for cell in cells):
        return False
    steps = np.diff(numbers := cells.astype(int))
    years = ((numbers >= 1900) & (numbers <= 2100)).all() and steps.all()
    return bool(years or (len(steps) >= 2 and steps[0] > 0 and (steps == steps[0]).all()))


def _footer_length(rows: _Rows) -> int:
    count = 0
    for row in range(len(rows.cells) - 1, 0, -1):
        first = next(cell for cell in rows.cells[row] if cell)
        no_values = not rows.values[row, rows.typed].any()
        lone = rows.filled[row] == 1 and rows.usual > 1
        remark = rows.after_blank(row) or _REMARK.search(first)
        if (
            (
                _SUMMARY.fullmatch(first)
                and (rows.cells == first).sum() == 1
                and (rows.usual > 1 or remark)
            )
            or (no_values and rows.stray_words[row] and (lone or remark or rows.typed[0]))
            or (no_values and lone and remark)
            or (rows.words[row, 0] and rows.typed[0] and (remark or not rows.wide[row]))
        ):
            count = len(rows.cells) - row
        elif not (no_values and lone):  # a bare word may turn out to lie under a remark
            break
    return count


def table_within(grid: pd.DataFrame, header_row: int | None, notes: list[str]) -> pd.DataFrame:
    """The data rows under their column names, still as text and still indexed by row number."""
    used = (grid != "").to_numpy().any(axis=1)
    grid = grid if used.all() else grid[used]
    if len(grid) < 2:
        raise ValueError("The file has no rows of data." if len(grid) else "The file is empty.")
    if header_row is None:
        header_row = int(grid.index[_header(_Rows(grid.iloc[: 2 * _ROWS_SEARCHED]))])
    elif header_row not in grid.index:
        raise ValueError(f"header_row is {header_row}, but that row is empty or past the end.")
    if header_row > grid.index[0]:
        notes.append(f"The column names are in row {header_row}; the rows above were skipped.")
    names = grid.loc[header_row]
    body = _data_rows(grid.loc[header_row + 1 :], names, notes)
    return _named(body, names, notes)


def _data_rows(body: pd.DataFrame, names: pd.Series, notes: list[str]) -> pd.DataFrame:
    """Without repeated headers, comments, a row of units or a footer."""
    first_name = (names != "").idxmax()
    repeats = body[body[first_name] == names[first_name]]
    repeats = repeats.index[(repeats == names).all(axis=1)]
    if len(repeats) and (names != "").sum() > 1:
        notes.append(f"The column names are repeated in row {listed(repeats)}, which was skipped.")
        body = body.drop(repeats)
    hashed = body[body.iloc[:, 0].str.startswith("# ")]
    if len(comments := hashed.index[(hashed != "").sum(axis=1) < (names != "").sum()]):
        notes.append(f"Row {listed(comments)} was taken for a comment, and skipped.")
        body = body.drop(comments)
    if len(body) > 2:
        top = _Rows(body.iloc[:_ROWS_SEARCHED])
        no_values = top.typed.any() and not top.values[0].any()
        if no_values and (
            top.stray_words[0] > 1
            or (top.is_bracketed(0) and top.stray_words[0])
            or "-" in top.cells[0]
        ):
            notes.append(f"Row {body.index[0]} was taken for units, and skipped.")
            body = body.iloc[1:]
    if len(body) > 1 and (footer := _footer_length(_Rows(body.iloc[-_ROWS_SEARCHED:]))):
        opening = next(cell for cell in body.iloc[-footer] if cell)
        notes.append(
            f"From row {body.index[-footer]} ({opening[:40]!r}) on is a footer, which was skipped."
        )
        body = body.iloc[:-footer]
    if body.empty:
        raise ValueError("The file has column names but no rows of data.")
    return body


def _named(body: pd.DataFrame, names: pd.Series, notes: list[str]) -> pd.DataFrame:
    last_name = names.index[names != ""][-1]
    columns = {}
    for place, name in names.items():
        if name:
            columns[place] = " ".join(name.split()) if "\n" in name else name
        elif (filled := body[place] != "").any():
            if place > last_name:
                raise ValueError(
                    f"Row {filled.idxmax()} has more cells than there are column names. Put quotes "
                    "around any cell that contains the separator, or check the separator option."
                )
            columns[place] = f"column {place + 1}"
            notes.append(f"Column {place + 1} has no name, so it is called {columns[place]!r}.")
    return as_frame(body[list(columns)].rename(columns=columns))
