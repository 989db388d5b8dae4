"""The parameter values that the lessons' text describes, and checks on other values."""

import ast
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from IPython import get_ipython

from ..arguments import require_count, require_names, require_number

# lesson: {name: (default, lowest, highest)}. A test keeps these in step with the notebooks.
PARAMETERS: dict[int, dict[str, tuple[float, float, float]]] = {
    0: {},
    1: {"seed": (7, 0, 2**32 - 1), "test_size": (0.25, 0.05, 0.9)},
    2: {"seed": (0, 0, 2**32 - 1), "vif_threshold": (5.0, 1.1, 1000), "top_lines": (7, 1, 19)},
    3: {"lag": (1, 1, 21), "test_days": (90, 14, 365)},
    4: {"seed": (0, 0, 2**32 - 1), "test_size": (0.25, 0.05, 0.8), "max_power": (5, 2, 8)},
    5: {
        "seed": (0, 0, 2**32 - 1),
        "test_size": (0.2, 0.05, 0.9),
        "relevance": (0.5, 0, 1),
        "pair_threshold": (0.8, 0, 1),
        "threshold": (0.9, 0, 1),
    },
    6: {"seed": (0, 0, 2**32 - 1), "n_resamples": (100, 10, 10_000), "level": (0.9, 0.5, 0.99)},
    7: {
        "seed": (0, 0, 2**32 - 1),
        "test_days": (90, 35, 180),
        "horizon": (28, 7, 35),
        "level": (0.9, 0.5, 0.95),
    },
}


def changed_parameters(lesson: int, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that differ from the defaults. One out of range is an error."""
    require_names(values, PARAMETERS[lesson], "parameter")
    for name, value in values.items():
        default, lowest, highest = PARAMETERS[lesson][name]
        require_number(name, value, lowest, highest)
        if isinstance(default, int):
            require_count(name, value, int(lowest))
    return {name: value for name, value in values.items() if value != PARAMETERS[lesson][name][0]}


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
