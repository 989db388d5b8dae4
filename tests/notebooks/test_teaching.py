"""The standard that every lesson is held to."""

import builtins
import re
from collections import Counter
from statistics import median

import pytest

from feature_lessons import answers, notebooks
from feature_lessons.cells import exercise_in, has_tag, names_in
from feature_lessons.files import COURSE
from feature_lessons.marking import Task
from tools import timings
from tools.claims import claims_in

from ..answers import answers_to

every_lesson = pytest.mark.parametrize("number", answers.NUMBERS)
PROJECT, CAPSTONE = 14, 15  # the second is a brief, with no walkthrough
TAUGHT = [number for number in answers.NUMBERS if number != CAPSTONE]
GLOSSARY = (COURSE / "docs" / "glossary.md").read_text("utf-8")
OPTION = re.compile(r"<summary>\((\w)\) (.*?)</summary><p><b>(Right|Not quite)")


def cells(number):
    return notebooks.read(*notebooks.paths([str(number)])).cells


def prose(number):
    return "\n".join(cell.source for cell in cells(number) if cell.cell_type == "markdown")


def visible(number):
    return [c for c in cells(number) if c.cell_type == "code" and not has_tag(c, "hide-input")]


def density(number):
    """Words of prose per visible line of code, and the median visible cell's lines."""
    lines = [sum(map(bool, cell.source.splitlines())) for cell in visible(number)]
    return timings.words_in(prose(number)) / sum(lines), median(lines)


@every_lesson
def test_it_explains_more_than_it_codes(number):
    words_per_line, median_cell = density(number)
    assert words_per_line >= 12
    assert median_cell <= 6


@every_lesson
def test_no_call_is_used_before_it_is_explained(number):
    so_far = "\n".join(prose(earlier) for earlier in answers.NUMBERS if earlier <= number)
    code = "\n".join(cell.source for cell in visible(number))
    imported = ", ".join(re.findall(r"from (?:sklearn|scipy|statsmodels)\S* import (.*)", code))
    for name in [*filter(None, imported.split(", ")), *re.findall(r"helpers\.(\w+)\(", code)]:
        assert re.search(rf"`(helpers\.)?{name}\b", so_far), name


@every_lesson
def test_any_exercise_or_folded_cell_can_be_skipped(number):
    needed_safely = set(vars(builtins))
    for cell in (cell for cell in cells(number) if cell.cell_type == "code"):
        names = names_in(cell.source)
        assert names.reads <= needed_safely, cell.source
        if has_tag(cell, "exercise"):
            exercise = answers.material(number).exercises[exercise_in(cell)]
            assert names.changes.isdisjoint(needed_safely), "it would overwrite the lesson's own"
            assert not isinstance(exercise, Task) or names_in(exercise.code).reads <= needed_safely
        elif has_tag(cell, "hide-input"):
            assert cell.metadata.jupyter.source_hidden
            assert "random" not in names.reads, "it would use up the lesson's random numbers"
            needed_safely -= names.changes
        else:
            needed_safely |= names.defines


@pytest.mark.parametrize("number", TAUGHT)
def test_the_help_fades(number):
    exercises = answers.material(number).exercises
    sources = {exercise_in(c): c.source for c in cells(number) if has_tag(c, "exercise")}
    assert list(sources) == list(exercises)
    labels = re.findall(r"\*\*Exercise (\d+\.\d+) · (.*?)\.\*\*", prose(number))
    assert [label for label, _ in labels] == [f"{number}.{k + 1}" for k in range(len(sources))]
    assert labels[0][1].startswith("Fill the blank")
    assert labels[-1][1] == "On your own"
    first, *_, last = sources.values()
    assert 1 <= first.count("...") <= 2
    last = sources.get("price_model", last)  # the project closes with its sealed test
    assert re.match(r"def .*:\n    return \.\.\.\n", last)
    tasks = [exercise for exercise in exercises.values() if isinstance(exercise, Task)]
    assert any(
        task.solve.__annotations__["return"] not in (float, str, list[str]) for task in tasks
    )
    assert len(tasks) < len(exercises), "it has no prediction"
    assert sum("lesson.explore(" in cell.source for cell in cells(number)) == 1


@pytest.mark.parametrize("number", range(10, PROJECT))
def test_a_building_lesson_checks_three_answers_for_leaks(number):
    caught = [answer.exercise for answer in answers_to(number) if answer.kind == "leak"]
    assert len(answers.material(number).exercises) >= 5
    assert len(set(caught)) >= 3


def test_the_questions_cannot_be_guessed_by_length_place_or_wording():
    wins, count = Counter(), 0
    for number in TAUGHT[1:]:
        questions = [options for cell in cells(number) if (options := OPTION.findall(cell.source))]
        assert len(questions) == 3
        for options in questions:
            [(place, right)] = [(p, text) for p, text, verdict in options if verdict == "Right"]
            texts, count = [text for _, text, _ in options], count + 1
            assert len(texts) == 3
            assert len(max(texts, key=len)) < 1.8 * len(min(texts, key=len))
            wins[place] += 1
            wins[sorted(texts, key=len).index(right)] += 1
            assert not re.search(r"\b(always|never|unless|until|only)\b", " ".join(texts), re.I)
    assert max(wins.values()) <= 0.45 * count, wins
    keys = [[p for p, _, said in OPTION.findall(prose(n)) if said == "Right"] for n in TAUGHT[1:]]
    assert max(Counter(map("".join, keys)).values()) <= 2


def test_the_predictions_cannot_be_guessed_either():
    right = Counter(
        answer.source.split("=")[1].strip()
        for number in TAUGHT
        for answer in answers_to(number)
        if answer.source.startswith("prediction =")
    )
    assert max(right.values()) <= right.total() / 3, right


@every_lesson
def test_what_the_book_prints_is_not_in_the_markers_voice(number):
    for exercise in answers.material(number).exercises.values():
        assert not re.search(r"\b(I|[Yy]ours?)\b|\b[Yy]ou have\b", getattr(exercise, "why", ""))


@pytest.mark.parametrize("number", TAUGHT)
def test_its_comparisons_are_tried_again_and_its_slider_moves(number):
    assert claims_in(number)
    [figure] = [o for c in cells(number) for o in c.get("outputs", []) if "lesson-slider" in str(o)]
    titles = [line.split(": ", 1)[1] for line in figure.data["text/plain"].splitlines()[-4:]]
    assert len(set(titles)) > 1


@every_lesson
def test_the_map_and_the_guide_give_its_minutes(number):
    [minutes] = re.findall(r"\*About (\d+) minutes", prose(number))
    guide = (COURSE / "docs" / "instructors.md").read_text("utf-8")
    for table in [guide, prose(0)] if number else [guide]:
        assert re.search(rf"^\| \[?{number:02d} .*?\| {minutes} \|", table, re.M)


@pytest.mark.parametrize("number", TAUGHT)
def test_the_minutes_follow_from_the_guides_allowances(number):
    whole, short, cut = timings.in_the_guide(number)
    assert (whole, short) == (timings.minutes(number), timings.minutes(number, cut))


def test_a_notebook_names_the_command_as_the_readme_installs_it():
    for path in notebooks.paths():
        text = "".join(cell.source for cell in notebooks.read(path).cells)
        for command in re.findall(r"\blessons (start|report|run|fetch|progress)\b[` ]", text):
            assert f"python -m uv run lessons {command}" in text, path.name


def test_the_glossary_names_the_lesson_that_introduces_each_term():
    for term, number in re.findall(r"^## (.*)\n\n.*\((\d\d)\)$", GLOSSARY, re.M):
        link = f"glossary.md#{term.replace(' ', '-')})"
        assert next(n for n in answers.NUMBERS if link in prose(n)) == int(number), term
