"""Correlation of the features with the target, and with each other."""

import numpy as np
import pandas as pd

from ..arguments import require_number
from ..fitting import correlations
from ..fitting.design import Design

TIE_DIGITS = 10  # values that agree to this many decimals differ by rounding error only


def rank_correlations(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """Each feature's correlation with `y`, strongest first.

    For a number, `r` is Pearson's covariance(x, y) / (sd(x) × sd(y)), from -1 to 1. For a factor
    it is the square root of the R² of its level means. `n` counts the rows that have both values.
    `r` is NaN, and `note` says why, for a constant, for under three values, and for a factor with
    nearly a label per row.

    Use it for a first look. It judges each feature alone; `ablation` shows what one adds.

    >>> stores = helpers.load_dataset("carseats")
    >>> X, y = stores.drop(columns="Sales"), stores["Sales"]
    >>> helpers.rank_correlations(X, y)["r"].head(2).round(3).to_dict()
    {'ShelveLoc': 0.563, 'Price': -0.445}
    """
    design = Design.of(X, y, complete_rows=False)
    design.require_rows(correlations.MIN_OVERLAP, "a correlation")
    found = correlations.with_target(design)
    notes = [str(found.undefined.get(term, "")) for term in range(len(found.r))]
    table = pd.DataFrame({"r": found.r, "n": found.n, "note": notes}, features(design.names[:-1]))
    return table.take(strongest_first(np.abs(found.r)))


def correlated_pairs(X: pd.DataFrame, threshold: float = 0.8) -> pd.DataFrame:
    """The pairs of columns whose `|r|` is above `threshold`, strongest first.

    A row has `first`, `second`, `r` and `n`, as in `rank_correlations`. Between two factors, `r` is
    Cramér's V. `attrs["undefined"]` names the columns that have no r.

    Use it to find near copies. It can't see a column that is a blend of several; `vif` can.

    >>> X = helpers.load_dataset("carseats").drop(columns="Sales")
    >>> helpers.correlated_pairs(X, 0.5).round(3)
             first second      r    n
    0  Advertising     US  0.684  400
    1    CompPrice  Price  0.585  400
    """
    require_number("threshold", threshold, 0, 1)
    design = Design.of(X, complete_rows=False)
    design.require_rows(correlations.MIN_OVERLAP, "a correlation")
    matrix, names = correlations.between_all(design), features(design.names)

    above_diagonal = np.triu(exceeds(matrix.r, threshold), 1)  # each pair once
    first, second = np.nonzero(above_diagonal)
    r, n = matrix.r[first, second], matrix.n[first, second]
    pairs = pd.DataFrame({"first": names[first], "second": names[second], "r": r, "n": n})
    pairs = pairs.take(strongest_first(np.abs(r))).reset_index(drop=True)
    pairs.attrs["undefined"] = {names[term]: str(why) for term, why in matrix.undefined.items()}
    return pairs


def features(names: list) -> pd.Index:
    return pd.Index(names, name="feature", tupleize_cols=False)


def strongest_first(strength: np.ndarray) -> np.ndarray:
    """Positions from largest to smallest. Ties keep their order."""
    return np.argsort(-strength.round(TIE_DIGITS), kind="stable")


def exceeds(r: np.ndarray, threshold: float) -> np.ndarray:
    """|r| above the threshold. Perfect correlation counts at any threshold, 1 included."""
    strength = np.abs(r).round(TIE_DIGITS)
    return (strength > threshold) | (strength == 1)
