import pandas as pd
import pytest

from feature_lessons.reports.times import require_whole_time, times_of

DAYS = pd.to_datetime(["2024-01-31"] * 2)


def joined(*columns):
    table = pd.DataFrame(dict(zip("ab", columns, strict=False)))
    return times_of(table, list(table)).tolist()


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ([[20234, 20241]], ["2023-10-01", "2024-01-01"]),
        ([[202312, 202401]], ["2023-12-01", "2024-01-01"]),
        ([[202053, 202101]], ["2020-12-28", "2021-01-04"]),
        ([[20240229, 20240301]], ["2024-02-29", "2024-03-01"]),
        ([[2024013101, 2024013124]], ["2024-01-31 01:00", "2024-02-01"]),
        ([[1704067200, 1704070800]], ["2024-01-01", "2024-01-01 01:00"]),
        ([DAYS, ["8:05 PM", "24:00"]], ["2024-01-31 20:05", "2024-02-01"]),
        ([DAYS, [0.5, 24]], ["2024-01-31 00:30", "2024-02-01"]),
        ([["Sept", "MARCH"], [2023, 2024]], ["2023-09-01", "2024-03-01"]),
        ([[2023, 2024], ["Q4", "Q1"]], ["2023-10-01", "2024-01-01"]),
        ([[2023, 2024], [4, 1]], ["2023-10-01", "2024-01-01"]),
        ([[2023, 2024], [52, 1]], ["2023-12-25", "2024-01-01"]),
    ],
)
def test_codes_and_parts_become_dates(columns, expected):
    assert joined(*columns) == list(map(pd.Timestamp, expected))


def test_hours_worked_are_not_taken_for_the_time_of_day():
    table = pd.DataFrame({"day": DAYS, "hours": [7.5, 8]})
    require_whole_time(table, "day", ["hours"])
    with pytest.raises(ValueError, match="The time is in two columns"):
        require_whole_time(table.assign(hours=[7, 8]), "day", ["hours"])


def test_a_code_for_no_date_is_named():
    with pytest.raises(ValueError, match="2023-02-29 is not in the calendar"):
        joined([20230228, 20230229])
