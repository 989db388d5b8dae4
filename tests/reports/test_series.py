import numpy as np
import pandas as pd
import pytest
from pytest import approx

from feature_lessons.reports import SeriesReport, series_report
from feature_lessons.reports.series_cautions import unused
from helpers import auto_forecast

pytestmark = pytest.mark.usefixtures("few_origins")


def said(report):
    return " ".join(report.findings)


def first(report):
    return next(iter(report.found.series.values())).y


def seasonal(frequency="D", period=7, rows=300):
    steps = np.arange(rows)
    signal = 50 + 0.2 * steps + 5 * np.sin(2 * np.pi * steps / period)
    y = signal + np.random.default_rng(0).normal(0, 0.3, rows)
    return pd.DataFrame({"when": pd.date_range("2001-01-01", periods=rows, freq=frequency), "y": y})


def test_every_series_is_written_and_the_printed_code_reproduces_it(saved, capsys, monkeypatch):
    monkeypatch.setattr(series_report, "PLOTTED", 2)
    parts = {name: seasonal(rows=100) for name in ["NA", "$E^U{$", "=1+1", "d", "e"]}
    parts |= {"flat": seasonal(rows=100).assign(y=5.0), "new": seasonal(rows=100)[-2:]}
    table = pd.concat(parts, names=["region"]).reset_index(level=0)
    report = SeriesReport(saved(table), "y", "when", horizon=7, holidays="ch")
    written = pd.read_csv("forecast.csv", keep_default_na=False, na_values="")
    assert list(written) == ["series", "date", "forecast", "low", "high"]
    assert set(written["series"]) == {*parts, "'=1+1"} - {"=1+1"}
    exec(report.pipeline, names := {})
    again = np.concatenate(list(names["forecasts"].values()))
    assert written.iloc[:, 2:].to_numpy() == approx(again, nan_ok=True)
    report.show_forecasts()
    assert "forecast.csv has every value. It begins:" in capsys.readouterr().out
    report.show_totals()
    shown = capsys.readouterr().out
    assert all(f"{name} |" in shown for name in parts)


def test_a_new_store_is_never_averaged_with_an_old_one(saved):
    old = seasonal(rows=500).assign(store="A", y=150 + np.random.default_rng(0).normal(size=500))
    table = pd.concat([old, old[-20:].assign(store="B", y=10 * old["y"])])
    for repeats in ["", "mean"]:
        means = SeriesReport(saved(table), "y", "when", repeats=repeats).outlook["forecast"]
        assert means.groupby("series").mean().to_dict() == approx({"A": 150, "B": 1500}, rel=0.02)


@pytest.mark.parametrize(
    ("unit", "step", "start", "end", "total"),
    [
        ("D", "month", "2021-01-20", "2024-01-03", 30.4),
        ("D", "week", "2024-01-04", "2024-06-04", 7),
        ("h", "day", "2024-01-01 15:00", "2024-02-10 03:00", 24),
    ],
)
def test_part_periods_are_left_out_and_named(saved, unit, step, start, end, total):
    table = pd.DataFrame({"when": pd.date_range(start, end, freq=unit), "y": 1})
    report = SeriesReport(saved(table), "y", "when", step=step, repeats="sum")
    assert first(report).min() > 0.9 * total
    assert report.outlook["forecast"].mean() == approx(total, rel=0.02)
    assert len(report.found.series["y"].part_periods) == 2
    assert "only part of it" in said(report)


def test_days_without_a_row_are_zero_only_when_summed(saved):
    table = seasonal(rows=600).assign(y=6).sample(200, random_state=0)
    assert "give 'sum' as the repeats option" in said(SeriesReport(saved(table), "y", "when"))
    summed = SeriesReport(saved(table), "y", "when", repeats="sum")
    assert summed.outlook["forecast"].mean() == approx(2, abs=0.8)
    assert "Each counts as zero" in said(summed)


def test_rows_that_share_dates_are_combined_only_when_asked(saved):
    source = saved(pd.concat([seasonal()] * 2))
    with pytest.raises(ValueError, match="repeats option"):
        SeriesReport(source, "y", "when")
    doubled = first(SeriesReport(source, "y", "when", repeats="sum"))
    assert doubled.tolist() == approx((2 * seasonal()["y"]).tolist())


@pytest.mark.parametrize(
    ("frequency", "code"),
    [("MS", "%Y%m"), ("W-MON", "%G%V"), ("h", "%Y%m%d%H"), ("h", "unix")],
)
def test_periods_written_as_numbers(saved, frequency, code):
    table = seasonal(frequency, rows=120)
    dates = table["when"]
    seconds = (dates - pd.Timestamp(0)).dt.total_seconds().astype(int)
    table["when"] = seconds if code == "unix" else dates.dt.strftime(code)
    assert first(SeriesReport(saved(table), "y", "when")).index.tolist() == dates.tolist()


@pytest.mark.parametrize(
    ("frequency", "codes"),
    [
        ("MS", {"year": "%Y", "month": "%m"}),
        ("MS", {"year": "%Y", "month": "%B"}),
        ("h", {"Date": "%Y-%m-%d", "Time": "%H:%M"}),
    ],
)
def test_a_time_in_two_columns(saved, frequency, codes):
    table = seasonal(frequency, rows=96)
    dates = table.pop("when")
    source = saved(table.assign(**{name: dates.dt.strftime(code) for name, code in codes.items()}))
    for half in codes:
        with pytest.raises(ValueError, match=f"Give '{','.join(codes)}' as the time option"):
            SeriesReport(source, "y", half)
    assert first(SeriesReport(source, "y", ",".join(codes))).index.tolist() == dates.tolist()


@pytest.mark.parametrize("typo", ["2010-03-02", "1991-03-02"])
def test_a_mistyped_year_is_named(saved, typo):
    table = seasonal(rows=500)
    table.loc[60, "when"] = pd.Timestamp(typo)
    report = SeriesReport(saved(table), "y", "when")
    assert f"{typo} (row 61)" in said(report)
    assert len(first(report)) == 500


def test_numbered_quarters_need_their_season(saved):
    source = saved(pd.DataFrame({"q": range(1, 25), "y": np.resize([10, 30, 20, 50], 24)}))
    assert "No season was used" in said(SeriesReport(source, "y", "q"))
    outlook = SeriesReport(source, "y", "q", season=4, horizon=4).outlook.loc["y", "forecast"]
    assert outlook.to_dict() == approx({25: 10, 26: 30, 27: 20, 28: 50}, abs=0.5)


def test_future_rows_make_drivers(saved):
    table = seasonal(rows=314).assign(offer=np.random.default_rng(1).integers(0, 2, 314))
    table = table.assign(y=table["y"] + 20 * table["offer"], weekday=table["when"].dt.day_name())
    report = SeriesReport(saved(table.assign(y=table["y"][:300])), "y", "when", ignore="weekday")
    assert report.outlook["forecast"].tolist() == approx(table["y"][300:].tolist(), rel=0.05)
    [result] = report.results.values()
    assert result.without["offer"] > 3 * result.replay.mae["model"]
    assert "higher where offer is 1 than where it is 0" in said(report)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (seasonal().assign(when="soon"), {}, "must hold dates"),
        (seasonal(), {"horizon": 20_000}, "the limits are"),
        (seasonal(), {"step": "fortnight"}, "step must be one of"),
        (seasonal(), {"holidays": "Swiss"}, "Did you mean 'CH'"),
        (seasonal(), {"holidays": "CH-ZX"}, "'CH-ZH'"),
        (pd.DataFrame(np.eye(6), columns=range(2001, 2007)), {}, "periods run across the columns"),
    ],
)
def test_refusals(saved, table, options, message):
    with pytest.raises(ValueError, match=message):
        SeriesReport(saved(table), "y", "when", **options)


def test_only_columns_that_the_date_fixes_are_said_to_follow_from_it(saved):
    table = seasonal(rows=300)
    dates = table["when"].dt
    table = table.assign(name=dates.day_name(), number=dates.day_of_year, rain=table["y"] % 1)
    reasons = pd.Series(unused(SeriesReport(saved(table), "y", "when")))
    assert list(reasons.index[reasons.str.contains("follows from")]) == ["name", "number"]
    months = seasonal("MS", 12, 10).assign(rain=np.arange(10) ** 2)
    assert "no future" in unused(SeriesReport(saved(months), "y", "when"))["rain"]


def test_a_holiday_without_its_usual_dip_is_no_spike():
    y = seasonal(rows=700).set_index("when")["y"]
    days = pd.date_range(y.index[0], periods=707)
    drivers = pd.DataFrame({"holiday": np.arange(707) % 45 == 20}, days)
    y -= 30 * drivers["holiday"][:700]
    y.iloc[[335, 400]] += 30  # the first is a holiday
    assert auto_forecast(y, horizon=7, drivers=drivers).attrs["spikes"] == [days[400]]
