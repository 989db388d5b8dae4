"""Carry a learner's work from an old notebook into today's.

Each old cell is the course's own and untouched, or else the learner's. Theirs take the place of a
course cell that they stand for, if it is still the same cell, and otherwise go beside it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import product
from typing import NamedTuple
from uuid import uuid4

from nbformat import NotebookNode

from ..cells import exercise_in, fingerprint, has_tag, records_in
from . import settings
from .fitting_in import Placed, fitted_in, still_answers
from .stamps import Stamp, after_the_move, origin

# Names that formats 1 and 2 used, as a learner may have pasted them into a cell of their own.
_MOVED = {
    r"from helpers\.course import Lesson": "from feature_lessons import open_lesson",
    r"= Lesson\(": "= open_lesson(",
    r"from helpers\.(?:course\.|(?=reports\b))": "from feature_lessons.",
}
_MOST_PIECES = 6


class Carried(NamedTuple):
    cells: int
    commented_out: int


def carry_over(
    old: NotebookNode, was: Stamp, new: NotebookNode, versions: Mapping[str, int]
) -> Carried:
    """Put the learner's cells into `new`. `versions` has each of today's exercises."""
    course, made = new.cells, set(was.cells.split())
    places = [_counterpart(cell, course) for cell in old.cells]
    originals = _originals(old.cells, places, made)
    intact = {places[at] for at in originals}
    edited = made - {origin(old.cells[at]) for at in originals}
    for at in originals:
        if (place := places[at]) is not None and old.cells[at].source == course[place].source:
            _keep_verdicts(old.cells[at], course[place], versions)

    theirs, anchor = [], -1
    for at, (cell, place) in enumerate(zip(old.cells, places, strict=True)):
        is_edit = place is not None and place not in intact
        if place is not None and (is_edit or at in originals):
            anchor = place
        if at in originals or not cell.source.strip():
            continue
        own = _migrated(cell, was, new.metadata.course.settings, versions)
        replaces = is_edit and _stands_for(cell, course[anchor], was)
        own.metadata = _metadata(own, course[anchor] if replaces else None)
        theirs.append(Placed(own, anchor, replaces, origin(cell) in edited and not replaces))

    _complete_settings(theirs, was, new.metadata.course.settings)
    new.cells, commented_out = fitted_in(theirs, course, old.cells, was)
    return Carried(len(theirs), commented_out)


def _identities(cell: NotebookNode) -> Iterator[str | None]:
    """Ways to know a cell again in another release, the surest first."""
    yield exercise_in(cell) if has_tag(cell, "exercise") else None
    yield "the parameters" if has_tag(cell, "parameters") else None
    yield after_the_move(origin(cell))
    yield cell.get("id")
    found = re.search(r"^#+ .*|Exercise \d+\.\d+", cell.source, re.MULTILINE)
    yield found[0] if found and cell.cell_type == "markdown" else None


def _counterpart(cell: NotebookNode, course: list[NotebookNode]) -> int | None:
    """The place of the course's cell that stands for the same thing as an old one."""
    by_way = zip(*map(_identities, course), strict=True)
    for own, others in zip(_identities(cell), by_way, strict=True):
        alike = [place for place, other in enumerate(others) if own and own == other]
        if alike:  # two of the course's cells may have the same text
            return next((at for at in alike if course[at].id == cell.get("id")), alike[0])
    return None


def _originals(cells: list[NotebookNode], places: list[int | None], made: set[str]) -> set[int]:
    """The old cells that hold nothing of the learner's: untouched, or only split in pieces."""
    families, found = defaultdict(list), set()
    for at, cell in enumerate(cells):
        # A solved copy's answers are stamped too. Any other stamp was pasted from another lesson.
        if origin(cell) in made or (has_tag(cell, "exercise") and places[at] is not None):
            families[origin(cell), places[at]].append(at)
    for (first_text, _), family in families.items():
        untouched = [at for at in family if fingerprint(cells[at].source) == first_text]
        if untouched and (first_text in made or "course" in cells[untouched[0]].metadata):
            found.update(untouched)
        elif _join_up([cells[at].source for at in family], first_text):
            found.update(family)
    return found


def _join_up(pieces: list[str], whole: str) -> bool:
    if not 1 < len(pieces) <= _MOST_PIECES:
        return False
    breaks = product(["", "\n", "\n\n", "\n\n\n"], repeat=len(pieces) - 1)
    texts = ("".join(map(str.__add__, pieces, [*between, ""])) for between in breaks)
    return whole in map(fingerprint, texts)


def _stands_for(cell: NotebookNode, current: NotebookNode, was: Stamp) -> bool:
    """Whether the learner's version of a cell can serve in place of today's."""
    is_unchanged = after_the_move(origin(cell)) == origin(current)
    return is_unchanged or has_tag(current, "parameters") or still_answers(cell, current, was)


def _migrated(
    cell: NotebookNode, was: Stamp, defaults: str, versions: Mapping[str, int]
) -> NotebookNode:
    own = deepcopy(cell)
    own.id = uuid4().hex[:8]
    if own.cell_type == "code":
        _keep_verdicts(cell, own, versions)
        for before, now in _MOVED.items():
            own.source = re.sub(before, now, own.source)
        if has_tag(own, "parameters"):
            own.source = settings.with_todays_defaults(own.source, was.settings, defaults)
    return own


def _keep_verdicts(cell: NotebookNode, target: NotebookNode, versions: Mapping[str, int]) -> None:
    """A saved verdict stays if its exercise is marked as it was. Other outputs may be stale."""
    if cell.cell_type == target.cell_type == "code":
        records = records_in(cell)
        holds = records and all(versions.get(one["name"]) == one["version"] for one in records)
        target.outputs = deepcopy(cell.outputs) if holds else []
        target.execution_count = None


def _metadata(own: NotebookNode, replaced: NotebookNode | None) -> NotebookNode:
    """A cell that stands beside the course's is the learner's own from now on."""
    metadata = deepcopy(own.metadata)
    metadata.pop("course", None)
    if replaced is not None:
        metadata.update(deepcopy(replaced.metadata))
    elif "tags" in metadata:
        metadata.tags = [tag for tag in metadata.tags if tag not in {"exercise", "parameters"}]
    return metadata


def _complete_settings(theirs: list[Placed], was: Stamp, defaults: str) -> None:
    if cells := [one.cell for one in theirs if has_tag(one.cell, "parameters")]:
        added = settings.added_since(was.settings, defaults, "\n".join(c.source for c in cells))
        cells[0].source = "\n".join([*added, cells[0].source])
