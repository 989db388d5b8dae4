from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

import helpers
from feature_lessons import answers, notebooks
from feature_lessons.copies.working_copy import prepared

from .running import right, run, wrong

OTHER_SETTINGS = {"validation_year": 2008}
PREDICTIONS = {}


@right("price_model")
def trees_on_logs():
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    numbers = FunctionTransformer(lambda X: X[["area", "quality", "year_built", "lot_area"]])
    model = make_pipeline(numbers, HistGradientBoostingRegressor(max_iter=30, learning_rate=0.2))
    return TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp)


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


@right("price_model")
def a_line():
    return line(SimpleImputer())


@wrong("price_model", "a gap in area raises")
def no_imputer():
    return line("passthrough")


@wrong("price_model", "building_type raises: Found unknown categories")
def strict_labels():
    return line(SimpleImputer(), OneHotEncoder())


@wrong("price_model", "a gap in area multiplies")
def gaps_as_a_code():
    return line(SimpleImputer(strategy="constant", fill_value=-9999))


@wrong("price_model", "does not predict in dollars")
def left_in_logs():
    return TransformedTargetRegressor(
        a_line(), func=np.log, inverse_func=lambda y: y, check_inverse=False
    )


@wrong("price_model", "looks the prices up")
def from_the_whole_file():
    prices = helpers.load_dataset("ames").set_index("PID")[["price"]]
    return make_pipeline(FunctionTransformer(lambda X: prices.loc[X["PID"]]), LinearRegression())


@wrong("price_model", "learns from the rows that it is applied to")
def centred_on_the_new_rows():
    return line(FunctionTransformer(lambda X: (X - X.mean()).fillna(0)))


@wrong("price_model", "does not end in a regressor")
def no_model():
    return SimpleImputer()


@pytest.fixture
def open_test(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda answer: answers.material(14).exercises["sealed_test"].mark(None, answer)


def test_the_notebook_holds_no_sale_of_2010():
    assert run("14").sales["year_sold"].value_counts().sort_index().to_dict() == {
        2006: 625,
        2007: 694,
        2008: 622,
        2009: 648,
    }


def test_the_scores_are_those_of_a_plain_calculation(open_test):
    ames = helpers.load_dataset("ames")
    ames = ames.astype(dict.fromkeys(ames.select_dtypes(exclude="number"), "category"))
    price, late = ames.pop("price"), ames["year_sold"] == 2010
    misses = open_test(a_line).table["average miss ($)"]
    assert misses["the mean"] == approx((price[late] - price[~late].mean()).abs().mean())
    models = {"yours": a_line(), "AdditiveModel": helpers.AdditiveModel()}
    for name, model in (models | {"a default booster": HistGradientBoostingRegressor()}).items():
        predicted = model.fit(ames[~late], price[~late]).predict(ames[late])
        # The report's booster takes a gap among labels as a level, and this one as a gap.
        assert misses[name] == approx(
            (price[late] - predicted).abs().mean(), rel=1e-6 if name in models else 0.03
        )


def test_openings_are_counted_and_a_slip_is_not_one(open_test):
    assert "has not been opened" in open_test(...).message
    assert open_test(no_imputer).message.startswith("The test stays sealed")
    assert open_test(a_line()).status == "not yet"
    assert not list(Path().iterdir())
    assert open_test(a_line).message.endswith("opened 1 time, for 1 model.")
    assert open_test(a_line).message.endswith("opened 2 times, for 1 model.")
    assert "3 times, for 2 models. It has now helped" in open_test(trees_on_logs).message
    assert "3 times" in open_test(...).message


def test_the_instructors_solution_beats_the_booster(tmp_path):
    executed = notebooks.execute(prepared(*notebooks.paths(["14"]), True), within=tmp_path)
    assert [s for _, s in notebooks.recorded(executed, "exercise")] == ["correct", "opened"]
    [*_, cell] = (cell for cell in executed.cells if cell.cell_type == "code")
    rows = [line.split(" | ") for line in cell.outputs[-1].data["text/plain"].splitlines()[1:]]
    misses = pd.Series({name: float(miss.replace(",", "")) for name, miss, _ in rows})
    assert misses["yours"] < misses["a default booster"] < misses["the mean"]
