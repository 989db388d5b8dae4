"""The reference's rules about tables, each tried on every helper that it covers."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from pytest import approx
from sklearn.linear_model import Ridge

import helpers

from .calls import (
    CORRELATIONS,
    FORECASTERS,
    LINEAR_MODELS,
    MODELS,
    OF_A_TABLE,
    OF_TIMES,
    ON_COMPLETE_ROWS,
    ON_RAW_TABLES,
    OUTSIDE_THE_RULES,
    REPORT_MODELS,
    SELECTORS,
    WITHOUT_Y,
    but,
    numbers,
    result,
    table,
)

EVERY = [*OF_A_TABLE, *FORECASTERS]


def each(names):
    return pytest.mark.parametrize("name", names)


def close_to(expected):
    return approx(expected, rel=1e-5, abs=1e-6, nan_ok=True)


def test_every_public_name_is_placed():
    assert sorted([*EVERY, *OF_TIMES, *OUTSIDE_THE_RULES]) == sorted(helpers.__all__)


# Input


@each(OF_A_TABLE)
def test_polars_and_arrays_give_the_same_and_go_by_position(name):
    X, y = table()
    relabelled = y.set_axis(y.index[::-1])
    assert numbers(name, pl.from_pandas(X), relabelled) == close_to(numbers(name, X, y))
    X = X.drop(columns="kind")
    assert numbers(name, X.to_numpy(), relabelled) == close_to(numbers(name, X, y))


@each(EVERY)
def test_the_input_is_never_changed(name):
    X, y = (part[::-1].copy() for part in table())
    X.loc[3, "b"] = y[5] = np.nan
    X_before, y_before = X.copy(), y.copy()
    numbers(name, X, y)
    assert_frame_equal(X, X_before)
    assert_series_equal(y, y_before)


@each([*SELECTORS, "check_model", *ON_RAW_TABLES, *OF_TIMES])
def test_rows_come_back_with_their_labels_in_their_order(name):
    X, y = (part.sample(frac=1, random_state=0) for part in table())
    dated = X.assign(day=pd.to_datetime(X.index, unit="D"))
    days, before = dated["day"].copy(), dated.copy()
    rows_of = {
        "check_model": lambda: result(name, X, y).rows,
        "AdditiveModel": lambda: result(name, X, y).predict_interval(X),
        "CurvesAndTrees": lambda: result(name, X, y).predict_interval(X),
        "cyclical": lambda: helpers.cyclical(X["a"], 3),
        "calendar_cycle": lambda: helpers.calendar_cycle(days, "week"),
        "fourier_terms": lambda: helpers.fourier_terms(days, "week", 2),
        "time_step": lambda: helpers.time_step(days),
        "add_lags": lambda: helpers.add_lags(dated, "a", 1),
    }
    rows = result(name, X, y).transform(X) if name in SELECTORS else rows_of[name]()
    assert rows.index.equals(before.index)
    assert_frame_equal(dated, before)
    assert_frame_equal(X.assign(day=days), before)


# Units, offsets and names


@each(EVERY)
def test_the_features_units_offsets_and_names_change_nothing(name):
    X, y = table()
    moved = X.assign(a=1e-9 * X["a"], b=1e9 * X["b"], c=X["c"] + 1e6)
    moved = moved.set_axis(["z z", 2020, "y", "größe"], axis=1)
    assert numbers(name, moved, y.rename("other")) == close_to(numbers(name, X, y))


@each(but(EVERY, WITHOUT_Y))
def test_the_targets_units_and_offset_only_move_predictions(name):
    X, y = table()
    offset = 0 if name in REPORT_MODELS else 1e6
    found = numbers(name, X, 1000 * y + offset)
    if name in [*MODELS, *FORECASTERS]:
        found = (found - offset) / 1000
    assert found == close_to(numbers(name, X, y))


@each(REPORT_MODELS)
def test_the_report_models_depend_on_a_positive_targets_zero_but_not_its_units(name):
    X, y = table()
    y = np.exp(y / 2)
    assert numbers(name, X, 1000 * y) / 1000 == close_to(numbers(name, X, y))
    assert numbers(name, X, y - 100) + 100 != approx(numbers(name, X, y), rel=0.01)


# Factors


@each(EVERY)
def test_text_and_categories_are_alike(name):
    X, y = table()
    kinds = pd.Categorical(X["kind"], ["r", "unused", "q", "p"])
    assert numbers(name, X.assign(kind=kinds), y) == close_to(numbers(name, X, y))


TERMS_OF = {
    "rank_correlations": lambda found: found.index,
    "correlated_pairs": lambda found: {*found["first"], *found["second"]},
    "vif": lambda found: found.index,
    "CorrelationPruner": lambda found: [*found.get_feature_names_out(), *found.dropped_.index],
    "VIFPruner": lambda found: [*found.get_feature_names_out(), *found.dropped_.index],
    "StepwiseSelector": lambda found: found.path_["feature"][1:],
    "search_interactions": lambda found: {*found["first"], *found["second"]},
    "check_model": lambda found: found.vif.index,
    "AdditiveModel": lambda found: found.terms_.index,
}


@each(TERMS_OF)
def test_a_factor_is_one_term(name):
    X, y = table()
    assert sorted(TERMS_OF[name](result(name, X[["a", "kind"]], y))) == ["a", "kind"]


@each(
    [*but(MODELS, ["CurvesAndTrees"]), *FORECASTERS]
)  # test_folds.py has the helpers that cross-validate
def test_an_unseen_level_counts_as_the_average_training_row(name):
    X, y = table()

    def predicted(level):
        rows = X.assign(kind=[*X["kind"][:-1], level])
        if name in FORECASTERS:
            return result(name, rows, y).item()
        return result(name, X[:-1], y[:-1]).predict(rows)[-1]

    shares = X["kind"][:-1].value_counts(normalize=True)
    assert predicted("new") == approx(shares @ shares.index.map(predicted))


# y


@each(but(EVERY, WITHOUT_Y))
def test_a_series_is_matched_by_label(name):
    X, y = table()
    assert numbers(name, X, y[::-1]) == close_to(numbers(name, X, y))


@each(but(OF_A_TABLE, WITHOUT_Y))
def test_other_labels_are_refused_and_an_array_goes_by_position(name):
    X, y = (part[::-1] for part in table())
    assert numbers(name, X, y.to_numpy()) == close_to(numbers(name, X, y))
    with pytest.raises(ValueError, match="row labels of y"):
        result(name, X, y.set_axis(y.index + 1))


# Missing values


@each(CORRELATIONS)
def test_a_correlation_uses_the_rows_that_both_columns_have(name):
    X, y = table()
    X.loc[:4, "c"] = X.loc[5:20, "b"] = np.nan
    found, other = result(name, X, y), X["a"]
    if name == "rank_correlations":
        row, other = found.loc["c"], y
    else:
        row = getattr(found, "dropped_", found).iloc[0]
    assert (row["r"], row["n"]) == approx((X["c"].corr(other), 55))


@each(ON_COMPLETE_ROWS)
def test_the_others_use_complete_rows_and_count_them(name):
    X, y = table()
    X.loc[:2, "a"] = X.loc[3:5, "b"] = X.loc[6:8, "kind"] = np.nan
    if name not in WITHOUT_Y:
        y[9] = np.nan
    rows = X.assign(y=y).dropna().index
    found = result(name, X, y)
    if name in LINEAR_MODELS:
        assert found.predict(X.loc[rows]) == close_to(numbers(name, X.loc[rows], y[rows]))
        return
    assert numbers(name, X, y) == close_to(numbers(name, X.loc[rows], y[rows]))
    if name in SELECTORS:
        found = found.dropped_ if name == "VIFPruner" else found.path_
    assert ({len(found.rows)} if name == "check_model" else set(found["n"])) == {len(rows)}


@each(ON_COMPLETE_ROWS)
@pytest.mark.filterwarnings("error")
def test_losing_over_half_of_the_rows_is_a_warning(name):
    X, y = table()
    result(name, X.assign(b=X["b"][30:]), y)
    with pytest.warns(UserWarning, match="Only 29 complete rows.*'b'"):
        result(name, X.assign(b=X["b"][31:]), y)


@each([*FORECASTERS, *ON_RAW_TABLES])
def test_only_the_report_models_learn_from_a_row_with_a_gap(name):
    X, y = table()
    X.loc[20:29, "b"] = np.nan
    moved = y + 2 * X["b"].isna()
    is_unmoved = numbers(name, X, moved) == close_to(numbers(name, X, y))
    assert is_unmoved == (name not in REPORT_MODELS)


# Refused columns

FLAWS = {
    "inf": lambda column: column.mask(column.index == 3, np.inf),
    "dates": lambda column: pd.to_datetime(column.index, unit="D"),
    "mixed": lambda column: column.astype(str).mask(column.index == 3, "?"),
}
ACCEPTED = [(name, "dates") for name in ON_RAW_TABLES] + [(name, "mixed") for name in REPORT_MODELS]


@each(EVERY)
@pytest.mark.parametrize("column", ["a", "b"])
@pytest.mark.parametrize("flaw", FLAWS)
def test_a_refused_column_is_named(name, flaw, column):
    X, y = table()
    X[column] = FLAWS[flaw](X[column])
    if (name, flaw) in ACCEPTED:
        assert np.isfinite(numbers(name, X, y)).all()
        return
    with pytest.raises(ValueError, match=f"'{column}'"):
        result(name, X, y)


@each(but(EVERY, WITHOUT_Y))
def test_a_target_that_holds_inf_is_named(name):
    X, y = table()
    with pytest.raises(ValueError, match=r"'(sales|y)' holds inf"):
        result(name, X, FLAWS["inf"](y))


@each(EVERY)
def test_a_repeated_header_is_named(name):
    X, y = table()
    with pytest.raises(ValueError, match="More than one column is named 'b'"):
        result(name, X.rename(columns={"c": "b"}), y)


# Exact ties


@each([*SELECTORS, "rank_correlations"])
@pytest.mark.parametrize("twins", [["m", "n"], ["n", "m"]])
def test_of_exact_ties_the_left_column_wins(name, twins):
    X, y = table()
    found = result(name, pd.DataFrame({twins[0]: X["a"], twins[1]: 7 - 3 * X["a"]}), y)
    best = found.get_feature_names_out() if name in SELECTORS else found.index[:1]
    assert list(best) == twins[:1]


# Limits


def with_levels(levels, rows):
    X = pd.DataFrame(
        {"a": np.sqrt(np.arange(rows)), "id": pd.Categorical(np.arange(rows) % levels)}
    )
    return X, np.sin(X["a"]).rename("y")


@each(but(EVERY, ["rank_correlations", *REPORT_MODELS]))
def test_too_many_model_columns_are_refused(name):
    with pytest.raises(ValueError, match=r"limit is (5|1),000"):  # one pair may make 1,000
        result(name, *with_levels(5_002, 10_004))


@each(REPORT_MODELS)
def test_the_report_models_take_3000_columns(name):
    _, y = table()
    with pytest.raises(ValueError, match="3,001 columns; the limit is 3,000"):
        result(name, pd.DataFrame(np.zeros((len(y), 3_001))), y)


@each([*LINEAR_MODELS, "ablation", "backtest", "forecast"])
def test_too_many_one_hot_cells_are_refused(name):
    with pytest.raises(ValueError, match="'id' alone has 4,000 levels"):
        result(name, *with_levels(4_000, 80_000), regressor=Ridge())


def test_rank_correlations_takes_any_number_of_columns():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 5_002)))
    assert len(helpers.rank_correlations(X, np.arange(5))) == 5_002
