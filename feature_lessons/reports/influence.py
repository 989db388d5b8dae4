"""How much the curves lean on each column, and whether that can be told from the others."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.fitting.terms import is_factor
from helpers.models.additive.model import AdditiveModel

from .sampling import thinned
from .scoring import plain_columns

CLEAR = 2.5  # standard errors
ENTANGLED = 0.9  # a variance inflation factor of 10
_ROWS, _VALUES = 300, 20
_EFFORT = 4e8  # multiplications for one least-squares fit


class Overlap(NamedTuple):
    """The share of a column's variance that the others explain, and the one that explains most."""

    share: float
    closest: str
    closest_share: float


def importances(curves: AdditiveModel, X: pd.DataFrame) -> pd.Series:
    """How far each column moves a prediction on average, the largest first."""
    terms = curves.terms_
    is_pair = terms["columns"].map(len) == 2
    sizes = terms[~is_pair].explode("columns").groupby("columns")["importance"].sum()
    sizes = sizes.reindex(X.columns, fill_value=0.0).astype(float)
    for name in terms.loc[is_pair, "columns"].explode().unique():
        sizes[name] = _whole_move(curves, X, name)
    return sizes.sort_values(ascending=False, kind="stable")


def _whole_move(curves: AdditiveModel, X: pd.DataFrame, name: str) -> float:
    """A column's pairs may cancel, so they are not added up: its values are tried in some rows."""
    rows, values = thinned(X, _ROWS), thinned(X[name]).sort_values()
    spread = ((np.arange(_VALUES) + 0.5) / _VALUES * len(values)).astype(int)
    tried = rows.iloc[np.repeat(np.arange(len(rows)), _VALUES)].reset_index(drop=True)
    tried[name] = values.iloc[np.tile(spread, len(rows))].array
    without = curves.predict(tried).reshape(-1, _VALUES).mean(axis=1)
    return float(np.abs(curves.predict(rows) - without).mean())


def clear_between(units: pd.Series, X: pd.DataFrame, y: pd.Series) -> set[str]:
    """The columns that still have a clear effect when each subject, or time, counts as one row."""
    chosen = units.isin(thinned(units.dropna().drop_duplicates(), 5_000))
    X, groups = X[chosen], units[chosen].to_numpy()
    rows, means = X.groupby(groups).first(), y[chosen].groupby(groups).mean()
    numbers = X.select_dtypes("number").groupby(groups).mean()
    rows[numbers.columns] = numbers
    terms = AdditiveModel(pairs=0).fit(rows, means).terms_
    return set(terms.loc[terms["clarity"] > CLEAR, "columns"].explode())


def overlaps(X: pd.DataFrame, names: list[str]) -> dict[str, Overlap]:
    """Those of `names` that the other columns all but give. `X` has the most important first."""
    X = X.sample(min(len(X), 10_000), random_state=0)
    blocks, room = {}, min(len(X) // 2, 400)
    for name in X:
        block = plain_columns(X[[name]])
        if is_factor(X[name]):
            block = pd.get_dummies(block, dtype=float)
        else:
            block = block.astype(float).apply(lambda x: (x - x.mean()) / x.std()).fillna(0)
        if block.shape[1] <= room:
            blocks[name] = block.to_numpy()
            room -= block.shape[1]
    found, width = {}, sum(block.shape[1] for block in blocks.values())
    affordable = np.arange(len(X)) * width**2 < _EFFORT
    for name in [name for name in names if name in blocks]:
        if is_factor(X[name]):
            rows = affordable
            own = blocks[name][rows]
        else:
            rows = affordable & X[name].notna().to_numpy()
            own = blocks[name][rows, :1]  # of a date, its trend
        others = {other: block[rows] for other, block in blocks.items() if other != name}
        if others and (share := _explained(own, np.hstack([*others.values()]))) > ENTANGLED:
            alone = pd.Series({other: _explained(own, block) for other, block in others.items()})
            found[name] = Overlap(share, str(alone.idxmax()), alone.max())
    return found


def _explained(values: np.ndarray, design: np.ndarray) -> float:
    """Adjusted R², which many levels don't inflate, over all the columns of `values`."""
    design = np.c_[design, np.ones(len(values))]
    weights, _, rank, _ = np.linalg.lstsq(design.T @ design, design.T @ values, rcond=1e-10)
    if len(values) < rank + 5 or not np.ptp(values, axis=0).any():
        return 0.0
    left = np.sum((values - design @ weights) ** 2) / (len(values) - rank)
    return float(1 - left / values.var(axis=0, ddof=1).sum())
