from pandas import DataFrame
from sklearn.linear_model import LinearRegression

import helpers

from ..marking import columns_named, exercise
from ..parameters import Parameter, seed
from ..published import Published
from ..scoring import cv_r2, fitted_r2

DATA = "cruise_ships"
PARAMETERS = {
    "seed": seed(0),
    "vif_threshold": Parameter(5.0, 1.1, 1000),
    "top_lines": Parameter(7, 1, 19),
}
PUBLISHED = {
    "rows": Published("Ships", 158),
    "missing": Published("Missing values", 0),
    "lines": Published("Cruise lines", 20),
    "names": Published("Distinct ship names", 138),
    "top_five": Published(
        "Share of ships in the top 5 lines, %", 70, correct=56.3, tolerance=0.05, digits=1
    ),
    "r_tonnage": Published(
        "r of Tonnage with crew", 0.95, wording="above 0.9", tolerance=0.05, digits=4
    ),
    "r_passengers": Published(
        "r of passengers with crew", 0.95, wording="above 0.9", tolerance=0.05, digits=4
    ),
    "r_cabins": Published(
        "r of cabins with crew", 0.95, wording="above 0.9", tolerance=0.05, digits=4
    ),
    "r_length": Published(
        "r of length with crew",
        0.95,
        wording="above 0.9",
        correct=0.8959,
        tolerance=5e-05,
        digits=4,
    ),
    "selected": Published("Columns in the selected list", 11, depends_on=("top_lines",)),
    "base": Published("Columns in the base list", 12, depends_on=("top_lines",)),
}

SIX = ["Age", "Tonnage", "passengers", "length", "cabins", "passenger_density"]


def _vif_without_intercept(ships: DataFrame, centred: bool) -> float:
    others, length = ships[["Age", "cabins"]], ships["length"]
    left = length - LinearRegression(fit_intercept=False).fit(others, length).predict(others)
    return ((length - centred * length.mean()) ** 2).sum() / (left**2).sum()


_NO_INTERCEPT = "Your regression has no intercept, so it measures distance from zero, not overlap"


@exercise(
    hint="Regress length on Age and cabins, take that fit's R², and compute 1 / (1 - R²).",
    why=(
        "A VIF belongs to a feature in a given model. With fewer look-alikes beside it, it is"
        " lower."
    ),
    tolerance=0.02,
    mistakes={
        f"{_NO_INTERCEPT}.": lambda ships: _vif_without_intercept(ships, False),
        f"{_NO_INTERCEPT}. Leave fit_intercept on.": lambda ships: _vif_without_intercept(
            ships, True
        ),
        "That is the R². The VIF is 1 / (1 - R²).": lambda s: fitted_r2(
            s, s, ["Age", "cabins"], "length"
        ),
        "That is its VIF among all six features.": (
            lambda ships: helpers.vif(ships[SIX]).loc["length", "vif"]
        ),
    },
)
def length_vif(ships: DataFrame) -> float:
    from_others = LinearRegression().fit(ships[["Age", "cabins"]], ships["length"])
    return 1 / (1 - from_others.score(ships[["Age", "cabins"]], ships["length"]))


def _cabins_vif(table: DataFrame) -> float:
    return helpers.vif(table).loc["cabins", "vif"]


@exercise(
    hint="Call helpers.vif on the five features that are left.",
    why="One departure changes every other VIF, so the rule recomputes them at each step.",
    tolerance=0.06,
    mistakes={
        "That is its VIF before the drop. Compute it again.": lambda s: _cabins_vif(s[SIX]),
        "You left crew in the table. A VIF is about the features only.": lambda s: _cabins_vif(
            s[[*SIX, "crew"]].drop(columns="passengers")
        ),
        "That is after Tonnage has gone too.": lambda s: _cabins_vif(
            s[SIX].drop(columns=["passengers", "Tonnage"])
        ),
    },
)
def after_dropping(ships: DataFrame) -> float:
    five_left = ships[["Age", "Tonnage", "length", "cabins", "passenger_density"]]
    return helpers.vif(five_left).loc["cabins", "vif"]


@exercise(
    hint="The coefficient compares ships with the same tonnage, length and cabins.",
    why="Few people expect that. Read on to see why.",
    mistakes={
        "That is the sign of its correlation. A coefficient holds the other five "
        "features fixed, and that can reverse it. Run the next cells.": lambda _: "positive"
    },
)
def passengers_sign(ships: DataFrame) -> str:
    six = ships.select_dtypes("number").drop(columns="crew")
    slopes = LinearRegression().fit(six, ships["crew"]).coef_
    return "positive" if slopes[six.columns.get_loc("passengers")] > 0 else "negative"


def _judge_set(ships: DataFrame, answer: set[str]) -> str:
    columns = columns_named(answer, SIX)
    if not columns or len(columns) < 3:
        return f"Choose at least three of {', '.join(SIX)}."
    vifs = helpers.vif(ships[columns])["vif"]
    if vifs.max() >= 5:
        return f"{vifs.idxmax()} still has a VIF of {vifs.max():.1f}."
    score, needed = cv_r2(ships, columns, "crew"), cv_r2(ships, ["cabins"], "crew") - 0.02
    return "" if score >= needed else f"That scores {score:.3f}, and you need {needed:.3f}."


@exercise(
    hint="You can afford only one measure of size. Make it the best one.",
    why="Low VIFs and good predictions can go together, if the target has a say in what stays.",
    judge=_judge_set,
    mistakes={
        "That is what the VIF rule keeps. It has lost the best predictor.": lambda _: [
            "Age",
            "length",
            "passenger_density",
        ]
    },
)
def low_vif_set(ships: DataFrame) -> list[str]:
    sizes = ships[["Tonnage", "passengers", "length", "cabins"]]
    return [sizes.corrwith(ships["crew"]).idxmax(), "Age", "passenger_density"]
