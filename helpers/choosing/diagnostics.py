"""Fit a linear model and check its residuals, with a plain verdict and a next step for each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from statsmodels.regression.linear_model import OLS
from statsmodels.tsa.stattools import acf

from ..arguments import as_frame
from ..fitting.design import Design
from ..fitting.folds import is_dated
from ..fitting.least_squares import TOLERANCE, well_scaled
from ..plots import residuals, show, show_table
from . import checks
from .collinearity import vif


def check_model(X: pd.DataFrame, y: pd.Series, *, ordered: bool | None = None) -> "ModelCheck":
    """Fit least squares of `y` on `X`, and check what its p values and intervals assume.

    Use it before you trust those, or to find what a model misses. A check fails when:

    - actual against predicted: leave-one-out R² is not above 0, or is 0.1 below the training R²;
    - residual pattern: Ramsey's RESET has p < 0.05;
    - unequal variance: Breusch-Pagan's test against the features, or Brown and Forsythe's between
      thirds of the predicted value, has p < 0.025 (the table shows the lower p, doubled);
    - normality: Jarque-Bera has p < 0.05;
    - influence: a Cook's distance reaches 0.5;
    - collinearity: a `vif_per_df` reaches 5;
    - autocorrelation, with a date index or `ordered=True`: Ljung-Box on up to ten lags has
      p < 0.05.

    In a notebook the result shows itself. It has `table`, `rows` (each row's residual, leverage and
    Cook's distance), `r2`, `adjusted_r2`, and `figure()`, which takes the name of a check if you
    want only that one.

    >>> stores = helpers.load_dataset("carseats")
    >>> check = helpers.check_model(stores.drop(columns="Sales"), stores["Sales"])
    >>> print(f"{check.r2:.4f}", check.table.loc["normality", "verdict"])
    0.8734 The residuals look normal.
    """
    design = Design.of(X, y)
    fit = _least_squares(design)
    rows = _row_by_row(design, fit)
    vifs = vif(as_frame(X).iloc[design.used(np.arange(len(X)))])["vif_per_df"].dropna()
    results = {
        "actual against predicted": checks.left_out_rows(rows, fit.rsquared),
        "residual pattern": checks.curvature(fit),
        "unequal variance": checks.unequal_variance(fit),
        "normality": checks.normality(fit),
        "influence": checks.influence(rows["cooks_distance"]),
        "collinearity": checks.collinearity(vifs),
    }
    if ordered is None:
        ordered = is_dated(rows.index)
    by_lag = None
    if ordered:
        in_order = rows.sort_index(kind="stable") if is_dated(rows.index) else rows
        lags = int(np.clip(len(rows) // 5, 1, 10))
        results["autocorrelation"] = checks.autocorrelation(in_order["residual"].to_numpy(), lags)
        by_lag = pd.Series(acf(in_order["residual"], nlags=lags)).iloc[1:]
    table = pd.DataFrame(results.values(), pd.Index(results, name="check"))
    return ModelCheck(table, rows, vifs, by_lag, fit.rsquared, fit.rsquared_adj, design.names[-1])


@dataclass(frozen=True, repr=False)
class ModelCheck:
    """`table` has a row per check, and `rows` each row's fit, residual, leverage and influence."""

    table: pd.DataFrame
    rows: pd.DataFrame
    vif: pd.Series
    autocorrelation: pd.Series | None
    r2: float
    adjusted_r2: float
    target: Any

    def figure(self, check: str | None = None) -> Figure:
        """A panel for each check, or a figure of the one named."""
        evidence = residuals.Evidence(self.rows, self.vif, self.autocorrelation, self.target)
        if check is None:
            return residuals.every_check(evidence, self.table["ok"])
        return residuals.one_check(evidence, check, self.table["verdict"])

    def __repr__(self) -> str:
        return str(self.table[["value", "p_value", "ok", "verdict"]].round(4))

    def _ipython_display_(self) -> None:
        failed = ", ".join(self.table.index[~self.table["ok"]]) or "none"
        show(self.figure(), f"Residual plots, one per check. Checks that fail: {failed}.")
        show_table(self.table.assign(ok=np.where(self.table["ok"], "yes", "NO")), digits=4)


def _least_squares(design: Design) -> Any:
    """On standardised columns, as statsmodels would go wrong on ones such as epoch seconds."""
    design.require_narrow()
    design.require_rows(design.width + 3, f"checking {design.width - 2:,} model columns")
    target = (design.target - design.target.mean()) / design.target.std()
    fit = OLS(target, well_scaled(design), hasconst=True).fit()
    if fit.ssr <= TOLERANCE**2 * fit.centered_tss:
        raise ValueError(
            "The features give the target exactly, so there are no residuals to check."
        )
    return fit


def _row_by_row(design: Design, fit: Any) -> pd.DataFrame:
    influence, residual = fit.get_influence(), fit.resid * design.target.std()
    # A row that has a coefficient to itself is always fitted exactly, and can't be left out.
    is_alone = influence.hat_matrix_diag > 1 - 1e-9
    with np.errstate(divide="ignore", invalid="ignore"):
        columns = {
            "actual": design.target,
            "predicted": design.target - residual,
            "residual": residual,
            "standardised": np.where(is_alone, np.nan, influence.resid_studentized_internal),
            "leverage": influence.hat_matrix_diag,
            "cooks_distance": np.where(is_alone, np.nan, influence.cooks_distance[0]),
        }
    return pd.DataFrame(columns, design.used(design.all_labels))
