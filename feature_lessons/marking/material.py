"""All that the course knows about one lesson."""

import json
from dataclasses import dataclass

import pandas as pd

from helpers.datasets.loading import load_dataset

from ..parameters import Parameter
from . import Exercise, SealedTest, Task
from .published import Published


@dataclass(frozen=True)
class Material:
    number: int
    data: str
    parameters: dict[str, Parameter]
    published: dict[str, Published]
    exercises: dict[str, Exercise]

    def load(self) -> pd.DataFrame:
        return load_dataset(self.data, fallback="simulate")

    def solved_cell(self, name: str) -> str:
        exercise = self.exercises[name]
        if isinstance(exercise, Task):
            return f'{exercise.code}\n\n\nlesson.check("{name}", {name})'
        if isinstance(exercise, SealedTest):
            expected = "" if exercise.expected is None else f", expected={exercise.expected}"
            return f'lesson.check("{name}", {exercise.entry.solve.__name__}{expected})'
        return f'lesson.check("{name}", {json.dumps(exercise.settle(self.load())[0])})'
