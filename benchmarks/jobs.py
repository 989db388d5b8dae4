"""Each helper beside a peer: how to call both, and what it means for their answers to agree."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import abess
import numpy as np
import pandas as pd
import statsmodels.api as sm
from feature_engine.creation import CyclicalFeatures
from feature_engine.selection import DropCorrelatedFeatures
from feature_engine.timeseries.forecasting import LagFeatures
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from statsmodels.stats import diagnostic, stattools
from statsmodels.stats.outliers_influence import variance_inflation_factor

import helpers

FOLDS = KFold(5, shuffle=True, random_state=0)
SQUARED_ERROR = "neg_mean_squared_error"


def close(ours: Any, theirs: Any) -> bool:
    return np.allclose(ours, theirs, rtol=1e-7, atol=1e-9, equal_nan=True)


@dataclass(frozen=True)
class Race:
    peer_name: str
    ours: Callable[[], Any]
    peer: Callable[[], Any]
    agree: Callable[[Any, Any], bool] = close


def _numeric(X: pd.DataFrame) -> pd.DataFrame:
    """What a peer needs before it can start: complete rows and dummies."""
    return pd.get_dummies(X.dropna(), drop_first=True, dtype=float)


def _cv_r2(X: pd.DataFrame, y: pd.Series) -> float:
    """Pooled over folds, as the helpers report it."""
    errors = -cross_val_score(LinearRegression(), X, y[X.index], cv=FOLDS, scoring=SQUARED_ERROR)
    sizes = len(X) // 5 + (np.arange(5) < len(X) % 5)
    return float(1 - np.average(errors, weights=sizes) / y[X.index].var(ddof=0))


def _statsmodels_vifs(X: pd.DataFrame) -> pd.Series:
    design = sm.add_constant(X).to_numpy()
    return pd.Series(
        [variance_inflation_factor(design, i + 1) for i in range(X.shape[1])], X.columns
    )


def vif(X: pd.DataFrame, y: pd.Series) -> Race:
    numbers = X.select_dtypes("number").columns
    return Race(
        "statsmodels",
        lambda: helpers.vif(X),
        lambda: _statsmodels_vifs(_numeric(X)),
        lambda ours, theirs: close(ours["vif"][numbers], theirs[numbers]),
    )


def vif_by_inverse(X: pd.DataFrame, y: pd.Series) -> Race:
    """The one-liner: quick, but with no factors, gaps, dependent columns or checks."""
    return Race(
        "NumPy `inv(corrcoef)`",
        lambda: helpers.vif(X)["vif"],
        lambda: np.linalg.inv(np.corrcoef(X, rowvar=False)).diagonal(),
    )


def vif_pruning(X: pd.DataFrame, y: pd.Series) -> Race:
    def loop() -> set[str]:
        left = X
        while (vifs := _statsmodels_vifs(left)).max() >= 5:
            left = left.drop(columns=vifs.idxmax())
        return set(left)

    def agree(ours: Any, theirs: set[str]) -> bool:
        return set(ours.get_feature_names_out()) == theirs

    return Race("statsmodels loop", lambda: helpers.VIFPruner(5).fit(X), loop, agree)


def correlation_pruning(X: pd.DataFrame, y: pd.Series) -> Race:
    def agree(ours: Any, theirs: Any) -> bool:
        """The same near copies are found; which of each pair stays is a matter of policy."""
        pairs = {frozenset(pair) for pair in ours.dropped_["in_favour_of"].items()}
        return pairs == set(map(frozenset, theirs.correlated_feature_sets_))

    return Race(
        "feature-engine",
        lambda: helpers.CorrelationPruner(0.9).fit(X),
        lambda: DropCorrelatedFeatures(threshold=0.9).fit(X),
        agree,
    )


def correlation_ranking(X: pd.DataFrame, y: pd.Series) -> Race:
    return Race(
        "pandas corrwith",
        lambda: helpers.rank_correlations(X, y),
        lambda: X.corrwith(y).sort_values(key=abs, ascending=False),
        lambda ours, theirs: close(ours["r"], theirs),
    )


def correlated_pairs(X: pd.DataFrame, y: pd.Series) -> Race:
    def with_pandas() -> pd.Series:
        matrix = X.corr()
        pairs = matrix.where(np.triu(matrix.abs() > 0.8, 1)).stack().dropna()
        return pairs.sort_values(key=abs, ascending=False)

    return Race(
        "pandas corr",
        lambda: helpers.correlated_pairs(X, 0.8),
        with_pandas,
        lambda ours, theirs: close(ours["r"], theirs),
    )


def _forward(X: pd.DataFrame, y: pd.Series, name: str, peer: Callable[[int], np.ndarray]) -> Race:
    size = min(10, X.shape[1] // 2)
    return Race(
        name,
        lambda: helpers.StepwiseSelector("forward", "cv", size).fit(X, y).get_support(),
        lambda: peer(size),
        np.array_equal,
    )


def forward_selection(X: pd.DataFrame, y: pd.Series) -> Race:
    def sequential(size: int) -> np.ndarray:
        selector = SequentialFeatureSelector(
            LinearRegression(), n_features_to_select=size, cv=FOLDS, scoring=SQUARED_ERROR
        )
        return selector.fit(X.dropna(), y[X.notna().all(axis=1)]).get_support()

    return _forward(X, y, "scikit-learn", sequential)


def forward_selection_abess(X: pd.DataFrame, y: pd.Series) -> Race:
    def splicing(size: int) -> np.ndarray:
        return abess.LinearRegression(support_size=[size], cv=5).fit(X, y).coef_ != 0

    return _forward(X, y, "abess", splicing)


def interactions(X: pd.DataFrame, y: pd.Series) -> Race:
    def per_pair() -> list[float]:
        base = _numeric(X)
        start, gains = _cv_r2(base, y), []
        parts = [_numeric(X.loc[base.index, [name]]).to_numpy() for name in X]
        for a, b in combinations(parts, 2):
            products = (a[:, :, None] * b[:, None, :]).reshape(len(a), -1)
            larger = base.join(pd.DataFrame(products, base.index).add_prefix("product"))
            gains.append(_cv_r2(larger, y) - start)
        return sorted(gains, reverse=True)

    return Race(
        "cross_val_score", lambda: helpers.search_interactions(X, y, n_noise=0)["cv_gain"], per_pair
    )


def powers(X: pd.DataFrame, y: pd.Series) -> Race:
    def per_power() -> list[float]:
        gains: list[float] = []
        for name in X:
            larger = X.assign(**{f"power{k}": X[name] ** k for k in range(2, 6)})
            gains += list(np.diff([_cv_r2(larger.iloc[:, : X.shape[1] + k], y) for k in range(5)]))
        return sorted(gains, reverse=True)

    return Race("cross_val_score", lambda: helpers.search_powers(X, y)["cv_gain"], per_power)


def ablation(X: pd.DataFrame, y: pd.Series) -> Race:
    sets = [list(X.columns[: X.shape[1] * k // 5]) for k in range(1, 6)]
    return Race(
        "cross_val_score",
        lambda: helpers.ablation(LinearRegression(), X, y, sets)["cv_r2"],
        lambda: [_cv_r2(X[columns], y) for columns in sets],
    )


def check_model(X: pd.DataFrame, y: pd.Series) -> Race:
    def with_statsmodels() -> list[float]:
        fit = sm.OLS(y.to_numpy(), sm.add_constant(X).to_numpy()).fit()
        diagnostic.het_breuschpagan(fit.resid, fit.model.exog)
        return [
            diagnostic.linear_reset(fit, 3, use_f=True).fvalue,
            stattools.jarque_bera(fit.resid)[0],
            fit.get_influence().cooks_distance[0].max(),
            _statsmodels_vifs(X).max(),
        ]

    shared = ["residual pattern", "normality", "influence", "collinearity"]
    return Race(
        "statsmodels", lambda: helpers.check_model(X, y).table["value"][shared], with_statsmodels
    )


def lags(frame: pd.DataFrame) -> Race:
    return Race(
        "feature-engine",
        lambda: helpers.add_lags(frame, "y", [1, 24]),
        lambda: LagFeatures(freq=["1h", "24h"]).fit_transform(frame),
    )


def cycles(frame: pd.DataFrame) -> Race:
    hours = pd.DataFrame({"hour": frame.index.hour})
    encoder = CyclicalFeatures(max_values={"hour": 24}, drop_original=True)
    return Race(
        "feature-engine",
        lambda: helpers.cyclical(hours["hour"], 24),
        lambda: encoder.fit_transform(hours),
    )


def backtest(frame: pd.DataFrame) -> Race:
    y = frame["y"]

    def loop() -> list[float]:
        X = pd.DataFrame({f"lag{k}": y.shift(k) for k in (1, 2, 24)})
        return [
            LinearRegression().fit(X[24:row], y[24:row]).predict(X[row : row + 1])[0]
            for row in range(len(y) - 90, len(y))
        ]

    def ours() -> pd.Series:
        return helpers.backtest(LinearRegression(), y, test_size=90, lags=[1, 2, 24]).forecasts[
            "model"
        ]

    return Race("scikit-learn loop", ours, loop)
