"""An exercise that takes a function, which is tried on the lesson's rows and on others."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from . import forms
from .calling import as_typed, call, faults_shown, has_blanks, notebook_tables, quietly
from .leaks import Experiment
from .verdicts import NotYet, Verdict, require

# The arguments to call the function with, under words that can follow "On".
Trials = dict[str, tuple[Any, ...]]


def some_rows(data: pd.DataFrame) -> Trials:
    """The whole table and two parts: stretches if it is indexed by date, and otherwise samples."""
    if isinstance(data.index, pd.DatetimeIndex):
        parts = [data.iloc[len(data) // 3 :], data.iloc[5 : len(data) // 2]]
    else:
        sizes = [len(data) // 2, max(len(data) // 6, 20)]
        parts = [data.sample(size, random_state=size).reset_index(drop=True) for size in sizes]
    return {"the lesson's table": (data,)} | {f"{len(p):,} of its rows": (p,) for p in parts}


@dataclass(frozen=True)
class Task:
    """An answer is right if it agrees with `solve`; or, where many are right, if it passes `judge`.

    `agree(answer, right)` replaces exact agreement. It, `judge(answer, *arguments)` and each of
    `experiments` raise NotYet at a fault. `mistakes` maps an explanation to a function that makes
    that mistake.
    """

    solve: Callable[..., Any]
    hint: str
    why: str
    trials: Callable[[pd.DataFrame], Trials] = some_rows
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    experiments: tuple[Experiment, ...] = ()
    judge: Callable[..., None] | None = None
    agree: Callable[[Any, Any], None] | None = None
    tolerance: float = 0.0

    @property
    def code(self) -> str:
        return as_typed(self.solve)

    def mark(self, data: pd.DataFrame, function: Any) -> Verdict:
        try:
            self._require_function(function)
            self._require_right(function, self.trials(data))
        except NotYet as fault:
            if function is ... or has_blanks(function):
                return Verdict("not attempted", "Put your code in place of each set of three dots.")
            return fault.verdict
        return Verdict("correct", self.why)

    def _require_function(self, function: Any) -> None:
        wanted = inspect.signature(self.solve).parameters
        try:
            inspect.signature(function).bind(*wanted)
        except (TypeError, ValueError):
            raise NotYet(
                "Hand in a function that starts like this. Give check its name, with no brackets "
                "after it, so that I can try it on other rows too.",
                code=self.code.splitlines()[0],
            ) from None
        # An experiment changes the arguments, and so would miss a leak that comes in another way.
        if self.experiments and (tables := notebook_tables(function)):
            raise NotYet(
                f"Make {tables[0]} from the function's own argument, so that I can test for leaks.",
                "Your function reads a table of the notebook.",
            )

    def _require_right(self, function: Any, trials: Trials) -> None:
        first, *others = trials.values()
        returned = call(function, first)
        require(returned is not ..., "It returns three dots.")
        with quietly(), faults_shown(function):
            expected = [call(self.solve, arguments) for arguments in trials.values()]
            answers = [forms.in_form_of(expected[0], returned, next(iter(first), None))]
            answers += [_result(function, e, *a) for e, a in zip(expected[1:], others, strict=True)]
            for right, arguments in zip(expected, trials.values(), strict=True):
                for experiment in self.experiments:
                    experiment(partial(_result, function, right), *arguments)
            tolerance = max(self.tolerance, forms.rounding_of(answers, expected))
            for place, (name, arguments) in enumerate(trials.items()):
                try:
                    self._require_pass(answers[place], expected[place], arguments, tolerance)
                except NotYet as fault:
                    raise self._explained(fault, name, answers, trials, tolerance) from None

    def _require_pass(self, answer: Any, right: Any, arguments: Any, tolerance: float) -> None:
        if self.judge:
            self.judge(answer, *arguments)
        elif self.agree:
            self.agree(answer, right)
        elif difference := forms.difference(right, answer, tolerance):
            raise NotYet(f"{difference}.")

    def _explained(
        self, fault: NotYet, trial: str, answers: list[Any], trials: Trials, tolerance: float
    ) -> NotYet:
        """The fault with its place, and with the known mistake that fits every trial, if any."""
        detail = f"On {trial}, {fault.detail}"
        for explanation, blunder in self.mistakes.items():
            results = (
                _result(blunder, a, *b) for a, b in zip(answers, trials.values(), strict=True)
            )
            with suppress(NotYet):
                if not any(map(partial(forms.difference, tolerance=tolerance), results, answers)):
                    return NotYet(detail, explanation)
        if not fault.mistake and _ignores_its_arguments(answers, trials):
            return NotYet(
                f"Use its arguments, not a typed value or a table of the notebook. {detail}",
                "Your function gives the same answer whatever it is given.",
            )
        return NotYet(detail, fault.mistake)


def _result(function: Any, expected: Any, *arguments: Any) -> Any:
    return forms.in_form_of(expected, call(function, arguments), next(iter(arguments), None))


def _ignores_its_arguments(answers: list[Any], trials: Trials) -> bool:
    is_plain = isinstance(answers[0], float | str | list)
    return is_plain and len(trials) > 1 and all(answer == answers[0] for answer in answers)


def task(**details: Any) -> Callable[[Callable[..., Any]], Task]:
    """Makes an exercise of its solution, whose body is what learners are shown."""
    return partial(Task, **details)
