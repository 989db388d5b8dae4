"""`lessons progress`: who has finished what, read from saved notebooks without running them."""

import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..cells import exercise_in

_FINISHED = {"correct", "surprise", "opened"}  # a prediction is finished once it has been made
_MISTAKES_SHOWN = 10


@dataclass
class Work:
    """One learner's work on one lesson."""

    exercises: set[str] = field(default_factory=set)
    finished: set[str] = field(default_factory=set)
    mistakes: set[tuple[str, str]] = field(default_factory=set)


def progress(folders: list[Path]) -> int:
    work: dict[Path, dict[str, Work | None]] = {}
    for folder in folders:
        if not (paths := _notebooks_in(folder)):
            _warn(f"There are no lessons in {folder}.")
        for path in paths:
            work.setdefault(path.parent, {}).setdefault(path.name[:2], _read(path))
    if not work:
        return 1
    _print_table(work)
    _print_mistakes(work)
    return 0


def _notebooks_in(folder: Path) -> list[Path]:
    """The folder's own, or else those of the copies inside it.

    The course's own file name comes first, before a duplicate such as 03_tunnel_lags-Copy1.
    """
    if paths := sorted(folder.glob("[0-9][0-9]_*.ipynb"), key=lambda path: path.stem):
        return paths
    inside = sorted(folder.glob("[!.]*/"))
    return [path for child in inside if not child.is_symlink() for path in _notebooks_in(child)]


def _read(path: Path) -> Work | None:
    work = Work()
    try:
        for cell in json.loads(path.read_bytes())["cells"]:
            if name := exercise_in(cell):
                _note(work, name, [output.get("metadata", {}) for output in cell["outputs"]])
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        _warn(f"{path} is damaged, and was skipped.")
        return None
    return work


def _note(work: Work, name: str, records: list[Any]) -> None:
    work.exercises.add(name)
    for record in records:
        if record.get("exercise") in _FINISHED:
            work.finished.add(name)
        work.mistakes |= {(name, str(mistake)) for mistake in record.get("mistakes", [])}


def _print_table(work: dict[Path, dict[str, Work | None]]) -> None:
    done = [(number, w) for lessons in work.values() for number, w in lessons.items()]
    numbers = sorted({number for number, w in done if w is None or w.exercises})
    rows = [["Exercises finished", *numbers, "all"]]
    for folder, lessons in work.items():
        shares = {
            n: f"{len(w.finished)}/{len(w.exercises)}" if w else "?" for n, w in lessons.items()
        }
        total = sum(len(w.finished) for w in lessons.values() if w)
        rows.append([_plain(folder), *(shares.get(number, "-") for number in numbers), str(total)])
    width = max(len(row[0]) for row in rows)
    for name, *cells in rows:
        print(name.ljust(width), *(cell.rjust(4) for cell in cells))


def _print_mistakes(work: dict[Path, dict[str, Work | None]]) -> None:
    learners = Counter(
        (number, *mistake)
        for lessons in work.values()
        for number, w in lessons.items()
        for mistake in sorted(w.mistakes if w else [])
    )
    if learners:
        print("\nCommonest mistakes, by how many learners made them")
    for (number, name, mistake), count in learners.most_common(_MISTAKES_SHOWN):
        print(f"{count:4}  {number} {name}: {_plain(mistake)}")


def _plain(text: Any) -> str:
    """Learners' files can hold anything, and a terminal would obey control characters."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(text)[:300])


def _warn(message: str) -> None:
    print(f"lessons: {_plain(message)}", file=sys.stderr)
