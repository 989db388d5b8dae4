"""`lessons run`: execute notebooks and report each one's published figures."""

import sys
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from time import perf_counter

from nbformat import NotebookNode

from ..arguments import require_names
from ..files import unused
from ..installation import command
from . import notebooks
from .parameters import parameters_of
from .published import MISSED


def run(numbers: list[str], out: Path | None, parameters: Mapping[str, str]) -> int:
    sources = {path: notebooks.read(path) for path in notebooks.paths(numbers)}
    defaults = {path: parameters_of(notebook) for path, notebook in sources.items()}
    require_names(parameters, [name for known in defaults.values() for name in known], "parameter")
    values = {path: notebooks.typed(parameters, known) for path, known in defaults.items()}
    out = out or unused(Path("runs") / f"{datetime.now():%Y-%m-%d-%H%M%S}")
    out.mkdir(parents=True, exist_ok=True)
    problems = []
    for place, (path, notebook) in enumerate(sources.items(), 1):
        print(f"[{place}/{len(sources)}] {path.stem}", flush=True)
        start = perf_counter()
        executed = notebooks.execute(notebook, values[path], progress=path.stem)
        copy = unused(out / path.name)
        notebooks.write(executed, copy)
        found = summarise(executed)
        problems += [f"{path.name}, {problem}" for problem in found]
        print(
            f"  {'FAILED' if found else 'ran'} in {perf_counter() - start:.0f} s: {copy}",
            flush=True,
        )
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


def summarise(executed: NotebookNode) -> list[str]:
    """Print the verdicts, and return what went wrong."""
    problems = []
    if any(simulated for _, simulated in notebooks.recorded(executed, "simulated")):
        print(f"  on simulated data: with a network, {command('fetch')} gets the real data")
    for cell, rows in notebooks.recorded(executed, "published"):
        for row in rows:
            figures = f"{row['figure']}: published {row['published']}; ours {row['ours']}"
            print(f"  {row['verdict']:<17}{figures}")
            if row["verdict"] == MISSED:
                problems.append(f"cell [{cell}]: missed {figures}")
        counts = Counter(row["verdict"] for row in rows)
        print("  " + ", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    if failed := notebooks.failure(executed):
        problems.append(f"cell [{failed[0]}]: {failed[1].ename}: {failed[1].evalue}")
    return problems
