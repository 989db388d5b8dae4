"""Checks on a large table run on a part of it."""

from typing import TypeVar

import numpy as np
import pandas as pd

Rows = TypeVar("Rows", pd.DataFrame, pd.Series)


def thinned(table: Rows, most: int = 20_000) -> Rows:
    """At most this many rows, in order. Every nth row would fall in step with a panel's years."""
    if len(table) <= most:
        return table
    return table.iloc[np.sort(np.random.default_rng(0).choice(len(table), most, replace=False))]
