import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.dummy import DummyRegressor

import helpers
from feature_lessons.reports import SeriesReport, Source

CALENDARS = {
    "SMS": ("half month", 24),
    "SMS-16": ("half month", 24),
    "SME": ("half month", 24),
    "BMS": ("month", 12),
    "BME": ("month", 12),
    "BQS": ("quarter", 4),
    "BQE": ("quarter", 4),
    "BYE": ("year", 1),
}
each_calendar = pytest.mark.parametrize("frequency", CALENDARS)


def seasonal(frequency, start="2010-01-10"):
    """96 steps, with dates that don't tell their frequency."""
    steps = np.arange(96)
    values = 100 + 10 * np.cos(2 * np.pi * steps / CALENDARS[frequency][1])
    return pd.Series(values, pd.date_range(start, periods=96, freq=frequency).to_numpy(), name="y")


@each_calendar
@pytest.mark.parametrize("zone", [None, "Europe/Zurich"])
@pytest.mark.parametrize("start", ["2009-08-01", "2010-01-10", "2012-03-20"])
def test_steps_lags_and_future_dates(frequency, start, zone):
    whole = seasonal(frequency, start).tz_localize(zone)
    present = [step for step in range(60) if step not in (3, 17, 18)]
    y = whole.iloc[present]
    assert helpers.time_step(y.index[::-1]).tolist() == present[::-1]
    lagged = helpers.add_lags(y.to_frame(), "y", 1)["y_lag_1"]
    assert lagged.equals(y.reindex(whole.index).shift().iloc[present])
    assert list(helpers.forecast(DummyRegressor(), y, lags=1, horizon=36).index) == list(
        whole.index[60:]
    )


@each_calendar
def test_the_season_is_a_year(frequency):
    y = seasonal(frequency)
    outlook = helpers.auto_forecast(y.iloc[:84], horizon=12)
    assert outlook["forecast"].to_dict() == approx(y.iloc[84:].to_dict(), abs=1)
    scores = helpers.backtest(DummyRegressor(), y, lags=1, horizon=3, refit_every=99).mae
    assert scores["seasonal_naive"] == approx(0, abs=1e-9)


def test_business_quarters_are_not_13_weeks():
    dates = pd.date_range("2023", periods=12, freq="BQS")  # the first seven are all Mondays
    y = pd.Series(np.arange(7.0), dates[:7].to_numpy())
    assert list(helpers.auto_forecast(y, horizon=5).index) == list(dates[7:])


def test_pay_days_move_back_from_a_weekend():
    dates = pd.date_range("2021", periods=72, freq="SME").map(pd.offsets.BDay().rollback)
    y = pd.Series(np.arange(48.0), dates[:48])
    assert list(helpers.auto_forecast(y, horizon=24).index) == list(dates[48:])


@pytest.mark.parametrize("frequency", ["14D", "15D", "16D"])
def test_an_even_step_is_no_half_month(frequency):
    dates = pd.date_range("2024", periods=12, freq=frequency)
    y = pd.Series(np.arange(6.0), dates[:6].to_numpy())
    assert list(helpers.auto_forecast(y, horizon=6).index) == list(dates[6:])


@pytest.mark.parametrize("frequency", ["SMS", "SME", "BMS", "BQE"])
def test_a_report_on_zoned_parquet(tmp_path, frequency):
    y, file = seasonal(frequency), tmp_path / "file.parquet"
    y.iloc[:90].tz_localize("Asia/Tokyo").rename_axis("when").to_frame().to_parquet(file)
    report = SeriesReport(Source(file), "y", "when", horizon=6)
    [row] = report.summary["series"]
    assert (row["step"], row["gaps"]) == (CALENDARS[frequency][0], 0)
    assert list(report.outlook.loc["y"].index) == list(y.index[90:])
