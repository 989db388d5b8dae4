"""Each notebook in a real kernel, with right answers. All else must be as it is stored."""

import base64
import io
import re

import matplotlib.ft2font
import numpy as np
import pytest
from PIL import Image

from feature_lessons import answers, notebooks
from feature_lessons.cells import exercise_in, has_tag

from ..answers import answers_to

# The stored pictures come from Matplotlib's own wheel. Other builds set type a little differently.
SAME_TYPE = matplotlib.ft2font.__freetype_build_type__ == "local"


def answered(number, name):
    """An exercise's cell, as a learner might fill it in."""
    if name == "sealed_test":
        return answers.material(number).solved_cell(name)
    source = next(a.source for a in answers_to(number) if (a.exercise, a.kind) == (name, "right"))
    return f'{source}lesson.check("{name}", {name if f"def {name}(" in source else "prediction"})'


def text_of(cell):
    shown = [output for output in cell.outputs if output.get("name") != "stderr"]  # progress
    parts = [output.get("text") or output.data["text/plain"] for output in shown]
    return "".join(parts)


def pictures_of(cell):
    images = [o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", {})]
    return [Image.open(io.BytesIO(base64.b64decode(image))).convert("L") for image in images]


def look_alike(first, second):
    if first.size != second.size:
        return False
    if SAME_TYPE:
        return (np.abs(np.asarray(first, float) - np.asarray(second, float)) > 64).sum() < 30
    blurred = [np.asarray(picture.reduce(20), float) for picture in (first, second)]
    return np.abs(blurred[0] - blurred[1]).mean() < 4


def every_notebook():
    for path in notebooks.paths():
        is_remote = re.search("fallback =|readiness", path.read_text("utf-8"))
        yield pytest.param(
            path, id=path.name[:2], marks=[pytest.mark.remote_data] if is_remote else []
        )


@pytest.mark.parametrize("path", list(every_notebook()))
def test_careless_answers_change_nothing_and_stored_figures_are_fresh(path, tmp_path):
    number, stored, notebook = int(path.name[:2]), notebooks.read(path), notebooks.read(path)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        if has_tag(cell, "exercise"):
            cell.source = answered(number, exercise_in(cell))
    executed = notebooks.execute(notebook, within=tmp_path)
    assert notebooks.failure(executed) is None
    statuses = [status for _, status in notebooks.recorded(executed, "exercise")]
    exercises = answers.material(number).exercises if number in answers.NUMBERS else {}
    assert statuses == ["opened" if name == "sealed_test" else "correct" for name in exercises]
    for before, after in zip(stored.cells, executed.cells, strict=True):
        if before.source == "lesson.check_all()":
            assert text_of(after) == f"{len(exercises)} of {len(exercises)} exercises are done."
        elif before.cell_type == "code" and not has_tag(before, "exercise"):
            assert text_of(after) == text_of(before)
            assert all(map(look_alike, pictures_of(before), pictures_of(after))), text_of(before)


def test_no_two_stored_figures_would_pass_for_each_other():
    for path in notebooks.paths():
        cells = [cell for cell in notebooks.read(path).cells if cell.cell_type == "code"]
        pictures = [picture for cell in cells for picture in pictures_of(cell)]
        for place, picture in enumerate(pictures):
            assert not SAME_TYPE or not any(look_alike(picture, p) for p in pictures[:place])
