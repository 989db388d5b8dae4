import csv
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_output

from feature_lessons import notebooks, openings
from feature_lessons.cells import exercise_in
from feature_lessons.command.cli import main
from feature_lessons.copies import afresh
from feature_lessons.copies.working_copy import prepared

[LESSON] = notebooks.paths(["00"])
NAMES = ["mean_sales", "jumpier", "sold_yesterday", "ten_neighbours"]
MEAN = 'lesson.check("mean_sales", lambda books: books["{}"].mean())'
GUESS = 'lesson.check("jumpier", "{}")'
UNTOUCHED = ["not attempted"] * 4


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hand_in(learner, *sources, saved=(), file=LESSON.name, release=None):
    """Lesson 00 with these as its first exercises' cells, and these as their saved verdicts."""
    if release:
        with zipfile.ZipFile(Path(__file__).with_name(f"format_{release}_copy.zip")) as copy:
            notebook = nbformat.reads(copy.read(LESSON.name), 4)
    else:
        notebook = prepared(LESSON, solved=False)
    cells = [cell for cell in notebook.cells if exercise_in(cell)]
    for cell, source in zip(cells, sources, strict=False):
        cell.source = source
    for cell, name, status in zip(cells, NAMES, saved, strict=False):
        record = {"exercise": status, "lesson": "00", "name": name}
        cell.outputs = [new_output("display_data", metadata=record)]
    notebooks.write(notebook, Path(learner, file))
    return notebook


def sheet(*options):
    assert main(["progress", ".", "--csv", "marks.csv", *options]) == 0
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(rows, learner, name="verdict", lesson="00"):
    return [row[name] for row in rows if (row["learner"], row["lesson"]) == (learner, lesson)]


def files():
    return {path: path.read_bytes() for path in Path().glob("*/**/*") if path.is_file()}


def test_a_rerun_marks_what_the_code_does_now_and_changes_no_file(capsys):
    forever = "import time\ndef forever(books):\n    while True:\n        time.sleep(0.1)\n"
    hand_in("loop", forever + 'lesson.check("mean_sales", forever)', GUESS.format("hardcover"))
    hand_in("stale", MEAN.format("Paperback"), GUESS.format("paperback"), saved=["correct"] * 2)
    own_files = (
        'import mine\nopen("notes/kind.txt", "w").close()\nlesson.check("mean_sales", mine.f)'
    )
    hand_in("renamed", own_files, file="Answers.ipynb")
    Path("renamed/notes").mkdir()
    Path("renamed/notes/kind.txt").write_text("Hardcover")
    Path("renamed/mine.py").write_text(
        "kind = open('notes/kind.txt').read()\nf = lambda books: books[kind].mean()"
    )
    hand_in("release-2", MEAN.format("Hardcover"), release=2)
    hand_in("release-1", 'lesson.check("mean_sales", 201.0)', release=1)
    hand_in("idle")
    hand_in("cut")
    Path("cut", LESSON.name).write_text('{"cells": [')
    before = files()

    rows = sheet("--rerun", "--time-limit", "20")
    printed, told = capsys.readouterr()
    assert files() == before
    assert column(rows, "loop") == ["not yet", "correct", *UNTOUCHED[2:]]
    assert column(rows, "stale") == ["not yet", "correct", *UNTOUCHED[2:]]
    assert column(rows, "stale", "mistake")[0] == "That is the mean of Paperback."
    assert column(rows, "renamed") == column(rows, "release-2") == ["correct", *UNTOUCHED[1:]]
    assert column(rows, "release-1") == ["", *UNTOUCHED[1:]]
    assert column(rows, "idle") == UNTOUCHED
    assert column(rows, "cut") == [""] * 4
    assert ["stale", "1/4", "1"] in map(str.split, printed.splitlines())
    assert f"{Path('loop', LESSON.name)}\n  Code cell 3: Out of time" in told
    assert f"{Path('cut', LESSON.name)} is damaged" in told
    assert "[4/4]" in told


def opening_with(learner, source):
    notebook = hand_in(learner, MEAN.format("Hardcover"), saved=["correct"])
    first, second, *_ = (cell for cell in notebook.cells if cell.cell_type == "code")
    first.source, second.source = source, ""
    notebooks.write(notebook, Path(learner, LESSON.name))


def test_a_lesson_that_does_not_open_is_not_held_against_its_answers(capsys, monkeypatch):
    monkeypatch.setattr(afresh, "_MOST_BYTES", 100_000)
    opening_with("ann", "open('large.csv')")
    Path("ann/large.csv").write_bytes(bytes(100_001))
    rows = sheet("--rerun")
    assert column(rows, "ann") == ["", *UNTOUCHED[1:]]
    assert "did not open. FileNotFoundError" in column(rows, "ann", "mistake")[0]
    assert "not copied: 'large.csv'" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_an_interrupted_rerun_leaves_no_kernel_and_no_file(tmp_path):
    for learner in ["ann", "bo", "cy"]:
        mark = f"os.mkdir({str(tmp_path)!r} + f'/{{os.getpid()}}.pid')"
        opening_with(learner, f"import os, time\n{mark}\ntime.sleep(60)")
    program = (
        "import signal, sys\nfrom feature_lessons.command.cli import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "sys.exit(main(['progress', '.', '--rerun', '--jobs=2', '--csv=marks.csv']))"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as process:
        for _ in range(600):
            if len(list(tmp_path.glob("*.pid"))) == 2:
                break
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        told = process.communicate(timeout=50)[1].decode().splitlines()
    assert (process.returncode, told[1:]) == (130, ["lessons: interrupted"])
    assert [psutil.pid_exists(int(path.stem)) for path in tmp_path.glob("*.pid")] == [False] * 2
    assert not Path("marks.csv").exists()


def test_the_sheet_has_every_exercise_and_agrees_with_the_table(capsys):
    hand_in("ann", saved=["correct", "surprise", "not yet"])
    hand_in("ann", saved=["not yet"], file="Copy.ipynb")
    Path("ann/mistakes.log").write_text("00\tjumpier\tPredicted 'x'.\n00\tsold_yesterday\t=A1\n")
    rows = sheet()
    assert list(rows[0]) == ["learner", "lesson", "exercise", "verdict", "mistake"]
    assert column(rows, "ann", "exercise") == NAMES
    assert column(rows, "ann") == ["correct", "correct", "not yet", "not attempted"]
    assert column(rows, "ann", "mistake") == ["", "Predicted 'x'.", "'=A1", ""]
    assert column(rows, "ann", lesson="03") == UNTOUCHED
    assert len(rows) == sum(p.read_text("utf-8").count('"exercise"\n') for p in notebooks.paths())
    assert capsys.readouterr().out.splitlines()[1].split() == ["ann", "2/4", "2"]


def test_an_answer_with_no_saved_verdict_is_not_called_not_attempted(capsys):
    notebook = hand_in("ann", MEAN.format("Hardcover"), GUESS.format("paperback"))
    stopped = new_output("error", ename="KeyboardInterrupt", evalue="", traceback=[])
    next(cell for cell in notebook.cells if exercise_in(cell)).outputs = [stopped]
    notebooks.write(notebook, Path("ann", LESSON.name))
    Path("bo").mkdir()
    Path("bo/Mine.ipynb").touch()
    rows = sheet()
    assert column(rows, "ann") == ["not yet", "", *UNTOUCHED[2:]]
    assert {row["verdict"] for row in rows if row["learner"] == "bo"} == {""}
    assert capsys.readouterr().out.split()[4:10] == ["ann", "0/4?", "0", "bo", "?", "0"]


def test_a_copy_from_a_later_release_is_not_run():
    notebook = hand_in("ann", MEAN.format("Hardcover"), saved=["correct"])
    notebook.metadata.course.update(format=99, release="later")
    Path("ann", LESSON.name).write_text(json.dumps(notebook))
    assert column(sheet("--rerun"), "ann") == [""] * 4


def test_names_stay_text():
    risky, plain = ["=cmd", "+1", "-x", "@a", "007", "1e5", "TRUE", "may-1"], ["Zoë, 李", "Mary"]
    for learner in [*risky, *plain]:
        hand_in(learner)
    assert {row["learner"] for row in sheet()} == {*(f"'{name}" for name in risky), *plain}


def test_another_file_is_never_overwritten(capsys):
    hand_in("ann")
    Path("marks.csv").write_text("mine")
    assert main(["progress", ".", "--csv", "marks.csv"]) == 0
    assert Path("marks.csv").read_text() == "mine"
    assert Path("marks-2.csv").read_text("utf-8-sig").startswith("learner,")
    assert "are in marks-2.csv" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--rerun", "--csv", "ann"], "is a folder"),
        (["--rerun", "--csv", f"ann/{LESSON.name}/marks.csv"], "Can't write"),
        (["--rerun", "--time-limit", "0"], "at least 1"),
        (["--rerun", "--jobs", "0"], "at least 1"),
        (["--time-limit", "5"], "need --rerun"),
    ],
)
def test_bad_options_are_refused_before_any_run(capsys, options, words):
    hand_in("ann", MEAN.format("Hardcover"))
    assert main(["progress", ".", *options]) == 1
    printed, told = capsys.readouterr()
    assert not printed
    assert words in told
    assert "[1/1]" not in told


def test_the_help_says_whose_rights_the_code_has(capsys):
    with pytest.raises(SystemExit):
        main(["progress", "--help"])
    assert "runs learners' code with your rights" in " ".join(capsys.readouterr().out.split())


def test_the_rooms_table_goes_by_each_first_opening(capsys):
    logs = {
        "ann": [("a", "36.10"), ("b", "8.00"), ("b", "8.00")],
        "bo": [("c", "soon")],
        "cy": [("d", "9.50")],
        "di": [],
    }
    for learner, log in logs.items():
        hand_in(learner)
        for model, score in log:
            openings.log(Path(learner), openings.Opening(model, "15", score, "words"))
    rows = sheet()
    printed = capsys.readouterr().out
    table = printed.split("Sealed test of lesson 15")[1].split("\n\n")[0].splitlines()[1:]
    assert [" ".join(line.split()) for line in table] == [
        "cy 9.50 1 1",
        "ann 36.10 3 2",
        "bo ? 1 1",
    ]
    assert "lesson 14" not in printed
    assert [column(rows, who, lesson="15")[-1] for who in ["cy", "di"]] == ["correct", UNTOUCHED[0]]
    assert ["cy", "0/4", "1/6", "1"] in map(str.split, printed.splitlines())
