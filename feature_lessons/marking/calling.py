"""Run a learner's code so that it can neither change the lesson nor stop it."""

import copy
import dis
import inspect
import io
import re
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from textwrap import dedent, shorten
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from .verdicts import NotYet

_LOOKUP_SIZE = 24  # up to this size, a table is a learner's own list of values


def call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """On copies, and with the same luck each time, so that only the input moves the result."""
    state = np.random.get_state()
    np.random.seed(0)
    try:
        with faults_shown(function):
            return function(*copy.deepcopy(arguments))
    finally:
        np.random.set_state(state)


@contextmanager
def faults_shown(function: Any) -> Iterator[None]:
    """Turn an error into a verdict that quotes the learner's own line, if one is to blame."""
    try:
        yield
    except NotYet:
        raise
    except (Exception, SystemExit) as error:
        own_file = getattr(getattr(function, "__code__", None), "co_filename", "")
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == own_file]
        said = f"{type(error).__name__}: {shorten(str(error), 300, placeholder=' …')}"
        if not frames:
            raise NotYet(f"Using your answer raised {said}") from None
        line = frames[-1]
        raise NotYet(
            f"Line {line.lineno} of your cell raised {said}", code=line.line or ""
        ) from None


@contextmanager
def quietly() -> Iterator[None]:
    """A learner's prints and warnings are worth seeing once, not at every call."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield


def has_blanks(function: Any) -> bool:
    def within(code: CodeType) -> bool:
        inner = (value for value in code.co_consts if isinstance(value, CodeType))
        return any(value is ... for value in code.co_consts) or any(map(within, inner))

    return inspect.isfunction(function) and within(function.__code__)


def notebook_tables(function: Any, seen: frozenset[Any] = frozenset()) -> list[str]:
    """The tables and columns that a function, or one that it calls, takes from the notebook."""
    if not inspect.isfunction(function) or function in seen:
        return []
    found = []
    for name in _globals_read(function.__code__):
        value = function.__globals__.get(name)
        if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
            found += [name] if value.size > _LOOKUP_SIZE else []
        elif getattr(value, "__globals__", None) is function.__globals__:
            found += notebook_tables(value, seen | {function})
    return found


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner)


def as_typed(function: Callable[..., Any]) -> str:
    """A function's source as a learner would type it: no decorator, and no annotations."""
    source = dedent(inspect.getsource(function))
    source = source[re.search(r"^def ", source, re.M).start() :]  # type: ignore[union-attr]
    source = re.sub(r"^( *def \w+)(\(.*\)) -> .*:$", _plain_header, source, flags=re.M)
    return re.sub(r"^( *\w+): [\w\[\]., ]+ = ", r"\1 = ", source, flags=re.M).rstrip()


def _plain_header(header: re.Match[str]) -> str:
    arguments = ", ".join(re.findall(r"(\w+):", header[2]))
    return f"{header[1]}({arguments}):"
