from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx
from statsmodels.datasets import longley

import helpers

from .. import slow_way


def exact_vifs(X):
    """Diagonal of the inverse centred cross-product, by elimination in exact fractions."""
    columns = [[Fraction(value) for value in X[name]] for name in X]
    columns = [[value - sum(column) / len(column) for value in column] for column in columns]
    size = len(columns)
    cross = [[sum(a * b for a, b in zip(u, v, strict=True)) for v in columns] for u in columns]
    rows = [cross[i] + [Fraction(i == j) for j in range(size)] for i in range(size)]
    for i in range(size):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j in set(range(size)) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i], strict=True)]
    return [float(rows[i][size + i] * cross[i][i]) for i in range(size)]


def test_longley_agrees_with_exact_arithmetic():
    X = longley.load_pandas().exog
    assert helpers.vif(X)["vif"].tolist() == approx(exact_vifs(X), rel=1e-10)


def test_near_dependence_keeps_its_digits():
    X, _ = slow_way.random_table(1, rows=40, factor=False)
    X["near"] = X["a"] + X["b"] + 1e-5 * np.random.default_rng(0).normal(size=40)
    assert helpers.vif(X)["vif"].tolist() == approx(exact_vifs(X), rel=1e-8)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-11, 0), (1, 1.7e9)])
def test_units_and_offsets(ab, scale, offset):
    assert helpers.vif(ab * scale + offset)["vif"].tolist() == approx([3.190104] * 2, abs=1e-6)


def test_exact_dependence_is_infinite_and_named(ab):
    table = helpers.vif(ab.assign(total=ab["a"] + ab["b"], d=[1, 0, 0, 1, 1, 0]))
    assert table["vif"].tolist() == approx([np.inf, np.inf, np.inf, 1.125])
    assert table.loc["a", "note"] == "exact dependence with 'b', 'total'"
    assert table.loc["d", "note"] == ""


@pytest.mark.parametrize("value", [7, 0.1, [0.3, 0.1 + 0.2] * 3, "same"])
def test_a_constant_is_named_and_changes_nothing_else(ab, value):
    table = helpers.vif(ab.assign(c=value))
    assert table["vif"].tolist() == approx([3.190104, 3.190104, np.nan], abs=1e-6, nan_ok=True)
    assert table.loc["c", "note"] == "constant"


def test_one_column(ab):
    assert helpers.vif(ab[["a"]])["vif"].tolist() == approx([1])


def test_too_few_rows():
    with pytest.raises(ValueError, match=r"Too few rows.*at least 5.*got 3"):
        helpers.vif(pd.DataFrame(np.arange(12).reshape(3, 4) ** 2))


@pytest.mark.parametrize("baseline", ["Bad", "Good", "Medium"])
def test_a_factor_is_one_term_as_in_r(carseats, baseline):
    X, _ = carseats
    levels = sorted(X["ShelveLoc"].unique(), key=lambda level: level != baseline)
    table = helpers.vif(X.assign(ShelveLoc=pd.Categorical(X["ShelveLoc"], [*levels, "unused"])))
    assert table.loc["ShelveLoc", ["vif", "df"]].tolist() == approx([1.0338905, 2], abs=1e-7)
    assert table.loc["Advertising", "vif"] == approx(2.1031356, abs=1e-7)


@pytest.mark.remote_data
def test_cruise_lines_as_in_r():
    table = helpers.vif(helpers.load_dataset("cruise_ships").drop(columns=["Ship_name", "crew"]))
    assert table.loc["Cruise_line", ["vif", "df"]].tolist() == approx([22.7572562, 19], abs=1e-7)
    assert table.loc["Tonnage", "vif"] == approx(43.5208992, abs=1e-7)


@given(slow_way.seeds)
def test_agrees_with_refitting_and_ignores_disguise(seed):
    X, y = slow_way.random_table(seed)
    ours = helpers.vif(X)["vif"]
    for name in "abcde":
        r2 = slow_way.r2(slow_way.matrix(X.drop(columns=name)), X[name])
        assert ours[name] == approx(1 / (1 - r2), rel=1e-8)
    other = helpers.vif(slow_way.disguised(X, y, seed)[0])["vif"].rename(str.lower)
    assert other[ours.index].tolist() == approx(ours.tolist(), rel=1e-8)


def test_many_blocks_with_gaps_match_dropping_those_rows():
    X, _ = slow_way.random_table(0, rows=10_000, factor=False)
    X.loc[::7, "a"] = np.nan
    table = helpers.vif(X)
    assert table["vif"].tolist() == approx(np.linalg.inv(X.dropna().corr()).diagonal(), rel=1e-9)
    assert set(table["n"]) == {len(X.dropna())}


def test_losing_most_rows_is_pointed_out():
    X, _ = slow_way.random_table(0)
    X.loc[20:, "c"] = np.nan
    with pytest.warns(UserWarning, match="Only 20 complete rows.*'c'"):
        helpers.vif(X)


@pytest.mark.parametrize(
    "convert",
    [
        lambda b: b.astype("Int64"),
        lambda b: b.astype("float32"),
        lambda b: b.astype("uint8"),
        lambda b: b.astype("int64[pyarrow]"),
        lambda b: b.astype(object),
        lambda b: b.map(Decimal),
    ],
)
def test_number_types_are_converted(ab, convert):
    table = helpers.vif(pd.DataFrame({2020: ab["a"], "b": convert(ab["b"])}))
    assert table.loc[2020, "vif"] == approx(3.190104, abs=1e-6)


@pytest.mark.parametrize("dtype", [bool, "boolean", "category", "string[pyarrow]", object])
def test_flags_of_any_type_match_zero_and_one(ab, dtype):
    flag = pd.Series([True, False, False, True, True, True])
    expected = exact_vifs(ab.assign(flag=flag.astype(int)))
    assert helpers.vif(ab.assign(flag=flag.astype(dtype)))["vif"].tolist() == approx(expected)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 2, np.inf, 4, 5, 7], "'odd' holds inf"),
        (pd.date_range("2024", periods=6), "'odd' holds datetime"),
        (["1", "2", "?", "4", "5", "7"], r"'odd' is text, but mostly numbers \(not '\?'\)"),
    ],
)
def test_unusable_columns_are_named(ab, values, message):
    with pytest.raises(ValueError, match=message):
        helpers.vif(ab.assign(odd=values))


def test_a_repeated_header_is_named(ab):
    with pytest.raises(ValueError, match="More than one column is named 'a'"):
        helpers.vif(ab[["a", "b", "a"]])


def test_an_identifier_past_the_limit_is_named():
    with pytest.raises(ValueError, match="'id' alone has 6,000 levels"):
        helpers.vif(pd.DataFrame({"id": [f"row {i}" for i in range(6000)]}))
