"""The ways to hold rows out of a table."""

import numpy as np
import pandas as pd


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
