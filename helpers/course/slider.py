"""A figure that a slider redraws. Without a kernel, the first frame stands as a static picture."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import ipywidgets
from matplotlib.figure import Figure

from ..plots.display import png, show_png

WIDGET = "application/vnd.jupyter.widget-view+json"


def show_with_slider(
    draw: Callable[[Any], Figure], label: str, options: Sequence[Any], start: Any, alt: str
) -> None:
    first = draw(start)
    picture = ipywidgets.Image(value=png(first), format="png", tooltip=alt)
    frame = cache(lambda value: png(draw(value)))
    slider = ipywidgets.SelectionSlider(
        options=sorted({*options, start}),
        value=start,
        description=label,
        style={"description_width": "initial"},
        layout={"width": "32em", "max_width": "95%"},
    )
    slider.observe(lambda change: setattr(picture, "value", frame(change.new)), "value")
    view = ipywidgets.VBox([slider, picture], layout={"align_items": "flex-start"})
    show_png(
        bytes(picture.value), first.get_suptitle(), alt, {WIDGET: view._repr_mimebundle_()[WIDGET]}
    )
