from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import cross_val_predict

import helpers
from feature_lessons.reports import Source, TableReport, plain_errors, source
from feature_lessons.reports.predictions import Predictions
from feature_lessons.reports.scoring import CURVES, LINEAR, OURS, Scores

from .. import slow_way
from .tables import noise, pasted, said


@pytest.mark.parametrize("shape", [(200, 8), (15, 10), (30, 60)])
def test_noise_predicts_nothing(saved, shape):
    report = TableReport(saved(noise(*shape)), "y")
    assert report.findings[0].startswith("Nothing here predicts y")
    assert report.kept == []


def test_the_scores_agree_with_scikit_learn(saved):
    X, y = slow_way.random_table(0)
    score = TableReport(saved(X.assign(y=y)), "y").score
    for name, model in {LINEAR: helpers.linear_model(), OURS: helpers.AdditiveModel()}.items():
        errors = y - cross_val_predict(model, X, y, cv=slow_way.FIVE_FOLDS)
        assert score.r2(name) == approx(1 - (errors**2).mean() / y.var(ddof=0))


def test_a_held_out_target_changes_no_prediction_for_its_fold():
    table = noise().assign(shop=[f"s{row % 40}" for row in range(300)])
    table["y"] += table["x0"] * table["x1"] + np.arange(300) % 40 / 10
    split = _, test = next(slow_way.FIVE_FOLDS.split(table))
    y = table.pop("y")
    scores = [
        Scores.of(table, target, [split], np.arange(300), model=helpers.CurvesAndTrees)
        for target in (y, y.mask(y.index.isin(test), 5 * table["x7"]))
    ]
    before, after = (s.errors.rsub(s.actual, axis=0) for s in scores)
    pd.testing.assert_frame_equal(before, after)


def test_the_printed_code_reproduces_the_predictions(saved, one_fold):
    table = noise(columns=2).assign(
        kind=np.resize(["01", "2", "x"], 300), shop_id=np.arange(300) % 4
    )
    table["when"] = pd.date_range("2023", periods=300).strftime("%d/%m/%Y")
    table["y"] += table["x0"] + 3 * (table["kind"] == "2") + table["shop_id"]
    table.loc[::30, "x1"] = -9999
    Path("new.csv").write_text(
        "=note,when,shop_id,kind,x1,x0\n=1+1,01/02/2023,1,2,-9999,0\n-5,02/03/2023,9,2,0,50\n"
    )
    report = TableReport(saved(table), "y", predict="new.csv")
    written, names = pd.read_csv("predictions.csv"), pasted(report)
    for column in ["prediction", "low", "high"]:
        assert written[column].tolist() == approx(names["predictions"][column].tolist())
    assert written["prediction"][0] == approx(3 + 1, abs=0.6)
    assert written["when"].tolist() == ["2023-02-01", "2023-03-02"]
    assert written["'=note"].tolist() == ["'=1+1", "-5"]
    assert written["outside_training"].fillna("").tolist() == ["", "x0; shop_id"]

    Path("new.csv").write_text("x0,x1\n1,2\n")
    with pytest.raises(ValueError, match=r"In new\.csv: there is no column 'kind'"):
        Predictions(report, "new.csv", "")


def test_skew_on_few_rows(saved):
    table = np.exp(noise(50, 1)).eval("y = 100 * x0 * y ** 0.3")
    assert TableReport(saved(table), "y").kept == ["x0"]


def test_a_wrong_file_name_is_one_sentence():
    with pytest.raises(ValueError, match="no file") as caught, plain_errors():
        Source("hosues.csv")
    assert caught.value._render_traceback_() == ["There is no file 'hosues.csv'."]


def test_the_example():
    report = TableReport(Source("", example="auto_mpg.csv"), "")
    assert {"weight", "model year"} <= set(report.kept)
    assert report.summary["cv_r2_all_columns"] == approx(0.810, abs=0.002)
    assert len(pasted(report)["X"]) == 398


@pytest.mark.parametrize(
    ("table", "target", "message"),
    [
        (noise().rename(columns={"y": "price"}), "prise", "Did you mean 'price'"),
        (noise().assign(y=["a", "b"] * 150), "y", "must be numeric"),
        (noise().assign(y=1), "y", "constant"),
        (noise(9), "y", "Too few rows"),
        (noise(), "", "Name the target"),
    ],
)
def test_refusals(saved, table, target, message):
    with pytest.raises(ValueError, match=message):
        TableReport(saved(table), target)


def test_limits(saved, monkeypatch):
    monkeypatch.setattr(source, "MAX_ROWS", 100)
    with pytest.raises(ValueError, match="up to 100 rows"):
        saved(noise())


def test_names_that_papermill_turned_into_numbers(saved):
    found = saved(noise(columns=2).set_axis(["007", "2020", "y"], axis=1), header_row=1)
    assert (found.column(7, "target"), found.column(2020, "target")) == ("007", "2020")


def test_trees_predict_where_they_win_and_the_printed_code_builds_them(saved):
    table = noise(400, 3)
    table["y"] = table["y"] / 10 + (table[["x0", "x1", "x2"]] > -0.3).all(axis=1)
    report = TableReport(saved(table), "y", predict="file.csv")
    assert report.summary["model"] == "CurvesAndTrees"
    gain = 1 - report.score.miss(OURS) / report.score.miss(CURVES)
    assert f"the trees take off {gain:.0%}" in said(report)
    names = pasted(report)
    assert isinstance(names["model"], helpers.CurvesAndTrees)
    written = pd.read_csv("predictions.csv")[["low", "high", "prediction"]]
    assert written.to_numpy() == approx(names["predictions"].to_numpy())


def test_new_rows_may_be_on_another_sheet():
    table = noise(30, 1).eval("y = y + 5 * x0")
    with pd.ExcelWriter("book.xlsx") as book:
        table.to_excel(book, sheet_name="known", index=False)
        pd.DataFrame({"x0": [1, -1], "who": [*"ab"]}).to_excel(book, sheet_name="2025", index=False)
    report = TableReport(
        Source("book.xlsx", sheet="known"), "y", predict="book.xlsx", predict_sheet=2025
    )
    assert pasted(report)["predictions"]["prediction"].tolist() == approx([5, -5], abs=1)
    assert report.summary["model"] == "AdditiveModel"
    with pytest.raises(ValueError, match="Choose one with the predict_sheet option"):
        Predictions(report, "book.xlsx", "")
