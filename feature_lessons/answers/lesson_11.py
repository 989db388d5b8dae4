from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

import helpers

from ..marking import (
    NotYet,
    Trials,
    as_table,
    prediction,
    reads_other_rows,
    reads_target,
    require,
    require_no_leak,
    task,
)
from ..parameters import Parameter, seed
from .scoring import SEALED_YEAR, earlier_sales, require_like, require_values

DATA = "ames"
PARAMETERS = {
    "seed": seed(0),
    "last_year": Parameter(2009, 2007, SEALED_YEAR - 1),
    "rare": Parameter(10, 1, 200),
}


def _sales(_: pd.DataFrame) -> Trials:
    """In the copy, each neighbourhood has a price level drawn anew."""
    houses = earlier_sales()
    places, names = pd.factorize(houses["neighbourhood"])
    levels = np.random.default_rng(0).normal(12, 0.4, len(names))[places]
    price = houses["price"] * np.exp(levels - _local_means(houses))
    return {
        "the lesson's table": (houses,),
        "a copy with new prices": (houses.assign(price=price),),
    }


def _local_means(houses: pd.DataFrame) -> pd.Series:
    return np.log(houses["price"]).groupby(houses["neighbourhood"]).transform("mean")


def _judge_encoder(encoder: Any) -> None:
    houses = earlier_sales()
    labels, target = houses[["neighbourhood"]], np.log(houses["price"])
    require_no_leak(encoder, labels, target)
    counts = labels["neighbourhood"].value_counts()
    asked = pd.DataFrame(
        {"neighbourhood": [*counts.index, "Atlantis"]}, [*counts.index, "Atlantis"]
    )
    codes = as_table(encoder.fit(labels, target).transform(asked), asked)
    require_values(codes)
    is_common = (counts >= 20).reindex(codes.index, fill_value=False)
    require(
        not codes[is_common].duplicated().any(),
        "two common levels get the same values. Pool only those with fewer than 20 houses.",
    )
    require(
        len(codes.drop_duplicates()) == is_common.sum() + 1,
        f"it should tell apart {is_common.sum()} common levels and one pool, and it tells apart "
        f"{len(codes.drop_duplicates())} kinds. Pool the levels with fewer than 20 houses, and "
        "send unseen ones there too.",
        "Rare and unseen levels do not share one pool.",
    )


@task(
    hint='min_frequency sets the count, and handle_unknown="infrequent_if_exist" does the rest.',
    why="The rare levels share one column, and a level that was never seen joins them there.",
    trials=lambda _: {"the column neighbourhood": ()},
    judge=_judge_encoder,
)
def label_encoder() -> Any:
    return OneHotEncoder(min_frequency=20, handle_unknown="infrequent_if_exist")


def _require_ladder(steps: pd.Series, grades: pd.Series) -> None:
    require_values(steps)
    has_one = grades > 0
    require_like(steps[has_one], grades[has_one], "in equal steps from Po to Ex")
    require(
        steps[~has_one].max() < steps[has_one].min(),
        f"a house with no basement gets {steps[~has_one].max():g}, as good as some that have one.",
    )


@task(
    hint="map turns each label into its number, and leaves a gap as a gap. Then fillna fills it.",
    why="No basement is a step below the poorest one, and not an average basement.",
    trials=lambda _: {"the lesson's table": (earlier_sales(),)},
    experiments=(reads_target("price"), reads_other_rows),
    agree=_require_ladder,
    mistakes={
        "That gives a house with no basement a typical one.": lambda houses: (
            houses["basement_quality"].map({"Po": 1, "Fa": 2, "Gd": 4, "Ex": 5}).fillna(3)
        )
    },
)
def basement_steps(houses: pd.DataFrame) -> pd.Series:
    steps = {"Po": 1, "Fa": 2, "TA": 3, "Gd": 4, "Ex": 5}
    return houses["basement_quality"].map(steps).fillna(0)


_SHARES = ("a tenth", "nearly half", "nearly all")


@prediction(
    options=_SHARES,
    outcome=lambda r2: _SHARES[np.digitize(r2.item(), [0.3, 0.7])],
    hint="How many houses share each code? How much of that mean is the house's own price?",
    why="With about two houses to a code, half of each mean is the house's own price.",
    version=2,
)
def random_codes(houses: pd.DataFrame) -> pd.Series:
    log_price = np.log(houses["price"])
    codes = np.random.default_rng(0).integers(1500, size=len(log_price))
    return pd.Series({"R²": r2_score(log_price, log_price.groupby(codes).transform("mean"))})


def _follows(feature: pd.Series, means: pd.Series) -> bool:
    return feature.nunique() > 1 and feature.corr(means) > 0.9


def _judge_local(feature: pd.Series, houses: pd.DataFrame) -> None:
    require_values(feature)
    places, log_price = houses["neighbourhood"], np.log(houses["price"])
    usual = _local_means(houses)
    require(
        feature.median() < 2 * usual.median(),
        f"your middle value is {feature.median():,.0f}. Take np.log of the price first.",
        "Those are means of the price in dollars, and not of its log.",
    )
    if not _follows(feature, usual):
        require(
            not _follows(feature, _local_means(earlier_sales())),
            "yours still follows the old prices. Work out the means inside your function, from "
            "the table that it is given, and not beforehand.",
            "Your values do not come from the prices that I hand in.",
        )
        raise NotYet("yours does not follow the neighbourhoods' mean log prices.")
    within = feature - feature.groupby(places).transform("mean")
    mirror = (within * places.map(places.value_counts())).corr(log_price - usual)
    require(
        not mirror < -0.9,
        "within a neighbourhood, the dearer the house, the lower your value. A tree can read the "
        "price from that. Hold out whole folds.",
        "Leaving out only the row itself mirrors its price.",
    )


@task(
    hint="TargetEncoder's fit_transform does it. It takes a table of labels, and then the target.",
    why="Each house gets the mean of others, just as a house that is not yet sold would.",
    trials=_sales,
    experiments=(reads_target("price"),),
    judge=_judge_local,
    version=2,
)
def local_price(houses: pd.DataFrame) -> pd.Series:
    encoder = TargetEncoder(target_type="continuous", cv=KFold(5, shuffle=True, random_state=0))
    means = encoder.fit_transform(houses[["neighbourhood"]], np.log(houses["price"]))
    return pd.Series(means[:, 0], houses.index)


def _later_cars(_: pd.DataFrame) -> Trials:
    return {"the later cars": (helpers.load_dataset("auto_mpg")[200:].reset_index(drop=True),)}


@task(
    hint='Print the names that match. str.contains reads brackets as a pattern, and "|" as or.',
    why="Both spellings are in, and Volkswagen is out. Always read what a pattern matched.",
    trials=lambda _: {"the cars": (helpers.load_dataset("auto_mpg"),)},
    other_rows=_later_cars,
    experiments=(reads_target("mpg"), reads_other_rows),
    mistakes={
        'The letters "sw" are also in "volkswagen".': lambda cars: cars["car name"].str.contains(
            "sw|wagon"
        ),
        'The letters "sw" are also in "volkswagen", and one wagon has no "(sw)".': lambda cars: (
            cars["car name"].str.contains("sw")
        ),
        'One wagon has no "(sw)" in its name.': lambda cars: cars["car name"].str.endswith("(sw)"),
        'Most wagons say "(sw)", and not "wagon".': lambda cars: cars["car name"].str.contains(
            r"\bwagon"
        ),
    },
)
def is_wagon(cars: pd.DataFrame) -> pd.Series:
    names = cars["car name"]
    return names.str.contains("(sw)", regex=False) | names.str.contains("wagon")
