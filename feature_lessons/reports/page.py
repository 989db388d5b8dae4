"""Parts of a report's page that suit a table and a series alike.

A section whose cell shows nothing is left off the page, with its heading.
"""

from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from helpers.plots.display import show_html, show_note, show_table
from helpers.plots.style import ORANGE

from .phrases import as_text, number

FIRST_ROWS = 5


def show_findings(verdict: list[str], cautions: list[str], summary: dict[str, Any]) -> None:
    show_note("", *verdict, metadata={"summary": summary})
    if cautions:
        show_note("Look at this in your data", *cautions, colour=ORANGE)


def show_rows(table: pd.DataFrame) -> None:
    """A table, unless it is empty."""
    if not table.empty:
        show_table(table)


def show_file(
    path: Path | None, holds: str, table: pd.DataFrame, amounts: list[str], lead: str = "It begins:"
) -> None:
    """A link to a CSV file beside the page, if any, what it `holds`, and its first rows.

    The columns in `amounts` are rounded alike.
    """
    first = table.head(FIRST_ROWS)
    if path:
        words = holds + f" {lead}" * (len(table) > FIRST_ROWS)
        link = f'<a href="{quote(path.name)}" download>{escape(path.name)}</a>'
        show_html(f"<p>{link} {escape(words)}</p>", f"{path.name} {words}")
    largest = first[amounts].abs().max(axis=None)
    shown = first.astype(object).map(as_text, na_action="ignore")
    shown[amounts] = first[amounts].map(number, na_action="ignore", beside=largest)
    show_rows(shown)
