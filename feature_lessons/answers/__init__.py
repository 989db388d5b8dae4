"""A module per lesson: its `DATA`, `PARAMETERS`, `PUBLISHED` figures and exercises."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import pandas as pd

from helpers.arguments import require_names

from ..marking import Exercise
from ..marking.lesson import Lesson
from ..marking.material import Material

NUMBERS = [int(m.name[-2:]) for m in iter_modules(__path__) if m.name.startswith("lesson_")]


def material(number: int) -> Material:
    require_names([number], NUMBERS, "lesson")
    names = vars(import_module(f".lesson_{number:02d}", __name__))
    exercises = {k: v for k, v in names.items() if isinstance(v, Exercise)}
    parameters, published = names.get("PARAMETERS", {}), names.get("PUBLISHED", {})
    return Material(number, names["DATA"], parameters, published, exercises)


def open_lesson(number: int, data: pd.DataFrame, **parameters: Any) -> Lesson:
    """Call this after the parameters cell. It announces simulated data and changed parameters."""
    return Lesson(material(number), data, **parameters)
