"""A figure that a slider redraws. Without a kernel, the first frame stands as a static picture."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any

import ipywidgets
from matplotlib.figure import Figure

from ..plots.display import png, show_png

WIDGET = "application/vnd.jupyter.widget-view+json"


def show_with_slider(
    draw: Callable[[Any], Figure], label: str, options: Sequence[Any], start: Any, alt: str
) -> None:
    first = draw(start)
    first_image = png(first)

    @cache
    def frame(value: Any) -> str:
        figure = first if value == start else draw(value)
        image = b64encode(first_image if value == start else png(figure)).decode()
        text = escape(f"{figure.get_suptitle()}. {alt if value == start else ''}")
        return f'<img alt="{text}" style="max-width:100%" src="data:image/png;base64,{image}">'

    picture = ipywidgets.HTML(frame(start))
    slider = ipywidgets.SelectionSlider(
        options=sorted({*options, start}),
        value=start,
        description=label,
        style={"description_width": "initial"},
        layout={"width": "32em", "max_width": "95%"},
    )
    slider.observe(lambda change: setattr(picture, "value", frame(change.new)), "value")
    view = ipywidgets.VBox([slider, picture], layout={"align_items": "flex-start"})
    show_png(first_image, first.get_suptitle(), alt, {WIDGET: view._repr_mimebundle_()[WIDGET]})
