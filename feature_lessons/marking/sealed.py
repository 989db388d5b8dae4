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

from .calling import call, faults_shown, quietly
from .tasks import Task
from .verdicts import NotYet, Verdict

# A line for each opening: a fingerprint of its predictions and, from format 3 on, its score.
LOG = Path("sealed-test.log")


class Result(NamedTuple):
    """`score` is in words, such as "an average miss of $15,000"."""

    score: str
    sentence: str
    table: pd.DataFrame


@dataclass(frozen=True)
class SealedTest:
    """It opens for an answer that passes `entry`, so that a slip doesn't use up the test.

    `predict(model)` gives the sealed rows' predictions, and `judge` scores them. If the solution
    has an `expected` score, the learner must give their own too, and `judge` is handed it.
    """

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
            return Verdict("not attempted", f"The test is sealed. {_on_openings()}")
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
        with LOG.open("a", encoding="utf-8") as log:
            print(fingerprint, result.score, file=log)
        return Verdict("opened", f"{result.sentence} {_on_openings()}", table=result.table)

    def was_opened(self) -> bool:
        return bool(_openings())


def _openings() -> list[tuple[str, str]]:
    lines = LOG.read_text("utf-8", "replace").splitlines() if LOG.is_file() else []
    return [line.strip().partition(" ")[::2] for line in lines if line.strip()]


def _on_openings() -> str:
    if not (openings := _openings()):
        return "It has not been opened in this folder."
    models = list(dict.fromkeys(model for model, _ in openings))
    times = counted(len(openings), "time")
    told = f"It has been opened {times}, for {counted(len(models), 'model')}."
    if first := next((score for model, score in openings if model == models[0] and score), ""):
        told += f" The first opening had {first}."
    else:
        told += " The first opening's score is not in the log."
    if len(models) > 1:
        told += " The test has now helped you to choose, so that first score is the one to report."
    return told
