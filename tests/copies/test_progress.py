import shutil

import pytest
from nbformat.v4 import new_code_cell

from feature_lessons import notebooks
from feature_lessons.cells import exercise_in
from feature_lessons.command.cli import main
from feature_lessons.copies.working_copy import prepared

ANSWERS = {
    "two_day_lag": 'lesson.check("two_day_lag", lambda t: t.shift(1))\n'
    'lesson.check("two_day_lag", lambda t: t.shift(2))',
    "last_year": 'lesson.check("last_year", 365)',
    "last_week": 'lesson.check("last_week", lambda t: t.shift(7))',
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """Ann and Bo have worked on lesson 03. Cy has not begun, and Di's file is cut short."""
    folder, [path] = tmp_path_factory.mktemp("room"), notebooks.paths(["03"])
    notebook = prepared(path, solved=False)
    notebooks.write(notebook, folder / "cy" / "my-lessons" / path.name)
    for cell in notebook.cells:
        cell.source = ANSWERS.get(exercise_in(cell), cell.source)
    notebooks.write(notebooks.execute(notebook, within=folder / "cy"), folder / "ann" / path.name)
    (folder / "cy" / "mistakes.log").rename(folder / "ann" / "mistakes.log")
    for name in ("bo", "di", "ann/before-update"):
        (folder / name).mkdir()
        shutil.copy(folder / "ann" / path.name, folder / name)
    (folder / "di" / path.name).write_text('{"cells": [')
    return folder


def test_who_has_finished_what_and_the_commonest_mistakes(room, capsys, monkeypatch):
    monkeypatch.chdir(room)
    assert main(["progress", "."]) == 0
    printed, errors = capsys.readouterr()
    rows = [line.split() for line in printed.splitlines()]
    assert [row[1:] for row in rows[1:5]] == [["2/4", "2"], ["2/4", "2"], ["0/4", "0"], ["?", "0"]]
    assert [row[0][:2] for row in rows[1:5]] == ["an", "bo", "cy", "di"]
    assert "   2  03 two_day_lag: That is lag 1." in printed
    assert "   2  03 last_week: That goes seven rows back" in printed
    assert "03_tunnel_lags.ipynb is damaged" in errors


def share(folder, capsys):
    assert main(["progress", str(folder)]) == 0
    return capsys.readouterr().out.splitlines()[1].split()[-2]


@pytest.mark.parametrize("name", ["03_tunnel_lags-Copy1.ipynb", "Ann.ipynb", "05_mine.ipynb"])
def test_work_counts_under_any_name(room, tmp_path, capsys, name):
    shutil.copy(room / "cy/my-lessons/03_tunnel_lags.ipynb", tmp_path)
    shutil.copy(room / "ann/03_tunnel_lags.ipynb", tmp_path / name)
    assert share(tmp_path, capsys) == "2/4"


def test_a_deleted_exercise_is_still_to_do(room, tmp_path, capsys):
    notebook = notebooks.read(room / "ann/03_tunnel_lags.ipynb")
    notebook.cells = [c for c in notebook.cells if exercise_in(c) in {None, "two_day_lag"}]
    notebooks.write(notebook, tmp_path / "03_tunnel_lags.ipynb")
    assert share(tmp_path, capsys) == "1/4"


def test_a_mistake_that_was_put_right_outlasts_a_new_kernel(room, tmp_path, capsys):
    shutil.copy(room / "ann/mistakes.log", tmp_path)
    notebook = notebooks.read(room / "ann/03_tunnel_lags.ipynb")
    notebook.cells[4:] = [new_code_cell('lesson.check("two_day_lag", lambda t: t.shift(2))')]
    notebooks.write(notebooks.execute(notebook, within=tmp_path), tmp_path / "sent/03.ipynb")
    assert main(["progress", str(tmp_path / "sent")]) == 0
    assert "   1  03 two_day_lag: That is lag 1." in capsys.readouterr().out


def test_a_notebooks_text_cannot_steer_the_terminal(room, tmp_path, capsys):
    text = (room / "ann/03_tunnel_lags.ipynb").read_text("utf-8")
    (tmp_path / "03_x.ipynb").write_text(text.replace("That is lag 1.", "\\u001b[2J"), "utf-8")
    assert main(["progress", str(tmp_path)]) == 0
    assert "two_day_lag: ?[2J" in capsys.readouterr().out


def test_no_lessons_is_an_error(tmp_path, capsys):
    assert main(["progress", str(tmp_path / "nowhere")]) == 1
    assert "no lessons in" in capsys.readouterr().err
