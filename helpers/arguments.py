"""Argument checks whose errors give the argument, what is allowed and what came."""

from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd


def listed(names: Iterable[Any], most: int = 8) -> str:
    """Names for a message: 'a', 'b' and 3 more."""
    shown = [repr(name.item() if isinstance(name, np.generic) else name) for name in names]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def require_choice(argument: str, value: Any, choices: Iterable[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{argument} must be one of {listed(choices)}; got {value!r}.")


def require_number(argument: str, value: Any, low: float, high: float = float("inf")) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        allowed = f"of at least {low}" if np.isinf(high) else f"from {low} to {high}"
        raise ValueError(f"{argument} must be a number {allowed}; got {value!r}.")


def require_count(argument: str, value: Any, low: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < low:
        raise ValueError(f"{argument} must be a whole number of at least {low}; got {value!r}.")


def require_names(wanted: Iterable[Hashable], known: Iterable[Any], kind: str = "column") -> None:
    """Refuse a name that is not known, and offer the nearest ones."""
    names = dict.fromkeys(known)
    for name in wanted:
        if name not in names:
            by_spelling = {str(other).casefold(): other for other in names}
            near = get_close_matches(str(name).casefold(), by_spelling)
            offer = (
                f"Did you mean {listed(by_spelling[match] for match in near)}?"
                if near
                else f"There are: {listed(names, 20) or 'none'}."
            )
            raise ValueError(f"There is no {kind} named {name!r}. {offer}")


def as_list(names: Any) -> list[Any]:
    """One name or several, as a list."""
    return list(names) if pd.api.types.is_list_like(names) else [names]


def counted(number: int, noun: str) -> str:
    """1 day, 28 days."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def as_frame(X: Any) -> pd.DataFrame:
    """A pandas DataFrame of an array, or of a table from another library such as polars."""
    frame = pd.DataFrame(X.to_pandas() if hasattr(X, "to_pandas") else X)
    if not frame.columns.is_unique:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise ValueError(f"More than one column is named {listed(repeated)}; rename or drop one.")
    return frame


def has_row_labels(table: Any) -> bool:
    return isinstance(table, pd.DataFrame | pd.Series)


def aligned(values: Any, X: Any, argument: str) -> pd.Series:
    """One value per row of X: matched by label if both have row labels, else by position."""
    index = X.index if has_row_labels(X) else pd.RangeIndex(np.shape(X)[0])
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    elif not hasattr(values, "__len__"):
        values = np.asarray(values)
    if np.ndim(values) != 1:
        raise ValueError(f"{argument} must be one column of values; got shape {np.shape(values)}.")
    if len(values) != len(index):
        raise ValueError(f"{argument} has {len(values):,} values for {len(index):,} rows.")
    if not isinstance(values, pd.Series):
        return pd.Series(values, name=argument).set_axis(index)
    if not has_row_labels(X) or values.index.equals(index):
        return values.set_axis(index)
    if not (index.is_unique and values.index.is_unique and index.isin(values.index).all()):
        raise ValueError(
            f"The row labels of {argument} differ from the table's, so rows can't be matched. "
            f"Give both the same index, or pass {argument}.to_numpy() to pair them by position."
        )
    return values.reindex(index)
