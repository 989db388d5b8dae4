"""A module per lesson: its `DATA`, `PARAMETERS`, `PUBLISHED` figures and exercises."""

import re
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules

from ...arguments import require_names
from ..marking import Exercise
from ..parameters import Parameter
from ..published import Published

NAME_IN_CELL = re.compile(r'^lesson\.check\("(\w+)", answer\)', re.MULTILINE)
NUMBERS = [int(module.name.removeprefix("lesson_")) for module in iter_modules(__path__)]


@dataclass(frozen=True)
class Material:
    data: str
    parameters: dict[str, Parameter]
    published: dict[str, Published]
    exercises: dict[str, Exercise]

    def exercise(self, name: str) -> Exercise:
        require_names([name], self.exercises, "exercise")
        return self.exercises[name]


def material(number: int) -> Material:
    require_names([number], NUMBERS, "lesson")
    names = vars(import_module(f".lesson_{number:02d}", __name__))
    exercises = {name: value for name, value in names.items() if isinstance(value, Exercise)}
    return Material(
        names["DATA"], names.get("PARAMETERS", {}), names.get("PUBLISHED", {}), exercises
    )


def solved_cell(number: int, source: str) -> str:
    (name,) = NAME_IN_CELL.findall(source)
    return f'{material(number).exercise(name).code}\n\nlesson.check("{name}", answer)'
