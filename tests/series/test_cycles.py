import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers


def phases(waves):
    return (np.arctan2(waves["sin"], waves["cos"]) / (2 * np.pi) % 1).tolist()


def test_the_period_is_the_one_given():
    waves = helpers.cyclical(pd.Series([0, 12, 23, None], index=list("wxyz"), dtype="Int64"), 24)
    assert waves.loc["y"].tolist() == approx([-0.2588, 0.9659], abs=1e-4)
    assert waves.loc["z"].isna().all()


@pytest.mark.parametrize("period", [0, -24, None, "24", np.nan])
def test_a_period_is_never_guessed(period):
    with pytest.raises(ValueError, match="period must be a number"):
        helpers.cyclical([1, 2], period)


def test_leap_years():
    waves = helpers.calendar_cycle(["2024-12-31", "2025-01-01", None], "year")
    assert phases(waves) == approx([365 / 366, 0, np.nan], nan_ok=True)


def test_weeks_and_days_follow_the_local_clock():
    noon_after_clock_change = pd.DatetimeIndex(["2024-03-31 12:00"], tz="Europe/Zurich")
    assert phases(helpers.calendar_cycle(noon_after_clock_change, "day")) == approx([0.5])
    assert phases(helpers.calendar_cycle(noon_after_clock_change, "week")) == approx([6.5 / 7])


def test_fourier_terms():
    waves = helpers.fourier_terms(pd.period_range("2024-01-01", periods=7), "week", 2)
    assert waves["week_sin_2"].tolist() == approx(np.sin(4 * np.pi * np.arange(7) / 7))
    assert waves["week_cos_1"].tolist() == approx(np.cos(2 * np.pi * np.arange(7) / 7))


@pytest.mark.parametrize("dates", [["01/02/2024"], [20240102]])
def test_dates_are_never_guessed(dates):
    with pytest.raises(ValueError, match=r"pd\.to_datetime"):
        helpers.calendar_cycle(dates, "year")
