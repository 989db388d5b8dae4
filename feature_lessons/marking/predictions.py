"""An exercise that takes a guess, and settles it with a small experiment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from helpers.arguments import listed

from .sources import as_typed
from .verdicts import Verdict

UP_DOWN_SAME = ("up", "down", "same")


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
    """A guess is one of `options`, which are words or numbers. `outcome` reads the results."""

    experiment: Callable[[pd.DataFrame], pd.Series]
    options: tuple[str | int, ...]
    outcome: Callable[[pd.Series], str | int]
    hint: str
    why: str
    digits: int = 2
    version: int = 1

    @property
    def code(self) -> str:
        return as_typed(self.experiment)

    def settle(self, data: pd.DataFrame) -> tuple[str | int, str]:
        """The right option, and the evidence for it."""
        results = self.experiment(data.copy())
        right = self.outcome(results)
        shown = "; ".join(f"{name}: {value:z,.{self.digits}f}" for name, value in results.items())
        return right, f"The answer is {right!r} ({shown}). {self.why}"

    def mark(self, data: pd.DataFrame, guess: Any) -> Verdict:
        if guess is ... or guess is None:
            return Verdict("not attempted", "Put your prediction in place of the three dots.")
        typed = f"{guess:g}" if isinstance(guess, float) else str(guess).strip().casefold()
        if not (meant := [option for option in self.options if str(option).casefold() == typed]):
            return Verdict("not yet", f"Answer with one of {listed(self.options)}.")
        right, evidence = self.settle(data)
        if meant == [right]:
            return Verdict("correct", evidence)
        return Verdict("surprise", evidence, f"Predicted {meant[0]!r}.")


def prediction(**details: Any) -> Callable[[Callable[[pd.DataFrame], pd.Series]], Prediction]:
    return partial(Prediction, **details)
