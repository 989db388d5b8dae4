from datetime import datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import helpers
from helpers import read_table


def column(read, cells, name="x", **options):
    table = read(
        f"{name},n\n" + "".join(f'"{cell}",{i}\n' for i, cell in enumerate(cells)), **options
    )
    return [None if pd.isna(value) else value for value in table[name]], " ".join(
        table.attrs["notes"]
    )


@pytest.mark.parametrize(
    ("cells", "expected", "note"),
    [
        ([" $ 957.58 ", " $ (1,712.40)", "($3)"], [957.58, -1712.4, -3], "make it negative"),
        (["957.58", "712.40-", "-1e-3"], [957.58, -712.4, -0.001], "make it negative"),
        ([" $ 957.58 ", " $ -   "], [957.58, 0], "read as 0"),
        (["5.0 ", "6.3 b", ": ", "8.3 ep", ": c"], [5, 6.3, None, 8.3, None], "flags"),
        (["<1"] * 9 + ["2", "30"], [0.5] * 9 + [2, 30], "'<1' was read as half"),
        (["1", "2", "3", "4+"], ["1", "2", "3", "4+"], "kept as labels"),
        (["None", "1", "2", "3"] * 3, ["None", "1", "2", "3"] * 3, "kept as labels"),
        (["None", "0", "1", "2"], [None, 0, 1, 2], "'None' was read as missing"),
        (["250.00", "250.0", "038.9"], ["250.00", "250.0", "038.9"], "kept as labels"),
        (["north", "North", "North", "North"], ["North"] * 4, "only in case"),
    ],
)
def test_what_changes_is_noted_with_its_column(read, cells, expected, note):
    values, notes = column(read, cells)
    assert values == expected
    assert notes.startswith("In 'x', ")
    assert note in notes


@pytest.mark.parametrize(
    "cells",
    [
        [19, 49, 99, 199, 999] * 2,
        [5, 9, 12, 7, 8, -99],
        ["AaBb", "AABB", "aabb"] * 3,
        ["mWh", "MWh"] * 3,
    ],
)
def test_kept_as_written(read, cells):
    assert column(read, cells) == (cells, "")


def test_a_multiplier_is_no_flag(read):
    with pytest.raises(ValueError, match="row 4 has '5 k'"):
        column(read, [1200, 900, "5 k", 700])


def test_one_column_never_rescales_another(read):
    assert read('choices,weight\n"1,2",1.250\n"2,3",2.500\n')["weight"].tolist() == [1.25, 2.5]
    content = "latitude;rooms\n48.137;1,5\n52.520;2\n"
    with pytest.raises(ValueError, match=r"'latitude'.*'rooms'.*decimal option"):
        read(content)
    assert read(content, decimal=".").iloc[0].tolist() == [48.137, 1.5]


def test_parquet_types(tmp_path):
    columns = {
        "price": [Decimal("1.10"), Decimal("2.25")],
        "kind": pa.array(["1", "2"]).dictionary_encode(),
        "version": ["1.10", "1.1"],
        "zip": [1, 2],
        "tags": [[1], [2, 3]],
        "place": [{"x": 1}, {"x": 2}],
    }
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "file.parquet")
    table = read_table(tmp_path / "file.parquet", text="zip")
    assert table.iloc[0].to_dict() == {"price": 1.1, "kind": "1", "version": "1.10", "zip": "1"}
    assert table.attrs["notes"][0].startswith("In 'tags', 'place', each cell is a list")


@pytest.mark.parametrize("encoding", ["utf-8", "klingon"])
def test_a_named_encoding_is_obeyed_or_fails(read, encoding):
    with pytest.raises(ValueError, match="Leave out the encoding option"):
        read("Ort,x\nZürich,1\n", "cp1252", encoding=encoding)
    assert read("Ort,x\nZürich,1\n", "cp1252")["Ort"].item() == "Zürich"


def test_the_advice_for_unmarked_utf16_works(read):
    with pytest.raises(ValueError, match="utf-16-le"):
        read("a,b\n1,2\n", "utf-16-le")
    assert read("a,b\n1,2\n", "utf-16-le", encoding="utf-16-le")["b"].item() == 2


def days(start, count, step="D"):
    return list(pd.date_range(start, periods=count, freq=step))


@pytest.mark.parametrize(
    ("expected", "form"),
    [
        (days("2017-11", 4, "MS"), "%YM%m"),
        (days("2020-12-14", 5, "W-MON"), "%G-W%V"),
        (days("1897", 1825), "%Y%m%d"),
        (days("1970-01-15", 3), "%d-%b-%y"),
        (days("1969-01-15", 3), "%b %d, %y"),
        (days("2024-01-13", 25), "%y-%m-%d"),
        (days("2024-01-13", 25), "%d-%m-%y"),
        (days("2001-01", 14, "MS"), "%b-%y"),
        (days("2024-01-01", 3), "%Y-%m-%d %H:%M:%S+01"),
    ],
)
def test_spellings_of_dates(read, expected, form):
    assert column(read, [day.strftime(form) for day in expected])[0] == expected


def test_hour_24_ends_its_day(read):
    assert column(read, ["2024-05-01 23:00", "2024-05-01 24:00"])[0] == days(
        "2024-05-01 23:00", 2, "h"
    )


def test_the_local_clock_is_kept_across_a_clock_change(read):
    moments = pd.date_range("2024-10-26", periods=72, freq="h", tz="Europe/Zurich")
    values, notes = column(read, [moment.isoformat() for moment in moments])
    assert values == list(moments.tz_localize(None))
    assert "local clock" in notes


@pytest.mark.parametrize(
    ("cells", "order", "first"),
    [
        (["24-01-13", "24-01-14", "24-01-15"], "year-first", "2024-01-13"),
        (["24/01/13", "24/01/14", "24/01/15"], "day-first", "2013-01-24"),
        (["Jan-01", "Jan-02", "Jan-03"], "month-first", "2001-01-01"),
    ],
)
def test_short_dates_that_the_run_does_not_settle(read, cells, order, first):
    with pytest.raises(ValueError, match=rf"ambiguous.*{order}.*date_order option"):
        column(read, cells)
    assert column(read, cells, date_order=order)[0][0] == pd.Timestamp(first)
    assert column(read, cells, text="x")[0] == cells


def test_a_given_order_beats_the_custom_of_dots(read):
    assert column(read, ["01.02.2024"])[0] == [pd.Timestamp("2024-02-01")]
    assert column(read, ["01.02.2024"], date_order="month-first")[0] == [pd.Timestamp("2024-01-02")]


def test_half_converted_dates_are_refused_and_can_be_mended(workbook):
    true = days("2024-01-01", 60)
    cells = [datetime(d.year, d.day, d.month) if d.day <= 12 else f"{d:%d/%m/%Y}" for d in true]
    file = workbook([["date", "units"], *([cell, 5] for cell in cells)])
    with pytest.raises(ValueError, match=r"real dates with text dates.*swapped.*date_order option"):
        read_table(file)
    assert read_table(file, date_order="day-first")["date"].tolist() == true


@pytest.mark.parametrize("name", ["visitors per day", "sales to date"])
def test_a_name_alone_makes_no_date(read, name):
    assert column(read, [25000, 26000], name)[0] == [25000, 26000]


def test_spaces_inside_a_quoted_cell_are_kept(tmp_path):
    file = tmp_path / "reviews.csv"
    file.write_text('review,stars,by\n"She said, ""go"".",4, "Lee, A"\n"No, ""stay""",2, "Ng, B"\n')
    table = helpers.read_table(file)
    assert table["review"].tolist() == ['She said, "go".', 'No, "stay"']
    assert table["by"].tolist() == ["Lee, A", "Ng, B"]
