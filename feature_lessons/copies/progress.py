"""`lessons progress`: who has finished what, the commonest mistakes, and sealed tests' scores."""

import math
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from helpers.files import require_writable

from ..openings import Opening, first_score
from .marks import CORRECT, UNMARKED, Work, copies_in, exercises

_MISTAKES_SHOWN = 10
Room = dict[Path, Work]


def progress(
    folders: list[Path], csv: Path | None = None, rerun: Callable[[Room], Room] | None = None
) -> int:
    if csv:
        if csv.is_dir():
            raise ValueError(f"--csv takes a file's name, and {csv} is a folder.")
        require_writable(csv.parent)
    room: Room = {}
    for folder in folders:
        found, damaged = copies_in(folder)
        for path in damaged:
            tell(f"lessons: {path} is damaged, and was skipped.")
        if not found:
            tell(f"lessons: There are no lessons in {folder}.")
        room |= found
    if not room:
        return 1
    if rerun:
        room = rerun(room)
    _print_table(room)
    _print_mistakes(room)
    for lesson in exercises():
        _print_scores(room, lesson)
    if csv:
        from .mark_sheet import save_marks  # which takes seconds to import

        saved = save_marks(room, csv)
        taken = "" if saved == csv else f", since {csv} holds something else"
        print(f"\nThe marks are in {saved}{taken}.")
    return 0


def _print_table(room: Room) -> None:
    held = {n for w in room.values() for n in [*w.lessons, *(p.name[:2] for p in w.damaged)]}
    held |= {n for work in room.values() for n, log in work.opened.items() if log}
    lessons = [lesson for lesson in exercises() if lesson in held]
    rows = [["Exercises finished", *lessons, "all"]]
    for folder, work in room.items():
        shares, total = [], 0
        for lesson in lessons:
            verdicts = [work.mark(lesson, name).verdict for name in exercises()[lesson]]
            done, doubt = verdicts.count(CORRECT), "?" if UNMARKED in verdicts else ""
            is_held = done or lesson in work.lessons
            shares.append(f"{done}/{len(verdicts)}{doubt}" if is_held else doubt or "-")
            total += done
        rows.append([_plain(folder), *shares, str(total)])
    _print_rows(rows)


def _print_mistakes(room: Room) -> None:
    learners = Counter(mistake for work in room.values() for mistake in sorted(work.made))
    if learners:
        print("\nCommonest mistakes, by how many learners made them")
    for (lesson, name, words), count in learners.most_common(_MISTAKES_SHOWN):
        print(f"{count:4}  {_plain(f'{lesson} {name}: {words}')}")


def _print_scores(room: Room, lesson: str) -> None:
    """Only the first opening is a fair test. Each score is an error, so the lowest is best."""
    logs = {folder: log for folder, work in room.items() if (log := work.opened.get(lesson))}
    rows = [[f"Sealed test of lesson {lesson}, best first", "first score", "openings", "models"]]
    for folder in sorted(logs, key=lambda folder: _score(logs[folder])):
        score, log = _score(logs[folder]), logs[folder]
        counts = len(log), len({opening.fingerprint for opening in log})
        shown = f"{score:,.2f}" if score < math.inf else "?"
        rows.append([_plain(folder), shown, *map(str, counts)])
    if logs:
        print()
        _print_rows(rows)


def _score(log: list[Opening]) -> float:
    """Infinite if the log does not say."""
    try:
        score = float(first.score if (first := first_score(log)) else "")
    except ValueError:
        return math.inf
    return score if math.isfinite(score) else math.inf


def _print_rows(rows: list[list[str]]) -> None:
    first, *widths = (max(4, *map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        print(name.ljust(first), *map(str.rjust, cells, widths))


def _plain(text: Any) -> str:
    """Learners' files can hold anything, and a terminal would obey control characters."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(text)[:400])


def tell(*lines: str) -> None:
    print(*map(_plain, lines), sep="\n  ", file=sys.stderr, flush=True)
