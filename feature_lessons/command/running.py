"""`lessons run`: execute notebooks side by side, and report on each in order."""

import sys
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from time import perf_counter

from nbformat import NotebookNode

from helpers.arguments import require_names
from helpers.files import require_writable
from helpers.installation import command

from .. import notebooks
from ..files import unused
from ..marking.published import MISSED
from ..parameters import parameters_of
from .side_by_side import jobs_for, side_by_side


def run(
    numbers: list[str],
    out: Path | None,
    parameters: Mapping[str, str],
    jobs: int | None = None,
    verbose: bool = False,
) -> int:
    sources = {path: notebooks.read(path) for path in notebooks.paths(numbers)}
    defaults = {path: parameters_of(notebook) for path, notebook in sources.items()}
    require_names(parameters, [name for known in defaults.values() for name in known], "parameter")
    values = {path: notebooks.typed(parameters, known) for path, known in defaults.items()}
    jobs = jobs_for(len(sources), jobs)
    out = out or unused(Path("runs") / f"{datetime.now():%Y-%m-%d-%H%M%S}")
    require_writable(out)

    def timed(path: Path) -> tuple[NotebookNode, float]:
        start, label = perf_counter(), path.stem if jobs == 1 else ""
        return notebooks.execute(sources[path], values[path], label), perf_counter() - start

    problems = []
    with side_by_side(timed, sources, jobs) as futures:
        for place, (path, future) in enumerate(zip(sources, futures, strict=True), 1):
            executed, seconds = future.result()
            copy, found = unused(out / path.name), problems_in(executed)
            notebooks.write(executed, copy)
            problems += [f"{path.name}, {problem}" for problem in found]
            outcome = f"{'FAILED' if found else 'ran'} in {seconds:.0f} s"
            heading = f"[{place}/{len(sources)}] {copy} {outcome}"
            print(heading, *_verdicts(executed, verbose), sep="\n  ", flush=True)
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


def _described(row: Mapping[str, str]) -> str:
    return f"{row['figure']}: published {row['published']}; ours {row['ours']}"


def _verdicts(executed: NotebookNode, verbose: bool) -> list[str]:
    """A line of counts, and one for each figure that was checked and not reproduced."""
    rows = [row for _, table in notebooks.recorded(executed, "published") for row in table]
    counts = Counter(row["verdict"] for row in rows)
    parts = [f"{count} {verdict}" for verdict, count in counts.items()]
    if any(simulated for _, simulated in notebooks.recorded(executed, "simulated")):
        parts.append(f"on simulated data: with a network, {command('fetch')} gets the real data")
    shown = [row for row in rows if verbose or row["verdict"] not in {"reproduced", "not checked"}]
    lines = [", ".join(parts)] if parts else []
    return lines + [f"{row['verdict']:<17}{_described(row)}" for row in shown]


def problems_in(executed: NotebookNode) -> list[str]:
    """The missed figures, and the error if there was one."""
    problems = [
        f"cell [{cell}]: missed {_described(row)}"
        for cell, rows in notebooks.recorded(executed, "published")
        for row in rows
        if row["verdict"] == MISSED
    ]
    if failed := notebooks.failure(executed):
        problems.append(f"cell [{failed[0]}]: {failed[1].ename}: {failed[1].evalue}")
    return problems
