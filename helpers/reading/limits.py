"""The largest files that are read."""

MAX_TEXT_BYTES = 500_000_000
MAX_EXCEL_BYTES = 100_000_000
MAX_CELLS = 60_000_000
MAX_COLUMNS = 5_000


def require_at_most(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise ValueError(
            f"The file has {found:,} {what}; the limit is {limit:,}. Use a part of it."
        )


def require_small(rows: int, columns: int) -> None:
    require_at_most(columns, MAX_COLUMNS, "columns")
    require_at_most(rows * columns, MAX_CELLS, "cells")
