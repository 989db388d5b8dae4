"""A notebook's link to the course: its data's label, figures, exercises and published numbers."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from helpers.arguments import listed
from helpers.installation import require_current_libraries
from helpers.plots.display import show, show_note, show_table
from helpers.plots.style import BLUE, ORANGE, add_caveat

from .. import mistakes
from ..parameters import changed_parameters, refuse_unknown_injected
from . import Exercise, Prediction, SealedTest, Verdict, published
from .calling import quietly
from .material import Material
from .slider import show_with_slider

_HEADINGS = {
    "correct": ("Correct.", "#009E73"),
    "not yet": ("Not yet.", ORANGE),
    "surprise": ("A surprise, then.", BLUE),
    "opened": ("The seal is broken.", BLUE),
    "not attempted": ("Not attempted.", "#888888"),
}


class Lesson:
    """What `open_lesson` gives a notebook."""

    def __init__(self, material: Material, data: pd.DataFrame, **parameters: Any) -> None:
        require_current_libraries()
        refuse_unknown_injected(material.number)
        self.material, self.data = material, data.copy()
        self.simulated = bool(data.attrs.get("simulated"))
        self.changed = changed_parameters(self.material.parameters, parameters)
        self._answers: dict[str, Any] = {}
        self._announce(material.number)

    def _announce(self, number: int) -> None:
        heading, colour, notes = f"Lesson {number:02d} is ready, on the published data.", BLUE, []
        if self.changed:
            values = ", ".join(f"{name} = {value}" for name, value in self.changed.items())
            notes.append(f"You have set {values}. The text and the titles describe the defaults.")
        if self.simulated:
            heading, colour = "This lesson is running on simulated data.", ORANGE
            notes += [
                self.data.attrs.get("why_simulated", ""),
                "So every number below is made up. The main findings still hold; details in the "
                "text may not, and published figures are not checked.",
            ]
        show_note(heading, *notes, colour=colour, metadata={"simulated": self.simulated})

    def _labelled(self, figure: Figure) -> Figure:
        return add_caveat(figure, "simulated data") if self.simulated else figure

    def show(self, figure: Figure, alt: str) -> None:
        """Display a figure with its alt text, marked if its data or settings are unusual."""
        if self.changed:
            add_caveat(figure, "title written for the default settings; it may not fit yours")
        show(self._labelled(figure), alt)

    def explore(
        self,
        draw: Callable[[Any], Figure],
        label: str,
        options: Sequence[Any],
        start: Any,
        alt: str,
    ) -> None:
        """Display `draw(start)` under a slider over `options`. `draw` computes its own title."""
        show_with_slider(lambda value: self._labelled(draw(value)), label, options, start, alt)

    def published(self, key: str) -> Any:
        """One of the article's figures, by its key in the lesson's module."""
        return self.material.published[key].value

    def compare(self, ours: Mapping[str, Any]) -> None:
        """Display the article's figures beside ours, with a verdict each."""
        table = published.compare(self.material.published, ours, self.simulated, self.changed)
        show_table(table, metadata={"published": table.to_dict("records")})

    def check(self, name: str, answer: Any, *, expected: Any = None) -> None:
        """Say whether a function or a prediction is right and, if not, what is wrong with it."""
        if (exercise := self._exercise(name)) is None:
            return
        self._answers[name] = answer
        if isinstance(exercise, SealedTest):
            verdict = exercise.mark(self.data, answer, expected)
        else:
            verdict = exercise.mark(self.data, answer)
        folded = {}
        if isinstance(exercise, Prediction) and verdict.status == "not attempted":
            folded = {"Or show what happens": exercise.settle(self.data)[1]}
        heading, colour = _HEADINGS[verdict.status]
        record = {
            "exercise": verdict.status,
            "lesson": f"{self.material.number:02d}",
            "name": name,
            "version": exercise.version,
            "mistakes": self._mistakes_so_far(name, verdict),
            "folded": folded,
        }
        show_note(
            heading,
            verdict.message,
            colour=colour,
            code=verdict.code,
            folded=folded,
            metadata=record,
        )
        if verdict.table is not None:
            show_table(verdict.table, digits=2)

    def _mistakes_so_far(self, name: str, verdict: Verdict) -> list[str]:
        here, number = Path.cwd(), f"{self.material.number:02d}"
        now = [mistakes.Mistake(number, name, verdict.mistake)] if verdict.mistake else []
        mistakes.log(here, now)
        made = dict.fromkeys([*mistakes.logged(here), *now])
        return [mistake.words for mistake in made if mistake[:2] == (number, name)]

    def check_all(self) -> None:
        """Mark again each answer that `check` has been given, and show what is left to do."""
        number, exercises = self.material.number, self.material.exercises
        verdicts = {
            f"{number}.{place} {name}": self._standing(name, exercise)
            for place, (name, exercise) in enumerate(exercises.items(), 1)
        }
        left = {label: verdict for label, verdict in verdicts.items() if not verdict.is_finished}
        lines = [
            f"{label}: {verdict.status}." + (f" {verdict.message}" if verdict.message else "")
            for label, verdict in left.items()
        ]
        heading = f"{len(verdicts) - len(left)} of {len(verdicts)} exercises are done."
        if left:
            show_note(f"{heading} Left to do:", *lines)
        else:
            show_note(heading, colour=_HEADINGS["correct"][1])

    def _standing(self, name: str, exercise: Exercise) -> Verdict:
        if isinstance(exercise, SealedTest):
            return Verdict("opened" if exercise.so_far() else "not attempted", "")
        if name not in self._answers:
            return Verdict("not attempted", "Its cell has not been run in this kernel.")
        answer = self._answers[name]
        if inspect.isfunction(answer) and answer.__name__ == name:  # it may have been rewritten
            answer = answer.__globals__.get(name, answer)
        with quietly():
            verdict = exercise.mark(self.data, answer)
        return Verdict(verdict.status, "") if verdict.status == "not attempted" else verdict

    def hint(self, name: str) -> None:
        if exercise := self._exercise(name):
            show_note("Hint", exercise.hint)

    def solution(self, name: str) -> None:
        exercise = self._exercise(name)
        if isinstance(exercise, Prediction):
            show_note("Solution", exercise.settle(self.data)[1], code=exercise.code)
        elif exercise:
            show_note("Solution", code=exercise.code)

    def _exercise(self, name: str) -> Exercise | None:
        if name not in self.material.exercises:
            show_note(
                f"This lesson has no exercise named {name!r}.",
                f"It has {listed(self.material.exercises)}.",
                colour=ORANGE,
            )
        return self.material.exercises.get(name)
