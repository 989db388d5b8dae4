"""Variance inflation factors."""

import numpy as np
import pandas as pd

from ..arguments import listed
from ..fitting.design import Design
from ..fitting.overlap import Overlap
from .correlation import features


def vif(X: pd.DataFrame) -> pd.DataFrame:
    """Each column's variance inflation factor: 1 / (1 - R²), from regressing it on the others.

    A VIF of 1 means no overlap. At 25, the column's coefficient has 25 times the variance that it
    would have without the overlap. Use it before you read coefficients; it says little about
    predictions. By a common rule of thumb, 5 or more is high.

    A factor gets one generalised VIF (Fox and Monette, 1992) for its `df` model columns. Compare
    `vif_per_df`, which is `vif ** (1 / df)`, with 5. A constant gets NaN, an exactly dependent
    set gets inf, and `note` names them. `n`, the complete rows, must exceed the model columns.

    >>> X = helpers.load_dataset("carseats").drop(columns="Sales")
    >>> helpers.vif(X).loc[["Advertising", "ShelveLoc"], ["vif", "df"]].round(4)
                    vif  df
    feature
    Advertising  2.1031   1
    ShelveLoc    1.0339   2
    """
    design = Design.of(X)
    overlap = Overlap(design)
    one_minus_r_squared = overlap.one_minus_r_squared()
    with np.errstate(divide="ignore", over="ignore"):  # an R² of 1 gives inf
        vif_per_df = 1 / one_minus_r_squared
        vifs = vif_per_df ** np.maximum(overlap.df, 1)

    columns = {"vif": vifs, "df": overlap.df, "vif_per_df": vif_per_df, "n": design.n}
    return pd.DataFrame(columns | {"note": _notes(overlap, design.names)}, features(design.names))


def _notes(overlap: Overlap, names: list) -> list[str]:
    notes = ["" if df else "constant" for df in overlap.df]
    for term, partners in overlap.exact_partners().items():
        notes[term] = f"exact dependence with {listed(names[other] for other in sorted(partners))}"
    return notes
