"""papermill on every notebook with other parameters, and with no remote data."""

import subprocess
import sys

import pytest

from helpers.course import notebooks

CHANGED = {
    "00": {},
    "01": {"seed": 1, "test_size": 0.4},
    "02": {"seed": 1, "vif_threshold": 10, "top_lines": 3},
    "03": {"lag": 7, "test_days": 30},
    "04": {"seed": 1, "test_size": 0.4, "max_power": 3},
    "06": {"seed": 1, "n_resamples": 10, "level": 0.8},
    "07": {"seed": 1, "test_days": 180, "horizon": 14, "level": 0.8},
    "08": {"target": "weight", "ignore": "mpg, acceleration", "group": "model year"},
    "09": {"horizon": 4, "step": "week", "repeats": "mean"},
}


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


@pytest.mark.parametrize("number", CHANGED)
def test_runs_with_other_parameters(number, without_remote_data):
    stored = notebooks.read(*notebooks.paths([number]))
    executed = notebooks.execute(stored, CHANGED[number])
    assert notebooks.failure(executed) is None
    assert texts(executed) != texts(stored)
    first, figures = (
        texts(executed)[0],
        [text for text in texts(executed) if text.startswith("Figure")],
    )
    assert ("describe the defaults" in first) == ("01" <= number <= "07")
    assert ("simulated" in first) == (number in {"00", "01", "02", "06"})
    assert {"simulated" in figure for figure in figures} == {number in {"01", "02", "06"}}
    expected = {
        "01": {"not checked"},
        "02": {"not checked"},
        "03": {"reproduced"},
        "04": {"not checked", "reproduced"},
    }
    assert set(verdicts(executed).values()) == expected.get(number, set())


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
