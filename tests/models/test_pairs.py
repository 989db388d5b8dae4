"""A pair is a term where two columns truly act together, and hardly ever elsewhere."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

import helpers


def pairs_of(X, y, **options):
    return {
        name for name in helpers.AdditiveModel(**options).fit(X, y).terms_.index if name not in X
    }


def with_near_copies(seed, rows=600):
    random = np.random.default_rng(seed)
    a, c, u, v, e = random.normal(size=(5, rows))
    columns = {"a": a, "b": 0.95 * a + 0.31 * u, "c": c, "d": 0.95 * c + 0.31 * v, "e": e}
    return random, pd.DataFrame(columns)


@pytest.mark.parametrize("joint", ["2 * a * c", "2 * a * (c > 0)"])
def test_the_true_pair_is_always_found_and_its_look_alikes_seldom(joint):
    found = []
    for seed in range(20):
        random, X = with_near_copies(seed)
        found.append(pairs_of(X, X.eval(f"a + c + {joint}") + random.normal(0, 0.5, 600)))
    assert all("a × c" in pairs for pairs in found)
    assert sum(len(pairs) > 1 for pairs in found) <= 2


@pytest.mark.parametrize(
    "drawn",
    [
        lambda total, random: random.poisson(np.exp(total / 2)),
        lambda total, random: total**3 + random.normal(size=600),
        lambda total, random: expit(total) + random.normal(0, 0.03, 600),
    ],
)
def test_a_bent_sum_has_no_pairs(drawn):
    for random, X in map(with_near_copies, range(3)):
        assert not pairs_of(X, drawn(X.eval("a + c + e"), random))


@pytest.mark.parametrize("means", [[[2.3, 3.9], [3.4, 3.9]], [[3.0, 3.0], [3.0, 4.2]]])
def test_a_small_but_clear_pair_of_two_flags_is_found(means):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(0, 2, (19_000, 3)), columns=["female", "outwork", "kids"])
    mean = np.array(means)[X["female"], X["outwork"]]
    assert pairs_of(X, random.negative_binomial(0.4, 0.4 / (0.4 + mean))) == {"female × outwork"}


@pytest.mark.parametrize("rare", [0.1, 0.03])
def test_a_pair_does_not_take_over_the_effect_of_many_small_levels(rare):
    for seed in range(3):
        random = np.random.default_rng(seed)
        make, months = random.zipf(1.3, 900) % 300, 3 + 9 * (random.random(900) < rare)
        X = pd.DataFrame({"make": pd.Categorical(make), "months": months})
        y = random.normal(size=300)[make] + months / 9 + random.standard_t(4, 900)
        assert not pairs_of(X, y)


def test_the_pairs_and_the_scale_can_be_chosen():
    random, X = with_near_copies(0)
    y = X.eval("60 + 3 * a * c + a * e") + random.normal(size=600)
    assert [pairs_of(X, y, pairs=most) for most in (0, 1, 2)] == [
        set(),
        {"a × c"},
        {"a × c", "a × e"},
    ]
    assert pairs_of(X, y, pairs=[("e", "b"), ("c", "a")]) == {"a × c", "b × e"}
    assert pairs_of(X, y, pairs=[]) == set()
    assert helpers.CurvesAndTrees(0, "log").fit(X, y).curves_.scale_ == "log"
    surface = helpers.AdditiveModel(scale="plain").fit(X, y).effects("a × e")["effect"]
    a, e = (surface.index.get_level_values(name) for name in "ae")
    assert np.polyfit(a * e, surface, 1)[0] == approx(1, abs=0.15)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pairs": -1}, "pairs must be a whole number"),
        ({"pairs": ["a", "b"]}, "must be two names"),
        ({"pairs": [("a", "zz")]}, "'zz'"),
        ({"scale": "cube"}, "scale must be one of"),
        ({"scale": "log"}, "none below 0"),
    ],
)
def test_a_bad_option_is_named(options, message):
    _, X = with_near_copies(0, 30)
    with pytest.raises(ValueError, match=message):
        helpers.AdditiveModel(**options).fit(X, X["a"])
