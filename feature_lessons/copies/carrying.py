"""Carry a learner's answers and added cells from an old notebook into today's."""

import ast
import builtins
import re
from collections import defaultdict
from copy import deepcopy
from functools import cache
from pathlib import Path
from uuid import uuid4

from nbformat import NotebookNode

from ..cells import exercise_in, fingerprint, has_tag, names_in

_NOTE = "# From your earlier copy. It may not fit the lesson as it now is, so it is commented out."
# Names that formats 1 and 2 used, as a learner may have pasted them into a cell of their own.
_MOVED = {
    r"from helpers\.course import Lesson": "from feature_lessons import open_lesson",
    r"= Lesson\(": "= open_lesson(",
    r"from helpers\.(?:course\.|(?=reports\b))": "from feature_lessons.",
}


def carry_over(old: NotebookNode, new: NotebookNode) -> int:
    """Put the learner's cells into `new`, each as near as can be to where it was. Count them."""
    course, place, count = deepcopy(new.cells), 0, 0
    extras: dict[int, list[NotebookNode]] = defaultdict(list)
    for cell in old.cells:
        counterpart = _counterpart(cell, course)
        place = place if counterpart is None else counterpart
        if _is_untouched(cell) or not cell.source.strip():
            continue
        count += 1
        target = new.cells[place]
        is_free = counterpart is not None and target.source == course[place].source
        if is_free and cell.metadata.get("course") == target.metadata.course:
            target.source = cell.source  # the course's cell is as it was, so their version fits
        elif is_free and has_tag(cell, "parameters") and _set_parameters(target, cell.source):
            continue
        else:
            extras[place].append(_carried(cell, course, place, extras))
    new.cells = [cell for at, own in enumerate(new.cells) for cell in [own, *extras[at]]]
    return count


@cache
def _first_release() -> set[str]:
    """Its cells carry no stamps, so their fingerprints are listed."""
    return set(Path(__file__).with_name("format_1_cells.txt").read_text("ascii").split())


def _is_untouched(cell: NotebookNode) -> bool:
    if "course" in cell.metadata:
        return cell.metadata.course == fingerprint(cell.source)
    return fingerprint(cell.source) in _first_release()


def _counterpart(cell: NotebookNode, course: list[NotebookNode]) -> int | None:
    """The place of the course's cell that stands for the same thing as an old one."""
    keys = _identity(cell)
    return next((place for place, other in enumerate(course) if keys & _identity(other)), None)


def _identity(cell: NotebookNode) -> set[str | None]:
    keys = {cell.metadata.get("course") or fingerprint(cell.source), exercise_in(cell)}
    if has_tag(cell, "parameters"):
        keys.add("the parameters")
    if cell.cell_type == "markdown":  # its heading, or its exercise's number
        keys.update(re.findall(r"^#+ .*|Exercise \d+\.\d+", cell.source, re.MULTILINE))
    return keys - {None}


def _set_parameters(cell: NotebookNode, theirs: str) -> bool:
    """Give today's cell their values, if their cell does nothing but set parameters that it has."""
    source = cell.source
    try:
        for statement in ast.parse(theirs).body:
            name, _, value = ast.unparse(statement).partition(" = ")
            ast.literal_eval(value)
            line = re.search(rf"^{re.escape(name)} = (.*?)(  #.*)?$", source, re.MULTILINE)
            if line is None:
                return False
            if ast.literal_eval(line[1]) != ast.literal_eval(value):
                source = source[: line.start(1)] + value + source[line.end(1) :]
    except (SyntaxError, ValueError):
        return False
    cell.source = source
    return True


def _carried(
    cell: NotebookNode, course: list[NotebookNode], place: int, extras: dict[int, list]
) -> NotebookNode:
    cell = deepcopy(cell)
    cell.update(id=uuid4().hex[:8], metadata={})
    if cell.cell_type != "code":
        return cell
    cell.update(outputs=[], execution_count=None)
    for old, new in _MOVED.items():
        cell.source = re.sub(old, new, cell.source)
    theirs = [other for at, cells in extras.items() if at <= place for other in cells]
    defined = _defined_by([*course[: place + 1], *theirs]) | vars(builtins).keys()
    names = names_in(cell.source)
    fits = names.reads <= defined and names.changes.isdisjoint(_defined_by(course))
    if exercise_in(cell) or not fits:
        lines = (f"# {line}".rstrip() for line in cell.source.splitlines())
        cell.source = "\n".join([_NOTE, *lines])
    return cell


def _defined_by(cells: list[NotebookNode]) -> set[str]:
    return {name for c in cells if c.cell_type == "code" for name in names_in(c.source).defines}
