import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx

import helpers

from .. import slow_way


@pytest.fixture
def gappy():
    dates = pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-05"])
    return pd.DataFrame({"date": dates, "y": [10, 20, 50]})


def test_gaps_by_column_or_by_index(gappy):
    for frame in (gappy, gappy.set_index("date"), gappy.set_index("date").to_period("D")):
        lagged = helpers.add_lags(frame, "y", [1, 4])
        assert lagged["y_lag_1"].tolist() == approx([np.nan, 10, np.nan], nan_ok=True)
        assert lagged["y_lag_4"].tolist() == approx([np.nan, np.nan, 10], nan_ok=True)
        assert "y_lag_1" not in frame


@given(slow_way.seeds)
def test_shuffled_panels_agree_with_a_join_on_the_date(seed):
    index = pd.MultiIndex.from_product([list("AB"), pd.date_range("2024", periods=40)])
    frame = index.to_frame(index=False, name=["id", "date"]).assign(y=np.arange(80.0))
    frame = frame.sample(frac=0.8, random_state=seed)
    later = frame.assign(date=frame["date"] + pd.Timedelta(days=2))
    expected = frame.merge(later, "left", ["id", "date"], suffixes=("", "_lag_2"))
    lagged = helpers.add_lags(frame, "y", 2, time="date", by="id")
    pd.testing.assert_frame_equal(lagged, expected.set_axis(frame.index))


def test_weekly_series_on_different_weekdays():
    days = pd.Timestamp("2024") + pd.to_timedelta([0, 7, 21, 2, 9], "D")
    frame = pd.DataFrame({"id": list("AAABB"), "y": [1, 2, 3, 4, 5]}, index=days)
    assert helpers.add_lags(frame, "y", 1, by="id")["y_lag_1"].fillna(0).tolist() == [0, 1, 0, 0, 4]


def test_a_repeated_date_is_named(gappy):
    with pytest.raises(ValueError, match=r"2024-01-02.* is repeated.*by="):
        helpers.add_lags(gappy.iloc[[0, 1, 1]], "y", [1])


@pytest.mark.parametrize("lag", [0, -1, 1.5])
def test_a_lag_never_looks_at_today_or_ahead(gappy, lag):
    with pytest.raises(ValueError, match="Each lag must be a whole number of at least 1"):
        helpers.add_lags(gappy, "y", [lag])


def test_rows_are_never_taken_for_dates(gappy):
    with pytest.raises(ValueError, match="time="):
        helpers.add_lags(gappy[["y"]], "y", [1])


def test_an_existing_column_is_not_replaced(gappy):
    with pytest.raises(ValueError, match="already has 'y_lag_1'"):
        helpers.add_lags(gappy.assign(y_lag_1=0), "y", [1])


def test_whole_numbers_lag_by_their_own_step():
    frame = pd.DataFrame({"year": [2000, 2005, 2010, 2020], "y": [1, 2, 3, 4]})
    assert helpers.add_lags(frame, "y", 1, time="year")["y_lag_1"].fillna(0).tolist() == [
        0,
        1,
        2,
        0,
    ]


def test_an_empty_lag_is_refused_with_advice_that_works():
    days = pd.to_datetime([0, 3, 8, 10, 19, 23, 31, 33], unit="D")
    frame = pd.DataFrame({"day": days, "y": range(1, 9)})
    with pytest.raises(ValueError, match=r"no two dates are 1 day apart.*rank"):
        helpers.add_lags(frame, "y", 1)
    frame["number"] = frame["day"].rank(method="dense").astype(int)
    lagged = helpers.add_lags(frame, "y", 1, time="number")
    assert lagged["y_lag_1"].fillna(0).tolist() == list(range(8))
