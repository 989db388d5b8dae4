"""What a series report says about drivers, sums and closures."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from feature_lessons.reports import SeriesReport, SeriesSet
from feature_lessons.reports.series_effects import contrast

from .test_series import said

DAYS = pd.date_range("2023-01-02", periods=77)

pytestmark = pytest.mark.usefixtures("few_origins")


def noise(size, seed=0):
    return np.random.default_rng(seed).normal(size=size)


def stores(slopes):
    parts = []
    for seed, (store, slope) in enumerate(slopes.items()):
        price = np.random.default_rng(seed).uniform(8, 12, 77).round(2)
        y = pd.Series(300 + slope * price + noise(77, seed + 9)).where(np.arange(77) < 70)
        parts.append(pd.DataFrame({"when": DAYS, "store": store, "price": price, "y": y}))
    return pd.concat(parts, ignore_index=True)


def test_a_price_that_does_nothing_in_the_first_store(saved, capsys):
    report = SeriesReport(saved(stores({"A": 0, "B": -12, "C": -18})), "y", "when")
    assert report.contrasts["price"].sizes.to_dict() == approx({"A": 0, "B": -12, "C": -18}, abs=1)
    assert "lower for each 1 more of price, on average over 3 series" in said(report)
    report.show_effects()
    shown = capsys.readouterr().out
    assert all(f"{store} | " in shown for store in "ABC")


def test_labels_are_compared_alike_in_every_series():
    effects = {"A": {"no": 0, "tv": 0}, "B": {"no": -5, "tv": 25, "web": 5}, "C": {"no": 1}}
    found = contrast(effects, is_amount=False)
    assert (found.low, found.high, found.sizes.to_dict()) == ("no", "tv", {"A": 0, "B": 30})
    assert contrast({"A": effects["A"], "C": effects["C"]}, is_amount=False) is None


@pytest.mark.parametrize("options", [{"group": "store"}, {"repeats": "sum"}])
def test_a_blank_future_price_is_refused(saved, options):
    table = stores({"A": -5, "B": -5})
    table.loc[77 + 73, "price"] = np.nan
    with pytest.raises(ValueError, match=r"price.*2023-03-16") as refusal:
        SeriesReport(saved(table), "y", "when", **options)
    assert ("'B'" in str(refusal.value)) == ("group" in options)


def test_past_blanks_are_not_scored_and_unused_drivers_are_named(saved):
    table = stores({"A": -12, "B": -12})[:140].assign(rain=pd.Series(noise(70)))
    table.loc[66, "price"] = np.nan
    report = SeriesReport(saved(table), "y", "when")
    assert set(DAYS[63:70]) - set(report.results["A"].replay.rows["date"]) == {DAYS[66]}
    assert "There are no rows to forecast for B" in said(report)
    assert "Not used, as blank in every row to forecast: rain." in said(report)


@pytest.mark.parametrize(
    ("options", "names"), [({}, ["north", "south"]), ({"group": "shop"}, [1, 2])]
)
def test_a_shop_whose_rows_stop_early_in_a_sum_is_named(saved, options, names):
    shops = [pd.DataFrame({"when": DAYS, "shop": name, "y": 50 + noise(77)}) for name in names]
    report = SeriesReport(saved(pd.concat(shops)[:-10]), "y", "when", repeats="sum", **options)
    assert f"stop early for shop {names[1]} (after 2023-03-09)." in said(report)


def test_a_weekend_off_or_a_month_that_ended_is_no_early_stop():
    days = pd.DataFrame({"when": DAYS, "month": DAYS.month_name(), "y": 1.0})
    shops = [days.assign(shop="daily"), days[DAYS.day_of_week < 5].assign(shop="weekdays")]
    assert not SeriesSet(pd.concat(shops, ignore_index=True), "y", ["when"], repeats="sum").stopped


@pytest.mark.parametrize(
    ("frequency", "is_open", "closed"),
    [("D", lambda t: t.day_of_week < 6, 2), ("6h", lambda t: t.hour == 12, 11)],
)
def test_the_average_leaves_out_closed_times_and_the_total_has_a_range(
    saved, frequency, is_open, closed
):
    times = pd.date_range("2023-01-02", periods=140, freq=frequency)
    table = pd.DataFrame({"when": times, "y": is_open(times) * (500 + noise(140))})
    report = SeriesReport(saved(table), "y", "when", horizon=14)
    [row] = report.summary["series"]
    assert row["average"] == approx(500, abs=2)
    assert row["total low"] < 500 * (14 - closed) < row["total high"] < 520 * (14 - closed)
    assert f"{closed} are forecast at 0" in said(report)
    assert f"come to {row['total']:,.0f} (90% range {row['total low']:,.0f} to" in said(report)
    assert report.results["y"].replay.rows["actual"].min() > 0


def test_days_are_summed_by_the_half_month():
    table = pd.DataFrame({"when": pd.date_range("2023-01-01", "2023-04-20"), "y": 1})
    [one] = SeriesSet(table, "y", ["when"], step="half month", repeats="sum").series.values()
    assert one.y.tolist() == [15, 16, 15, 13, 15, 16, 15]
    assert one.y.index.day.tolist() == [1, 16, 1, 16, 1, 16, 1]


def test_a_one_or_a_blank_is_a_tick_box(saved):
    is_on = np.arange(77) % 5 == 2
    y = pd.Series(50 + 30 * is_on + noise(77))
    table = pd.DataFrame(
        {"when": DAYS, "y": y[:70].reindex(y.index), "ad": np.where(is_on, 1, np.nan)}
    )
    report = SeriesReport(saved(table), "y", "when")
    assert report.outlook["forecast"].tolist() == approx(y[70:].tolist(), abs=4)
    assert "higher where ad is 1 than where it is blank" in said(report)


def test_a_price_that_hardly_moves_in_one_store_still_matters_in_another(saved):
    table = stores({"A": 0, "B": -12})
    table.loc[:76, "price"] = 10 + table["price"][:77] / 2000
    assert "next to no effect" not in said(SeriesReport(saved(table), "y", "when"))
