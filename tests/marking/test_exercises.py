from functools import cache
from textwrap import dedent

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import SplineTransformer

from feature_lessons import answers
from feature_lessons.marking import Prediction, Task
from helpers.datasets.loading import REMOTE

from ..claims.running import answers_to, claims_of, stand_ins

NONSENSE = ["banana", "", -1e9, np.nan, 10**400, [], ["x", 2], {"a": 1}, object(), print, 3j]
NONSENSE += [[[1], [2, 3]], pd.DataFrame({"a": [1, 2]})]


@cache
def data_for(number, simulated=True):
    with stand_ins(simulated):
        return answers.material(number).load()


def every(kind):
    cases = []
    for number in answers.NUMBERS:
        material = answers.material(number)
        for name, exercise in material.exercises.items():
            if isinstance(exercise, kind):
                cases.append(pytest.param(number, name, True))
            if isinstance(exercise, kind) and material.data in REMOTE:
                cases.append(pytest.param(number, name, False, marks=pytest.mark.remote_data))
    return pytest.mark.parametrize(("number", "name", "simulated"), cases)


def mark(number, name, answer, simulated=True):
    return answers.material(number).exercises[name].mark(data_for(number, simulated), answer)


@every(Task)
def test_independent_answers_are_marked_rightly(number, name, simulated):
    answers = [answer for answer in answers_to(number) if answer.marking[0] == name]
    assert None in [answer.marking[1] for answer in answers], "no independent right answer"
    for answer in answers:
        verdict, complaint = mark(number, name, answer, simulated), answer.marking[1]
        assert verdict.status == ("not yet" if complaint else "correct"), (answer, verdict)
        assert (complaint or "") in verdict.message, answer


@every(Task)
def test_the_shown_solution_passes_and_each_mistake_is_named(number, name, simulated):
    task = answers.material(number).exercises[name]
    names = dict(task.solve.__globals__)
    exec(task.code, names)
    assert mark(number, name, names[name], simulated).status == "correct"
    for explanation, blunder in task.mistakes.items():
        assert mark(number, name, blunder, simulated).mistake == explanation


@every(Prediction)
def test_a_prediction_has_the_expected_outcome(number, name, simulated):
    options = answers.material(number).exercises[name].options
    assert mark(number, name, claims_of(number).PREDICTIONS[name], simulated).status == "correct"
    statuses = sorted(mark(number, name, option, simulated).status for option in options)
    assert statuses == ["correct", *["surprise"] * (len(options) - 1)]
    for answer in ["banana", " or ".join(options), print, [1]]:
        assert "Answer with one of" in mark(number, name, answer, simulated).message


@pytest.mark.parametrize(
    ("number", "name"),
    [
        (0, "mean_sales"),
        (1, "best_guide"),
        (1, "hour_wave"),
        (2, "low_vif_set"),
        (3, "two_day_lag"),
        (5, "lean_model"),
    ],
)
def test_nonsense_of_any_form_is_refused_without_an_error(number, name):
    for value in NONSENSE:
        assert mark(number, name, value).status == "not yet"
        assert mark(number, name, lambda *_, value=value: value).status == "not yet"


def test_a_typed_number_is_told_to_be_a_function():
    verdict = mark(6, "adjusted_r2", 0.37)
    assert (verdict.status, verdict.code) == ("not yet", "def adjusted_r2(X, y):")


def test_an_error_is_shown_at_the_learners_line():
    def mean_sales(books):
        column = books["hardcover"]
        return column.mean()

    verdict = mark(0, "mean_sales", mean_sales)
    line = mean_sales.__code__.co_firstlineno + 1
    assert verdict.message == f"Line {line} of your cell raised KeyError: 'hardcover'"
    assert verdict.code == 'column = books["hardcover"]'


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("return ...", "not attempted", "three dots"),
        ("return books[...].mean()", "not attempted", "three dots"),
        ("books['Hardcover'].mean()", "not yet", "End it with `return`"),
        ("return books['Hardcover'].to_numpy()[...].mean()", "correct", ""),
        ("raise SystemExit", "not yet", "SystemExit"),
    ],
)
def test_unfinished_functions(body, status, message):
    exec(dedent(f"def answer(books):\n    {body}"), names := {})
    verdict = mark(0, "mean_sales", names["answer"])
    assert verdict.status == status
    assert message in verdict.message


def test_a_learners_print_is_shown_once(capsys):
    mark(3, "two_day_lag", lambda tunnel: print("hello") or tunnel.shift(2))
    assert capsys.readouterr().out == "hello\n"


@pytest.mark.parametrize(
    "body",
    [
        "return log_price.groupby(houses['neighbourhood']).transform('mean')",
        "return houses['neighbourhood'].map(lambda name: means[name])",
        "return helper(houses)",
    ],
)
def test_a_leak_cannot_hide_in_a_variable_of_the_notebook(body):
    houses = data_for(11).query("year_sold < 2010").reset_index(drop=True)
    names = {"log_price": np.log(houses["price"])}
    names["means"] = names["log_price"].groupby(houses["neighbourhood"]).mean()
    exec(f"helper = lambda t: t['neighbourhood'].map(means)\ndef answer(houses): {body}", names)
    assert mark(11, "local_price", names["answer"]).mistake.endswith("table of the notebook.")


def test_a_small_table_of_the_learners_own_is_allowed():
    names = {"steps": pd.Series([1, 2, 3, 4, 5], ["Po", "Fa", "TA", "Gd", "Ex"])}
    exec("def answer(houses): return houses['basement_quality'].map(steps).fillna(-1)", names)
    assert mark(11, "basement_steps", names["answer"]).status == "correct"


@pytest.mark.parametrize(
    ("number", "name", "answer", "message"),
    [
        (10, "age_curve", lambda: SplineTransformer, "Put brackets after its name"),
        (10, "age_curve", lambda: Ridge(), "the transformer alone"),
        (11, "basement_steps", lambda houses: houses["kitchen_quality"], "one is 'TA'"),
        (
            12,
            "hour_so_far",
            lambda b: b.groupby(b.index.hour).bikers.expanding().mean(),
            "labelled",
        ),
    ],
)
def test_an_answer_of_the_wrong_form_is_told_what_is_wrong(number, name, answer, message):
    assert message in mark(number, name, answer).message
