"""Every public helper, placed in a group, and a way to call each group's helpers alike."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

import helpers

CORRELATIONS = ["rank_correlations", "correlated_pairs", "CorrelationPruner"]
SEARCHES = ["search_interactions", "search_powers"]
WITH_CV = [*SEARCHES, "StepwiseSelector", "ablation"]
LINEAR_MODELS = ["linear_model", "TrendPlusResiduals"]
ON_COMPLETE_ROWS = ["vif", "VIFPruner", *WITH_CV, "check_model", *LINEAR_MODELS]
ON_RAW_TABLES = ["AdditiveModel", "CurvesAndTrees"]
OF_A_TABLE = [*CORRELATIONS, *ON_COMPLETE_ROWS, *ON_RAW_TABLES]
FORECASTERS = ["backtest", "forecast", "auto_forecast"]
OF_TIMES = ["cyclical", "calendar_cycle", "fourier_terms", "time_step", "add_lags"]
OUTSIDE_THE_RULES = ["load_dataset", "station_texts", "read_table", "plots"]

SELECTORS = ["CorrelationPruner", "VIFPruner", "StepwiseSelector"]
MODELS = [*LINEAR_MODELS, *ON_RAW_TABLES]
REPORT_MODELS = [*ON_RAW_TABLES, "auto_forecast"]
WITHOUT_Y = ["correlated_pairs", "vif", "VIFPruner"]


def but(names, exceptions):
    return [name for name in names if name not in exceptions]


def table(rows=60):
    """Three numbers, of which `c` nearly repeats `a`; a factor; and a target of both signs."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(rows, 3)), columns=["a", "b", "c"])
    X = X.assign(c=X["c"] + 3 * X["a"], kind=random.choice(list("pqr"), rows, p=[0.5, 0.3, 0.2]))
    y = X["a"] + X["b"] + 3 * (X["kind"] == "q") + random.normal(size=rows)
    return X, y.rename("sales")


def result(name, X, y, regressor=None, **options):
    """What the helper returns, or the fitted estimator. A forecast is of the last row."""
    helper, regressor = getattr(helpers, name), regressor or LinearRegression()
    columns = list(getattr(X, "columns", range(X.shape[1])))
    match name:
        case "vif":
            return helper(X)
        case "correlated_pairs":
            return helper(X, threshold=0)
        case "CorrelationPruner" | "VIFPruner" | "StepwiseSelector":
            return helper(**options).fit(X, y)
        case "AdditiveModel" | "CurvesAndTrees":
            return helper().fit(X, y)
        case "linear_model":
            return helper(regressor).fit(X, y)
        case "TrendPlusResiduals":
            return helper(regressor, trend=columns[0]).fit(X, y)
        case "ablation":
            return helper(regressor, X, y, [columns], **options)
        case "backtest":
            return helper(regressor, y, features=X, test_size=1).forecasts["model"]
        case "forecast":
            return helper(regressor, y.drop(y.index.max()), features=X)
        case "auto_forecast":
            return helper(y.drop(y.index.max()), horizon=1, drivers=X)["forecast"]
    return helper(X, y, **options)


def numbers(name, X, y):
    """The result as plain numbers. Only those of a model or a forecaster have the units of `y`."""
    found = result(name, X, y)
    if name in MODELS:
        return found.predict(X)
    if name in SELECTORS:
        return found.get_support().astype(float)
    if name == "check_model":
        found = found.table
    unnamed = pd.DataFrame(found).drop(columns=["first", "second", "feature"], errors="ignore")
    return unnamed.select_dtypes("number").to_numpy(float).ravel()
