import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge

import helpers
from feature_lessons import notebooks
from feature_lessons.answers import flight_leaks, flight_scores, lesson_15
from feature_lessons.answers.flight_scores import compared, plain_columns, points, tables
from feature_lessons.copies.working_copy import prepared

from ..answers import marking_tests
from .running import comparison_tests, run, setting_tests

test_an_answer_is_marked_rightly = marking_tests(15)
test_a_comparison_holds_elsewhere = comparison_tests(15)
test_it_runs_at_the_ends_of_each_range = setting_tests(15)


def test_the_notebook_holds_nothing_of_november_or_december():
    n = run("15")
    assert len(n.flights) == 101_509 - 17_437
    assert max(n.timetable["scheduled"].max(), n.weather.index.max()) < pd.Timestamp("2013-11")


def test_findings():
    n = run("15")
    assert n.days["cancelled"][n.worst].mean() > 3 * n.days["cancelled"].drop(n.worst).mean()
    assert (n.days["delay"] < 15).mean() > 0.5
    assert n.days["delay"].max() > 45
    known = n.recent["known"]
    assert n.recent["delay"][~known].nlargest(5).min() > n.recent["delay"][known].max()
    scores = pd.DataFrame(n.scores).drop("all")
    assert np.ptp(scores["the mean"]) > 3 * (scores["the mean"] - scores["booster"]).max()


@cache
def backtest(name):
    """Each month from May to October, after training on those before it."""
    flights, weather = tables("2013-11-01")
    features, model = lesson_15.delay_model.solve()
    models = {
        "solution": model,
        "mean": DummyRegressor(),
        "booster": HistGradientBoostingRegressor(random_state=0),
        "additive": helpers.AdditiveModel(),
        "linear": helpers.linear_model(),
    }
    X = (features if name == "solution" else plain_columns)(flights, weather)
    month, delay = flights["scheduled"].dt.month, flights["delay"]
    fits = {m: clone(models[name]).fit(X[month < m], delay[month < m]) for m in range(5, 11)}
    return pd.concat([delay[month == m] - fit.predict(X[month == m]) for m, fit in fits.items()])


def beside_the_rivals(name):
    errors = {rival: backtest(rival) for rival in ("mean", "booster", "additive")}
    return compared(
        pd.DataFrame(errors | {"yours": backtest(name)}), tables("2013-11-01")[0].scheduled
    )


def test_the_solution_leads_each_rival_by_three_standard_errors_by_day():
    due = tables("2013-11-01")[0]["scheduled"]
    scores = beside_the_rivals("solution")
    for rival in ("mean", "booster", "additive"):
        by_day = (backtest(rival) ** 2 - backtest("solution") ** 2).groupby(due.dt.date).sum()
        assert by_day.mean() / by_day.sem() >= 3
        lead, doubt = scores.loc[rival, ["lead", "standard_error"]]
        assert lead / doubt == approx(by_day.mean() / by_day.sem(), rel=0.05)
    assert points(scores) == 2
    since_july = backtest("solution")[due.dt.month >= 7]
    assert lesson_15.sealed_test.expected == approx(np.sqrt((since_july**2).mean()), abs=0.05)


@pytest.mark.parametrize("name", ["additive", "booster", "linear"])
def test_a_one_line_answer_gets_a_zero_in_the_rubric(name):
    assert points(beside_the_rivals(name)) == 0


def test_a_leak_is_traced_to_a_flight():
    def entry():
        return lambda flights, weather: flights[["distance", "arrival_delay"]], Ridge()

    told = lesson_15.delay_model.mark(None, entry).message
    carrier, number, clock, day = re.search(
        r"Flight (\w+) (\d+) was due at (\S+) on (\d+)", told
    ).groups()
    flights = tables("2013-11-01")[0].set_index(["carrier", "flight", "scheduled"])
    assert (carrier, int(number), pd.Timestamp(f"2013-03-{day} {clock}")) in set(flights.index)
    assert "your column 'arrival_delay'" in told


def test_a_slow_answer_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(flight_leaks, "SECONDS_BEFORE_PROGRESS", 0)
    lesson_15.airport_delay.mark(None, lesson_15.airport_delay.solve)
    assert "Looking for leaks" in capsys.readouterr().err


@pytest.fixture
def open_test(tmp_path, monkeypatch):
    """With October standing in for the sealed months."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lesson_15, "SEALED", "2013-10-01")
    for module in (lesson_15, flight_scores):
        monkeypatch.setattr(module, "tables", lambda before: tables(before or "2013-11-01"))
    uncached = flight_scores.rival_misses.__wrapped__
    monkeypatch.setattr(lesson_15, "rival_misses", cache(uncached))
    return lambda answer, expected=30: lesson_15.sealed_test.mark(None, answer, expected)


def test_the_sealed_test_repeats_the_experiment_and_keeps_the_first_score(open_test, tmp_path):
    def by_distance():
        return lambda flights, weather: flights[["distance"]], Ridge()

    def leaks_only_later():
        def features(flights, weather):
            return flights[["delay"]].where(flights["scheduled"] >= "2013-10", 0)

        return features, Ridge()

    assert "until you give the score you expect" in open_test(by_distance, ...).message
    assert "stays sealed: Your feature reads its own" in open_test(leaks_only_later).message
    assert not list(tmp_path.iterdir())
    (tmp_path / "sealed-test.log").write_text("0123abcd\n")  # an opening of lesson 14's test
    first = open_test(lesson_15.delay_model.solve)
    october = tables("2013-11-01")[0].query("scheduled >= '2013-10'").index
    for ours, name in [
        ("solution", "yours"),
        ("mean", "the mean"),
        ("booster", "a default booster"),
    ]:
        rmse = np.sqrt((backtest(ours)[october] ** 2).mean())
        assert first.table.loc[name, "RMSE (minutes)"] == approx(rmse)
    score = f"an RMSE of {first.table.iloc[-1, 0]:.1f} minutes, where 30.0 was expected"
    second = open_test(by_distance, 35).message
    assert "you expected 35.0" in second
    assert "earns 0 of the rubric's 2 points" in second
    assert f"The first opening had {score}." in second


def test_the_solved_copy_runs(tmp_path):
    executed = notebooks.execute(prepared(*notebooks.paths(["15"]), True), within=tmp_path)
    assert [s for _, s in notebooks.recorded(executed, "exercise")] == ["correct"] * 5 + ["opened"]
