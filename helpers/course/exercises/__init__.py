"""Exercises, a module per lesson. Each is a solution function under the `exercise` decorator."""

import re
from importlib import import_module

from ...arguments import require_names
from .marking import Exercise

NAME_IN_CELL = re.compile(r'^lesson\.check\("(\w+)", answer\)', re.MULTILINE)


def of_lesson(number: int) -> dict[str, Exercise]:
    module = import_module(f".lesson_{number:02d}", __name__)
    return {name: value for name, value in vars(module).items() if isinstance(value, Exercise)}


def find(number: int, name: str) -> Exercise:
    known = of_lesson(number)
    require_names([name], known, "exercise")
    return known[name]


def solved_cell(number: int, source: str) -> str:
    (name,) = NAME_IN_CELL.findall(source)
    return f'{find(number, name).code}\n\nlesson.check("{name}", answer)'
