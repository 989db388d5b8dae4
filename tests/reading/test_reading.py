import warnings

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from helpers import read_table
from helpers.files import DATA
from helpers.reading import MissingCodeWarning, text_files

BUNDLED = {"auto_mpg": [], "book_sales": ["Date"], "carseats": [], "tunnel": ["Day"]}


def csv(table, **options):
    return table.to_csv(index=False, **options)


def grouped(table, mark, decimal, sep):
    def written(value):
        return "" if pd.isna(value) else f"{value:,}".translate({44: mark, 46: decimal})

    return csv(table.assign(**table.select_dtypes("number").map(written)), sep=sep)


def totals(table):
    sums = table.select_dtypes("number").sum().round(6).to_dict()
    return pd.DataFrame([sums | {table.columns[0]: "Total"}], columns=table.columns)


RESAVED = {
    "as is": csv,
    "semicolons and decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "tabs": lambda t: csv(t, sep="\t"),
    "bars": lambda t: csv(t, sep="|"),
    "all quoted": lambda t: csv(t, quoting=1),
    "quoted decimal commas": lambda t: csv(t, decimal=","),
    "thousands commas": lambda t: grouped(t, ",", ".", ","),
    "thousands spaces": lambda t: grouped(t, "\u00a0", ",", ";"),
    "Swiss": lambda t: grouped(t, "'", ".", ";"),
    "Windows lines": lambda t: csv(t, lineterminator="\r\n"),
    "old Mac lines": lambda t: csv(t, lineterminator="\r"),
    "title": lambda t: "Quarterly report\n\n" + csv(t),
    "padded title": lambda t: "Report" + "," * (t.shape[1] - 1) + "\n" + csv(t),
    "preamble": lambda t: "Source:,Office\nRows,12\nBy Smith, Jones, and Lee\n\n" + csv(t),
    "sep line": lambda t: "sep=;\n" + csv(t, sep=";"),
    "blank rows": lambda t: csv(t).replace("\n", "\n\n", 5) + ",\n\n",
    "footer": lambda t: csv(t) + "\nSource: the office, 2024\nEnd\n",
    "total": lambda t: csv(t) + csv(totals(t), header=False),
    "trailing commas": lambda t: csv(t).replace("\n", ",\n").replace(",\n", "\n", 1),
    "leading empty column": lambda t: "," + csv(t).replace("\n", "\n,"),
    "spaces": lambda t: csv(t).replace(",", " , "),
    "repeated header": lambda t: csv(t[:9]) + csv(t[9:]),
    "fenced": lambda t: f"```\n{csv(t)}```\n",
    "units": lambda t: csv(t).replace("\n", "\n" + ",".join(["(unit)"] * t.shape[1]) + "\n", 1),
    "NA": lambda t: csv(t, na_rep="NA"),
    **{
        spelling: lambda t, spelling=spelling: csv(t, date_format=spelling)
        for spelling in [
            "%d/%m/%Y",
            "%m/%d/%y",
            "%d.%m.%Y",
            "%d %b %Y",
            "%B %d, %Y",
            "%d-%b-%y",
            "%Y%m%d",
            "%Y/%m/%d",
            "%Y-%m-%dT%H:%M:%SZ",
            "%m/%d/%Y 12:00 AM",
        ]
    },
}


def clean(name):
    return pd.read_csv(DATA / f"{name}.csv", na_values="?", parse_dates=BUNDLED[name])


@pytest.mark.parametrize("way", RESAVED)
@pytest.mark.parametrize("name", BUNDLED)
def test_resaved_text_reads_as_the_clean_file(read, name, way):
    pd.testing.assert_frame_equal(read(RESAVED[way](clean(name))), clean(name))


@pytest.mark.parametrize("name", BUNDLED)
def test_excel_and_parquet(tmp_path, name):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame([["About this file"]]).to_excel(
            book, sheet_name="Cover", index=False, header=False
        )
        clean(name).to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
        book.sheets["Data"]["A1"] = "A title"
    clean(name).to_parquet(tmp_path / "table.parquet")
    for file in ("book.xlsx", "table.parquet"):
        pd.testing.assert_frame_equal(read_table(tmp_path / file), clean(name))


def test_excel_numbers_stay_numbers_beside_decimal_commas_and_sheets_are_not_guessed(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for sheet in "AB":
            pd.DataFrame({"x": [1.234, 2.345], "y": ["1,5", "2,5"]}).to_excel(
                book, sheet_name=sheet, index=False
            )
    with pytest.raises(ValueError, match=r"'A', 'B'.*sheet option"):
        read_table(tmp_path / "book.xlsx")
    assert read_table(tmp_path / "book.xlsx", sheet="B").to_numpy().tolist() == [
        [1.234, 1.5],
        [2.345, 2.5],
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert read("Größe €,Ort\n1,Zürich\n", encoding).to_dict("list") == {
        "Größe €": [1],
        "Ort": ["Zürich"],
    }


def test_another_encoding_can_be_named(read):
    assert read("x,město\n1,Plzeň\n", "cp1250", encoding="cp1250")["město"].item() == "Plzeň"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("region,x\nNA,1\nEU,?\nNA,NA\n", {"region": ["NA", "EU", "NA"], "x": [1, None, None]}),
        ("x\n1.5\n2.5\n", {"x": [1.5, 2.5]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("a,b\n1,2\n# a comment\n3,4\n", {"a": [1, 3], "b": [2, 4]}),
        ("a,b\n-,-\n1,2\n3,4\n5,6\n", {"a": [None, 1, 3, 5], "b": [None, 2, 4, 6]}),
        ("a\nGood\nGood\ngood\nGood\n", {"a": ["Good"] * 4}),
        (
            "date,x\n45292,1\n45293,2\n",
            {"date": list(pd.date_range("2024", periods=2)), "x": [1, 2]},
        ),
        ("name\nAda Byron\nAlan Turing\n", {"name": ["Ada Byron", "Alan Turing"]}),
        ("zip,x\n007,1\n120,2\n", {"zip": ["007", "120"], "x": [1, 2]}),
        (
            "region,2020,2021\nN,5,6\nS,7,9\n",
            {"region": ["N", "S"], "2020": [5, 7], "2021": [6, 9]},
        ),
        ("y,2020,007\n1.5,5,6\n2.5,7,9\n", {"y": [1.5, 2.5], "2020": [5, 7], "007": [6, 9]}),
        ('a,b\n"$1,200.50",5%\n($3),−2%\n', {"a": [1200.5, -3], "b": [5, -2]}),
        ("a;b\n1,234;0,5\n2,000;1\n", {"a": [1.234, 2], "b": [0.5, 1]}),
        ("a,b\nTRUE,1e3\nfalse,-.5\n", {"a": [True, False], "b": [1000, -0.5]}),
        (
            'a,b\n"two\nlines",1\n\n5" nail,2\n7" nail\nx,4\n',
            {"a": ["two\nlines", '5" nail', '7" nail', "x"], "b": [1, 2, None, 4]},
        ),
        (",x\n0,5\n1,7\n", {"column 1": [0, 1], "x": [5, 7]}),
        ("who,x\nAnn,1\nBob,2\nCy,\n", {"who": ["Ann", "Bob", "Cy"], "x": [1, 2, None]}),
        ("tags,x\na;b,1\nc;d,2\n", {"tags": ["a;b", "c;d"], "x": [1, 2]}),
    ],
)
def test_cells(read, text, expected):
    table = read(text)
    assert table.astype(object).where(table.notna(), None).to_dict("list") == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["05/02/2024", "25/02/2024"], ["2024-02-05", "2024-02-25"]),
        (["2024-01-02", "2024-01-03"], ["2024-01-02", "2024-01-03"]),
        (["2024-01-02", "25/02/2024"], ["2024-01-02", "2024-02-25"]),
        (["1/13/99 1:30 PM", "1/2/01 1:30 AM"], ["1999-01-13 13:30", "2001-01-02 01:30"]),
        (["Jan-99", "Feb-01"], ["1999-01-01", "2001-02-01"]),
        (["2024-01", "2024-02"], ["2024-01-01", "2024-02-01"]),
        (["2024Q1", "Q3 2024"], ["2024-01-01", "2024-07-01"]),
        (
            ["2024-10-27T02:00+02:00", "2024-10-27T02:00+01:00", "2024-10-27T03:00+01:00"],
            ["2024-10-27 02:00", "2024-10-27 02:00", "2024-10-27 03:00"],
        ),
        (["2024-10-27T00:00+02:00", "2024-10-28T00:00+01:00"], ["2024-10-27", "2024-10-28"]),
    ],
)
def test_dates(read, cells, expected):
    table = read("when,x\n" + "".join(f"{cell},1\n" for cell in cells))
    assert table["when"].tolist() == list(map(pd.Timestamp, expected))


@pytest.mark.parametrize(
    ("text", "message", "options", "first_row"),
    [
        (
            "d,x\n01/02/2024,1\n01/03/2024,2\n01/04/2024,3\n",
            "ambiguous.*date_order",
            {"date_order": "day-first"},
            [pd.Timestamp("2024-02-01"), 1],
        ),
        ("a;b\n1,234;1\n2,500;2\n", "'1,234' .row 2.*decimal option", {"decimal": ","}, [1.234, 1]),
        ("a;b\n1.234;0,5\n2.000;1\n", "'a'.*'b'.*decimal option", {"decimal": ","}, [1234, 0.5]),
        ("a,b\n1,2\n3,>5\n5,6\n7,8\n", "row 3 has '>5'", {"missing": ">5"}, [1, 2]),
        ("a,b\n1,2\n3,x9\n5,6\n7,8\n", "text option", {"text": "b"}, [1, "2"]),
        ("a,b\nkg,cm\n1,2\n3,4\n5,6\n", "Rows 1 and 2.*header_row", {"header_row": 1}, [1, 2]),
        ("1.5,7\n2.5,3\n", "No row of column names", {"header_row": 1}, [2.5, 3]),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(read, text, message, options, first_row):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert read(text, **options).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (",,\n\n", "empty"),
        ("a,b\n", "no rows"),
        ("a,b,a\n1,2,3\n", "More than one column is named 'a'"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Row 3 has more cells"),
        ('a,b\n1,x\n2,"open\n3,y\n4,z\n', "quotation mark"),
        ("d,x\n2024-01-02,1\n2024-13-01,2\n2024-01-04,3\n", "row 3 has '2024-13-01'"),
        ("d,x\n13/01/2024,1\n01/13/2024,2\n", "mixes day-first and month-first"),
        ("a,b\n$1,1\n$2,2\n€3,3\n", "row 4 has '€3'"),
        ("\0\1\2binary", "not text"),
        ("PK\x03\x04broken", "workbook"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_limits(read, monkeypatch):
    with pytest.raises(ValueError, match="6,001 columns; the limit is 5,000"):
        read(("1," * 6000 + "1\n") * 3)
    monkeypatch.setattr(text_files, "MAX_TEXT_BYTES", 5)
    with pytest.raises(ValueError, match="bytes or more; the limit"):
        read("a,b\n1,2\n")


def test_a_missing_code_is_pointed_out_and_can_be_declared_or_kept(read):
    text = "t,price\n1.5,500\n-9999.0,999\n-2.5,1200\n"
    with pytest.warns(MissingCodeWarning, match="'t' has '-9999' in 1 rows"):
        table = read(text)
    assert table["t"].tolist() == approx([1.5, np.nan, -2.5], nan_ok=True)
    assert table["price"].tolist() == [500, 999, 1200]
    with warnings.catch_warnings(action="error"):
        pd.testing.assert_frame_equal(read(text, missing=[-9999]), table)
        assert read(text, codes="keep")["t"].min() == -9999


@pytest.mark.remote_data
def test_a_raw_station_file():
    from helpers.datasets.downloads import local_files

    path = local_files("stations")[4]
    expected = pd.read_csv(
        path, skiprows=19, skipinitialspace=True, na_values=[-9999], parse_dates=["DATE"]
    )
    pd.testing.assert_frame_equal(read_table(path, missing=-9999), expected)


def test_one_leading_zero_in_a_long_column_keeps_it_as_labels(read):
    codes = ["100", "007", *map(str, range(101, 3000))]
    assert read("zip\n" + "\n".join(codes))["zip"].tolist() == codes
