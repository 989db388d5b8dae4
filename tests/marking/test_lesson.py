import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

import helpers
from feature_lessons import notebooks, open_lesson
from helpers.plots import display
from tools.variables import execute

from .. import slow_way


@pytest.fixture
def shown(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    bundles = []
    monkeypatch.setattr(display, "display", lambda bundle, **_: bundles.append(bundle))
    return bundles


def test_check_hint_and_solution_use_the_data_as_it_was_loaded(shown):
    books = helpers.load_dataset("book_sales")
    lesson = open_lesson(0, books)
    books["Hardcover"] = 0
    lesson.check("mean_sales", ...)
    lesson.check("mean_sales", lambda books: books["Hardcover"].median())
    lesson.check("mean_sales", lambda books: books["Hardcover"].mean())
    lesson.hint("mean_sales")
    lesson.solution("mean_sales")
    texts = [bundle["text/plain"] for bundle in shown[1:]]
    headings = ["Not attempted.", "Not yet.", "Correct.", "Hint", "Solution"]
    assert [text.split("\n")[0] for text in texts] == headings
    assert texts[-1].endswith('def mean_sales(books):\n    return books["Hardcover"].mean()')


def test_check_all_marks_the_latest_answers_and_lists_what_is_left(shown):
    names = {"lesson": open_lesson(0, helpers.load_dataset("book_sales"))}
    for cell in [
        'def mean_sales(books):\n    return 1\nlesson.check("mean_sales", mean_sales)',
        'def mean_sales(books):\n    return books["Hardcover"].mean()',
        'lesson.check("jumpier", "hardcover")',
        'lesson.check("sold_yesterday", lambda books: books["Hardcover"].shift(1))',
        "lesson.check_all()",
    ]:
        execute(cell, names)
    heading, wrong, unrun = shown[-1]["text/plain"].splitlines()
    assert heading == "2 of 4 exercises are done. Left to do:"
    assert wrong.startswith("0.3 sold_yesterday: not yet. That is one kind of book only")
    assert unrun.startswith("0.4 ten_neighbours: not attempted.")


def test_the_kernel_is_plain_jupyter(tmp_path):
    cells = [
        "import helpers\nfrom feature_lessons import open_lesson\n"
        "hooks = lambda: {k: len(v) for k, v in get_ipython().events.callbacks.items()}",
        "before = hooks()\nlesson = open_lesson(0, helpers.load_dataset('book_sales'))",
        "mine = [1]\ndef mean_sales(books):\n    return 'draft'",
        "mine.append(2)\ndef mean_sales(books):\n    return 'final'\n"
        "lesson.check('mean_sales', mean_sales)",
        "assert (mine, mean_sales(0), hooks()) == ([1, 2], 'final', before)",
    ]
    notebook = notebooks.read(*notebooks.paths(["00"]))
    notebook.cells = list(map(new_code_cell, cells))
    assert notebooks.failure(notebooks.execute(notebook, within=tmp_path)) is None


def test_an_unknown_exercise_does_not_stop_the_notebook(shown):
    open_lesson(0, helpers.load_dataset("book_sales")).check("weakest", "TG585")
    assert "It has 'mean_sales'" in shown[-1]["text/plain"]


def test_a_prediction_is_settled_only_inside_a_fold(shown):
    open_lesson(3, helpers.load_dataset("tunnel")).check("last_year", ...)
    page = BeautifulSoup(shown[-1]["text/html"], "html.parser")
    assert "364" in page.select_one("details:not([open])").extract().text
    assert "364" not in page.text + shown[-1]["text/plain"]


def test_other_settings_are_marked_on_every_figure(shown):
    lesson = open_lesson(7, helpers.load_dataset("tunnel"), test_days=180)
    lesson.show(helpers.plots.canvas('A "finding" <b>', "", "")[0], "What it shows.")
    alt = BeautifulSoup(shown[-1]["text/html"], "html.parser").img["alt"]
    assert alt.startswith("[title written for the default settings")
    assert alt.endswith('A "finding" <b>. What it shows.')


def test_a_model_check_shows_one_figure_and_one_table(shown):
    helpers.check_model(*slow_way.random_table(0))._ipython_display_()
    figure, table = shown
    assert "image/png" in figure
    assert table["text/html"].count("<tr>") == 7
