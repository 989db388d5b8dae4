"""What several lessons' mistakes and judges need."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict

import helpers
from helpers.arguments import listed

from ..marking import require, require_nothing_known
from ..marking.forms import label

FOLDS = KFold(5, shuffle=True, random_state=0)
SEALED_YEAR = 2010


def fitted_r2(train: pd.DataFrame, test: pd.DataFrame, columns: list[str], target: str) -> float:
    return LinearRegression().fit(train[columns], train[target]).score(test[columns], test[target])


def linear_r2(X: pd.DataFrame, y: pd.Series, **split: Any) -> float:
    """Cross-validated, with the folds pooled."""
    return float(helpers.ablation(LinearRegression(), X, y, [list(X)], **split)["cv_r2"].item())


def model_r2(model: Any, X: pd.DataFrame, y: pd.Series) -> float:
    return r2_score(y, cross_val_predict(model, X, y, cv=FOLDS))


def require_values(feature: pd.Series | pd.DataFrame) -> None:
    gaps = ~np.isfinite(pd.DataFrame(feature)).all(axis=1)
    require(not gaps.any(), f"row {label(gaps.idxmax())} has no finite value, and needs one.")


def require_columns(names: list[Any], allowed: pd.Index) -> None:
    unknown = [name for name in names if name not in list(allowed)]
    require(not unknown, f"you name {listed(unknown)}, but the choice is among {listed(allowed)}.")


def require_like(feature: pd.Series, right: pd.Series, what: str) -> None:
    """The same but for its units or a little rounding, which a regression doesn't mind."""
    require_values(feature)
    is_rounded = any(np.allclose(feature, right.round(decimals)) for decimals in range(7))
    least = 0.999 if is_rounded else 1 - 1e-7
    require(feature.nunique() > 1 and feature.corr(right) > least, f"yours is not {what}.")


def earlier_sales() -> pd.DataFrame:
    """The Ames sales that the lessons use. The rest are lesson 14's sealed test."""
    return helpers.load_dataset("ames").query(f"year_sold < {SEALED_YEAR}").reset_index(drop=True)


def require_no_prices_known(model: Any, houses: pd.DataFrame, price: pd.Series) -> None:
    """By each column that has enough groups to tell knowledge from luck."""
    kinds = {"neighbourhood": "neighbourhoods", "PID": "blocks", "exterior": "exteriors"}
    groups = houses.assign(PID=houses["PID"] // 1000)
    for column, kind in (kinds | {"year_built": "years of building"}).items():
        require_nothing_known(model, houses, price, column, groups[column].rename(kind))


def noise(rows: int, columns: int, seed: int) -> pd.DataFrame:
    values = np.random.default_rng(seed).normal(size=(rows, columns))
    return pd.DataFrame(values).add_prefix("noise_")
