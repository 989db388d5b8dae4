"""Checks on a linear model's residuals, each with a plain verdict and a next step."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import stats

from .collinearity import Inflation
from .design import Design
from .least_squares import TOLERANCE, Fit, root_of, stack

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNIFICANT = 0.05
INFLUENTIAL = 0.5
HIGH_VIF = 5

# check: (statistic, verdict if it passes, verdict if it fails, next step if it fails)
_WORDING = {
    "actual against predicted": (
        "leave-one-out R²",
        "Rows left out are predicted about as well as rows fitted.",
        "Rows left out are predicted poorly, or much worse than rows fitted.",
        "Use fewer or better features, or ridge; report held-out scores only.",
    ),
    "residual pattern": (
        "RESET F",
        "No sign of a curve in the residuals.",
        "The residuals bend: a straight line misses part of the shape.",
        "Try search_powers and search_interactions, or the log of the target.",
    ),
    "unequal variance": (
        "Breusch-Pagan LM",
        "No sign that the size of the errors depends on the features.",
        "The size of the errors depends on the features.",
        "Use robust (HC3) standard errors, or model the log of the target.",
    ),
    "normality": (
        "Jarque-Bera",
        "The residuals look normal.",
        "The residuals are skewed or heavy-tailed.",
        "Look at the largest residuals; check the coverage of prediction intervals.",
    ),
    "influence": (
        "largest Cook's distance",
        "No single row controls the fit; the most influential is row {row}.",
        "Row {row} moves the fit a great deal on its own.",
        "Check that row for errors, and report the fit with and without it.",
    ),
    "collinearity": (
        "largest VIF per df",
        "Each feature's coefficient can be told from the others.",
        "{feature} largely repeats other features, so coefficients are unstable.",
        "Harmless for prediction. To read coefficients, prune or combine features.",
    ),
    "autocorrelation": (
        "Ljung-Box Q",
        "One residual says nothing about the next.",
        "Neighbouring residuals are related, so p values and shuffled folds flatter.",
        "Add lags or seasonal terms, and score with backtest.",
    ),
}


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

    def figure(self) -> "Figure":
        from .plots.residuals import model_checks

        return model_checks(self)

    def __repr__(self) -> str:
        return str(self.table[["value", "p_value", "ok", "verdict"]].round(4))

    def _ipython_display_(self) -> None:
        from .plots import show, show_table

        failed = ", ".join(self.table.index[~self.table["ok"]]) or "none"
        show(
            self.figure(), f"A panel of residual plots, one per check. Checks that fail: {failed}."
        )
        show_table(self.table.assign(ok=np.where(self.table["ok"], "yes", "NO")), digits=4)


def check_model(X: pd.DataFrame, y: pd.Series, *, ordered: bool | None = None) -> ModelCheck:
    """Fit least squares of `y` on `X` and check it. In a notebook the result shows itself.

    `ordered` adds the autocorrelation check, in date order if the index holds dates and in row
    order if not. The default is to add it when the index holds dates.
    """
    design = Design.of(X, y)
    design.require_narrow()
    design.require_rows(design.width + 3, f"checking {design.width - 2:,} model columns")
    labels = design.used(design.all_labels)
    dated = isinstance(labels, pd.DatetimeIndex | pd.PeriodIndex)
    root = root_of(design)
    fit = Fit.of(root, range(design.width - 1))
    n, rank = design.n, len(fit.columns)
    block = design.block()
    basis = fit.solver.T @ block[fit.columns]  # basis.T @ basis is the hat matrix

    def unexplained(values: np.ndarray) -> np.ndarray:
        return values - (values @ basis.T) @ basis

    residuals, total = unexplained(block[-1]), block[-1].var() * n
    error = residuals @ residuals
    if error <= TOLERANCE**2 * total:
        raise ValueError(
            "The features give the target exactly, so there are no residuals to check."
        )
    leverage = np.einsum("ij,ij->j", basis, basis)
    # A row that has a coefficient to itself is always fitted exactly and can't be left out.
    spare = np.where(leverage < 1 - 1e-9, 1 - leverage, np.nan)
    standardised = residuals / np.sqrt(error / (n - rank) * spare)
    cooks = standardised**2 * leverage / spare / rank
    r2, left_out_r2 = 1 - error / total, 1 - np.nanmean((residuals / spare) ** 2) * n / total

    fitted = block[-1] - residuals
    curve = _reset(fitted, residuals, unexplained, n - rank) if rank > 1 else (0.0, 1.0)
    spread = residuals**2 - error / n
    unequal = n * np.sum((basis @ spread) ** 2) / max(spread @ spread, TOLERANCE**2 * error**2)
    unequal_p = stats.chi2.sf(unequal, rank - 1) if rank > 1 else 1.0
    unit = residuals / np.sqrt(error / n)
    normal = n / 6 * (np.mean(unit * unit * unit) ** 2 + (np.mean((unit * unit) ** 2) - 3) ** 2 / 4)
    inflation = Inflation(design.spans[:-1], root[:, :-1])
    logs = inflation.log_vifs(range(len(inflation.df))) / np.maximum(inflation.df, 1)
    vifs = pd.Series(np.exp(logs), design.names[:-1], name="vif_per_df").dropna()
    worst_vif = vifs.max() if len(vifs) else 1.0

    def tested(statistic: float, p_value: float) -> tuple[float, float, bool]:
        return statistic, p_value, p_value >= SIGNIFICANT

    results = [
        (left_out_r2, np.nan, left_out_r2 > max(0, r2 - 0.1)),
        tested(*curve),
        tested(unequal, unequal_p),
        tested(normal, stats.chi2.sf(normal, 2)),
        (np.nanmax(cooks), np.nan, np.nanmax(cooks) < INFLUENTIAL),
        (worst_vif, np.nan, worst_vif < HIGH_VIF),
    ]
    correlations = None
    if dated if ordered is None else ordered:
        in_order = residuals[labels.argsort(kind="stable")] if dated else residuals
        lags = np.arange(1, max(1, min(10, n // 5)) + 1)
        correlations = pd.Series([in_order[k:] @ in_order[:-k] / error for k in lags], lags)
        ljung_box = n * (n + 2) * (correlations**2 / (n - lags)).sum()
        results.append(tested(ljung_box, stats.chi2.sf(ljung_box, len(lags))))

    culprits = {"row": labels[np.nanargmax(cooks)], "feature": vifs.idxmax() if len(vifs) else ""}
    table = pd.DataFrame(
        [
            (
                statistic,
                value,
                p,
                bool(ok),
                (good if ok else bad).format(**culprits),
                "" if ok else step,
            )
            for (statistic, good, bad, step), (value, p, ok) in zip(
                _WORDING.values(), results, strict=False
            )
        ],
        index=pd.Index(list(_WORDING)[: len(results)], name="check"),
        columns=["statistic", "value", "p_value", "ok", "verdict", "next_step"],
    )
    actual = design.used(design.terms[-1].values).astype(float)
    rows = pd.DataFrame(
        {
            "actual": actual,
            "predicted": actual - residuals,
            "residual": residuals,
            "standardised": standardised,
            "leverage": leverage,
            "cooks_distance": cooks,
        },
        index=labels,
    )
    adjusted = 1 - (1 - r2) * (n - 1) / (n - rank)
    return ModelCheck(table, rows, vifs, correlations, float(r2), float(adjusted), design.names[-1])


def _reset(
    fitted: np.ndarray, residuals: np.ndarray, unexplained: Any, df: int
) -> tuple[float, float]:
    """Ramsey's test: do the square and cube of the fitted values explain the residuals?"""
    unit = (fitted - fitted.mean()) / (fitted.std() or 1)
    powers = np.array([unit * unit, unit * unit * unit])
    new = unexplained(powers)
    useful = np.linalg.norm(new, axis=1) > TOLERANCE * np.linalg.norm(powers, axis=1)
    if not useful.any():
        return 0.0, 1.0
    root = stack(np.vstack([new[useful], residuals]).T)
    fit = Fit.of(root, range(useful.sum()))
    added, left = len(fit.columns), np.sum(fit.errors(root) ** 2)
    error = residuals @ residuals
    ratio = (error - left) / added / (max(left, TOLERANCE**2 * error) / (df - added))
    return ratio, stats.f.sf(ratio, added, df - added)
