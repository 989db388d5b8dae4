"""Answers to each lesson's exercises, as a learner would type them into the exercise's cell.

Each runs among the notebook's own variables as they stand at that cell. Its heading is one of:

    # %% NAME right              marked correct; each is in a style of its own
    # %% NAME hint               what the hint leads to, read literally; marked correct
    # %% NAME wrong: WORDS       refused, in a message that has those words
    # %% NAME leak: WORDS        the same, for an answer that uses what it may not know
"""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest

from feature_lessons import answers
from feature_lessons.marking import Prediction
from helpers.datasets.loading import REMOTE
from tools.variables import at_exercise, execute

from ..claims.running import real

_HEADING = re.compile(r"^# %% (\w+) (right|hint|wrong|leak)(?:: (.+))?\n", re.M)


class Answer(NamedTuple):
    exercise: str
    kind: str
    words: str
    source: str


def answers_to(number):
    text = Path(__file__).with_name(f"lesson_{number:02d}.py").read_text("utf-8")
    assert text.count("# %%") == len(_HEADING.findall(text))
    parts = _HEADING.split(text)[1:]
    return [Answer(*parts[at : at + 4]) for at in range(0, len(parts), 4)]


def verdict_on(number, name, source, simulated=False):
    exercise = answers.material(number).exercises[name]
    with at_exercise(number, name, simulated) as names:
        execute(source, names)
        handed_in = names["prediction" if isinstance(exercise, Prediction) else name]
        return exercise.mark(names["lesson"].data, handed_in)


def marking_tests(number):
    """A test of every answer. It goes beside the lesson's claims, which run the same notebook."""
    is_remote, cases, seen = answers.material(number).data in REMOTE, [], Counter()
    for answer in answers_to(number):
        seen[label := f"{answer.exercise}-{answer.kind}"] += 1
        label += f"-{seen[label]}"
        cases.append(pytest.param(answer, False, id=label, marks=[real] if is_remote else []))
        if is_remote:
            cases.append(pytest.param(answer, True, id=f"{label}-simulated"))

    @pytest.mark.parametrize(("answer", "simulated"), cases)
    def test(answer, simulated):
        verdict = verdict_on(number, answer.exercise, answer.source, simulated)
        if answer.kind in {"right", "hint"}:
            assert verdict.status == "correct", verdict.message
        else:
            assert verdict.status == "not yet", verdict.message
            assert answer.words in verdict.message, verdict.message

    return test
