"""What a copy's notebook says of its origin, in any stored format.

Format 3 has a `Stamp` as the notebook's `course` metadata, and as each cell's the fingerprint of
its first text. Format 2 lacks the lesson, file, cells and settings, and format 1 has no stamps
at all, so `earlier_formats.json` lists those.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..cells import fingerprint, has_tag

FORMAT = 3


class Stamp(NamedTuple):
    """`cells` has the fingerprints of the course's cells, and `settings` the parameters cell."""

    format: int
    lesson: str
    file: str
    cells: str
    settings: str
    solved: bool = False


def stamp(notebook: Any, file: str, solved: bool) -> None:
    for cell in notebook.cells:
        cell.metadata["course"] = fingerprint(cell.source)
    cells = " ".join(cell.metadata.course for cell in notebook.cells)
    settings = "".join(cell.source for cell in notebook.cells if has_tag(cell, "parameters"))
    notebook.metadata["course"] = Stamp(FORMAT, file[:2], file, cells, settings, solved)._asdict()


def origin(cell: Mapping[str, Any]) -> str:
    """The fingerprint that a cell began with. A pasted or split cell has it too."""
    return str(cell["metadata"].get("course") or fingerprint("".join(cell["source"])))


@cache
def _earlier() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("earlier_formats.json").read_bytes())


def after_the_move(first_text: str) -> str:
    """Some cells of format 2 changed only because the kit left `helpers`, and count as the same."""
    return str(_earlier()["imports moved"].get(first_text, first_text))


def stamp_of(notebook: Mapping[str, Any]) -> Stamp | None:
    """None if the notebook is not a copy of a lesson, whatever its file is called."""
    given = notebook["metadata"].get("course", {})
    if "format" in given:
        return Stamp(*(given[field] for field in Stamp._fields))
    number, own = 2 if given else 1, set(map(origin, notebook["cells"]))
    lessons = _earlier()[str(number)]
    shared = {key: len(own.intersection(one["cells"].split())) for key, one in lessons.items()}
    lesson = max(shared, key=shared.__getitem__)
    # A learner's own notebook may hold a few pasted cells.
    if shared[lesson] < (1 if given else len(lessons[lesson]["cells"].split()) / 4):
        return None
    return Stamp(number, lesson, **lessons[lesson], solved=given.get("solved", False))
