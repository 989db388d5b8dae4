from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.metrics import r2_score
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
from ..marking.calling import same_luck
from ..parameters import Parameter, seed
from .scoring import noise

DATA = "cruise_ships"
PARAMETERS = {
    "seed": seed(0),
    "n_resamples": Parameter(100, 10, 300),
    "level": Parameter(0.9, 0.5, 0.99),
}
SIX = ["Age", "Tonnage", "passengers", "length", "cabins", "passenger_density"]


def _models(ships: pd.DataFrame) -> Trials:
    few = ships.sample(12, random_state=0)
    return {
        "length alone": (ships[["length"]], ships["crew"]),
        "three features of 12 ships": (few[["Age", "passenger_density", "length"]], few["crew"]),
    }


def _formula(slip: Callable[[float, int, int], float]) -> Callable[..., float]:
    return lambda X, y: slip(LinearRegression().fit(X, y).score(X, y), *X.shape)


def _adjusted(r2: float, n: int, k: int) -> float:
    return 1 - (1 - r2) * (n - 1) / (n - k - 1)


_SLIPS: dict[str, Callable[[float, int, int], float]] = {
    "That is the plain R².": lambda r2, n, k: r2,
    "You count the intercept twice: it is the 1 in n - k - 1.": lambda r2, n, k: _adjusted(
        r2, n, k + 1
    ),
    "Divide by n - k - 1, not n - k: the intercept counts too.": lambda r2, n, k: _adjusted(
        r2, n, k - 1
    ),
    "The fraction multiplies the unexplained share, 1 - R², and not R² itself.": lambda r2, n, k: (
        r2 * (n - 1) / (n - k - 1)
    ),
    "Put 1 - R² in brackets: the fraction multiplies that unexplained share.": lambda r2, n, k: (
        _adjusted(1 - r2, n, k)
    ),
    "That is the share left unexplained. Now subtract it from 1.": lambda r2, n, k: (
        1 - _adjusted(r2, n, k)
    ),
    "The fraction is upside down: n - 1 goes on top.": lambda r2, n, k: (
        1 - (1 - r2) * (n - k - 1) / (n - 1)
    ),
    "Put brackets round n - k - 1.": lambda r2, n, k: 1 - (1 - r2) * (n - 1) / n - k - 1,
    "Put brackets round n - 1, and round n - k - 1.": lambda r2, n, k: (
        1 - (1 - r2) * n - 1 / n - k - 1
    ),
    "That is adjusted twice. Start from the plain rsquared.": lambda r2, n, k: _adjusted(
        _adjusted(r2, n, k), n, k
    ),
}


@task(
    hint="ols(X, y).rsquared gives the plain R². The fraction is (n - 1) / (n - k - 1).",
    why="With many rows and few features the adjustment is small. With a dozen rows it is not.",
    trials=lambda ships: {"the six features": (ships[SIX], ships["crew"])},
    other_rows=_models,
    mistakes={
        **{words: _formula(slip) for words, slip in _SLIPS.items()},
        "Your fit has no intercept. The lesson's ols adds one.": lambda X, y: _adjusted(
            OLS(y, X).fit().rsquared, *X.shape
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
    X, known, new = noise(1000, 70, 0), slice(80), slice(80, None)
    signal = X["noise_0"] + X["noise_69"] + noise(1000, 1, 1)["noise_0"] / 2

    def score(table: pd.DataFrame, y: pd.Series) -> float:
        with same_luck():
            fitted = clone(model).fit(table[known], y[known])
        return r2_score(y[new], fitted.predict(table[new]))

    scores = {"small": score(X, signal / 20), "large": score(X, signal * 20)}
    in_other_units = score(X * np.geomspace(0.001, 1000, 70), signal * 20)
    require(
        abs(in_other_units - scores["large"]) < 0.05,
        f"I changed the columns' units, and its R² on new rows went from {scores['large']:.2f} to "
        f"{in_other_units:.2f}. Put StandardScaler() before the lasso.",
        "Your model does not standardise, so the penalty depends on each column's units.",
    )
    for size, r2 in scores.items():
        require(
            r2 > 0.8,
            f"with a {size} target, it has an R² of {r2:z.2f} on new rows, and needs 0.8. "
            "Use a lasso, and let it choose alpha from the rows that it is fitted to.",
        )


@task(
    hint=(
        'In a pipeline from make_pipeline, the setting is named "lasso__alpha". Give the pipeline '
        "and the values to GridSearchCV, and return that, unfitted."
    ),
    why=(
        "The search is part of the model, so each fit chooses its own alpha. That lets one model "
        "cope with a small target and a large one."
    ),
    trials=lambda _: {"a table of 2 useful columns among 70": ()},
    judge=_judge_tuning,
    version=2,
)
def tuned_lasso() -> Any:
    pipeline = make_pipeline(StandardScaler(), Lasso(max_iter=10_000))
    return GridSearchCV(pipeline, {"lasso__alpha": [0.001, 0.01, 0.1, 1, 10]})


def _limit(ships: pd.DataFrame, cabins: float, column: str, alpha: float) -> float:
    fit = OLS(ships["crew"], ships[["cabins"]].assign(intercept=1.0)).fit()
    return fit.get_prediction([cabins, 1]).summary_frame(alpha=alpha)[column].item()


@task(
    hint="summary_frame has two kinds of interval. Which is for one observation?",
    why=(
        "The interval for one observation allows both for doubt about the line and for how far "
        "single ships lie from it."
    ),
    trials=lambda ships: {f"the ships, at {n} hundred cabins": (ships, n) for n in (10, 4)},
    other_rows=lambda ships: {"40 of them, at 7 hundred": (ships.sample(40, random_state=0), 7)},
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
        "That is the lower end.": lambda s, cabins: _limit(s, cabins, "obs_ci_lower", 0.1),
        "That is the prediction itself, in the middle of the interval.": lambda s, cabins: _limit(
            s, cabins, "mean", 0.1
        ),
    },
)
def upper_limit(ships: pd.DataFrame, cabins: float) -> float:
    fit = OLS(ships["crew"], ships[["cabins"]].assign(intercept=1.0)).fit()
    return fit.get_prediction([cabins, 1.0]).summary_frame(alpha=0.1)["obs_ci_upper"].item()


def _margin_trials(ships: pd.DataFrame) -> Trials:
    tall, wide = noise(3000, 3, 0), noise(400, 140, 1)
    skewed = np.exp(0.8 * tall.pop("noise_2"))
    return {
        # First, since only so many rows can tell one mistake from another.
        "3,000 rows with skewed errors": (tall, tall["noise_0"] + skewed),
        "the ships": (ships[SIX], ships["crew"]),
        "400 rows with 139 features": (wide.iloc[:, 1:], 5 * wide["noise_0"]),
    }


def _likely_slip(margin: float, errors: pd.Series) -> str:
    """By likeness, since each learner's folds give slightly different errors."""
    sizes = errors.abs()
    slips = pd.Series(
        {
            "That looks like a signed error. Take the sizes of the errors.": errors.quantile(0.8),
            "That looks like a 90% margin. Take the 0.8 quantile.": sizes.quantile(0.9),
            "That looks like a 20% margin. Take the 0.8 quantile.": sizes.quantile(0.2),
            "That is next to nothing. np.percentile would take 80, not 0.8.": sizes.quantile(0.008),
            "That looks like the mean error. Take a quantile.": sizes.mean(),
            "That looks like one standard deviation. Take a quantile.": errors.std(),
            "That looks like the normal curve's margin. Take a quantile.": 1.28 * errors.std(),
            "That looks like the whole width. The margin is half of it.": 2 * sizes.quantile(0.8),
        }
    )
    distances = (slips - margin).abs()
    return str(distances.idxmin()) if distances.min() < 0.05 * sizes.quantile(0.8) else ""


def _judge_margin(margin: float, X: pd.DataFrame, y: pd.Series) -> None:
    fit = OLS(y, X.assign(intercept=1.0)).fit()
    left_out = pd.Series(fit.get_influence().resid_press)
    covered = (left_out.abs() <= margin).mean()
    detail = f"a margin of {margin:.2f} covers {covered:.0%} of unseen rows, not about 80%."
    is_wide = X.shape[1] > len(X) / 10
    # Any sound split must pass: a small test set is noisy, and a small training set is cautious.
    leeway = max(0.03, 2.4 / np.sqrt(len(X)))
    lowest, highest = (0.68, 0.99) if is_wide else (0.8 - leeway, 0.8 + leeway)
    require(covered >= lowest or not is_wide, detail, "Training errors are smaller than new ones.")
    require(
        lowest <= covered <= highest,
        detail,
        _likely_slip(margin, left_out) if len(X) > 1000 else "",
    )


@task(
    hint="Get held-out predictions with cross_val_predict. Which quantile of the errors' sizes?",
    why="Held-out errors give a margin with no normal curve, as they will again in lesson 07.",
    trials=_margin_trials,
    judge=_judge_margin,
)
def tested_margin(X: pd.DataFrame, y: pd.Series) -> float:
    folds = KFold(5, shuffle=True, random_state=0)
    held_out = cross_val_predict(LinearRegression(), X, y, cv=folds)
    return (y - held_out).abs().quantile(0.8)
