from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import (
    KFold,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline

import helpers

from ..marking import (
    Trials,
    prediction,
    reads_target,
    require,
    task,
)
from ..marking.published import Published
from ..parameters import Parameter, seed
from .scoring import model_r2, noise, require_values

DATA = "auto_mpg"
PARAMETERS = {
    "seed": seed(0),
    "test_size": Parameter(0.2, 0.05, 0.9),
    "relevance": Parameter(0.5, 0, 1),
    "pair_threshold": Parameter(0.8, 0, 1),
    "threshold": Parameter(0.9, 0, 1),
}
PUBLISHED = {
    "shape": Published("Rows and columns", [398, 9]),
    "numeric_shape": Published("Rows and numeric columns", [398, 8]),
    "fill": Published("Mean horsepower, used to fill gaps", 104.4694, 5e-05, 4, printed=False),
    "relevant": Published(
        "Features with |r| above 0.5 against mpg",
        "weight, displacement, cylinders, horsepower, model year, origin",
        printed=False,
        depends_on=("relevance",),
    ),
    "pairs": Published("Pairs above 0.8", 6, printed=False, depends_on=("pair_threshold",)),
    "top_pair": Published("Largest r between features", 0.9507, 5e-05, 4, printed=False),
    "dropped": Published(
        "Dropped at 0.9", "displacement, weight", printed=False, depends_on=("threshold",)
    ),
}


def _numbers(raw: pd.DataFrame) -> pd.DataFrame:
    horsepower = pd.to_numeric(raw["horsepower"], errors="coerce")
    return raw.assign(horsepower=horsepower).drop(columns="car name")


def _thresholds(raw: pd.DataFrame) -> Trials:
    features = _numbers(raw).drop(columns="mpg")
    return {f"the features, at {cut}": (features, cut) for cut in (0.55, 0.4, 0.9)}


@task(
    hint="A correlation of -0.6 is as strong as one of 0.6. Each pair is in the matrix twice.",
    why="Some of those pairs are negative, and they repeat each other just as much.",
    trials=_thresholds,
    mistakes={
        "You missed the negative correlations. Use |r|.": lambda table, cut: np.triu(
            table.corr() > cut, 1
        ).sum(),
        "You counted each pair twice, once on each side of the diagonal.": lambda table, cut: (
            2 * np.triu(table.corr().abs() > cut, 1).sum()
        ),
    },
)
def count_pairs(table: pd.DataFrame, threshold: float) -> float:
    strength = table.corr().abs()
    cells_above = (strength > threshold).sum().sum()
    off_diagonal = cells_above - table.shape[1]
    return off_diagonal / 2


@prediction(
    options=("none", "one", "two", "more"),
    outcome=lambda kept: ["none", "one", "two", "more", "more"][int(kept.item())],
    hint="Look at the heat map again. Which column is furthest left?",
    why=(
        "The article's matrix includes the target, and mpg is its first column. So each of the "
        "four is dropped for resembling the very thing that we want to predict."
    ),
    digits=0,
)
def lower_threshold(raw: pd.DataFrame) -> pd.Series:
    table = raw.assign(horsepower=pd.to_numeric(raw["horsepower"], errors="coerce"))
    strength = table.corr(numeric_only=True).abs()
    is_dropped = pd.Series(np.triu(strength > 0.75, 1).any(axis=0), strength.columns)
    kept = ~is_dropped[["cylinders", "displacement", "horsepower", "weight"]]
    return pd.Series({"measures of bulk that are kept": kept.sum()})


def _splits(raw: pd.DataFrame) -> Trials:
    cars = _numbers(raw)
    cars.loc[::9, "horsepower"] = np.nan
    random_split = train_test_split(cars, test_size=0.2, random_state=1)
    weak = cars[cars["cylinders"] <= 4]
    return {
        "a random split": tuple(random_split[::-1]),
        "a split of the small cars": tuple(train_test_split(weak, random_state=1)[::-1]),
    }


def _learns_from_training_only(fill: Any, test: pd.DataFrame, train: pd.DataFrame) -> None:
    gaps, before = test["horsepower"].isna(), fill(test, train)
    require_values(before)
    row = gaps.idxmax()

    def moved(after: pd.Series) -> bool:
        return not np.allclose(before[gaps], after[gaps])

    after = fill(test.eval("horsepower = 3 * horsepower"), train)
    require(
        not moved(after),
        f"I tripled the other test cars' horsepower, and your fill for row {row} went from "
        f"{before[row]:.1f} to {after[row]:.1f}.",
        "Your fill learns from the test rows.",
    )
    require(
        moved(fill(test, train.eval("horsepower = 3 * horsepower"))),
        f"I tripled the training cars' horsepower, and row {row} still got {before[row]:.1f}.",
        "Your fill does not come from the training rows.",
    )


def _judge_fill(filled: pd.Series, test: pd.DataFrame, train: pd.DataFrame) -> None:
    known = test["horsepower"].notna()
    require(np.allclose(filled[known], test["horsepower"][known]), "known values have changed.")
    low, high = train["horsepower"].quantile([0.25, 0.75])
    typical = filled[~known].mean()
    require(low <= typical <= high, f"your fills average {typical:.1f}, which is no typical car.")


@task(
    hint="Test rows stand for cars that you have not met yet. What would you know already?",
    why="The fill is part of the model: learned on the training rows, and applied to any others.",
    trials=_splits,
    experiments=(_learns_from_training_only, reads_target("mpg")),
    judge=_judge_fill,
)
def training_fill(test: pd.DataFrame, train: pd.DataFrame) -> pd.Series:
    return test["horsepower"].fillna(train["horsepower"].mean())


def _haystacks(raw: pd.DataFrame) -> Trials:
    cars = raw.sample(200, random_state=0).reset_index(drop=True)
    needles = noise(200, 100, 1).join(cars[["weight", "model year"]])
    return {
        "40 cars and 2,000 columns of noise": (noise(40, 2000, 0), cars["mpg"][:40]),
        "200 cars with their weight and year hidden among noise": (needles, cars["mpg"]),
    }


def _judge_score(score: float, X: pd.DataFrame, y: pd.Series) -> None:
    honest = selection_inside.solve(X, y)
    require(
        score < max(honest, 0) + 0.1,
        f"you report {score:.2f}, where new rows would give about {honest:.2f}.",
        "The rows that you score on have helped to choose the columns.",
    )
    require(honest < 0 or score > honest - 0.1, f"you report {score:.2f}, not about {honest:.2f}.")


@task(
    hint="Put SelectKBest(f_regression, k=5) and the regression in one pipeline, and score that.",
    why="It finds real features when they are there, and claims nothing for pure noise.",
    trials=_haystacks,
    judge=_judge_score,
)
def selection_inside(X: pd.DataFrame, y: pd.Series) -> float:
    model = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    return cross_val_score(model, X, y, cv=KFold(5, shuffle=True, random_state=0)).mean()


def _judge_lean(model: Any) -> None:
    cars = _numbers(helpers.load_dataset("auto_mpg"))
    X, mpg = cars.drop(columns="mpg"), cars["mpg"]
    regressor = model.fit(X, mpg)
    while hasattr(regressor, "steps"):
        regressor = regressor[-1]
    count = np.count_nonzero(getattr(regressor, "coef_", np.ones(regressor.n_features_in_)))
    require(count <= 3, f"its last step uses {count} features.")
    score = model_r2(model, X, mpg)
    require(score >= 0.79, f"its cross-validated R² is {score:.3f}.")


@task(
    hint=(
        "The three best predictors all measure bulk. Fill the gaps, prune hard enough to leave "
        "only one of them, and only then take the best three."
    ),
    why="How heavy a car is and when it was built tell nearly all that the seven features do.",
    trials=lambda _: {"the cars": ()},
    judge=_judge_lean,
)
def lean_model() -> Any:
    best_three = SelectKBest(f_regression, k=3)
    return make_pipeline(
        SimpleImputer(), helpers.CorrelationPruner(0.8), best_three, LinearRegression()
    )
