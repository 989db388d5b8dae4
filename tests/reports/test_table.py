import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.model_selection import cross_val_predict

import helpers
from feature_lessons.reports import Source, TableReport, effect_cards, plain_errors, source
from feature_lessons.reports.scoring import LINEAR, OURS
from feature_lessons.reports.splits import first_copies
from helpers.plots import display

from .. import slow_way


def noise(rows=300, columns=8, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, columns + 1))
    return pd.DataFrame(values, columns=[*(f"x{i}" for i in range(columns)), "y"])


def pasted(report):
    json.dumps(report.summary, allow_nan=False)
    exec(report.pipeline, names := {})
    return names


def said(report):
    return " ".join(report.findings)


@pytest.mark.parametrize("shape", [(300, 8), (20, 30), (60, 200)])
@pytest.mark.parametrize("seed", range(2))
def test_noise_predicts_nothing(saved, shape, seed):
    report = TableReport(saved(noise(*shape, seed)), "y")
    assert report.findings[0].startswith("Nothing here predicts y")
    assert report.kept == []


def test_planted_effects_are_found_and_drawn(saved):
    table = noise(600).assign(
        kind=np.resize(["p", "q", None], 600), 面积=np.resize([True, False], 600)
    )
    table["y"] += table["x0"] + table["x1"] * table["x2"] + table["x3"] ** 2 + 2 * table["面积"]
    table["y"] += 2 * table["x0"] * (table["kind"] == "q")
    table.loc[::20, "x0"], table.loc[5, "x1"], table.loc[7, "y"] = np.nan, np.inf, np.nan
    report = TableReport(saved(table.rename(columns={"x3": "价格"})), "y")
    assert set(report.kept) == {"x0", "x1", "x2", "价格", "kind", "面积"}
    pairs = {frozenset(term.split(" × ")) for term in report.summary["new_terms"]}
    assert pairs == {frozenset(["x1", "x2"]), frozenset(["x0", "kind"])}
    assert (report.summary["rows"], report.summary["rows_used"]) == (600, 599)
    cards = {card.title: card for card in effect_cards.column_cards(report)}
    assert set(cards) == set(report.kept)
    assert "image/svg+xml" in cards["价格"].picture
    assert float(cards["面积"].sentence.split()[6]) == approx(2, abs=0.25)
    assert len(effect_cards.pair_cards(report)) == len(report.pair_terms)
    names = pasted(report)
    assert names["model"].predict(names["X"]) == approx(report.model.predict(report.X))


def test_the_scores_agree_with_scikit_learn(saved):
    X, y = slow_way.random_table(0)
    score = TableReport(saved(X.assign(y=y)), "y").score
    for name, model in {LINEAR: helpers.linear_model(), OURS: helpers.AdditiveModel()}.items():
        errors = y - cross_val_predict(model, X, y, cv=slow_way.FIVE_FOLDS)
        assert score.r2(name) == approx(1 - (errors**2).mean() / y.var(ddof=0))


def test_a_held_out_target_changes_no_prediction_for_its_fold(saved):
    table = noise().assign(shop=[f"s{row % 40}" for row in range(300)])
    table["y"] += table["x0"] * table["x1"] + np.arange(300) % 40 / 10
    _, test = next(slow_way.FIVE_FOLDS.split(table))
    spoiled = table.assign(y=table["y"].mask(table.index.isin(test), 5 * table["x7"]))
    scores = [TableReport(saved(t), "y").score for t in (table, spoiled)]
    before, after = (s.errors.rsub(s.actual, axis=0).loc[test + 1] for s in scores)
    pd.testing.assert_frame_equal(before, after)


def test_the_printed_code_reproduces_the_predictions(saved):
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
        TableReport(saved(table), "y", predict="new.csv")


def test_rows_that_agree_by_chance_are_not_copies():
    coins = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (500, 6)))
    assert (first_copies(coins.iloc[:, 1:], coins[0].to_numpy(float)) == np.arange(500)).all()


def test_always_saying_zero_is_not_predicting(saved):
    assert not TableReport(saved(noise(120, 1).assign(y=np.arange(120) == 3)), "y").predicts


def test_skew_on_few_rows(saved):
    table = np.exp(noise(50, 1)).eval("y = 100 * x0 * y ** 0.3")
    assert TableReport(saved(table), "y").kept == ["x0"]


def test_copies_share_a_fold(saved):
    report = TableReport(saved(pd.concat([noise(40)] * 5).assign(row=range(200))), "y")
    assert not report.predicts
    assert "Copies of an earlier row: 160 of the 200" in said(report)


@pytest.mark.parametrize("tick", ["x", 1, True])
def test_a_tick_box_is_a_factor(saved, tick):
    table = noise(columns=1).assign(ticked=np.resize([tick, *[None] * 9], 300))
    table["y"] += 5 * table["ticked"].notna()
    [card] = effect_cards.column_cards(TableReport(saved(table), "y"))
    assert card.sentence.endswith(f"higher where ticked is {tick} than where it is blank.")


def test_a_target_that_adds_up_is_a_leak(saved):
    table = noise(columns=4).round(2).eval("y = x0 + x1 - x2")
    table.loc[3, "x0"] = 500
    report = TableReport(saved(table), "y")
    assert (report.summands, report.predicts) == (["x0", "x1", "x2"], False)


def test_drift_is_named(saved):
    table = noise(columns=1).assign(day=pd.date_range("2024", periods=300))
    report = TableReport(saved(table.assign(y=table["y"] + table.index / 20)), "y")
    assert "give day as the time option" in said(report)
    assert effect_cards.column_cards(report)[0].title == "day (trend)"


def test_a_booster_that_is_clearly_better_is_named(saved):
    table = noise(1500, 3)
    table["y"] = table["y"] / 10 + (table[["x0", "x1", "x2"]] > -0.3).all(axis=1)
    assert "use boosted trees" in said(TableReport(saved(table), "y"))


def test_grades_and_ignored_typos_are_no_obstacle(saved):
    table = noise(columns=1).assign(rooms=np.resize(["1", "2", "3", "4+"], 300))
    table["y"] += np.resize([0, 2, 4, 9], 300)
    table["x0"] = table["x0"].astype(str).mask(table.index == 7, "oops")
    for options in [{}, {"text": "rooms"}]:
        assert TableReport(saved(table, ignore="x0", **options), "y", ignore="x0").kept == ["rooms"]


def test_small_and_large_numbers_keep_their_digits():
    shown = [display.amount(value) for value in (0.000412, 1.5, 2010.4, -75446.2)]
    assert shown == ["0.000412", "1.50", "2010", "-75,446"]


def test_a_wrong_file_name_is_one_sentence():
    with pytest.raises(ValueError, match="no file") as caught, plain_errors():
        Source("hosues.csv")
    assert caught.value._render_traceback_() == ["There is no file 'hosues.csv'."]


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
    assert (report.kept, report.predicts, len(report.near_copies)) == ([], False, 0)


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
    names = pasted(report)
    by_shop = 1 - (table["y"] - table["y"].groupby(shop).transform("mean")).var() / table["y"].var()
    assert names["model"].score(names["X"], names["y"]) == approx(by_shop, abs=0.01)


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


def sentences(report):
    return {card.title: card.sentence for card in effect_cards.column_cards(report)}


def test_an_effect_is_stated_over_the_usual_range_however_few_its_points(saved):
    table = noise(100, 30)
    table["y"] = 10 * table["x0"] + 0.01 * table["y"]
    low, high = table["x0"].quantile([0.02, 0.98], interpolation="nearest")
    size = re.search(
        r"y is (\S+) higher", sentences(TableReport(saved(table), "y", keep="x0"))["x0"]
    )
    assert float(size[1]) == approx(10 * (high - low), rel=0.02)


def test_a_small_value_is_not_called_zero_and_rare_levels_are_counted(saved):
    table = noise(400, 1)
    table["rate"] = np.resize([0.003, 5, 10, 20], 400)
    table["shop"] = [f"s{n % 20}" for n in range(390)] + list("abcdefghij")
    table["y"] += table["rate"] + np.arange(400) % 20 // 4 * 3
    found = sentences(TableReport(saved(table), "y"))
    assert "where it is 0.003." in found["rate"]
    assert "of its 30 levels" in found["shop"]


def test_no_pair_on_the_page_is_negligible(saved):
    report = TableReport(saved(helpers.load_dataset("concrete")), "strength")
    assert report.pair_terms["importance"].min() > 0.03 * report.score.miss(OURS)


def test_first_values_read_as_typed(saved):
    table = pd.DataFrame({"x": [14.890999999999998], "day": pd.to_datetime(["2024-03-01"])})
    assert list(saved(table).overview()["first value"]) == ["14.891", "2024-03-01"]
