from functools import cache

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.course import lessons
from helpers.datasets import loading as datasets

CASES = [
    pytest.param(
        number, name, simulated, marks=[pytest.mark.remote_data] * (remote and not simulated)
    )
    for number in lessons.NUMBERS
    for remote in [lessons.material(number).data in datasets.REMOTE]
    for name in lessons.material(number).exercises
    for simulated in [False, True][: 1 + remote]
]
NONSENSE = [
    "banana",
    "",
    -1e9,
    np.nan,
    np.inf,
    10**400,
    [],
    ["x", 2],
    {"a": 1},
    object(),
    print,
    [[1], [2, 3]],
    pd.DataFrame({"a": [1, 2]}),
    3j,
]


def find(number, name):
    return lessons.material(number).exercise(name)


@cache
def data_for(number, simulated):
    with pytest.MonkeyPatch.context() as patch:
        if simulated:
            patch.setattr(datasets, "_remote_texts", lambda *_: None)
        return helpers.load_dataset(lessons.material(number).data)


@pytest.mark.parametrize(("number", "name", "simulated"), CASES)
def test_the_solution_passes_and_each_mistake_is_named(number, name, simulated):
    exercise, data = find(number, name), data_for(number, simulated)
    assert exercise.mark(data, exercise.solve(data)) == ("correct", exercise.why)
    assert exercise.hint
    assert exercise.mistakes
    for explanation, blunder in exercise.mistakes.items():
        assert exercise.mark(data, blunder(data)) == ("not yet", explanation)
    for answer in NONSENSE:
        assert exercise.mark(data, answer)[0] == "not yet"


@pytest.mark.parametrize(
    ("number", "name", "answer", "expected"),
    [
        (1, "weakest", " tg585 ", "correct"),
        (1, "hour_wave", -0.26, "correct"),
        (1, "hour_wave", np.array([-0.2588]), "correct"),
        (1, "hour_wave", 0, "period of 23"),
        (1, "hour_wave", -25.88, "100 times"),
        (2, "passengers_sign", "Negative", "correct"),
        (2, "low_vif_set", ("cabins", "age", "passenger_density"), "correct"),
        (2, "low_vif_set", ["cabins", "Age", "passengers"], "still has a VIF"),
        (3, "best_lag", 7, "correct"),
        (3, "better_lags", np.array([8, 7, 1]), "correct"),
        (3, "better_lags", [0], "Lag 0"),
        (5, "count_pairs", 6, "correct"),
        (5, "lean_set", ["weight", "origin", "model year"], "correct"),
        (6, "false_alarms", 19, "correct"),
        (7, "tree_forecast", 3, "a word"),
    ],
)
def test_answers_as_learners_type_them(number, name, answer, expected):
    assert expected in " ".join(find(number, name).mark(data_for(number, True), answer))


def test_other_right_answers_to_whole_column_exercises():
    stores, tunnel = data_for(4, False), data_for(3, False)
    ratio = stores["Price"] / stores["CompPrice"]
    assert find(4, "one_price").mark(stores, ratio[::-1])[0] == "correct"
    assert "too good" in find(4, "one_price").mark(stores, stores["Sales"])[1]
    by_date = helpers.add_lags(tunnel, "NumVehicles", 2)["NumVehicles_lag_2"]
    for answer in (by_date, by_date.dropna(), by_date.to_frame(), by_date.tolist()):
        assert find(3, "two_day_lag").mark(tunnel, answer)[0] == "correct"
