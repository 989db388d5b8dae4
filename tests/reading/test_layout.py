import gzip
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from helpers import read_table
from helpers.reading.totals import summary_rows

from ..slow_way import seeds

SHOPS = [[f"S{i}", 3 + i * 7 % 11, 100 + i * 37 % 90] for i in range(20)]
NAMES = ["shop", "staff", "sales"]


def text(rows):
    return "".join(
        ",".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows
    )


def summed(rows, label):
    return [label, *np.sum([row[1:] for row in rows], axis=0).tolist()]


def test_a_merged_label_fills_its_rows_and_a_merged_title_is_skipped(workbook):
    rows = [["Sales report"], NAMES, *SHOPS]
    table = read_table(workbook(rows, ["A1:C1", "A3:A12", "A13:A22"]))
    assert table["shop"].tolist() == ["S0"] * 10 + ["S10"] * 10
    assert "Merged cells in column A" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    ("header", "merged", "names"),
    [
        (
            [["shop", "Online", None], [None, "units", "returns"]],
            ["A1:A2", "B1:C1"],
            ["Online units", "Online returns"],
        ),
        (
            [["shop", "Size", "sales"], [None, "area", None]],
            ["A1:A2", "C1:C2"],
            ["Size area", "sales"],
        ),
        (
            [[None, "Online", "In store"], ["shop", "units", "units"]],
            [],
            ["Online units", "In store units"],
        ),
    ],
)
def test_header_rows_are_joined(workbook, header, merged, names):
    table = read_table(workbook([*header, *SHOPS], merged))
    assert (list(table), table.to_numpy().tolist()) == (["shop", *names], SHOPS)


def test_three_header_rows_as_pandas_writes_them(read):
    table = read(
        "Price,Close,Open\nTicker,ABC,ABC\nDate,,\n2023-01-03,9.6,9.8\n2023-01-04,9.1,9.3\n"
    )
    assert (list(table), len(table)) == (["Date", "Close ABC", "Open ABC"], 2)
    assert table["Date"].dtype.kind == "M"


GROUPS = [SHOPS[:6], SHOPS[6:7], SHOPS[7:12], SHOPS[12:]]
WITH_TOTALS = {
    "last, All": [*SHOPS, summed(SHOPS, "All")],
    "last, unlabelled": [*SHOPS, summed(SHOPS, None)],
    "last, any name": [*SHOPS, summed(SHOPS, "Scotland")],
    "sorted into the middle": [*SHOPS[:9], summed(SHOPS, "Kingdom"), *SHOPS[9:]],
    "first, named beyond the columns": [[*summed(SHOPS, None), "Grand total"], *SHOPS],
    "one column only": [*SHOPS, ["Total", None, summed(SHOPS, "")[2]]],
    "total and average": [
        *SHOPS,
        summed(SHOPS, "Sum"),
        ["Average", *np.array(summed(SHOPS, 0)[1:]) / 20],
    ],
    "below groups": [
        *(r for g in GROUPS for r in [*g, summed(g, "x Total")]),
        summed(SHOPS, "All"),
    ],
    "above groups": [r for g in (SHOPS[:8], SHOPS[8:]) for r in [summed(g, "Region"), *g]],
    "nested": [
        row
        for half in (SHOPS[:10], SHOPS[10:])
        for row in [
            *half[:5],
            summed(half[:5], "a"),
            *half[5:],
            summed(half[5:], "b"),
            summed(half, "c"),
        ]
    ],
}


@pytest.mark.parametrize("way", WITH_TOTALS)
def test_rows_that_sum_other_rows_go_with_a_note(read, way):
    table = read(text([NAMES, *WITH_TOTALS[way]]))
    assert (list(table), table.to_numpy().tolist()) == (NAMES, SHOPS)
    assert "sums or averages other rows" in table.attrs["notes"][0]


@given(seeds)
def test_chance_makes_no_totals(seed):
    random = np.random.default_rng(seed)
    for shape in [(30, 1), (30, 2), (300, 3), (12, 5)]:
        for values in (
            random.poisson(2, shape),
            random.pareto(1, shape).round(2),
            random.normal(size=shape),
        ):
            labels = pd.DataFrame({"name": [f"row {i}" for i in range(shape[0])]})
            assert summary_rows(pd.DataFrame(values), labels).empty


@pytest.mark.parametrize("last", ["Total Wine", "Mean Girls", "Average", "Total"])
def test_a_word_alone_drops_no_row(read, last):
    assert read(text([NAMES, *SHOPS, [last, 14, 14]]))["shop"].iloc[-1] == last


@pytest.mark.parametrize("first", [[["Ann", "-", "-"]], [["Ann", "n.d.", "n.d."]]])
def test_a_first_row_of_gaps_is_data(read, first):
    table = read(text([NAMES, *first, *SHOPS]))
    assert (list(table), table["shop"][0], table["sales"].count()) == (NAMES, "Ann", 20)


def test_first_rows_with_words_are_data(read):
    rows = [["Studio", "Ground", 500]] * 2 + [[1 + i % 3, 1 + i % 4, 600 + i] for i in range(20)]
    table = read(text([["rooms", "floor", "rent"], *rows]))
    assert table.iloc[0].to_dict() == {"rooms": "Studio", "floor": "Ground", "rent": 500}


DEPOTS = [["depot", "vans", "cost"], *([f"D{i}", 20 + i, 900 + i * i] for i in range(30))]


@pytest.mark.parametrize("length", [4, 31])
@pytest.mark.parametrize("between", [[[]], [[], ["# Start date: 20240101"]], [[], ["Depots"]]])
def test_stacked_tables_are_named_and_each_can_be_chosen(read, between, length):
    content = text([NAMES, *SHOPS, *between, *DEPOTS[:length]])
    with pytest.raises(ValueError, match="several tables") as refusal:
        read(content)
    first, second = map(int, re.findall(r"\d+", str(refusal.value)))
    assert read(content, header_row=first).to_numpy().tolist() == SHOPS
    assert read(content, header_row=second).to_numpy().tolist() == DEPOTS[1:length]


def test_tables_side_by_side_are_never_joined(workbook):
    rows = [[*left, None, *right] for left, right in zip([NAMES, *SHOPS], DEPOTS, strict=False)]
    with pytest.raises(ValueError, match="side by side, in columns A to C and E to G"):
        read_table(workbook(rows))
    assert read_table(workbook([row[:3] + row[4:] for row in rows])).shape == (20, 6)


def test_a_hidden_sheet_is_no_rival_and_a_stray_cell_no_fault(workbook):
    table = read_table(workbook([NAMES, [*SHOPS[0], "check this"], *SHOPS[1:]], hidden=DEPOTS))
    assert list(table) == [*NAMES, "column 4"]


def test_formulas_saved_without_values_are_named(workbook):
    with pytest.raises(ValueError, match="Cell C2 has a formula that was saved without its value"):
        read_table(workbook([NAMES, *([*row[:2], "=B2*2"] for row in SHOPS)]))


def test_a_packed_file(tmp_path):
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(text([NAMES, *SHOPS]).encode()))
    assert read_table(tmp_path / "table.csv.gz").to_numpy().tolist() == SHOPS


def test_the_advice_for_a_long_row_works(read):
    with pytest.raises(
        ValueError, match=r"Row 3 has more cells.*quotes around any cell that contains ','"
    ):
        read("a,b\n1,x\n2,y,z\n3,w\n")
    assert read('a,b\n1,x\n2,"y,z"\n3,w\n')["b"][1] == "y,z"
