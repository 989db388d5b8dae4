"""A test that is meant to be opened once, and that keeps count in a file beside the notebook."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers.arguments import counted
from helpers.files import require_writable

from .. import openings
from .calling import call, faults_shown, quietly
from .tasks import Task
from .verdicts import NotYet, Verdict


class Result(NamedTuple):
    """`words` give the score as in "an average miss of $15,000"."""

    score: float
    words: str
    sentence: str
    table: pd.DataFrame


@dataclass(frozen=True)
class SealedTest:
    """It opens for an answer that passes `entry`, so that a slip doesn't use up the test.

    `predict(model)` gives the sealed rows' predictions, and `judge` scores them. If the solution
    has an `expected` score, the learner must give their own too, and `judge` is handed it.
    """

    lesson: str
    entry: Task
    predict: Callable[[Any], np.ndarray]
    judge: Callable[..., Result]
    hint: str
    expected: float | None = None
    version: int = 1

    @property
    def code(self) -> str:
        return self.entry.code

    def mark(self, data: pd.DataFrame, function: Any, expected: Any = None) -> Verdict:
        if function is ...:
            return Verdict("not attempted", f"The test is sealed. {self._on_openings()}")
        if self.expected is not None and not (isinstance(expected, Real) and float(expected) > 0):
            return Verdict("not yet", "The test stays sealed until you give the score you expect.")
        if (verdict := self.entry.mark(data, function)).status != "correct":
            return Verdict(verdict.status, f"The test stays sealed. {verdict.message}")
        require_writable(Path.cwd())
        try:
            with quietly(), faults_shown(function):
                predictions = call(self.predict, (clone(call(function, ()), safe=False),))
                result = self.judge(predictions, *([] if self.expected is None else [expected]))
        except NotYet as fault:
            return Verdict(
                "not yet", f"The test stays sealed: {fault.verdict.message}", fault.mistake
            )
        fingerprint = hashlib.sha256(np.round(predictions).tobytes()).hexdigest()[:8]
        opening = openings.Opening(fingerprint, self.lesson, f"{result.score:.2f}", result.words)
        openings.log(Path.cwd(), opening)
        return Verdict("opened", f"{result.sentence} {self._on_openings()}", table=result.table)

    def so_far(self) -> list[openings.Opening]:
        return openings.logged(Path.cwd(), self.lesson)

    def _on_openings(self) -> str:
        if not (opened := self.so_far()):
            return "It has not been opened in this folder."
        models = len({opening.fingerprint for opening in opened})
        told = f"It has been opened {counted(len(opened), 'time')}, for {counted(models, 'model')}."
        if first := openings.first_score(opened):
            told += f" The first opening had {first.words}."
        else:
            told += " The first opening's score is not in the log."
        if models > 1:
            told += " The test has now helped you to choose, so report that first score."
        return told
