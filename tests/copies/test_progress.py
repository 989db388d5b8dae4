import shutil

import pytest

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
    notebooks.write(notebooks.execute(notebook), folder / "ann" / path.name)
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


def test_a_notebooks_text_cannot_steer_the_terminal(room, tmp_path, capsys):
    text = (room / "ann/03_tunnel_lags.ipynb").read_text("utf-8")
    (tmp_path / "03_x.ipynb").write_text(text.replace("That is lag 1.", "\\u001b[2J"), "utf-8")
    assert main(["progress", str(tmp_path)]) == 0
    assert "two_day_lag: ?[2J" in capsys.readouterr().out


def test_no_lessons_is_an_error(tmp_path, capsys):
    assert main(["progress", str(tmp_path / "nowhere")]) == 1
    assert "no lessons in" in capsys.readouterr().err
