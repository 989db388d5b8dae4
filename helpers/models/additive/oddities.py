"""Wild values and copied rows, which would otherwise steer a fit or flatter its score."""

import numpy as np
import pandas as pd

_WILD = 3


def wild(values: np.ndarray) -> np.ndarray:
    """Marks the few values that are three times as far from the median as any other."""
    ordered, marks = np.sort(values[~np.isnan(values)]), np.zeros(len(values), bool)
    few = max(2, len(ordered) // 200)
    if len(ordered) < 12:
        return marks
    middle = ordered[len(ordered) // 2]
    bulk = ordered[-few - 1] - ordered[few]
    if np.count_nonzero(np.diff(ordered)) < 4 or not bulk:
        return marks
    for side, ends in [(1, ordered[: -few - 2 : -1]), (-1, ordered[: few + 1])]:
        far = side * (ends - middle)
        jumps = np.flatnonzero(far[:-1] > _WILD * np.maximum(far[1:], bulk / 2))
        if len(jumps):
            marks |= side * (values - middle) >= far[jumps[-1]]
    return marks


def first_copies(frame: pd.DataFrame, target: np.ndarray) -> np.ndarray:
    """For each row, the place of its first copy. Rows that agree only by chance are not copies."""
    places, target_hash = np.arange(len(target)), pd.util.hash_array(target)
    if len(pd.unique(target_hash)) == len(target) or not frame.shape[1]:
        return places
    rows = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    codes, distinct = pd.factorize(rows ^ target_hash)
    by_chance = len(target) - len(
        pd.unique(rows ^ np.random.default_rng(0).permutation(target_hash))
    )
    if len(distinct) < 15 or len(target) - len(distinct) <= 2 * by_chance:
        return places
    return np.unique(codes, return_index=True)[1][codes]
