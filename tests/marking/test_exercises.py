from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import SplineTransformer

from feature_lessons import answers
from feature_lessons.marking import Prediction, Task
from helpers.datasets.loading import REMOTE
from tools.variables import execute

from ..answers import answers_to
from ..claims.running import stand_ins

NONSENSE = ["banana", "", -1e9, np.nan, 10**400, [], ["x", 2], {"a": 1}, object(), print, 3j]
NONSENSE += [[[1], [2, 3]], pd.DataFrame({"a": [1, 2]})]
# These have no target, or ask for a statistic of the very rows that they are given.
NOTHING_TO_LEAK = {"mean_sales", "best_guide", "hour_wave", "vif_of", "low_vif_set", "count_pairs"}
NOTHING_TO_LEAK |= {"price_age_gain", "adjusted_r2", "upper_limit", "half_year_wave"}
NOTHING_TO_LEAK |= {"bridge_days", "mean_prediction", "within_a_tenth"}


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


@pytest.mark.parametrize("number", answers.NUMBERS)
def test_every_exercise_has_its_answers_among_the_tests(number):
    for name, exercise in answers.material(number).exercises.items():
        kinds = Counter(answer.kind for answer in answers_to(number) if answer.exercise == name)
        if isinstance(exercise, Prediction):  # the test below spells it in other ways
            assert kinds["right"], name
        elif isinstance(exercise, Task):
            assert kinds["right"] >= 3, name
            assert kinds["hint"], name
            assert kinds["wrong"] + kinds["leak"] >= 3, name
            assert kinds["leak"] or name in NOTHING_TO_LEAK, name


@every(Task)
def test_the_shown_solution_passes_and_each_mistake_is_named(number, name, simulated):
    task = answers.material(number).exercises[name]
    names = dict(task.solve.__globals__)
    exec(task.code, names)
    assert mark(number, name, names[name], simulated).status == "correct"
    for explanation, blunder in task.mistakes.items():
        assert mark(number, name, blunder, simulated).mistake == explanation


@every(Prediction)
def test_a_prediction_is_one_of_its_options_and_never_a_sentence(number, name, simulated):
    options = answers.material(number).exercises[name].options
    [right] = [answer.source for answer in answers_to(number) if answer.exercise == name]
    execute(right, names := {})
    right = names["prediction"]
    other = float(right) if isinstance(right, int) else right.title()
    for spelling in [f" {right} ".upper(), other]:
        assert mark(number, name, spelling, simulated).status == "correct"
    for option in set(options) - {right}:
        assert mark(number, name, option, simulated).status == "surprise"
    hedges = [
        f"not {right}",
        "it will not go down",
        "not the same",
        f"{options[0]} or {options[1]}",
    ]
    for answer in [*hedges, "banana", print, [1], True]:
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
    assert verdict.message.endswith(f"line {line} of your cell raised KeyError: 'hardcover'")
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
    execute(f"def answer(books):\n    {body}", names := {})
    verdict = mark(0, "mean_sales", names["answer"])
    assert verdict.status == status
    assert message in verdict.message


def test_a_learners_print_is_shown_once(capsys):
    mark(3, "two_day_lag", lambda tunnel: print("hello") or tunnel.shift(2))
    assert capsys.readouterr().out == "hello\n"


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("return books['Hardcover'].mean()", "correct", "the lesson's table, 20 of its rows and"),
        ("return sold.mean()", "correct", "the lesson's table alone. It takes sold from the"),
        ("return average()", "correct", "It takes sold from the notebook"),
        ("return sold.median()", "not yet", "It takes sold from the notebook"),
        ("return typed", "not yet", "same answer whatever it is given"),
    ],
)
def test_a_verdict_says_what_was_tried(body, status, words):
    names = {"sold": data_for(0)["Hardcover"], "typed": 5965 / 30}
    execute(f"def average():\n    return sold.mean()\ndef answer(books):\n    {body}", names)
    verdict = mark(0, "mean_sales", names["answer"])
    assert (verdict.status, words in verdict.message) == (status, True), verdict.message


def test_what_an_experiment_could_not_reach_is_not_vouched_for():
    names = {"weights": np.array([1, 0.5])}
    execute(
        "def answer(t):\n    return weights[0] * t.shift(7) + weights[1] * t.diff(7).shift(1)",
        names,
    )
    told = mark(3, "better_guess", names["answer"]).message
    assert told.endswith("so I could not test that part for leaks.")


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
