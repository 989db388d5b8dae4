from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import helpers

from ..marking import NotYet, SealedTest, require, require_no_leak, task
from ..marking.sealed import Result
from ..parameters import Parameter
from ..reports.scoring import BOOSTER, LINEAR, MEAN, OURS, Scores
from .scoring import SEALED_YEAR, earlier_sales, require_no_prices_known

DATA = "ames"
PARAMETERS = {"validation_year": Parameter(2009, 2007, 2009)}
_RIVALS = {MEAN: MEAN, LINEAR: LINEAR, BOOSTER: "a default booster", OURS: "AdditiveModel"}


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
        "Start from lesson 13's additive model. Give the numbers an imputer and the labels a pool "
        "for unseen levels, and then add one idea at a time."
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

    def add_features(houses: pd.DataFrame) -> pd.DataFrame:
        # Buyers pay for finished space, wherever it is, and for how new the house is at the sale.
        space = houses["area"] + houses["basement_finished"]
        return houses.assign(space=space, age=houses["year_sold"] - houses["year_built"])

    # Sizes act by percentages. The rest get a curve as they are. A gap gets the median.
    sizes = ["area", "space", "lot_area"]
    numbers = ["quality", "condition", "age", "year_remodelled", "basement_area", "bathrooms"]
    numbers += ["basement_finished", "bedrooms", "garage_cars", "garage_area"]
    curves = make_pipeline(SimpleImputer(strategy="median"), SplineTransformer(n_knots=4))
    log_curves = make_pipeline(FunctionTransformer(np.log), curves)

    # Among the labels a gap means "none", so it stays a level.
    labels = ["neighbourhood", "zoning", "building_type", "exterior", "kitchen_quality"]
    labels += ["basement_quality", "fireplace_quality", "central_air", "sale_condition"]
    levels = OneHotEncoder(min_frequency=10, handle_unknown="infrequent_if_exist")

    columns = make_column_transformer(
        (log_curves, sizes), (curves, numbers), (levels, labels), sparse_threshold=0
    )

    # A few sales are far from any sensible price. Huber's is a ridge regression that they can't
    # steer, since it doesn't square the large errors. That also suits our score, the average miss.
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
    return Result(f"an average miss of ${errors['yours'].abs().mean():,.0f}", sentence, table)


sealed_test = SealedTest(
    entry=price_model,
    predict=_predict_sealed,
    judge=_judge_sealed,
    hint="When you have finished choosing, put price_model in place of the three dots.",
)
