from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.feature_selection import RFE
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler

import helpers

from ..marking import (
    UP_DOWN_SAME,
    Trials,
    as_table,
    direction,
    prediction,
    reads_other_rows,
    reads_target,
    require,
    require_no_leak,
    task,
)
from ..parameters import Parameter, seed
from .scoring import SEALED_YEAR, model_r2, require_like, require_no_prices_known

DATA = "ames"
PARAMETERS = {"seed": seed(0), "questions": Parameter(5, 1, 9)}
_NUMBERS = ["area", "rooms", "quality", "condition", "year_built", "lot_area", "basement_area"]
_NUMBERS += ["garage_cars", "garage_area", "month_sold"]


def _houses() -> tuple[pd.DataFrame, pd.Series]:
    """With the notebook's own row labels, so that its columns line up with these."""
    houses = helpers.load_dataset(DATA).query(f"year_sold < {SEALED_YEAR}").dropna(subset=_NUMBERS)
    return houses, np.log(houses["price"])


@task(
    hint='The two columns are "area" and "rooms".',
    why="The area is strongly correlated with the number of rooms. The area per room hardly is.",
    trials=lambda _: {"the houses": (_houses()[0],)},
    experiments=(reads_target("price"), reads_other_rows),
    agree=partial(require_like, what="the area divided by the number of rooms"),
    mistakes={
        "That is upside down. Divide the area by the rooms.": lambda houses: (
            houses["rooms"] / houses["area"]
        )
    },
)
def room_size(houses: pd.DataFrame) -> pd.Series:
    return houses["area"] / houses["rooms"]


@prediction(
    options=UP_DOWN_SAME,
    outcome=direction(0.01),
    hint="Trees can learn their training rows by heart. What helps them to tell those rows apart?",
    why=(
        "Every house has its own random number, which helps the trees to memorise its price. "
        "That is no help with new houses, so importance is measured on held-out rows."
    ),
    digits=3,
)
def shuffled_in_training(houses: pd.DataFrame) -> pd.Series:
    houses = houses.query("year_sold < 2010")
    noise = np.random.default_rng(0).normal(size=len(houses))
    X = houses[["area", "quality", "year_built"]].assign(noise=noise)
    y = np.log(houses["price"])
    trees = HistGradientBoostingRegressor().fit(X, y)
    spoilt = X.assign(noise=np.random.default_rng(1).permutation(noise))
    return pd.Series({"training R²": trees.score(X, y), "shuffled": trees.score(spoilt, y)})


def _chosen(selector: Any, X: pd.DataFrame, y: pd.Series) -> set[str]:
    """Known by their values, which may have been scaled."""
    kept = as_table(clone(selector).fit_transform(X, y), X)
    require(kept.shape[1] == 3, f"it keeps {kept.shape[1]} columns, not three.")
    likeness = kept.apply(X.corrwith, method="spearman")
    require(
        (likeness.max() > 0.99).all(),
        "it returns new columns. Use a selector, such as RFE.",
        "That blends the columns, so the form would still need all ten.",
    )
    return set(likeness.idxmax())


def _judge_selector(selector: Any) -> None:
    houses, log_price = _houses()
    X = houses[_NUMBERS]
    require_no_leak(selector, X, log_price)
    chosen = _chosen(selector, X, log_price)
    require(
        chosen == _chosen(selector, X / X.std() ** 2, log_price),
        "it keeps other columns when I change their units.",
        "Your choice depends on the units.",
    )
    redrawn = log_price + (X / X.std())[["month_sold", "condition", "lot_area"]].sum(axis=1)
    require(
        chosen != _chosen(selector, X, redrawn),
        "it keeps the same three when I make the price depend on others. Let a step such as RFE "
        "choose when it is fitted.",
        "Your columns were chosen beforehand, where cross-validation can't test the choice.",
    )
    score = model_r2(make_pipeline(selector, LinearRegression()), X, log_price)
    require(score >= 0.75, f"a line on its three columns has a cross-validated R² of {score:.3f}.")


@task(
    hint="A pipeline can end in a selector. Put StandardScaler before RFE.",
    why="Scaling takes the units out of the choice, and the pipeline makes one step of two.",
    trials=lambda _: {"the ten numbers": ()},
    judge=_judge_selector,
    version=2,
)
def three_questions() -> Any:
    return make_pipeline(StandardScaler(), RFE(LinearRegression(), n_features_to_select=3))


def _fitted(_: pd.DataFrame) -> Trials:
    houses, log_price = _houses()
    X = houses[_NUMBERS]
    model = make_pipeline(SplineTransformer(), Ridge()).fit(X, log_price)
    return {
        "a year_built of 1950": (model, X, "year_built", 1950),
        "an area of 3,000": (model, X[:500], "area", 3000),
    }


@task(
    hint="X.assign(**{column: value}) is a copy with that column set to the value in every row.",
    why="That is one point of an effect curve, and it works for any model.",
    trials=_fitted,
    mistakes={
        "That is the prediction for one average house, not the average of the predictions.": (
            lambda model, X, column, value: model.predict(
                X.mean().to_frame().T.assign(**{column: value})
            ).item()
        ),
        "That predicts from X as it came, and never sets the column there.": (
            lambda model, X, column, value: model.predict(X).mean()
        ),
    },
)
def mean_prediction(model: Any, X: pd.DataFrame, column: str, value: float) -> float:
    return model.predict(X.assign(**{column: value})).mean()


def _judge_columns(columns: Any) -> None:
    houses, log_price = _houses()
    X = houses.drop(columns="price")
    require_no_leak(columns, X, log_price)
    require_no_prices_known(make_pipeline(columns, Ridge()), X, log_price)
    score = model_r2(make_pipeline(columns, Ridge()), X, log_price)
    require(score < 0.97, f"its R² is {score:.3f}.", "Your columns look the prices up.")
    require(score >= 0.91, f"with a ridge regression, its cross-validated R² is {score:.4f}.")


@task(
    hint=(
        "Build it like parts. Add year_remodelled and basement_finished to the numbers, and "
        "sale_condition and zoning to the labels."
    ),
    why="It is built like parts, with new columns such as the zoning and the year of remodelling.",
    trials=lambda _: {"the houses": ()},
    judge=_judge_columns,
    version=2,
)
def better_columns() -> Any:
    numbers = ["area", "quality", "condition", "year_built", "lot_area", "basement_area"]
    numbers += ["garage_cars", "year_remodelled", "basement_finished"]
    labels = ["neighbourhood", "kitchen_quality", "fireplace_quality", "sale_condition", "zoning"]
    levels = OneHotEncoder(min_frequency=10, handle_unknown="infrequent_if_exist")
    return make_column_transformer((SplineTransformer(), numbers), (levels, labels))
