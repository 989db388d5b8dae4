"""An exercise that takes a function, which is tried on the lesson's rows and on others."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from ..reports.phrases import joined
from . import forms
from .calling import call, faults_shown, quietly, same_luck
from .leaks import Experiment
from .sources import as_typed, has_blanks, notebook_tables
from .verdicts import NotYet, Verdict, require

# The arguments to call the function with, under words that can follow "On".
Trials = dict[str, tuple[Any, ...]]


def whole_table(data: pd.DataFrame) -> Trials:
    return {"the lesson's table": (data,)}


def some_rows(data: pd.DataFrame) -> Trials:
    """Two parts of a table: stretches if it is indexed by date, and otherwise samples."""
    if isinstance(data.index, pd.DatetimeIndex):
        parts = [data.iloc[len(data) // 3 :], data.iloc[5 : len(data) // 2]]
    else:
        sizes = [len(data) // 2, max(len(data) // 6, 20)]
        parts = [data.sample(size, random_state=size).reset_index(drop=True) for size in sizes]
    return {f"{len(part):,} of its rows": (part,) for part in parts}


class _Try(NamedTuple):
    """One trial: the solution's result, and the learner's in the same form."""

    name: str
    arguments: tuple[Any, ...]
    right: Any
    answer: Any


@dataclass(frozen=True)
class Task:
    """An answer is right if it agrees with `solve`; or, where many are right, if it passes `judge`.

    It must pass all `trials`. `other_rows` are more, which only tell a method from a typed value.
    An answer that is tied to the notebook's own tables is excused from those, and is told so.

    `agree(answer, right)` replaces exact agreement. It, `judge(answer, *arguments)` and each of
    `experiments` raise NotYet at a fault; a judge may return a remark.
    `mistakes` maps an explanation to a function that makes
    that mistake. Raise `version` when a saved "Correct" may no longer be true.
    """

    solve: Callable[..., Any]
    hint: str
    why: str
    trials: Callable[[pd.DataFrame], Trials] = whole_table
    other_rows: Callable[[pd.DataFrame], Trials] | None = None
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    experiments: tuple[Experiment, ...] = ()
    judge: Callable[..., str | None] | None = None
    agree: Callable[[Any, Any], None] | None = None
    tolerance: float = 0.0
    version: int = 1

    @property
    def code(self) -> str:
        return as_typed(self.solve)

    def mark(self, data: pd.DataFrame, function: Any) -> Verdict:
        try:
            self._require_function(function)
            with same_luck():
                tried = self._passed(function, data)
        except NotYet as fault:
            if function is ... or has_blanks(function):
                return Verdict("not attempted", "Put your code in place of each set of three dots.")
            return fault.verdict
        return Verdict("correct", f"{self.why} {tried}")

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

    def _passed(self, function: Any, data: pd.DataFrame) -> str:
        """A sentence on what was tried, if it all went well."""
        needed, others = self.trials(data), self.other_rows(data) if self.other_rows else {}
        tables = joined(notebook_tables(function)) if any(needed.values()) else ""
        reads = f"It takes {tables} from the notebook, and not from its own arguments"
        remarks: list[str] = []
        if not (fault := self._fault(function, needed | others, remarks)):
            untested = tables and self.judge and self.experiments
            limit = f" {reads}, so I could not test that part for leaks." if untested else ""
            return " ".join([f"I tried it on {_listed([*needed, *others])}.{limit}", *remarks])
        if not tables:
            raise fault
        with quietly():
            fault = self._fault(function, needed, []) if others else fault
        if not fault:
            return f"I could try it on {_listed([*needed])} alone. {reads}."
        detail = fault.detail + ("" if fault.detail.endswith((".", "?")) else ".")
        note = f"{reads}, so it may not follow what I hand it."
        raise NotYet(f"{detail} {note}", fault.mistake, fault.code)

    def _fault(self, function: Any, trials: Trials, remarks: list[str]) -> NotYet | None:
        tries: list[_Try] = []
        name, broke = "", None
        try:
            for name, arguments in trials.items():
                with quietly():
                    right = call(self.solve, arguments)
                try:
                    with quietly() if tries else nullcontext():
                        answer = _result(function, right, *arguments)
                except NotYet as fault:  # it waits, as a plain slip in an earlier trial says more
                    broke = name, fault
                    break
                tries.append(_Try(name, arguments, right, answer))
            with quietly(), faults_shown(function):
                for one in tries:
                    name = one.name
                    for experiment in self.experiments:
                        experiment(partial(_result, function, one.right), *one.arguments)
                for one in tries:
                    name = one.name
                    remarks += filter(None, [self._require_pass(one, self._tolerance(tries))])
            if broke:
                name = broke[0]
                raise broke[1]
        except NotYet as fault:
            mistake = self._known_mistake(tries) or fault.mistake
            if not mistake and _ignores_its_arguments(tries):
                mistake = "Your function gives the same answer whatever it is given."
            is_clause = fault.detail[0].islower() or fault.detail.startswith("I ")
            detail = f"On {name}, {fault.detail}" if is_clause else fault.detail
            return NotYet(detail, mistake, fault.code)
        return None

    def _tolerance(self, tries: list[_Try]) -> float:
        answers, rights = [one.answer for one in tries], [one.right for one in tries]
        return max(self.tolerance, forms.rounding_of(answers, rights))

    def _require_pass(self, one: _Try, tolerance: float) -> str | None:
        if self.judge:
            return self.judge(one.answer, *one.arguments)
        if self.agree:
            self.agree(one.answer, one.right)
        elif difference := forms.difference(one.right, one.answer, tolerance):
            raise NotYet(f"{difference}.")
        return None

    def _known_mistake(self, tries: list[_Try]) -> str:
        """The mistake that gives the learner's result in every trial that it got through."""
        for explanation, blunder in self.mistakes.items() if tries else []:
            with suppress(NotYet), quietly():
                made = [t._replace(right=_result(blunder, t.right, *t.arguments)) for t in tries]
                tolerance = self._tolerance(made)
                if not any(forms.difference(t.right, t.answer, tolerance) for t in made):
                    return explanation
        return ""


def _listed(trials: list[str]) -> str:
    return "; on ".join(trials) if any("," in name for name in trials) else joined(trials, 9)


def _result(function: Any, expected: Any, *arguments: Any) -> Any:
    returned = call(function, arguments)
    require(returned is not ..., "It returns three dots.")
    with faults_shown(function):
        return forms.in_form_of(expected, returned, next(iter(arguments), None))


def _ignores_its_arguments(tries: list[_Try]) -> bool:
    if len(tries) < 2 or not isinstance(tries[0].answer, float | str | list):
        return False
    first = tries[0]
    return all(t.answer == first.answer for t in tries) and any(
        t.right != first.right for t in tries
    )


def task(**details: Any) -> Callable[[Callable[..., Any]], Task]:
    """Makes an exercise of its solution, whose body is what learners are shown."""
    if "trials" not in details and "judge" not in details:
        details.setdefault("other_rows", some_rows)
    return partial(Task, **details)
