import pytest
from pytest import approx
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from ..answers import marking_tests
from .running import run, visible_outputs

OTHER_SETTINGS = {"seed": 1, "last_year": 2008, "rare": 100}


def test_the_reference_figures_on_all_five_years():
    shown = "".join(visible_outputs("11", {"last_year": 2010, "rare": 1}))
    for line in ["baseline: 0.801", "one-hot:  0.835", "their means: 0.876", "means: 0.823"]:
        assert line in shown


def test_labels():
    n = run("11")
    assert n.houses["year_sold"].max() == 2009
    assert n.X["neighbourhood"].value_counts().min() == 1
    with pytest.raises(ValueError, match="unknown categories"):
        n.score((OneHotEncoder(), ["neighbourhood"]))
    assert n.score((n.numbered, ["neighbourhood"])) == approx(n.score(), abs=0.002)
    assert n.score(n.place) > n.score() + 0.03
    assert n.by_grade[["Fa", "TA", "Gd", "Ex"]].is_monotonic_increasing
    assert len(n.by_grade) == 4
    one_hot = n.score(n.place, (n.one_hot, ["kitchen_quality"]))
    assert n.score(n.place) + 0.005 < n.score(n.place, n.kitchen) == approx(one_hot, abs=0.002)


def test_gaps():
    n = run("11")
    assert n.houses.dropna().empty
    assert n.X.loc[n.X["garage_type"].isna(), "garage_area"].max() == 0
    assert n.X.loc[n.X["basement_quality"].isna(), "basement_area"].max() == 0
    as_level = n.score(n.place, n.kitchen, n.extras)
    assert as_level > n.score(n.place, n.kitchen, (n.commonest, n.optional)) + 0.005
    assert n.score(*n.careful) == approx(as_level, abs=0.002)


def test_the_leak():
    n = run("11")
    assert len(n.X) / n.X["block"].nunique() == approx(4, abs=0.2)
    assert n.score() + 0.01 < n.score(n.block) < n.score(n.place)
    assert n.score(n.leaky) > n.score(*n.careful) + 0.02
    shares = [int(title.split()[-1].rstrip("%")) for title in n.slider.values()]
    assert shares == sorted(shares)
    lazy, careful, leaky = n.results.to_numpy()
    assert (careful - lazy)[0] > 0.03 > 0.005 > (careful - lazy)[1]
    assert careful[0] == approx(careful[1], abs=0.005)
    assert (leaky > careful + 0.02).all()


def test_text():
    n = run("11")
    assert n.cars["car name"].nunique() > 0.75 * len(n.cars)
    assert {"chevy", "chevroelt", "chevrolet", "vw", "vokswagen", "volkswagen"} <= set(n.make)
    assert n.cars["make"].nunique() > 24
    assert n.cars["diesel"].sum() == 7
    base, make, diesel = n.from_text["cv_r2"]
    assert make < base < diesel - 0.02
    sizes = OrdinalEncoder().fit([["S"], ["M"], ["L"], ["XL"]])
    assert list(sizes.categories_[0]) == ["L", "M", "S", "XL"]


test_an_answer_is_marked_rightly = marking_tests(11)
