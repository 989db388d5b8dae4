"""Read a table as people really save it: file → grid of text → the table within → typed columns."""

import warnings
from collections.abc import Hashable, Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from ..arguments import as_list, require_choice, require_count
from .columns import Conventions, typed_table
from .formats import read_grid, read_parquet
from .layout import table_within


class MissingCodeWarning(UserWarning):
    """A number such as -9999 was taken for a missing value."""


def read_table(
    path: str | PathLike[str],
    *,
    missing: Iterable[Hashable] | Hashable = (),
    codes: str = "missing",
    text: Iterable[str] | str = (),
    decimal: str | None = None,
    date_order: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV, Excel or Parquet file, with numbers and dates typed.

    Use it for a file as people really save it, with titles, totals or another country's numbers.
    `attrs["notes"]` lists what was assumed. Where a file is ambiguous, the error names the option
    that settles it. `missing` adds marks of a missing value, and `text` names columns to leave as
    they are. An outlying code such as -9999 is read as missing, with a warning, unless
    `codes="keep"`.

    >>> from pathlib import Path
    >>> lines = ["Price list", "", "day;price", "25.02.2024;1.234,5", "26.02.2024;?"]
    >>> _ = Path("prices.csv").write_text("\\n".join(lines))
    >>> helpers.read_table("prices.csv")
             day   price
    0 2024-02-25  1234.5
    1 2024-02-26     NaN
    """
    require_choice("codes", codes, ["missing", "keep"])
    require_choice("decimal", decimal, [None, ".", ","])
    require_choice("date_order", date_order, [None, "day-first", "month-first"])
    if header_row is not None:
        require_count("header_row", header_row)
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")

    notes: list[str] = []
    cells = read_parquet(file)
    if cells is None:
        grid, separator = read_grid(file, sheet, separator, encoding, notes)
        cells = table_within(grid, header_row, notes)
    marks = [str(mark).strip() for mark in as_list(missing)]
    conventions = Conventions(marks, codes == "keep", as_list(text), decimal, date_order, separator)
    table, code_notes = typed_table(cells, conventions, notes)
    for note in code_notes:
        warnings.warn(note, MissingCodeWarning, stacklevel=2)
    table.attrs = {"notes": notes + code_notes}
    return table
