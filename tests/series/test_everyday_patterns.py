"""Patterns of everyday series, each in two forms, where the right forecast is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers


def forecast_of(truth, horizon, sd, seed, drivers=None):
    """From all but the last `horizon` steps of the truth, with noise wherever it is not 0."""
    y = truth + np.random.default_rng(seed).normal(0, sd, len(truth)) * (truth != 0)
    return helpers.auto_forecast(y.iloc[:-horizon], horizon=horizon, drivers=drivers)


def comes_true(truth, horizon, sd, seed, within, drivers=None):
    outlook = forecast_of(truth, horizon, sd, seed, drivers)
    assert outlook["forecast"].to_numpy() == approx(truth.iloc[-horizon:].to_numpy(), abs=within)
    return outlook


@pytest.mark.parametrize(
    ("frequency", "length", "is_peak"),
    [("D", 765, lambda days: days.day == 1), ("B", 200, lambda days: days.is_month_end)],
)
def test_a_peak_that_comes_every_month_comes_again(frequency, length, is_peak):
    days = pd.date_range("2022-01-10", periods=length, freq=frequency)
    outlook = comes_true(pd.Series(100.0 + 80 * is_peak(days), days), 35, 4, 1, within=6)
    assert (outlook.attrs["spikes"], "month" in outlook.attrs["seasons"]) == ([], True)


@pytest.mark.parametrize(
    ("length", "since", "days", "was", "now"),
    [(744, 98, [5, 6], 130, 40), (300, 70, [2], 100, 180)],
)
def test_a_weekly_pattern_that_changed_stays_changed(length, since, days, was, now):
    dates = pd.date_range("2022-01-03", periods=length)
    own = np.where(np.arange(length) < length - since, was, now)
    truth = pd.Series(np.where(dates.day_of_week.isin(days), own, 100.0), dates)
    comes_true(truth, 14, 4, 2, within=10)


@pytest.mark.parametrize(
    "spelt", [lambda on: on, lambda on: on * 1.0, lambda on: np.where(on, "fair", "none")]
)
def test_a_driver_that_was_on_once_has_its_effect_again(spelt):
    days, is_on = pd.date_range("2023-01-02", periods=314), np.isin(np.arange(314), [150, 305])
    drivers = pd.DataFrame({"offer": spelt(is_on)}, days)
    comes_true(pd.Series(100.0 + 80 * is_on, days), 14, 3, 3, within=9, drivers=drivers)


@pytest.mark.parametrize(("frequency", "change"), [("D", -140), ("W", 150)])
def test_one_odd_spring_in_three_is_not_expected_again(frequency, change):
    dates = pd.date_range("2018-01-01", "2021-05-29", freq=frequency)
    truth = pd.Series(200.0 + change * ((dates >= "2020-03-20") & (dates < "2020-05-25")), dates)
    comes_true(truth, (dates >= "2021-03").sum(), 5, 4, within=12)


@pytest.mark.parametrize("frequency", ["D", "W"])
def test_a_swing_that_comes_every_year_comes_again(frequency):
    dates = pd.date_range("2018-01-01", "2021-05-29", freq=frequency)
    truth = pd.Series(200 + 50 * np.cos(2 * np.pi * dates.day_of_year / 365.25), dates)
    comes_true(truth, (dates >= "2021-03").sum(), 5, 4, within=15)


@pytest.mark.parametrize("values", [np.linspace(8, 15, 214), np.resize(["low", "high"], 214)])
def test_a_blank_future_driver_is_refused_by_name_and_date(values):
    days = pd.date_range("2023-01-02", periods=214)
    drivers = pd.Series(values, days).mask(days.isin(days[[20, 206]])).to_frame("price")
    with pytest.raises(ValueError, match="'price' is blank for 2023-07-27"):
        forecast_of(pd.Series(100.0, days), 14, 3, 5, drivers)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_share_stays_from_0_to_1(direction):
    odds = np.exp(
        direction * (np.arange(60) / 10 - 2) + np.random.default_rng(6).normal(0, 0.1, 60)
    )
    y = pd.Series(odds / (1 + odds), pd.date_range("2020-01-01", periods=60, freq="MS"))
    outlook = helpers.auto_forecast(y, horizon=24)
    assert 0 <= outlook.min(axis=None) <= outlook.max(axis=None) <= 1
    assert outlook["forecast"].to_numpy() == approx(y.iloc[-1], abs=0.03)


@pytest.mark.parametrize(
    ("frequency", "length", "step", "after"), [("MS", 48, 18, 200), ("D", 200, 150, 60)]
)
def test_an_old_step_is_not_a_slope(frequency, length, step, after):
    dates = pd.date_range("2021-01-01", periods=length, freq=frequency)
    comes_true(
        pd.Series(np.where(np.arange(length) < step, 100.0, after), dates), 12, 2, 11, within=5
    )


@pytest.mark.parametrize(
    ("frequency", "is_shut"),
    [
        ("D", lambda dates: dates.day_of_week == 6),
        ("D", lambda dates: (dates.day_of_week == 0) & (dates > "2023-03")),
        ("h", lambda dates: (dates.hour < 8) | (dates.day_of_week == 6)),
    ],
)
def test_a_growing_shop_sells_nothing_while_it_is_shut(frequency, is_shut):
    dates = pd.date_range("2021-01-04", periods=928, freq=frequency)
    truth = pd.Series((100 + 0.2 * np.arange(928)) * ~is_shut(dates), dates)
    outlook = comes_true(truth, 48, 6, 14, within=12)
    assert outlook.attrs["closed"] == list(outlook.index[is_shut(outlook.index)]) != []
    assert (outlook.loc[outlook.attrs["closed"]] == 0).all(axis=None)


@pytest.mark.parametrize(
    "spelt", [lambda is_open: is_open, lambda is_open: np.where(is_open, None, "shut")]
)
def test_a_driver_can_shut_the_shop(spelt):
    days = pd.date_range("2023-01-02", periods=414)
    is_open = (np.random.default_rng(15).random(414) > 0.1) & (np.arange(414) != 404)
    truth = pd.Series(
        is_open * np.array([80.0, 80, 90, 100, 150, 250, 200])[days.day_of_week], days
    )
    outlook = comes_true(
        truth, 14, 5, 15, within=8, drivers=pd.DataFrame({"open": spelt(is_open)}, days)
    )
    assert outlook["forecast"].iloc[4] == 0
    assert min(outlook.attrs["effects"]["open"].values()) < -100


def test_one_shut_day_does_not_shut_its_weekday():
    hours = pd.date_range("2024-01-01", periods=24 * 43, freq="h")
    truth = pd.Series(50.0 * (hours.normalize() != "2024-02-05"), hours)
    assert forecast_of(truth, 24 * 7, 2, 0).attrs["closed"] == []


def test_a_holiday_takes_more_from_busy_hours():
    hours = pd.date_range("2024-01-01", periods=24 * 60, freq="h")
    is_holiday = hours.day_of_year.isin([10, 25, 44, 60])
    truth = pd.Series(
        (60 + 50 * np.sin(hours.hour * np.pi / 12)) * np.where(is_holiday, 0.4, 1), hours
    )
    comes_true(truth, 48, 1, 0, within=4, drivers=pd.DataFrame({"holiday": is_holiday}, hours))


def test_weekdays_that_never_have_a_row_get_no_forecast():
    hours = pd.date_range("2024-01-01", periods=24 * 33, freq="h")
    outlook = helpers.auto_forecast(pd.Series(100.0, hours[hours.day_of_week < 5]), horizon=72)
    assert outlook["forecast"].dropna().index.day_of_week.tolist() == [0] * 24
    assert outlook.attrs["total"]["forecast"] == approx(2400)


@pytest.mark.parametrize("rate", [0.1, 0.7, 30])
def test_the_total_of_counts_is_right_on_average_and_its_range_holds(rate):
    days, totals = pd.date_range("2023", periods=328), []
    for random in map(np.random.default_rng, range(40)):
        y = pd.Series(random.poisson(rate, 328), days)
        totals.append(
            helpers.auto_forecast(y[:300], horizon=28).attrs["total"] | {"actual": y[300:].sum()}
        )
    found = pd.DataFrame(totals)
    assert found["forecast"].mean() == approx(28 * rate, rel=0.15)
    assert (
        found["actual"].between(found["low"], found["high"]).mean() > 0.76
    )  # three standard errors
    assert (found["high"] - found["low"]).mean() < 2 * 2 * 1.645 * np.sqrt(28 * rate)


def test_one_weekend_of_hours_is_enough_to_expect_the_next():
    hours = pd.date_range("2024-01-04", periods=24 * 11, freq="h")
    usual = 60 + 50 * np.sin(hours.hour * np.pi / 12)
    comes_true(
        pd.Series(usual * np.where(hours.day_of_week >= 5, 0.3, 1), hours), 48, 1, 0, within=6
    )


def test_a_drivers_effect_is_its_average_over_the_steps_that_have_it():
    days, random = pd.date_range("2023-01-02", periods=407), np.random.default_rng(0)
    is_holiday = (np.arange(407) % 21 == 0) | (np.arange(407) % 35 == 3)
    price = pd.Series(random.uniform(8, 12, 407), days)
    usual = np.where(days.day_of_week < 5, 200, 100) - 5 * price
    drivers = pd.DataFrame({"holiday": is_holiday, "price": price.mask(np.arange(407) < 30)})
    effects = forecast_of(usual - 60 * is_holiday, 7, 2, 0, drivers).attrs["effects"]
    assert effects["holiday"][True] - effects["holiday"][False] == approx(-60, rel=0.1)
    (dear, least), (cheap, most) = effects["price"].items()
    assert (least - most) / (dear - cheap) == approx(-5, rel=0.2)


def test_drivers_are_matched_by_date_in_their_effects_and_their_refusals():
    days = pd.date_range("2023-01-02", periods=130)
    offer = np.random.default_rng(0).choice(["yes", "no"], 130)
    truth = pd.Series(100.0 + 40 * (offer == "yes"), days).iloc[20:]
    drivers = (
        pd.DataFrame({"offer": offer}, days).drop(days[[40, 50]]).sample(frac=1, random_state=0)
    )
    effects = forecast_of(truth, 7, 1, 0, drivers).attrs["effects"]["offer"]
    assert effects["yes"] - effects["no"] == approx(40, rel=0.05)
    drivers.loc["2023-05-10"] = None
    with pytest.raises(ValueError, match="'offer' is blank for 2023-05-10"):
        forecast_of(truth, 7, 1, 0, drivers)
