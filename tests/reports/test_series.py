import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from helpers import plots
from helpers.reports import SeriesReport
from helpers.reports.series_figures import DRAW


def seasonal(frequency="D", period=7, rows=300):
    steps = np.arange(rows)
    signal = 50 + 0.2 * steps + 5 * np.sin(2 * np.pi * steps / period)
    y = signal + np.random.default_rng(0).normal(0, 0.3, rows)
    return pd.DataFrame({"when": pd.date_range("2001-01-01", periods=rows, freq=frequency), "y": y})


@pytest.mark.parametrize(
    ("frequency", "period", "step"),
    [
        ("h", 24, "hour"),
        ("D", 7, "day"),
        ("B", 5, "business day"),
        ("W", 52.18, "week"),
        ("ME", 12, "month"),
    ],
)
def test_each_calendar_is_found_and_continued(saved, frequency, period, step):
    table = seasonal(frequency, period, 400)
    known, future = table[:360].drop([40, 41, 200]), table[360:].set_index("when")["y"]
    report = SeriesReport(saved(pd.concat([known, known[:1]])[::-1]), "y", "when")
    assert report.calendars.loc["y", ["step", "gaps", "repeated dates"]].tolist() == [step, 3, 1]
    assert report.findings[0].startswith("A model beats")
    outlook = report.outlook.loc["y"]
    assert outlook["forecast"].to_dict() == approx(future[: len(outlook)].to_dict(), abs=1.2)
    assert report.results["y"].coverage == approx(0.9, abs=0.1)
    json.dumps(report.summary, allow_nan=False)
    exec(report.pipeline, names := {})
    assert report.results["y"].recipe.restored(names["outlook"]).tolist() == approx(
        outlook["forecast"].tolist()
    )


def test_for_random_walks_the_naive_forecast_is_the_usual_headline(saved):
    naive = 0
    for seed in range(10):
        table = seasonal().assign(y=np.random.default_rng(seed).normal(size=300).cumsum())
        report = SeriesReport(saved(table), "y", "when")
        if report.findings[0].startswith("Nothing clearly beats the naive forecast"):
            naive += 1
            assert np.isin(report.outlook["forecast"].round(9), table["y"][-7:].round(9)).all()
    assert naive >= 8


def test_the_locked_stretch_has_no_say_in_the_choice(saved):
    table = seasonal()
    spoiled = table.assign(y=table["y"].mask(table.index >= 240, 1.0))
    before, after = (SeriesReport(saved(t), "y", "when").candidates for t in (table, spoiled))
    pd.testing.assert_frame_equal(before, after)


def test_several_series_are_told_apart_and_drawn(saved):
    parts = {"NA": seasonal(), "$E^U{$": seasonal().assign(y=5.0), "new": seasonal(rows=5)}
    report = SeriesReport(
        saved(pd.concat(parts, names=["region"]).reset_index(level=0)), "y", "when"
    )
    assert report.tests["use"].to_dict() == {"$E^U{$": "naive", "NA": "model"}
    assert list(report.skipped) == ["new"]
    for kind in DRAW:
        assert len([plots.display.png(figure) for figure in report.figures(kind)]) == 2


def test_rows_that_share_dates_are_combined_only_when_asked(saved):
    source = saved(pd.concat([seasonal()] * 2))
    with pytest.raises(ValueError, match="repeats option"):
        SeriesReport(source, "y", "when")
    doubled = SeriesReport(source, "y", "when", repeats="sum").results["y"].y
    assert doubled.tolist() == approx((2 * seasonal()["y"]).tolist())


def test_years_as_whole_numbers(saved):
    report = SeriesReport(saved(seasonal(rows=20).assign(when=range(2000, 2020))), "y", "when")
    assert report.outlook.loc["y"].index.tolist() == [2020, 2021]
    assert "too short" in report.findings[-1]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (seasonal(rows=10), {}, "Too few rows"),
        (seasonal().assign(when="soon"), {}, "must hold dates"),
        (seasonal(), {"horizon": 200}, "too long"),
        (seasonal(), {"step": "fortnight"}, "step must be one of"),
    ],
)
def test_refusals(saved, table, options, message):
    with pytest.raises(ValueError, match=message):
        SeriesReport(saved(table), "y", "when", **options)
