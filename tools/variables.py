"""Run a notebook in this process, to get at its variables."""

import ast
import io
import linecache
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from functools import cache
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from feature_lessons import notebooks
from feature_lessons.cells import exercise_in, has_tag
from feature_lessons.marking.lesson import Lesson
from helpers.datasets import loading

Names = dict[str, Any]


@contextmanager
def stand_ins(simulated: bool) -> Iterator[None]:
    texts = (lambda *_: ({}, "A test.")) if simulated else loading._remote_texts
    with patch.object(loading, "_remote_texts", texts):
        yield


def execute(source: str, names: Names) -> str:
    """What a cell prints, and its last value."""
    file = f"<cell {hash(source)}>"  # as IPython does it, so that its lines can be looked up
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    statements = ast.parse(source).body
    last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(ast.Module(statements, []), file, "exec"), names)
        if last and (value := eval(ast.unparse(last), names)) is not None:
            print(value)
    return printed.getvalue()


def cells_of(number: int) -> list[Any]:
    return list(notebooks.read(*notebooks.paths([str(number)])).cells)


def _copied(names: Names) -> Names:
    changeable = pd.DataFrame | pd.Series | np.ndarray | BaseEstimator | list | dict
    return {
        name: deepcopy(value) if isinstance(value, changeable) and name[0] != "_" else value
        for name, value in names.items()
    }


@cache
def _namespaces(number: int, simulated: bool) -> tuple[Names, dict[str | None, Names]]:
    """The notebook's variables at its end, and as they were at each exercise."""
    names: Names = {}
    earlier = {}

    def explore(_: Lesson, draw: Callable, label: str, options: Any, start: Any, alt: str) -> None:
        names["slider"] = {value: draw(value).get_suptitle() for value in options}

    with stand_ins(simulated), patch.multiple(Lesson, show=lambda *_, **__: None, explore=explore):
        for cell in cells_of(number):
            if has_tag(cell, "exercise"):
                earlier[exercise_in(cell)] = _copied(names)
            elif cell.cell_type == "code":
                execute(cell.source, names)
    return names, earlier


def run(number: int | str, simulated: bool = False) -> SimpleNamespace:
    """The variables, with `slider`: the title at each of its positions."""
    return SimpleNamespace(**_namespaces(int(number), simulated)[0])


@contextmanager
def at_exercise(number: int, exercise: str, simulated: bool = False) -> Iterator[Names]:
    """The notebook's own namespace, which its functions read, wound back for a while."""
    names, earlier = _namespaces(number, simulated)
    final = dict(names)
    names.clear()
    names.update(_copied(earlier[exercise]))
    try:
        yield names
    finally:
        names.clear()
        names.update(final)
