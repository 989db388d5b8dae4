"""What a function's text says. It helps to word a verdict, and is never why an answer fails."""

import ast
import inspect
import re
from collections.abc import Callable
from textwrap import dedent
from typing import Any

import numpy as np
import pandas as pd

from ..cells import names_in


def _text(function: Any) -> str:
    try:
        return dedent(inspect.getsource(function)) if inspect.isfunction(function) else ""
    except OSError:
        return ""


def has_blanks(function: Any) -> bool:
    try:
        nodes = ast.walk(ast.parse(_text(function)))
    except SyntaxError:  # a lambda in the middle of a statement
        return False
    return any(isinstance(node, ast.Constant) and node.value is ... for node in nodes)


def notebook_tables(function: Any, seen: frozenset[Any] = frozenset()) -> list[str]:
    """The tables and columns that a function, or one that it calls, takes from the notebook."""
    found = []
    for name in sorted(names_in(_text(function)).reads):
        value = function.__globals__.get(name)
        if isinstance(value, pd.DataFrame | pd.Series | pd.DatetimeIndex | np.ndarray):
            found.append(name)
        elif getattr(value, "__globals__", None) is function.__globals__ and value not in seen:
            found += notebook_tables(value, seen | {function})
    return list(dict.fromkeys(found))


def as_typed(function: Callable[..., Any]) -> str:
    """A function's source as a learner would type it: no decorator, and no annotations."""
    source = _text(function)
    source = source[re.search(r"^def ", source, re.M).start() :]  # type: ignore[union-attr]
    source = re.sub(r"^( *def \w+)(\(.*\)) -> .*:$", _plain_header, source, flags=re.M)
    return re.sub(r"^( *\w+): [\w\[\]., ]+ = ", r"\1 = ", source, flags=re.M).rstrip()


def _plain_header(header: re.Match[str]) -> str:
    arguments = ", ".join(re.findall(r"(\w+):", header[2]))
    return f"{header[1]}({arguments}):"
