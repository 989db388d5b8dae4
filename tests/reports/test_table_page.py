"""The cards and numbers on a table report's page."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pytest import approx

from feature_lessons.reports import (
    TableReport,
    effect_cards,
    influence,
    screening,
)
from feature_lessons.reports.phrases import number, percent
from helpers import AdditiveModel

from .tables import noise, pasted, sentences

pytestmark = pytest.mark.usefixtures("one_fold")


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
    assert {"x0", "价格", "面积"} <= set(cards) <= set(report.kept)
    assert "image/svg+xml" in cards["价格"].picture
    assert "That varies with kind" in cards["x0"].sentence
    assert float(cards["面积"].sentence.split()[6]) == approx(2, abs=0.25)
    assert len(effect_cards.pair_cards(report)) == len(report.pair_terms)
    names = pasted(report)
    assert names["model"].predict(names["X"]) == approx(report.model.predict(report.X))


def test_an_effect_is_stated_over_the_usual_range_however_few_its_points(saved):
    table = noise(60, 12)
    table["y"] = 10 * table["x0"] + 0.01 * table["y"]
    low, high = table["x0"].quantile([0.02, 0.98], interpolation="nearest")
    size = re.search(
        r"y is (\S+) higher", sentences(TableReport(saved(table), "y", keep="x0"))["x0"]
    )
    assert float(size[1]) == approx(10 * (high - low), rel=0.02)


def test_cards_name_small_values_ticks_and_the_largest_levels(saved):
    table = noise(400, 0).assign(ticked=np.resize([1, *[None] * 6], 400))
    table["rate"] = np.resize([0.003, 5, 10], 400)
    table["shop"] = [f"s{n % 20}" for n in range(396)] + ["rare"] * 4
    table["y"] += table["rate"] + np.arange(400) % 20 // 4 * 3 + 5 * table["ticked"].notna()
    table.loc[396:, "y"] += 12
    cards = {card.title: card for card in effect_cards.column_cards(TableReport(saved(table), "y"))}
    assert "where it is 0.003." in cards["rate"].sentence
    assert cards["ticked"].sentence.endswith("higher where ticked is 1 than where it is blank.")
    assert "of its 21 levels" in cards["shop"].sentence
    assert BeautifulSoup(cards["shop"].picture, "html.parser").td.text == "rare 4 rows"


@pytest.mark.parametrize("tick", ["x", 1, True])
def test_a_tick_box_is_not_set_aside(saved, tick):
    table = noise(60, 0).assign(ticked=np.resize([tick, *[None] * 9], 60))
    assert screening.unusable(saved(table).data, []) == {}


def test_two_yes_or_no_columns_act_together_on_a_count(saved):
    table = (noise(600, 3) > 0).astype(int)
    table["y"] = np.random.default_rng(0).poisson(2 + 3 * (table["x0"] != table["x1"]))
    [card] = effect_cards.pair_cards(TableReport(saved(table), "y"))
    assert set(card.title.split(" × ")) == {"x0", "x1"}
    cells = [float(cell.text) for cell in BeautifulSoup(card.picture, "html.parser")("td")]
    assert np.dot(cells, [-1, 1, 1, -1]) == approx(6, abs=1)  # the difference of differences


@pytest.mark.parametrize(
    ("formula", "move"), [("x0 * (x1 - x2)", "x1 - x2"), ("x0 * (3 + x1)", "3 + x1")]
)
def test_a_column_ranks_by_its_whole_effect_not_by_the_sum_of_its_pairs(formula, move):
    table = noise(300, 3).clip(-2, 2).eval("x2 = 0.8 * x1 + 0.6 * x2")
    y = table.pop("y") / 10 + table.eval(formula)
    found = influence.importances(AdditiveModel().fit(table, y), table)
    assert found["x0"] == approx((table["x0"] * table.eval(move)).abs().mean(), rel=0.15)


def test_one_number_format():
    shown = [number(value) for value in (0.000412, 1.5, 9.999, 2010.4, -75446.2, 0)]
    assert shown == ["0.000412", "1.50", "10.0", "2,010", "-75,446", "0"]
    assert number(-0.001, beside=2) == "0.00"
    assert [percent(share) for share in (0.62, 0.999, 1)] == ["62%", "over 99%", "100%"]


def test_first_values_read_as_typed(saved):
    table = pd.DataFrame({"x": [14.890999999999998], "day": pd.to_datetime(["2024-03-01"])})
    assert list(saved(table).overview()["first value"]) == ["14.891", "2024-03-01"]
