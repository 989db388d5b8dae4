"""Each opening of a sealed test, in a file beside the notebooks."""

from pathlib import Path
from typing import NamedTuple

LOG = "sealed-test.log"


class Opening(NamedTuple):
    """A line of the log, with tabs between these. `words` say what the score is.

    Format 2 had one sealed test, and logged the fingerprint of its predictions alone.
    """

    fingerprint: str
    lesson: str = "14"
    score: str = ""
    words: str = ""


def logged(folder: Path, lesson: str) -> list[Opening]:
    lines = (folder / LOG).read_text("utf-8-sig", "replace") if (folder / LOG).is_file() else ""
    found = [Opening(*line.split("\t", 3)) for line in map(str.strip, lines.splitlines()) if line]
    return [opening for opening in found if opening.lesson == lesson]


def log(folder: Path, opening: Opening) -> None:
    with (folder / LOG).open("a", encoding="utf-8") as file:
        print(*opening, sep="\t", file=file)


def first_score(openings: list[Opening]) -> Opening | None:
    """The first opening; or if that has no score, a later one of the same model."""
    return next((o for o in openings if o.fingerprint == openings[0].fingerprint and o.score), None)
