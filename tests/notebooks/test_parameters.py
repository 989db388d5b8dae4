"""papermill with other parameters and no remote data. `tests/claims` runs each range's ends."""

import re
import subprocess
import sys

import pytest

from feature_lessons import answers, notebooks
from feature_lessons.cells import has_tag
from helpers.datasets.loading import REMOTE
from tools.variables import cells_of

from ..claims.running import claims_of


def texts(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    return [output.get("text") or output.data["text/plain"] for output in outputs]


def verdicts(notebook):
    return {
        row["figure"]: row["verdict"]
        for _, rows in notebooks.recorded(notebook, "published")
        for row in rows
    }


# Those with published figures or remote data, and the reports.
@pytest.mark.parametrize("path", notebooks.paths([*"12345689"]), ids=lambda path: path.name[:2])
def test_runs_with_other_parameters(path, without_remote_data):
    number, stored = int(path.name[:2]), notebooks.read(path)
    settings = claims_of(number).OTHER_SETTINGS
    executed = notebooks.execute(stored, settings)
    assert notebooks.failure(executed) is None
    assert texts(executed) != texts(stored)
    if number not in answers.NUMBERS:
        return
    material, shown = answers.material(number), texts(executed)
    assert set(settings) == set(material.parameters)
    assert ("describe the defaults" in shown[0]) == bool(settings)
    simulated = material.data in REMOTE
    assert {"simulated" in text for text in shown if text.startswith("Figure")} == {simulated}
    marked = [text for text in shown if "title written for the default settings" in text]
    assert len(marked) == sum(
        cell.source.count("lesson.show(")
        for cell in stored.cells
        if settings and cell.cell_type == "code"
    )
    for figure in material.published.values():
        is_checked = verdicts(executed)[figure.label] != "not checked"
        assert is_checked == (not simulated and not figure.depends_on)


def papermill(folder, *parameters):
    command = [
        sys.executable,
        "-m",
        "papermill",
        *notebooks.paths(["05"]),
        "out.ipynb",
        "-p",
        *parameters,
    ]
    with notebooks.own_kernel():
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def test_plain_papermill_from_another_folder(tmp_path):
    assert papermill(tmp_path, "threshold", "0.8").returncode == 0
    executed = notebooks.read(tmp_path / "out.ipynb")
    assert "dropped at 0.8: ['displacement', 'horsepower', 'weight']" in "".join(texts(executed))
    assert verdicts(executed)["Dropped at 0.9"] == "not checked"
    assert verdicts(executed)["Pairs above 0.8"] == "reproduced"


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("treshold", "0.8", "Did you mean 'threshold'"),
        ("threshold", "false", "threshold must be a number"),
    ],
)
def test_plain_papermill_refuses_bad_parameters(tmp_path, name, value, message):
    result = papermill(tmp_path, name, value)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize("number", answers.NUMBERS[1:])
def test_no_parameter_is_ignored(number):
    cells = [c for c in cells_of(number) if c.cell_type == "code" and not has_tag(c, "parameters")]
    only_handed_on = r"open_lesson\(.*?\)|^limits = .*?$|#.*?$"
    code = re.sub(only_handed_on, "", "\n".join(c.source for c in cells), flags=re.M | re.S)
    assert set(answers.material(number).parameters) <= set(re.findall(r"\b\w+\b(?!=)", code))
