"""A text file as a grid of strings, indexed by row number."""

import csv
import re
from itertools import islice, product
from pathlib import Path
from statistics import mode
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from bs4 import UnicodeDammit

from .limits import MAX_TEXT_BYTES, require_at_most, require_small
from .notes import Notes

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
_QUOTED = re.compile(r'"[^"]*"')


def read_text(
    file: Path, separator: str | None, encoding: str | None, notes: Notes
) -> tuple[pd.DataFrame, str]:
    """The grid, and the separator."""
    with pa.input_stream(file) as stream:  # this unpacks a .gz or .bz2
        content = b"".join(
            islice(iter(lambda: stream.read(2**20), b""), MAX_TEXT_BYTES // 2**20 + 1)
        )
    require_at_most(len(content), MAX_TEXT_BYTES, "bytes or more")
    text = _decoded(content, encoding, notes)
    separator = {"\\t": "\t", "tab": "\t"}.get(separator or "", separator) or _sniffed(
        text[:500_000]
    )
    grid = _text_grid(text, separator)
    if separator != "," and grid.shape[1] > 1:
        notes.add(f"Cells are separated by {_SEPARATORS.get(separator, repr(separator))}.")
    return pd.DataFrame({at: cells.fillna("").str.strip() for at, cells in grid.items()}), separator


def _decoded(content: bytes, encoding: str | None, notes: Notes) -> str:
    if encoding:
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise ValueError(
                f"The file can't be read as {encoding} ({error}). Leave out the encoding option, "
                "or name another."
            ) from error
    else:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        text = decoded.unicode_markup or ""
        if decoded.original_encoding != "utf-8":
            used = decoded.original_encoding
            notes.add(
                f"The text was read as {used}; if letters look wrong, use the encoding option."
            )
    if "\0" in text:
        raise ValueError(
            "The file is not text, Excel or Parquet. If it is text, give its encoding, such as "
            "utf-16-le, as the encoding option."
        )
    if not text or text.isspace():
        raise ValueError("The file is empty.")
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
    require_small(text.count("\n"), width)
    odd_rows: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        odd_rows[row.number] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    # Arrow needs a cell's opening quote to come first. Matching whole cells spares their insides.
    quoted_cell = f'(?m)(?:^|(?<={re.escape(separator)})) *("[^"]*(?:""[^"]*)*")'
    content = re.sub(quoted_cell, r"\1", text) if f'{separator} "' in text else text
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
    require_small(len(grid) + len(others), max(width, others.shape[1]))
    grid.columns = range(width)
    grid.index = pd.RangeIndex(1, len(grid) + len(others) + 1).difference(others.index)
    grid = pd.concat([grid, others]).sort_index().astype(str) if odd_rows else grid
    if text.count('"') % 2:
        spills = grid.apply(lambda column: column.str.contains("\n", regex=False)).any(axis=1)
        if spills.any():
            raise ValueError(f"A quotation mark in row {spills.idxmax()} is never closed.")
    return grid
