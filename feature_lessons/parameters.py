"""The parameter values that the lessons' text describes, and checks on other values."""

import ast
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from IPython import get_ipython

from helpers.arguments import require_count, require_names, require_number

from .cells import has_tag, names_in
from .files import COURSE


class Parameter(NamedTuple):
    """A test keeps `default` in step with the notebook's parameters cell."""

    default: float
    lowest: float
    highest: float


def seed(default: int) -> Parameter:
    return Parameter(default, 0, 2**32 - 1)


def changed_parameters(known: Mapping[str, Parameter], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that differ from the defaults. One out of range is an error."""
    require_names(values, known, "parameter")
    for name, value in values.items():
        default, lowest, highest = known[name]
        require_number(name, value, lowest, highest)
        if isinstance(default, int):
            require_count(name, value, int(lowest))
    return {name: value for name, value in values.items() if value != known[name].default}


def assignments(source: str) -> dict[str, ast.expr]:
    """The names that a parameters cell sets, with the code for each value."""
    return {
        target.id: statement.value
        for statement in ast.parse(source).body
        if isinstance(statement, ast.Assign)
        for target in statement.targets
        if isinstance(target, ast.Name)
    }


def parameters_of(notebook: Mapping[str, Any]) -> dict[str, Any]:
    """What a notebook's parameters cell sets."""
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if has_tag(cell, "parameters")]
    return {k: ast.literal_eval(v) for cell in cells for k, v in assignments(cell).items()}


def refuse_unknown_injected(number: int | None = None) -> None:
    """Plain papermill only warns about a misspelt parameter, and then runs the defaults."""
    shell = get_ipython()
    cells = shell.history_manager.input_hist_parsed if shell else []
    injected = [cell for cell in cells if cell.startswith("# Parameters\n")]
    if not injected:
        return
    paths = (COURSE / "notebooks").glob("*.ipynb" if number is None else f"{number:02d}_*.ipynb")
    known = [name for path in paths for name in parameters_of(json.loads(path.read_bytes()))]
    earlier = cells[: cells.index(injected[0])]  # a learner may have added parameters
    own = [name for cell in earlier for name in names_in(cell).defines]
    require_names(set(assignments(injected[-1])) - set(own), known, "parameter")
