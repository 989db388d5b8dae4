"""Call a learner's function on copies, and turn its errors into verdicts."""

import copy
import inspect
import io
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from textwrap import shorten
from typing import Any

import numpy as np

from .verdicts import NotYet


def call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    with same_luck(), faults_shown(function):
        return function(*copy.deepcopy(arguments))


@contextmanager
def same_luck() -> Iterator[None]:
    """scikit-learn's unseeded steps draw from here, so this makes a verdict repeatable."""
    state = np.random.get_state()
    np.random.seed(0)
    try:
        yield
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
        own_file = inspect.getfile(function) if inspect.isfunction(function) else ""
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == own_file]
        said = f"{type(error).__name__}: {shorten(str(error), 300, placeholder=' …')}"
        if not frames:
            raise NotYet(f"using your answer raised {said}") from None
        line = frames[-1]
        raise NotYet(
            f"line {line.lineno} of your cell raised {said}", code=line.line or ""
        ) from None


@contextmanager
def quietly() -> Iterator[None]:
    """A learner's prints and warnings are worth seeing once, not at every call."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield
