"""What an exercise is, and how an answer is marked."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from textwrap import dedent
from typing import Any

import numpy as np
import pandas as pd

Solver = Callable[[pd.DataFrame], Any]


@dataclass(frozen=True)
class Exercise:
    """`mistakes` maps an explanation to the code that makes that mistake.

    An open problem has many right answers, so it brings a `judge(data, answer)` that returns
    what is wrong with one, or "" if nothing is.
    """

    solve: Solver
    hint: str
    why: str
    mistakes: Mapping[str, Solver]
    tolerance: float = 0.0
    judge: Callable[[pd.DataFrame, Any], str] | None = None

    @property
    def code(self) -> str:
        """The solution's body, as a learner would type it."""
        body = re.split(r"^def .*:\n", inspect.getsource(self.solve), maxsplit=1, flags=re.M)[1]
        return re.sub(r"^return ", "answer = ", dedent(body), flags=re.M).strip()

    def mark(self, data: pd.DataFrame, answer: Any) -> tuple[str, str]:
        expected = self.solve(data)
        try:
            given = _in_form_of(expected, answer)
        except (TypeError, ValueError, OverflowError):
            return "not yet", f"The answer should be {_form(expected)}."

        def is_given(value: Any) -> bool:
            value = _in_form_of(expected, value)
            if isinstance(value, np.ndarray):
                return np.allclose(given, value, rtol=0, atol=self.tolerance + 1e-9, equal_nan=True)
            return bool(given == value)

        complaint = self.judge(data, given) if self.judge else ""
        is_right = not complaint if self.judge else is_given(expected)
        if is_right:
            return "correct", self.why
        for explanation, blunder in self.mistakes.items():
            if is_given(blunder(data)):
                return "not yet", explanation
        if isinstance(expected, float) and np.isclose(given / 100, expected, 0, self.tolerance):
            return "not yet", "That is 100 times too large: give a fraction, not a percentage."
        return "not yet", complaint or "That is not it. Check each step, or ask for the hint."


def exercise(**details: Any) -> Callable[[Solver], Exercise]:
    return partial(Exercise, **details)


def _form(expected: Any) -> str:
    if isinstance(expected, str):
        return "a word or a name, in quotes"
    if isinstance(expected, list):
        return "a list, in square brackets"
    return f"{np.size(expected):,} numbers" if np.ndim(expected) else "one number"


def _in_form_of(expected: Any, answer: Any) -> Any:
    """The answer as a word, a set of names or an array, whichever the solution is."""
    if isinstance(expected, str):
        if not isinstance(answer, str):
            raise TypeError
        return answer.strip().casefold()
    if isinstance(expected, list):
        return {
            str(name).strip().casefold()
            for name in ([answer] if isinstance(answer, str) else answer)
        }
    if isinstance(expected, pd.Series) and isinstance(answer, pd.Series):
        labelled = answer.index.isin(expected.index).all()
        answer = answer.reindex(expected.index) if labelled else answer
    return np.asarray(answer, dtype=float).reshape(np.shape(expected))


def columns_named(names: set[str], allowed: Iterable[str]) -> list[str] | None:
    """The allowed columns that an answer names, or None if it names anything else."""
    columns = [column for column in allowed if column.casefold() in names]
    return columns if len(columns) == len(names) else None
