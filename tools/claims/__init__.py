"""Each comparison that a lesson makes, tried again on other splits, seeds or origins.

A module per lesson declares them with `@claim`. Its function is given the notebook's variables, and
yields for each trial whether the claim held there. A claim that two things are close is tried in
the same way, with the margin in its function.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from ..variables import cells_of, run

NEEDED, FEWEST_TRIALS = 0.8, 8
SEEDS = range(101, 111)  # none of them is a lesson's own

Trials = Iterable[Any]


class Outcome(NamedTuple):
    wins: int
    trials: int

    @property
    def holds(self) -> bool:
        return self.trials >= FEWEST_TRIALS and self.wins >= NEEDED * self.trials


@dataclass(frozen=True)
class Claim:
    """`words` are the lesson's own, from its prose or a title. `over` says what the trials vary."""

    words: str
    over: str
    trials: Callable[[Any], Trials]

    def tried(self, number: int) -> Outcome:
        held = list(map(bool, self.trials(run(number))))
        return Outcome(sum(held), len(held))

    def is_made_in(self, number: int) -> bool:
        shown = [cell.source for cell in cells_of(number)]
        return " ".join(self.words.split()) in " ".join(" ".join(shown).split())


def claim(words: str, *, over: str) -> Callable[[Callable[[Any], Trials]], Claim]:
    return partial(Claim, words, over)


def claims_in(number: int) -> dict[str, Claim]:
    module = f"{__name__}.lesson_{number:02d}"
    names = vars(import_module(module)) if find_spec(module) else {}
    return {name: value for name, value in names.items() if isinstance(value, Claim)}
