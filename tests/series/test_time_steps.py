import pandas as pd
import pytest

import helpers
from helpers.series.calendars import Calendar

FREQUENCIES = ["15min", "h", "D", "2D", "B", "W-WED", "2W", "4W", "MS", "ME", "QE", "YS", "YE"]


@pytest.mark.parametrize("zone", [None, "Europe/Zurich"])
@pytest.mark.parametrize("frequency", FREQUENCIES)
def test_regular_series_count_up_and_continue(frequency, zone):
    dates = pd.date_range("2024-03-30", periods=45, freq=frequency, tz=zone)
    present = [step for step in range(40) if step not in (3, 17, 18)]
    assert helpers.time_step(dates[present][::-1]).tolist() == present[::-1]
    assert Calendar.of(dates[present]).grid(dates[present], 45).equals(dates)


@pytest.mark.parametrize("year", range(2020, 2028))
def test_a_gap_is_not_mistaken_for_a_weekend(year):
    assert helpers.time_step([f"{year}-01-0{day}" for day in (1, 2, 5)]).tolist() == [0, 1, 4]


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (pd.date_range("2024-01-01", periods=14, freq="BME"), range(14)),
        (pd.bdate_range("2024", periods=30, freq="C", weekmask="1111110"), range(30)),
        (pd.date_range("2024-10-27", periods=6, freq="h", tz="Europe/Zurich"), range(6)),
        (["2024-03-15", "2024-03-22", "2024-03-28", "2024-04-05", "2024-04-12"], range(5)),
        (["2024-01-30", "2024-02-29", "2024-03-30"], range(3)),
        (pd.PeriodIndex(["2024-01", "2024-03"], freq="M"), [0, 2]),
        ([2000, 2001, 2004], [0, 1, 4]),
        (["2024-01-01"], [0]),
    ],
)
def test_calendars(dates, expected):
    assert helpers.time_step(dates).tolist() == list(expected)


def test_a_named_step_wins():
    assert helpers.time_step(pd.bdate_range("2024-01-04", periods=3), step="day").tolist() == [
        0,
        1,
        4,
    ]


def test_a_stray_time_is_named_rather_than_shrinking_the_step():
    times = pd.date_range("2024", periods=30, freq="h").delete(5).insert(5, "2024-01-01 05:07")
    with pytest.raises(ValueError, match=r"05:07.*step='hour'"):
        helpers.time_step(times)
    assert helpers.time_step(times, step="hour").tolist() == list(range(30))


def test_missing_dates_are_refused():
    with pytest.raises(ValueError, match="1 dates are missing"):
        helpers.time_step(["2024-01-01", None])
