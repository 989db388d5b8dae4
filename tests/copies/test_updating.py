"""`--update` on copies as learners really leave them, and on a lesson that has since changed."""

import shutil
from copy import deepcopy
from pathlib import Path
from uuid import uuid4

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from feature_lessons import notebooks
from feature_lessons.cells import exercise_in, has_tag
from feature_lessons.command.cli import main
from feature_lessons.copies import working_copy
from feature_lessons.files import COURSE
from feature_lessons.marking.lesson import Lesson
from tools.variables import execute

CARS = "05_auto_mpg_pruning.ipynb"
FILL = "cars = raw.assign("
ANSWER = """def count_pairs(features, limit):
    return np.triu(features.corr().abs() > limit, 1).sum()

lesson.check("count_pairs", count_pairs)"""


class Editor:
    """Changes a notebook as JupyterLab does: a pasted or split cell keeps its metadata."""

    def __init__(self, path):
        self.path, self.notebook = Path(path), notebooks.read(Path(path))
        self.cells = self.notebook.cells

    def __enter__(self):
        return self

    def __exit__(self, *_):
        notebooks.write(self.notebook, self.path)

    def at(self, text):
        return next(at for at, cell in enumerate(self.cells) if text in cell.source)

    def cell(self, text):
        return self.cells[self.at(text)]

    def change(self, old, new):
        cell = self.cell(old)
        cell.source = cell.source.replace(old, new)

    def add(self, below, *cells):
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        self.cells[self.at(below) + 1 : self.at(below) + 1] = cells

    def pasted(self, text, source=None):
        cell = deepcopy(self.cell(text))
        cell.update(id=uuid4().hex[:8], source=source or cell.source)
        return cell

    def split(self, text):
        at, (top, _, bottom) = self.at(text), self.cell(text).source.partition(text)
        pieces = top.rstrip("\n"), text + bottom
        self.cells[at : at + 1] = [self.pasted(text, piece) for piece in pieces]

    def answer(self, name, source, verdict="correct", mistakes=()):
        """With an output as format 2 stored it."""
        cell, record = self.cell(f'check("{name}"'), {"exercise": verdict, "mistakes": [*mistakes]}
        cell.source = source
        cell.outputs = [new_output("display_data", {"text/plain": verdict}, metadata=record)]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def unpack(*names):
    shutil.unpack_archive(Path(__file__).with_name("format_2_copy.zip"), "whole")
    Path("my-lessons").mkdir()
    return [Path(shutil.move(f"whole/{name}", "my-lessons")) for name in names]


@pytest.fixture(params=[2, 3])
def copy(request, monkeypatch):
    """Lesson 05 in a learner's folder, beside the next release of a course of that lesson."""
    for name in ("notebooks/" + CARS, "docs/glossary.md", "docs/cheat-sheet.md"):
        Path("next", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(COURSE / name, Path("next", name))
    for module in (notebooks, working_copy):
        monkeypatch.setattr(module, "COURSE", Path("next"))
    unpack(CARS) if request.param == 2 else main(["start", "--no-launch"])
    with Editor(Path("next/notebooks", CARS)) as future:
        future.change("## Recap", "## Recap\n\nA new sentence.")
    return Path("my-lessons", CARS)


@pytest.fixture
def future(copy):
    return Editor(Path("next/notebooks", CARS))


def update(path):
    assert main(["start", "--no-launch", "--update"]) == 0
    return [cell.source for cell in notebooks.read(path).cells]


def ran(path):
    """The notebook's variables, after all of its cells but those that only draw."""
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Lesson, "show", lambda *_, **__: None)
        for cell in notebooks.read(path).cells:
            if cell.cell_type == "code" and not has_tag(cell, "hide-input"):
                execute(cell.source, names)
    return names


def finished(capsys, lesson="05"):
    capsys.readouterr()
    assert main(["progress", "my-lessons"]) == 0
    header, row, *rest = capsys.readouterr().out.splitlines()
    return row.split()[header.split().index(lesson) - 1], "\n".join(rest)


@pytest.mark.parametrize("above", [False, True])
def test_an_edited_duplicate_stands_beside_the_courses_cell(copy, above):
    mine = "mine = raw.assign(horsepower=horsepower.fillna(0))"
    with Editor(copy) as learner:
        original = learner.cell(FILL).source
        learner.cells.insert(learner.at(FILL) + (not above), learner.pasted(FILL, mine))
    sources = update(copy)
    assert sources.index(mine) - sources.index(original) == (-1 if above else 1)
    assert ran(copy)["mine"]["horsepower"].min() == 0


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("changed_since", [False, True])
def test_a_split_cell_still_runs(copy, future, edited, changed_since):
    with Editor(copy) as learner, future:
        learner.split('print(f"{horsepower.isna().sum()} gaps')
        if edited:
            learner.change("fillna(horsepower.mean())", "fillna(50)")
        if changed_since:
            future.change("fillna(horsepower.mean())", "fillna(60)")
    sources, names = update(copy), ran(copy)
    filled = names["cars"]["horsepower"][names["horsepower"].isna()]
    assert filled.mean() == pytest.approx(60 if changed_since else 50 if edited else 104.4694)
    assert any("fillna(50)" in source for source in sources) == edited
    assert any("earlier copy" in source for source in sources) == (edited and changed_since)


def test_a_rearranged_lesson_with_pasted_split_renamed_and_deleted_cells(copy, future, capsys):
    elsewhere = working_copy.prepared(COURSE / "notebooks/03_tunnel_lags.ipynb", False).cells[0]
    elsewhere.id = "pasted"
    with Editor(copy) as learner:
        learner.answer("count_pairs", ANSWER)
        learner.answer("training_fill", 'lesson.check("training_fill", lambda test, train: 0)')
        learner.add("raw.head(3)", "thirsty = raw.nsmallest(3, 'mpg')", elsewhere)
        learner.add("pairs = helpers.correlated_pairs(", "top = every_pair.max()", "len(pairs)")
        learner.add("ranking = helpers.rank_correlations(", "n_relevant = len(relevant)")
        learner.add(FILL, learner.pasted(FILL, "cars = cars.assign(weight=cars['weight'] / 2)"))
        learner.split("pairs.round(4)")
        del learner.cells[learner.at("horsepower = pd.to_numeric(raw[")]
    renamed = copy.rename(copy.with_name("Ann's cars.ipynb"))
    with future:
        moved = future.cells.pop(future.at("every_pair = pd.Series("))
        future.add("numeric = cars.select_dtypes(", moved)
        exercise = future.cells.pop(future.at('check("count_pairs"'))
        exercise.source = exercise.source.replace("strength", "size")
        future.add("every_pair = pd.Series(", exercise)
        future.split("ranking = helpers.rank_correlations(")
        for cell in (cell for cell in future.cells if cell.cell_type == "code"):
            cell.source = cell.source.replace("relevant = ", "strong = ")
            cell.source = cell.source.replace("relevant[", "strong[").replace(
                "relevant.", "strong."
            )
        future.change("### A number stored as text", "### Text that should be a number")
        del future.cells[future.at("raw.head(3)")]
        del future.cells[future.at('check("training_fill"')]
    before = renamed.read_bytes()
    sources, told = update(renamed), capsys.readouterr().out

    names = ran(renamed)
    assert (len(names["thirsty"]), names["top"]) == (3, pytest.approx(0.9507, abs=5e-5))
    assert {ANSWER, elsewhere.source, "len(pairs)"} <= set(sources)
    assert sources.index(moved.source) < sources.index(ANSWER)
    assert "raw.head(3)" not in sources
    assert sum(exercise_in(cell) == "count_pairs" for cell in notebooks.read(renamed).cells) == 1
    for kept in [
        "the lesson no longer has relevant.\n# n_relevant",
        'this exercise has changed.\n# lesson.check("training_fill"',
        "it would change cars, which the lesson goes on to use.\n# cars = cars.assign",
    ]:
        assert any(kept in source for source in sources), kept
    assert "3 commented out, each with the reason; to check again: training_fill" in told
    assert Path("my-lessons/before-update", renamed.name).read_bytes() == before
    assert finished(capsys)[0] == "1/5"
    assert update(renamed) == sources


def test_a_second_update_keeps_what_the_first_carried(copy, future, capsys):
    with Editor(copy) as learner:
        learner.answer("count_pairs", ANSWER)
        learner.change("threshold = 0.9 ", "threshold = 0.7 ")
        learner.add(FILL, learner.pasted(FILL, "mine = 1"))
    first = update(copy)
    with future:
        future.change("A new sentence.", "A newer one.")
    assert update(copy) == [source.replace("A new sentence.", "A newer one.") for source in first]
    assert finished(capsys)[0] == "1/5"


def test_settings_pictures_and_comments_survive_and_old_defaults_do_not(copy, future):
    picture = {"a.png": {"image/png": "aGVsbG8="}}
    with Editor(copy) as learner, future:
        learner.change("seed = 0\n", "# tried 3 on Monday\nseed = 4  # lucky\n")
        learner.change("test_size = 0.2\n", "test_size = 0.20  # ask why\n")
        learner.change("Weight is the best", "![](attachment:a.png) Weight is the best")
        learner.cell("attachment:").attachments = picture
        learner.add(FILL, new_markdown_cell("![](attachment:a.png)", attachments=picture))
        future.change("test_size = 0.2\n", "test_size = 0.3\nextra = 1  # new\n")
        future.change("relevance = 0.5", "relevance = 0.6")
        future.change("seed = 0", "seed = 1")
    lines = update(copy)[2].splitlines()
    own = ["# tried 3 on Monday", "seed = 4  # lucky", "test_size = 0.3  # ask why"]
    assert lines[:4] == ["extra = 1  # new", *own]
    assert lines[4].startswith("relevance = 0.6  # |r| with mpg")
    cells = notebooks.read(copy).cells
    assert [cell.attachments for cell in cells if "attachment:" in cell.source] == [picture] * 2


@pytest.mark.parametrize("way", ["an expression", "its own cell", "the next cell"])
def test_a_report_goes_on_reading_the_learners_file(way):
    [path] = unpack("09_your_time_series.ipynb")
    lines = [f"2024-01-{day:02d},{day % 7}" for day in range(1, 29)]
    Path("mine.csv").write_text("\n".join(["day,sold", *lines]))
    setting = 'from pathlib import Path\nfile = Path("mine.csv")'
    with Editor(path) as learner:
        learner.change('target = ""', 'target = "sold"')
        learner.change('time = ""', 'time = "day"')
        if way == "an expression":
            learner.change('file = ""', setting)
        elif way == "its own cell":
            learner.add('file = ""', setting)
        else:
            learner.change("Source(file,", 'Source("mine.csv",')
    update(path)
    assert ran(path)["source"].path.name == "mine.csv"


def test_an_answer_that_relied_on_running_on_copies_cannot_spoil_the_lesson():
    [path] = unpack(CARS)
    with Editor(path) as learner:
        learner.answer("count_pairs", f"cars = None\n{ANSWER}")
    assert any("it would change cars" in source for source in update(path))
    assert len(ran(path)["cars"]) == 398


def test_a_capstone_answer_arrives_in_the_project_to_be_checked_again(capsys):
    [path] = unpack("14_capstone.ipynb")
    answer = 'def price_model():\n    return mine\n\nlesson.check("price_model", price_model)'
    with Editor(path) as learner:
        learner.answer("price_model", answer, mistakes=["New rows can break your model."])
        learner.answer("sealed_test", 'lesson.check("sealed_test", price_model)', "opened")
    assert answer in update(path.with_name("14_a_project.ipynb"))
    assert not path.exists()
    assert "to check again: price_model" in capsys.readouterr().out
    share, mistakes = finished(capsys, "14")
    assert share == "1/5?"  # price_model has no verdict until it is checked again
    assert "14 price_model: New rows can break your model." in mistakes


def test_a_learners_own_notebook_is_left_alone(copy):
    with Editor(shutil.copy(copy, "my-lessons/scratch.ipynb")) as scratch:
        del scratch.notebook.metadata["course"], scratch.cells[4:]
    before = scratch.path.read_bytes()
    update(copy)
    assert scratch.path.read_bytes() == before


def test_a_copy_from_a_later_release_is_refused(copy, capsys):
    update(copy)
    with Editor(copy) as learner:
        learner.notebook.metadata.course.format = 99
    assert main(["start", "--no-launch", "--update"]) == 1
    assert "from a later release" in capsys.readouterr().err


@pytest.mark.parametrize("copy", [3], indirect=True)
def test_a_cheat_sheet_that_was_left_alone_is_renewed_by_an_update_only(copy):
    sheet = copy.with_name("cheat-sheet.md")
    update(copy)
    Path("next/docs/cheat-sheet.md").write_text("A new trap.")
    assert main(["start", "--no-launch"]) == 0
    assert sheet.read_text("utf-8").startswith("# Cheat sheet")
    update(copy)
    assert sheet.read_text("utf-8").startswith("A new trap.")


@pytest.mark.parametrize("copy", [3], indirect=True)
@pytest.mark.parametrize("edited", [b"Mine.\n%s", b"%sMine.\n", b"caf\xe9%s", b"%.0s"])
def test_an_edited_cheat_sheet_is_kept(copy, edited):
    sheet = copy.with_name("cheat-sheet.md")
    sheet.write_bytes(mine := edited % sheet.read_bytes())
    Path("next/docs/cheat-sheet.md").write_text("A new trap.")
    update(copy)
    assert sheet.read_bytes() == mine
