"""`lessons progress`: who has finished what, read from saved notebooks without running them."""

import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..cells import FINISHED, exercise_in, has_tag, records_in
from ..files import COURSE
from ..mistakes import Mistake, logged, saved_in
from .stamps import stamp_of

_MISTAKES_SHOWN = 10
_DAMAGE = OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError


@dataclass
class Work:
    """One learner's folder. `finished` has an entry for each lesson that is in it."""

    finished: dict[str, set[str]] = field(default_factory=dict)
    mistakes: set[Mistake] = field(default_factory=set)
    damaged: set[str] = field(default_factory=set)


def progress(folders: list[Path]) -> int:
    room: dict[Path, Work] = {}
    for folder in folders:
        if not (found := _copies_in(folder)):
            _warn(f"There are no lessons in {folder}.")
        room |= found
    if not room:
        return 1
    _print_table(room, _exercises())
    _print_mistakes(room)
    return 0


def _exercises() -> dict[str, set[str | None]]:
    """Each lesson's, from the course itself: a learner may have deleted some."""
    paths = sorted(COURSE.glob("notebooks/*.ipynb"))
    cells = {path.name[:2]: json.loads(path.read_bytes())["cells"] for path in paths}
    found = {n: {exercise_in(c) for c in own if has_tag(c, "exercise")} for n, own in cells.items()}
    return {lesson: names for lesson, names in found.items() if names}


def _copies_in(folder: Path) -> dict[Path, Work]:
    """The folder itself if it holds lessons, or else the copies inside it."""
    work = Work(mistakes=set(logged(folder)))
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            _read(json.loads(path.read_bytes()), work)
        except _DAMAGE:
            _warn(f"{path} is damaged, and was skipped.")
            work.damaged |= {path.name[:2]} if path.name[:2].isdigit() else set()
    if work.finished or work.damaged:
        return {folder: work}
    inside = [child for child in sorted(folder.glob("[!.]*/")) if not child.is_symlink()]
    return {path: found for child in inside for path, found in _copies_in(child).items()}


def _read(notebook: Any, work: Work) -> None:
    """Work counts in whichever of a learner's notebooks it was done."""
    lesson = was.lesson if (was := stamp_of(notebook)) else ""
    if lesson:
        work.finished.setdefault(lesson, set())
    for record in (record for cell in notebook["cells"] for record in records_in(cell)):
        if own := record.get("lesson", lesson):
            finished = work.finished.setdefault(own, set())
            finished |= {record["name"]} if record["exercise"] in FINISHED else set()
    work.mistakes |= {mistake for mistake in saved_in(notebook, lesson) if mistake.lesson}


def _print_table(room: dict[Path, Work], exercises: dict[str, set[str | None]]) -> None:
    lessons = [n for n in exercises if any(n in {*w.finished, *w.damaged} for w in room.values())]
    rows = [["Exercises finished", *lessons, "all"]]
    for folder, work in room.items():
        counts = {n: len(work.finished[n] & exercises[n]) for n in lessons if n in work.finished}
        shares = dict.fromkeys(work.damaged, "?")
        shares |= {n: f"{count}/{len(exercises[n])}" for n, count in counts.items()}
        total = str(sum(counts.values()))
        rows.append([_plain(folder), *(shares.get(n, "-") for n in lessons), total])
    width = max(len(row[0]) for row in rows)
    for name, *cells in rows:
        print(name.ljust(width), *(cell.rjust(4) for cell in cells))


def _print_mistakes(room: dict[Path, Work]) -> None:
    learners = Counter(mistake for work in room.values() for mistake in sorted(work.mistakes))
    if learners:
        print("\nCommonest mistakes, by how many learners made them")
    for (lesson, name, words), count in learners.most_common(_MISTAKES_SHOWN):
        print(f"{count:4}  {_plain(f'{lesson} {name}: {words}')}")


def _plain(text: Any) -> str:
    """Learners' files can hold anything, and a terminal would obey control characters."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(text)[:300])


def _warn(message: str) -> None:
    print(f"lessons: {_plain(message)}", file=sys.stderr)
