"""A notebook's link to the course: its data's label, figures, exercises and published numbers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ..plots.display import show, show_note, show_table
from ..plots.style import ORANGE, styled
from . import published
from .lessons import material
from .parameters import changed_parameters, refuse_unknown_injected
from .slider import show_with_slider

GREEN, GREY = "#009E73", "#888888"


class Lesson:
    """Create one after the parameters cell. It announces simulated data and changed parameters."""

    def __init__(self, number: int, data: pd.DataFrame, **parameters: Any) -> None:
        refuse_unknown_injected()
        self.material, self.data = material(number), data.copy()
        self.simulated = bool(data.attrs.get("simulated"))
        self.changed = changed_parameters(self.material.parameters, parameters)
        notes = []
        if self.changed:
            values = ", ".join(f"{name} = {value}" for name, value in self.changed.items())
            notes.append(
                f"You have set {values}. The text and the figure titles describe the defaults."
            )
        metadata = {"simulated": self.simulated}
        if self.simulated:
            notes.append(
                "The real data is not on this machine, so every number below is made up. The main "
                "findings still hold; details in the text may not, and published figures are not "
                "checked. To get the real data, run `lessons fetch` with a network."
            )
            show_note(
                "This lesson is running on simulated data.",
                *notes,
                colour=ORANGE,
                metadata=metadata,
            )
        else:
            show_note(
                f"Lesson {number:02d} is ready, on the published data.", *notes, metadata=metadata
            )

    @styled
    def _stamped(self, figure: Figure) -> Figure:
        if self.simulated:
            figure.suptitle(
                f"[simulated data]\n{figure.get_suptitle()}",
                x=0.01,
                ha="left",
                fontsize=12,
                fontweight="bold",
            )
        return figure

    def show(self, figure: Figure, alt: str) -> None:
        """Display a figure with its alt text, labelled if the data is simulated."""
        show(self._stamped(figure), alt)

    def explore(
        self,
        draw: Callable[[Any], Figure],
        label: str,
        options: Sequence[Any],
        start: Any,
        alt: str,
    ) -> None:
        """Display `draw(start)` under a slider that redraws it."""
        show_with_slider(lambda value: self._stamped(draw(value)), label, options, start, alt)

    def published(self, key: str) -> Any:
        """One of the article's figures, by its key in the lesson's module."""
        return self.material.published[key].value

    def compare(self, ours: Mapping[str, Any]) -> None:
        """Display the article's figures beside ours, with a verdict each."""
        table = published.compare(self.material.published, ours, self.simulated, self.changed)
        show_table(table, metadata={"published": table.to_dict("records")})

    def check(self, name: str, answer: Any) -> None:
        """Say whether an answer is right and, if it is a known mistake, which."""
        if answer is ... or answer is None:
            status, message = "not attempted", "Put your answer in place of the three dots."
        else:
            status, message = self.material.exercise(name).mark(self.data, answer)
        colour = {"correct": GREEN, "not yet": ORANGE, "not attempted": GREY}[status]
        show_note(f"{status.capitalize()}.", message, colour=colour, metadata={"exercise": status})

    def hint(self, name: str) -> None:
        show_note("Hint", self.material.exercise(name).hint)

    def solution(self, name: str) -> None:
        show_note("Solution", code=self.material.exercise(name).code)
