"""A test that is meant to be opened once, and that keeps count in a file beside the notebook."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers.arguments import counted

from .calling import call, faults_shown, quietly
from .tasks import Task
from .verdicts import NotYet, Verdict

LOG = Path("sealed-test.log")  # a line for each opening: a fingerprint of its predictions


@dataclass(frozen=True)
class SealedTest:
    """It opens for an answer that passes `entry`, so that a slip doesn't use up the test.

    `predict(model)` gives the sealed rows' predictions, and `judge(predictions)` a sentence and a
    table of scores.
    """

    entry: Task
    predict: Callable[[Any], np.ndarray]
    judge: Callable[[np.ndarray], tuple[str, pd.DataFrame]]
    hint: str

    @property
    def code(self) -> str:
        return self.entry.code

    def mark(self, data: pd.DataFrame, function: Any) -> Verdict:
        if function is ...:
            return Verdict("not attempted", f"The test is sealed. {_on_openings()}")
        if (verdict := self.entry.mark(data, function)).status != "correct":
            return Verdict(verdict.status, f"The test stays sealed. {verdict.message}")
        try:
            with quietly(), faults_shown(function):
                predictions = call(self.predict, (clone(call(function, ())),))
                sentence, scores = self.judge(predictions)
        except NotYet as fault:
            return Verdict("not yet", f"The test stays sealed. {fault.detail}")
        with LOG.open("a", encoding="ascii") as log:
            print(hashlib.sha256(np.round(predictions).tobytes()).hexdigest()[:8], file=log)
        return Verdict("opened", f"{sentence} {_on_openings()}", table=scores)


def _on_openings() -> str:
    openings = LOG.read_bytes().split() if LOG.is_file() else []
    if not openings:
        return "It has not been opened in this folder."
    models = len(set(openings))
    told = f"It has been opened {counted(len(openings), 'time')}, for {counted(models, 'model')}."
    if models > 1:
        told += " It has now helped you to choose, so report the first model's score as well."
    return told
