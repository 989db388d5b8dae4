from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, SplineTransformer

import helpers

from ..marking import (
    UP_DOWN_SAME,
    direction,
    prediction,
    reads_other_rows,
    reads_target,
    require,
    require_no_leak,
    task,
)
from ..parameters import Parameter, seed
from .scoring import linear_r2, model_r2, require_like, require_values

DATA = "concrete"
PARAMETERS = {"seed": seed(0), "knots": Parameter(5, 2, 30), "old_age": Parameter(730, 400, 3650)}
_NO_LEAK = (reads_target("strength"), reads_other_rows)
_MOST_FALL = 0.05  # in R²; columns made from the recipe alone lose about 0.01


@np.errstate(divide="ignore")
def _bare_log(concrete: pd.DataFrame) -> pd.Series:
    return np.log(concrete["slag"])


@task(
    hint="The log of 1 is 0. Add to the slag before you take its log, not after.",
    why="np.log1p does both steps. The 1 is a choice, and means more in tonnes than in grams.",
    experiments=_NO_LEAK,
    agree=partial(require_like, what="the log of one more than the slag"),
    mistakes={
        "That adds the 1 after the log. Add it inside the brackets.": lambda concrete: (
            _bare_log(concrete) + 1
        ),
        "That leaves out the 1, and the log of zero is minus infinity.": _bare_log,
    },
)
def log_slag(concrete: pd.DataFrame) -> pd.Series:
    return np.log(concrete["slag"] + 1)


@task(
    hint="Divide the cement by the sum of cement, slag and fly_ash.",
    why="Double every ingredient and it stays the same, as the strength would.",
    experiments=_NO_LEAK,
    agree=partial(require_like, what="the cement divided by all three binders"),
    mistakes={
        "That is the share of the whole mix, not of the binder.": lambda concrete: (
            concrete["cement"] / concrete.loc[:, "cement":"fine_aggregate"].sum(axis=1)
        ),
        "That is upside down. Divide the cement by the binder.": lambda concrete: concrete.eval(
            "(cement + slag + fly_ash) / cement"
        ),
        "Put the sum of the binders in brackets.": lambda concrete: concrete.eval(
            "cement / cement + slag + fly_ash"
        ),
    },
)
def cement_share(concrete: pd.DataFrame) -> pd.Series:
    return concrete["cement"] / (concrete["cement"] + concrete["slag"] + concrete["fly_ash"])


def _judge_curve(curve: Any) -> None:
    concrete = helpers.load_dataset("concrete")
    X, strength = concrete.drop(columns="strength"), concrete["strength"]
    require_no_leak(curve, X[["age"]], strength)
    columns = make_column_transformer((curve, ["age"]), remainder="passthrough")
    model = make_pipeline(columns, LinearRegression())
    score = model_r2(model, X, strength)
    require(score >= 0.81, f"its cross-validated R² is {score:.3f}.", "It does not bend enough.")
    old = model.fit(X, strength).predict(X.assign(age=3650)).mean()
    require(
        30 < old < 90,
        f"it gives the average mix {old:,.0f} MPa at ten years.",
        "It runs wild beyond the ages that it has seen.",
    )


@task(
    hint="Chain the log and a curve with make_pipeline, and see that the curve is held level.",
    why="The log suits the early rise, and by default a spline stays level past its last knot.",
    trials=lambda _: {"the concrete": ()},
    judge=_judge_curve,
)
def age_curve() -> Any:
    return make_pipeline(FunctionTransformer(np.log), SplineTransformer(n_knots=4))


@prediction(
    options=UP_DOWN_SAME,
    outcome=direction(0.002),
    hint='A tree asks "is the age above 14 days?". What would it ask about the log?',
    why="A tree uses only the order of a column's values, and a log leaves the order as it was.",
    digits=3,
)
def logs_for_trees(concrete: pd.DataFrame) -> pd.Series:
    X, strength = concrete.drop(columns="strength"), concrete["strength"]
    folds, scores = KFold(5, shuffle=True, random_state=0), {}
    for name, table in {"R² with age": X, "with its log": X.assign(age=np.log(X["age"]))}.items():
        predicted = cross_val_predict(HistGradientBoostingRegressor(), table, strength, cv=folds)
        scores[name] = r2_score(strength, predicted)
    return pd.Series(scores)


def _redrawn_strength(concrete: pd.DataFrame) -> pd.Series:
    """What a sober model explains stays, and the rest is dealt out afresh among the samples."""
    X, strength = concrete.drop(columns="strength"), concrete["strength"]
    columns = np.column_stack([X, np.log1p(X), three_features.solve(concrete)])
    explained = LinearRegression().fit(columns, strength).predict(columns)
    return pd.Series(explained + np.random.default_rng(0).permutation(strength - explained))


def _judge_three(features: pd.DataFrame, concrete: pd.DataFrame) -> None:
    require(features.shape[1] <= 3, f"you return {features.shape[1]} columns.")
    require_values(features)
    mixes = concrete.groupby(list(concrete.loc[:, "cement":"fine_aggregate"])).ngroup()
    score = linear_r2(features, concrete["strength"], groups=mixes)
    require(score >= 0.785, f"its R² on new mixes is {score:.3f}.")
    redrawn = linear_r2(features, _redrawn_strength(concrete), groups=mixes)
    require(
        redrawn > score - _MOST_FALL,
        f"its R² falls from {score:.3f} to {redrawn:.3f} when I draw each sample's luck anew. "
        "Build your columns from the ingredients and the age alone.",
        "Your columns have seen the strengths beforehand.",
    )


@task(
    hint="Two columns nearly got there. They treat cement, slag and fly ash as if all were alike.",
    why="Three columns that an engineer can name do what eight raw ones could not.",
    trials=lambda concrete: {"the mixes, with real and with redrawn strengths": (concrete,)},
    experiments=_NO_LEAK,
    judge=_judge_three,
    version=2,
)
def three_features(concrete: pd.DataFrame) -> pd.DataFrame:
    binder = concrete["cement"] + concrete["slag"] + concrete["fly_ash"]
    ratio, share = concrete["water"] / binder, concrete["cement"] / binder
    return pd.DataFrame({"age": np.log(concrete["age"]), "ratio": np.log(ratio), "share": share})
