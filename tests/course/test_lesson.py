import pytest

import helpers
from helpers.course import Lesson
from helpers.plots import display

from .. import slow_way


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(display, "display", lambda bundle, **_: bundles.append(bundle))
    return bundles


def test_check_hint_and_solution_use_the_data_as_it_was_loaded(shown):
    books = helpers.load_dataset("book_sales")
    lesson, right = Lesson(0, books), sum(books["Hardcover"]) / 30
    books["Hardcover"] = 0
    lesson.check("mean_sales", ...)
    lesson.check("mean_sales", right)
    lesson.hint("mean_sales")
    lesson.solution("mean_sales")
    texts = [bundle["text/plain"] for bundle in shown[1:]]
    assert [text.split("\n")[0] for text in texts] == [
        "Not attempted.",
        "Correct.",
        "Hint",
        "Solution",
    ]
    assert texts[-1].endswith('answer = books["Hardcover"].mean()')


def test_a_model_check_shows_one_figure_and_one_table(shown):
    helpers.check_model(*slow_way.random_table(0))._ipython_display_()
    figure, table = shown
    assert "image/png" in figure
    assert table["text/html"].count("<tr>") == 7
