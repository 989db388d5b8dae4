"""A class of copies of lesson 00 with known marks, and the time that `--rerun` takes to mark it."""

import csv
from collections.abc import Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from feature_lessons import notebooks
from feature_lessons.cells import exercise_in
from feature_lessons.copies.working_copy import prepared

from .commands import Timing, seconds_for

LEARNERS, TIME_LIMIT = 30, 20
[LESSON] = notebooks.paths(["00"])
RIGHT = {
    "mean_sales": 'lambda books: books["Hardcover"].mean()',
    "jumpier": '"paperback"',
    "sold_yesterday": "lambda books: books.sum(axis=1).shift(1)",
    "ten_neighbours": "lambda: make_pipeline(StandardScaler(), KNeighborsRegressor(10))",
}
WRONG = {
    "mean_sales": 'lambda books: books["Paperback"].mean()',
    "sold_yesterday": "lambda books: books.sum(axis=1)",
    "ten_neighbours": "lambda: KNeighborsRegressor(10)",
}
ENDLESS = 'def forever(books):\n    while True:\n        pass\nlesson.check("mean_sales", forever)'


def checks(answers: Mapping[str, str]) -> dict[str, str]:
    return {name: f'lesson.check("{name}", {answer})' for name, answer in answers.items()}


def rewritten(notebook: NotebookNode, sources: Mapping[str, str]) -> NotebookNode:
    """With new code in these exercises' cells. Their saved outputs stay."""
    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        cell.source = sources.get(str(exercise_in(cell)), cell.source)
    return notebook


def plant(folder: Path, learners: int) -> dict[tuple[str, str], str]:
    """Write the copies, and give the verdict that is due to each learner and exercise.

    All have the saved outputs of a perfect copy, so that nothing tells which one will hang.
    """
    blank = prepared(LESSON, solved=False)
    perfect = notebooks.execute(rewritten(blank, checks(RIGHT)))
    unanswered = {exercise_in(cell): cell.source for cell in blank.cells}
    due: dict[tuple[str, str], str] = {}
    for number in range(learners):
        learner, file, sources = folder / f"learner-{number:02}", LESSON.name, {}
        verdicts, name = dict.fromkeys(RIGHT, "correct"), list(WRONG)[number % len(WRONG)]
        if number == learners - 1:  # last in the queue, where a hang costs most
            sources["mean_sales"], verdicts["mean_sales"] = ENDLESS, "not yet"
        elif number == 0:
            file = "my answers.ipynb"
        elif number % 4 == 1:
            sources, verdicts[name] = checks({name: WRONG[name]}), "not yet"
        elif number % 4 == 2:
            sources["jumpier"], verdicts["jumpier"] = unanswered["jumpier"], "not attempted"
        notebooks.write(rewritten(perfect, sources), learner / file)
        due |= {(str(learner), name): verdict for name, verdict in verdicts.items()}
    return due


def marks(learners: int = LEARNERS) -> Iterator[Timing]:
    with TemporaryDirectory() as folder:
        room, times = Path(folder) / "class", []
        due = plant(room, learners)
        for jobs in "21":
            sheet = Path(folder) / f"{jobs}.csv"
            options = "--rerun", f"--time-limit={TIME_LIMIT}", f"--jobs={jobs}", f"--csv={sheet}"
            times.append(seconds_for("feature_lessons", "progress", room, *options, runs=1))
            rows = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
            given = {
                (r["learner"], r["exercise"]): r["verdict"] for r in rows if r["lesson"] == "00"
            }
            if given != due:
                raise AssertionError(f"Wrong marks: {sorted(given.items() ^ due.items())}")
        job = f"lessons progress --rerun, {learners} copies, two jobs"
        yield job, times[0], "one job", times[1], "s", 0.65
