from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import helpers

from ..marking import UP_DOWN_SAME, Trials, direction, prediction, reads_target, require, task
from ..marking.leaks import Baseline
from ..marking.published import Published
from ..parameters import Parameter, seed
from .scoring import fitted_r2, linear_r2, require_values

DATA = "carseats"
PRICES = ["Price", "CompPrice"]
PARAMETERS = {
    "seed": seed(0),
    "test_size": Parameter(0.25, 0.05, 0.8),
    "max_power": Parameter(5, 2, 8),
}
# The article gives neither its split nor its outlier rule, so its scores can only be bracketed.
PUBLISHED = {
    "full_r2": Published(
        "Training R², all features", 0.88, bracket=True, digits=3, depends_on=("seed", "test_size")
    ),
    "full_rmse": Published(
        "Training RMSE, all features",
        0.96,
        bracket=True,
        digits=3,
        depends_on=("seed", "test_size"),
    ),
    "reduced_r2": Published(
        "Training R² without CompPrice",
        0.7343,
        bracket=True,
        digits=3,
        depends_on=("seed", "test_size"),
    ),
    "pairs": Published("Pairs of features", 45),
    "pairs_r2": Published(
        "Training R² with two products",
        0.74,
        bracket=True,
        digits=3,
        depends_on=("seed", "test_size"),
    ),
    "power_r2": Published(
        "Training R² with our best power too",
        0.743,
        bracket=True,
        digits=3,
        depends_on=("seed", "test_size", "max_power"),
    ),
}


def _r2(stores: pd.DataFrame, *columns: str) -> float:
    table = stores.assign(product=stores["Price"] * stores["Age"])
    return fitted_r2(table, table, list(columns), "Sales")


def _gain_on_training_rows(stores: pd.DataFrame) -> float:
    train, _ = train_test_split(stores, test_size=0.25, random_state=0)
    return price_age_gain.solve(train)


def _gain_within_folds(stores: pd.DataFrame) -> float:
    X = stores[["Price", "Age"]].assign(product=stores["Price"] * stores["Age"])
    scores = helpers.ablation(LinearRegression(), X, stores["Sales"], [["Price", "Age"], [*X]])
    return scores["train_r2"].diff().iloc[-1]


@task(
    hint="The new column is Price times Age. The gain is the score after, minus the score before.",
    why="The product gives the line for price a different slope at each age.",
    mistakes={
        "That is the new R². Subtract the old one.": lambda s: _r2(s, "Price", "Age", "product"),
        "That is before minus after.": lambda s: (
            _r2(s, "Price", "Age") - _r2(s, "Price", "Age", "product")
        ),
        "You replaced Price and Age with their product. Keep them in beside it.": lambda s: (
            _r2(s, "product") - _r2(s, "Price", "Age")
        ),
        "A sum gives a linear model nothing that it lacked. Multiply.": lambda _: 0,
        "That fits the walkthrough's training rows alone. Use every row.": _gain_on_training_rows,
        "ablation averages over its folds' training rows. Fit every row once.": _gain_within_folds,
    },
)
def price_age_gain(stores: pd.DataFrame) -> float:
    two, sales = stores[["Price", "Age"]], stores["Sales"]
    three = two.assign(product=stores["Price"] * stores["Age"])
    before = LinearRegression().fit(two, sales).score(two, sales)
    after = LinearRegression().fit(three, sales).score(three, sales)
    return after - before


@prediction(
    options=UP_DOWN_SAME,
    outcome=direction(margin=0.01),
    hint="What would the training R² be with only as many stores as coefficients?",
    why=(
        "With fewer rows for each coefficient, more of the noise can be fitted. Taking rows away "
        "flatters a training score just as adding columns does, while the model gets worse."
    ),
)
def fewer_stores(stores: pd.DataFrame) -> pd.Series:
    table = pd.get_dummies(stores.drop(columns="CompPrice"), drop_first=True, dtype=float)
    X, sales = table.drop(columns="Sales").to_numpy(), table["Sales"].to_numpy()
    samples = np.random.default_rng(0).permutation(len(X))[: len(X) // 25 * 25].reshape(-1, 25)
    small = [
        LinearRegression().fit(X[rows], sales[rows]).score(X[rows], sales[rows]) for rows in samples
    ]
    whole = LinearRegression().fit(X, sales).score(X, sales)
    return pd.Series({"training R² on all stores": whole, "on 25, on average": np.mean(small)})


FOUR = ("Price", "Age", "Income", "Advertising")
NUMERIC = ("CompPrice", "Income", "Advertising", "Population", "Price", "Age", "Education")


def _cubic_score(
    stores: pd.DataFrame,
    fitted: str = "train",
    scored: str = "test",
    columns: Sequence[str] = FOUR,
    degree: int = 3,
    random_state: int = 1,
    measure: Callable[..., float] = r2_score,
) -> float:
    train, test = train_test_split(stores, test_size=0.25, random_state=random_state)
    parts = {"train": train, "test": test, "all": stores}
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree), LinearRegression())
    model.fit(parts[fitted][list(columns)], parts[fitted]["Sales"])
    return measure(parts[scored]["Sales"], model.predict(parts[scored][list(columns)]))


_SLIPS: dict[str, dict[str, Any]] = {
    "That is the training score, which every added column inflates.": {"scored": "train"},
    "That fits on every row, test rows included.": {"fitted": "all"},
    "That fits and scores on every row, so nothing is held out.": {
        "fitted": "all",
        "scored": "all",
    },
    "That fits on the test rows, and scores on them too.": {"fitted": "test"},
    "That is another split. Make your own, with random_state=1.": {"random_state": 0},
    "That stops at degree 2. Use PolynomialFeatures(3).": {"degree": 2},
    "That has no products or powers. Add PolynomialFeatures(3).": {"degree": 1},
    "Those are the first four numeric columns. Use the list `four`.": {"columns": NUMERIC[:4]},
    "That uses all seven numeric columns. Use the list `four`.": {"columns": NUMERIC},
    "r2_score takes the actual values first, and then the predictions.": {
        "measure": lambda actual, predicted: r2_score(predicted, actual)
    },
}


@task(
    hint=(
        "make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression()) is the model. "
        "Fit it on one part of the split, and score it on the other."
    ),
    why=(
        "The score to report is the one on the test rows. The training score is higher, and the "
        "gap is what all those columns memorised."
    ),
    other_rows=lambda stores: {"its first 200 rows": (stores.iloc[:200],)},
    mistakes={words: partial(_cubic_score, **slip) for words, slip in _SLIPS.items()},
)
def honest_score(stores: pd.DataFrame) -> float:
    four = ["Price", "Age", "Income", "Advertising"]
    train, test = train_test_split(stores, test_size=0.25, random_state=1)
    cubic = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return cubic.fit(train[four], train["Sales"]).score(test[four], test["Sales"])


def _old_and_new_stores(stores: pd.DataFrame) -> Trials:
    """The new stores follow the same rule as the old, with prices and luck of their own."""
    random = np.random.default_rng(0)
    X = pd.get_dummies(stores.drop(columns="Sales"), drop_first=True)
    rule = LinearRegression().fit(X, stores["Sales"])
    prices = stores[PRICES].sample(frac=1, random_state=0).to_numpy()
    new = stores.copy()
    luck = random.permutation(stores["Sales"] - rule.predict(X))
    new[PRICES] = X[PRICES] = prices + random.integers(-5, 6, prices.shape)
    new["Sales"] = rule.predict(X) + luck
    return {"the lesson's table": (stores,), f"{len(new)} made-up stores": (new,)}


def _follows_the_prices(feature: Callable[..., pd.Series], stores: pd.DataFrame) -> None:
    swapped = stores.assign(**{name: stores[name].to_numpy()[::-1] for name in PRICES})
    after = feature(swapped)[::-1].set_axis(stores.index)
    moved = Baseline(lambda: feature(stores)).first_move(after, np.full(len(stores), True))
    require(
        not moved,
        "I moved each row's two prices to a store with other Sales and other features, "
        f"and {moved}.",
        "Build your column from the two prices alone, as they are in stores.",
    )


def _judge_column(column: pd.Series, stores: pd.DataFrame) -> None:
    require_values(column)
    table = stores.assign(yours=column)
    score = linear_r2(table[["ShelveLoc", "yours"]], stores["Sales"])
    both = linear_r2(stores[["ShelveLoc", "Price", "CompPrice"]], stores["Sales"])
    require(score <= both + 0.05, "it scores too well to come from the two prices alone.")
    require(score >= both - 0.03, f"it scores {score:.3f}, and the two prices score {both:.3f}.")


@task(
    hint="What does a shopper do with two prices?",
    why="Shoppers compare, so what matters is how our price stands against the other.",
    trials=_old_and_new_stores,
    experiments=(reads_target("Sales"), _follows_the_prices),
    version=2,
    judge=_judge_column,
    mistakes={
        "A product is high when both prices are, but they pull sales in opposite directions.": (
            lambda stores: stores["Price"] * stores["CompPrice"]
        ),
        "A sum is high when both prices are, but they pull sales in opposite directions.": (
            lambda stores: stores["Price"] + stores["CompPrice"]
        ),
    },
)
def one_price(stores: pd.DataFrame) -> pd.Series:
    return stores["Price"] - stores["CompPrice"]
