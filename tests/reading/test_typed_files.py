from datetime import datetime, timedelta

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from helpers import read_table

DAYS = pd.date_range("2024-03-30", periods=3)


@pytest.fixture
def parquet(tmp_path):
    def read_back(table):
        table.to_parquet(tmp_path / "file.parquet")
        return read_table(tmp_path / "file.parquet")

    return read_back


@pytest.mark.parametrize("is_index", [False, True])
@pytest.mark.parametrize("zone", ["Europe/Zurich", "America/New_York", "UTC"])
def test_zoned_dates_keep_their_local_clock(parquet, zone, is_index):
    saved = pd.DataFrame({"day": DAYS.tz_localize(zone), "y": [1, 2, 4]})
    table = parquet(saved.set_index("day") if is_index else saved)
    assert table["day"].tolist() == list(DAYS)
    assert table.attrs["notes"] == [f"In 'day', times are kept as on the local clock of {zone}."]


@pytest.mark.parametrize("name", [None, "quarter"])
def test_a_period_index_is_a_column_of_dates(parquet, name):
    quarters = pd.period_range("2024Q1", periods=2, freq="Q", name=name)
    table = parquet(pd.DataFrame({"y": [1, 2]}, quarters))
    assert table[name or "index"].tolist() == [datetime(2024, 1, 1), datetime(2024, 4, 1)]


@pytest.mark.parametrize("index", [["day"], ["day", "shop"], ["number"]])
def test_an_index_that_is_also_a_column_is_read_once(parquet, index):
    saved = pd.DataFrame({"day": DAYS, "shop": list("abc"), "number": [0, 1, 2]})
    assert parquet(saved.set_index(index, drop=False)).to_dict() == saved.to_dict()


def test_an_index_that_only_shares_a_name_is_refused(parquet):
    with pytest.raises(ValueError, match="More than one column is named 'y'"):
        parquet(pd.DataFrame({"y": [1, 2]}, pd.Index([7, 5], name="y")))


@pytest.mark.parametrize("store_schema", [False, True])
def test_the_last_date_of_all_survives_as_int96(tmp_path, store_schema):
    dates, file = [datetime(9999, 12, 31), datetime(2024, 1, 1, 8)], tmp_path / "file.parquet"
    options = {"use_deprecated_int96_timestamps": True, "store_schema": store_schema}
    pyarrow.parquet.write_table(pa.table({"until": dates}), file, **options)
    assert read_table(file)["until"].tolist() == dates


def test_durations_are_hours(parquet, workbook):
    spans = [timedelta(minutes=90), timedelta(hours=31, minutes=7, seconds=30), timedelta(hours=2)]
    rows = [["job", "took"], *zip("abc", spans, strict=True)]
    for table in read_table(workbook(rows)), parquet(pd.DataFrame(rows[1:], columns=rows[0])):
        assert table["took"].tolist() == pytest.approx([1.5, 31.125, 2])
        assert "read as numbers of hours" in table.attrs["notes"][0]


@pytest.mark.parametrize("error", ["#DIV/0!", "#NAME?", "#N/A"])
def test_error_cells_are_gaps_with_a_note(workbook, error):
    table = read_table(workbook([["shop", "rate"], ["a", 0.5], ["b", error], [error, 2], ["d", 7]]))
    assert table.fillna({"shop": "gap", "rate": -1}).to_dict("list") == {
        "shop": ["a", "b", "gap", "d"],
        "rate": [0.5, -1, 2, 7],
    }
    assert table.attrs["notes"] == [f"In column {c}, {error!r} was read as missing." for c in "AB"]


def test_an_unsaved_formula_matters_only_on_its_own_sheet(tmp_path):
    book = openpyxl.Workbook()
    for name, cell in [("sums", "=1+1"), ("data", None)]:
        sheet = book.create_sheet(name, 0)
        for row in [["shop", "units"], ["a", cell], ["b", 5], ["c", 9]]:
            sheet.append(row)
    book.save(file := tmp_path / "book.xlsx")
    assert read_table(file, sheet="data")["units"].fillna(-1).tolist() == [-1, 5, 9]
    with pytest.raises(ValueError, match="Cell B2 has a formula"):
        read_table(file, sheet="sums")
