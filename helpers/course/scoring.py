"""Scores that several lessons' mistakes and judges need."""

from typing import Any

import pandas as pd
from sklearn.linear_model import LinearRegression

import helpers


def fitted_r2(train: pd.DataFrame, test: pd.DataFrame, columns: list[str], target: str) -> float:
    return LinearRegression().fit(train[columns], train[target]).score(test[columns], test[target])


def cv_r2(table: pd.DataFrame, columns: list[str], target: str, **split: Any) -> float:
    result = helpers.ablation(LinearRegression(), table, table[target], [columns], **split)
    return float(result["cv_r2"].item())
