"""What nbval can't see in the stored notebooks."""

import ast
import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from helpers.course import lessons, notebooks
from helpers.files import COURSE

every_notebook = pytest.mark.parametrize("path", notebooks.paths(), ids=lambda path: path.name[:2])
every_lesson = pytest.mark.parametrize("number", lessons.NUMBERS[1:])


def cells(path, kind):
    return [cell for cell in notebooks.read(path).cells if cell.cell_type == kind]


def lesson_path(number):
    return notebooks.paths([str(number)])[0]


def assigned(source):
    """Names that a cell binds at the top level."""
    table = compile(source, "cell", "exec")
    stored = {
        n.id
        for n in ast.walk(ast.parse(source))
        if isinstance(getattr(n, "ctx", 0), ast.Store) and isinstance(n, ast.Name)
    }
    return stored & set(table.co_names)


@every_notebook
def test_every_cell_was_run_in_order_without_complaint(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert notebooks.read(path).metadata.kernelspec.name == "python3"
    for cell in code:
        assert len(cell.source.splitlines()) <= 25
        assert "nbval" not in cell.source.lower() + str(cell.metadata)
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"
            assert "..." not in output.get("data", {}).get("text/plain", ""), "a truncated table"


@every_notebook
def test_every_figure_is_there_with_a_title_and_alt_text(path):
    count = 0
    for cell in cells(path, "code"):
        figures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
        assert len(figures) == len(re.findall(r"\.(?:show|explore)\(", cell.source))
        for figure in figures:
            assert re.match(r"Figure: \S", figure.data["text/plain"])
            assert len(figure.metadata["image/png"]["alt"]) > 30
            picture = Image.open(io.BytesIO(base64.b64decode(figure.data["image/png"])))
            assert np.asarray(picture.convert("L")).std() > 10
        count += len(figures)
    assert count


@every_notebook
def test_links_lead_somewhere(path):
    glossary = (COURSE / "docs" / "glossary.md").read_text("utf-8")
    terms = {term.replace(" ", "-") for term in re.findall(r"^## (.*)", glossary, re.M)}
    for cell in cells(path, "markdown"):
        for file, term in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", cell.source):
            assert (path.parent / file).is_file()
            assert not term or term in terms


@every_lesson
def test_the_text_describes_the_parameters_cell(number):
    in_cell = notebooks.defaults(notebooks.read(lesson_path(number)))
    in_cell.pop("fallback", None)
    assert in_cell == {
        name: default for name, (default, _, _) in lessons.material(number).parameters.items()
    }


@every_lesson
def test_a_lesson_has_exercises_questions_and_a_slider(number):
    code = "\n".join(cell.source for cell in cells(lesson_path(number), "code"))
    prose = [cell.source for cell in cells(lesson_path(number), "markdown")]
    names = lessons.NAME_IN_CELL.findall(code)
    assert len(names) >= 4
    assert sorted(names) == sorted(lessons.material(number).exercises)
    assert code.count("lesson.explore(") == 1
    assert "Predict, then run" in "".join(prose)
    assert "Open problem" in "".join(prose)
    questions = [text for text in prose if "<summary>(a)" in text]
    assert 2 <= len(questions) <= 3
    for question in questions:
        assert question.count("<b>Right.</b>") == 1
        assert question.count("<b>Not quite.</b>") == question.count("<summary>") - 1


@every_lesson
def test_no_solution_overwrites_a_name_that_the_lesson_uses(number):
    ordinary = [
        c
        for c in cells(lesson_path(number), "code")
        if "exercise" not in c.metadata.get("tags", [])
    ]
    names = set().union(*(assigned(cell.source) for cell in ordinary))
    assert "answer" not in names
    for exercise in lessons.material(number).exercises.values():
        assert assigned(exercise.code) & names <= {"_"}


@every_lesson
def test_every_published_figure_is_stored_with_a_verdict(number):
    stored = notebooks.recorded(notebooks.read(lesson_path(number)), "published")
    verdicts = {row["figure"]: row["verdict"] for _, rows in stored for row in rows}
    assert list(verdicts) == [f.label for f in lessons.material(number).published.values()]
    assert not {"MISSED", "not checked"} & set(verdicts.values())


def test_the_map_leads_to_every_notebook():
    first, *others = notebooks.paths()
    prose = "".join(cell.source for cell in cells(first, "markdown"))
    assert [path.name for path in others if f"]({path.name})" not in prose] == []
