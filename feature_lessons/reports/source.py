"""The file that a report is about, read with a notebook's parameters."""

import csv
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.arguments import require_names
from helpers.files import DATA
from helpers.plots.display import show_note, show_table
from helpers.reading import MissingCodeWarning, read_table

from .phrases import as_text

MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000


def _text(value: Any) -> str:
    """papermill turns the text 2020 into a number, and None stands for an empty parameter."""
    return "" if value is None else str(value)


def _items(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return list(map(str, value))
    return [
        item.strip() for item in next(csv.reader([_text(value)], skipinitialspace=True)) if item
    ]


class Source:
    """A user's file, or the bundled `example` if `file` is empty. Empty options are left out."""

    def __init__(self, file: Any, *, example: str = "", ignore: Any = "", **options: Any) -> None:
        self.is_example = not _text(file)
        self.path = DATA / example if self.is_example else Path(_text(file)).expanduser()
        self.options: dict[str, Any] = {}
        for name, value in options.items():
            if value and name in {"missing", "text"}:
                self.options[name] = _items(value)
            elif value:
                self.options[name] = value if name == "header_row" else _text(value)
        with warnings.catch_warnings(record=True, action="always") as caught:
            self.data = self._read(_items(ignore))
        self.settled: dict[str, Any] = self.data.attrs.pop("settled")
        self.notes: list[str] = self.data.attrs.pop("notes")
        self.alerts = [str(w.message) for w in caught if w.category is MissingCodeWarning]
        if len(self.data) > MAX_ROWS or self.data.shape[1] > MAX_COLUMNS:
            raise ValueError(
                f"The table is {len(self.data):,} × {self.data.shape[1]:,}; a report takes up to "
                f"{MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns."
            )
        self.infinite = [
            name for name, c in self.data.select_dtypes(float).items() if np.isinf(c).any()
        ]
        for name in self.infinite:
            self.data[name] = self.data[name].replace([np.inf, -np.inf], np.nan)
            self.notes.append(f"Infinite values in {name!r} were treated as missing.")

    def _read(self, ignored: list[str]) -> pd.DataFrame:
        try:
            return read_table(self.path, **self.options)
        except ValueError:
            if not ignored:
                raise
        # The fault may be in a column that nobody wants.
        self.options["text"] = [*self.options.get("text", []), *ignored]
        return read_table(self.path, **self.options)

    def column(self, name: Any, role: str, default: str = "") -> str:
        """The column that a parameter names."""
        wanted = _text(name).strip() or (default if self.is_example else "")
        if not wanted:
            raise ValueError(f"Name the {role} column.")
        if wanted not in self.data:
            zeros = "" if isinstance(name, str) else "0"  # papermill reads 007 as 7
            alike = [
                c
                for c in self.data
                if c.lstrip(zeros).casefold() == wanted.lstrip(zeros).casefold()
            ]
            wanted = alike[0] if len(alike) == 1 else wanted
        require_names([wanted], self.data.columns)
        return wanted

    def columns(self, names: Any) -> list[str]:
        """The columns that a parameter names, with commas between them."""
        if isinstance(names, str) and names in self.data:
            return [names]
        return [self.column(name, "") for name in _items(names)]

    def target(self, name: Any, default: str) -> str:
        target = self.column(name, "target", default)
        values = self.data[target].dropna()
        if len(values) and not pd.api.types.is_numeric_dtype(values):
            raise ValueError(
                f"The target {target!r} must be numeric, but it holds values such as"
                f" {str(values.iloc[0])[:40]!r}."
            )
        return target

    @property
    def code(self) -> str:
        """Python code that reads this file in the same way."""
        path = f"DATA / {self.path.name!r}" if self.is_example else repr(str(self.path.resolve()))
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        finite = '.replace([float("inf"), -float("inf")], float("nan"))' if self.infinite else ""
        return f"helpers.read_table({path}{options}){finite}"

    @property
    def imports(self) -> list[str]:
        return [
            "import helpers",
            *(["from helpers.files import DATA"] if self.is_example else []),
        ]

    def overview(self) -> pd.DataFrame:
        """A row per column: how it was read, and how much of it is missing."""
        kinds = {"f": "number", "i": "number", "u": "number", "b": "true/false", "M": "date"}
        columns = {
            "read as": [kinds.get(dtype.kind, "label") for dtype in self.data.dtypes],
            "missing": self.data.isna().sum(),
            "first value": [
                next(map(as_text, column.dropna()), "")[:40] for _, column in self.data.items()
            ],
        }
        return pd.DataFrame(columns).rename_axis("column")

    def show(self, notes: list[str]) -> None:
        shape = f"{self.path.name}: {len(self.data):,} rows and {self.data.shape[1]:,} columns."
        show_note(shape, *notes)
        overview = self.overview()
        if len(overview) > 60:
            overview = overview.nlargest(60, "missing").rename_axis("the 60 with most gaps")
        show_table(overview.astype({"missing": float}), digits=0)
