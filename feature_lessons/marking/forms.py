"""Bring an answer into the form of the solution's, and say where the two differ."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone

from helpers.arguments import counted, listed

from .verdicts import NotYet, require


def in_form_of(expected: Any, answer: Any, given: Any) -> Any:
    """`given` is the function's first argument, whose columns may come back in the answer."""
    require(answer is not None, "Your function gives nothing back. End it with `return`.")
    try:
        if isinstance(expected, BaseEstimator):
            return _estimator(expected, answer)
        if isinstance(expected, pd.Series | pd.DataFrame):
            return _columns(expected, answer, given)
        if isinstance(expected, tuple):  # of several things, which its judge takes apart
            return answer
        if isinstance(expected, list):
            return [answer] if isinstance(answer, str) else list(dict.fromkeys(answer))
        if isinstance(expected, str):
            return np.asarray(answer, dtype=object).item().strip()
        return float(np.asarray(answer).item())
    except (TypeError, ValueError, OverflowError, AttributeError):
        raise NotYet(
            f"your function should return {_described(expected)}, and it returns {_brief(answer)}."
        ) from None


def _estimator(expected: Any, answer: Any) -> Any:
    require(not isinstance(answer, type), "That is a class. Put brackets after its name.")
    estimator = clone(answer)
    if hasattr(expected, "transform"):
        require(hasattr(estimator, "transform"), "Return the transformer alone, with no regressor.")
    else:
        require(hasattr(estimator, "predict"), "What you return does not end in a regressor.")
    return estimator


def _columns(expected: Any, answer: Any, given: Any) -> Any:
    table = pd.concat(answer, axis=1) if _is_several_series(answer) else pd.DataFrame(answer)
    if isinstance(answer, tuple) and table.shape[1] == len(expected):
        table = table.T
    if isinstance(answer, pd.DataFrame) and isinstance(given, pd.DataFrame):
        added = table.drop(columns=given.columns, errors="ignore")
        # A table of features may reuse some of the given names, as log(age) under "age".
        came_back = isinstance(expected, pd.Series) or given.columns.isin(table.columns).all()
        table = added if added.shape[1] and came_back else table
    if isinstance(expected, pd.Series) and table.shape[1] > 1:
        table = table.filter([expected.name])
    if isinstance(table.index, pd.PeriodIndex):
        table = table.to_timestamp()
    has_own_labels = not table.index.equals(pd.RangeIndex(len(table)))
    if len(table) == len(expected) and not has_own_labels:
        table = table.set_axis(expected.index)
    if table.index.nlevels > 1 or not table.index.isin(expected.index).any():
        require(len(table) != len(expected), "Your rows are not labelled like the table's own.")
        raise ValueError
    words = [
        cell for cell in table.select_dtypes(exclude="number").stack() if isinstance(cell, str)
    ]
    require(not words, f"Your values should be numbers, and one is {next(iter(words), '')!r}.")
    table = table.reindex(expected.index).astype(float)
    if isinstance(expected, pd.DataFrame):
        return table
    [(_, column)] = table.items()
    return column


def as_table(values: Any, rows: pd.DataFrame) -> pd.DataFrame:
    """What a transformer returns, be it sparse, an array or a table."""
    return pd.DataFrame(
        np.asarray(values.toarray() if issparse(values) else values, float), rows.index
    )


def _is_several_series(answer: Any) -> bool:
    return isinstance(answer, list | tuple) and all(isinstance(part, pd.Series) for part in answer)


def _described(expected: Any) -> str:
    if isinstance(expected, BaseEstimator):
        return "a scikit-learn model, transformer or pipeline"
    if isinstance(expected, pd.Series):
        return f"one column of numbers, with a value for each of the {len(expected):,} rows"
    if isinstance(expected, pd.DataFrame):
        return f"a table of numbers, with {len(expected):,} rows"
    if isinstance(expected, list):
        return "a list"
    return "a name" if isinstance(expected, str) else "one number"


def _brief(answer: Any) -> str:
    kind = f"a {type(answer).__name__}"
    return f"{kind} of shape {answer.shape}" if getattr(answer, "shape", ()) else kind


def rounding_of(answers: list[Any], expected: list[Any]) -> float:
    """How far answers that were all rounded to a few decimals may be from the exact ones."""
    if not all(isinstance(answer, float) for answer in answers):
        return 0
    for decimals in range(1, 8):
        if all(round(answer, decimals) == answer for answer in answers):
            # It must leave enough digits to tell one table's answer from another's.
            return min(0.5 * 10**-decimals, (np.ptp(expected) or abs(expected[0]) / 5) / 4)
    return 0


def difference(expected: Any, answer: Any, tolerance: float) -> str:
    """In words, or "" if there is none."""
    if isinstance(expected, str):
        same = answer.casefold() == expected.casefold()
        return "" if same else f"yours gives {answer!r}, and it should give {expected!r}"
    if isinstance(expected, list):
        same = set(answer) == set(expected)
        return "" if same else f"yours gives [{listed(answer)}], not [{listed(expected)}]"
    if isinstance(expected, pd.DataFrame):
        return _table_difference(expected, answer, tolerance)
    differs = ~np.isclose(answer, np.asarray(expected, float), 1e-7, tolerance + 1e-9, True)
    if not differs.any():
        return ""
    if not isinstance(expected, pd.Series):
        return f"yours gives {value(answer)}, and it should give {value(expected)}"
    row = differs.argmax()
    return (
        f"the first row that differs is {label(expected.index[row])}: yours has "
        f"{value(answer.iloc[row])}, and it should have {value(expected.iloc[row])}"
    )


def _table_difference(expected: pd.DataFrame, answer: pd.DataFrame, tolerance: float) -> str:
    """Columns may have any names, and come in any order."""
    if answer.shape[1] != expected.shape[1]:
        own = counted(answer.shape[1], "column")
        return f"yours has {own}, and it should have {expected.shape[1]}"
    for place, (name, column) in enumerate(expected.items()):
        found = [difference(column, other, tolerance) for _, other in answer.items()]
        if all(found):
            return f"no column is right for {name}; {found[place]}"
    return ""


def value(number: float) -> str:
    if np.isnan(number):
        return "a gap"
    return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number:z.5g}"


def label(row: Any) -> str:
    return str(row).removesuffix(" 00:00:00")
