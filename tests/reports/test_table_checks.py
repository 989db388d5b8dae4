"""What a table report says about the data: labels, leaks, codes and suspect cells."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from feature_lessons.reports import TableReport, influence, leaks, screening, suspects

from .tables import noise, said, sentences


def test_columns_are_set_aside_with_their_reasons(saved, one_fold):
    table = noise(60, 1).eval("y = y + x0")
    table = table.assign(
        row=range(60),
        name=[f"n{i}" for i in range(60)],
        flat=3,
        blank=None,
        thin=table["x0"][:9],
        copy=np.exp(2 * table["y"]),
        unwanted=1.5,
        known=table["y"] + 1,
    )
    report = TableReport(saved(table), "y", ignore="unwanted", keep="known")
    words = {
        "row": "identifier",
        "name": "identifier",
        "flat": "constant",
        "blank": "empty",
        "thin": "missing",
        "copy": "leak",
        "unwanted": "ignored",
    }
    assert list(report.X) == ["x0", "known"]
    assert set(report.set_aside) == set(words)
    for name, word in words.items():
        assert word in report.set_aside[name]


def test_a_target_that_adds_up_is_a_leak(saved, one_fold):
    table = noise(100, 4).round(2).eval("y = x0 + x1 - x2")
    table.loc[3, "x0"] = 500
    report = TableReport(saved(table), "y")
    assert (report.summands, report.predicts) == (["x0", "x1", "x2"], False)


def test_a_price_per_area_is_a_leak_and_the_area_is_not(saved):
    table = np.exp(noise(100, 2) / 3).eval("area = 80 * x0").eval("price = 3000 * area * y")
    table["price_per_m2"] = (table["price"] / table["area"]).round()
    report = TableReport(saved(table.drop(columns=["x0", "y"])), "price")
    assert (list(report.set_aside), report.kept) == (["price_per_m2"], ["area"])
    assert "likely leak" in said(report)


def test_a_product_is_found_in_any_unit_but_not_through_noise():
    table = np.exp(noise(200, 3) / 5).set_axis(["height", "bmi", "age", "luck"], axis=1)
    X, weight = table.drop(columns="luck"), 703 * table["bmi"] * table["height"] ** 2
    assert leaks.multiplicands(X, weight.round()) == ["height", "bmi"]
    assert leaks.multiplicands(X, weight * table["luck"] ** 0.2) == []


def test_codes_are_named_with_the_option(saved, one_fold):
    table = noise(400, 1).eval("y = 50 + 5 * x0 + y").round(1)
    table.loc[::34, "y"], table.loc[5::30, "x0"] = 999, -9999
    report = TableReport(saved(table), "y")
    assert "y is 999 in 12 rows" in said(report)
    assert "give 999 as the missing option" in said(report)
    assert (len(report.y), report.suspects) == (400, [])
    assert report.X["x0"].min() > -10
    assert "-9999" in report.findings[-1]
    assert saved(table, missing="999").data["y"].max() < 70


def test_nines_are_a_code_only_far_from_the_rest():
    table = pd.DataFrame({"schooling": [*range(18), 99, 99], "price": [*range(10, 100, 5), 99, 99]})
    assert suspects.codes(table) == [("schooling", 99, 2, 17)]


@pytest.mark.parametrize("column", ["x0", "y"])
def test_a_mistyped_cell_is_named_and_stays(saved, column):
    table = noise(150, 2).eval("y = y + 2 * x0") + 10
    table.loc[41, column] *= 100
    report = TableReport(saved(table), "y")
    assert [(cell.row, cell.column) for cell in report.suspects] == [(42, column)]
    assert f"Check {column} in row 42" in said(report)
    assert report.X.assign(y=report.y).to_numpy() == approx(table.to_numpy())
    assert report.kept == ["x0"]


def test_titles_that_repeat_are_labels_and_names_are_not():
    titles = [*np.resize(["clerk", "nurse", "driver"], 40), *(f"rare {n}" for n in range(60))]
    towns = [*np.repeat(range(20), 2), *range(20, 80)]
    names = ["Smith", *(f"Smith {n % 97}" for n in range(99))]
    table = pd.DataFrame({"title": titles, "town": towns, "name": names}).astype(str)
    assert list(screening.unusable(table, [])) == ["name"]


@pytest.mark.parametrize("name", ["flight", "FlightNumber", "route_no"])
def test_numbers_that_name_things_are_labels_unless_their_order_matters(name):
    column, random = pd.Series(np.arange(400) % 40, name=name), np.random.default_rng(0)
    assert screening.is_coded_label(column, column.map(pd.Series(random.normal(size=40))))
    assert not screening.is_coded_label(column, np.sin(column / 6) + random.normal(size=400))


def test_a_column_that_its_city_explains_is_said_to_be(saved, one_fold):
    table = noise(240, 1).assign(city=np.resize(list("abcdef"), 240))
    table["listings"] = np.resize([1, 9, 4, 14, 6, 20], 240) + noise(240, 0, 1)["y"]
    table["y"] += table["x0"] + table["listings"]
    report = TableReport(saved(table), "y", keep="listings")
    explained = smf.ols("listings ~ city", table).fit().rsquared_adj
    assert f"(city alone, {explained:.0%})" in said(report)
    assert sentences(report)["listings"].startswith("In this model")
    assert sentences(report)["x0"].startswith("Other things being equal")


def test_a_blend_of_several_columns_is_found_despite_gaps():
    table = noise(200, 4).eval("total = x0 + x1 + x2 + y / 3").drop(columns="y")
    table.loc[::4, "total"] = np.nan
    found = influence.overlaps(table, ["total", "x3"])
    assert list(found) == ["total"]
    assert found["total"].share == approx(smf.ols("total ~ x0+x1+x2+x3", table).fit().rsquared_adj)


def test_with_no_usable_column_there_is_still_a_report(saved):
    report = TableReport(saved(noise(40, 0).assign(flat=1)), "y")
    assert (report.kept, report.predicts, len(report.near_copies)) == ([], False, 0)


def test_grades_and_ignored_typos_are_no_obstacle(saved, one_fold):
    table = noise(60, 1).assign(rooms=np.resize(["1", "2", "3", "4+"], 60))
    table["y"] += np.resize([0, 2, 4, 9], 60)
    table["x0"] = table["x0"].astype(str).mask(table.index == 7, "oops")
    source = saved(table, ignore="x0")
    assert source.data.equals(saved(table, ignore="x0", text="rooms").data)
    assert TableReport(source, "y", ignore="x0").kept == ["rooms"]
