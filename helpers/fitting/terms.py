"""A term is one column of a user's table, read as numbers or as a factor."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from ..arguments import as_frame, listed

_CHEAP_TO_COPY = 2_000_000
_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


@dataclass(frozen=True)
class Term:
    """`values` are numbers, or places in `levels`. `missing` marks the gaps, if there are any."""

    name: Hashable
    values: np.ndarray
    missing: np.ndarray | None = None
    levels: pd.Index | None = None

    @property
    def is_factor(self) -> bool:
        return self.levels is not None


def is_factor(column: pd.Series) -> bool:
    if column.dtype == object:
        return types.infer_dtype(column) in {"string", "bytes", "mixed", "mixed-integer"}
    return isinstance(column.dtype, pd.CategoricalDtype) or types.is_string_dtype(column.dtype)


def commonest(codes: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each of `size` levels' code and count, the commonest first. Gaps, as -1, are left out."""
    counts = np.bincount(codes + 1, minlength=size + 1)[1:]
    order = np.argsort(-counts, kind="stable")
    return order, counts[order]


def read_terms(X: Any) -> list[Term]:
    frame = as_frame(X)
    if frame.size <= _CHEAP_TO_COPY and set(frame.dtypes) == {np.dtype(float)}:
        # On a wide table, making a Series of each column would take longer than the fit.
        columns = np.ascontiguousarray(frame.to_numpy().T)
        return list(map(_numbers, frame.columns.tolist(), columns))
    return [read_term(name, column) for name, column in frame.items()]


def read_term(name: Hashable, column: pd.Series) -> Term:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return _numbers(name, column.to_numpy())
    if is_factor(column):
        return _factor(name, column)
    if column.dtype.kind in "fiub" or types.infer_dtype(column) in _NUMBER_KINDS:
        return _numbers(name, column.to_numpy(dtype=float, na_value=np.nan))
    raise ValueError(
        f"Column {name!r} holds {column.dtype} values, which are neither numbers nor labels. "
        "Drop it or convert it; for dates, see time_step and calendar_cycle."
    )


def read_target(y: pd.Series) -> Term:
    target = read_term("y" if y.name is None else y.name, y)
    if target.is_factor:
        raise ValueError(f"The target {target.name!r} must be numeric, but it holds labels.")
    present = target.values if target.missing is None else target.values[~target.missing]
    if len(present) > 1 and present.min() == present.max():
        raise ValueError(f"The target {target.name!r} is constant, so there is nothing to predict.")
    return target


def _numbers(name: Hashable, values: np.ndarray) -> Term:
    if np.isfinite(values).all():
        return Term(name, values)
    if np.isinf(values).any():
        raise ValueError(f"Column {name!r} holds inf. Replace it with NaN or with a real value.")
    return Term(name, values, np.isnan(values))


def _factor(name: Hashable, column: pd.Series) -> Term:
    codes, levels = pd.factorize(column)
    if len(levels) >= 4 and not isinstance(column.dtype, pd.CategoricalDtype):
        words = levels[pd.isna(pd.to_numeric(levels, errors="coerce"))]
        if 0 < len(words) <= len(levels) / 4:
            raise ValueError(
                f"Column {name!r} is text, but mostly numbers (not {listed(words, 3)}). Convert it "
                "with pd.to_numeric(..., errors='coerce'), or with .astype('category') if it is "
                "labels."
            )
    missing = codes < 0
    return Term(name, codes, missing if missing.any() else None, levels)
