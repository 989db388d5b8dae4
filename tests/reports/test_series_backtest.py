import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from feature_lessons.reports import SeriesReport
from feature_lessons.reports.replay import Replay
from feature_lessons.reports.series_wording import method_names

from .test_series import said, seasonal
from .test_series_findings import noise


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
    table = seasonal(frequency, period, 410)
    known, future = table[:360].drop([40, 41, 200]), table[360:].set_index("when")["y"]
    report = SeriesReport(saved(pd.concat([known, known[:1]])[::-1]), "y", "when")
    [row] = json.loads(json.dumps(report.summary, allow_nan=False))["series"]
    assert [row[key] for key in ("step", "gaps", "repeated dates")] == [step, 3, 1]
    assert report.summary["beats_naive"]
    outlook = report.outlook.loc["y"]
    assert outlook["forecast"].to_dict() == approx(future[: len(outlook)].to_dict(), rel=0.03)
    assert "There is no row for 3 of the 360" in said(report)


def test_no_win_is_claimed_on_random_walks():
    for seed in range(10):
        walk = pd.Series(noise(100, seed).cumsum())
        replay = Replay.of(walk, 7, None, horizon=7, step=None, season=None)
        assert not replay.is_thin
        assert not replay.wins


@pytest.mark.parametrize("cut", [330, 420])
def test_no_backtest_forecast_changes_when_later_values_do(cut):
    y = seasonal(rows=500).set_index("when")["y"]
    spoiled = y.mask(np.arange(500) > cut, -3 * y)
    options = {"horizon": 14, "step": None, "season": None, "drivers": None}
    before, after = (
        Replay.of(series, 4, **options).rows.query(f"origin <= {cut}").drop(columns="actual")
        for series in (y, spoiled)
    )
    assert len(before)
    pd.testing.assert_frame_equal(before, after)


def test_a_year_ahead_from_57_months(saved):
    report = SeriesReport(saved(seasonal("MS", 12, 57)), "y", "when", horizon=12)
    assert report.outlook.notna().sum().tolist() == [12] * 3
    assert "little could be tested" in said(report)


@pytest.mark.usefixtures("few_origins")
@pytest.mark.parametrize(("months", "is_mixed"), [(14, True), (60, False)])
def test_a_seasonal_naive_forecast_without_a_year_to_copy_says_so(saved, months, is_mixed):
    report = SeriesReport(saved(seasonal("MS", 12, months)), "y", "when")
    names = method_names(report, report.results["y"].replay)
    assert ("or the last value" in names["seasonal_naive"]) == is_mixed


@pytest.mark.parametrize(("frequency", "day", "long"), [("6h", 4, 28), ("D", 7, 364)])
def test_plain_forecasts_are_the_copies_and_medians_of_each_cycle(frequency, day, long):
    y = pd.Series(
        50 + noise(5 * long), pd.date_range("2015-01-05", periods=5 * long, freq=frequency)
    )
    row = Replay.of(y, 1, None, horizon=3, step=None, season=None).rows.iloc[2]
    step = y.index.get_loc(row["date"])
    for name, period in [("seasonal", day), ("long_seasonal", long)]:
        earlier = y.iloc[step - period :: -period][:4]
        assert row[f"{name}_naive"] == earlier.iloc[0]
        assert row[f"{name}_median"] == approx(earlier.median())


@pytest.mark.usefixtures("few_origins")
def test_no_gain_is_claimed_over_yesterday_where_last_week_is_as_good(saved):
    times = pd.date_range("2023-01-02", periods=280, freq="6h")
    week = 100 + 50 * noise(28, 1).clip(-1.5)
    table = pd.DataFrame({"when": times, "y": np.resize(week, 280) + noise(280)})
    report = SeriesReport(saved(table), "y", "when")
    [row] = report.summary["series"]
    assert row["seasonal_naive"] > 10 * row["model"]
    assert "The best plain forecast, repeating the median of recent weeks" in said(report)
    assert f"was off by {row['long_seasonal_median']:.2f}"[:-1] in said(report)


def test_a_long_gap_near_the_end_leaves_something_to_test():
    y = seasonal(rows=200).set_index("when")["y"]
    y.iloc[80:199] = np.nan
    replay = Replay.of(y, 4, None, horizon=7, step="day", season=None)
    assert replay.rows["origin"].nunique() >= 3


def test_a_constant_is_not_missed_by_a_rounding_error():
    y = seasonal(rows=30).set_index("when")["y"] * 0 + 5
    replay = Replay.of(y, 2, None, horizon=3, step="day", season=None)
    assert (replay.mae["model"], replay.coverage) == (0, 1)


@pytest.mark.usefixtures("few_origins")
def test_origins_too_early_to_show_a_six_day_week_are_skipped(saved):
    table = seasonal(pd.offsets.CustomBusinessDay(weekmask="1111110"), 6, 24)
    rows = SeriesReport(saved(table), "y", "when", holidays="US").results["y"].replay.rows
    assert rows["model"].tolist() == approx(rows["actual"].tolist(), rel=0.1)
    assert len(rows)
