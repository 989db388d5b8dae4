import pytest
from bs4 import BeautifulSoup

import helpers
from feature_lessons import open_lesson
from helpers.plots import display

from .. import slow_way


@pytest.fixture
def shown(monkeypatch):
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
