"""What leaves a report's notebook besides its page: a refusal, or a CSV file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from helpers.files import write_whole
from helpers.fitting.terms import is_factor

from ..files import unused

_FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"


class RefusalError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show a fault in the user's file or parameters as its message alone."""
    try:
        yield
    except (ValueError, OSError) as error:
        raise RefusalError(error) from error


def _inert(texts: pd.Series) -> pd.Series:
    """With an apostrophe before anything that a spreadsheet would run as a formula."""
    texts = texts.astype(str)
    risky = texts.str.contains(_FORMULA, na=False)
    is_number = pd.to_numeric(texts[risky], errors="coerce").notna()
    return texts.mask(risky & ~is_number.reindex(texts.index, fill_value=False), "'" + texts)


def save_csv(table: pd.DataFrame, name: str) -> Path:
    """Write into the working folder, under another name if this one holds something else."""
    table = table.reset_index(drop=True)
    for label in [label for label, column in table.items() if is_factor(column)]:
        table[label] = _inert(table[label])
    table.columns = pd.Index(_inert(pd.Series(table.columns)))
    content, path = table.to_csv(index=False).encode("utf-8-sig"), Path(name)
    if not (path.is_file() and path.read_bytes() == content):
        write_whole(path := unused(path), content)
    return path
