import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import cross_val_predict

import helpers
from helpers.reports import Source, TableReport, source
from helpers.reports.scoring import ALL, OURS

from .. import slow_way


def noise(rows=300, columns=8, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, columns + 1))
    return pd.DataFrame(values, columns=[*(f"x{i}" for i in range(columns)), "y"])


def pasted(report):
    json.dumps(report.summary, allow_nan=False)
    exec(report.pipeline, names := {})
    return names["model"].predict(names["X"])


@pytest.mark.parametrize("shape", [(300, 8), (20, 30), (60, 200)])
@pytest.mark.parametrize("seed", range(3))
def test_noise_predicts_nothing(saved, shape, seed):
    table = noise(*shape, seed)
    report = TableReport(saved(table), "y")
    assert report.findings[0].startswith("Nothing here predicts y")
    assert report.kept == []
    assert pasted(report) == approx(table["y"].mean())


def test_planted_effects_are_found_and_the_pasted_model_is_the_reported_one(saved):
    table = noise(600).assign(
        kind=np.resize(["p", "q", None], 600), flag=np.resize([True, False], 600)
    )
    table["y"] += table["x0"] + table["x1"] * table["x2"] + table["x3"] ** 2 + table["flag"]
    table["y"] += 2 * table["x0"] * (table["kind"] == "q")
    table.loc[::20, "x0"], table.loc[5, "x1"], table.loc[7, "y"] = np.nan, np.inf, np.nan
    report = TableReport(saved(table), "y")
    assert set(report.kept) == {"x0", "x1", "x2", "x3", "kind", "flag"}
    assert set(report.recipe.new_terms) == {"x1 × x2", "x0 × kind", "x3 up to power 2"}
    assert (report.summary["rows"], report.summary["rows_used"]) == (600, 599)
    assert pasted(report) == approx(report.check().rows["predicted"].to_numpy(), abs=1e-6)


def test_the_baseline_agrees_with_scikit_learn(saved):
    X, y = slow_way.random_table(0)
    errors = y - cross_val_predict(helpers.linear_model(), X, y, cv=slow_way.FIVE_FOLDS)
    assert TableReport(saved(X.assign(y=y)), "y").score.r2(ALL) == approx(
        1 - (errors**2).mean() / y.var(ddof=0)
    )


def test_a_held_out_target_changes_no_prediction_for_its_fold(saved):
    table = noise().assign(shop=[f"s{row % 40}" for row in range(300)])
    table["y"] += table["x0"] * table["x1"] + np.arange(300) % 40 / 10
    _, test = next(slow_way.FIVE_FOLDS.split(table))
    spoiled = table.assign(y=table["y"].mask(table.index.isin(test), 50 * table["x7"]))
    before, after = (
        TableReport(saved(t), "y").score.errors.loc[test].rsub(t["y"][test], axis=0)
        for t in (table, spoiled)
    )
    pd.testing.assert_frame_equal(before, after)


def test_columns_are_set_aside_with_their_reasons(saved):
    table = noise(columns=1).eval("y = y + x0")
    table = table.assign(
        row=range(300),
        name=[f"n{i}" for i in range(300)],
        flat=3,
        blank=None,
        thin=table["x0"][:9],
        copy=np.exp(2 * table["y"]),
        unwanted=1.5,
    )
    report = TableReport(saved(table), "y", ignore="unwanted")
    words = {
        "row": "identifier",
        "name": "identifier",
        "flat": "constant",
        "blank": "empty",
        "thin": "missing",
        "copy": "leak",
        "unwanted": "ignored",
    }
    assert report.kept == ["x0"]
    assert set(report.decisions.index) == set(table) - {"y"}
    for name, word in words.items():
        assert word in report.decisions.loc[name, "reason"]
    assert "copy" in TableReport(saved(table), "y", keep="copy").X


def test_with_no_usable_column_there_is_still_a_report(saved):
    report = TableReport(saved(noise(columns=0).assign(flat=1)), "y")
    assert (report.kept, report.check(), len(report.pruned), len(helpers.vif(report.filled))) == (
        [],
        None,
        0,
        0,
    )


def test_a_missing_code_never_reaches_the_model(saved):
    table = noise().eval("y = y + x0")
    table.loc[::30, "x0"] = -9999
    report = TableReport(saved(table), "y")
    assert report.X["x0"].min() > -10
    assert "-9999" in report.findings[-1]


def test_hundreds_of_levels(saved):
    shop = np.arange(6000) % 400
    table = noise(6000, 2).assign(shop_id=shop, other=[f"o{i}" for i in np.arange(6000) // 20])
    table["y"] += np.random.default_rng(1).normal(size=400)[shop]
    report = TableReport(saved(table), "y")
    assert report.kept == ["shop_id"]
    assert report.score.r2(OURS) == approx(
        0.46, abs=0.05
    )  # half the variance, less the cost of 400 means
    assert np.corrcoef(pasted(report), table["y"])[0, 1] > 0.7


@pytest.mark.parametrize("structure", ["date", "group"])
def test_dates_and_groups_expose_what_shuffling_hides(saved, structure):
    block = np.arange(300) // 20
    table = noise(columns=1).assign(batch=[f"b{b}" for b in block])
    table["y"] += 3 * np.random.default_rng(1).normal(size=15)[block]
    table["when"] = (
        pd.Timestamp("2024") + pd.to_timedelta(block, "D") if structure == "date" else block
    )
    report = TableReport(saved(table), "y", group="when" * (structure == "group"))
    assert report.summary["cv_r2"] < 0.1 < 0.7 < report.scores["shuffled folds"].r2(OURS)
    assert "flatters" in report.findings[-1]


def test_the_example_warns_against_pruning():
    report = TableReport(Source("", example="auto_mpg.csv"), "")
    assert "not recommended for prediction" in report.findings[-1]
    assert report.summary["cv_r2_all_columns"] == approx(0.810, abs=0.002)
    assert len(pasted(report)) == 398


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
