"""What nbval can't see in the stored notebooks."""

import base64
import io
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from feature_lessons import answers, notebooks
from feature_lessons.files import COURSE
from feature_lessons.parameters import parameters_of

every_notebook = pytest.mark.parametrize("path", notebooks.paths(), ids=lambda path: path.name[:2])
every_lesson = pytest.mark.parametrize("number", answers.NUMBERS[1:])


def cells(path, kind):
    return [cell for cell in notebooks.read(path).cells if cell.cell_type == kind]


def lesson_path(number):
    return notebooks.paths([str(number)])[0]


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
        calls = re.findall(r"(?:plots|lesson)\.(?:show|explore)\(|show_forecasts", cell.source)
        assert len(figures) == len(calls)
        for figure in figures:
            assert re.match(r"Figure: \S", figure.data["text/plain"])
            page = BeautifulSoup(figure.data["text/html"], "html.parser")
            [image] = page.select('.frame[style="display:block"] img') or page.select("img")
            assert image["alt"].endswith(figure.metadata["image/png"]["alt"])
            assert image["src"].endswith(figure.data["image/png"].strip())
            assert len(figure.metadata["image/png"]["alt"]) > 30
            picture = Image.open(io.BytesIO(base64.b64decode(figure.data["image/png"])))
            assert np.asarray(picture.convert("L")).std() > 10
        count += sum("<img alt=" in o.get("data", {}).get("text/html", "") for o in cell.outputs)
    assert count


@every_notebook
def test_a_stored_notebook_is_of_a_sensible_size(path):
    assert path.stat().st_size < 1_500_000  # a hosted viewer may give up on a few megabytes


@pytest.mark.parametrize("number", answers.NUMBERS)
def test_every_cell_says_what_it_is_in_a_slideshow(number):
    for cell in notebooks.read(lesson_path(number)).cells:
        assert cell.metadata.slideshow.slide_type in {"slide", "-", "fragment", "notes", "skip"}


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
    in_cell = parameters_of(notebooks.read(lesson_path(number)))
    in_cell.pop("fallback", None)
    assert in_cell == {
        name: default for name, (default, _, _) in answers.material(number).parameters.items()
    }


@every_lesson
def test_every_published_figure_is_stored_with_a_verdict(number):
    stored = notebooks.recorded(notebooks.read(lesson_path(number)), "published")
    verdicts = {row["figure"]: row["verdict"] for _, rows in stored for row in rows}
    assert list(verdicts) == [f.label for f in answers.material(number).published.values()]
    assert not {"MISSED", "not checked"} & set(verdicts.values())


def test_the_map_leads_to_every_notebook():
    first, *others = notebooks.paths()
    prose = "".join(cell.source for cell in cells(first, "markdown"))
    assert [path.name for path in others if f"]({path.name})" not in prose] == []
