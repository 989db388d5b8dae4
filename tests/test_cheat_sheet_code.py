"""The cheat sheet's code, run from top to bottom as a reader would, on bundled data."""

import ast
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.outliers_influence import variance_inflation_factor

import helpers
from feature_lessons.files import COURSE

SHEET = (COURSE / "docs" / "cheat-sheet.md").read_text("utf-8")
CODE = r"```python\n([^`]*)```"
BLOCKS = dict(re.findall(rf"^\*\*(.*)\*\* \[.*\n\n{CODE}\n\n\*Trap:\* ", SHEET, re.M))
[IMPORTS] = re.findall(rf"## Imports\n\n{CODE}", SHEET)
TUNNEL = helpers.load_dataset("tunnel")["NumVehicles"].astype(float)
GAPPY = TUNNEL.drop(TUNNEL.index[[100, 101, 595]])


def run(code, names):
    """The value of a block's last line, if it has one."""
    statements = ast.parse(code).body
    last = statements.pop() if isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements, []), "cheat sheet", "exec"), names)
    return eval(ast.unparse(last), names) if last else None


def question(words):
    [found] = [asked for asked in BLOCKS if words in asked]
    return found


@pytest.fixture(scope="module")
def names():
    """What the sheet says that the reader brings, and then all that it makes."""
    houses = helpers.load_dataset("ames").query("year_sold < 2010").sample(600, random_state=0)
    times = pd.to_datetime(["2013-01-01 06:00", "2013-01-01 07:00", "2013-01-01 08:00"])
    names = {
        "table": houses.assign(
            year=houses["year_sold"],
            town=houses["neighbourhood"],
            power=helpers.load_dataset("auto_mpg")["horsepower"],
        ),
        "target": "price",
        "numbers": ["area", "rooms", "quality", "month_sold"],
        "s": GAPPY,
        "ahead": 1,
        "asked": pd.DataFrame({"time": times + pd.Timedelta("50min")}),
        "news": pd.DataFrame({"time": times, "delay": [5, 10, 20]}),
    }
    run(IMPORTS, names)
    np.random.seed(0)
    names["values"] = {asked: run(code, names) for asked, code in BLOCKS.items()}
    plt.close("all")
    return names


@pytest.fixture
def answer(names):
    return lambda words: names["values"][question(words)]


def time_features(names, s, ahead):
    own = names | {"s": s, "ahead": ahead}
    for code in BLOCKS.values():
        if re.search(r"^past\b", code, re.M):
            run(code, own)
    return own["past"]


def test_every_block_ran_and_every_import_is_used(names):
    assert len(names["values"]) + 1 == SHEET.count("```python") == SHEET.count("```") / 2
    imported = {}
    run(IMPORTS, imported)
    for name in set(imported) - {"__builtins__"}:
        assert re.search(rf"\b{name}\b", SHEET.replace(IMPORTS, "")), name
    assert "helpers" not in SHEET


def test_the_code_in_each_trap_is_real(names):
    spans = set(re.findall(r"`([^`]+)`", re.sub(CODE, "", SHEET)))
    scope = names | {"interval": names["fit"].get_prediction().summary_frame()}
    tried = {
        '"area"': "X['area']",
        "shuffle=False": "train_test_split(table, shuffle=False)",
        "fit_transform": "TargetEncoder.fit_transform",
        "shift": "s.shift()",
        "bfill": "s.bfill()",
        'transform("mean")': "s.groupby(weekday).transform('mean')",
        "obs_ci": "interval['obs_ci_lower']",
        "mean_ci": "interval['mean_ci_lower']",
    }
    for span in spans:
        assert run(tried.get(span, span), scope) is not None


def test_the_test_rows_are_apart_and_the_baseline_is_beaten(names, answer):
    assert names["X"].index.intersection(names["X_test"].index).empty
    assert answer("score to beat").max() <= 0 < 0.6 < answer("How well")[0]
    assert len(answer("new years")) == len([2006, 2007, 2008, 2009])
    gain, margin = answer("is that luck")
    assert gain > margin > 0


def test_the_vif_agrees_with_statsmodels(names, answer):
    design = names["X"].assign(const=1.0).to_numpy()
    expected = [variance_inflation_factor(design, place) for place in range(4)]
    assert answer("VIF").to_numpy() == pytest.approx(expected)


def test_each_pair_is_listed_once_whatever_its_sign(names):
    X = names["X"][["area", "month_sold"]].assign(negative=-names["X"]["area"])
    pairs = run(BLOCKS[question("Which pairs")], names | {"X": X})
    assert list(pairs.index) == [("area", "negative")]


def test_selection_finds_the_columns_that_made_the_target(names):
    X = names["X"]
    pick = names["pick"].fit(X, X["area"] / 500 + X["rooms"] + X["quality"])
    assert list(pick.get_feature_names_out()) == ["area", "rooms", "quality"]


def test_the_model_uses_area_and_quality_most(answer):
    assert set(answer("model use").nlargest(2).index) == {"area", "quality"}


def test_the_spline_stays_level_beyond_the_data(names):
    curves = names["curves"].fit(names["X"][["area"]], names["y"])
    large, huge = curves.predict(pd.DataFrame({"area": [10_000, 100_000]}))
    assert large == pytest.approx(huge)


def test_a_log_target_comes_back_in_its_own_units_and_low(names):
    noise = np.random.default_rng(0).normal(size=len(names["X"]))
    predicted = names["on_logs"].fit(names["X"], np.exp(5 + noise)).predict(names["X"])
    assert predicted.mean() == pytest.approx(np.exp(5), rel=0.15)  # the true mean is exp(5.5)


def test_the_robust_line_ignores_an_odd_row(answer):
    x = np.arange(50.0)[:, None]
    y = np.append(2 * x[:-1, 0] + np.resize([1, -1], 49), 5000)
    assert answer("odd rows").fit(x, y).predict([[40]]) == pytest.approx(80, abs=2)


def test_labels_gaps_and_text(answer):
    towns = answer("rare or unseen").fit([["Hill"]] * 10 + [["Lake"]])
    assert towns.transform([["Lake"], ["Wood"]]).toarray().tolist() == [[0, 1], [0, 1]]
    grades = answer("Grades").fit_transform([["good"], ["poor"], ["fair"]])
    assert grades.tolist() == [[2], [0], [1]]
    filled = answer("Gaps").fit_transform([[1], [2], [9], [np.nan]])
    assert filled[-1].tolist() == [2, 1]
    cars = pd.DataFrame({"name": ["vw diesel", "audi diesel", "volvo diesel"]})
    assert answer("Free text").fit_transform(cars).shape == (3, 1)


def test_a_target_encoding_does_not_hold_the_rows_own_target(answer):
    blocks, y = np.arange(40)[:, None] % 8, np.arange(40.0)
    before = answer("Hundreds").fit_transform(blocks, y)
    after = answer("Hundreds").fit_transform(blocks, np.append(1000, y[1:]))
    assert after[0] == before[0]
    assert (after != before).any()


@pytest.mark.parametrize("ahead", [1, 3, 7])
def test_time_features_use_the_latest_known_day_and_none_after_it(names, ahead):
    day = TUNNEL.index[600]
    origin = day - pd.Timedelta(days=ahead)
    made = time_features(names, GAPPY, ahead)
    changed = time_features(names, GAPPY.mask(GAPPY.index > origin, 0), ahead)
    pd.testing.assert_frame_equal(made[:day], changed[:day])
    assert made.loc[day, "lag"] == TUNNEL[origin]
    assert made.loc[day, "last_week"] == TUNNEL.iloc[593]
    assert made.loc[day, "time"] == 600
    week = GAPPY[origin - pd.Timedelta(days=6) : origin]
    assert made.loc[day, "level"] == pytest.approx(week.mean())


def test_the_calendar_and_the_backtest(names, answer):
    assert answer("lags and cycles") == pytest.approx(7, abs=0.05)
    assert names["past"]["holiday"]["2005-03-24":"2005-03-25"].tolist() == [False, True]
    assert answer("latest news")["delay"].tolist() == [5, 10, 20]
    error, naive = answer("copying last week")
    assert 0 < error < naive
    left = names["left"][names["rows"].index]
    assert left.corr(names["rows"]["time"]) == pytest.approx(0, abs=1e-9)


def test_the_margin_holds_on_about_nine_new_rows_in_ten(names, answer):
    misses = names["y_test"] - names["model"].predict(names["X_test"])
    chance = 3 * np.sqrt(0.9 * 0.1 / len(misses))
    assert (misses.abs() <= answer("How far off")).mean() == pytest.approx(0.9, abs=chance)
