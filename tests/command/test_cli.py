import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from feature_lessons import notebooks
from feature_lessons.command.cli import main
from helpers.files import DATA


def tiny_course(folder, *sources, number="03"):
    """A folder that stands in for the course, with one short lesson."""
    cells = [new_code_cell('size = 1\nname = "x"', metadata={"tags": ["parameters"]})]
    notebook = new_notebook(cells=cells + list(map(new_code_cell, sources)))
    notebook.metadata.kernelspec = {
        "name": "python3",
        "display_name": "Python",
        "language": "python",
    }
    (folder / "notebooks").mkdir(exist_ok=True)
    nbformat.write(notebook, folder / "notebooks" / f"{number}_tiny.ipynb")
    return folder / "notebooks" / f"{number}_tiny.ipynb"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(notebooks, "COURSE", tmp_path)
    return lambda *sources, **named: tiny_course(tmp_path, *sources, **named)


def test_run_prints_verdicts_and_leaves_the_source_alone(tmp_path, capsys):
    [source] = notebooks.paths(["3"])
    before = source.read_bytes()
    assert main(["run", "3"]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == ["  4 reproduced"]
    assert [path.name for path in tmp_path.glob("runs/*/*")] == [source.name]
    assert source.read_bytes() == before


def test_run_never_overwrites_and_keeps_text_as_text(course):
    source = course("assert (size, name) == (2, '007')")
    before = source.read_bytes()
    assert main(["run", "--out", str(source.parent), "-p", "size", "2", "-p", "name", "007"]) == 0
    assert source.read_bytes() == before
    assert (source.parent / "03_tiny-2.ipynb").is_file()


def test_run_names_the_notebook_and_cell_that_fail(course, capsys):
    course("1 / 0")
    assert main(["run", "--out", "a {folder} née"]) == 1
    assert "03_tiny.ipynb, cell [2]: ZeroDivisionError" in capsys.readouterr().err


def test_run_fails_on_a_missed_figure(course, capsys):
    course(
        "import pandas\nfrom feature_lessons import open_lesson",
        "open_lesson(3, pandas.DataFrame()).compare(dict(books_start=[1], tunnel_start=[1],"
        " slope=22.6, intercept=98176))",
    )
    assert main(["run", "--verbose"]) == 1
    printed = capsys.readouterr()
    assert "03_tiny.ipynb, cell [3]: missed Trend, vehicles per day" in printed.err
    assert printed.out.count("; ours ") == 4


def test_lessons_run_side_by_side_and_are_reported_in_order(course, capsys):
    wait_for_second = "for _ in range(600):\n    os.path.exists('second') or time.sleep(0.1)"
    course("import os, time", wait_for_second, "os.stat('second')\ntime.sleep(1)", number="01")
    course("open('second', 'w').close()", "1 / 0", number="02")
    course("import os\nassert os.environ['OMP_NUM_THREADS']", number="03")
    assert main(["run", "--jobs", "2", "--out", "out"]) == 1
    lines = [line.split()[1:3] for line in capsys.readouterr().out.splitlines()]
    names = [str(Path("out", f"0{number}_tiny.ipynb")) for number in (1, 2, 3)]
    assert lines == [[names[0], "ran"], [names[1], "FAILED"], [names[2], "ran"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["5", "-p", "treshold", "0.8"], "Did you mean 'threshold'"),
        (["3", "-p", "lag", "two"], "lag must be a whole number"),
        (["51"], "no lesson 51"),
        (["--jobs", "0"], "--jobs must be"),
    ],
)
def test_run_refuses_before_it_starts(arguments, message, tmp_path, capsys):
    assert main(["run", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fault", ["read-only", "a file"])
@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "3", "--out"],
        ["report", str(DATA / "carseats.csv"), "--target", "Sales", "--out"],
        ["start", "--no-launch"],
    ],
)
def test_a_folder_that_cannot_be_written_is_named_before_any_work(
    arguments, fault, tmp_path, monkeypatch, capsys
):
    def refuse(**_):
        raise PermissionError(13, "Permission denied", "tmpx1y2z3")

    if fault == "a file":
        (tmp_path / "results").touch()
    else:  # an administrator may write anywhere, so the folder's mode would not do
        monkeypatch.setattr("helpers.files.TemporaryFile", refuse)
    monkeypatch.delattr(notebooks, "execute")
    assert main([*arguments, "results"]) == 1
    error = capsys.readouterr().err
    assert error.startswith("lessons: Can't write into results: ")
    assert "tmp" not in error


def test_run_uses_its_own_python_whatever_else_is_registered(course, tmp_path, monkeypatch):
    spec = tmp_path / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(
        json.dumps({"argv": ["no-such-python"], "display_name": "Other", "language": "python"})
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    course(f"import sys\nassert sys.prefix == {sys.prefix!r}")
    assert main(["run"]) == 0


@pytest.mark.skipif(not sys.prefix.isascii(), reason="Python can't start here in an ASCII locale")
def test_a_locale_without_utf8():
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "feature_lessons", "run", "4"]
    result = subprocess.run(command, env=os.environ | plain, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert b"5 bracketed" in result.stdout
    assert result.stdout.count(b"  bracketed") == 5


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupted_run_leaves_no_kernel_and_no_file(tmp_path, jobs):
    for number in ["01", "02", "03"]:
        source = "import os, time\nos.mkdir(f'{os.getpid()}.pid')\ntime.sleep(60)"
        tiny_course(tmp_path, source, number=number)
    program = (
        "import pathlib, signal, sys\nfrom feature_lessons import notebooks\n"
        "from feature_lessons.command import cli\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "notebooks.COURSE = pathlib.Path()\n"
        f"sys.exit(cli.main(['run', '--out', 'out', '--jobs', '{jobs}']))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stderr=subprocess.PIPE, text=True
    ) as process:
        for _ in range(600):
            if len(list(tmp_path.glob("*.pid"))) == jobs:
                break
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=50)[1]
    assert (process.returncode, errors.strip()) == (130, "lessons: interrupted")
    assert [psutil.pid_exists(int(path.stem)) for path in tmp_path.glob("*.pid")] == [False] * jobs
    assert not (tmp_path / "out").exists()


def test_a_users_own_helpers_file_is_not_imported(course, tmp_path):
    (tmp_path / "helpers.py").write_text("raise SystemExit")
    course("import helpers\nhelpers.cyclical([1], 24)")
    assert main(["run"]) == 0


def test_injected_parameters_can_be_run_again(course, tmp_path):
    check = "from feature_lessons.parameters import *\nrefuse_unknown_injected(8)"
    injected = "# Parameters\nfile = 'a.csv'"
    course(injected, check, "other = 1", injected, check)
    assert main(["run"]) == 0
