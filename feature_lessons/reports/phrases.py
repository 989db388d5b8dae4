"""Small pieces of the reports' sentences."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd


def joined(names: Iterable[Any], most: int = 6) -> str:
    """a, b and c."""
    items = list(map(str, names))
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def number(value: float, beside: float | None = None) -> str:
    """Three significant digits, or the decimals that `beside` would get: 0.0412, 1.50, 2,010."""
    size = abs(float(f"{beside or value:.3g}"))
    places = max(0, 2 - int(np.floor(np.log10(size)))) if 0 < size < np.inf else 0
    return f"{value:z,.{places}f}" if places <= 10 else f"{value:.3g}"


def percent(share: float) -> str:
    """A whole percentage, which is 0% or 100% only if that is so."""
    if 0.995 <= share < 1 - 1e-9:
        return "over 99%"
    return "under 1%" if 0 < share <= 0.005 else f"{share:z.0%}"


def moment(time: Any) -> str:
    """A date, with its time only if it has one."""
    return str(time).removesuffix(" 00:00:00").removesuffix(":00")


def as_text(cell: Any) -> str:
    """A cell as it was typed: 14.891, and not 14.890999999999998."""
    if isinstance(cell, float):
        return f"{cell:.12g}"
    return moment(cell) if isinstance(cell, pd.Timestamp) else str(cell)
