from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import helpers

from ..marking import (
    NotYet,
    SealedTest,
    Trials,
    prediction,
    reads_other_rows,
    reads_target,
    require,
    require_no_leak,
    task,
)
from ..marking.sealed import Result
from ..parameters import Parameter
from ..reports.scoring import BOOSTER, LINEAR, MEAN, OURS, Scores
from .scoring import SEALED_YEAR, earlier_sales, require_no_prices_known

DATA = "ames"
PARAMETERS = {"validation_year": Parameter(2009, 2007, 2009)}
_RIVALS = {MEAN: MEAN, LINEAR: LINEAR, BOOSTER: "a default booster", OURS: "AdditiveModel"}


@task(
    hint="Two columns hold the years that it needs: year_sold and year_remodelled.",
    why="It counts back from each house's own sale, so it means the same in any year.",
    trials=lambda _: {"the lesson's table": (earlier_sales(),)},
    other_rows=lambda _: {"the sales of 2008": (earlier_sales().query("year_sold == 2008"),)},
    experiments=(reads_target("price"), reads_other_rows),
    mistakes={
        "That is the age of the house.": lambda houses: houses["year_sold"] - houses["year_built"],
        "That is the wrong way round.": lambda houses: (
            houses["year_remodelled"] - houses["year_sold"]
        ),
        "That counts back from 2010, and not from the sale.": lambda houses: (
            SEALED_YEAR - houses["year_remodelled"]
        ),
    },
)
def years_since_work(houses: pd.DataFrame) -> pd.Series:
    return houses["year_sold"] - houses["year_remodelled"]


def _change(slopes: pd.Series) -> str:
    before, after = slopes
    return (
        "same" if np.isclose(after, before, rtol=0.01) else "lower" if after < before else "higher"
    )


@prediction(
    options=("higher", "lower", "same"),
    outcome=_change,
    hint="How large must the weight be in the new units? What does the penalty charge for it?",
    why=(
        "The same effect now needs a weight 1,000 times as large, so the penalty bites harder. "
        "That is why columns are put on one scale before a ridge."
    ),
)
def ridge_and_units(sales: pd.DataFrame) -> pd.Series:
    slopes = {}
    for name, unit in {"in square feet": 1, "in thousands": 1000}.items():
        model = Ridge(alpha=100).fit(sales[["area"]] / unit, sales["price"])
        slopes[f"dollars per square foot, fitted {name}"] = model.coef_[0] / unit
    return pd.Series(slopes)


def _rough_prices(_: pd.DataFrame) -> Trials:
    sales = earlier_sales()
    return {
        "prices guessed from the area": (sales["price"], 131.7 * sales["area"]),
        "prices guessed from the quality": (sales["price"], 26_317.0 * sales["quality"]),
    }


@task(
    hint="Compare the size of each miss with a tenth of the price. Then take the mean of that.",
    why="The mean of a column of True and False is the share that is true.",
    trials=_rough_prices,
    mistakes={
        "That counts every prediction that is too high. Take the size of the miss.": (
            lambda actual, predicted: (actual - predicted <= actual / 10).mean()
        ),
        "That is a count, and not a share.": lambda actual, predicted: (
            (actual - predicted).abs() <= actual / 10
        ).sum(),
        "That is a tenth of the prediction, and not of the price.": lambda actual, predicted: (
            (actual - predicted).abs() <= predicted / 10
        ).mean(),
    },
)
def within_a_tenth(actual: pd.Series, predicted: pd.Series) -> float:
    return ((actual - predicted).abs() <= actual / 10).mean()


def _prices(model: Any, rows: pd.DataFrame) -> np.ndarray:
    return np.asarray(model.predict(rows), float).reshape(len(rows))


def _awkward(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The same houses with one column spoilt: by a gap, and if it holds labels, by a new one."""
    labels, spoilt = rows.select_dtypes(exclude="number"), {}
    for name, column in rows.items():
        spoilt[f"a gap in {name}"] = rows.assign(**{str(name): column.mask([True] * len(rows))})
        if name in labels:
            spoilt[f"an unseen label in {name}"] = rows.assign(**{str(name): "Unseen"})
    return spoilt | {"a later year_sold": rows.assign(year_sold=SEALED_YEAR)}


def _require_sturdy(model: Any, rows: pd.DataFrame) -> None:
    usual = _prices(model, rows)
    for fault, spoilt in _awkward(rows).items():
        try:
            change = np.median(_prices(model, spoilt) / usual)
        except (ValueError, TypeError, KeyError) as error:
            said = str(error).splitlines()[0]
            raise NotYet(f"{fault} raises: {said}", "New rows can break your model.") from None
        require(
            1 / 3 < change < 3,
            f"{fault} multiplies its prices by {change:.2g}.",
            "One odd cell sends your model far off.",
        )


def _judge_model(model: Any) -> None:
    sales = earlier_sales()
    X, price = sales.drop(columns="price"), sales["price"]
    is_late = X["year_sold"] == SEALED_YEAR - 1
    predicted = _prices(model.fit(X[~is_late], price[~is_late]), X[is_late])
    require(np.isfinite(predicted).all(), "some of its predictions are not numbers.")
    require(
        np.median(predicted) > 1000,
        f"its middle prediction is {np.median(predicted):.1f}. Use TransformedTargetRegressor.",
        "Your model does not predict in dollars.",
    )
    miss = np.abs(price[is_late] - predicted).mean()
    require(miss < 40_000, f"it is off by ${miss:,.0f} on average, which a plain line betters.")
    require(miss > 5_000, f"it is off by just ${miss:,.0f}.", "Your model looks the prices up.")
    _require_sturdy(model, X[is_late][:9])
    require_no_leak(model, X[:700], price[:700])
    require_no_prices_known(model, X, price)


@task(
    hint=(
        "model_on(chosen, curves) is the lesson's ridge model. Add a column that it never tried, "
        "such as zoning, and keep it if the gain is larger than its margin."
    ),
    why="It predicts dollars, and copes with a gap or an unseen label in any column.",
    trials=lambda _: {"the sales of 2009": ()},
    judge=_judge_model,
    version=2,
)
def price_model() -> Any:
    from sklearn.compose import TransformedTargetRegressor, make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import HuberRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, SplineTransformer

    # The lesson's finalist, in one piece.
    def add_features(houses: pd.DataFrame) -> pd.DataFrame:
        basement = houses[["basement_area", "basement_finished"]].copy()
        basement[houses["basement_quality"].isna()] = 0
        return houses.assign(
            basement_area=basement["basement_area"],
            log_area=np.log(houses["area"]),
            log_lot=np.log(houses["lot_area"]),
            log_space=np.log(houses["area"] + basement["basement_finished"]),
            age=houses["year_sold"] - houses["year_built"],
        )

    # Each number gets a curve. A gap that is left means "unknown", and gets the median.
    numbers = ["log_area", "quality", "age", "condition", "log_lot", "basement_area"]
    numbers += ["log_space", "garage_cars"]
    curves = make_pipeline(SimpleImputer(strategy="median"), SplineTransformer())

    # Among the labels a gap means "none", so it stays a level.
    labels = ["neighbourhood", "basement_quality", "kitchen_quality", "fireplace_quality"]
    labels += ["central_air"]
    levels = OneHotEncoder(min_frequency=10, handle_unknown="infrequent_if_exist")

    columns = make_column_transformer((curves, numbers), (levels, labels), sparse_threshold=0)
    robust = HuberRegressor(alpha=1, max_iter=2000)
    model = make_pipeline(FunctionTransformer(add_features), columns, robust)
    return TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp)


def _split() -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    sales = helpers.load_dataset("ames")
    return sales.drop(columns="price"), sales["price"], sales["year_sold"] >= SEALED_YEAR


def _predict_sealed(model: Any) -> np.ndarray:
    X, price, is_sealed = _split()
    return _prices(model.fit(X[~is_sealed], price[~is_sealed]), X[is_sealed])


@cache
def _rivals() -> Scores:
    X, price, is_sealed = _split()
    split = np.flatnonzero(~is_sealed), np.flatnonzero(is_sealed)
    return Scores.of(X, price.astype(float), [split], np.arange(len(X)))


def _judge_sealed(predictions: np.ndarray) -> Result:
    rivals = _rivals()
    actual = rivals.actual
    errors = rivals.errors[list(_RIVALS)].assign(yours=actual - predictions)
    scores = replace(rivals, errors=errors).table()
    gains = errors[BOOSTER].abs() - errors["yours"].abs()
    side = "less" if gains.mean() > 0 else "more"
    sureness = (
        "that is a clear gap" if abs(gains.mean()) > 2 * gains.sem() else "that could be luck"
    )
    sentence = (
        f"On the {len(actual)} sales of {SEALED_YEAR}, you miss by ${abs(gains.mean()):,.0f} {side}"
        f" than the booster, give or take ${2 * gains.sem():,.0f}: {sureness}."
    )
    table = scores.rename(index=_RIVALS, columns={"average miss": "average miss ($)"})
    miss = errors["yours"].abs().mean()
    return Result(miss, f"an average miss of ${miss:,.0f}", sentence, table)


sealed_test = SealedTest(
    lesson="14",
    entry=price_model,
    predict=_predict_sealed,
    judge=_judge_sealed,
    hint="When you have finished choosing, put price_model in place of the three dots.",
)
