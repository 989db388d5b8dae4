"""The checks of `check_model`: one small function each, on a fitted statsmodels regression."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats import diagnostic, stattools

SIGNIFICANT = 0.05
INFLUENTIAL = 0.5
HIGH_VIF = 5


class Check(NamedTuple):
    statistic: str
    value: float
    p_value: float
    ok: bool
    verdict: str
    next_step: str


def _check(
    statistic: str, value: float, ok: Any, fine: str, fault: str, cure: str, p: float = np.nan
) -> Check:
    if ok:
        return Check(statistic, value, p, True, fine, "")
    return Check(statistic, value, p, False, fault, cure)


def _test(statistic: str, value: float, p: float, fine: str, fault: str, cure: str) -> Check:
    return _check(statistic, value, p >= SIGNIFICANT, fine, fault, cure, p)


def left_out_rows(rows: pd.DataFrame, r2: float) -> Check:
    left_out = (rows["residual"] / (1 - rows["leverage"]))[rows["standardised"].notna()]
    left_out_r2 = 1 - (left_out**2).mean() / rows["actual"].var(ddof=0)
    return _check(
        "leave-one-out R²",
        left_out_r2,
        left_out_r2 > max(0, r2 - 0.1),
        "Rows left out are predicted about as well as rows fitted.",
        "Rows left out are predicted poorly, or much worse than rows fitted.",
        "Use fewer or better features, or ridge; report held-out scores only.",
    )


def curvature(fit: Any) -> Check:
    """Do the square and cube of the fitted values explain the residuals?"""
    # They may add nothing new, as when the only feature is a factor.
    powers, design = fit.fittedvalues[:, None] ** [2, 3], fit.model.exog
    new = powers - design @ (fit.normalized_cov_params @ (design.T @ powers))
    useful = np.linalg.matrix_rank(new, tol=1e-7 * np.linalg.norm(powers) + 1e-12)
    value, p = 0.0, 1.0
    if useful:
        reset = diagnostic.linear_reset(fit, power=int(useful) + 1, use_f=True)
        value, p = float(reset.fvalue), float(reset.pvalue)
    return _test(
        "RESET F",
        value,
        p,
        "No sign of a curve in the residuals.",
        "The residuals bend: a straight line misses part of the shape.",
        "Try search_powers and search_interactions, or the log of the target.",
    )


def spread_by_features(fit: Any) -> tuple[float, float]:
    if fit.df_model == 0 or np.ptp(fit.resid**2) < 1e-9 * fit.scale:
        return 0.0, 1.0
    return diagnostic.het_breuschpagan(fit.resid, fit.model.exog)[:2]


def spread_by_fitted_value(fit: Any) -> tuple[float, float]:
    """Compare the lowest, middle and highest third. One wild row can't swamp this test."""
    third = np.ceil(3 * pd.Series(fit.fittedvalues.round(9)).rank(pct=True))
    thirds = [part for _, part in pd.Series(fit.resid).groupby(third) if len(part) > 2]
    if len(thirds) < 2:
        return 0.0, 1.0
    with np.errstate(divide="ignore", invalid="ignore"):
        value, p = stats.levene(*thirds, center="median")
    return (0.0, 1.0) if np.isnan(p) else (value, p)


def unequal_variance(fit: Any) -> Check:
    """The clearer of two tests, with its p doubled for having had two tries."""
    tests = [
        ("Breusch-Pagan LM", *spread_by_features(fit), "depends on the features"),
        ("Brown-Forsythe F", *spread_by_fitted_value(fit), "changes with the predicted value"),
    ]
    statistic, value, p, pattern = min(tests, key=lambda test: test[2])
    return _test(
        statistic,
        value,
        min(2 * p, 1.0),
        "No sign that the size of the errors depends on the features or the predicted value.",
        f"The size of the errors {pattern}.",
        "Use robust (HC3) standard errors, or model the log of the target.",
    )


def normality(fit: Any) -> Check:
    value, p, _, _ = stattools.jarque_bera(fit.resid)
    return _test(
        "Jarque-Bera",
        value,
        p,
        "The residuals look normal.",
        "The residuals are skewed or heavy-tailed.",
        "Look at the largest residuals; check the coverage of prediction intervals.",
    )


def influence(cooks_distances: pd.Series) -> Check:
    largest, row = cooks_distances.max(), cooks_distances.idxmax()
    return _check(
        "largest Cook's distance",
        largest,
        largest < INFLUENTIAL,
        f"No single row controls the fit; the most influential is row {row}.",
        f"Row {row} moves the fit a great deal on its own.",
        "Check that row for errors, and report the fit with and without it.",
    )


def collinearity(vifs: pd.Series) -> Check:
    feature, largest = max(vifs.items(), key=lambda item: item[1], default=("", 1.0))
    return _check(
        "largest VIF per df",
        largest,
        largest < HIGH_VIF,
        "Each feature's coefficient can be told from the others.",
        f"{feature} largely repeats other features, so coefficients are unstable.",
        "Harmless for prediction. To read coefficients, prune or combine features.",
    )


def autocorrelation(residuals: np.ndarray, lags: int) -> Check:
    value, p = diagnostic.acorr_ljungbox(residuals, [lags]).iloc[0]
    return _test(
        "Ljung-Box Q",
        value,
        p,
        "One residual says nothing about the next.",
        "Neighbouring residuals are related, so p values and shuffled folds flatter.",
        "Add lags or seasonal terms, and score with backtest.",
    )
