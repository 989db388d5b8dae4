from pytest import approx
from sklearn.inspection import partial_dependence
from sklearn.preprocessing import TargetEncoder

from ..answers import marking_tests
from .running import run

OTHER_SETTINGS = {"seed": 1, "questions": 3}


def test_knowing_and_using():
    n = run("13")
    knows, used = n.found["knows"], n.found[["splines", "boosting"]]
    assert min(model.score(n.X_test, n.y_test) for model in (n.splines, n.boosting)) > 0.85
    assert knows[n.garage].min() > 2 * knows["condition"]
    assert (used.loc[n.garage].max() < used.loc["condition"]).all()
    assert used.loc[[*n.garage, "rooms"]].max(axis=None) < 0.015
    assert n.X.corrwith(n.X["garage_cars"])[["area", "quality", "year_built"]].min() > 0.45
    old = n.houses[n.houses["year_built"] < 1950]
    assert old["condition"].corr(old["price"]) > 0.25
    assert n.X["rooms"].corr(n.y) > 0.45


def test_near_copies():
    n = run("13")
    sets = [["area"], ["area_m2"], ["year_built"], ["area", "area_m2"]]
    feet, metres, year, both = (n.fall(n.doubled, n.with_metres(n.X_test), s) for s in sets)
    assert max(feet, metres) < year < both
    assert feet + metres < 0.6 * both
    assert n.found["splines"].idxmax() == "area"
    assert float(n.slider[6].split()[-1]) < 0.02


def test_needing():
    n = run("13")
    _, cars, size, both, area = n.needed.iloc[0] - n.needed
    assert max(cars, size) < 0.001
    assert both > cars + size + 0.002
    assert area < n.found.loc["area", "splines"] / 5
    sets = [list(n.X.drop(columns=["area", "rooms"]))]
    assert n.helpers.ablation(n.splines, n.X, n.y, sets)["cv_r2"].item() < n.needed.iloc[-1] - 0.01
    (raw, raw_score), (scaled, score) = n.forms.values()
    assert "area" in set(scaled) - set(raw)
    assert raw_score + 0.02 < score > 0.95 * n.splines.score(n.X_test, n.y_test)


def test_putting_it_together():
    n = run("13")
    table = n.X_test.astype(float)
    curve = n.effect_curve(n.splines, table, "area")
    theirs = partial_dependence(n.splines, table, ["area"], custom_values={"area": curve.index})
    assert curve.tolist() == approx(theirs["average"][0])
    assert n.models["AdditiveModel"].scale_ == "log"
    assert max(n.misses.values()) < 1.03 * min(n.misses.values())
    for column in ["area", "year_built"]:
        ours, helper, trees = (n.effect_curve(m, n.test[:200], column) for m in n.models.values())
        assert ours.tolist() == approx(helper.tolist(), rel=0.05)
        assert 0 < trees.iloc[-1] - trees.iloc[0] < ours.iloc[-1] - ours.iloc[0]
        assert trees.diff().diff().std() > ours.diff().diff().std()


class Uncrossed(TargetEncoder):
    def fit_transform(self, X, y):
        return self.fit(X, y).transform(X)


test_an_answer_is_marked_rightly = marking_tests(13)
