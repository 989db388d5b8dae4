"""`python -m tools.timings` prints each lesson's minutes, whole and with the guide's cut."""

import re
from collections.abc import Iterable, Iterator
from math import ceil
from typing import Any

from feature_lessons.answers import NUMBERS
from feature_lessons.cells import has_tag
from feature_lessons.files import COURSE

from .variables import cells_of

# Allowances, in minutes. docs/instructors.md states them.
WORD, LINE_OF_CODE, FIGURE, QUESTION = 1 / 120, 0.25, 0.5, 1
EXERCISES, OTHER_EXERCISE = {"Predict": 2, "Fill": 3}, 5
OPEN_WORK = [15]  # its minutes are an allowance, not a sum


def words_in(prose: str) -> int:
    return len(re.findall(r"[A-Za-z][\w']*", re.sub(r"\]\(.*?\)|<.*?>|\$\$.*\$\$", "", prose)))


def _parts(cell: Any) -> Iterator[tuple[str, float]]:
    """(the heading that a part starts with, if any; its minutes), leaving exercises out."""
    if cell.cell_type == "markdown":
        for part in re.split(r"^(?=#+ )", cell.source, flags=re.M):
            heading = part.partition("\n")[0] if part.startswith("#") else ""
            yield heading, WORD * words_in(part) + QUESTION * ("<summary>(a)" in part)
    elif not has_tag(cell, "exercise"):
        lines = 0 if has_tag(cell, "hide-input") else sum(map(bool, cell.source.splitlines()))
        figures = len(re.findall(r"lesson\.(?:show|explore)\(", cell.source))
        yield "", LINE_OF_CODE * lines + FIGURE * figures


def minutes(number: int, cut: Iterable[str] = ()) -> int:
    """`cut` has headings, whose sections go with their exercises, and numbers such as 1.4."""
    wanted, found, total, depth = set(cut), set(), 0.0, 0
    for cell in cells_of(number):
        for heading, time in _parts(cell):
            marks, _, title = heading.partition(" ")
            if heading and (not depth or len(marks) <= depth):
                depth = len(marks) if title in wanted else 0
            found.add(title)
            total += 0 if depth else time
        for label, kind in re.findall(r"\*\*Exercise (\d+\.\d+) · (\w+)", cell.source):
            found.add(label)
            total += 0 if depth or label in wanted else EXERCISES.get(kind, OTHER_EXERCISE)
    if unknown := wanted - found:
        raise ValueError(f"Lesson {number:02d} has no section or exercise {min(unknown)!r}.")
    return 5 * ceil(round(total) / 5)


def in_the_guide(number: int) -> tuple[int, int, list[str]]:
    """The minutes that it gives for the whole and with the cut, and what it cuts."""
    guide = (COURSE / "docs" / "instructors.md").read_text("utf-8")
    [row] = re.findall(rf"^\| {number:02d} \w.*? \| (\d+) \| (\d+) \| (.*) \|$", guide, re.M)
    sections, exercises = re.findall(r"\*(.+?)\*", row[2]), re.findall(r"\d+\.\d+", row[2])
    return int(row[0]), int(row[1]), sections + exercises


if __name__ == "__main__":
    for number in (number for number in NUMBERS if number not in OPEN_WORK):
        print(f"{number:02d}", minutes(number), minutes(number, in_the_guide(number)[2]))
