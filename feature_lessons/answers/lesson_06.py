from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    cross_val_predict,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.regression.linear_model import OLS

from ..marking import (
    Trials,
    prediction,
    require,
    task,
)
from ..parameters import Parameter, seed
from .scoring import model_r2, noise

DATA = "cruise_ships"
PARAMETERS = {
    "seed": seed(0),
    "n_resamples": Parameter(100, 10, 10000),
    "level": Parameter(0.9, 0.5, 0.99),
}
SIX = ["Age", "Tonnage", "passengers", "length", "cabins", "passenger_density"]


def _models(ships: pd.DataFrame) -> Trials:
    few = ships.sample(12, random_state=0)
    return {
        "Age and passenger_density": (ships[["Age", "passenger_density"]], ships["crew"]),
        "length alone": (ships[["length"]], ships["crew"]),
        "three features of 12 ships": (few[["Age", "passenger_density", "length"]], few["crew"]),
    }


def _adjusted(X: pd.DataFrame, y: pd.Series, k: int) -> float:
    return 1 - (1 - LinearRegression().fit(X, y).score(X, y)) * (len(X) - 1) / (len(X) - k - 1)


@task(
    hint="ols(X, y).rsquared gives the plain R². The fraction is (n - 1) / (n - k - 1).",
    why="With many rows and few features the adjustment is small. With twelve ships it is not.",
    trials=_models,
    mistakes={
        "That is the plain R².": lambda X, y: _adjusted(X, y, 0),
        "You count the intercept twice: it is the 1 in n - k - 1.": lambda X, y: _adjusted(
            X, y, X.shape[1] + 1
        ),
    },
)
def adjusted_r2(X: pd.DataFrame, y: pd.Series) -> float:
    r2 = OLS(y, X.assign(intercept=1.0)).fit().rsquared
    n, k = X.shape
    return 1 - (1 - r2) * (n - 1) / (n - k - 1)


@prediction(
    options=("below", "above"),
    outcome=lambda p: "below" if p.iloc[-1] < 0.05 else "above",
    hint="A p value is about what a feature adds to the others. What does cabins add to its twin?",
    why=(
        "Each twin can do the other's job, so neither is needed and both look useless. Drop every "
        "feature with a large p at once, and you would lose the best predictor."
    ),
    digits=3,
)
def twin_column(ships: pd.DataFrame) -> pd.Series:
    features = ships.select_dtypes("number").drop(columns="crew").assign(intercept=1.0)
    miscount = np.random.default_rng(0).choice([-0.01, 0.01], len(ships))
    with_twin = features.assign(recount=ships["cabins"] + miscount)
    tables = {"p of cabins before": features, "beside its twin": with_twin}
    return pd.Series({k: OLS(ships["crew"], t).fit().pvalues["cabins"] for k, t in tables.items()})


def _judge_tuning(model: Any) -> None:
    X = noise(100, 70, 0) * np.geomspace(0.1, 10, 70)
    signal = X["noise_0"] / 0.1 + X["noise_69"] / 10 + noise(100, 1, 1)["noise_0"] / 2
    for size, y in {"small": signal / 20, "large": signal * 20}.items():
        score = model_r2(model, X, y)
        require(
            score > 0.8,
            f"for a {size} target it has a nested R² of {score:.2f}, and 0.8 is within reach. "
            "Does it standardise, and choose alpha from the rows that it is fitted to?",
        )


@task(
    hint=(
        'In a pipeline from make_pipeline, the setting is named "lasso__alpha". Give the pipeline '
        "and the values to GridSearchCV, and return that, unfitted."
    ),
    why="Because the search is inside your model, cross-validating the model nests it.",
    trials=lambda _: {"a table of 2 useful columns among 70": ()},
    judge=_judge_tuning,
)
def tuned_lasso() -> Any:
    pipeline = make_pipeline(StandardScaler(), Lasso(max_iter=10_000))
    return GridSearchCV(pipeline, {"lasso__alpha": [0.001, 0.01, 0.1, 1, 10]})


def _limit(ships: pd.DataFrame, cabins: float, column: str, alpha: float) -> float:
    fit = OLS(ships["crew"], ships[["cabins"]].assign(intercept=1.0)).fit()
    return fit.get_prediction([cabins, 1]).summary_frame(alpha=alpha)[column].item()


@task(
    hint="summary_frame has two kinds of interval. Which is for one observation?",
    why="It allows both for doubt about the line and for how far single ships lie from it.",
    trials=lambda ships: {
        "all the ships, at 10 hundred cabins": (ships, 10),
        "40 of them, at 4 hundred": (ships.sample(40, random_state=0), 4),
    },
    mistakes={
        "That is the confidence interval, for the average of all such ships.": lambda s, cabins: (
            _limit(s, cabins, "mean_ci_upper", 0.1)
        ),
        "That is a 95% interval. For 90%, alpha is 0.1.": lambda s, cabins: _limit(
            s, cabins, "obs_ci_upper", 0.05
        ),
        "That is a 10% interval: alpha is the share left outside.": lambda s, cabins: _limit(
            s, cabins, "obs_ci_upper", 0.9
        ),
    },
)
def upper_limit(ships: pd.DataFrame, cabins: float) -> float:
    fit = OLS(ships["crew"], ships[["cabins"]].assign(intercept=1.0)).fit()
    return fit.get_prediction([cabins, 1.0]).summary_frame(alpha=0.1)["obs_ci_upper"].item()


def _margin_trials(ships: pd.DataFrame) -> Trials:
    tall, wide = noise(3000, 3, 0), noise(400, 140, 1)
    skewed = np.exp(tall.pop("noise_2"))
    return {
        "the ships": (ships[SIX], ships["crew"]),
        "3,000 rows with skewed errors": (tall, tall["noise_0"] + skewed),
        "400 rows with 139 features": (wide.iloc[:, 1:], 5 * wide["noise_0"]),
    }


def _judge_margin(margin: float, X: pd.DataFrame, y: pd.Series) -> None:
    fit = OLS(y, X.assign(intercept=1.0)).fit()
    left_out = np.abs(fit.get_influence().resid_press)
    covered = (left_out <= margin).mean()
    detail = f"a margin of {margin:.2f} covers {covered:.0%} of rows that the fit has not seen."
    is_wide = X.shape[1] > len(X) / 10
    # Any sound split must pass: a small test set is noisy, and a small training set is cautious.
    leeway = max(0.03, 2.4 / np.sqrt(len(X)))
    lowest, highest = (0.68, 0.99) if is_wide else (0.8 - leeway, 0.8 + leeway)
    require(covered >= lowest or not is_wide, detail, "Training errors are smaller than new ones.")
    require(lowest <= covered <= highest, detail)


@task(
    hint="Get held-out predictions with cross_val_predict. Which quantile of the errors' sizes?",
    why="That needs no normal curve. Lesson 07 builds its intervals in the same way.",
    trials=_margin_trials,
    judge=_judge_margin,
)
def tested_margin(X: pd.DataFrame, y: pd.Series) -> float:
    folds = KFold(5, shuffle=True, random_state=0)
    held_out = cross_val_predict(LinearRegression(), X, y, cv=folds)
    return (y - held_out).abs().quantile(0.8)
