from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import helpers

from ..marking import prediction, reads_ahead, require, require_no_leak, task
from .scoring import FOLDS

DATA = "book_sales"


@task(
    hint='The blank is the name of a column, in quotes: "Hardcover".',
    why="A function works for any days, which a typed number would not.",
    tolerance=0.05,
    mistakes={
        "That is the mean of Paperback.": lambda books: books["Paperback"].mean(),
        "That is the median, the middle value.": lambda books: books["Hardcover"].median(),
    },
)
def mean_sales(books: pd.DataFrame) -> float:
    return books["Hardcover"].mean()


@prediction(
    options=("paperback", "hardcover"),
    outcome=lambda changes: changes.idxmax().split()[-1],
    hint="There is no way to know yet. Guess: it costs nothing.",
    why="A guess that misses is as useful as one that hits, so both count as done.",
    digits=1,
)
def jumpier(books: pd.DataFrame) -> pd.Series:
    changes = books.diff().abs().mean()
    return changes.rename(lambda kind: f"mean change in {kind.lower()}")


@task(
    hint="Add the two columns, and then call .shift(1), which moves each value one row down.",
    why="That is a feature: a column that is known in the morning, before the day's sales.",
    experiments=(reads_ahead("Paperback", "Hardcover", notice="1D"),),
    mistakes={
        "That is one kind of book only: Hardcover.": lambda books: books["Hardcover"].shift(1),
        "That is one kind of book only: Paperback.": lambda books: books["Paperback"].shift(1),
        "Only Hardcover is shifted. Put brackets round the sum.": lambda books: (
            books["Paperback"] + books["Hardcover"].shift(1)
        ),
        "A zero says that nothing was sold before the first day. Leave it empty.": lambda books: (
            books.shift(1).sum(axis=1)
        ),
    },
)
def sold_yesterday(books: pd.DataFrame) -> pd.Series:
    return (books["Paperback"] + books["Hardcover"]).shift(1)


def _judge_neighbours(model: Any) -> None:
    cars = helpers.load_dataset("auto_mpg")
    X, mpg = cars[["weight", "model year"]], cars["mpg"]
    in_pounds, in_tons = (
        cross_val_predict(model, table, mpg, cv=FOLDS) for table in (X, X / [2000, 1])
    )
    require(
        np.abs(in_pounds - in_tons).mean() < 0.1,
        "its predictions change when weight is given in tons instead of pounds.",
        "Your model does not scale its features by the rows that it is fitted to.",
    )
    require_no_leak(model, X, mpg)

    def is_like(neighbours: int) -> bool:
        scaled = make_pipeline(StandardScaler(), KNeighborsRegressor(neighbours))
        return np.abs(in_pounds - cross_val_predict(scaled, X, mpg, cv=FOLDS)).mean() < 0.1

    require(
        is_like(10),
        "its predictions are not those of the ten nearest cars, on standardised features.",
        "That averages five neighbours, the default. Set n_neighbors." if is_like(5) else "",
    )


@task(
    hint="make_pipeline takes the steps in order. KNeighborsRegressor has a setting, n_neighbors.",
    why="With weight in pounds or in tons, it predicts the same: that is what scaling is for.",
    trials=lambda _: {"the cars": ()},
    judge=_judge_neighbours,
)
def ten_neighbours() -> Any:
    return make_pipeline(StandardScaler(), KNeighborsRegressor(n_neighbors=10))
