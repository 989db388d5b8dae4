"""A slider, and below it a figure that it redraws.

The figure is an ordinary output, so it is still there when a saved notebook is opened again.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import ipywidgets
from IPython.display import display
from matplotlib.figure import Figure

from helpers.plots.display import picture

WIDGET = "application/vnd.jupyter.widget-view+json"
_RESUME = "To move the slider, run the cells down to this one."
# A widget dies with its kernel, and JupyterLab then shows a bare error in its place.
_DEAD_SLIDER = (
    ".jp-OutputArea:has(.lesson-slider) .jp-OutputArea-output.jupyter-widgets:not(:has(*))"
)
_STYLE = (
    f'<style class="lesson-slider">{_DEAD_SLIDER} {{ font-size: 0 }} {_DEAD_SLIDER}::before '
    f'{{ content: "{_RESUME}"; font-size: var(--jp-content-font-size1) }}</style>'
)


def show_with_slider(
    draw: Callable[[Any], Figure], label: str, options: Sequence[Any], start: Any, alt: str
) -> None:
    @cache
    def frame(value: Any) -> dict[str, Any]:
        figure = draw(value)
        shown = picture(figure, alt if value == start else f"With {label} at {value}.")
        shown["obj"]["text/html"] += _STYLE
        return shown

    slider = ipywidgets.SelectionSlider(
        options=sorted({*options, start}),
        value=start,
        description=label,
        style={"description_width": "initial"},
        layout={"width": "32em", "max_width": "95%"},
    )
    view = {WIDGET: slider._repr_mimebundle_()[WIDGET], "text/plain": _RESUME}
    display(view, raw=True, metadata={"slider": label})
    first = frame(start)
    handle = display(first["obj"], raw=True, metadata=first["metadata"], display_id=True)
    slider.observe(lambda change: handle.update(**frame(change.new), raw=True), "value")
