"""For contributors: `python -m tools.refresh [NUMBER ...]` renews the stored outputs."""

import sys

import nbformat

from feature_lessons import notebooks
from feature_lessons.command.running import problems_in


def refresh(numbers: list[str]) -> int:
    for path in notebooks.paths(numbers):
        print(path.name)
        source = notebooks.read(path)
        executed = notebooks.execute(source)
        problems = problems_in(executed)
        if any(simulated for _, simulated in notebooks.recorded(executed, "simulated")):
            problems.append("stored outputs must come from the real data")
        if problems:
            print(*problems, sep="\n", file=sys.stderr)
            return 1
        for cell, run in zip(source.cells, executed.cells, strict=True):
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = run.outputs, run.execution_count
        nbformat.validate(source)
        notebooks.write(source, path)
    return 0


if __name__ == "__main__":
    sys.exit(refresh(sys.argv[1:]))
