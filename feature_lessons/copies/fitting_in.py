"""Set a learner's cells among today's, so that the notebook still runs from the top.

A cell stays as it is unless the update itself would make it fail, or make it spoil the lesson.
"""

import re
from typing import NamedTuple

from nbformat import NotebookNode

from ..cells import Names, exercise_in, has_tag, names_in
from .settings import settings_in
from .stamps import Stamp, after_the_move, origin

_NOTE = "# From your earlier copy. It is commented out, since {}."


class Placed(NamedTuple):
    """A learner's cell, and the place of the course's cell that it follows or replaces.

    It is superseded if it is their version of a cell that the course has since changed.
    """

    cell: NotebookNode
    place: int
    replaces: bool
    is_superseded: bool = False


def fitted_in(
    theirs: list[Placed], course: list[NotebookNode], old: list[NotebookNode], was: Stamp
) -> tuple[list[NotebookNode], int]:
    """All the cells in order, and how many had to be commented out."""
    once_defined = {name for cell in old for name in _names(cell).defines}
    first_set: dict[str, int] = {}
    for place, cell in enumerate(course):
        for name in _names(cell).defines:
            first_set.setdefault(name, place)
    own_anywhere = {name for one in theirs for name in _names(one.cell).defines}

    settled, commented_out = [], 0
    for cell, place, replaces, is_superseded in theirs:
        names = _names(cell)
        if not replaces:  # what it needs may have moved down
            place = max([place, *(first_set.get(name, place) for name in names.reads)])
        gone = (names.reads & once_defined) - first_set.keys() - own_anywhere
        if why := _misfit(Placed(cell, place, replaces, is_superseded), gone, course, was):
            lines = (f"# {line}".rstrip() for line in cell.source.splitlines())
            cell.update(source="\n".join([_NOTE.format(why), *lines]), outputs=[], metadata={})
            own_anywhere -= names.defines
            replaces, commented_out = False, commented_out + 1
        else:
            first_set = dict.fromkeys(names.defines, place) | first_set
        settled.append(Placed(cell, place, replaces))

    cells = []
    for place in range(-1, len(course)):
        here = [one for one in settled if one.place == place]
        if place >= 0 and not any(one.replaces for one in here):
            cells.append(course[place])
        cells += [one.cell for one in here]
    return cells, commented_out


def _names(cell: NotebookNode) -> Names:
    return names_in(cell.source if cell.cell_type == "code" else "")


def _misfit(one: Placed, gone: set[str], course: list[NotebookNode], was: Stamp) -> str:
    """Why a cell can't run as it is, or ""."""
    cell, place, replaces, is_superseded = one
    if gone:
        return f"the lesson no longer has {min(gone)}"
    exercise = exercise_in(cell)
    if exercise and not any(still_answers(cell, current, was) for current in course):
        return "this exercise has changed"
    # Format 2 ran a cell with a check on copies, so the lesson never met its changes.
    was_shielded = exercise and was.format == 2
    if replaces and not was_shielded:
        return ""
    changes = _names(cell).changes - {exercise}
    changes -= {n for c in course if has_tag(c, "parameters") for n in settings_in(c.source)}
    if is_superseded and (clash := changes & {n for c in course for n in _names(c).defines}):
        return f"the lesson now makes {min(clash)} in another way"
    familiar = set(map(after_the_move, was.cells.split()))
    for later in course[place + 1 :]:
        names = _names(later)
        is_new = was_shielded or origin(later) not in familiar
        if is_new and (clash := changes & names.reads):
            return f"it would change {min(clash)}, which the lesson goes on to use"
        changes -= names.defines
    return ""


def still_answers(cell: NotebookNode, current: NotebookNode, was: Stamp) -> bool:
    """Whether a cell checks the same exercise as today's, with as many arguments."""
    if was.format == 1 or not (name := exercise_in(cell)) or name != exercise_in(current):
        return False  # format 1 took values, not functions
    headers = [re.search(rf"^def {name}\((.*)\)", c.source, re.M) for c in (cell, current)]
    return len({len(re.findall(r"[^,]+", header[1])) for header in headers if header}) <= 1
