"""An exercise that takes a guess, and settles it with a small experiment."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from helpers.arguments import listed

from .calling import as_typed
from .verdicts import Verdict

UP_DOWN_SAME = {
    "up": "up|ris(e|es|ing)|increas.*|higher|grow.*|larger|bigger|better|improv.*",
    "down": "down|fall.*|drop.*|decreas.*|lower|shrink.*|smaller|worse",
    "same": "same|unchanged|stay.*|equal|flat|level|constant|no change",
}


def direction(margin: float) -> Callable[[pd.Series], str]:
    """The outcome of an experiment that gives (before, after). Within `margin` is the same."""

    def outcome(results: pd.Series) -> str:
        before, after = results
        if abs(after - before) <= margin:
            return "same"
        return "up" if after > before else "down"

    return outcome


@dataclass(frozen=True)
class Prediction:
    """`options` maps each choice to a pattern of the words for it. `outcome` reads the results."""

    experiment: Callable[[pd.DataFrame], pd.Series]
    options: Mapping[str, str]
    outcome: Callable[[pd.Series], str]
    hint: str
    why: str
    digits: int = 2

    @property
    def code(self) -> str:
        return as_typed(self.experiment)

    def settle(self, data: pd.DataFrame) -> tuple[str, str]:
        """The right option, and the evidence for it."""
        results = self.experiment(data.copy())
        right = self.outcome(results)
        shown = "; ".join(f"{name}: {value:z,.{self.digits}f}" for name, value in results.items())
        return right, f"The answer is {right!r} ({shown}). {self.why}"

    def mark(self, data: pd.DataFrame, guess: Any) -> Verdict:
        if guess is ... or guess is None:
            return Verdict("not attempted", "Put your prediction in place of the three dots.")
        words = str(guess) if isinstance(guess, str | int | float) else ""
        meant = [o for o, said in self.options.items() if re.search(rf"\b({said})\b", words, re.I)]
        if len(meant) != 1:
            return Verdict("not yet", f"Answer with one of {listed(self.options)}.")
        right, evidence = self.settle(data)
        if meant == [right]:
            return Verdict("correct", evidence)
        return Verdict("surprise", evidence, f"Predicted {meant[0]!r}.")


def prediction(**details: Any) -> Callable[[Callable[[pd.DataFrame], pd.Series]], Prediction]:
    return partial(Prediction, **details)
