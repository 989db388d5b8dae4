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
    require,
    task,
)
from ..marking.leaks import OWN_TARGET, Baseline
from ..marking.model_leaks import BEFOREHAND
from ..marking.published import Published
from ..parameters import Parameter, seed
from .scoring import model_r2, noise, require_values

DATA = "auto_mpg"
TOO_GOOD = 0.92  # an R²; a forest on all seven features stays below 0.9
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
        "Dropped at 0.9",
        "displacement, weight",
        printed=False,
        depends_on=("threshold",),
    ),
}


def _numbers(raw: pd.DataFrame) -> pd.DataFrame:
    horsepower = pd.to_numeric(raw["horsepower"], errors="coerce")
    return raw.assign(horsepower=horsepower).drop(columns="car name")


def _thresholds(raw: pd.DataFrame) -> Trials:
    features = _numbers(raw).drop(columns="mpg")
    return {f"the features, at {cut}": (features, cut) for cut in (0.55, 0.4, 0.9)}


def _fewer_features(raw: pd.DataFrame) -> Trials:
    return {"four of them, at 0.5": (_numbers(raw).iloc[:, -4:], 0.5)}


@task(
    hint="A correlation of -0.6 is as strong as one of 0.6. Each pair is in the matrix twice.",
    why=(
        "Two columns with a negative r repeat each other just as much, so the sign is dropped. "
        "Halving then counts each pair once."
    ),
    trials=_thresholds,
    other_rows=_fewer_features,
    mistakes={
        "You missed the negative correlations. Use |r|.": lambda table, cut: np.triu(
            table.corr() > cut, 1
        ).sum(),
        "You counted each pair twice, once on each side of the diagonal.": lambda table, cut: (
            2 * np.triu(table.corr().abs() > cut, 1).sum()
        ),
        "You counted the diagonal, where each column is paired with itself.": lambda table, cut: (
            (table.corr().abs() > cut).sum().sum() / 2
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
    # Far from any car, so that a value from the notebook's tables can't pass for typical.
    lorries = cars.sample(frac=1, random_state=0, ignore_index=True)
    lorries[["displacement", "horsepower", "weight"]] *= 4
    lorries["mpg"] /= 4
    return {
        "a random split of the cars": tuple(random_split[::-1]),
        "a split of made-up lorries": tuple(train_test_split(lorries, random_state=1)[::-1]),
    }


def _learns_from_training_only(fill: Any, test: pd.DataFrame, train: pd.DataFrame) -> None:
    gaps, before = test["horsepower"].isna().to_numpy(), Baseline(lambda: fill(test, train))
    require_values(before.values)
    if before.luck.any():  # two calls say little about how far one random fill can move
        before.luck[:] = np.ptp(train["horsepower"].dropna())
    times = f"by {before.factor:,}"

    def scaled(table: pd.DataFrame, column: str) -> pd.DataFrame:
        return table.assign(**{column: before.factor * table[column]})

    forbidden = {"horsepower": "Your fill learns from the test rows.", "mpg": OWN_TARGET}
    for column, mistake in forbidden.items():
        moved = before.first_move(fill(scaled(test, column), train), gaps)
        require(not moved, f"I multiplied the test rows' {column} {times}, and {moved}.", mistake)
    renumbered = fill(test[::-1].set_axis(test.index), train)[::-1].set_axis(test.index)
    moved = before.first_move(renumbered, gaps)
    require(
        not moved,
        f"I reversed and renumbered the test rows, and {moved}.",
        "Your fill depends on a row's number, which tells nothing about a new car.",
    )
    require(
        before.first_move(fill(test, scaled(train, "horsepower")), gaps),
        f"I multiplied the training rows' horsepower {times}, and your fills did not follow.",
        "Your fill does not come from the training rows.",
    )


def _judge_fill(filled: pd.Series, test: pd.DataFrame, train: pd.DataFrame) -> None:
    known = test["horsepower"].notna()
    require(np.allclose(filled[known], test["horsepower"][known]), "known values have changed.")
    low, high = train["horsepower"].quantile([0.25, 0.75])
    typical = filled[~known].mean()
    require(
        low <= typical <= high,
        f"your fills average {typical:.0f}, but the middle half of the training rows have "
        f"{low:.0f} to {high:.0f} horsepower.",
    )


@task(
    hint="Test rows stand for cars that you have not met yet. What would you know already?",
    why="The fill is part of the model: learned on the training rows, and applied to any others.",
    trials=_splits,
    experiments=(_learns_from_training_only,),
    version=2,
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
    require(
        honest < 0 or score > honest - 0.1,
        f"you report {score:.2f}, not about {honest:.2f}. Check that you keep the five "
        "columns with the largest |r|.",
    )


@task(
    hint="Put SelectKBest(f_regression, k=5) and the regression in one pipeline, and score that.",
    why=(
        "Inside the pipeline, each round chooses from its own training rows. So the method finds "
        "real features when they are there, and claims nothing for pure noise."
    ),
    trials=_haystacks,
    judge=_judge_score,
)
def selection_inside(X: pd.DataFrame, y: pd.Series) -> float:
    model = make_pipeline(SelectKBest(f_regression, k=5), LinearRegression())
    return cross_val_score(model, X, y, cv=KFold(5, shuffle=True, random_state=0)).mean()


def _last_step(fitted: Any) -> Any:
    """Inside any pipelines, searches and transformed targets."""
    if hasattr(fitted, "steps"):
        return _last_step(fitted[-1])
    for wrapped in ("best_estimator_", "regressor_"):
        if hasattr(fitted, wrapped):
            return _last_step(getattr(fitted, wrapped))
    return fitted


def _judge_lean(model: Any) -> None:
    cars = _numbers(helpers.load_dataset("auto_mpg"))
    # A row's number then finds some other car in the notebook's tables.
    cars.index = pd.Index(np.random.default_rng(0).permutation(len(cars)))
    X, mpg = cars.drop(columns="mpg"), cars["mpg"]
    regressor = _last_step(model.fit(X, mpg))
    count = np.count_nonzero(getattr(regressor, "coef_", np.ones(regressor.n_features_in_)))
    require(count <= 3, f"its last step uses {count} features, and may use three at most.")
    score = model_r2(model, X, mpg)
    require(score >= 0.79, f"its cross-validated R² is {score:.3f}, and must reach 0.79.")
    require(
        score < TOO_GOOD,
        f"it scores {score:.3f}, which is more than these features can tell about a new car. "
        "Let the pipeline learn everything in fit.",
        BEFOREHAND,
    )


@task(
    hint=(
        "The three best predictors all measure bulk. Fill the gaps, prune hard enough to leave "
        "only one of them, and only then take the best three."
    ),
    why="How heavy a car is and when it was built tell nearly all that the seven features do.",
    trials=lambda _: {"the cars, renumbered": ()},
    version=2,
    judge=_judge_lean,
)
def lean_model() -> Any:
    best_three = SelectKBest(f_regression, k=3)
    return make_pipeline(
        SimpleImputer(), helpers.CorrelationPruner(0.8), best_three, LinearRegression()
    )
