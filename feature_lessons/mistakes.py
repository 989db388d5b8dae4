"""The named mistakes that a learner has made, in a file beside the notebooks.

An output is lost whenever its cell is run again, so a mistake that was put right is kept here.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from .cells import records_in

LOG = "mistakes.log"


class Mistake(NamedTuple):
    """A line of the log, with tabs between these."""

    lesson: str
    exercise: str
    words: str


def saved_in(notebook: Any, lesson: str) -> set[Mistake]:
    return {
        Mistake(record.get("lesson", lesson), str(record["name"]), " ".join(str(words).split()))
        for cell in notebook["cells"]
        for record in records_in(cell)
        for words in record.get("mistakes", [])
    }


def logged(folder: Path) -> list[Mistake]:
    try:
        lines = (folder / LOG).read_text("utf-8-sig", "replace").splitlines()
    except OSError:
        return []
    return [Mistake(*line.split("\t")) for line in lines if line.count("\t") == 2]


def log(folder: Path, mistakes: Iterable[Mistake]) -> None:
    if new := sorted(set(mistakes) - set(logged(folder))):
        # A folder that can't be written is no reason to withhold a verdict.
        with suppress(OSError), (folder / LOG).open("a", encoding="utf-8") as file:
            file.writelines("\t".join(mistake) + "\n" for mistake in new)
