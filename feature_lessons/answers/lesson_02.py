import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

import helpers

from ..marking import UP_DOWN_SAME, Trials, direction, prediction, reads_target, require, task
from ..marking.published import Published
from ..parameters import Parameter, seed
from .scoring import fitted_r2, linear_r2, noise, require_columns, require_values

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
        tolerance=0.055,  # it is 0.9 to the article's one decimal
        digits=4,
    ),
    "selected": Published("Columns in the selected list", 11, depends_on=("top_lines",)),
    "base": Published("Columns in the base list", 12, depends_on=("top_lines",)),
}
SIX = ["Age", "Tonnage", "passengers", "length", "cabins", "passenger_density"]


def _vif_trials(ships: pd.DataFrame) -> Trials:
    return {
        "length, among all six features": (ships[SIX], "length"),
        "length, beside Age and cabins": (ships[["length", "Age", "cabins"]], "length"),
        "Tonnage, in 40 of the ships": (ships[SIX].sample(40, random_state=0), "Tonnage"),
    }


def _r2(features: pd.DataFrame, name: str) -> float:
    return fitted_r2(features, features, list(features.columns.drop(name)), name)


def _without_intercept(features: pd.DataFrame, name: str) -> float:
    others, model = features.drop(columns=name), LinearRegression(fit_intercept=False)
    return 1 / (1 - model.fit(others, features[name]).score(others, features[name]))


@task(
    hint="The target of this little regression is features[name]. The formula is 1 / (1 - R²).",
    why="A VIF belongs to a feature in a given model. It falls as look-alikes leave.",
    trials=_vif_trials,
    mistakes={
        "That is the R². The VIF is 1 / (1 - R²).": _r2,
        "That squares R² again: score already gives the square.": lambda *given: (
            1 / (1 - _r2(*given) ** 2)
        ),
        "That is 1 - R². Divide 1 by it, with brackets round it.": lambda *given: 1 - _r2(*given),
        "Your regression has no intercept. Leave fit_intercept on.": _without_intercept,
    },
)
def vif_of(features: pd.DataFrame, name: str) -> float:
    others = features.drop(columns=name)
    model = LinearRegression().fit(others, features[name])
    r2 = model.score(others, features[name])
    return 1 / (1 - r2)


@prediction(
    options=UP_DOWN_SAME,
    outcome=direction(margin=0.5),
    hint="Among ships of much the same size, how much of the variation in cabins is down to size?",
    why=(
        "Most of what the size columns share is the difference between small ships and large ones. "
        "A VIF describes a sample, not the features as such."
    ),
    digits=1,
)
def middle_sized(ships: pd.DataFrame) -> pd.Series:
    features = ships.select_dtypes("number").drop(columns="crew")
    middle = features[ships["Tonnage"].between(*ships["Tonnage"].quantile([0.25, 0.75]))]
    tables = {"VIF of cabins in all ships": features, "in the middle half": middle}
    return pd.Series({name: helpers.vif(t).loc["cabins", "vif"] for name, t in tables.items()})


def _fleets(ships: pd.DataFrame) -> Trials:
    """Crowding and crew are dealt anew, so nothing worked out from the real ships fits."""
    hulls, donors, crews = (
        ships.sample(200, replace=True, random_state=draw, ignore_index=True) for draw in range(3)
    )
    invented = hulls.assign(
        passengers=hulls["cabins"] * donors["passengers"] / donors["cabins"], crew=crews["crew"]
    ).eval("passenger_density = Tonnage / passengers")
    return {"the lesson's table": (ships,), f"{len(invented)} invented ships": (invented,)}


def _judge_crowding(column: pd.Series, ships: pd.DataFrame) -> None:
    require_values(column)
    require(column.nunique() > 1, "your column is the same for every ship.")
    vif = helpers.vif(ships[["cabins"]].assign(yours=column)).loc["yours", "vif"]
    require(vif < 2, f"its VIF beside cabins is {vif:.1f}.", "Your column still measures size.")
    parts = ships[["cabins"]].assign(yours=column, both=column * ships["cabins"])
    spare = ships["passengers"] - np.polyval(
        np.polyfit(ships["cabins"], ships["passengers"], 1), ships["cabins"]
    )
    kept = LinearRegression().fit(parts, spare).score(parts, spare)
    require(
        kept > 0.6, f"it keeps {kept:.0%} of what passengers adds to cabins, and 60% is needed."
    )


@task(
    hint="Two ships have 1,000 cabins each, and one carries more people. What word describes that?",
    why="The two columns now say different things: how big the ship is, and how crowded.",
    trials=_fleets,
    experiments=(reads_target("crew"),),
    judge=_judge_crowding,
    version=2,
)
def crowding(ships: pd.DataFrame) -> pd.Series:
    return ships["passengers"] / ships["cabins"]


def _targets(ships: pd.DataFrame) -> Trials:
    numbers = ships.select_dtypes("number")
    features, length = numbers.drop(columns="crew"), numbers["length"]
    invented = noise(len(ships), 1, seed=0).squeeze() * length.std() / 5 - length
    return {
        f"the ships, with {name} as the target": (numbers.drop(columns=name), numbers[name])
        for name in ("crew", "cabins", "length")
    } | {"the ships, with an invented target that falls as length rises": (features, invented)}


def _judge_set(names: list[str], features: pd.DataFrame, target: pd.Series) -> None:
    require_columns(names, features.columns)
    require(names, "you keep no features.")
    vifs = helpers.vif(features[names])["vif"]
    require(vifs.max() < 5, f"{vifs.idxmax()} still has a VIF of {vifs.max():.1f}.")
    best = features.corrwith(target).abs().idxmax()
    score, alone = linear_r2(features[names], target), linear_r2(features[[best]], target)
    require(
        score >= alone - 0.02,
        f"your set scores {score:.3f}, and {best} alone scores {alone:.3f}.",
        "Your set has lost the best predictor.",
    )
    for other in features.columns.drop(names):
        highest = helpers.vif(features[[*names, other]])["vif"].max()
        require(highest >= 5, f"there is still room for {other}.")


@task(
    hint="Go through the features from the best predictor down. Keep each one if the VIFs allow.",
    why="Low VIFs and good predictions can go together, if the target has a say in what stays.",
    trials=_targets,
    judge=_judge_set,
    version=2,
)
def low_vif_set(features: pd.DataFrame, target: pd.Series) -> list[str]:
    kept: list[str] = []
    for name in helpers.rank_correlations(features, target).index:
        if helpers.vif(features[[*kept, name]])["vif"].max() < 5:
            kept.append(name)
    return kept
