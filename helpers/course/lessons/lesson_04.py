import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from ..marking import exercise
from ..parameters import Parameter, seed
from ..published import Published
from ..scoring import cv_r2, fitted_r2

DATA = "carseats"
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
        "Training R² with the best power too",
        0.743,
        bracket=True,
        digits=3,
        depends_on=("seed", "test_size", "max_power"),
    ),
}


def _r2(stores: pd.DataFrame, *columns: str) -> float:
    table = stores.assign(product=stores["Price"] * stores["Age"])
    return fitted_r2(table, table, list(columns), "Sales")


@exercise(
    hint="Fit twice, the second time with a third column Price * Age, and subtract the scores.",
    why="It is small, and it could not have been negative.",
    tolerance=0.00006,
    mistakes={
        "That is the new R². Subtract the old one.": lambda s: _r2(s, "Price", "Age", "product"),
        "You replaced Price and Age with their product. Keep them in beside it.": lambda s: (
            _r2(s, "product") - _r2(s, "Price", "Age")
        ),
    },
)
def price_age_gain(stores: pd.DataFrame) -> float:
    two = stores[["Price", "Age"]]
    three = two.assign(product=stores["Price"] * stores["Age"])
    before = LinearRegression().fit(two, stores["Sales"]).score(two, stores["Sales"])
    return LinearRegression().fit(three, stores["Sales"]).score(three, stores["Sales"]) - before


@exercise(
    hint="What is the worst that least squares could do with the new column?",
    why="Some of the noise always lines up with the errors by chance.",
    mistakes={
        "That is what tends to happen to the held-out score. On its training rows, the "
        "fit can always ignore the column, so it never loses.": lambda _: "down",
        "That would need a coefficient of exactly zero. Chance "
        "always offers a little more.": lambda _: "same",
    },
)
def noise_column(stores: pd.DataFrame) -> str:
    plain = stores[["Price"]]
    noisy = plain.assign(noise=np.random.default_rng(0).normal(size=len(stores)))
    r2 = [
        LinearRegression().fit(X, stores["Sales"]).score(X, stores["Sales"]) for X in (plain, noisy)
    ]
    return "up" if r2[1] > r2[0] else "down"


def _cubic_training_score(stores: pd.DataFrame) -> float:
    train = train_test_split(stores, test_size=0.25, random_state=1)[0]
    X = train[["Price", "Age", "Income", "Advertising"]]
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return model.fit(X, train["Sales"]).score(X, train["Sales"])


@exercise(
    hint=(
        "make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression()), fitted on one"
        " part and scored on the other."
    ),
    why="Compare the training score: the gap is what all those columns memorised.",
    tolerance=0.002,
    mistakes={
        "That is the training score, which every added column "
        "inflates. Score the test rows.": _cubic_training_score
    },
)
def honest_score(stores: pd.DataFrame) -> float:
    four = ["Price", "Age", "Income", "Advertising"]
    fit_rows, held_rows = train_test_split(stores, test_size=0.25, random_state=1)
    cubic = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return cubic.fit(fit_rows[four], fit_rows["Sales"]).score(held_rows[four], held_rows["Sales"])


def _judge_column(stores: pd.DataFrame, answer: np.ndarray) -> str:
    if not np.isfinite(answer).all():
        return "Every store needs a finite value."
    table = stores.assign(yours=answer)
    score = cv_r2(table, ["ShelveLoc", "yours"], "Sales")
    both = cv_r2(table, ["ShelveLoc", "Price", "CompPrice"], "Sales")
    if score > both + 0.05:
        return "That is too good to come from the two prices. Did Sales or another column get in?"
    return "" if score >= both - 0.03 else f"That scores {score:.3f}; both prices give {both:.3f}."


@exercise(
    hint="What does a shopper do with two prices?",
    why="Shoppers compare, so what matters is how our price stands against the other.",
    judge=_judge_column,
    mistakes={
        "A product is high when both prices are high. But they "
        "pull sales in opposite directions.": lambda s: s["Price"] * s["CompPrice"],
        "A sum is high when both prices are high. But they pull "
        "sales in opposite directions.": lambda s: s["Price"] + s["CompPrice"],
    },
)
def one_price(stores: pd.DataFrame) -> pd.Series:
    return stores["Price"] - stores["CompPrice"]
