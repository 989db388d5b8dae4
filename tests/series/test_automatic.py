import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.signal import lfilter

import helpers


def noisy(signal, frequency="D", sd=1.0, seed=0):
    dates = pd.date_range("2001-01-01", periods=len(signal), freq=frequency)
    return pd.Series(signal + np.random.default_rng(seed).normal(0, sd, len(signal)), dates)


def test_two_seasons_of_hours_across_a_clock_change():
    hours = pd.date_range("2024-02-10", "2024-04-06", freq="h", tz="Europe/Zurich")
    signal = pd.Series(50.0 + 30 * (hours.hour == 8) * (hours.day_of_week < 5), hours)
    y = signal[:-200] + np.random.default_rng(0).normal(0, 0.5, len(hours) - 200)
    outlook = helpers.auto_forecast(y, horizon=200)
    assert outlook["forecast"].to_dict() == approx(signal[-200:].to_dict(), abs=3)


def test_a_driver_is_measured_and_used():
    offer = np.random.default_rng(1).random(414) < 0.2
    offer[400:402] = True, False
    y = noisy(100 + 25 * offer)
    drivers = pd.DataFrame({"offer": np.where(offer, "yes", None)}, y.index)
    outlook = helpers.auto_forecast(y[:400], horizon=14, drivers=drivers)
    assert outlook["forecast"].to_numpy() == approx(100 + 25 * offer[400:], abs=1.5)
    with pytest.raises(ValueError, match="no row for 2002-02-19"):
        helpers.auto_forecast(y[:400], horizon=15, drivers=drivers)


@pytest.mark.parametrize("place", [-1, -2, -13, 0])
def test_one_spike_is_named_and_does_not_steer(place):
    y = noisy(100 + 10 * np.sin(np.arange(60) * np.pi / 6), "MS")
    spiked = y.mask(y.index == y.index[place], 10 * y)
    before, after = (helpers.auto_forecast(series, horizon=12) for series in (y, spiked))
    assert (before.attrs["spikes"], after.attrs["spikes"]) == ([], [y.index[place]])
    assert after["forecast"].to_numpy() == approx(before["forecast"].to_numpy(), abs=2)
    assert np.mean(after["high"] - after["low"]) < 2 * np.mean(before["high"] - before["low"])


@pytest.mark.parametrize("length", [40, 600])
def test_random_walks_stay_near_the_last_value_and_intervals_hold(length):
    held, moves = [], []
    for seed in range(100):
        walk = noisy(np.zeros(length + 6), seed=seed).cumsum()
        outlook = helpers.auto_forecast(walk[:length], horizon=6)
        held.append(walk[length:].between(outlook["low"], outlook["high"]))
        moves.append(outlook["forecast"].iloc[-1] - walk.iloc[length - 1])
    assert np.mean(held) == approx(0.9, abs=0.06)
    assert np.std(moves) < np.sqrt(6) / 2  # half of the walk's own spread by then


@pytest.mark.parametrize("values", [[5], [5, 5], [5] * 3, [5] * 300, [np.nan, 5, 5, 5, np.nan]])
def test_flat_and_tiny_series(values):
    outlook = helpers.auto_forecast(pd.Series(values, dtype=float), horizon=3)
    assert outlook["forecast"].tolist() == approx([5] * 3)


def test_counts_are_never_forecast_below_zero():
    outlook = helpers.auto_forecast(noisy(np.linspace(30, 0, 40)).clip(0), horizon=30)
    assert outlook.min(axis=None) == 0


def test_closed_hours_get_no_forecast():
    y = noisy(np.full(240, 50), "h").between_time("09:00", "17:00")
    forecast = helpers.auto_forecast(y, horizon=24)["forecast"].dropna()
    assert forecast.index.hour.tolist() == list(range(9, 18))


@pytest.mark.parametrize("slope", [0.5, -0.5])
@pytest.mark.parametrize("length", [60, 400])
def test_a_steady_trend_goes_on(length, slope):
    y = noisy(1000 + slope * np.arange(length))
    forecast = helpers.auto_forecast(y, horizon=15)["forecast"]
    share_of_the_rise = (forecast.iloc[14] - forecast.iloc[0]) / (14 * slope)
    assert 0.5 < share_of_the_rise < 1.2  # it may fade, but most of it must be there


def test_a_series_that_returns_to_its_mean_is_forecast_to_return():
    """Each value keeps 0.7 of the last one's distance from 0, which gives the best forecast."""
    misses, of_standing_still = [], []
    for seed in range(20):
        y = pd.Series(lfilter([1], [1, -0.7], np.random.default_rng(seed).normal(size=1000)))
        best = y.iloc[-1] * 0.7 ** np.arange(1, 11)
        misses.append(helpers.auto_forecast(y, horizon=10)["forecast"].to_numpy() - best)
        of_standing_still.append(y.iloc[-1] - best)
    assert np.abs(misses).mean() < np.abs(of_standing_still).mean() / 3


def test_one_sale_in_a_year_gives_a_range_of_its_size():
    y = pd.Series(5.0 * (np.arange(331) == 300), pd.date_range("2020", periods=331))
    assert helpers.auto_forecast(y, horizon=7)["high"].max() <= 5
