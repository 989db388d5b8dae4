"""A mark for each exercise, from the outputs of a learner's notebooks."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .. import mistakes, openings
from ..cells import FINISHED, exercise_in, fingerprint, has_tag, records_in
from ..files import COURSE
from .stamps import stamp_of

CORRECT, NOT_YET, UNMARKED, NOT_ATTEMPTED = _BEST_FIRST = "correct", "not yet", "", "not attempted"
DAMAGE = OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError
_SEALED = "sealed_test"


class Mark(NamedTuple):
    """`why` is for a verdict that no check gave."""

    verdict: str
    why: str = ""


@dataclass
class Work:
    """One learner's folder. `lessons` are those of its notebooks that could be read."""

    lessons: set[str] = field(default_factory=set)
    notebooks: list[Path] = field(default_factory=list)
    damaged: list[Path] = field(default_factory=list)
    marks: dict[tuple[str, str], Mark] = field(default_factory=dict)
    made: set[mistakes.Mistake] = field(default_factory=set)
    opened: dict[str, list[openings.Opening]] = field(default_factory=dict)

    def give(self, lesson: str, name: str, mark: Mark) -> None:
        """Work counts in whichever of a learner's notebooks it went best."""
        both = self.marks.get((lesson, name), mark), mark
        self.marks[lesson, name] = min(both, key=lambda one: _BEST_FIRST.index(one.verdict))

    def mark(self, lesson: str, name: str) -> Mark:
        if name == _SEALED and self.opened.get(lesson):  # whatever its cell says now
            return Mark(CORRECT)
        mark = self.marks.get((lesson, name), Mark(NOT_ATTEMPTED))
        for path in self.damaged if mark.verdict == NOT_ATTEMPTED else []:
            number = path.name[:2]
            if number == lesson or not (number.isdigit() or lesson in self.lessons):
                return Mark(UNMARKED, f"Not marked: {path.name} could not be read.")
        return mark

    def read(self, notebook: Any, lesson: str) -> None:
        """Take the marks from a notebook's outputs."""
        self.lessons |= {lesson} - {""}
        for record in (record for cell in notebook["cells"] for record in records_in(cell)):
            if own := record.get("lesson", lesson):
                self.lessons.add(own)
                verdict = CORRECT if record["exercise"] in FINISHED else record["exercise"]
                self.give(own, record["name"], Mark(verdict))
        for at, names in answers_in(notebook).items():
            cell = notebook["cells"][at]
            if fault := fault_in(cell):
                mark = Mark(NOT_YET, f"Its cell stopped. {fault}")
            else:
                mark = Mark(UNMARKED, "Not marked: its cell was changed, but holds no verdict.")
            for name in names - {record["name"] for record in records_in(cell)}:
                self.give(lesson, name, mark)
        self.made |= {mistake for mistake in mistakes.saved_in(notebook, lesson) if mistake.lesson}


@cache
def exercises() -> dict[str, list[str]]:
    """Each lesson's, from the course itself: a learner may have deleted some."""
    found = {}
    for path in sorted(COURSE.glob("notebooks/*.ipynb")):
        cells = json.loads(path.read_bytes())["cells"]
        if names := [str(exercise_in(cell)) for cell in cells if has_tag(cell, "exercise")]:
            found[path.name[:2]] = names
    return found


def lesson_of(notebook: Any) -> str:
    """By its stamp, or else by its saved verdicts."""
    if was := stamp_of(notebook):
        return was.lesson
    records = (record for cell in notebook["cells"] for record in records_in(cell))
    return next((record["lesson"] for record in records if "lesson" in record), "")


def answers_in(notebook: Any) -> dict[int, set[str]]:
    """By its place, the exercises of each cell that is no longer as the course left it, blank."""
    was = stamp_of(notebook)
    blank = set(was.cells.split()) if was and not was.solved else set()
    found = {}
    for at, cell in enumerate(notebook["cells"]):
        source = "".join(cell["source"])
        if cell["cell_type"] == "code" and fingerprint(source) not in blank:
            parts = [source, *source.splitlines()]  # a cell may check several
            names = {name for part in parts if (name := exercise_in({**cell, "source": part}))}
            if names or records_in(cell):
                found[at] = names
    return found


def fault_in(cell: Any) -> str:
    for output in cell.get("outputs", []):
        if output["output_type"] == "error":
            return " ".join(f"{output['ename']}: {output['evalue']}".split())[:200].rstrip(":")
    return ""


def copies_in(folder: Path) -> tuple[dict[Path, Work], list[Path]]:
    """The folder itself if it holds lessons, or else the copies inside it; and damaged files."""
    work = Work(made=set(mistakes.logged(folder)))
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            notebook = json.loads(path.read_bytes())
            work.read(notebook, lesson_of(notebook))
            work.notebooks.append(path)
        except DAMAGE:
            work.damaged.append(path)
    damaged = list(work.damaged)
    if not (work.lessons or any(path.name[:2].isdigit() for path in damaged)):
        inside = [child for child in sorted(folder.glob("[!.]*/")) if not child.is_symlink()]
        room: dict[Path, Work] = {}
        for copies, spoilt in map(copies_in, inside):
            room |= copies
            damaged += spoilt
        if room or not work.damaged:
            return room, damaged
    try:
        work.opened = {lesson: openings.logged(folder, lesson) for lesson in exercises()}
    except OSError:
        damaged.append(folder / openings.LOG)
    return {folder: work}, damaged
