"""Small pieces of the reports' sentences."""

from collections.abc import Iterable
from typing import Any

import pandas as pd


def joined(names: Iterable[Any], most: int = 6) -> str:
    """a, b and c."""
    items = list(map(str, names))
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def moment(time: Any) -> str:
    """A date, with its time only if it has one."""
    return str(time).removesuffix(" 00:00:00").removesuffix(":00")


def decision_table(rows: dict[str, tuple[str, str]]) -> pd.DataFrame:
    return pd.DataFrame.from_dict(rows, "index", columns=["decision", "reason"]).rename_axis(
        "column"
    )
