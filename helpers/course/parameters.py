"""The parameter values that the lessons' text describes, and checks on other values."""

import ast
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from IPython import get_ipython

from ..arguments import require_count, require_names, require_number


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


def refuse_unknown_injected() -> None:
    """Plain papermill only warns about a misspelt parameter, and then runs the defaults."""
    shell = get_ipython()
    cells = shell.history_manager.input_hist_parsed if shell else []
    for declared, injected in pairwise(cells):
        if injected.startswith("# Parameters\n") and (known := assignments(declared)):
            require_names(assignments(injected), known, "parameter")
