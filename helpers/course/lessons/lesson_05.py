import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline

import helpers

from ..marking import columns_named, exercise
from ..parameters import Parameter, seed
from ..published import Published
from ..scoring import cv_r2

DATA = "auto_mpg"
PARAMETERS = {
    "seed": seed(0),
    "test_size": Parameter(0.2, 0.05, 0.9),
    "relevance": Parameter(0.5, 0, 1),
    "pair_threshold": Parameter(0.8, 0, 1),
    "threshold": Parameter(0.9, 0, 1),
}
# The article's text gives the shapes. The rest is what its code yields, calculated independently.
PUBLISHED = {
    "shape": Published("Rows and columns", [398, 9]),
    "numeric_shape": Published("Rows and numeric columns", [398, 8]),
    "fill": Published("Mean horsepower, used to fill gaps", 104.4694, tolerance=5e-05, digits=4),
    "relevant": Published(
        "Features with |r| above 0.5 against mpg",
        "weight, displacement, cylinders, horsepower, model year, origin",
        depends_on=("relevance",),
    ),
    "pairs": Published("Pairs above 0.8", 6, depends_on=("pair_threshold",)),
    "top_pair": Published("Largest r between features", 0.9507, tolerance=5e-05, digits=4),
    "dropped": Published("Dropped at 0.9", "displacement, weight", depends_on=("threshold",)),
}


def _numeric(raw: pd.DataFrame) -> pd.DataFrame:
    return raw.select_dtypes("number").drop(columns="mpg")


def _strong_cells(matrix: pd.DataFrame) -> int:
    return int((matrix > 0.55).sum().sum()) - len(matrix)


@exercise(
    hint="A correlation of -0.6 is as strong as one of 0.6. Count each pair once.",
    why="Some of them are negative, and those repeat each other just as much.",
    mistakes={
        "You missed the negative correlations. Compare |r| with the threshold.": lambda raw: (
            _strong_cells(_numeric(raw).corr()) // 2
        ),
        "You counted each pair twice, once on each side of the diagonal.": lambda raw: (
            _strong_cells(_numeric(raw).corr().abs())
        ),
    },
)
def count_pairs(raw: pd.DataFrame) -> int:
    return len(helpers.correlated_pairs(raw.select_dtypes("number").drop(columns="mpg"), 0.55))


@exercise(
    hint="The rule drops a column only for resembling one to its left. What is left of weight now?",
    why="Weight now comes before the columns that it resembles, so they go instead.",
    mistakes={
        "The correlations are the same, but the rule also "
        "depends on which column comes first.": lambda _: "yes"
    },
)
def reversed_rule(raw: pd.DataFrame) -> str:
    now_to_its_left = raw[["origin", "model year", "acceleration"]]
    return "yes" if (now_to_its_left.corrwith(raw["weight"]).abs() > 0.9).any() else "no"


def _horsepower(raw: pd.DataFrame, part: int | None) -> pd.Series:
    rows = raw if part is None else train_test_split(raw, test_size=0.2, random_state=1)[part]
    return pd.to_numeric(rows["horsepower"], errors="coerce")


@exercise(
    hint=(
        "Test rows stand for cars that you have not met yet. What could you have computed already?"
    ),
    why="The fill is part of the model: learned on the training rows, and applied to all.",
    tolerance=0.05,
    mistakes={
        "That is the mean of all rows, so the test rows helped to make it.": lambda raw: (
            _horsepower(raw, None).mean()
        ),
        "That is the test rows' own mean. Nothing may be learned from them.": lambda raw: (
            _horsepower(raw, 1).mean()
        ),
        "You counted the unknown values as zeros.": lambda raw: (
            _horsepower(raw, 0).fillna(0).mean()
        ),
    },
)
def training_fill(raw: pd.DataFrame) -> float:
    fit_rows, _ = train_test_split(raw, test_size=0.2, random_state=1)
    return pd.to_numeric(fit_rows["horsepower"], errors="coerce").mean()


def _selected_first(raw: pd.DataFrame) -> float:
    X, y = np.random.default_rng(0).normal(size=(30, 500)), raw["mpg"][:30]
    five = SelectKBest(f_regression, k=5).fit_transform(X, y)
    return cross_val_score(
        LinearRegression(), five, y, cv=KFold(3, shuffle=True, random_state=0)
    ).mean()


@exercise(
    hint=(
        "Put SelectKBest(f_regression, k=5) and the regression in one pipeline, and cross-validate"
        " that."
    ),
    why="Below zero, as it should be for features that are pure noise.",
    tolerance=0.006,
    mistakes={
        "You selected before the split, so the test rows helped to choose "
        "the columns. Put the selection in a pipeline.": _selected_first
    },
)
def selection_inside(raw: pd.DataFrame) -> float:
    random_columns = np.random.default_rng(0).normal(size=(30, 500))
    select_then_fit = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    three_folds = KFold(3, shuffle=True, random_state=0)
    return cross_val_score(select_then_fit, random_columns, raw["mpg"][:30], cv=three_folds).mean()


def _judge_set(raw: pd.DataFrame, answer: set[str]) -> str:
    columns = columns_named(answer, _numeric(raw))
    if not columns or len(columns) > 3:
        return f"Choose at most three of {', '.join(_numeric(raw))}."
    for pair in helpers.correlated_pairs(raw[columns], 0.8).itertuples():
        return f"{pair.first} and {pair.second} have r = {pair.r:.2f}."
    score = cv_r2(raw, columns, "mpg")
    return "" if score >= 0.8 else f"That scores {score:.3f}."


@exercise(
    hint="Take the best predictor. Then ask which feature knows something that it does not.",
    why="How heavy a car is and when it was built tell nearly all that the seven features do.",
    judge=_judge_set,
    mistakes={
        "Those are the three best predictors, but all three measure bulk.": lambda _: [
            "weight",
            "displacement",
            "cylinders",
        ]
    },
)
def lean_set(raw: pd.DataFrame) -> list[str]:
    # The best predictor, and the relevant feature that is least like it.
    return ["weight", "model year"]
