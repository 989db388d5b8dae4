import holidays
import pandas as pd
import pytest
from pytest import approx

from feature_lessons.reports import SeriesReport, SeriesSet
from feature_lessons.reports.holiday_drivers import COUNT, KIND, WEEKEND_COUNT

from .test_series import said
from .test_series_findings import noise

pytestmark = pytest.mark.usefixtures("few_origins")


def table(y):
    return y.rename("y").rename_axis("when").reset_index()


def found(code, dates, y=1.0, **options):
    data = table(pd.Series(y, dates))
    return SeriesSet(data, "y", ["when"], holidays=code, **options).holidays


def lower_on_holidays(country, start, end):
    days = pd.date_range(start, end)
    calendar = holidays.country_holidays(country)
    return pd.Series([20.0 if day in calendar else 100.0 for day in days], days)


def test_weeks_named_by_their_end_drop_where_they_hold_a_holiday(saved):
    right = lower_on_holidays("DE", "2020-01-06", "2024-05-26").resample("W-SUN").sum()
    sales = (right + 5 * noise(len(right), 1))[:-10]
    report = SeriesReport(saved(table(sales)), "y", "when", holidays="DE", horizon=10)
    assert report.outlook["forecast"].tolist() == approx(right[-10:].tolist(), abs=15)
    assert report.holiday_effects.loc["Good Friday", "y"] == approx(-80, abs=15)
    assert "taken as the last day" in said(report)


@pytest.mark.parametrize(
    ("frequency", "side"),
    [
        ("W-SUN", "left"),
        ("W-FRI", "right"),
        ("2W-SAT", "right"),
        ("MS", "left"),
        ("ME", "right"),
        ("QS", "left"),
        ("QE", "right"),
        ("QE-JAN", "right"),
    ],
)
def test_holidays_land_in_the_period_that_holds_them(frequency, side):
    days = lower_on_holidays("FR", "2021-01-01", "2023-12-31")
    periods = days.resample(frequency, closed=side, label=side)
    y, right = periods.sum()[1:-1], periods.agg(lambda days: (days == 20).sum())[1:-1]
    drivers = found("FR", y.index, y).drivers.loc[y.index]
    assert (drivers[COUNT] + drivers[WEEKEND_COUNT]).tolist() == right.tolist()


@pytest.mark.parametrize(("frequency", "named"), [("SMS", "2023-07-01"), ("SME", "2023-07-15")])
def test_the_fourth_of_july_is_in_the_first_half_of_its_month(frequency, named):
    counts = found("US", pd.date_range("2023", "2024", freq=frequency)).drivers[COUNT]
    assert counts["2023-07-01":"2023-08-20"].loc[lambda c: c > 0].index == [pd.Timestamp(named)]


@pytest.mark.parametrize(
    ("country", "start", "end", "frequency", "shut"),
    [
        ("US", "2003-05-19", "2003-08-29", "6h", "2003-09-01"),
        ("FR", "2023-04-03", "2023-07-11", "D", "2023-07-14"),
    ],
)
def test_holidays_can_close_a_business(saved, country, start, end, frequency, shut):
    times = pd.date_range(start, f"{end} 18:00", freq=frequency)
    calendar = holidays.country_holidays(country)
    times = times[[calendar.is_working_day(time) for time in times]]
    source = saved(table(pd.Series(900 + 20 * noise(len(times)), times)))
    step = {"step": "day"} if frequency == "D" else {}
    report = SeriesReport(source, "y", "when", holidays=country, repeats="sum", horizon=16, **step)
    assert not report.outlook.loc["y"].loc[shut:shut].any(axis=None)
    assert report.summary["series"][0]["average"] == approx(900, rel=0.05)
    assert report.holiday_effects["y"].to_numpy() == approx(-900, rel=0.35)
    name = holidays.country_holidays(country, language="en_US")[shut]
    unsummed = SeriesReport(source, "y", "when", holidays=country, horizon=16)
    assert f"holds {name}, on which the past has no value. The forecast can't allow" in said(
        unsummed
    )


@pytest.mark.parametrize(
    ("country", "sizes"),
    [
        ("US", {"Christmas Day": -230, "Thanksgiving Day": -150, "Veterans Day": 0}),
        ("DE", {"Good Friday": 200, "Ascension Day": 0, "Easter Monday": -100}),
    ],
)
def test_large_holidays_have_their_own_effects(saved, country, sizes):
    days = pd.date_range("2012-01-01", "2014-12-31")
    calendar = holidays.country_holidays(country, language="en_US")
    y = pd.Series([700 + sizes.get(calendar.get(day), 0) for day in days] + 10 * noise(1096), days)
    report = SeriesReport(saved(table(y)), "y", "when", holidays=country)
    assert report.holiday_effects["y"][list(sizes)].to_dict() == approx(sizes, abs=30)
    assert f"{next(iter(sizes))} has the largest effect" in said(report)


@pytest.mark.parametrize(("code", "year"), [("ES", 2005), ("UA", 2024)])
def test_years_without_a_calendar_are_named(saved, code, year):
    y = pd.Series(50 + noise(60), pd.date_range(f"{year}-04-01", periods=60))
    text = said(SeriesReport(saved(table(y)), "y", "when", holidays=code))
    assert f"lists none for {code} in {year}" in text
    assert "effect" not in text


@pytest.mark.parametrize(
    ("code", "sunday", "weekend"),
    [
        ("EG", "2024-10-06", "2023-10-06"),
        ("SA", "2018-09-23", "2022-09-23"),
        ("IL", "2023-09-17", "2023-09-16"),
    ],
)
def test_the_weekend_is_the_calendars_own(code, sunday, weekend):
    kinds = found(code, pd.date_range(*sorted([sunday, weekend])), horizon=1).drivers[KIND]
    assert (kinds[sunday], kinds[weekend]) == ("a holiday", "a holiday at the weekend")


@pytest.mark.parametrize(
    ("code", "place", "fuller"),
    [
        ("GB", ("GB", None), "GB-SCT"),
        ("che", ("CH", None), "CH-ZH"),
        ("USA-Texas", ("US", "TX"), None),
        ("UK-ENG", ("GB", "ENG"), None),
    ],
)
def test_codes_and_regions(code, place, fuller):
    own = found(code, pd.date_range("2024-03-01", periods=9))
    assert (own.country, own.region) == place
    assert fuller in own.fuller_regions() if fuller else not own.fuller_regions()


def test_days_gathered_into_weeks_are_named_by_their_monday():
    counts = found(
        "US", pd.date_range("2023-06-26", periods=21), step="week", repeats="sum"
    ).drivers
    assert counts.index[counts[COUNT] > 0].tolist() == [pd.Timestamp("2023-07-03")]
