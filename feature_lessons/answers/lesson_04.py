import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from ..marking import UP_DOWN_SAME, direction, prediction, reads_target, require, task
from ..marking.published import Published
from ..parameters import Parameter, seed
from .scoring import fitted_r2, linear_r2, require_values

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


def _cubic_score(stores: pd.DataFrame, fitted: int, scored: int) -> float:
    parts = [*train_test_split(stores, test_size=0.25, random_state=1), stores]
    four = ["Price", "Age", "Income", "Advertising"]
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    model.fit(parts[fitted][four], parts[fitted]["Sales"])
    return model.score(parts[scored][four], parts[scored]["Sales"])


@task(
    hint="make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression()) is the model.",
    why="Print the training score too: the gap is what all those columns memorised.",
    trials=lambda stores: {
        "the lesson's table": (stores,),
        "its first 200 rows": (stores.iloc[:200],),
    },
    mistakes={
        "That is the training score, which every added column inflates.": lambda s: _cubic_score(
            s, 0, 0
        ),
        "That fits on every row, test rows included.": lambda s: _cubic_score(s, 2, 1),
        "That fits and scores on every row, so nothing is held out.": lambda s: _cubic_score(
            s, 2, 2
        ),
    },
)
def honest_score(stores: pd.DataFrame) -> float:
    four = ["Price", "Age", "Income", "Advertising"]
    train, test = train_test_split(stores, test_size=0.25, random_state=1)
    cubic = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    return cubic.fit(train[four], train["Sales"]).score(test[four], test["Sales"])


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
    trials=lambda stores: {
        "the lesson's table": (stores,),
        "its last 300 rows": (stores.iloc[100:],),
    },
    experiments=(reads_target("Sales"),),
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
