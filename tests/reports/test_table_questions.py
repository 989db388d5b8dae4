"""The verdict is for the rows that the user will ask about, and faces the right baseline."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from feature_lessons.reports import TableReport, effect_cards, splits
from feature_lessons.reports.scoring import MEAN, MEDIAN, OURS, Scores
from feature_lessons.reports.splits import Question, first_copies

from .tables import noise, said


def patients(count, visits, traits, seed=0):
    """Each has a level of their own, and traits that are noise."""
    each = noise(count, traits, seed).assign(patient_id=range(count))
    table = each.loc[each.index.repeat(visits)].reset_index(drop=True)
    return table.assign(y=table["y"] + noise(len(table), 0, seed + 1)["y"] / 10)


def test_for_a_new_patient_nothing_predicts(saved):
    report = TableReport(saved(patients(60, 8, 4)), "y")
    assert report.findings[0].startswith("Rows repeat by patient_id. Nothing here predicts y")
    assert "For more rows of a known patient_id" in said(report)
    assert report.summary["cv_r2"] < 0.05 < 0.9 < report.summary["scores"][1]["r2"]
    assert (set(report.kept) - {"patient_id"}, report.set_aside) == (set(), {})


def test_a_real_trait_is_told_from_those_that_only_mark_a_subject(saved):
    table = patients(40, 5, 3).rename(columns={"patient_id": "tree"}).eval("y = y + 3 * x0")
    report = TableReport(saved(table), "y", group="tree")
    assert (report.predicts, report.kept) == (True, ["x0"])
    assert report.summary["folds"] == "whole groups of tree held out"


def test_subjects_are_known_by_name_by_their_traits_or_by_a_panel():
    table = patients(30, 6, 2).drop(columns="y").rename(columns={"patient_id": "unit"})
    named = table.assign(unit="u" + table["unit"].astype(str))
    assert splits.subject_column(named, None) == "unit"
    assert splits.subject_column(named[["unit"]], None) is None
    panel = table[["unit"]].assign(year=np.resize(range(2010, 2016), 180))
    assert splits.subject_column(panel, "year") == "unit"
    assert splits.subject_column(table[["unit"]].assign(visit=np.arange(180) % 6), None) == "unit"
    assert splits.time_column(panel.eval("year = year - 1930")) == "year"
    sales = named[["unit"]].assign(year=np.random.default_rng(0).integers(2010, 2016, 180))
    assert splits.subject_column(sales, "year") is None


def test_years_and_dates_get_one_verdict(saved):
    year = np.repeat(range(1990, 2014), 6)
    walk = noise(24, 1).eval("y = y.cumsum()").loc[year - 1990].reset_index(drop=True)
    table = walk.assign(y=walk["y"] + noise(144, 0)["y"] / 10)
    found = []
    for spelt in year, pd.to_datetime(year.astype(str)):
        found.append(report := TableReport(saved(table.assign(year=spelt)), "y"))
        assert report.findings[0].startswith("Rows run through time, by year.")
        assert "later values of year" in report.findings[0]
        assert "That is an easier question." in said(report)
        assert report.summary["cv_r2"] < 0.7 < 0.95 < report.scores[Question.SAME_KIND].r2(OURS)
        assert "x0" not in report.kept
    assert found[0].predicts == found[1].predicts


@pytest.mark.parametrize(
    ("name", "is_time"),
    [("Yr Sold", True), ("fiscal_year", True), ("Year Built", False), ("weight", False)],
)
def test_the_year_of_a_row_is_not_the_age_of_a_thing(name, is_time):
    assert (splits.time_column(pd.DataFrame({name: [1999, 2004, 2011]})) == name) == is_time


def test_drift_and_ranges_that_fail_later_are_findings(saved):
    table = noise(200, 0).assign(day=pd.date_range("2024", periods=200))
    table["y"] = table["y"] + np.repeat(
        [0, 50, 2000], [134, 33, 33]
    )  # steps that nothing foretells
    report = TableReport(saved(table), "y")
    assert "give day as the time option" in said(report)
    assert any("ranges are too narrow for later values of day" in line for line in report.verdict)
    assert effect_cards.column_cards(report)[0].title == "day (trend)"


def scores(actual, predicted, low=0, high=0):
    actual = pd.Series(actual, dtype=float)
    guesses = pd.DataFrame({OURS: predicted, MEAN: actual.mean(), MEDIAN: actual.median()})
    ranges = pd.DataFrame({"low": low, "high": high}, actual.index)
    return Scores(actual, guesses.rsub(actual, axis=0), {OURS: ranges}, np.arange(len(actual)))


@pytest.mark.parametrize(
    ("rows", "held", "fail"), [(500, 310, True), (500, 440, False), (15, 12, False)]
)
def test_ranges_fail_only_beyond_chance(rows, held, fail):
    assert scores(range(rows), np.zeros(rows), high=held - 1).ranges_fail == fail


def test_a_skewed_count_faces_the_median(saved):
    table, random = noise(1200, 1), np.random.default_rng(0)
    table["y"] = random.poisson(random.gamma(0.4, 5 * np.exp(0.5 * table["x0"].clip(-1, 1))))
    report = TableReport(saved(table), "y")
    by_median = (table["y"] - table["y"].median()).abs().mean()
    assert report.score.miss(MEDIAN) == approx(by_median, rel=0.02)
    assert by_median < report.score.miss(OURS)
    assert "not clearly better than the median" in report.findings[1]


def test_a_constant_that_beats_the_mean_does_not_predict():
    claims = np.resize([0] * 9 + [100], 500)
    assert not scores(claims, np.zeros(500)).predicts(OURS)
    assert scores(claims, claims / 2).predicts(OURS)


def test_always_saying_zero_is_not_predicting(saved):
    assert not TableReport(saved(noise(120, 1).assign(y=np.arange(120) == 3)), "y").predicts


def test_copies_share_a_fold(saved):
    report = TableReport(saved(pd.concat([noise(40, 2)] * 5).assign(row=range(200))), "y")
    assert not report.predicts
    assert "in the columns used: 160 of the 200" in said(report)


def test_rows_that_agree_by_chance_are_not_copies():
    coins = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (500, 6)))
    assert (first_copies(coins.iloc[:, 1:], coins[0].to_numpy(float)) == np.arange(500)).all()
