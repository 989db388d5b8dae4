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
from sklearn.preprocessing import FunctionTransformer

import helpers
from feature_lessons import answers, notebooks
from feature_lessons.copies.working_copy import prepared

from ..answers import marking_tests
from .running import run

OTHER_SETTINGS = {"validation_year": 2008}


def trees_on_logs():
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.pipeline import make_pipeline

    numbers = FunctionTransformer(lambda X: X[["area", "quality", "year_built", "lot_area"]])
    model = make_pipeline(numbers, HistGradientBoostingRegressor(max_iter=30, learning_rate=0.2))
    return TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp)


def line(numbers, labels=None):
    pairs = [(numbers, ["area", "quality"]), (labels or "drop", ["building_type"])]
    return make_pipeline(make_column_transformer(*pairs), LinearRegression())


def a_line():
    return line(SimpleImputer())


def no_imputer():
    return line("passthrough")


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
    first = open_test(a_line)
    score = f"The first opening had an average miss of ${first.table.iloc[-1, 0]:,.0f}."
    assert first.message.endswith(f"opened 1 time, for 1 model. {score}")
    assert open_test(a_line).message.endswith(f"opened 2 times, for 1 model. {score}")
    assert f"3 times, for 2 models. {score} The test has now" in open_test(trees_on_logs).message
    assert score in open_test(...).message


def test_a_log_of_format_2_still_counts(open_test):
    open_test(a_line)
    log = Path("sealed-test.log")
    log.write_text(log.read_text()[:8] + "\n")  # it had fingerprints alone
    told = open_test(trees_on_logs).message
    assert "2 times, for 2 models. The first opening's score is not in the log." in told
    again = open_test(a_line)
    assert f"first opening had an average miss of ${again.table.iloc[-1, 0]:,.0f}" in again.message


def test_the_instructors_solution_beats_the_booster(tmp_path):
    executed = notebooks.execute(prepared(*notebooks.paths(["14"]), True), within=tmp_path)
    assert [s for _, s in notebooks.recorded(executed, "exercise")] == ["correct", "opened"]
    [*_, cell, _] = (cell for cell in executed.cells if cell.cell_type == "code")
    rows = [line.split(" | ") for line in cell.outputs[-1].data["text/plain"].splitlines()[1:]]
    misses = pd.Series({name: float(miss.replace(",", "")) for name, miss, _ in rows})
    assert misses["yours"] < misses["a default booster"] < misses["the mean"]


test_an_answer_is_marked_rightly = marking_tests(14)
