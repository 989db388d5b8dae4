import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.preprocessing import OrdinalEncoder

from tools.variables import cells_of, execute

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests


def test_the_sealed_year_is_refused_before_any_of_its_sales_is_kept():
    parameters, opening = [cell.source for cell in cells_of(11) if cell.cell_type == "code"][:2]
    names = {}
    execute(parameters, names)
    names["last_year"] = 2010
    with pytest.raises(ValueError, match="last_year"):
        execute(opening, names)
    tables = [value for value in names.values() if isinstance(value, pd.DataFrame)]
    assert [table["year_sold"].max() for table in tables] == [2009]


def test_the_scores_are_those_of_least_squares_by_hand():
    n = run(11)
    numbers = n.X[["log_area", "quality", "year_built"]]
    design = numbers.assign(intercept=1).to_numpy()
    misses = n.log_price.to_numpy(copy=True)
    for train, test in n.folds.split(design):
        misses[test] -= design[test] @ np.linalg.lstsq(design[train], n.log_price[train])[0]
    assert n.score(n.baseline) == approx(1 - np.mean(misses**2) / n.log_price.var(ddof=0))


def test_labels():
    n = run(11)
    assert len(n.houses) == 2589
    assert n.encoder.transform(n.for_sale).to_numpy().tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 1]]
    assert n.design.shape[1] == 3 + (n.X["neighbourhood"].value_counts() >= 10).sum() + 1
    assert n.by_grade.is_monotonic_increasing
    assert n.X["kitchen_quality"].nunique() == 4
    sizes = OrdinalEncoder().fit([["S"], ["M"], ["L"], ["XL"]])
    assert list(sizes.categories_[0]) == ["L", "M", "S", "XL"]


def test_gaps():
    n = run(11)
    assert n.houses.dropna().empty
    no_type = n.X["garage_type"].isna()
    assert n.X.loc[no_type, "garage_area"].max() == 0
    assert n.X.loc[n.X["basement_quality"].isna(), "basement_area"].max() == 0
    assert set(n.both_ways.loc[no_type, "filled"]) == {"Attchd"}
    assert (clone(n.every_level).fit_transform(n.types)[:, -1] == no_type).all()
    assert "(gap)" in n.by_garage.nsmallest(2)
    assert n.X["frontage"].corr(n.log_price) > 0.3


def test_a_block_of_one_sale_holds_its_own_price():
    alone = run(11).encoded.query("sales == 1")
    assert len(alone) > 100
    assert alone["block_mean"].to_numpy() == approx(alone["log_price"].to_numpy())


def test_target_encoding_by_hand():
    n = run(11)
    assert n.shrunk_means(n.ten).tolist() == approx([960 / 7, 1220 / 6, 700 / 3])
    on_paper = [141.6, 141.6, 192, 192, 164, 153, 153, 153, 203, 203]
    assert n.ten["by_hand"].tolist() == approx(on_paper)
    assert n.ten["TargetEncoder"].tolist() == approx(on_paper)
    for_new_houses = n.two_folds.transform(pd.DataFrame({"block": list("ABC")}))
    assert for_new_houses[:, 0] == approx(n.shrunk_means(n.ten).to_numpy())


def test_a_ridge_coefficient_is_a_shrunk_mean_of_what_is_left_unexplained():
    n = run(11)
    design = clone(n.with_blocks).fit_transform(n.X)
    ridge = clone(n.ridge).fit(design, n.log_price)
    left = n.log_price - ridge.intercept_ - design[:, :3] @ ridge.coef_[:3]
    blocks = left.groupby(n.X["block"])
    assert ridge.coef_[3:] == approx((blocks.sum() / (blocks.count() + ridge.alpha)).to_numpy())


def test_text():
    n = run(11)
    assert (n.cars["car name"].value_counts() == 1).mean() > 0.5
    assert set(n.spellings) <= {name.split()[0] for name in n.cars["car name"]}
    slope, intercept = np.polyfit(n.cars["weight"], n.cars["mpg"], 1)
    is_above = n.cars["mpg"] > slope * n.cars["weight"] + intercept
    assert is_above[n.is_diesel].tolist() == [True] * 7
    assert {"countvectorizer__vw", "countvectorizer__volkswagen"} <= set(n.effects.index)


test_a_comparison_holds_elsewhere = comparison_tests(11)
test_it_runs_at_the_ends_of_each_range = setting_tests(11)
test_an_answer_is_marked_rightly = marking_tests(11)
