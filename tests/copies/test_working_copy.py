import re
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from feature_lessons import notebooks
from feature_lessons.command.cli import main
from feature_lessons.copies import working_copy
from feature_lessons.files import COURSE

TUNNEL = "03_tunnel_lags.ipynb"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def first_release():
    """What `lessons start` made at commit 408bc01."""
    shutil.unpack_archive(Path(__file__).with_name("format_1_copy.zip"), "my-lessons")
    return Path("my-lessons")


@pytest.fixture(params=[1, 2])
def any_release(request):
    """Format 2 is what it made at commit f675fd4."""
    archive = Path(__file__).with_name(f"format_{request.param}_copy.zip")
    shutil.unpack_archive(archive, "my-lessons")
    return Path("my-lessons")


def start(*arguments):
    assert main(["start", "--no-launch", *arguments]) == 0


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def sources(path):
    return [cell.source for cell in notebooks.read(path).cells]


def edit(path, old, new, *added):
    """Change the cell that contains `old`, and add cells below it."""
    notebook = notebooks.read(path)
    [place] = [at for at, cell in enumerate(notebook.cells) if old in cell.source][:1]
    notebook.cells[place].source = notebook.cells[place].source.replace(old, new)
    notebook.cells[place + 1 : place + 1] = added
    notebooks.write(notebook, path)


def test_start_clears_outputs_and_never_touches_a_learners_work(capsys):
    start()
    copies = sorted(Path("my-lessons").glob("*.ipynb"))
    assert [path.name for path in copies] == [path.name for path in notebooks.paths()]
    assert not any(cell.get("outputs") for path in copies for cell in notebooks.read(path).cells)
    copies[1].write_text("my work")
    copies[2].unlink()
    start("my-lessons", "--solved", "--update")
    assert copies[1].read_text() == "my work"
    assert copies[2].is_file()
    assert "another release" not in capsys.readouterr().out
    assert not Path("my-lessons/before-update").exists()


def test_inside_the_copy_it_resumes(monkeypatch):
    start()
    Path("my-lessons/notes").mkdir()
    for folder in ("my-lessons", "notes"):
        monkeypatch.chdir(folder)
        start()
        assert not Path("my-lessons").exists()


def test_the_course_itself_is_no_copy(capsys):
    assert main(["start", str(COURSE / "notebooks"), "--update", "--no-launch"]) == 1
    assert "the course itself" in capsys.readouterr().err


def test_the_instructors_copy_passes_every_check():
    start("--solved")
    executed = notebooks.execute(notebooks.read(Path("solved-lessons") / TUNNEL))
    assert [status for _, status in notebooks.recorded(executed, "exercise")] == ["correct"] * 4


def test_without_the_flag_an_earlier_copy_is_named_and_not_opened(any_release, capsys, monkeypatch):
    (any_release / TUNNEL).unlink()
    before = contents(any_release)
    monkeypatch.delattr(working_copy, "_launch")
    assert main(["start"]) == 1
    assert contents(any_release) == before
    assert "my-lessons is from another release" in capsys.readouterr().out


def test_an_unused_earlier_copy_becomes_a_fresh_one(any_release):
    start("--update")
    start("fresh")
    assert contents(any_release) == contents(Path("fresh"))


def test_imports_of_the_kit_follow_it_to_its_package(any_release):
    path = any_release / TUNNEL
    pasted = new_code_cell(
        "from helpers.reports import SeriesSet\nfrom helpers.course import Lesson"
    )
    edit(path, "import helpers\n", "import math\nimport helpers\n", pasted)
    start("--update")
    assert any(text.startswith("from feature_lessons.reports import Se") for text in sources(path))
    assert notebooks.failure(notebooks.execute(notebooks.read(path))) is None


def test_updating_a_first_release_copy_loses_nothing(first_release):
    path = first_release / TUNNEL
    answer = 'answer = tunnel["NumVehicles"].shift(2)'
    edit(path, "answer = ...", answer, new_markdown_cell("My *note*"))
    edit(path, "test_days = 90", "test_days = 60")
    own = [
        "weekly = tunnel.resample('W').sum()",
        "weekly.head()",
        "known.head()",
        "tunnel = 5",
    ]
    edit(path, '# lesson.hint("gap_lag")', "", *map(new_code_cell, own))
    edit(first_release / "08_your_table.ipynb", 'file = ""', 'file = "my file.csv"')
    before = contents(first_release)
    start("--update")

    assert contents(first_release / "before-update") == before
    new = sources(path)
    place = next(at for at, source in enumerate(new) if "def two_day_lag" in source)
    assert f"# {answer}" in new[place + 1]
    assert new[place + 2] == "My *note*"
    assert "test_days = 60" in new[2]
    assert [source in new for source in own] == [True, True, False, False]
    assert all(any(f"# {source}" in text for text in new) for source in own[2:])
    assert 'file = "my file.csv"  # CSV' in "".join(sources(first_release / "08_your_table.ipynb"))
    assert notebooks.failure(notebooks.execute(notebooks.read(path))) is None

    updated = contents(first_release)
    start("--update")
    assert contents(first_release) == updated


def test_the_cheat_sheet_links_to_the_lessons_beside_it():
    start()
    sheet = Path("my-lessons/cheat-sheet.md").read_text("utf-8")
    links = re.findall(r"\[(\d\d)\]\((.*?)\)", sheet)
    assert {int(number) for number, _ in links} == {*range(8), *range(10, 16)}
    for number, target in links:
        assert target.startswith(number)
        assert Path("my-lessons", target).is_file()


def test_an_update_adds_the_cheat_sheet_to_an_older_copy():
    shutil.unpack_archive(Path(__file__).with_name("format_2_copy.zip"), "whole")
    Path("my-lessons").mkdir()
    shutil.move(f"whole/{TUNNEL}", "my-lessons")
    start("--update")
    assert Path("my-lessons/cheat-sheet.md").read_text("utf-8").startswith("# Cheat sheet")
