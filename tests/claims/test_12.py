import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tools.claims import FEWEST_TRIALS, Claim

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests

DAY = pd.Timedelta("24h")


def test_the_backtest():
    n = run("12")
    assert len(n.bikes) == 365 * 24 - 115
    assert (n.bikes["casual"] + n.bikes["registered"]).equals(n.hires)
    assert list(n.errors.index) == list(range(3, 13))
    may = n.hires["2011-05"]
    copied = n.hires.asof(may.index - 7 * DAY).to_numpy()
    assert n.errors.loc[5, "last week"] == approx(np.abs(may - copied).mean())
    # Least squares on one-hot columns forecasts each slot's mean.
    slot_means = n.hires[:"2011-04-30 00:00"].groupby(n.table["slot"]).mean()
    forecast = n.table.loc["2011-05", "slot"].map(slot_means)
    assert n.errors.loc[5, "slots"] == approx(np.abs(may - forecast).mean())


def test_the_calendar():
    n = run("12")
    assert n.shapes["working day"][:12].idxmax() == 8
    assert n.shapes["working day"].idxmax() == 17
    assert 12 <= n.shapes["weekend or holiday"].idxmax() <= 16
    assert list(pd.to_datetime(n.four_hours).day_name().unique()) == ["Friday", "Saturday"]
    ratios = n.errors["slots"] / n.errors["last week"]
    assert list(ratios.index[ratios < 1]) == [9, 10, 11, 12]
    assert ratios[5] > 2
    assert n.hires["2011-05"].mean() > 3 * n.hires["2011-01"].mean()


def test_windows_and_groups():
    n = run("12")
    after_the_storm = n.table.loc["2011-08-28 07:00"]
    assert after_the_storm["three_rows"] == approx((24 + 16 + 1) / 3)
    assert after_the_storm["three_hours"] == 1
    level = n.table.loc["2011-01-30 12:00", "level"]  # its window spans a long gap
    assert level == approx(n.hires["2011-01-22 13:00":"2011-01-29 12:00"].mean())
    mean = n.hires["2011-04-14 18:00":"2011-04-21 17:00"].mean()
    assert n.slider[22].endswith(f"is {mean:.0f} hires an hour")
    days_off = n.hires[n.bikes["working_day"] == 0].at_time("09:00")
    assert n.table.loc["2011-06-04 09:00", "usual"] == approx(days_off[:"2011-06-03"][-10:].mean())


@pytest.mark.parametrize("feature", ["last_week", "level", "usual", "wet_day_before"])
def test_the_main_features_can_be_made_a_day_ahead(feature):
    n = run("12")
    due = pd.Timestamp("2011-08-29 07:00")
    known = n.table[: due - DAY]
    same_slot = known["slot"] == n.table.loc[due, "slot"]
    from_what_was_known = {
        "last_week": known.loc[due - 7 * DAY, "bikers"],
        "level": known.loc[known.index > due - 8 * DAY, "bikers"].mean(),
        "usual": known.loc[same_slot, "bikers"].tail(10).mean(),
        "wet_day_before": known["wet"].iloc[-1],
    }
    assert n.table.loc[due, feature] == approx(from_what_was_known[feature])


def test_the_months_that_the_text_names():
    n = run("12")
    gains = n.errors["trees"] - n.errors["trees with means"]
    assert set(gains.nlargest(6).index) == set(range(4, 10))
    assert (gains.loc[11:] < 0).all()
    assert set(n.changes["wet"].nsmallest(2).index) == {9, 10}
    assert list(n.changes.query("wet > 0").index) == [5, 6, 7]


def test_the_latest_news_across_a_gap():
    n = run("12")
    after = n.both_ways.loc["2011-08-28 07:00"]
    assert after["two_hours"] == n.table.loc["2011-08-27 17:00", "ratio"]
    assert after["two_rows"] == n.table.loc["2011-08-27 16:00", "ratio"]


def test_an_ungrouped_window_runs_into_the_next_series():
    n = run("12")
    members = n.stacked.query("riders == 'registered'")
    assert members["ungrouped"].iloc[0] == n.bikes["casual"]["2011-06-03":"2011-06-04"].sum() / 2
    first, second, third, _ = members["hires"]
    expected = [np.nan, first, (first + second) / 2, (second + third) / 2]
    assert members["grouped"].tolist() == approx(expected, nan_ok=True)


def means_of_logs(n):
    logs = np.log(n.hires)
    level = logs.asfreq("h").rolling("7D").mean().shift(24)
    usual = logs.groupby(n.table["slot"]).transform(n.mean_of_last_ten)
    return n.table[["hour", "working_day"]].assign(level=level, usual=usual)


def means_make_the_trees_worse(n):
    return n.monthly_error(n.backtest(n.trees, means_of_logs(n))) > n.errors["trees"]


def the_level_is_well_ahead(n):
    weather = pd.get_dummies(n.bikes[["temperature", "humidity", "weather"]], dtype=float)
    X = n.slots.join([weather, means_of_logs(n)[["level"]]])
    return n.monthly_error(n.backtest(n.on_logs, X)) < 0.9 * n.errors["last week"]


@pytest.mark.parametrize(
    ("words", "trials"),
    [
        ("the same means make the trees worse", means_make_the_trees_worse),
        ("the 7-day mean puts us well ahead of the naive forecast", the_level_is_well_ahead),
    ],
)
def test_the_rule_refuses_what_november_suggests(words, trials):
    by_month = trials(run("12"))
    assert by_month[11]
    outcome = Claim(words, "months", lambda _: by_month).tried(12)
    assert outcome.trials >= FEWEST_TRIALS
    assert not outcome.holds


test_a_comparison_holds_elsewhere = comparison_tests(12)
test_it_runs_at_the_ends_of_each_range = setting_tests(12)
test_an_answer_is_marked_rightly = marking_tests(12)
