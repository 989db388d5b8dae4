"""Run one of a learner's notebooks afresh, in a scratch copy of their folder."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from helpers.arguments import listed

from .. import mistakes, notebooks, openings
from ..cells import records_in
from .carrying import carry_over
from .marks import UNMARKED, Mark, Work, answers_in, fault_in, lesson_of
from .stamps import FORMAT, stamp_of
from .time_limit import run_cells
from .working_copy import EARLIER, prepared, release_of

_MOST_BYTES = 200_000_000


class Rerun:
    """A notebook as far as its last answer. `remarks` are what an instructor should know of it."""

    def __init__(self, path: Path) -> None:
        saved = notebooks.read(path)
        self.path, self.lesson, self.remarks = path, lesson_of(saved), list[str]()
        answers = answers_in(saved)
        self.names = set[str]().union(*answers.values())
        # An answer that hangs never had a verdict to save.
        self.may_hang = not all(records_in(saved.cells[at]) for at in answers)
        self.notebook = self._updated(saved) if answers else saved
        answers = answers_in(self.notebook)
        self.unmarked = dict.fromkeys(
            self.names.difference(*answers.values()), "the answer is to an earlier release."
        )
        code = {at: c for at, c in enumerate(self.notebook.cells) if c.cell_type == "code"}
        for cell in code.values():
            cell.outputs = []
        self.cells = [cell for at, cell in code.items() if at <= max(answers, default=-1)]

    def _updated(self, saved: NotebookNode) -> NotebookNode:
        was = stamp_of(saved)
        if not was:
            return saved
        [source] = notebooks.paths([was.lesson])
        if saved.metadata.get("course", {}).get("release") == release_of(source):
            return saved
        if was.format > FORMAT:
            raise ValueError(f"{self.path} is from a later release.")
        new = prepared(source, was.solved)
        carry_over(saved, was, new, {})
        self.remarks.append("It is from another release, so it was run as --update would leave it.")
        return new

    def run(self, seconds: float) -> None:
        try:
            with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                (copy := Path(scratch) / "copy").mkdir()
                if left := _copy_files(self.path.parent, copy):
                    self.remarks.append(f"Too large or unreadable, so not copied: {listed(left)}.")
                run_cells(self.cells, copy, seconds)
        except (OSError, RuntimeError) as error:  # no room for the copy, or no kernel
            self.remarks.append(f"It could not be run. {error}")
            self.unmarked |= dict.fromkeys(self.names, "its notebook could not be run.")
        faults = {n: fault for n, cell in enumerate(self.cells, 1) if (fault := fault_in(cell))}
        self.remarks += [f"Code cell {number}: {fault}" for number, fault in faults.items()]
        if faults and not any(notebooks.recorded(self.notebook, "simulated")):
            # The cause may be this machine's, such as missing data, and no fault of the answers.
            why = f"the lesson did not open. {faults[min(faults)]}"
            self.unmarked |= dict.fromkeys(self.names, why)
            for cell in self.cells:
                cell.outputs = []

    def add_to(self, work: Work) -> None:
        for name, why in self.unmarked.items():
            work.give(self.lesson, name, Mark(UNMARKED, f"Not marked: {why}"))
        work.read(self.notebook, self.lesson or lesson_of(self.notebook))


def _copy_files(folder: Path, scratch: Path) -> list[str]:
    """Copy what a learner's code may read, smallest first, and name what had to be left."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _is_their_own(Path(parent, name))]
        files += [Path(parent, name) for name in set(names) - {mistakes.LOG, openings.LOG}]
    left, total = [], 0
    for size, path in sorted((path.stat().st_size, path) for path in files if path.is_file()):
        total, name = total + size, path.relative_to(folder)
        if total <= _MOST_BYTES and os.access(path, os.R_OK):
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, scratch / name)  # never a link, which would lead back
        else:
            left.append(str(name))
    return left


def _is_their_own(folder: Path) -> bool:
    return not (folder.name.startswith((".", EARLIER)) or (folder / "pyvenv.cfg").exists())
