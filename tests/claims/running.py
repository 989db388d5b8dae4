"""Run a notebook in this process, to get at its variables."""

import ast
import io
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from functools import cache
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

from feature_lessons import notebooks
from feature_lessons.cells import exercise_in, has_tag
from feature_lessons.marking import lesson
from feature_lessons.marking.lesson import Lesson
from helpers.datasets import loading
from helpers.plots import display

real = pytest.mark.remote_data
real_and_simulated = pytest.mark.parametrize("simulated", [pytest.param(False, marks=real), True])


def claims_of(number):
    return import_module(f"tests.claims.test_{number:02d}")


@contextmanager
def stand_ins(simulated):
    with pytest.MonkeyPatch.context() as patch:
        if simulated:
            patch.setattr(loading, "_remote_texts", lambda *_: ({}, "A test."))
        yield patch


def execute(source, names):
    """What a cell prints, and its last value."""
    *statements, last = ast.parse(source).body
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(ast.Module(statements, []), "cell", "exec"), names)
        if not isinstance(last, ast.Expr):
            exec(compile(ast.Module([last], []), "cell", "exec"), names)
        elif (value := eval(ast.unparse(last), names)) is not None:
            print(value)
    return printed.getvalue()


def code_cells(number):
    cells = notebooks.read(*notebooks.paths([str(number)])).cells
    return [cell for cell in cells if cell.cell_type == "code" and not has_tag(cell, "exercise")]


def _copied(names):
    changeable = pd.DataFrame | pd.Series | np.ndarray | BaseEstimator | list | dict
    return {
        name: deepcopy(value) if isinstance(value, changeable) and name[0] != "_" else value
        for name, value in names.items()
    }


@cache
def _namespaces(number, simulated):
    """The notebook's variables at its end, and as they were at each exercise."""

    def every_position(self, draw, label, options, start, alt):
        names["slider"] = {value: draw(value).get_suptitle() for value in options}

    names, earlier = {}, {}
    with stand_ins(simulated) as patch:
        patch.setattr(Lesson, "show", lambda *_, **__: None)
        patch.setattr(Lesson, "explore", every_position)
        for cell in notebooks.read(*notebooks.paths([str(number)])).cells:
            if has_tag(cell, "exercise"):
                earlier[exercise_in(cell)] = _copied(names)
            elif cell.cell_type == "code":
                execute(cell.source, names)
    assert "slider" not in names or len(set(names["slider"].values())) > 3
    return names, earlier


def run(number, simulated=False):
    """The variables, with `slider`: the title at each of its positions."""
    return SimpleNamespace(**_namespaces(int(number), simulated)[0])


@contextmanager
def at_exercise(number, exercise, simulated=False):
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


def visible_outputs(number, settings):
    """Each unfolded cell's text in turn, without the notice that settings were changed."""
    names = {}
    with stand_ins(True) as patch:
        patch.setattr(lesson, "changed_parameters", lambda *_: {})
        patch.setattr(Lesson, "show", lambda *_, **__: None)
        patch.setattr(display, "display", lambda bundle, **_: print(bundle["text/plain"]))
        for cell in code_cells(number):
            if not has_tag(cell, "hide-input"):
                yield execute(cell.source, names)
            if has_tag(cell, "parameters"):
                names.update(settings)
