"""Read a table as people really save it: file → grid of text → the table within → typed columns."""

from collections.abc import Hashable, Iterable
from os import PathLike
from pathlib import Path

import pandas as pd

from ..arguments import as_frame, as_list, require_choice, require_count
from ..installation import require_current_libraries
from .assembly import MissingCodeWarning, typed_table
from .columns import Conventions
from .dates import ORDERS
from .layout import Table, table_within
from .notes import Notes
from .parquet import read_parquet
from .text_files import read_text
from .workbooks import read_workbook

__all__ = ["MissingCodeWarning", "read_table"]


def read_table(
    path: str | PathLike[str],
    *,
    missing: Iterable[Hashable] | Hashable = (),
    codes: str = "missing",
    text: Iterable[str] | str | bool = (),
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
    they are (`True` for all). An outlying code such as -9999 is read as missing, with a warning,
    unless `codes="keep"`.

    >>> from pathlib import Path
    >>> lines = ["Price list", "", "day;price", "25.02.2024;1.234,5", "26.02.2024;?"]
    >>> _ = Path("prices.csv").write_text("\\n".join(lines))
    >>> helpers.read_table("prices.csv")
             day   price
    0 2024-02-25  1234.5
    1 2024-02-26     NaN
    """
    require_current_libraries()
    require_choice("codes", codes, ["missing", "keep"])
    require_choice("decimal", decimal, [None, ".", ","])
    require_choice("date_order", date_order, [None, *ORDERS])
    if header_row is not None:
        require_count("header_row", header_row)
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")

    notes = Notes()
    with file.open("rb") as stream:
        signature = stream.read(4)
    is_parquet = signature == b"PAR1"
    if is_parquet:
        found, separator = Table(as_frame(read_parquet(file, notes)), []), None
    elif signature in {b"PK\x03\x04", b"\xd0\xcf\x11\xe0"}:
        found, separator = table_within(read_workbook(file, sheet, notes), header_row, notes), None
    else:
        grid, separator = read_text(file, separator, encoding, notes)
        found = table_within(grid, header_row, notes)
    marks = [str(mark).strip() for mark in as_list(missing)]
    as_text = list(found.cells) if text is True else as_list(text or ())
    how = Conventions(marks, as_text, decimal, date_order, separator, is_parquet)
    table = typed_table(found, how, codes == "keep", notes)
    table.attrs = {"notes": notes.sentences(), "settled": notes.settled}
    return table
