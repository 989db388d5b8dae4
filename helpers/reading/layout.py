"""Find the table in a grid of text: its header, and the rows that are not titles or footers."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arguments import as_frame, listed
from .dates import DATE
from .notes import Notes
from .numbers import MISSING_MARKS, NUMBER
from .patterns import matching
from .workbooks import TRUE_NUMBER, letters

_VALUE = f"{NUMBER}|{DATE}"
_ROWS_SEARCHED = 200
_REMARK = re.compile(r"^[#*©`]|: |:$")


@dataclass(frozen=True)
class Table:
    """The data rows as text, by row number. `beyond` names any columns right of the last name."""

    cells: pd.DataFrame
    beyond: list[str]


def _are_values(grid: pd.DataFrame) -> np.ndarray:
    """Numbers and dates. The columns are matched as one array, as a match is slow to start."""
    columns = pd.concat([column for _, column in grid.items()], ignore_index=True)
    flat = pa.chunked_array(columns).combine_chunks().to_pandas()
    return matching(flat, _VALUE).to_numpy().reshape(grid.shape, order="F")


class _Rows:
    """Which cells of some rows are values (numbers or dates), and which are words."""

    def __init__(self, grid: pd.DataFrame) -> None:
        self.numbers, self.cells = grid.index.to_numpy(), grid.to_numpy(dtype=object)
        flat = pd.Series(self.cells.ravel(), dtype=str)
        self.values = _are_values(grid)
        self.words = ~flat.isin(MISSING_MARKS).to_numpy().reshape(grid.shape) & ~self.values
        self.filled = (self.cells != "").sum(axis=1)
        body = slice(max(len(grid) // 2, min(1, len(grid) - 1)), None)
        self.typed = self.values[body].sum(axis=0) > self.words[body].sum(axis=0)
        self.usual = np.quantile(self.filled[body], 0.5, method="higher")
        lacks_only_the_first = (self.cells[:, 0] == "") & (self.filled == grid.shape[1] - 1)
        self.wide = self.filled + lacks_only_the_first >= max(min(2, self.usual), 0.6 * self.usual)

    def after_blank(self, row: int) -> bool:
        return row > 0 and self.numbers[row] > self.numbers[row - 1] + 1

    def is_remark(self, row: int) -> bool:
        return bool(_REMARK.search(next(cell for cell in self.cells[row] if cell)))

    def is_numbered(self, row: int) -> bool:
        """Whether a row's numbers could be names, as in region, 2020, 2021."""
        cells = pd.Series(self.cells[row, self.values[row]], dtype=str)
        if len(cells) > 1 and matching(cells, DATE).all():
            return not matching(pd.Series(self.cells[-1], dtype=str), DATE)[self.values[row]].any()
        if cells.empty or not matching(cells, r"\d{1,8}").all():
            return False
        steps = np.diff(numbers := cells.to_numpy(dtype=int))
        are_years = ((numbers >= 1900) & (numbers <= 2100)).all()
        return bool(are_years or (len(steps) >= 2 and steps[0] > 0 and (steps == steps[0]).all()))

    def could_be_names(self, row: int) -> bool:
        if not self.typed.any():
            return self.filled[row] >= self.usual
        only_whole = all(cell.isdigit() for cell in self.cells[row, self.values[row]])
        is_worded = self.words[row, self.typed].any() and only_whole
        return self.wide[row] and (is_worded or self.is_numbered(row))

    def continues_the_names(self, row: int) -> bool:
        """Words over the values. A label beside one word again and again is data with gaps."""
        words = set(self.cells[row, self.words[row] & self.typed])
        if self.values[row, self.typed].any() or not words:
            return False
        has_name = (self.cells[0] != "") & (self.cells[0] != self.cells[row])
        is_labelled = (self.words[row] & ~self.typed & has_name).any()
        return len(words) > 1 or not is_labelled or self.is_bracketed(row)

    def is_bracketed(self, row: int) -> bool:
        return all(re.fullmatch(r"[(\[].*[)\]]|-?", cell) for cell in self.cells[row, self.typed])


def table_within(grid: pd.DataFrame, header_row: int | None, notes: Notes) -> Table:
    is_filled = (grid != "").to_numpy()
    grid = grid.loc[is_filled.any(axis=1)] if not is_filled.any(axis=1).all() else grid
    if len(grid) < 2:
        raise ValueError("The file has no rows of data." if len(grid) else "The file is empty.")
    if header_row is not None and header_row not in grid.index:
        raise ValueError(f"header_row is {header_row}, but that row is empty or past the end.")
    widths = pd.Series(is_filled.sum(axis=1)[is_filled.any(axis=1)], grid.index)
    later = _later_tables(grid, widths)
    start = header_row or _only_table(grid, widths, later)
    if ends := [
        row for row in later if row > start + 2 and (grid.loc[row] != grid.loc[start]).any()
    ]:
        notes.add(f"Another table starts in row {ends[0]}, and was skipped.")
        grid = grid.loc[: ends[0] - 1]
    names, last = _names(grid, start, header_row is not None, notes)
    body = _without_footer(_without_asides(grid.loc[last + 1 :], grid.loc[start], notes), notes)
    if body.empty:
        raise ValueError("The file has column names but no rows of data.")
    _require_one_across(body, names, notes)
    return _named(body, names, notes)


def _later_tables(grid: pd.DataFrame, widths: pd.Series) -> list[int]:
    """Rows of distinct words that come after a blank row or a title, and have values under them."""
    follows_break = (np.diff(grid.index, prepend=0) > 1) | (widths.shift() == 1)
    rows = grid[follows_break & (widths > 1)]
    starts = []
    for number, row in rows[~_are_values(rows).any(axis=1)].head(_ROWS_SEARCHED).iterrows():
        names, below = row[row != ""], grid.loc[number + 1 :].head(3)
        has_values = _are_values(below[names.index]).any()
        if names.is_unique and not names.isin(MISSING_MARKS).any() and has_values:
            starts.append(number)
    return starts


def _only_table(grid: pd.DataFrame, widths: pd.Series, later: list[int]) -> int:
    """The row where the names begin. Anything too small to be a table is a preamble."""
    top = _Rows(grid.iloc[: 2 * _ROWS_SEARCHED])
    wide = [row for row in np.flatnonzero(top.wide).tolist() if not top.is_remark(row)] or [0]
    first = next((row for row in wide[: len(wide) // 2 + 1] if top.could_be_names(row)), None)
    if first != wide[0] and first is not None and top.values[first].any():
        first = None  # below rows of data, only words can be names
    starts = sorted({*later, *([] if first is None else [int(top.numbers[first])])})
    if not starts:
        raise ValueError(
            f"No row of column names was found: row {top.numbers[wide[0]]} looks like data. "
            "Add names, or give their row with the header_row option."
        )
    tables: dict[tuple[str, ...], int] = {}
    for start, end in zip(starts, [*starts[1:], grid.index[-1] + 1], strict=True):
        rows = (widths.loc[start + 1 : end - 1] >= min(2, widths[start])).sum()
        is_narrow = widths[start] < top.usual and not tables
        if rows >= (5 if is_narrow else 2) and not _REMARK.search(grid.loc[start].iloc[0]):
            tables.setdefault(tuple(grid.loc[start]), start)
    if len(tables) > 1:
        raise ValueError(
            f"The file holds several tables, with their names in rows {listed(tables.values())}. "
            "Choose one by giving its row as the header_row option."
        )
    return next(iter(tables.values()), starts[-1])


def _names(grid: pd.DataFrame, start: int, is_given: bool, notes: Notes) -> tuple[pd.Series, int]:
    """A name for each column, and the last row that is not data."""
    rows, count = _Rows(grid.loc[start:].iloc[:_ROWS_SEARCHED]), 1
    while count < min(5, len(rows.cells) - 1) and rows.continues_the_names(count):
        count += 1
    block, last = grid.loc[start:].iloc[:count], int(rows.numbers[count - 1])
    used = (rows.cells[count:] != "").any(axis=0)

    def is_whole(row: pd.Series) -> bool:
        return row[used].is_unique and (row[used].iloc[1:] != "").all()

    upper, lower = block.iloc[0], block.iloc[-1]
    if count == 1 and not is_given and not is_whole(upper) and start - 1 in grid.index:
        block = grid.loc[start - 1 : start]  # the names of groups of columns
    elif is_given or rows.is_bracketed(count - 1):
        block = block.iloc[:1]
    elif count > 1 and is_whole(lower) and is_whole(upper) and (upper != lower)[used].all():
        raise ValueError(
            f"Rows {start} and {last} both look like column names. Say which with the header_row "
            "option."
        )
    elif is_whole(lower) and (upper[used] == "").any():  # a title
        block = block.iloc[-1:]
    elif count == 2 and is_whole(upper) and not is_whole(lower) and upper.iloc[0]:
        block = block.iloc[:1]
    if block.index[0] > grid.index[0]:
        notes.add(f"The column names are in row {block.index[0]}; the rows above were skipped.")
    if block.index[-1] < last:
        notes.add(f"Row {last} has words where the data has values. It was skipped, as units.")
    if len(block) > 1:
        notes.add(f"Rows {block.index[0]} to {block.index[-1]} were joined into column names.")
    return _joined(block), last


def _joined(block: pd.DataFrame) -> pd.Series:
    """A group's name, written once, stands over each column that has a name of its own below it."""
    # As objects the cells are one array, where text is an array for each column.
    cells = [[cell.removesuffix(TRUE_NUMBER) for cell in row] for row in block.to_numpy()]
    block = pd.DataFrame(cells, block.index, block.columns, dtype=object)
    lower = block.iloc[-1]
    groups = block.iloc[:-1].mask(block == "").ffill(axis=1).fillna("")
    parts = pd.concat([groups.where(groups.notna() & (lower != ""), block), block.iloc[-1:]])
    names = parts.apply(lambda column: " ".join(filter(None, dict.fromkeys(column))))
    if len(block) > 1 and (lower != "").sum() == 1:  # pandas puts the index's name on its own row
        names = names.mask(lower != "", lower)
    return names.map(lambda name: " ".join(name.split()) if "\n" in name else name)


def _without_asides(body: pd.DataFrame, header: pd.Series, notes: Notes) -> pd.DataFrame:
    first_name, width = (header != "").idxmax(), (header != "").sum()
    repeats = body[body[first_name] == header[first_name]]
    is_repeat = (repeats.to_numpy() == header.to_numpy()).all(axis=1)
    if width > 1 and len(repeats := repeats.index[is_repeat]):
        notes.add(f"The column names are repeated in row {listed(repeats)}, which was skipped.")
        body = body.drop(repeats)
    hashed = body[body.iloc[:, 0].str.startswith("# ")]
    if len(comments := hashed.index[(hashed.to_numpy() != "").sum(axis=1) < width]):
        notes.add(f"Row {listed(comments)} was taken for a comment, and skipped.")
        body = body.drop(comments)
    return body


def _without_footer(body: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Last rows that can't be data, from one that is set apart or written as a remark."""
    if len(body) < 2:
        return body
    rows, length = _Rows(body.iloc[-_ROWS_SEARCHED:]), 0
    for row in range(len(rows.cells) - 1, 0, -1):
        misfits, has_values = rows.words[row, rows.typed].any(), rows.values[row].any()
        is_lone = rows.filled[row] == 1 < rows.usual
        is_prose = rows.is_remark(row) and (misfits or not rows.wide[row] or rows.after_blank(row))
        is_apart = rows.after_blank(row) and (misfits or is_lone)
        if is_prose or (not has_values and (is_apart or (misfits and is_lone))):
            length = len(rows.cells) - row
        elif has_values or not is_lone:  # a bare word may turn out to lie under a remark
            break
    if not length:
        return body
    opening = next(cell for cell in body.iloc[-length] if cell)[:40]
    notes.add(f"From row {body.index[-length]} ({opening!r}) on is a footer, which was skipped.")
    return body.iloc[:-length]


def _require_one_across(body: pd.DataFrame, names: pd.Series, notes: Notes) -> None:
    """Beside an empty column, another length or a second column of labels is another table."""
    named = names.index[names != ""]
    for gap in names.loc[named[0] : named[-1]].loc[lambda name: name == ""].index:
        sides = [body[named[named < gap]], body[named[named > gap]]]
        if (body[gap] != "").any() or min(side.shape[1] for side in sides) < 2:
            continue
        left, right = ((side != "").any(axis=1) for side in sides)
        are_labelled = not any(matching(side.iloc[:, 0], NUMBER).any() for side in sides)
        if are_labelled or left[::-1].idxmax() != right[::-1].idxmax():
            first, second = (f"{letters(s.columns[0])} to {letters(s.columns[-1])}" for s in sides)
            raise ValueError(
                f"The file holds several tables side by side, in columns {first} and {second}. "
                f"Delete all but one, or if they are one, the empty column {letters(gap)}."
            )
        notes.add(f"The columns on both sides of the empty column {letters(gap)} are one table.")


def _named(body: pd.DataFrame, names: pd.Series, notes: Notes) -> Table:
    last_name = names.index[names != ""][-1]
    kept = {at: name for at, name in names.items() if name or (body[at] != "").any()}
    columns = {at: name or f"column {at + 1}" for at, name in kept.items()}
    for place in (at for at, name in kept.items() if not name and at < last_name):
        notes.add(f"Column {place + 1} has no name, so it is called {columns[place]!r}.")
    cells = as_frame(body[list(columns)].rename(columns=columns))
    return Table(cells, [name for place, name in columns.items() if place > last_name])
